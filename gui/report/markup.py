"""The templates that the web page and the PDF share."""

from textwrap import shorten
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gui.report.parts import Finding, Listing, Picture
from models.table import Column, Table, Text
from resources import resource

MOST_LETTERS = 130  # in a cell
UNBROKEN = 24  # letters; a column of no more stays on one line


def _look(column: Column) -> str:
    """The class of its cells."""
    if not isinstance(column.values, Text):
        return "number"
    return "name" if max(map(len, column.values.tolist())) <= UNBROKEN else "prose"


def _shortened(cell: str) -> str:
    if len(cell) <= MOST_LETTERS:
        return cell
    by_words = shorten(cell, MOST_LETTERS, placeholder=" …")
    return by_words if len(by_words) > MOST_LETTERS / 2 else f"{cell[:MOST_LETTERS]}…"


def _notes(table: Table) -> list[tuple[str, str]]:
    """What the columns mean. Those of the two groups share a note."""
    labels: dict[str, list[str]] = {}
    for column in table.columns:
        if column.help:
            label = column.label.replace("-\n", "").replace("\n", " ")
            labels.setdefault(column.help.rstrip("."), []).append(label)
    return [(" and ".join(names), help) for help, names in labels.items()]


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(resource("report")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        look=_look, shortened=_shortened, notes=_notes, thousands="{:,}".format
    )
    templates.tests.update(
        finding=lambda part: isinstance(part, Finding),
        listing=lambda part: isinstance(part, Listing),
        picture=lambda part: isinstance(part, Picture),
    )
    return templates


TEMPLATES = _templates()
PAGE = TEMPLATES.get_template("page.html")
PARTS: Any = TEMPLATES.get_template("parts.html").module  # its macros, as functions
