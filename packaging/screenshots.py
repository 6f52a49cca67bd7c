"""Makes the manual's pictures: .venv/bin/python packaging/screenshots.py, from the checkout."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
os.environ.update(QT_QPA_PLATFORM="offscreen")

from PySide6.QtCore import QPoint  # noqa: E402

from analysis.examples import ARTHRITIS, LUNG  # noqa: E402
from tests.benchmarks.window import new_user  # noqa: E402

PICTURES = {
    ARTHRITIS: ("Data", "Genes", "Targets", "Pathway"),
    LUNG: ("Coexpression", "Network"),
}


def main() -> None:
    user = new_user()
    user.window.resize(1366, 768)
    for example, workspaces in PICTURES.items():
        user.window.files.open_example(example)
        user.settle()
        for name in workspaces:
            user.go(name)
            user.move(QPoint(600, 8))
            user.settle()
            user.window.grab().save(str(ROOT / "docs" / "images" / f"{name.lower()}.png"))
    user.window.leave()


if __name__ == "__main__":
    main()
