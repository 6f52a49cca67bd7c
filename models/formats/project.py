"""The .coexpath file: a zip of project.json, results.json and one .npy file for each array."""

import json
import math
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cattrs
import numpy as np
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn
from numpy.lib import format as npy
from numpy.typing import NDArray

from models import VERSION
from models.arrays import Flags, Floats, Ints
from models.errors import InputError
from models.expression import Dataset
from models.formats.failures import file_errors
from models.formats.files import MOST_BYTES
from models.formats.replacing import Stamp, replacing
from models.project import Project
from models.results.genes import GeneTest, Selection
from models.results.network import EdgeScores, Network
from models.results.screen import Screen
from models.table import Text

FORMAT = 1
MOST_JSON = 2**29
MOST_DEFLATED = 2**23  # larger arrays are stored as they are, to open at the disk's speed
ARRAYS = (Floats, Ints, Flags)
CELLS = Text | Floats | Ints
# There is one of each. Where a result refers to it, the file has null.
SHARED = (Dataset, Screen, GeneTest, Selection, EdgeScores, Network)
Kinds = Mapping[str, Any]  # the type of each step's result


@dataclass(frozen=True)
class Saved:
    """A step's result for the project with this pathway and direction in view."""

    step: str
    pathway: int
    reverse: bool
    value: Any

    def view(self, project: Project) -> Project:
        return replace(project, active_pathway=self.pathway, reverse=self.reverse)


def _writer(archive: zipfile.ZipFile) -> cattrs.Converter:
    names: dict[int, str] = {}

    def store(array: NDArray[Any]) -> str:
        if id(array) not in names:
            member = zipfile.ZipInfo(names.setdefault(id(array), f"arrays/{len(names)}.npy"))
            member.compress_type = zipfile.ZIP_DEFLATED * (array.nbytes < MOST_DEFLATED)
            with archive.open(member, "w", force_zip64=True) as stream:
                npy.write_array(stream, array, allow_pickle=False)
        return names[id(array)]

    converter = cattrs.Converter()
    converter.register_unstructure_hook_func(lambda kind: kind in ARRAYS, store)
    converter.register_unstructure_hook_func(
        lambda kind: kind == CELLS,
        lambda cells: converter.unstructure(cells) if isinstance(cells, Text) else store(cells),
    )
    # JSON has no NaN or infinity.
    converter.register_unstructure_hook(float, lambda x: x if math.isfinite(x) else str(x))
    return converter


def save_project(
    project: Project,
    path: Path,
    results: Sequence[Saved],
    kinds: Kinds,
    stamp: Stamp | None = None,
) -> Stamp:
    with replacing(path, stamp) as stream, zipfile.ZipFile(stream, "w") as archive:
        converter = _writer(archive)

        def write(name: str, content: object, indent: int | None = None) -> None:
            text = json.dumps(content, indent=indent, default=np.generic.item)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)

        def plain(saved: Saved) -> object:
            if (kind := kinds[saved.step]) in SHARED:
                return make_dict_unstructure_fn(kind, converter)(saved.value)
            return converter.unstructure(saved.value, kind)

        head = {"format": FORMAT, "saved_by": f"Coexpath {VERSION}"}
        write("project.json", head | {"project": converter.unstructure(project)}, 1)
        converter.register_unstructure_hook_func(lambda kind: kind in SHARED, lambda _: None)
        write("results.json", [vars(saved) | {"value": plain(saved)} for saved in results])
    return Stamp.of(path)


def _reader(archive: zipfile.ZipFile) -> cattrs.Converter:
    arrays: dict[str, NDArray[Any]] = {}

    def load(name: str, _: Any) -> NDArray[Any]:
        if name not in arrays:
            with archive.open(name) as member:
                npy.read_magic(member)
                shape, _, kind = npy.read_array_header_1_0(member)
                size = member.tell() + math.prod(shape) * kind.itemsize
                # At this size, reading it ends the member, and so verifies its checksum.
                if kind.kind not in "fiub" or size != archive.getinfo(name).file_size:
                    raise ValueError(name)
                member.seek(0)
                arrays[name] = npy.read_array(member, allow_pickle=False)
        return arrays[name]

    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook_func(lambda kind: kind in ARRAYS, load)
    converter.register_structure_hook_func(
        lambda kind: kind == CELLS,
        lambda cells, _: converter.structure(cells, Floats if isinstance(cells, str) else Text),
    )
    return converter


def _contents(archive: zipfile.ZipFile, kinds: Kinds) -> tuple[Project, list[Saved]]:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    texts = (size for name, size in sizes.items() if name.endswith(".json"))
    if sum(sizes.values()) > MOST_BYTES or sum(texts) > MOST_JSON:
        raise InputError("it unpacks to more than a project can hold.")
    content = json.loads(archive.read("project.json"))
    if content["format"] > FORMAT:
        raise InputError("a newer version of Coexpath saved it. Update Coexpath to open it.")
    converter = _reader(archive)
    project, results = converter.structure(content["project"], Project), []
    shared: dict[type, object] = {Dataset: project.dataset}
    converter.register_structure_hook_func(lambda kind: kind in SHARED, lambda _, k: shared[k])
    for entry in json.loads(archive.read("results.json")):
        saved = Saved(**entry)
        if (kind := kinds[saved.step]) in SHARED:
            value = shared[kind] = make_dict_structure_fn(kind, converter)(saved.value, kind)
        else:
            value = converter.structure(saved.value, kind)
        results.append(replace(saved, value=value))
    return project, results


def load_project(path: Path, kinds: Kinds) -> tuple[Project, list[Saved]]:
    with file_errors(path), path.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                return _contents(archive, kinds)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # zip, JSON, NumPy and cattrs each fail in their own ways
            raise InputError("it is damaged, or is not a Coexpath project.") from error
