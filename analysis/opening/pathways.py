"""Pathways that are opened, typed or pasted."""

from pathlib import Path

from analysis.pathway.fitting import matched
from analysis.results import Computation, Results
from analysis.steps.data import PREPARE
from models.expression import Expression
from models.formats.expression.geo import GEO
from models.formats.pathway import is_pathway, parse_pathway, read_pathway
from models.monitor import SILENT, Monitor
from models.pathway import COLUMN, Pathway, is_metabolite
from models.project import Project


def holds_pathway(head: str) -> bool:
    return not GEO.search(head) and is_pathway(head)


def _placed(pathway: Pathway, data: Expression | None) -> Pathway:
    """With its genes spelled as the data spells them, and laid out unless it has places."""
    from analysis.pathway.layout import arranged  # networkx would slow every other opening

    if data:
        pathway = matched(pathway, data)
    return pathway if len({(node.x, node.y) for node in pathway.nodes}) > 1 else arranged(pathway)


def with_pathway(
    project: Project, path: Path, monitor: Monitor = SILENT, results: Results | None = None
) -> Project:
    """`results` may spare preparing the data again."""
    data = Computation(project, results or Results(), monitor).result(PREPARE)
    return project.with_new_pathway(_placed(read_pathway(path), data))


def with_typed(
    pathway: Pathway, data: Expression | None, text: str, at: tuple[float, float] | None
) -> Pathway:
    """Add typed or pasted genes and edges. One gene alone must be in the data."""
    new = parse_pathway(text).finish()
    if len(new.nodes) == 1 and data and not is_metabolite(new.genes[0]):
        data.index.require(new.genes[0])
    new = _placed(new, data)
    added = [node for node in new.nodes if node.gene not in pathway.genes]
    right_edge = max((node.x + 2 * COLUMN for node in pathway.nodes), default=0)
    shift = right_edge - min(node.x for node in new.nodes)
    for node in added:
        if len(added) > 2 and new.edges:  # a whole block keeps its own layout
            place = node.x + shift, node.y
        elif at and node is added[0]:
            place = at
        else:
            place = pathway.free_place()
        pathway = pathway.with_gene(node.gene, *place, node.options)
    return pathway.with_edges(new.edges)
