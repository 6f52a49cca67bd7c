"""How the names in a sheet find the data's samples."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from models.errors import InputError, count, name_list
from models.names import ordinary
from models.samples import Sheet

EXTENSIONS = re.compile(r"(\.(cel|gz|bam|sam|txt|sorted|fastq|fq))+$", re.IGNORECASE)
BARCODE = re.compile(
    r"(?P<patient>TCGA[-._]\w\w[-._]\w{4})([-._](?P<kind>\d\d)(?P<rest>[A-Z]?([-._].*)?))?",
    re.IGNORECASE,
)
Matches = dict[str, tuple[str, ...]]  # for each name, its sample or a patient's samples


class NoSuchSamples(InputError):
    """The file is about other samples, or is no sample sheet."""


def _loose(name: str) -> str:
    """A name without what Excel, R and file systems do to it: lost zeros, an X, dots, a folder."""
    name = EXTENSIONS.sub("", re.sub(r"^.*[/\\](?=.*\.\w+$)", "", ordinary(name)))
    name = re.sub(r"^(GSM\d+)[_.].*", r"\1", name)
    return re.sub(r"[\W_]+", ".", re.sub(r"^X?0*(?=\d)", "", name)).casefold()


def _unique(keys: Mapping[str, str]) -> dict[str, str]:
    uses = Counter(keys.values())
    return {key: sample for sample, key in keys.items() if uses[key] == 1}


def _ends(name: str) -> set[str]:
    """The words that a name starts or ends with: S1 for S1_L001_counts, but not for S10."""
    words = re.split(r"[\W_]+", name.casefold())
    cuts = range(1, len(words))
    ends = {".".join(part) for cut in cuts for part in (words[:cut], words[cut:])}
    return {end for end in ends if len(end) > 3 or re.search("[a-z]", end)}


def _is_patient(name: str) -> bool:
    found = BARCODE.fullmatch(name)
    return bool(found and not found["kind"])


class Finder:
    """Finds a sample by its name or its title, and loosely only where that is unambiguous."""

    def __init__(self, samples: Sequence[str], titles: Mapping[str, str]) -> None:
        self.samples = samples
        self._exact = _unique(titles) | {name: name for name in samples}
        self._loose = _unique({name: _loose(name) for name in samples})

    @cached_property
    def _by_patient(self) -> dict[str, list[str]]:
        patients: dict[str, list[str]] = {}
        for sample in self.samples:
            if found := BARCODE.fullmatch(sample):
                patients.setdefault(_loose(found["patient"]), []).append(sample)
        return patients

    @cached_property
    def _by_end(self) -> dict[str, str]:
        ends = [(end, sample) for sample in self.samples for end in _ends(sample)]
        uses = Counter(end for end, _ in ends)
        return {end: sample for end, sample in ends if uses[end] == 1}

    def _by_barcode(self, name: str) -> tuple[str, ...]:
        """A TCGA barcode names a patient, a sample or an aliquot, by how far it goes."""
        found = BARCODE.fullmatch(name)
        if found is None:
            return ()
        key = _loose(name)
        samples = self._by_patient.get(_loose(found["patient"]), [])
        return tuple(s for s in samples if _loose(s).startswith(key) or key.startswith(_loose(s)))

    def match(self, names: Sequence[str]) -> Matches:
        found: Matches = {name: (self._exact[name],) for name in names if name in self._exact}
        taken = {sample for (sample,) in found.values()}
        others = _unique({name: _loose(name) for name in set(names) - found.keys() if name})
        for key, name in others.items():
            samples = (self._loose[key],) if key in self._loose else self._by_barcode(name)
            if free := tuple(sample for sample in samples if sample not in taken):
                found[name] = free
        if found:
            return found
        # A pipeline adds the same words to every name, so a few such matches are chance.
        ends = {name: self._by_end[key] for key, name in others.items() if key in self._by_end}
        if 2 * len(set(ends.values())) > max(len(self.samples), len(ends)):
            return {name: (sample,) for name, sample in ends.items()}
        return {}

    def best(self, columns: Sequence[Sequence[str]]) -> tuple[int, Matches]:
        """The column that names the most samples, and its matches. The leftmost wins a tie."""
        matches = [self.match(names) for names in columns]

        def merit(column: int) -> float:
            # What a sheet says of a patient's tumour must not reach their normal sample.
            weights = {s: 0.4 if _is_patient(name) else 1 for name, s in matches[column].items()}
            return sum(weights.values())

        at = max(range(len(columns)), key=merit, default=-1)
        if at < 0 or not matches[at]:
            raise NoSuchSamples(
                f"none of its columns names the data's samples ({name_list(self.samples, 3)})."
            )
        return at, matches[at]

    def noted(self, sheet: Sheet, unmatched: Sequence[str], matched: Matches) -> Sheet:
        listed = set().union(*matched.values())
        notes = list(sheet.notes)
        if unmatched:
            rows = count(len(unmatched), "row")
            notes.append(f"No sample matches {rows} of the sheet: {name_list(unmatched, 20)}.")
        if absent := [sample for sample in self.samples if sample not in listed]:
            lacks = count(len(absent), "sample")
            notes.append(f"The sheet lacks {lacks}: {name_list(absent, 20)}.")
        return replace(sheet, notes=tuple(notes))
