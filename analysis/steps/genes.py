"""The steps of the Genes workspace."""

from dataclasses import replace

from analysis.results import Step
from analysis.steps.data import PREPARE, STUDY
from models.errors import InputError
from models.project import Project
from models.results.genes import Agreement, GeneTest, GeneValues
from models.results.sets import SetCourse, SetTest

GENE_TEST = Step(
    kind=GeneTest,
    name="gene_test",
    title="Testing the genes",
    function="analysis.genes.differences:compare_genes",
    inputs=lambda p: {"study": STUDY.of(p), "test": p.genes.test, "trend": p.genes.trend},
)
GENE_VALUES = Step(
    kind=GeneValues,
    name="gene_values",
    title="Looking at the gene",
    function="analysis.genes.pictures:gene_values",
    inputs=lambda p: {"study": STUDY.of(p), "test": GENE_TEST.of(p), "gene": p.gene},
    pace="instant",
)
SET_TEST = Step(
    kind=SetTest,
    name="set_test",
    title="Testing the gene sets",
    function="analysis.genes.sets:compare_sets",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "trend": p.genes.trend,
        "settings": p.sets,
        "own_sets": p.gene_sets,
    },
)
SET_COURSE = Step(
    kind=SetCourse,
    name="set_course",
    title="Following the gene set",
    function="analysis.genes.sets:follow_set",
    inputs=lambda p: {
        "data": PREPARE.of(p),
        "test": SET_TEST.of(p),
        "own_sets": p.gene_sets,
        "chosen": p.gene_set,
    },
)


def _other(project: Project) -> Project:
    others = [kept for kept in project.comparisons if kept.grouping != project.grouping]
    if not others or project.grouping is None:
        raise InputError("Add a second comparison to see how far two of them agree.")
    chosen = next((kept for kept in others if kept.name == project.against), others[0])
    return replace(project, grouping=chosen.grouping)


AGREEMENT = Step(
    kind=Agreement,
    name="agreement",
    title="Comparing the comparisons",
    function="analysis.genes.pictures:agreement",
    inputs=lambda p: {"first": GENE_TEST.of(p), "second": GENE_TEST.of(_other(p))},
)
