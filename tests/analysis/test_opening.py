"""From files to a project: GEO's formats, sheets, platforms, and damage."""

import gzip
from dataclasses import replace

import numpy as np
import pytest

from analysis.opening.data import with_data
from analysis.opening.dropped import open_files
from analysis.preparation import groups
from analysis.steps.data import OVERVIEW, PREPARE
from models.errors import InputError
from models.expression import Choices
from models.project import Project
from models.samples import Grouping
from tests.models import geo_samples as geo
from tests.models.test_tables_as_saved import FORMS

MATRIX = "gene\t01005\t01010\tT-3\tT-4\nTP53\t1.5\t2\t3\t4\nMYC\t4\t3.5\t2\t1\n"
COUNTS = "gene\tlib_a\tlib_b\tlib_c\nTP53\t100\t200\t300\nMYC\t400\t500\t600\n"


@pytest.fixture
def drop(tmp_path):
    def call(*contents, onto=None):
        paths = [tmp_path / f"file{i}" for i in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_files(onto or Project(), paths).project

    return call


def test_a_series_matrix_has_its_characteristics_cell_by_cell(drop):
    project = drop(gzip.compress(geo.SERIES.encode()))
    assert project.sheet.columns["age"] == {"GSM1": "50", "GSM2": "60"}
    assert project.grouping == Grouping("tissue", "normal", "tumour")
    assert project.design.groups[1].samples == ("GSM2", "GSM3")
    data = PREPARE.run(project)
    assert data.genes == ("DDR1", "RFC2")
    np.testing.assert_array_equal(data.values, [[6.5, 7.25, np.nan], [3, 4, 5]])


@pytest.mark.parametrize("order", [1, -1])
def test_an_empty_series_lends_its_sheet_to_the_counts(drop, order):
    first, second = (geo.EMPTY_SERIES, COUNTS)[::order]
    project = drop(second, onto=drop(first))
    assert [group.samples for group in project.design.groups] == [("lib_c",), ("lib_a", "lib_b")]


def test_an_empty_series_asks_for_its_counts(drop):
    with pytest.raises(InputError, match=r"Download the counts file .*GSE1_counts\.txt\.gz"):
        PREPARE.run(drop(geo.EMPTY_SERIES))


def test_a_dataset_has_its_subsets_and_its_own_gene_names(drop):
    project = drop(geo.DATASET)
    assert project.sheet.columns["agent"] == {"GSM2": "treated"}
    assert (PREPARE.run(project).genes, project.data.samples) == (("Cd3g",), ("GSM1", "GSM2"))


def test_a_family_aligns_its_samples_by_probe_and_offers_its_platforms(drop, tmp_path):
    project = drop(geo.FAMILY)
    source = project.data.inputs[0].source
    assert (source.parts, source.samples) == (("GPL1", "GPL2"), ("GSM1", "GSM3"))
    np.testing.assert_array_equal(source.values, [[1.5, 4], [2.5, np.nan], [np.nan, 6]])
    assert PREPARE.run(project).genes == ("TP53",)
    assert with_data(Project(), tmp_path / "file0", choices=Choices("GPL2")).data.samples == (
        "GSM2",
    )


@pytest.mark.parametrize("content", [geo.SERIES, geo.DATASET, geo.FAMILY])
@pytest.mark.parametrize("lost", [19, 27, 33])
def test_a_cut_off_download_is_refused(drop, content, lost):
    with pytest.raises(InputError, match="cut off"):
        drop(content[: -lost - 6 * (content is geo.SERIES)])


@pytest.mark.parametrize(
    "platform",
    [
        geo.PLATFORM,
        "Probe,Gene Symbol\n1,TP53\n2,A /// B\n",
        "ID\tgene_assignment\n1\tNM_1 // TP53 // x /// NM_2 // TP53 // y\n2\t---\n",
    ],
)
def test_a_platform_file_names_the_rows(drop, platform):
    project = drop("probe\ta\tb\n1\t1.5\t2\n2\t3\t4\n9\t5\t6\n")
    assert PREPARE.run(project).genes == ("1", "2", "9")
    assert PREPARE.run(drop(platform, onto=project)).genes == ("TP53", "9")


def test_the_wrong_platform_is_refused(drop):
    with pytest.raises(InputError, match=r"not the platform.*GPL96"):
        drop(geo.PLATFORM, onto=drop(geo.SERIES))


@pytest.mark.parametrize(
    "sheet",
    [
        "sample\tgroup\n01005\tNormal\n01010\tNormal\nT-3\tTumour\nT-4\tTumour\n",
        "Our samples\n\nGroup;Age;ID\nTumour;1;t-4\nNormal;2;1005\n Normal ;3;1010\nTumour;4;T-3\n",
        "group\nX01005\tNormal\nX01010\tNormal\nT.3\tTumour\nT.4\tTUMOUR\n",
        "01005,Normal\n01010,Normal\nT-3.bam,Tumour\nT-4.bam,Tumour\n",
        "#Patient\tSample\tKind\n#1\t1\t1\nPATIENT_ID\tSAMPLE_ID\tTYPE\np\t01005\tNormal\np\t01010\tNormal\nq\tT-3\tTumour\nq\tT-4\tTumour\n",
        "4 2 1\n# Normal Tumour\n0 0 1 1\n",
        "4 2 1\n# Tumour Normal\nN N T T\n",
        "4 2 1\n# Normal Tumour\nn n t t\n",
    ],
)
def test_sheets_as_people_save_them(drop, sheet):
    project = drop(sheet, onto=drop(MATRIX))
    assert [(g.name, g.samples) for g in project.design.groups] == [
        ("Normal", ("01005", "01010")),
        ("Tumour", ("T-3", "T-4")),
    ]


def test_sheet_rows_without_a_sample_are_listed_and_conflicts_refused(drop):
    notes = drop("sample\tgroup\nX9\tA\n01005\tA\nT-3\tB\n", onto=drop(MATRIX)).sheet.notes
    assert notes == (
        "No sample matches 1 row of the sheet: X9.",
        "The sheet lacks 2 samples: 01010, T-4.",
    )
    with pytest.raises(InputError, match="lines 2 and 3 say different things about T-3"):
        drop("sample\tgroup\nT-3\tA\nT-3\tB\n", onto=drop(MATRIX))


def test_groups_by_a_word_and_by_merging(drop):
    project = groups.grouped_by_word(drop(geo.SERIES), "tumor")
    assert [group.samples for group in project.design.groups] == [("GSM1",), ("GSM2", "GSM3")]
    project = groups.assigned(drop(geo.SERIES), "tissue", ["GSM3"], "HCC")
    project = groups.merged(project, "tissue", "tumour", "HCC")
    assert project.design.groups[1].name == "HCC"
    assert project.design.groups[1].samples == ("GSM2", "GSM3")


def test_two_files_are_joined_and_confounding_is_told(drop):
    project = drop(MATRIX + "BCR\t1\t1\t1\t1\n", MATRIX.replace("TP53", "tp53"))
    data = PREPARE.run(project)
    assert (data.genes, data.samples[3:5]) == (("TP53", "MYC"), ("T-4", "01005 (2)"))
    project = replace(project, grouping=Grouping("file", "file0", "file1"))
    assert "Disease and study cannot be told apart" in " ".join(groups.group_warnings(project))


VALID = [
    *FORMS.values(),
    geo.SERIES,
    geo.DATASET,
    geo.FAMILY,
    geo.PLATFORM,
    COUNTS,
    "4 2 1\n# a b\n0 0 1 1\n",
]
SPLINTERS = [
    b"",
    b"\n",
    b"\t",
    b",",
    b'"',
    b"\0",
    b"\xff",
    b"-",
    b"#",
    b"!",
    b"^",
    b"1e999",
    b"9" * 30,
    "²٣".encode(),
    b"NA",
    b" ",
]


@pytest.mark.parametrize("seed", range(len(VALID)))
def test_damaged_files_give_a_result_or_a_named_error(drop, seed, rounds=25):
    rng, before = np.random.default_rng(seed), drop(MATRIX)
    valid = VALID[seed % len(VALID)]
    for _ in range(rounds):
        content = bytearray(valid.encode() if isinstance(valid, str) else valid)
        for _ in range(rng.integers(1, 4)):
            at = rng.integers(len(content) + 1)
            content[at : at + rng.choice([0, 1, 5, 40, 10**6], p=[0.3, 0.3, 0.2, 0.15, 0.05])] = (
                SPLINTERS[rng.integers(len(SPLINTERS))]
            )
        try:
            project = drop(bytes(content), onto=before)
            assert len(OVERVIEW.run(project).boxes) == len(project.data.samples)
        except InputError as error:
            assert "file0" in str(error)
