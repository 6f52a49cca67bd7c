"""Makes the manual's pictures: .venv/bin/python packaging/screenshots.py, from the checkout."""

import os
import sys
import tempfile
from pathlib import Path

from tests.helpers import bare

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
os.environ.update(QT_QPA_PLATFORM="offscreen")

from PySide6.QtCore import QPoint  # noqa: E402

from analysis.examples import BLADDER, LEUKAEMIA  # noqa: E402
from tests.benchmarks.window import new_user  # noqa: E402


def write_series(path: Path) -> None:
    """The bladder example, laid out as GEO's series matrices are."""
    project = bare(BLADDER)
    source = project.data.inputs[0].source
    tissue = project.sheet.columns["group"]
    rows = [
        ["!Sample_title", *(f"{tissue[name]} {i + 1}" for i, name in enumerate(source.samples))],
        ["!Sample_characteristics_ch1", *(f"tissue: {tissue[name]}" for name in source.samples)],
        ["!series_matrix_table_begin"],
        ["ID_REF", *(name.partition(".")[0] for name in source.samples)],
        *([gene, *values] for gene, values in zip(source.ids, source.values.tolist(), strict=True)),
        ["!series_matrix_table_end"],
    ]
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def main(folder: Path) -> None:
    user = new_user()
    user.window.resize(1366, 820)

    def shoot(name: str) -> None:
        user.settle()
        user.move(QPoint(600, 8))
        user.settle()
        user.window.grab().save(str(ROOT / "docs" / "images" / f"{name}.png"))

    write_series(series := folder / "bladder_series_matrix.txt")
    user.drop(series)
    shoot("data")
    _, _, below = user.go("Coexpression")
    user.click(below.widget(0).bar.run)
    shoot("screen")
    _, _, below = user.go("Network")
    hubs = below.widget(0)
    user.click(hubs.bar.run)
    shoot("network")
    user.drop(BLADDER.path.with_name("cell_cycle_pathway.tsv"))
    _, side, below = user.go("Pathway")
    user.document.edit("", user.project.with_pathway(bare(BLADDER).pathway))
    user.settle()
    user.click(side.bar.run)
    user.settle()
    user.pick(below.widget(0).sizes, "One")
    user.click_row(below.widget(0).table, 0)
    shoot("target")

    user.document.reset(bare(LEUKAEMIA))
    user.window.files.open_example(LEUKAEMIA)
    user.settle()
    user.go("Coexpression")[1].setCurrentIndex(0)
    shoot("coexpression")
    ranking = user.go("Pathway")[2].widget(0)
    user.pick(ranking.sizes, "Any")
    user.click_row(ranking.table, 1)
    shoot("pathway")
    user.window.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
