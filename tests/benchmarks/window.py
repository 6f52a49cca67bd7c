"""Run it under a real or virtual screen; without one it falls back to offscreen painting."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import platformdirs
from PySide6.QtCore import QPoint

from analysis.steps.data import PREPARE
from models.network_settings import CutSettings
from models.pathway import Edge, Node, Pathway
from models.settings import GeneSettings
from tests.helpers import bare

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from analysis.examples import LEUKAEMIA
from analysis.steps.coexpression import CURVES
from gui.app import make_application
from gui.theme import system_theme
from gui.window import Window
from tests.benchmarks.measure import best, project_of, report, seconds, simulated
from tests.gui.user import User

FIRST_PAINT = """
import os, gui.app, gui.window
gui.window.Window.paintEvent = lambda *_: os._exit(0)
gui.app.launch([])
"""


def new_user():
    QApplication.instance() or make_application()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, tempfile.mkdtemp())
    platformdirs.user_state_path = lambda *_: Path(QSettings().fileName()).parent
    window = Window(system_theme())
    window.build_ahead()
    window.show()
    user = User(window)
    user.wait(window.windowHandle().isExposed)
    return user


def frames(user, job, start, stops):
    """The time from each mouse move until the window has been painted again."""
    times = []
    user.press(start)
    for stop in stops:
        began = time.perf_counter()
        user.move(stop)
        QApplication.processEvents()
        QApplication.processEvents()
        times.append(time.perf_counter() - began)
    user.release(stop)
    report(job, np.median(times), note=f" a frame; 95% within {seconds(np.quantile(times, 0.95))}")


def run():
    report(
        "Launch to first paint",
        best(lambda: subprocess.run([sys.executable, "-c", FIRST_PAINT], check=True)),
    )
    user = new_user()
    user.document.reset(project_of(simulated(100, 128)))
    figure = user.go("Coexpression")[0].figure
    group = user.document.result(CURVES).spline.groups[0]
    start = user.in_plot(figure, figure.plots[0], *group.controls[:, 3])
    stops = [user.in_plot(figure, figure.plots[0], group.x[3 * m], 8) for m in range(2, 32)]
    frames(user, "Drag M, 128 samples", start, stops * 4)
    user.document.undo.undo()
    stops = [user.in_scene(figure, figure._footer.mapToScene(figure.stop(k))) for k in range(2, 9)]
    frames(user, "Drag k, 128 samples", stops[2], stops * 15)

    user.document.reset(bare(LEUKAEMIA))
    _, side, below = user.go("Pathway")
    bar, table = side.bar, below.widget(0).table

    def rank():
        user.click(bar.run)
        user.wait(table.model.rowCount)

    report("Run on the example, both directions, click to table", best(rank, 1))
    genes = PREPARE.run(user.project).genes[:300]
    links = (
        Edge(genes[i], genes[j])
        for i in range(1, 300)
        for j in {i // 2, i - 1 - i % 7 if i > 7 else 0}
    )
    grid = (Node(gene, 130.0 * (i % 25), 80.0 * (i // 25)) for i, gene in enumerate(genes))
    user.document.edit(
        "", user.project.with_new_pathway(Pathway("Large", tuple(grid), tuple(links)))
    )
    canvas = user.go("Pathway")[0].canvas
    for job, chosen in (("one gene among 300", genes[150:151]), ("all 300 genes", genes)):
        canvas.select(chosen)
        start = user.in_scene(canvas, canvas.graph.nodes[genes[150]].pos())
        frames(
            user, f"Drag {job}", start, [start + QPoint(6 + i % 5, 12 + i % 3) for i in range(60)]
        )
        user.document.undo.undo()
    genes, cut = GeneSettings(most=2000), CutSettings(top=10_000)
    user.document.reset(replace(project_of(simulated(2000, 128)), genes=genes, cut=cut))
    start = user.spot(user.go("Network")[0].network.viewport(), QPoint(20, 20))
    frames(
        user,
        "Pan 2,000 genes with 10,000 edges",
        start,
        [start + QPoint(i, i) for i in range(1, 40)],
    )
    user.window.leave()
