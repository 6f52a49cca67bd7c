"""Figures, workbooks and the report."""

import base64
import html
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication
from python_calamine import CalamineWorkbook

from analysis.results import Computation, Results
from gui.figures.base import Figure
from gui.figures.export import drawn, figure_image
from gui.figures.svg import FONTS
from gui.report.findings import gather
from gui.report.pages import Report
from gui.theme import DARK
from gui.widgets.figure_button import FigureDialog
from models.errors import InputError
from models.formats.tables import write_table
from models.monitor import SILENT
from models.table import Column, Table, Text
from tests.gui.user import CONTROL, cell
from tests.helpers import small_project

NAMES = ("<b>bold</b>", "=1+1", "\"a\" & 'b'", "基因βЖ")


def pixels(image):
    small = image.scaled(QSize(180, 90), mode=Qt.TransformationMode.SmoothTransformation)
    grey = small.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(grey.constBits()).astype(float)


def test_every_figure_looks_the_same_as_svg_and_png(app):
    work = Computation(small_project(), Results(), SILENT)
    pictures = Report("", gather(work, Results())).pictures
    assert len(pictures) >= 10
    for picture in pictures:
        png = figure_image(picture.figure(), picture.paper)
        svg = drawn(picture.figure(), ".svg", picture.paper)()
        assert b"</text>" in svg
        assert not re.search(rb"vector-effect|[Dd]rag|[Cc]lick", re.sub(rb"base64[^>]*", b"", svg))
        again = QImage(png.size(), QImage.Format.Format_RGB32)
        with QPainter(again) as painter:
            QSvgRenderer(QByteArray(svg.replace(FONTS.encode(), b"Inter"))).render(painter)
        assert np.corrcoef(pixels(again), pixels(png))[0, 1] > 0.95, picture.stem


def test_a_figure_is_copied_and_saved_on_white_at_the_chosen_size(example, tmp_path, monkeypatch):
    example.document.theme = DARK
    panel = example.go("Coexpression")[0]
    for action, name in (("copy", ""), ("save", "a.png"), ("save", "a.svg"), ("save", "a.pdf")):
        monkeypatch.setattr("gui.widgets.figure_button.ask_save", lambda *_, n=name: tmp_path / n)
        panel.save.click()
        dialog = panel.findChildren(FigureDialog)[-1]
        for field, value in (("width", 127), ("height", 127), ("dpi", 200)):
            dialog.fields[field].setValue(value)
        example.wait(lambda d=dialog: "1,000 × 1,000" in d.pixels.text())
        getattr(dialog, action).click()
        example.settle()
    for image in (QApplication.clipboard().image(), QImage(tmp_path / "a.png")):
        assert (image.size(), image.pixelColor(2, 2).name()) == (QSize(1000, 1000), "#ffffff")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().get("width") == "127mm"
    assert re.search(rb"MediaBox \[0 0 360[.0]* 360", (tmp_path / "a.pdf").read_bytes())


def test_a_workbook_keeps_names_as_text(tmp_path):
    names = [*NAMES, "SEPT2", "01005", "{=A1}", "<r>x</r>", "_x0041_", "http://a.b", " 1e5"]
    numbers = np.array([1 / 3, np.nan, np.inf, *range(len(names) - 3)])
    table = Table((Column("=gene", "", Text.of(names)), Column("x", "", numbers)))
    write_table(table, path := tmp_path / "a.xlsx")
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    assert [row[0] for row in rows] == ["=gene", *names]
    assert [row[1] for row in rows[1:5]] == [1 / 3, "", "inf", 0]
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    with pytest.raises(InputError, match="Excel holds"):
        write_table(Table((Column("x", "", np.zeros(2**20)),)), path)


def test_names_show_as_typed_in_the_window_and_the_report(user, tmp_path, monkeypatch):
    monkeypatch.setattr("gui.report.action.ask_save", lambda *_: tmp_path / "report.html")
    user.document.reset(small_project(NAMES, ("<i>well", "=ill")))
    pages = user.go("Data")[2]
    pages.setCurrentIndex(1)
    user.settle()
    table = pages.widget(1).table
    assert tuple(cell(table, row) for row in range(4)) == NAMES
    user.key(Qt.Key.Key_R, CONTROL)
    user.wait((tmp_path / "report.pdf").exists)
    assert "genes" in CalamineWorkbook.from_path(tmp_path / "report.xlsx").sheet_names
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r"<[bi]>|<script|(?:href|src)=\"(?!data:)", page)
    figures = (
        ElementTree.fromstring(base64.b64decode(x)) for x in re.findall('base64,([^"]*)', page)
    )
    lettering = "".join(text.strip("\n") for figure in figures for text in figure.itertext())
    for name in (*NAMES, "<i>well"):
        assert name in html.unescape(page)
        assert name in lettering
    for words in (
        "order k = 4",
        "FDR ≤ 0.05",
        "Smyth GK",
        "random seed 0",
        "In the model that goes",
    ):
        assert words in page


def test_the_small_plots_export_by_a_right_click(example):
    for name in ("Coexpression", "Network"):
        example.go(name)
        shown = [figure for figure in example.window.findChildren(Figure) if figure.isVisible()]
        assert len(shown) == 3
        for figure in shown:
            figure.actions()[0].trigger()
            dialog = figure.findChild(FigureDialog)
            example.wait(dialog.pixels.text)
            assert pixels(dialog.preview.pixmap().toImage()).std() > 5
            dialog.close()
