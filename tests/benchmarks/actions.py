"""Every action of the window, on an example and on ten times its size.

An action holds the window for as long as the longest turn of the event loop until it is done.
"""

import os
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtWidgets import QApplication, QTabWidget

from analysis.examples import LUNG
from analysis.library.opening import with_library_pathway
from analysis.results import Computation, Results
from analysis.saving import save
from analysis.steps.coexpression import GENOME_SCAN, SCREEN
from analysis.steps.data import PREPARE
from analysis.steps.network import HUB_STABILITY
from analysis.steps.pathway import RANKING, STEADY
from gui.app import warm_up
from gui.tasks import Task
from gui.widgets.figure_button import FigureDialog
from models.coexpression_settings import CurveSettings
from models.expression import Dataset, Input, Source
from models.formats.tables import write_table
from models.network_settings import CutSettings, EdgeSettings
from models.samples import Sheet
from models.settings import GeneSettings
from tests.benchmarks.measure import command, report, seconds
from tests.benchmarks.window import new_user
from tests.helpers import bare

EACH = bool(os.environ.get("COEXPATH_EACH_ACTION"))


def example():
    """The lung data, with a pathway of the library."""
    return with_library_pathway(Computation(bare(LUNG)), "WP179")


def enlarged(times=10):
    """The example's genes and design, with so many noisy copies of each patient."""
    project, rng = example(), np.random.default_rng(0)
    source = project.data.inputs[0].source
    means = np.tile(source.values, times)
    values = rng.poisson(means * rng.lognormal(0, 0.2, means.shape)).astype(float)
    names = tuple(f"S{i}" for i in range(values.shape[1]))
    copies = [(sample, copy) for copy in range(times) for sample in source.samples]
    groups, patients = (project.sheet.columns[name] for name in ("group", "patient"))
    sheet = Sheet(
        {
            "group": {n: groups[s] for n, (s, _) in zip(names, copies, strict=True)},
            "patient": {n: f"{patients[s]} {c}" for n, (s, c) in zip(names, copies, strict=True)},
        }
    )
    return replace(
        project, dataset=Dataset((Input(Source("large", source.ids, names, values)),)), sheet=sheet
    )


def timed(user, act, done=None):
    """The seconds until it is done, and the longest for which it held the window."""
    runner = user.document.runner
    done = done or (lambda: all("Adding P-values" in task.title for task in runner.tasks))
    began = last = time.perf_counter()
    act()
    held, quiet = 0, 0
    while quiet < 4:
        QApplication.processEvents()
        held, last = max(held, time.perf_counter() - last), time.perf_counter()
        quiet = (quiet + 1) * bool(done())
        time.sleep(0.001)
    return last - began, held


def actions(user, project, folder):
    window, document = user.window, user.document
    yield "Show new data", lambda: document.reset(project)
    for name, workspace in window.workspaces.items():
        yield f"Go to {name}", partial(window.show_workspace, name)
        for pages in (
            *workspace.side[1].findChildren(QTabWidget),
            workspace.side[1],
            workspace.below[1],
        ):
            for i in reversed(range(pages.count() if isinstance(pages, QTabWidget) else 0)):
                yield f"{name}: {pages.tabText(i)}", partial(pages.setCurrentIndex, i)
        if name == "Genes":
            for i in (1, 2, 0):
                yield workspace.centre.tabText(i), partial(workspace.centre.setCurrentIndex, i)
        elif name == "Coexpression":
            yield "Another pair", lambda: document.look_at(pair=("CSF1", "CSF1R"))
            yield "CoD-B", lambda: document.change("", curve=CurveSettings("cod-b"))
            yield "Undo", document.undo.undo
            yield "Run the screen", partial(document.run, SCREEN)
            workspace.below[1].setCurrentIndex(2)
            yield "Scan all pairs", partial(document.run, GENOME_SCAN)
            workspace.below[1].setCurrentIndex(0)
        elif name == "Network":
            for i in (1, 0):
                pictures = workspace.centre.pictures
                pictures.setCurrentIndex(i)
                yield pictures.itemText(i), partial(pictures.activated.emit, i)
            for method in EdgeSettings.specs()["method"].choices:
                yield f"Edges by {method}", partial(document.change, "", edges=EdgeSettings(method))
            yield "Resample the hubs", partial(document.run, HUB_STABILITY)
            dense = {
                "genes": GeneSettings(alpha=1, fold=1, most=2000),
                "cut": CutSettings(top=10_000),
            }
            yield (
                "2,000 genes, 10,000 edges",
                partial(document.change, "", edges=EdgeSettings(), **dense),
            )
            yield "Undo", document.undo.undo
        elif name == "Targets":
            yield "Another target", lambda: document.look_at(target="MYC")
            for i in (1, 0):
                yield workspace.centre.tabText(i), partial(workspace.centre.setCurrentIndex, i)
        elif name == "Pathway":
            yield "The library", workspace.centre.to_library.click
            yield "Open a pathway of it", partial(document.open_from_library, "WP2446")
            yield "Build around a target", partial(document.build_around, "E2F1")
            yield "Rank interventions", partial(document.run, RANKING)
            yield "Charts", partial(workspace.below[1].setCurrentIndex, 1)
            yield "Steady state", partial(document.run, STEADY)
            workspace.below[1].setCurrentIndex(0)
    figure = window.workspaces["Genes"].centre.widget(0).volcano
    dialog = FigureDialog(document, figure, "", window)
    yield "Preview the volcano", dialog.open, dialog.pixels.text
    for suffix in ("png", "svg", "pdf"):
        with patch("gui.widgets.figure_button.ask_save", return_value=folder / f"a.{suffix}"):
            yield (
                f"Save the volcano as {suffix}",
                FigureDialog(document, figure, "", window).save.click,
            )
    dialog.close()
    table = window.workspaces["Genes"].below[1].widget(0).table
    for suffix in ("tsv", "xlsx"):
        with patch("gui.widgets.table_view.ask_save", return_value=folder / f"a.{suffix}"):
            yield f"Export all genes as {suffix}", table.export_button.click
    with patch("gui.report.action.ask_save", return_value=folder / "report.html"):
        yield "Write the report", window.menus.report.trigger, (folder / "report.pdf").exists
    with patch("gui.files.ask_save", return_value=folder / "a.coexpath"):
        yield "Save the project", window.files.save
    yield "Open the project", lambda: window.files.open([folder / "a.coexpath"])
    yield "Help", lambda: window.menus.manual.turn_to("The window", "Pathway")
    window.menus.manual.close()


def cancelling(user):
    """The longest wait, from Cancel until the thread is free again."""
    document, waits = user.document, []
    document.change("", seed=1)
    user.window.show_workspace("Data")
    user.settle()

    def is_free():  # an autosave may be under way
        return all(task.lane != "long" for task in document.runner.tasks)

    for step in (SCREEN, GENOME_SCAN, STEADY):
        for delay in (0.05, 0.3, 0.9):
            document.run(step)
            until = time.monotonic() + delay
            user.wait(lambda until=until: time.monotonic() > until)
            after = Task(title="Next", lane="long", work=bool, done=bool, failed=print)
            document.runner.stop(document.task(step))
            waits.append(timed(user, partial(document.runner.submit, after), is_free)[0])
    return max(waits)


def run():
    user = new_user()
    warm_up(user.window)
    user.settle()
    for size, project in (("lung", example()), ("ten times its samples", enlarged())):
        with tempfile.TemporaryDirectory() as folder:
            times = [
                (name, *timed(user, *more)) for name, *more in actions(user, project, Path(folder))
            ]
        for name, took, held in times:
            if EACH or name in ("Write the report", "Save the project", "Open the project"):
                report(f"{name}, {size}", took, note=f"; held {seconds(held)}" * EACH)
        name, _, held = max(times, key=lambda each: each[2])
        over = sum(each[2] > 0.1 for each in times)
        report(
            f"Longest hold in {len(times)} actions, {size}",
            held,
            note=f" ({name}); {over} over 100 ms",
        )
        report(f"Slowest Cancel, {size}", cancelling(user))
    user.window.leave()


def time_commands(project, folder):
    data, sheet, saved = (folder / file for file in ("a.tsv", "b.tsv", "c.coexpath"))
    write_table(PREPARE.run(project).table(), data)
    columns = project.sheet.columns
    rows = (f"{s}\t{group}\t{columns['patient'][s]}\n" for s, group in columns["group"].items())
    sheet.write_text("sample\tgroup\tpatient\n" + "".join(rows))
    save(project, Results(), saved)
    given = (
        data,
        "--samples",
        sheet,
        "--groups",
        project.grouping.reference,
        project.grouping.case,
    )
    lines = (
        *(
            (word, *given)
            for word in ("inspect", "pairs", "scan", "genes", "sets", "network", "targets")
        ),
        *((word, *given, "--pathway", "WP179") for word in ("intervene", "steady")),
        ("pathway", LUNG.path.with_name("bcr_abl_pathway.tsv")),
        ("run", saved, "--out", folder),
    )
    return {line[0]: command(*line) for line in lines}


def commands():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (time_commands(each, Path(folder)) for each in (example(), enlarged()))
    for name, (took, peak) in large.items():
        note = f"; {seconds(took)} and {peak:,.0f} MB"
        report(f"`{name}`, lung; ten times its samples", small[name][0], note=note)
