"""Our dataclasses as JSON and NumPy arrays in a zip, and strictly back."""

import math
import zipfile
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn
from numpy.lib import format as npy
from numpy.typing import NDArray

from models.arrays import Flags, Floats, Ints
from models.errors import InputError, name_list
from models.table import Text

MOST_DEFLATED = 2**23  # larger arrays are stored as they are, to open at the disk's speed
ARRAYS = (Floats, Ints, Flags)
CELLS = Text | Floats | Ints


def _unsaved(kind: type) -> dict[str, Any]:
    skipped = (item.name for item in fields(kind) if not item.metadata.get("saved", True))
    return dict.fromkeys(skipped, cattrs.override(omit=True))


def writer(archive: zipfile.ZipFile, earlier: dict[int, int]) -> cattrs.Converter:
    """An object whose id is in `earlier` is written as its number there."""
    converter = cattrs.Converter()
    names: dict[int, str] = {}

    def store(array: NDArray[Any]) -> str:
        if id(array) not in names:
            member = zipfile.ZipInfo(names.setdefault(id(array), f"arrays/{len(names)}.npy"))
            if array.nbytes < MOST_DEFLATED:
                member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w", force_zip64=True) as stream:
                npy.write_array(stream, array, allow_pickle=False)
        return names[id(array)]

    def for_class(kind: type) -> Callable[[Any], Any]:
        in_full: Callable[..., Any] = make_dict_unstructure_fn(kind, converter, **_unsaved(kind))
        return lambda value: earlier[id(value)] if id(value) in earlier else in_full(value)

    converter.register_unstructure_hook_factory(is_dataclass, for_class)
    converter.register_unstructure_hook_func(lambda kind: kind in ARRAYS, store)
    converter.register_unstructure_hook_func(
        lambda kind: kind == CELLS,
        lambda cells: converter.unstructure(cells) if isinstance(cells, Text) else store(cells),
    )
    # JSON has no NaN or infinity.
    converter.register_unstructure_hook(float, lambda x: x if math.isfinite(x) else str(x))
    return converter


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as member:
        npy.read_magic(member)
        shape, _, kind = npy.read_array_header_1_0(member)
        size = member.tell() + math.prod(shape) * kind.itemsize
        # At this size, reading it ends the member, and so verifies its checksum.
        if kind.kind not in "fiub" or size != archive.getinfo(name).file_size:
            raise ValueError(name)
        member.seek(0)
        return npy.read_array(member, allow_pickle=False)


def _check_keys(kind: type, found: set[str]) -> None:
    """A key that is unknown or missing would otherwise leave a setting at its default."""
    expected = {item.name for item in fields(kind)} - _unsaved(kind).keys()
    faults = []
    if unknown := sorted(found - expected):
        faults.append(f"has the unknown {name_list(unknown)}")
    if missing := sorted(expected - found):
        faults.append(f"lacks {name_list(missing)}")
    if faults:
        raise InputError(f"in project.json, {kind.__name__} {' and '.join(faults)}.")


def _exactly(value: Any, kind: type) -> Any:
    """Python would take the text “false” for true, and 2.5 for 2."""
    if isinstance(value, str) or kind(value) != value:
        wanted = "true or false" if kind is bool else "a whole number"
        raise InputError(f"in project.json, {str(value)[:40]!r} stands where {wanted} belongs.")
    return kind(value)


def reader(archive: zipfile.ZipFile, earlier: list[Any]) -> cattrs.Converter:
    """A number in the place of an object stands for that item of `earlier`."""
    converter = cattrs.Converter(detailed_validation=False)
    arrays: dict[str, NDArray[Any]] = {}

    def load(name: str, _: Any) -> NDArray[Any]:
        if name not in arrays:
            arrays[name] = _read_array(archive, name)
        return arrays[name]

    def for_class(kind: type) -> Callable[[Any, Any], Any]:
        in_full: Callable[..., Any] = make_dict_structure_fn(kind, converter, **_unsaved(kind))

        def structure(content: Any, _: Any) -> Any:
            if isinstance(content, int) and isinstance(earlier[content], kind):
                return earlier[content]
            _check_keys(kind, set(content))
            return in_full(content, kind)

        return structure

    converter.register_structure_hook_factory(is_dataclass, for_class)
    converter.register_structure_hook(bool, _exactly)
    converter.register_structure_hook(int, _exactly)
    converter.register_structure_hook_func(lambda kind: kind in ARRAYS, load)
    converter.register_structure_hook_func(
        lambda kind: kind == CELLS,
        lambda cells, _: (
            load(cells, Floats) if isinstance(cells, str) else converter.structure(cells, Text)
        ),
    )
    return converter
