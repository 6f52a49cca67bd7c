"""Each dropped file opens as what it is, and the control becomes the reference."""

import numpy as np
import pytest

from analysis.preparation import groups
from analysis.preparation.controls import case_for, control_among
from models.errors import InputError
from models.samples import Grouping, Sheet
from tests.helpers import OUTSIDE, REFERENCE, opened
from tests.models.test_tables_as_saved import workbook

FAULTS = REFERENCE / "faults"
SAMPLES = [f"P{i:02}" for i in range(24)]
STATES = ["normal"] * 10 + ["tumour"] * 14


@pytest.fixture(scope="module")
def patients():
    return opened(FAULTS / "patients.tsv")


@pytest.fixture
def drop(tmp_path, patients):
    def call(content, onto=patients, name="file"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return opened(tmp_path / name, project=onto)

    return call


def sizes(project):
    return [(group.name, len(group.samples)) for group in project.design.groups]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def matrix(samples):
    values = np.linspace(5, 9, len(samples)) + 0.01
    return text([["gene", *samples], ["TP53", *values], ["MYC", *values[::-1]]])


@pytest.mark.parametrize(
    ("name", "reference", "size"),
    [
        ("clinical.csv", "Normal", 12),
        ("sheet_hpv.csv", "HPV negative tumor", 10),
        ("sheet_tnbc.csv", "normal breast", 10),
        ("sheet_tn.csv", "normal", 10),
        ("sheet_adj.csv", "Adjacent", 10),
        ("sheet_sh.csv", "shCtrl", 10),
        ("sheet_ko.csv", "Con", 10),
        ("sheet_pre.csv", "pre", 10),
    ],
)
def test_a_dropped_sheet_gives_the_groups(patients, name, reference, size):
    project = opened(FAULTS / name, project=patients)
    assert (project.dataset, project.pathway.nodes) == (patients.dataset, ())
    assert sizes(project)[0] == (reference, size)
    assert opened(FAULTS / name, FAULTS / "patients.tsv").grouping == project.grouping


@pytest.mark.parametrize("seed", range(30))
def test_a_sheet_of_any_shape_is_a_sheet(drop, patients, seed):
    rng = np.random.default_rng(seed)
    across = seed % 3 == 0
    headings = ["BMI", "RIN", "CRP", "ALB", "Source", "Target", "dose", "TP53", "gene_count"]
    columns = [[rng.choice(["sample", "", "ID", "accession", "Patient"]), *SAMPLES]]
    columns.append([rng.choice(["group", "cohort", "p53"]), *STATES])
    for heading in rng.choice(headings, rng.integers(9), replace=False):
        columns.append([heading, *rng.uniform(1, 90, 24).round(rng.integers(3))])
    if not across:
        columns = [columns[i] for i in rng.permutation(len(columns))]
    rows = columns if across else list(zip(*columns, strict=True))
    content = text(rows, rng.choice([",", "\t", ";"]))
    project = drop(
        workbook(Sheet1=[list(map(str, row)) for row in rows]) if seed % 5 == 0 else content
    )
    assert (project.dataset, project.pathway.nodes) == (patients.dataset, ())
    assert sizes(project) == [("normal", 10), ("tumour", 14)]


@pytest.mark.parametrize(
    "headings", ["sample,group,age,BMI", "id,cohort,height,mass", "Sample,Source,Target,x"]
)
def test_a_sheet_of_other_samples_is_refused_and_replaces_nothing(drop, headings):
    rows = [[f"Q{i}", state, 40.5 + i, 20.5 + i] for i, state in enumerate(STATES)]
    with pytest.raises(InputError, match="none of its columns names the data's samples"):
        drop(text([headings.split(","), *rows]))


def test_another_matrix_of_the_same_samples_is_no_sheet(drop, patients):
    values = np.random.default_rng(0).normal(8, 1, (24, 60)).round(2)
    rows = [["sample", *(f"protein {i}" for i in range(60))]]
    rows += [[sample, *row] for sample, row in zip(SAMPLES, values, strict=True)]
    for content in (text(rows), text(list(zip(*rows, strict=True))), matrix(SAMPLES)):
        assert drop(content).dataset != patients.dataset


@pytest.mark.parametrize(
    "names",
    [
        "WT|KO", "siNC|siMYC", "sgNT|sgTP53", "Vehicle|Drug", "untrt|trt", "non-smoker|smoker",
        "ER-|ER+", "ER negative|ER positive", "0 h|6 h|24 h", "day0|day7", "N|T", "+/+|-/-|+/-",
        "normal brain|IDH wild-type glioma", "WT_ctrl|WT_LPS|KO_ctrl|KO_LPS", "NEG|BCR/ABL",
        "normal|abnormal|normal-like", "healthy|not healthy", "WT|HD", "ｃｏｎｔｒｏｌ|case",
        "Non-Tumor|Tumor", "pre-treatment|post-treatment", "normal|pre-eclampsia",
    ],
)  # fmt: skip
def test_the_control_is_told_by_its_words(names):
    control, *others = names.split("|")
    assert control_among([*others, control]) == control


@pytest.mark.parametrize(
    "names",
    [
        "ALL|AML", "triple-negative|luminal", "basal|luminal", "pre-B|pro-B", "ConA|LPS", "I|II",
        "small cell|non-small cell", "mock|vehicle|drug", "colon|contralateral", "A|B",
    ],
)  # fmt: skip
def test_where_no_word_tells_there_is_no_control(names):
    assert control_among(names.split("|")) is None


def test_the_case_is_no_second_control_and_differs_in_one_thing():
    assert case_for("normal", {"normal": 5, "adjacent": 9, "tumour": 8}) == "tumour"
    assert case_for("WT ctrl", {"WT ctrl": 3, "KO LPS": 3, "WT LPS": 3}) == "WT LPS"


def test_the_question_offers_each_group(drop):
    project = drop(
        text([["sample", "type"], *zip(SAMPLES, ["ALL"] * 10 + ["AML"] * 14, strict=True)])
    )
    assert project.grouping is None
    assert groups.open_question(project.sheet, SAMPLES).answers == {
        "AML (14)": Grouping("type", "AML", "ALL"),
        "ALL (10)": Grouping("type", "ALL", "AML"),
    }


def test_a_cls_file_that_tools_read_differently_is_asked_about():
    project = opened(FAULTS / "classes.gct", FAULTS / "one_first.cls")
    assert project.grouping is None
    answers = groups.open_question(project.sheet, project.data.samples).answers
    tumours = {
        answer: project.sheet.members(grouping.column, grouping.case, "abcdef")
        for answer, grouping in answers.items()
    }
    assert tumours == {"It is normal": tuple("def"), "It is tumor": tuple("abc")}
    with pytest.raises(InputError, match=r"1, is tumor to GSEA.*--group-by"):
        groups.require_one_reading(project.sheet, answers["It is tumor"].column)


def test_a_cls_files_classes_may_have_two_words():
    project = opened(FAULTS / "classes.gct", FAULTS / "spaces.cls")
    assert sizes(project) == [("normal tissue", 3), ("tumor tissue", 3)]


@pytest.mark.parametrize(("name", "case"), [("sheet_across.csv", "ko"), ("sheet_null.tsv", "null")])
def test_sheets_that_lie_across_or_say_null(name, case):
    assert sizes(opened(FAULTS / "counts.tsv", FAULTS / name)) == [("wt", 4), (case, 4)]


def test_null_among_numbers_is_a_gap(drop):
    project = drop("sample,group,age\nP00,a,null\nP01,a,50\nP02,b,NULL\n")
    assert project.sheet.columns["age"] == {"P01": "50"}


def test_barcodes_give_tumour_and_normal_and_match_by_patient():
    project = opened(FAULTS / "tcga.tsv", FAULTS / "tcga_clinical.tsv")
    assert sizes(project) == [("normal", 4), ("tumour", 4)]
    assert list(project.sheet.columns["stage"].values()) == ["II", "I"] * 4


def test_what_is_said_of_a_tumour_does_not_reach_its_patients_normal_sample(drop):
    samples = [f"TCGA.AA.000{i}.{kind}A.11R" for i in range(3) for kind in ("01", "11")]
    project = drop(matrix(samples), onto=None)
    rows = [[f"TCGA-AA-000{i}", f"TCGA-AA-000{i}-01", "high"] for i in range(3)]
    by_sample = drop(text([["PATIENT_ID", "SAMPLE_ID", "purity"], *rows]), project)
    assert list(by_sample.sheet.columns["purity"]) == samples[::2]
    by_patient = drop(text([["patient", "grade"], *(row[::2] for row in rows)]), project)
    assert list(by_patient.sheet.columns["grade"]) == samples


def test_names_match_without_what_a_pipeline_added(drop):
    project = drop(matrix([f"S{i}_L001_Aligned.out" for i in (1, 10, 2, 20)]), onto=None)
    project = drop("sample,group\nS1,wt\nS2,wt\nS10,ko\nS20,ko\n", project)
    assert project.design.groups[0].samples == ("S1_L001_Aligned.out", "S2_L001_Aligned.out")


def test_a_sample_may_have_a_row_for_each_run(drop):
    rows = [[f"SRR{i}{run}", s, STATES[i]] for i, s in enumerate(SAMPLES) for run in "12"]
    project = drop(text([["Run", "Sample Name", "condition"], *rows]))
    assert sizes(project) == [("normal", 10), ("tumour", 14)]
    rows[0][2] = "tumour"
    with pytest.raises(InputError, match="lines 2 and 3 say different things about P00"):
        drop(text([["Run", "Sample Name", "condition"], *rows]))


def test_a_full_width_or_invisible_letter_drops_no_sample():
    values = ["Ｔumor", "Tumor", "Tu\u200bmor", "ＫO", "KO", "AA", "Aa"]
    sheet = Sheet.of((str(i), "group", value) for i, value in enumerate(values))
    assert sheet.sizes("group", "0123456") == {"Tumor": 3, "KO": 2, "AA": 1, "Aa": 1}


@pytest.mark.parametrize("name", ["file", "weighted.gmt"])
def test_a_gmt_file_loses_its_weights(drop, name):
    assert drop((FAULTS / "weighted.gmt").read_text(), name=name).gene_sets.sets == {
        "SET1": ("TP53", "MYC", "EGFR"),
        "SET2": ("KRAS", "AKT1", "PTEN"),
    }


@pytest.mark.parametrize("name", ["file", "sets.gmx"])
def test_a_gmx_file_has_its_sets_in_columns(drop, name):
    project = drop((FAULTS / "sets.gmx").read_text(), name=name)
    expected = {"S1": ("TP53", "EGFR"), "S2": ("KRAS", "AKT1"), "S3": ("MYC", "PTEN")}
    assert (project.gene_sets.sets, project.enrichment.sets) == (expected, "own")


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nMYC\nEGFR\n",
        "Gene symbol\nTP53\nMYC\nEGFR",
        "# mine\nTP53\nMYC\nEGFR\n",
        "TP53, MYC, EGFR\n",
        "7157\n4609\n1956\n",
    ],
)
def test_a_gene_list_opens_as_one(drop, content):
    assert drop(content).gene_list == ("TP53", "MYC", "EGFR")


def test_a_list_of_the_datas_own_names_is_a_gene_list(drop):
    project = drop("name\ta\tb\nlacZ\t1.5\t2\naraC\t3\t4\n", onto=None)
    assert drop("lacZ\naraC\n", project).gene_list == ("lacZ", "araC")


@pytest.mark.outside
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("airway_counts.csv airway_SraRunTable.txt", [("Untreated", 4), ("Dexamethasone", 4)]),
        (
            "idep_BcellGSE71176_p53.csv idep_BcellGSE71176_p53_sampleInfo.csv",
            [("mock", 6), ("IR", 6)],
        ),
    ],
)
def test_the_labs_sheets(names, expected):
    assert sizes(opened(*(OUTSIDE / "labs" / name for name in names.split()))) == expected


@pytest.mark.parametrize("spelling", ["ｔumour", "tumouｒ", "Ｔumour", "tumour."])
def test_a_group_typed_another_way_in_a_file_is_the_same(drop, spelling):
    rows = zip(SAMPLES, [*STATES[:-1], spelling], strict=True)
    assert sizes(drop(text([["sample", "group"], *rows]))) == [("normal", 10), ("tumour", 14)]
