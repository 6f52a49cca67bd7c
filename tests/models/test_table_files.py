"""Tables as Excel will read them: text files and workbooks."""

import codecs
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from models.errors import Cancelled, InputError
from models.formats.tables import write_table, write_workbook
from models.monitor import Monitor
from models.table import Column, Table, Text


def words(*cells, name="gene"):
    return Table((Column(name, "", Text.of(cells)),))


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def as_excel_reads(path):
    """On Windows, it takes a file without the mark to be in the system's code page."""
    content = path.read_bytes()
    return content.decode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "cp1252")


@pytest.mark.parametrize("suffix", [".tsv", ".txt", ".csv"])
@pytest.mark.parametrize("text", ["R²", "Δ", "a−b", "é", "基因", "plain"])
def test_text_is_not_garbled_in_excel(tmp_path, suffix, text):
    path = tmp_path / f"a{suffix}"
    write_table(words("x", name=text), path)
    assert as_excel_reads(path) == f"{text}\nx\n"
    write_table(words(*["x"] * 50_002, text), path)
    assert as_excel_reads(path).endswith(f"x\n{text}\n")


def test_a_tsv_of_plain_letters_has_no_mark(tmp_path):
    table = Table((*words("TP53", "é").columns, Column("", "Shown", Text.of(["Δ", "Δ"]))))
    write_table(table.take(np.array([0])), path := tmp_path / "a.tsv")
    assert path.read_bytes() == b"gene\nTP53\n"


def test_a_workbook_has_each_table_whole_under_a_frozen_bold_heading(tmp_path):
    numbers = np.random.default_rng(0).normal(size=(28, 2000)) * np.logspace(-300, 300, 2000)
    wide = Table(tuple(Column(f"s{n}", "", values) for n, values in enumerate(numbers)))
    long_name = "Signalling by receptor tyrosine kinases"
    counts = Column("size", "", np.array([3]))
    tables = {
        "Wide": wide,
        "Sets": Table((*words(long_name).columns, Column("", "Shown", np.ones(1)), counts)),
        "None passed": words(),
        "Nothing": Table(()),
    }
    progress = []
    write_workbook(tables, path := tmp_path / "a.xlsx", Monitor(progress.append))
    read = sheets(path)
    assert list(read) == list(tables)
    np.testing.assert_array_equal(read["Wide"][1:], numbers.T)
    assert read["Sets"] == [["gene", "size"], [long_name, 3]]
    assert (read["None passed"], read["Nothing"]) == ([["gene"]], [])
    assert len(progress) > 2
    assert progress == sorted(progress)

    with zipfile.ZipFile(path) as book:
        sheet = ElementTree.fromstring(book.read("xl/worksheets/sheet2.xml"))
        styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    pane = sheet.find(".//{*}pane")
    assert (pane.get("state"), pane.get("ySplit")) == ("frozen", "1")
    assert sheet.find("{*}dimension").get("ref") == "A1:B2"
    assert float(sheet.find(".//{*}col").get("width")) > len(long_name)
    heading = styles.find("{*}cellXfs")[int(sheet.find(".//{*}c").get("s"))]
    assert styles.find("{*}fonts")[int(heading.get("fontId"))].find("{*}b") is not None


PIECES = ["=", "'", " ", "<", "&", "_", "_x0041", "\r", "\n", "\x01", "[", "/", "🧬", "é", "a", "A"]
AWKWARD = st.lists(st.sampled_from([*PIECES, "History", "x" * 29]), max_size=5).map("".join)


@given(st.dictionaries(AWKWARD, AWKWARD.filter(bool), min_size=1, max_size=6))
def test_any_title_gives_a_valid_sheet_and_any_text_comes_back(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "any.xlsx"
    write_workbook({title: words(cell) for title, cell in cells.items()}, path)
    read = sheets(path)
    assert [rows[1][0] for rows in read.values()] == list(cells.values())
    assert len({name.lower() for name in read} - {"history"}) == len(cells)
    for name in read:
        assert 0 < len(name.encode("utf-16-le")) <= 62
        assert not re.search(r"[\[\]:*?/\\]|^'|'$", name)


def test_titles_that_are_cut_alike_are_numbered(tmp_path):
    start = "Pairs that change: BCR/ABL against "
    write_workbook({start + "NEG": words(), start + "T": words()}, path := tmp_path / "a.xlsx")
    assert list(sheets(path)) == [
        "Pairs that change BCR ABL again",
        "Pairs that change BCR ABL a (2)",
    ]


@pytest.mark.parametrize(
    ("table", "monitor", "error", "message"),
    [
        (words("a"), Monitor(cancelled=lambda: True), Cancelled, None),
        (Table((Column("x", "", np.zeros(2**20)),)), Monitor(), InputError, "“Last”.*1,048,576"),
        (Table((Column("x", "", np.zeros(1)),) * 16_385), Monitor(), InputError, "16,385"),
        (words("a" * 32_768), Monitor(), InputError, "too long for Excel"),
    ],
)
def test_an_unfinished_workbook_leaves_the_old_one(tmp_path, table, monitor, error, message):
    (path := tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(error, match=message):
        write_workbook({"First": words("a"), "Last": table}, path, monitor)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
