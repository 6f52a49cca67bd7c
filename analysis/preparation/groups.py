"""Finding the groups in what is known about the samples, and checking them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from models.errors import InputError, count
from models.project import Project
from models.samples import Grouping, Sheet

FROM_NAMES = "group in the names"
FILE = "file"
OWN = "my groups"
REFERENCE_WORDS = re.compile(
    r"(?<![a-z])(normal|healthy|control|ctrl|non.?tumou?r|untreated|vehicle|dmso|mock|placebo"
    r"|wild.?type|wt|neg|negative|benign|baseline)(?![a-z])",
    re.IGNORECASE,
)
GROUP_HEADING = re.compile(
    "group|class|condition|disease|diagnosis|phenotype|treat|agent|type|tissue", re.I
)
NO_GROUP_HEADING = re.compile(
    r"sex|gender|batch|date|^age\b|individual|patient|description|^file$", re.I
)
REPLICATE = re.compile(r"[\s_.#-]*(rep(licate)?)?[\s_.#-]*\d+\)?(\.\w+)?$", re.IGNORECASE)


def titles(sheet: Sheet, samples: Sequence[str]) -> dict[str, str]:
    known = sheet.columns.get("title", {})
    return {sample: known.get(sample, sample) for sample in samples}


def groups_in_names(names: Mapping[str, str]) -> Sheet:
    """Names such as “A375 Control rep1” give their group once the numbering is left out."""
    unnumbered = [
        REPLICATE.sub("", re.sub(r"\s*\([^)]*\d\)$", "", name)) for name in names.values()
    ]
    wordy = [
        " ".join(w for w in re.split(r"[\s_]+", n) if not re.search(r"\d", w))
        for n in names.values()
    ]
    for stems in (unnumbered, wordy):
        sizes = Counter(stems)
        if (
            1 < len(sizes) <= 12
            and min(sizes.values()) > 1
            and all(re.search("[^\\W\\d]", s) for s in sizes)
        ):
            words = [stem.split() for stem in stems]
            shared = next(
                (i for i, column in enumerate(zip(*words, strict=False)) if len(set(column)) > 1), 0
            )
            return Sheet.of(
                (s, FROM_NAMES, " ".join(w[shared:])) for s, w in zip(names, words, strict=True)
            )
    return Sheet()


def has_word(text: str, word: str) -> bool:
    """“Tumor” is in “Liver_Tumor_3”, but neither in “Tumoroid” nor in “Non-Tumor”."""
    return bool(re.search(rf"(?<![^\W\d_])(?<!non[-_ ]){re.escape(word)}(?![^\W\d_])", text, re.I))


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
    sides = (word, f"not {word}") if REFERENCE_WORDS.search(word) else (f"not {word}", word)
    return replace(
        project,
        sheet=project.sheet.merged(Sheet({column: values})),
        grouping=Grouping(column, *sides),
    )


def likely_grouping(sheet: Sheet, column: str, samples: Sequence[str]) -> Grouping | None:
    """The column's healthy-sounding group, or else its largest, against the largest other."""
    values = [value for value, _ in sheet.sizes(column, samples).most_common()]
    if len(values) < 2:
        return None
    reference = next(filter(REFERENCE_WORDS.search, values), values[0])
    return Grouping(column, reference, next(value for value in values if value != reference))


def propose_grouping(sheet: Sheet, samples: Sequence[str]) -> Grouping | None:
    def merit(column: str) -> tuple[bool, ...]:
        sizes = sheet.sizes(column, samples)
        return (
            column.casefold() in ("group", "class", "condition"),
            any(map(REFERENCE_WORDS.search, sizes)),
            column != FROM_NAMES and bool(GROUP_HEADING.search(column)),
            len(sizes) == 2,
            column != FROM_NAMES,
        )

    fitting = [
        column
        for column in sheet.columns
        if sheet.divides(column, samples)
        and len(sheet.sizes(column, samples)) <= 12
        and not NO_GROUP_HEADING.search(column)
        and (
            any(merit(column)[:3])
            or column == FROM_NAMES
            or len(sheet.columns.keys() - {FROM_NAMES}) == 1
        )
    ]
    return likely_grouping(sheet, max(fitting, key=merit), samples) if fitting else None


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
        f"{g.name} has only {count(len(g.samples), 'sample')}."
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
