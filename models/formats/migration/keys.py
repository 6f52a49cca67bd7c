"""Keys that several results of format 1 had under other names."""

from typing import Any

Json = Any


def without(content: Json, key: str) -> Json:
    return {name: value for name, value in content.items() if name != key}


def with_groups(content: Json) -> Json:
    return without(content, "study") | {"groups": content["study"]["groups"]}
