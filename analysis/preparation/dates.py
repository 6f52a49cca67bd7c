"""Gene names that Excel turned into dates."""

import datetime
import re

from models.formats.gene_tables import RENAMED, meanings

MONTHS = {
    "feb": 2,
    "mar": 3,
    "mär": 3,
    "mrz": 3,
    "apr": 4,
    "sep": 9,
    "oct": 10,
    "okt": 10,
    "nov": 11,
    "dec": 12,
    "dez": 12,
}
STEMS = {
    2: ["FEB"],
    3: ["MARCH", "MARC"],
    4: ["APR"],
    9: ["SEPT", "SEP"],
    10: ["OCT"],
    11: ["NOV"],
    12: ["DEC"],
}
MONTH = f"({'|'.join(MONTHS)})[a-zé]*\\.?"
DAY_FIRST = re.compile(rf"(\d\d?)[-./ ]+{MONTH}(?:[-/ ]\d{{2,4}})?", re.IGNORECASE)
MONTH_FIRST = re.compile(rf"{MONTH}[-/ ](\d\d)", re.IGNORECASE)
ISO = re.compile(r"\d\d(\d\d)-(\d\d)-(\d\d)(?:[ T]00:00:00)?")
NUMERIC = re.compile(r"(\d\d?)[./-](\d\d?)[./-](?:\d\d)?\d\d")
SERIAL = re.compile(r"(3[6-9]|4\d)\d{3}")
EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)


def _readings(name: str, serials: bool) -> list[tuple[int, int]]:
    """Each (month, number) that the name could stand for."""
    if match := DAY_FIRST.fullmatch(name):
        return [(MONTHS.get(match[2].lower(), 0), int(match[1]))]
    if match := MONTH_FIRST.fullmatch(name):
        return [(MONTHS.get(match[1].lower(), 0), int(match[2]))]
    if match := NUMERIC.fullmatch(name):
        return [(int(match[1]), int(match[2])), (int(match[2]), int(match[1]))]
    if match := ISO.fullmatch(name):
        year, month, day = map(int, match.groups())
    elif serials and SERIAL.fullmatch(name):
        date = EXCEL_DAY_ZERO + datetime.timedelta(days=int(name))
        year, month, day = date.year % 100, date.month, date.day
    else:
        return []
    if day == 1 and year < 16:  # in some languages Excel reads SEPT2 as September 2002
        return [(month, day), (month, year)]
    return [(month, day)]


def _fitting_genes(readings: list[tuple[int, int]], present: set[str]) -> list[str]:
    """The genes that a date could have been, preferring those that the file otherwise lacks."""
    spelled = [f"{stem}{number}" for month, number in readings for stem in STEMS.get(month, [])]
    genes = [gene for gene in spelled if gene in RENAMED]
    if not genes:
        genes = [gene for gene in spelled if gene.casefold() in meanings()]
    lacking = [gene for gene in dict.fromkeys(genes) if not {gene, RENAMED.get(gene)} & present]
    return lacking or genes


def _in_rodent_case(names: list[str]) -> bool:
    """Mouse and rat genes are written as Sept2, and human ones as SEPT2."""
    return sum(not name[1:].isupper() for name in names) > 0.8 * len(names)


def restore_dates(names: list[str]) -> tuple[dict[str, str], list[str]]:
    """The gene for each date that only one fits, and the dates that several fit."""
    # Where half of the names are numbers, they are ids rather than Excel's serial days.
    serials = 2 * sum(name.isdigit() for name in names) < len(names) - 1
    suspects = [name for name in names if name[:1].isdigit() or name[:3].lower() in MONTHS]
    dated = {name: readings for name in suspects if (readings := _readings(name, serials))}
    if not dated:
        return {}, []
    present = {name.upper() for name in names}
    rodent = _in_rodent_case(names)
    restored = {}
    unresolved = []
    for name, readings in dated.items():
        genes = _fitting_genes(readings, present)
        if len(genes) == 1:
            restored[name] = genes[0].capitalize() if rodent else genes[0]
        elif genes or not name.isdigit():
            unresolved.append(name)
    return restored, unresolved
