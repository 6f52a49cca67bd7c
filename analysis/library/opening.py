"""The library's pathways, ready to simulate on the data."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from analysis.library.changes import Changes
from analysis.pathway.fitting import Preference, better_members, trimmed, with_known_signs
from analysis.results import Computation
from analysis.steps.data import PREPARE
from models.errors import InputError
from models.expression import Expression
from models.formats.library import Map, library, library_map
from models.pathway import Pathway
from models.project import Project
lazy from analysis.pathway.layout import arranged

KEEPS_LAYOUT = 0.85  # while this share of its nodes is left


def preference_of(work: Computation) -> Preference:
    changes = Changes.of(work)
    return changes.preference if changes else {}


def _spelled(pathway: Pathway, data: Expression) -> tuple[Pathway, set[str]]:
    """With each node's measured genes under the data's names, and the nodes that have any."""
    nodes = []
    names = {}
    for node in pathway.nodes:
        rows = (data.index.find_human(symbol) for symbol in node.members)
        genes = tuple(dict.fromkeys(data.genes[row] for row in rows if row is not None))
        nodes.append(replace(node, options=genes if len(genes) > 1 else ()))
        if genes:
            names[node.gene] = genes[0]
    return replace(pathway, nodes=tuple(nodes)).renamed(names), set(names.values())


def fitted(map: Map, data: Expression, preference: Preference) -> Pathway:
    data.index.require_knowledge("pathways")
    pathway = trimmed(*_spelled(map.pathway(), data))
    if len(pathway.nodes) < KEEPS_LAYOUT * len(map.nodes):
        pathway = arranged(pathway)
    return with_known_signs(pathway.renamed(better_members(pathway, data, preference)), data)


def library_pathways(work: Computation, informative: bool = True) -> Iterator[tuple[str, Pathway]]:
    """Each id with its pathway, except where no arrow joins two measured genes."""
    data = work.require(PREPARE)
    preference = preference_of(work) if informative else {}
    for id, map in library().items():
        with suppress(InputError):
            yield id, fitted(map, data, preference)


def showing(project: Project, pathway: Pathway) -> Project:
    """With the pathway in view. It is added unless the project has that very one."""
    if pathway in project.pathways:
        return replace(project, active_pathway=project.pathways.index(pathway))
    return project.with_new_pathway(pathway)


def with_library_pathway(
    work: Computation, id: str, informative: bool = True, keeping: Collection[str] = ()
) -> Project:
    """The genes in `keeping` stand for their families, whatever the data says."""
    map = library_map(id)
    if work.project.dataset is None:
        return showing(work.project, map.pathway())
    preference = {**(preference_of(work) if informative else {}), **dict.fromkeys(keeping, -1)}
    return showing(work.project, fitted(map, work.require(PREPARE), preference))
