"""Finding the groups in what is known about the samples, and checking them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from analysis.preparation.controls import SURE, case_for, control_among, weight
from models.errors import InputError, count
from models.formats.cls import READINGS
from models.formats.sample_finder import BARCODE
from models.names import ordinary
from models.project import Project
from models.samples import GROUP_HEADING, Grouping, Sheet

FROM_NAMES = "group in the names"
FROM_BARCODES = "sample type"
FILE = "file"
OWN = "my groups"
MOST_GROUPS = 12
# TCGA's codes. The others below 10 are tumours too, and those below 20 are normal samples.
SAMPLE_TYPES = {2: "recurrence", 4: "recurrence", 6: "metastasis", 7: "metastasis", 10: "blood"}
NO_GROUP_HEADING = re.compile(
    r"sex|gender|batch|date|^age\b|individual|patient|description|^file$|datastore|file.?type", re.I
)
REPLICATE = re.compile(r"[\s_.#-]*(rep(licate)?)?[\s_.#-]*\d+\)?(\.\w+)?$", re.IGNORECASE)


def titles(sheet: Sheet, samples: Sequence[str]) -> dict[str, str]:
    known = sheet.columns.get("title", {})
    return {sample: known.get(sample, sample) for sample in samples}


def _from_barcodes(samples: Sequence[str]) -> Sheet:
    cells = []
    for sample in samples:
        if (found := BARCODE.fullmatch(sample)) and found["kind"]:
            code = int(found["kind"])
            usual = "tumour" if code < 10 else "normal" if code < 20 else "other"
            cells.append((sample, FROM_BARCODES, SAMPLE_TYPES.get(code, usual)))
            cells.append((sample, "patient", found["patient"]))
    return Sheet.of(cells)


def _without_shared_start(stems: Sequence[str]) -> list[str]:
    words = [stem.split() for stem in stems]
    differing = (i for i, column in enumerate(zip(*words, strict=False)) if len(set(column)) > 1)
    shared = next(differing, 0)
    return [" ".join(own[shared:]) for own in words]


def groups_in_names(names: Mapping[str, str]) -> Sheet:
    """Names such as “A375 Control rep1” give their group once the numbering is left out."""
    if (typed := _from_barcodes(list(names))).columns:
        return typed
    texts = [ordinary(name) for name in names.values()]
    unnumbered = [REPLICATE.sub("", re.sub(r"\s*\([^)]*\d\)$", "", text)) for text in texts]
    wordy = [
        " ".join(word for word in re.split(r"[\s_]+", text) if not re.search(r"\d", word))
        for text in texts
    ]
    for stems in (unnumbered, wordy):
        sizes = Counter(stems)
        worded = all(re.search(r"[^\W\d]", stem) for stem in sizes)
        if worded and 1 < len(sizes) <= MOST_GROUPS and min(sizes.values()) > 1:
            values = zip(names, _without_shared_start(stems), strict=True)
            return Sheet.of((sample, FROM_NAMES, value) for sample, value in values)
    return Sheet()


def has_word(text: str, word: str) -> bool:
    """“Tumor” is in “Liver_Tumor_3”, but neither in “Tumoroid” nor in “Non-Tumor”."""
    pattern = rf"(?<![^\W\d_])(?<!non[-_ ]){re.escape(ordinary(word))}(?![^\W\d_])"
    return bool(re.search(pattern, ordinary(text), re.IGNORECASE))


def _sounds_like_control(name: str) -> bool:
    return weight(name)[0] >= SURE


def grouped_by_word(project: Project, word: str) -> Project:
    names = titles(project.sheet, project.data.all_samples)
    values = {
        sample: word if has_word(title, word) else f"not {word}" for sample, title in names.items()
    }
    if len(set(values.values())) < 2:
        raise InputError(
            f"“{word}” is in {'every' if word in values.values() else 'no'} sample's title."
        )
    column = f"title has “{word}”"
    sides = (word, f"not {word}") if _sounds_like_control(word) else (f"not {word}", word)
    return replace(
        project,
        sheet=project.sheet.merged(Sheet({column: values})),
        grouping=Grouping(column, *sides),
    )


def against(sheet: Sheet, column: str, reference: str, samples: Sequence[str]) -> Grouping:
    return Grouping(column, reference, case_for(reference, sheet.sizes(column, samples)))


def likely_grouping(sheet: Sheet, column: str, samples: Sequence[str]) -> Grouping | None:
    """None where no word tells which group is the reference."""
    sizes = sheet.sizes(column, samples)
    if len(sizes) < 2:
        return None
    # A lone sample is the reference only if no larger group can be.
    several = [value for value, size in sizes.items() if size > 1]
    reference = control_among(several) if len(several) > 1 else None
    reference = reference or control_among(sizes)
    return None if reference is None else against(sheet, column, reference, samples)


def likely_column(sheet: Sheet, samples: Sequence[str]) -> str | None:
    """The column that seems to hold the groups."""

    def evidence(column: str) -> tuple[bool, ...]:
        sizes = sheet.sizes(column, samples)
        controls = sum(map(_sounds_like_control, sizes))
        return (
            column == OWN,
            column.casefold() in ("group", "class", "condition") or column in READINGS,
            bool(controls) and (controls < len(sizes) or bool(control_among(sizes))),
            column != FROM_NAMES and bool(GROUP_HEADING.search(column)),
        )

    def merit(column: str) -> tuple[bool, ...]:
        return *evidence(column), len(sheet.sizes(column, samples)) == 2, column != FROM_NAMES

    alone = len(sheet.columns.keys() - {FROM_NAMES}) == 1
    fitting = [
        column
        for column in sheet.columns
        if sheet.divides(column, samples)
        and len(sheet.sizes(column, samples)) <= MOST_GROUPS
        and not NO_GROUP_HEADING.search(column)
        and (alone or column == FROM_NAMES or any(evidence(column)))
    ]
    return max(fitting, key=merit, default=None)


def propose_grouping(sheet: Sheet, samples: Sequence[str]) -> Grouping | None:
    column = likely_column(sheet, samples)
    if column is None or column in READINGS:
        return None
    return likely_grouping(sheet, column, samples)


@dataclass(frozen=True)
class Question:
    """What only the user can tell, with the groups that each answer gives."""

    text: str
    column: str
    answers: Mapping[str, Grouping]


def _which_reading(sheet: Sheet, samples: Sequence[str]) -> Question:
    first = sheet.columns[READINGS[0]]
    shown = next((sample for sample in samples if sample in first), "")
    answers = {}
    for column in READINGS:
        values = list(sheet.sizes(column, samples))
        reference = control_among(values)
        meaning = f"It is {sheet.columns[column][shown]}"
        if reference is not None:
            answers[meaning] = against(sheet, column, reference, samples)
        else:
            for value in values:
                grouping = against(sheet, column, value, samples)
                answers[f"{meaning}; {value} is the reference"] = grouping
    return Question(f"Which class is sample {shown} in?", "", answers)


def open_question(sheet: Sheet, samples: Sequence[str], column: str = "") -> Question | None:
    """For a project without groups. `column` is the user's choice, if they have made one."""
    likely = column or likely_column(sheet, samples)
    if likely is None or len(sizes := sheet.sizes(likely, samples)) < 2:
        return None
    if not column and likely in READINGS:
        return _which_reading(sheet, samples)
    if not column and likely_grouping(sheet, likely, samples):
        return None  # the groups were proposed, and the user has switched them off
    answers = {
        f"{value} ({size})": against(sheet, likely, value, samples)
        for value, size in sizes.most_common(MOST_GROUPS)
    }
    return Question("Which group is the reference, or control?", likely, answers)


def require_one_reading(sheet: Sheet, column: str) -> None:
    """For a command, whose column was not named but found by its values."""
    if column in READINGS:
        choices = " or ".join(f"--group-by “{reading}”" for reading in READINGS)
        raise InputError(f"{' '.join(sheet.notes)} Say which is meant, with {choices}.")


def assigned(project: Project, column: str, samples: Sequence[str], name: str) -> Project:
    """Put samples in a group. If that empties one of the two compared, the new one takes its place."""
    sheet = project.sheet.assigned(column, samples, name)
    old = project.grouping
    used = project.data.samples
    grouping = likely_grouping(sheet, column, used)
    if old and old.column == column:
        sides = [
            side if sheet.members(column, side, used) else name
            for side in (old.reference, old.case)
        ]
        grouping = Grouping(column, *sides) if sides[0] != sides[1] else grouping
    return replace(project, sheet=sheet, grouping=grouping)


def merged(project: Project, column: str, spelling: str, into: str) -> Project:
    return assigned(
        project, column, project.sheet.members(column, spelling, project.data.all_samples), into
    )


def renamed(project: Project, old: str, new: str) -> Project:
    """A group of the chosen column, wherever the project names it."""
    assert project.grouping
    column = project.grouping.column
    if new in project.sheet.columns[column].values():
        raise InputError(f"There is a group “{new}” already. To make the two one, use Merge.")

    def name(group: str) -> str:
        return new if group == old else group

    def sides(grouping: Grouping) -> Grouping:
        if grouping.column != column:
            return grouping
        return Grouping(column, name(grouping.reference), name(grouping.case))

    cells = {sample: name(group) for sample, group in project.sheet.columns[column].items()}
    return replace(
        project,
        sheet=replace(project.sheet, columns={**project.sheet.columns, column: cells}),
        grouping=sides(project.grouping),
        comparisons=tuple(replace(c, grouping=sides(c.grouping)) for c in project.comparisons),
        pathways=tuple(
            replace(way, edits=tuple(replace(edit, group=name(edit.group)) for edit in way.edits))
            for way in project.pathways
        ),
    )


def likely_misspelling(sheet: Sheet, column: str, samples: Sequence[str]) -> tuple[str, str] | None:
    """A value of one or two samples that shares a long word's stem with just one other value."""
    sizes = sheet.sizes(column, samples)
    if len(sizes) > 12:
        return None
    stems = {
        v: {word[:8] for word in re.findall(r"[^\W\d_]{5,}", v.casefold().replace("our", "or"))}
        for v in sizes
    }
    for rare, usual in permutations(sizes, 2):
        own = stems[rare] - set().union(*(stems[v] for v in sizes if v not in (rare, usual)))
        if sizes[rare] <= 2 < sizes[usual] and len(sizes) > 2 and own and own <= stems[usual]:
            return rare, usual
    return None


def group_warnings(project: Project) -> list[str]:
    groups = project.design.groups
    dataset = project.data
    warnings = [
        f"The group {g.name} has only {count(len(g.samples), 'sample')}."
        for g in groups
        if len(g.samples) < 6 and len(groups) > 1
    ]
    files = [
        {i for i, names in enumerate(dataset.sample_names) if set(names) & set(g.samples)}
        for g in groups
    ]
    if len(groups) == 2 and all(files) and not files[0] & files[1]:
        warnings.append(
            f"{groups[0].name} and {groups[1].name} come from different files. Disease and study cannot "
            "be told apart: any difference between the groups may be a difference between the labs."
        )
    return warnings
