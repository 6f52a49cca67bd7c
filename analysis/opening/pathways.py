"""Pathways that are opened, typed or pasted."""

from pathlib import Path

from analysis.library.opening import preference_of, with_library_pathway
from analysis.pathway.fitting import matched, represented, trimmed, with_known_signs
from analysis.results import Computation, Results
from analysis.steps.data import PREPARE
from models.expression import Expression
from models.formats.expression.geo import GEO
from models.formats.library import ID
from models.formats.pathway import is_pathway, parse_pathway, read_drawing
from models.monitor import SILENT, Monitor
from models.pathway import COLUMN, Pathway, is_metabolite
from models.project import Project
lazy from analysis.pathway.layout import arranged, in_layers


def holds_pathway(head: str) -> bool:
    return not GEO.search(head) and is_pathway(head)


def _has_places(pathway: Pathway) -> bool:
    return len({(node.x, node.y) for node in pathway.nodes}) > 1


def with_pathway(
    project: Project,
    path: Path,
    monitor: Monitor = SILENT,
    results: Results | None = None,
    informative: bool = True,
    placed: bool = True,
) -> Project:
    """From a file or, for an id such as WP179 that names none, from the library.

    With `informative`, a map's family takes its most informative gene rather than its first
    measured one, and an unsigned edge its known sign. A user's own drawing stays as it is.
    `results` may spare preparing the data and ranking the targets again. Unless it is to be
    `placed`, a file's genes are not laid out.
    """
    work = Computation(project, results or Results(), monitor)
    if ID.fullmatch(str(path)) and not path.is_file():
        return with_library_pathway(work, str(path), informative)
    pathway, published = read_drawing(path)
    data = work.result(PREPARE)
    if data and published and informative:
        preference = preference_of(work) if any(node.options for node in pathway.nodes) else {}
        pathway = with_known_signs(represented(pathway, data, preference), data)
    elif data:
        pathway = matched(pathway, data)
    if placed and (not _has_places(pathway) or (published and data)):
        pathway = arranged(pathway)
    return project.with_new_pathway(pathway)


def readied(work: Computation, pathway: Pathway) -> Pathway:
    """Without what cannot be simulated on the data, and laid out."""
    data = work.require(PREPARE)
    return arranged(trimmed(matched(pathway, data), set(data.genes)))


def with_typed(
    pathway: Pathway, data: Expression | None, text: str, at: tuple[float, float] | None
) -> Pathway:
    """Add typed or pasted genes and edges. One gene alone must be in the data."""
    new = parse_pathway(text).finish()
    if len(new.nodes) == 1 and data and not is_metabolite(new.genes[0]):
        data.index.require(new.genes[0])
    new = in_layers(matched(new, data) if data else new)  # which is instant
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
