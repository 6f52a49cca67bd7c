"""The .coexpath file: a zip of the user's work, the results, and what those were computed for."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from pathlib import Path
from typing import Any

import cattrs
import numpy as np

from models import VERSION
from models.errors import InputError
from models.formats import migration, schema
from models.formats.failures import file_errors
from models.formats.files import MOST_BYTES
from models.formats.replacing import Stamp, replacing
from models.project import Project
from models.samples import Grouping

FORMAT = 2
MOST_JSON = 2**29
BULKY = ("source", "annotation")  # of each input; a checksum stands for them in inputs.json
Kinds = Mapping[str, Any]  # the type of each step's result
Json = Any


@dataclass(frozen=True)
class Saved:
    """A step's result for the project with this comparison, pathway and direction in view."""

    step: str
    grouping: Grouping | None
    pathway: int
    reverse: bool
    value: Any  # None if the file's cannot be read

    @staticmethod
    def of(step: str, view: Project, value: Any) -> Saved:
        return Saved(step, view.grouping, view.active_pathway, view.reverse, value)

    def view(self, project: Project) -> Project:
        return replace(
            project, grouping=self.grouping, active_pathway=self.pathway, reverse=self.reverse
        )


@dataclass(frozen=True)
class Contents:
    project: Project
    results: list[Saved]
    computed_for: Project  # the project itself, unless the file was edited
    versions: Mapping[str, int]  # of the methods that computed the results


def _inputs(work: Json) -> list[Json]:
    return work["dataset"]["inputs"] if work["dataset"] else []


def _with_inputs(work: Json, inputs: list[Json]) -> Json:
    return work | {"dataset": work["dataset"] and work["dataset"] | {"inputs": inputs}}


def _checksums(work: Json, archive: zipfile.ZipFile) -> list[int]:
    """One for each data set as read. The zip has its matrix's already."""
    return [
        zlib.crc32(
            json.dumps([item[key] for key in BULKY], sort_keys=True).encode(),
            archive.getinfo(item["source"]["values"]).CRC,
        )
        for item in _inputs(work)
    ]


def save_project(
    project: Project,
    path: Path,
    results: Sequence[Saved],
    kinds: Kinds,
    versions: Mapping[str, int],
    stamp: Stamp | None = None,
) -> Stamp:
    with replacing(path, stamp) as stream, zipfile.ZipFile(stream, "w") as archive:

        def write(name: str, content: Json, indent: int | None = None) -> None:
            text = json.dumps(content, indent=indent, default=np.generic.item)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)

        earlier: dict[int, int] = {}
        converter = schema.writer(archive, earlier)
        work = converter.unstructure(project)
        head = {"format": FORMAT, "saved_by": f"Coexpath {VERSION}"}
        write("project.json", head | {"project": work}, indent=1)
        entries = []
        for number, saved in enumerate(results):
            value = converter.unstructure(saved.value, kinds[saved.step])
            grouping = converter.unstructure(saved.grouping)
            entries.append(vars(saved) | {"grouping": grouping, "value": value})
            if is_dataclass(saved.value):
                earlier[id(saved.value)] = number
        write("results.json", entries)
        slim = _with_inputs(work, [item | dict.fromkeys(BULKY) for item in _inputs(work)])
        checksums = _checksums(work, archive)
        write("inputs.json", {"versions": versions, "checksums": checksums, "project": slim})
    return Stamp.of(path)


def _read_work(work: Json, file_format: int, converter: cattrs.Converter) -> Project:
    project = converter.structure(migration.work(work, file_format), Project)
    return migration.with_design(project, work) if file_format == 1 else project


def _computed_for(
    project: Project, content: Json, archive: zipfile.ZipFile, converter: cattrs.Converter
) -> tuple[Project, Mapping[str, int]]:
    """The project as it was when its results were saved, and the versions of their methods."""
    work = content["project"]
    if content["format"] == 1:
        return migration.computed_for(project), {}
    record = json.loads(archive.read("inputs.json"))
    versions = dict(record["versions"])
    if record["checksums"] != _checksums(work, archive):
        return _with_other_data(project), versions
    inputs = zip(_inputs(record["project"]), _inputs(work), strict=True)
    whole = [then | {key: now[key] for key in BULKY} for then, now in inputs]
    if (work_then := _with_inputs(record["project"], whole)) == work:
        return project, versions
    earlier = _read_work(work_then, content["format"], converter)
    for index, item in enumerate(project.dataset.inputs if project.dataset else ()):
        same_data = {key: getattr(item, key) for key in BULKY}  # they equal themselves alone
        earlier = replace(earlier, dataset=earlier.data.with_input(index, **same_data))
    return earlier, versions


def _with_other_data(project: Project) -> Project:
    """For results whose data is unknown. A copy of a source equals no other."""
    if project.dataset is None:
        return project
    source = replace(project.data.inputs[0].source)
    return replace(project, dataset=project.data.with_input(0, source=source))


def _contents(archive: zipfile.ZipFile, kinds: Kinds) -> Contents:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    texts = (size for name, size in sizes.items() if name.endswith(".json"))
    if sum(sizes.values()) > MOST_BYTES or sum(texts) > MOST_JSON:
        raise InputError("it unpacks to more than a project can hold.")
    content = json.loads(archive.read("project.json"))
    if content["format"] > FORMAT:
        raise InputError("a newer version of Coexpath saved it. Update Coexpath to open it.")
    values: list[Any] = []
    converter = schema.reader(archive, values)
    project = _read_work(content["project"], content["format"], converter)

    # From here on, whatever is wrong costs results alone, and never the work.
    def attempt(read: Any, otherwise: Any) -> Any:
        try:
            return read()
        except MemoryError:
            raise
        except Exception:
            return otherwise

    def read_entries() -> list[Saved]:
        entries = json.loads(archive.read("results.json"))
        return [converter.structure(e, Saved) for e in migration.entries(entries, content)]

    def read_value(saved: Saved) -> Any:
        value = migration.result(saved.step, saved.value, content["format"])
        return converter.structure(value, kinds[saved.step])

    results = []
    for saved in attempt(read_entries, [Saved.of(next(iter(kinds)), project, None)]):
        values.append(attempt(lambda saved=saved: read_value(saved), None))
        if saved.step in kinds:
            results.append(replace(saved, value=values[-1]))
    computed_for, versions = attempt(
        lambda: _computed_for(project, content, archive, converter), (_with_other_data(project), {})
    )
    return Contents(project, results, computed_for, versions)


def load_project(path: Path, kinds: Kinds) -> Contents:
    with file_errors(path), path.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                return _contents(archive, kinds)
        except InputError, MemoryError:
            raise
        except Exception as error:  # zip, JSON, NumPy and cattrs each fail in their own ways
            raise InputError("it is damaged, or is not a Coexpath project.") from error
