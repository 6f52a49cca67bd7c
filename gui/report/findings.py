"""What the report says, section by section."""

from collections.abc import Iterator

from analysis import methods
from analysis.results import Computation, Results
from analysis.steps.data import PREPARE
from gui.report.coexpression import coexpression
from gui.report.data import data
from gui.report.genes import gene_sets, genes
from gui.report.network import network
from gui.report.parts import Method, Section
from gui.report.pathway import pathway
from gui.report.targets import targets

CAUTION = "None of this shows cause. The hubs, targets and pushes are hypotheses to test."


def _results(work: Computation, asked: Results) -> Iterator[Section]:
    yield Section("Data", list(data(work)))
    if work.result(PREPARE):
        yield Section("Genes", list(genes(work)))
        yield Section("Gene sets", list(gene_sets(work)))
        yield Section("Coexpression", list(coexpression(work, asked)))
        yield Section("Network", list(network(work, asked)))
        yield Section("Targets", list(targets(work)))
    for index, drawn in enumerate(work.project.pathways):
        if drawn.nodes:
            own = work.viewing(active_pathway=index, pushes=())
            parts = pathway(own, asked, stem=f"pathway-{index + 1}")
            yield Section(f"Pathway: {drawn.name}", list(parts))


def gather(work: Computation, asked: Results) -> list[Section]:
    """The scans and other optional steps are covered if `asked` has a result of theirs."""
    sections = []
    said = []
    for section in _results(work, asked):
        said += [part.text for part in section.parts if isinstance(part, Method)]
        parts = [part for part in section.parts if part and not isinstance(part, Method)]
        sections.append(Section(section.title, parts))
    said = [*dict.fromkeys(said), methods.software(work.project)]
    references = methods.references(" ".join(said))
    return [*sections, Section("Methods", [*said, CAUTION]), Section("References", references)]
