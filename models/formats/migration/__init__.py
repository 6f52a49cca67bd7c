"""From the JSON of format 1 to today's. Whatever has been added since is off, so numbers stay."""

from collections.abc import Callable
from typing import Any

from models.formats.migration import data
from models.project import Project

Json = Any

# The first files of format 1 lack the network's settings, and mean these.
MAY_LACK: Json = {
    "genes": {"test": "moderated", "adjust": "fdr", "alpha": 0.05, "fold": 1.5, "most": 200},
    "covariate": "",
    "gene_list": [],
    "edges": {"method": "pearson", "edges_in": "within"},
    "regulators": [],
    "cut": {"cutoff": 0.0, "top": 0},
    "moves": {},
    "enrichment": {"sets": "wikipathways", "module": 0},
    "gene_sets": None,
    "reference_network": None,
    "gene_notes": {},
}
# Where format 1 has null under this key, it means the result of this step.
REFERRED = {
    "screen": "screen",
    "test": "gene_test",
    "selection": "selection",
    "scores": "edge_scores",
    "network": "network",
}


def _renamed(
    content: Json, old: str, new: str, value: Callable[[Json], Json] = lambda x: x
) -> Json:
    return {key: v for key, v in content.items() if key != old} | {new: value(content[old])}


def _with_groups(content: Json) -> Json:
    return _renamed(content, "study", "groups", lambda study: study["groups"])


RESULTS: dict[str, Callable[[Json], Json]] = {
    "prepare": data.prepared,
    "overview": data.overview,
    "screen": _with_groups,
    "gene_scan": _with_groups,
    "genome_scan": _with_groups,
    "gene_test": _with_groups,
    "edge_scores": lambda old: _renamed(old, "false", "by_chance"),
}


def work(content: Json, file_format: int) -> Json:
    if file_format > 1:
        return content
    content = MAY_LACK | content
    pathways = [
        pathway | {"edges": [{"suggested": False} | edge for edge in pathway["edges"]]}
        for pathway in content["pathways"]
    ]
    return content | {"pathways": pathways} | data.work(content)


def computed_for(project: Project) -> Project:
    """The project that the results in a file of format 1 belong to."""
    return project


def entries(content: Json, file_format: int) -> Json:
    if file_format > 1:
        return content
    places = {entry["step"]: number for number, entry in enumerate(content)}
    for value in (entry["value"] for entry in content if isinstance(entry["value"], dict)):
        for key in REFERRED.keys() & value.keys():
            if value[key] is None:
                value[key] = places.get(REFERRED[key])
    return content


def result(step: str, content: Json, file_format: int) -> Json:
    return RESULTS[step](content) if file_format == 1 and step in RESULTS else content
