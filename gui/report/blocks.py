"""The report in reading order: a page of findings, then the numbered figures and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gui.report.parts import Finding, Listing, Part, Picture, Section

HOW_TO_READ = (
    "Each finding is given with its control. Relabellings deal the samples to the groups at random, "
    "to show what chance gives; rotations do the same for a few samples. The FDR is the share of "
    "false finds to expect in a list. The workbook beside this report has the full tables."
)
NUMBERED: dict[type, str] = {Picture: "Figure", Listing: "Table"}


@dataclass(frozen=True)
class Block:
    """A part, with the headings that stand right above it."""

    part: Part
    title: str = ""  # the report's, above its first part
    heading: str = ""  # a section's, above its first part
    number: str = ""  # such as Figure 2
    summary: bool = False  # it stands on the page of findings
    shown_in: str = ""  # there, the figures and tables that show it
    new_page: bool = False


def _body(sections: Sequence[Section]) -> Iterator[Block]:
    counts = dict.fromkeys(NUMBERED, 0)
    for section in sections:
        heading = section.title
        for part in section.parts:
            if isinstance(part, Listing) and not (part.on_page and part.leading()):
                continue
            number = ""
            if (kind := type(part)) in NUMBERED:
                counts[kind] += 1
                number = f"{NUMBERED[kind]} {counts[kind]}"
            yield Block(part, heading=heading, number=number)
            heading = ""


def _span(word: str, blocks: Sequence[Block]) -> str:
    numbers = [block.number.split()[1] for block in blocks if block.number.startswith(word)]
    if len(numbers) > 1:
        return f"{word}s {numbers[0]}–{numbers[-1]}"
    return f"{word} {numbers[0]}" if numbers else ""


def _summaries(body: Sequence[Block]) -> Iterator[Block]:
    """A finding is shown by what follows it, up to the next one."""
    starts = [i for i, block in enumerate(body) if isinstance(block.part, Finding)]
    for start, end in zip(starts, [*starts[1:], len(body)], strict=True):
        spans = (_span(word, body[start:end]) for word in NUMBERED.values())
        yield Block(body[start].part, summary=True, shown_in=", ".join(filter(None, spans)))


def blocks_of(title: str, sections: Sequence[Section]) -> list[Block]:
    first, *rest = body = list(_body(sections))
    opening = Block(HOW_TO_READ, title=title, heading="Findings")
    return [opening, *_summaries(body), replace(first, new_page=True), *rest]
