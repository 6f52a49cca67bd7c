"""The data, its recipe and its results, from format 1."""

from typing import Any

Json = Any


def _naming(item: Json) -> Json:
    """Format 1 took data for human unless its file said otherwise, and had fewer gene tables."""
    human = item["source"]["origin"]["organism"].casefold() in ("", "homo sapiens", "human")
    names = item["recipe"]["names"]
    return {
        "species": "human" if human else "other",
        "names": "first-release" if names == "auto" else names,
    }


def _input(item: Json) -> Json:
    return item | {"recipe": item["recipe"] | _naming(item)}


def work(old: Json) -> Json:
    """The keys of the project that change."""
    dataset = old["dataset"]
    if dataset is None:
        return {}
    return {"dataset": dataset | {"inputs": [_input(item) for item in dataset["inputs"]]}}


def prepared(old: Json) -> Json:
    kept = {key: value for key, value in old.items() if key != "human"}
    return kept | {"species": "human" if old["human"] else "", "failed": []}


def overview(old: Json) -> Json:
    return old
