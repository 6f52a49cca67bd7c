"""Makes the examples' projects: .venv/bin/python packaging/examples.py, after a method changes."""

from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from analysis.examples import ARTHRITIS, BLADDER, FEATURED, LEUKAEMIA, LUNG, Example
from analysis.library.opening import with_library_pathway
from analysis.opening.data import with_data
from analysis.opening.pathways import with_pathway
from analysis.opening.sheets import with_sheet
from analysis.preparation.groups import renamed
from analysis.results import Computation, Results
from analysis.saving import save
from analysis.steps import STEPS
from analysis.steps.coexpression import CALLS, GENE_GALLERY, GENE_SCAN, GENOME_GALLERY, GENOME_SCAN
from analysis.steps.data import PREPARE
from analysis.steps.network import HUB_STABILITY
from analysis.steps.pathway import SINGLES, STABILITY, STEADY
from analysis.steps.targets import TARGETS
from models.monitor import SILENT
from models.pathway import COLUMN, ROW
from models.project import Project
from models.samples import Grouping

# Left for the user to run. A report covers what has been run, and these would crowd it.
OPTIONAL = (GENE_SCAN, GENE_GALLERY, GENOME_SCAN, GENOME_GALLERY, HUB_STABILITY, STABILITY, STEADY)
# From left to right and back, as the layered layout would be too tall for the window.
CELL_CYCLE = (
    ("FGFR3", "HRAS", "MAPK1", "CCND1", "CDK4"),
    ("", "CCNB1", "", "CDKN2A", "RB1"),
    ("TOP2A", "FOXM1", "CDK1", "CCNA2", "E2F3"),
)


def opened(example: Example, credit: str, groups: Grouping) -> Project:
    folder = example.path.parent
    project = with_data(Project(), folder / f"{example.stem}.tsv.gz", SILENT)
    project = with_sheet(project, folder / f"{example.stem}_samples.tsv")
    source = replace(project.data.inputs[0].source, credit=credit)
    return replace(project, dataset=project.data.with_input(0, source=source), grouping=groups)


def with_own_pathway(project: Project, name: str, file: str) -> Project:
    project = with_pathway(project, LEUKAEMIA.path.with_name(file))
    return project.with_pathway(replace(project.pathway, name=name, notes=()))


def lung() -> Project:
    credit = "The Cancer Genome Atlas Research Network 2012, Nature (TCGA-LUSC)"
    project = opened(LUNG, credit, Grouping("group", "normal", "tumour"))
    return project.with_matching({}, "patient")


def arthritis() -> Project:
    credit = "Woetzel et al. 2014, Arthritis Research & Therapy; GEO GSE55235"
    project = opened(ARTHRITIS, credit, Grouping("group", "normal", "RA"))
    work = Computation(renamed(project, "RA", "arthritis"))
    targets = work.require(TARGETS)
    assert targets.headline is not None
    work.project = replace(work.project, target=targets.genes[targets.headline])
    return with_library_pathway(work, "WP4197")


def leukaemia() -> Project:
    credit = "Chiaretti et al. 2004, Blood; Bioconductor ALL (Artistic-2.0)"
    project = opened(LEUKAEMIA, credit, Grouping("group", "NEG", "BCR/ABL"))
    project = renamed(project, "NEG", "fusion-free")
    return with_own_pathway(project, "BCR-ABL", "bcr_abl_pathway.tsv")


def bladder() -> Project:
    credit = (
        "Dyrskjøt et al. 2004, Cancer Research; Bioconductor bladderbatch (Artistic-2.0). "
        "Batch and group overlap heavily."
    )
    project = opened(BLADDER, credit, Grouping("group", "Normal", "Cancer"))
    project = with_own_pathway(project, "Cell cycle", "cell_cycle_pathway.tsv")
    places = {
        gene: (COLUMN * x, ROW * y)
        for y, line in enumerate(CELL_CYCLE)
        for x, gene in enumerate(line)
    }
    return replace(project.with_pathway(project.pathway.moved(places)), pair=("TOP2A", "CDK1"))


def finished(project: Project) -> Computation:
    """With the best pair and the best push in view."""
    work = Computation(project)
    calls = work.require(CALLS)
    work.project = replace(project, pair=calls.screen.pairs[calls.by_interest()[0]])
    if project.pathway.nodes:
        ranking = work.require(SINGLES)[0]
        assert ranking.headline is not None
        work.project = replace(work.project, pushes=ranking.pushed(ranking.headline))
    for step in STEPS:
        if step not in OPTIONAL:
            work.result(step)
    return work


def store(project: Project, results: Results, path: Path) -> None:
    """As small as can be: the data is quickly prepared again, and large matrices are packed too."""
    outcomes = {step: kept for step, kept in results.outcomes.items() if step is not PREPARE}
    save(project, replace(results, outcomes=outcomes), path)
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=7)


if __name__ == "__main__":
    for example, make in zip(FEATURED, (lung, arthritis, leukaemia), strict=True):
        work = finished(make())
        store(work.project, work.results, example.path)
    store(bladder(), Results(), BLADDER.path)
