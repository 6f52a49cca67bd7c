"""Saving, reopening, and what is left after a crash."""

import os
import random
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from analysis.examples import FEATURED
from analysis.results import Job
from analysis.saving import save
from analysis.steps import STEPS
from analysis.steps.pathway import RANKING
from gui.autosave import RecoveryBar
from gui.widgets.finding import FindingBar
from tests.gui.user import CONTROL
from tests.helpers import assert_same, finished, loaded, small_project

KILLS = int(os.environ.get("COEXPATH_KILLS", 3))


@pytest.fixture
def path(user, tmp_path, monkeypatch):
    """Where the user saves."""
    monkeypatch.setattr("gui.files.ask_save", lambda *_: tmp_path / "work.coexpath")
    return tmp_path / "work.coexpath"


def answer(monkeypatch, name):
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: QMessageBox.StandardButton[name])


def look_at_everything(user):
    """No tab is blank, but those that the examples leave for the user to run."""
    for name, workspace in user.window.workspaces.items():
        if name == "Pathway" and not user.project.pathway.nodes:
            continue
        user.go(name)
        pages = workspace.below[1]
        for index in range(pages.count()):
            if pages.tabText(index) not in ("Scan one gene", "Scan all pairs", "Steady state"):
                pages.setCurrentIndex(index)
                user.settle()
                stack = getattr(pages.currentWidget(), "stack", None)
                assert stack is None or stack.currentIndex() == 0, pages.tabText(index)


ANSWERS = {"lung": "change their relation", "arthritis": "ruxolitinib", "leukemia": "imatinib"}


@pytest.mark.parametrize("example", FEATURED, ids=lambda example: example.stem)
def test_an_example_opens_on_its_answer_and_only_prepares_the_data(user, example, monkeypatch):
    computed = set()
    compute = Job.compute

    def noting(job, *rest):
        result = compute(job, *rest)
        computed.add(job.step.name)
        return result

    monkeypatch.setattr(Job, "compute", noting)
    user.click(user.window.welcome.examples[FEATURED.index(example)])
    user.settle()
    assert user.window.current == example.workspace
    findings = {}
    for name in user.window.workspaces:
        user.go(name)
        (bar,) = (bar for bar in user.window.findChildren(FindingBar) if bar.isVisible())
        findings[name] = bar.text.text()
        assert findings[name].endswith(".") and bar.onward.isEnabled()
    assert ANSWERS[example.stem] in findings[example.workspace]
    assert computed <= {"prepare", "study"}
    assert (user.document.modified, user.document.path) == (False, None)
    look_at_everything(user)


def test_a_project_saves_and_reopens_with_its_results(user, path, monkeypatch):
    user.document.reset(small_project())
    user.click(user.go("Pathway")[1].bar.run)
    user.settle()
    assert user.window.isWindowModified()
    user.key(Qt.Key.Key_S, CONTROL)
    user.settle()
    project, ranking = user.project, user.document.result(RANKING)
    assert not user.window.isWindowModified()
    user.key(Qt.Key.Key_N, CONTROL)
    assert user.window.welcome.isVisible()
    user.drop(path)
    assert_same(user.project, project)
    assert_same(user.document.result(RANKING), ranking)


@pytest.mark.parametrize("name", ["Cancel", "Discard", "Save"])
def test_closing_asks_about_unsaved_work(example, path, monkeypatch, name):
    answer(monkeypatch, name)
    example.document.change("Choose", seed=5)
    example.window.close()
    example.settle()
    assert example.window.isVisible() == (name == "Cancel")
    assert path.exists() == (name == "Save")


def test_what_another_window_saved_is_not_overwritten(user, path):
    user.document.reset(small_project())
    user.window.files.save()
    user.settle()
    theirs, results = loaded(path)
    save(replace(theirs, seed=123), results, path)
    user.document.change("Choose", seed=5)
    user.window.files.save()
    user.settle()
    assert "another window" in user.window.banner.problems.text()
    assert (loaded(path)[0].seed, user.document.modified) == (123, True)


def test_unsaved_work_is_kept_from_others_until_it_is_saved(user, path, tmp_path):
    window = user.window
    user.document.reset(project := small_project())
    source = replace(project.data.inputs[0].source, name=f"{tmp_path}/named like a path")
    user.document.change("Choose", dataset=project.data.with_input(0, source=source))
    user.wait(lambda: list(tmp_path.glob("state/unsaved/*/*.coexpath")))
    user.settle()
    assert not RecoveryBar(user.document, window.files, window.autosave)._left
    window.files.save()
    user.settle()
    assert not list(tmp_path.glob("state/unsaved/*"))


SAVING_FOR_EVER = """
import sys, pathlib, platformdirs
from PySide6.QtCore import QSettings
from gui.app import make_application, system_theme, Window
from tests.helpers import loaded
from tests.gui.user import User
path = pathlib.Path(sys.argv[1])
platformdirs.user_state_path = lambda *_: path.parent / "state"
app = make_application()
QSettings.setDefaultFormat(QSettings.IniFormat)
QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, str(path.parent))
user = User(Window(system_theme()))
project, results = loaded(path)
user.document.reset(project, path, results)
for turn in range(10**6):
    for write in (user.window.files.save, user.window.autosave.keep, user.window.autosave.keep):
        user.document.change("", gene_notes={"G0": str(int(user.project.gene_notes["G0"]) + 1)})
        write()
        user.settle()
    print(user.project.gene_notes["G0"], flush=True)
"""


def test_a_kill_while_saving_loses_nothing(user, path, monkeypatch):
    project, rng = replace(small_project(), gene_notes={"G0": "0"}), random.Random(0)
    save(project, results := finished(project), path)
    answer(monkeypatch, "Discard")

    def count_in_whole(now, kept):
        for step in STEPS:
            assert_same(kept.result(step, now), results.result(step, project))
        return int(now.gene_notes["G0"])

    for _ in range(KILLS):
        with subprocess.Popen([sys.executable, "-c", SAVING_FOR_EVER, path], stdout=-1) as child:
            reached = int(child.stdout.readline())
            time.sleep(rng.uniform(0, 0.2))
            child.kill()
        counts = [count_in_whole(*loaded(path))]
        bar = RecoveryBar(user.document, user.window.files, user.window.autosave)
        if bar._left:
            bar.recover.click()
            user.settle()
            assert user.document.modified
            counts.append(count_in_whole(*user.document.snapshot()))
        assert max(counts) >= reached
        assert not bar._left
    assert len(list(path.parent.glob("state/unsaved/*/"))) <= 1


def test_a_dot_in_the_name_does_not_cost_the_suffix(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / "study v1.2")])
    user.document.reset(small_project())
    user.window.files.save()
    user.settle()
    assert user.document.path == tmp_path / "study v1.2.coexpath"
