"""The data, its recipe and its results, from format 1."""

from typing import Any

Json = Any

RECIPE = {
    "offset": 1.0,
    "gene_filter": "tenth",
    "normalise": "none",
    "zeros": "auto",
    "controls": "keep",
}
SOURCE: Json = {
    "hints": [],
    "columns": [],
    "measures": [],
    "measure": "",
    "repeats_merged": None,
    "choices": {
        "part": "",
        "samples_in_rows": None,
        "measure": "",
        "roles": {},
        "merge_repeats": None,
    },
}


def _naming(item: Json) -> Json:
    """Format 1 took data for human unless its file said otherwise, and had fewer gene tables."""
    human = item["source"]["origin"]["organism"].casefold() in ("", "homo sapiens", "human")
    names = item["recipe"]["names"]
    return {
        "species": "human" if human else "other",
        "names": "first-release" if names == "auto" else names,
    }


def _input(item: Json) -> Json:
    return item | {
        "source": item["source"] | SOURCE,
        "recipe": item["recipe"] | RECIPE | _naming(item),
    }


def work(old: Json) -> Json:
    """The keys of the project that change."""
    dataset = old["dataset"]
    if dataset is None:
        return {}
    return {"dataset": dataset | {"inputs": [_input(item) for item in dataset["inputs"]]}}


def prepared(old: Json) -> Json:
    kept = {key: value for key, value in old.items() if key != "human"}
    return kept | {
        "steps": [step | {"normalising": "", "method": ""} for step in old["steps"]],
        "species": "human" if old["human"] else "",
        "failed": [],
        "before": None,
    }


def overview(old: Json) -> Json:
    kept = {key: value for key, value in old.items() if key != "linear"}
    return kept | {"before": None, "unit": "Expression" if old["linear"] else "log2 expression"}
