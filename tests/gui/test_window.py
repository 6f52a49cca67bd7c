import re
import subprocess
import sys

import numpy as np
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtWidgets import QApplication, QDockWidget

from gui.figures.base import Figure
from gui.graph.canvas import Canvas
from gui.help import PAGES, ROOT
from gui.theme import LIGHT
from gui.widgets.table_view import TableView
from gui.window import Window
from models.table import Column, Table, Text
from tests.gui.user import cell


def test_the_window_loads_no_heavy_library(app):
    code = "import sys, gui.app; print({'numba', 'pandas', 'scipy', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_unreadable_file_is_named_and_loses_nothing(example, tmp_path):
    before = example.project
    (tmp_path / "photo.jpg").write_bytes(bytes(range(256)) * 9)
    example.drop(tmp_path / "photo.jpg")
    assert example.window.banner.problems.isVisible()
    assert "photo.jpg" in example.window.banner.problems.text()
    assert example.project is before


def test_a_million_rows_sort_as_numbers_filter_and_copy(user):
    values = np.random.default_rng(0).permutation(1_000_000) / 8
    names = Text.coded(["even", "odd"], (values * 8).astype(int) % 2)
    table = TableView(user.document, "test")
    table.show_table(Table((Column("kind", "Kind", names), Column("x", "X", values, style=".3f"))))
    table.header.setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    table.search.setText("EVEN")
    user.settle()
    assert (table.model.rowCount(), cell(table, 0, 1)) == (500_000, "124999.750")
    table.view.selectRow(1)
    table._copy()
    user.settle()
    assert QApplication.clipboard().text() == "kind\tx\neven\t124999.5\n"


def test_each_workspace_shows_only_its_own_docks_where_they_were_left(example):
    window = example.window
    size, left = window.size(), Qt.DockWidgetArea.LeftDockWidgetArea
    window.addDockWidget(left, moved := window._docks["Data"][0])
    window.resizeDocks([moved], [400], Qt.Orientation.Horizontal)
    for name in [*window.workspaces, *window.workspaces, "Data"]:
        example.go(name)
        shown = [dock for dock in window.findChildren(QDockWidget) if dock.isVisible()]
        assert [dock.objectName().split()[0] for dock in shown] == [name, name]
        assert window.size() == size
    assert (window.dockWidgetArea(moved), moved.width()) == (left, 400)


def test_help_opens_at_the_workspace_and_all_its_links_lead_somewhere(example):
    example.go("Network")
    example.key(Qt.Key.Key_F1)
    manual = example.window.menus.manual
    assert manual.page.cursorForPosition(QPoint(30, 30)).block().text() == "Network"
    for name in (*PAGES.values(), "README.md", "docs/architecture.md"):
        page = ROOT / name
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (name, target)
    manual.page.anchorClicked.emit(QUrl("methods.md#networks"))
    assert manual.titles.currentItem().text() == "Methods"
    manual.close()


def test_a_workspace_that_is_needed_before_it_is_built_shows_its_result(user, leukaemia):
    user.window.leave()
    user.window = window = Window(LIGHT)
    user.document = window.document
    window.show()
    assert not window.findChildren(Figure)
    window.document.reset(leukaemia)
    window.document.open_from_library("WP179")
    user.settle()
    assert window.current == "Pathway" and window.findChild(Canvas).isVisible()
    window.show_workspace("Genes")
    user.settle()
    assert all(figure.actions() for figure in window.findChildren(Figure))
    assert any(figure.isVisible() and figure.result for figure in window.findChildren(Figure))
