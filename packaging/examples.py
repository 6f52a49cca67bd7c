"""Makes the examples' projects: .venv/bin/python packaging/examples.py, after a method changes."""

from dataclasses import replace

from analysis.examples import BLADDER, LEUKAEMIA, Example
from analysis.opening.data import with_data
from analysis.opening.pathways import with_pathway
from analysis.opening.sheets import with_sheet
from analysis.results import Computation, Results
from analysis.saving import save
from analysis.steps import STEPS
from analysis.steps.pathway import STABILITY
from models.monitor import SILENT
from models.pathway import COLUMN, ROW
from models.project import Project
from models.samples import Grouping

# From left to right and back, as the layered layout would be too tall for the window.
CELL_CYCLE = (
    ("FGFR3", "HRAS", "MAPK1", "CCND1", "CDK4"),
    ("", "CCNB1", "", "CDKN2A", "RB1"),
    ("TOP2A", "FOXM1", "CDK1", "CCNA2", "E2F3"),
)


def make(
    example: Example,
    credit: str,
    groups: Grouping,
    pair: tuple[str, str],
    pathway: tuple[str, str],
    places: dict[str, tuple[float, float]] | None = None,
) -> None:
    folder = example.path.parent
    project = with_data(Project(), folder / f"{example.stem}.tsv.gz", SILENT)
    project = with_sheet(project, folder / f"{example.stem}_samples.tsv")
    project = with_pathway(project, folder / pathway[1])
    project = project.with_pathway(replace(project.pathway, name=pathway[0], notes=()))
    project = project.with_pathway(project.pathway.moved(places or {}))
    source = replace(project.data.inputs[0].source, credit=credit)
    dataset = project.data.with_input(0, source=source)
    project = replace(project, dataset=dataset, grouping=groups, pair=pair)
    work = Computation(project, Results(), SILENT)
    for step in STEPS:
        work.result(step)
    work.project = replace(project, reverse=True)
    work.result(STABILITY)
    save(project, work.results, example.path)


if __name__ == "__main__":
    make(
        LEUKAEMIA,
        "Chiaretti et al. 2004, Blood; Bioconductor ALL (Artistic-2.0)",
        Grouping("group", "NEG", "BCR/ABL"),
        ("SHH", "SMO"),
        ("BCR-ABL", "bcr_abl_pathway.tsv"),
    )
    make(
        BLADDER,
        "Dyrskjøt et al. 2004, Cancer Research; Bioconductor bladderbatch (Artistic-2.0). "
        "Batch and group overlap heavily.",
        Grouping("group", "Normal", "Cancer"),
        ("TOP2A", "CDK1"),
        ("Cell cycle", "cell_cycle_pathway.tsv"),
        {
            gene: (COLUMN * x, ROW * y)
            for y, line in enumerate(CELL_CYCLE)
            for x, gene in enumerate(line)
        },
    )
