"""Files given at launch, and the events by which macOS hands files over."""

import json
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QObject

from gui.given_files import GivenFiles

LAUNCH = """
import json, os, pathlib, sys, platformdirs
from PySide6.QtCore import QSettings, QTimer, QUrl
from PySide6.QtGui import QFileOpenEvent
import gui.app, gui.files, main
platformdirs.user_state_path = lambda *_: pathlib.Path(sys.argv[1]).resolve().parent
QSettings.setDefaultFormat(QSettings.IniFormat)
QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, os.getcwd())
opened = []

def send(*names):
    app = gui.app.Application.instance()
    for name in names:
        app.sendEvent(app, QFileOpenEvent(os.path.abspath(name)))
    app.sendEvent(app, QFileOpenEvent(QUrl("about:blank")))

def note(_, paths):
    opened.append([path.name for path in paths])
    if len(opened) == 1:
        send("first.tsv", "counts.tsv", "samples.tsv")
    else:
        print(json.dumps(opened), flush=True)
        os._exit(0)

def make_application(make=gui.app.make_application):
    app = make()
    QTimer.singleShot(0, lambda: send("first.tsv"))
    return app

gui.files.Files.open = note
gui.app.warm_up = lambda _: None
gui.app.make_application = make_application
main.main()
"""


def test_an_argument_opens_once_and_a_drop_on_the_dock_opens_together(app, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    command = [sys.executable, "-c", LAUNCH, "first.tsv"]
    said = subprocess.check_output(command, cwd=tmp_path, timeout=200)
    assert json.loads(said) == [["first.tsv"], ["counts.tsv", "samples.tsv"]]


def test_early_files_wait_for_the_window_and_an_argument_can_be_opened_again(qtbot, monkeypatch):
    monkeypatch.setattr("gui.given_files.LAUNCH_MS", 0)
    argument, early = Path("a.tsv"), Path("b.tsv").resolve()
    given = GivenFiles(owner := QObject())
    given.add(argument.resolve())
    given.add(early)
    with qtbot.assertNotEmitted(given.gathered, wait=100):
        pass
    with qtbot.waitSignal(given.gathered) as first:
        given.start([argument])
    with qtbot.waitSignal(given.gathered) as second:
        given.add(argument)
    assert (first.args, second.args) == ([[argument, early]], [[argument]])
    owner.deleteLater()
