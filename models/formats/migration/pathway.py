"""Format 1 knew only the published pathway model, and tried every combination."""

from typing import Any

Json = Any


def settings(old: Json) -> Json:
    return old | {"allowed": "any", "search": "full"}


def model(old: Json) -> Json:
    tables = [table | {"signs": []} for table in old["tables"]]
    kept = {key: value for key, value in old.items() if key != "smoothing"}
    return kept | {"prior_worth": old["smoothing"], "signs": [], "uncounted": [], "tables": tables}


def ranking(old: Json) -> Json:
    return old | {
        "model": model(old["model"]),
        "route": old["route"] | {"weights": None, "group": None},
        "settings": settings(old["settings"]),
        "disturbed": None,
        "complete": True,
        "drugs": [],
    }
