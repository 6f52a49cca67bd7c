"""What the report features, and how it is laid out."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from python_calamine import CalamineWorkbook

from analysis.examples import ARTHRITIS
from analysis.results import Computation, Results
from analysis.saving import load
from analysis.steps.pathway import RANKING
from gui.report.blocks import Block, blocks_of
from gui.report.findings import gather
from gui.report.markup import PARTS
from gui.report.pages import Report
from gui.report.parts import LEADING, Finding, Listing, Picture
from gui.report.pdf import Typeset
from models.pins import Pins
from models.table import Column, Table, Text
from tests.helpers import REFERENCE, loaded, small_project


def parts_of(sections, kind):
    return [part for section in sections for part in section.parts if isinstance(part, kind)]


def titles(project, results=None):
    sections = gather(Computation(project, results or Results()), Results())
    return {picture.stem: picture.title for picture in parts_of(sections, Picture)}


@pytest.fixture(scope="module")
def arthritis():
    project, results = loaded(ARTHRITIS.path)
    return gather(Computation(project, results), results)


def test_the_findings_come_first_and_point_to_numbered_figures(arthritis):
    blocks = blocks_of("", arthritis)
    start = next(i for i, block in enumerate(blocks) if block.new_page)
    assert [block.part for block in blocks[1:start]] == parts_of(arthritis, Finding)
    topics = [block.part.topic.partition(":")[0] for block in blocks[1:start]]
    assert topics == ["Data", "Genes", "Gene sets", "Coexpression", "Network", "Targets", "Pathway"]
    for word in ("Figure", "Table"):
        numbers = [block.number for block in blocks if block.number.startswith(word)]
        assert numbers == [f"{word} {i + 1}" for i in range(len(numbers))]
    assert blocks[1].shown_in == "Figure 1"
    assert blocks[2].shown_in == "Figures 2–4, Table 1"


def test_what_a_finding_names_is_in_its_table(arthritis):
    findings = {finding.topic: finding.text for finding in parts_of(arthritis, Finding)}
    tables = {listing.stem: listing.leading() for listing in parts_of(arthritis, Listing)}
    leaders = re.search(r"led by (.*?) \(higher\) and (.*?) \(lower\)", findings["Genes"])
    t = dict(zip(tables["genes"]["gene"].values.tolist(), tables["genes"]["t"].values, strict=True))
    assert all(t[gene] > 0 for gene in leaders[1].split(", "))
    assert all(t[gene] < 0 for gene in leaders[2].split(", "))
    shown_sets = tables["sets"].columns[0].values.tolist()
    assert sum(name in findings["Gene sets"] for name in shown_sets) == 4
    drugged = re.search(r"inhibit (\w+)", findings["Targets"])[1]
    assert drugged in tables["targets"]["gene"].values.tolist()


def test_a_featured_row_is_shown_wherever_it_stands():
    table = Table((Column("n", "N", np.arange(50)),))
    listing = Listing(
        stem="", title="", table=table, rows=np.arange(40)[::-1], featured=[3, 45, 39]
    )
    assert listing.leading()["n"].values.tolist() == [*range(39, 31, -1), 3, 45]
    assert len(listing.leading()) == LEADING


def test_nothing_is_featured_that_does_not_beat_chance(arthritis):
    assert "none changes" in parts_of(arthritis, Finding)[3].text
    assert not {"pair", "screen-gallery"} & {part.stem for part in parts_of(arthritis, Picture)}
    assert not any(getattr(block.part, "stem", "") == "pairs" for block in blocks_of("", arthritis))


def test_the_methods_cite_the_data_and_the_knowledge(arthritis):
    methods, references = (" ".join(section.parts) for section in arthritis[-2:])
    for source in ("GSE55235", "CollecTRI", "PROGENy", "ChEMBL 33", "WikiPathways", "Reactome"):
        assert source in methods
    for author in set(re.findall(r"([\w-]+)(?: B\.)? et al\. \d{4}\)", methods)):
        assert author in references


def test_pins_are_featured_and_clicks_are_not():
    work = Computation(small_project())
    project = work.project
    push = work.require(RANKING)[0].pushed(2)
    plain = titles(project, work.results)
    clicked = replace(project, gene="G9", pair=("G7", "G30"), target="G5", pushes=push)
    assert titles(clicked, work.results) == plain
    pins = Pins(("G9", "gone", "G8"), (("G7", "G30"),), ("G5",), (push, (("gone", 1),)))
    pinned = titles(replace(project, pins=pins), work.results)
    assert (pinned["gene"], pinned["gene-2"]) == ("G9 in each sample", "G8 in each sample")
    assert (pinned["pair"], pinned["target-activity"]) == ("G30 against G7", "G5 in each sample")
    assert all(gene in pinned["pathway-1"].partition(",")[2] for gene, _ in push)


def test_a_project_of_the_first_release_keeps_its_pair():
    project = load(next(REFERENCE.glob("format-1*.coexpath"))).project
    assert project.pins == Pins(pairs=(project.pair,))


def test_each_kind_is_pinned_in_the_window_and_undone(user):
    user.document.reset(small_project())
    pins = {
        "Genes": lambda parts: parts[2].widget(0).pin,
        "Coexpression": lambda parts: parts[0].pin,
        "Targets": lambda parts: parts[1].pin,
        "Pathway": lambda parts: parts[2].widget(0).pin,
    }
    for name, pin_of in pins.items():
        button = pin_of(user.go(name)).button
        user.click(button)
        user.settle()
        assert button.isChecked(), name
    found = user.project.pins
    assert (found.pairs, found.pushes) == ((user.project.pair,), (user.project.pushes,))
    assert len(found.genes) == len(found.targets) == 1
    user.click(button)
    assert not user.project.pins.pushes
    user.document.undo.undo()
    assert user.project.pins == found


def test_a_wide_table_shrinks_rather_than_break_its_words(app):
    def height(columns):
        names = Text.of(["HLA-DRB1-AS1"] * 5)
        table = Table(tuple(Column("", f"Heading{i}", names) for i in range(columns)))
        block = Block(Listing(stem="", title="", table=table))
        return Typeset(PARTS.text(block), QSizeF(680, 1000)).height

    assert height(30) < height(3) / 2


def test_the_workbook_has_every_table_in_full(app, tmp_path):
    report = Report("", gather(Computation(small_project()), Results()))
    list(report.draw())
    report.write(tmp_path / "a.html")
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert len(book.sheet_names) == len(report.listings) + 1
    for name, listing in zip(book.sheet_names[1:], report.listings, strict=True):
        assert len(book.get_sheet_by_name(name).to_python()) == len(listing.table) + 1
    assert book.get_sheet_by_name("contents").to_python()[1][:2] == ["genes", "Table 1"]


def test_three_samples_a_group_get_no_claim_that_they_cannot_carry():
    project = small_project()
    kept = {f"S{i}" for i in (0, 1, 2, 12, 13, 14)}
    excluded = tuple(sample for sample in project.data.samples if sample not in kept)
    project = replace(project, dataset=replace(project.data, excluded=excluded))
    sections = gather(Computation(project), Results())
    findings = {finding.topic: finding.text for finding in parts_of(sections, Finding)}
    assert "curve needs 6" in findings["Coexpression"]
    assert "coefficient of determination" not in " ".join(sections[-2].parts)
    assert not any("Boxes" in picture.legend for picture in parts_of(sections, Picture))
