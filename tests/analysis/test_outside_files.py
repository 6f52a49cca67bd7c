"""Other people's files. The shapes are those that GEOquery and R's read.delim report."""

import gzip
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.preparation import groups
from analysis.preparation.counts import tmm_factors
from analysis.steps.data import PREPARE
from models.errors import InputError
from models.formats.expression import read_expression
from tests import helpers
from tests.helpers import OUTSIDE, REFERENCE, read_tsv

pytestmark = pytest.mark.outside

SERIES = "geo/series_matrix/"
COUNTS = "tables/GSE60450_Lactation-GenewiseCounts.txt"
# Files dropped together: rows, samples, scale, and the sizes of the reference and the case.
OPENS = {
    "cancer/all_full128_probes.tsv.gz cancer/all_full128_samples.tsv": (
        12625,
        128,
        "log2",
        [74, 37],
    ),
    "cancer/singh2002_prostate.tab": (12533, 102, "take-log", [50, 52]),
    "gct/Leukemia.cls gct/Leukemia_hgu95av2.gct": (12564, 48, "take-log", [48]),
    "gct/mini_gctoo_for_testing.gct": (6, 6, "log2", [6]),
    "gct/test_v1point2_n5x10.gct": (10, 5, "log2", [5]),
    "geo/family/GSE781_family.soft.gz": (22283, 17, "take-log", [8, 9]),
    "geo/family/soft_ex_family.txt": (20, 3, "log2", None),
    "geo/gds/GDS2047.soft.gz": (12488, 12, "take-log", [12]),
    "geo/gds/GDS507.soft.gz geo/platform/GPL97.annot.gz": (22645, 17, "take-log", [8, 9]),
    "geo/gds/GDS670.soft": (7129, 15, "take-log", [5, 5]),
    SERIES + "GSE14520-GPL571_series_matrix.txt.gz": (22268, 43, "log2", [19, 22]),
    SERIES + "GSE25302.soft": (39429, 3, "log2", [3]),
    SERIES + "GSE42872_series_matrix.txt.gz": (33297, 6, "log2", [3, 3]),
    SERIES + "GSE55235_series_matrix.txt.gz": (22283, 30, "take-log", [10, 10]),
    SERIES + "GSE60450_series_matrix.txt " + COUNTS: (27179, 12, "counts", [12]),
    "gold/dream4/insilico_size100_1_multifactorial.tsv": (100, 100, "linear", [100]),
    "tables/cbioportal/data_expression_median.txt tables/cbioportal/data_clinical_samples.txt": (
        6,
        526,
        "log2",
        None,
    ),
    "tables/cbioportal/data_expression_median_Zscores.txt": (5, 526, "z-scores", [526]),
    "labs/GSE20986_series_matrix.txt.gz": (54675, 12, "log2", None),
    "labs/GSE24673_series_matrix.txt.gz": (28869, 11, "log2", None),
    "labs/GSE44625_illumina_short.soft.gz": (50, 16, "z-scores", None),
    "labs/GSE8294_agilent_short.soft.gz": (66, 9, "take-log", None),
    "labs/GSE63310_RAW.tar": (27179, 11, "counts", None),
    "labs/airway_counts.csv labs/airway_SraRunTable.txt": (33469, 8, "counts", [4, 4]),
    "labs/firehose_KIRC_miR.txt": (1046, 267, "counts", None),
    "labs/gdc_a.htseq.counts.gz labs/gdc_b.htseq.counts.gz": (60483, 2, "counts", None),
    "labs/idep_BcellGSE71176_p53.csv": (6882, 12, "counts", None),
    "labs/nanostring_mRNA_TCDD.txt": (54, 25, "counts", None),
    "labs/proteinGroups.txt": (7, 55, "take-log", None),
    "labs/refseq_counts.csv": (51276, 4, "counts", [2, 2]),
    "labs/stringtie_gene_count_matrix.csv": (60683, 6, "counts", None),
    "tables/expression_data.xlsx": (875, 12, "ratios", [6, 6]),
    "tables/featureCounts_a.txt": (1378, 6, "counts", [6]),
    "tables/gene_expression.xlsx": (2161, 2, "take-log", [2]),
    "tables/generated_R_write_table_default.txt": (300, 79, "log2", [79]),
    "tables/generated_R_write_table_tab.tsv": (300, 79, "log2", [79]),
    "tables/salmon.merged.gene_counts.tsv": (63140, 6, "counts", [6]),
}


def opened(names):
    return helpers.opened(*(OUTSIDE / name for name in names.split()))


@pytest.mark.parametrize("names", OPENS)
def test_shape_scale_and_groups(names):
    rows, samples, scale, sizes = OPENS[names]
    project = opened(names)
    (item,) = project.data.inputs
    assert item.source.values.shape == (rows, samples)
    assert PREPARE.run(project).steps[0].scale == scale
    assert sizes in (None, [len(group.samples) for group in project.design.groups])


@pytest.mark.parametrize(
    "name",
    [
        "geo/family/GPL20814_family.soft",
        "geo/family/GSE105845_family.soft",
        "geo/family/GSE93431_family.soft.gz",
        "geo/platform/GPL4133.txt",
        SERIES + "GSE60450_series_matrix.txt",
        "tables/journal_supplement_multisheet.xlsx",
    ],
)
def test_files_without_a_matrix_say_so(name):
    with pytest.raises(InputError, match="holds no expression"):
        PREPARE.run(opened(name))


@pytest.mark.parametrize(
    "name", [n.split()[0] for n in OPENS if n.startswith((SERIES, "geo/gds")) and "60450" not in n]
)
def test_geo_values_are_those_of_a_bare_read(name):
    lines = (gzip.open if name.endswith("gz") else open)(OUTSIDE / name, "rb").readlines()
    bare = pd.read_csv(
        io.BytesIO(b"".join(line for line in lines if line[:1] not in b"!^#")), sep="\t"
    )
    source = read_expression(OUTSIDE / name).content
    assert list(source.ids) == bare["ID_REF"].astype(str).tolist()
    np.testing.assert_array_equal(source.values, bare[list(source.samples)])


def test_the_probes_prepare_to_the_bundled_example(leukaemia):
    probes = opened("cancer/all_full128_probes.tsv.gz")
    recipe = replace(probes.data.inputs[0].recipe, names="first-release")
    probes = replace(probes, dataset=probes.data.with_input(0, recipe=recipe))
    assert set(PREPARE.run(probes).genes) == set(PREPARE.run(leukaemia).genes)


def test_the_second_spelling_is_pointed_out():
    project = opened(SERIES + "GSE55235_series_matrix.txt.gz")
    assert (
        groups.likely_misspelling(project.sheet, "disease state", project.data.samples)[0]
        == "osteoarthritis"
    )


def test_tmm_matches_edger():
    source = read_expression(OUTSIDE / COUNTS).content
    expected = {
        row["sample"]: float(row["tmm_factor"])
        for row in read_tsv(REFERENCE / "edger_tmm_GSE60450.tsv")
    }
    assert dict(zip(source.samples, tmm_factors(source.values), strict=True)) == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ERR188021.genes.results", "one sample, from RSEM"),
        ("ReadsPerGene.out.tab", "one sample, from STAR"),
        ("kallisto_abundance.tsv", "one sample, from kallisto"),
        ("salmon_quant_gencode.sf.gz", "one sample, from salmon"),
        ("GSE7305x.rds", "an RDS or RData file"),
        ("matrix.mtx.gz", "Matrix Market"),
        ("cuffdiff_gene_exp.diff", "a table of results"),
        ("airway_SraRunTable.txt", "it describes samples"),
    ],
)
def test_labs_files_that_are_no_matrix_are_refused_by_name(name, message):
    with pytest.raises(InputError, match=message):
        read_expression(OUTSIDE / "labs" / name)


@pytest.mark.parametrize("folder", ["truth", "blind"])
def test_cohorts_open_without_a_question_and_no_cell_or_sample_is_doubted(folder):
    for path in sorted((OUTSIDE / folder).glob("*.tsv.gz")):
        if path.stat().st_size < 2**19 and "edges" not in path.name:
            data = PREPARE.run(helpers.opened(path))
            assert (data.steps[0].gaps, data.failed) == ("No gaps.", ()), path.name
