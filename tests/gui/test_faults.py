import subprocess
import sys

FAULTY = """
import pathlib, sys, platformdirs
from PySide6.QtCore import QSettings
from gui.app import Faults, Window, make_application, system_theme
from gui.widgets.table_view import TableModel
from tests.gui.user import User
from tests.helpers import small_project
platformdirs.user_state_path = lambda *_: pathlib.Path(sys.argv[1])
app = make_application()
QSettings.setDefaultFormat(QSettings.IniFormat)
QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, sys.argv[1])
user = User(Window(system_theme()))
faults = Faults(user.window, user.window.autosave.keep)
faults.install()
TableModel._alignment = lambda *_: 1 / 0
user.window.show()
user.document.edit("", small_project())
user.wait(lambda: faults.dialog)
user.settle()
faults.dialog.copy.click()
print(app.clipboard().text(), *pathlib.Path(sys.argv[1]).glob("unsaved/*/*"))
app.clipboard().clear()
user.window.leave()
"""


def test_a_fault_inside_painting_is_logged_and_the_work_is_kept(app, tmp_path):
    said = subprocess.check_output([sys.executable, "-c", FAULTY, tmp_path], text=True, timeout=200)
    assert "ZeroDivisionError" in said
    assert "small.coexpath" in said
    assert "ZeroDivisionError" in (tmp_path / "faults.log").read_text()


def test_too_little_memory_gets_a_plain_message(example):
    example.document.start(None, "Opening", lambda _: bytearray(2**60), print)
    example.settle()
    assert "Opening needs more memory" in example.window.banner.problems.text()
