"""From the JSON of format 1 to today's. Whatever has been added since is off, so numbers stay."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from models.design import Covariate
from models.formats.migration import coexpression, data, network, pathway
from models.formats.migration.keys import with_groups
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


RESULTS: dict[str, Callable[[Json], Json]] = {
    "prepare": data.prepared,
    "overview": data.overview,
    "gene_test": with_groups,
    **coexpression.RESULTS,
    **network.RESULTS,
    "tables": pathway.model,
    "cost": lambda old: old | {"complete": True},
    "ranking": lambda old: [pathway.ranking(way) for way in old],
    # It is clustered again on opening, and these stand in for its trees until then.
    "heat_map": lambda old: old | {"gene_tree": old["values"], "sample_tree": old["values"]},
}


def work(content: Json, file_format: int) -> Json:
    if file_format > 1:
        return content
    content = MAY_LACK | content
    pathways = [
        drawn | {"edges": [{"suggested": False} | edge for edge in drawn["edges"]]}
        for drawn in content["pathways"]
    ]
    added = {
        "comparisons": [],
        "paired_by": "",
        "unmatched": False,
        "covariates": [],
        "gene": "",
        "gene_set": ["", ""],
        "against": "",
        "target": "",
        "targets": {"action": "both", "drugs": "all"},
        "regulons": None,
        # Its report featured the pair that was in view.
        "pins": {
            "genes": [],
            "pairs": [content["pair"]] if all(content["pair"]) else [],
            "targets": [],
            "pushes": [],
        },
        "sets": {"collection": "all", "smallest": 4, "largest": 500},
        "heat_map": {"genes": "network", "most": 30},
        "genes": content["genes"] | {"trend": "off"},
        **coexpression.work(content),
        **network.work(content),
        "levels": content["levels"] | {"model": "published"},
        "simulation": pathway.settings(content["simulation"]),
    }
    del content["covariate"]
    return content | added | {"pathways": pathways} | data.work(content)


def with_design(project: Project, old: Json) -> Project:
    """The one column that the moderated test allowed for now reaches every analysis."""
    column = old.get("covariate")
    if column and column in project.sheet.columns and project.genes.test == "moderated":
        return project.allowing_for(Covariate(column, numeric=False))
    return project


def computed_for(project: Project) -> Project:
    """Format 1 computed all but the gene test without the covariate, which was a fault."""
    return replace(project, covariates=(), paired_by="")


def entries(content: Json, head: Json) -> Json:
    if head["format"] > 1:
        return content
    places = {entry["step"]: number for number, entry in enumerate(content)}
    for value in (entry["value"] for entry in content if isinstance(entry["value"], dict)):
        for key in REFERRED.keys() & value.keys():
            if value[key] is None:
                value[key] = places.get(REFERRED[key])
    return [entry | {"grouping": head["project"]["grouping"]} for entry in content]


def result(step: str, content: Json, file_format: int) -> Json:
    return RESULTS[step](content) if file_format == 1 and step in RESULTS else content
