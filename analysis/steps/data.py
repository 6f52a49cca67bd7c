"""The steps of the Data workspace."""

from analysis.preparation.proposal import filters_by_group
from analysis.results import Step
from analysis.study import Study
from models.expression import Expression
from models.project import Project
from models.results.overview import Overview


def _smallest_group(project: Project) -> int:
    """Of all groups in the chosen column. 0 if there are none, or if they make no difference."""
    if project.grouping is None or not filters_by_group(project.data):
        return 0
    sizes = project.sheet.sizes(project.grouping.column, project.data.samples)
    return min(sizes.values(), default=0)


PREPARE = Step(
    kind=Expression,
    name="prepare",
    title="Preparing the data",
    function="analysis.preparation.recipe:prepare",
    inputs=lambda p: {"dataset": p.data, "smallest_group": _smallest_group(p)},
    version=2,
)
STUDY = Step(
    kind=Study,
    name="study",
    title="Setting up the study",
    function="analysis.study:Study",
    inputs=lambda p: {"data": PREPARE.of(p), "design": p.design},
    pace="inline",
)
OVERVIEW = Step(
    kind=Overview,
    name="overview",
    title="Comparing the samples",
    function="analysis.preparation.overview:overview",
    inputs=lambda p: {"data": PREPARE.of(p)},
)
