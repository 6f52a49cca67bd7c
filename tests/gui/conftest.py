import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import gc

from PySide6.QtCore import QEvent, QSettings, QStandardPaths

from gui.theme import LIGHT, apply_theme
from gui.window import Window
from tests.gui.user import User


@pytest.fixture(scope="session")
def app(qapp):
    qapp.setOrganizationName("Coexpath tests")
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    apply_theme(qapp, LIGHT)
    gc.disable()  # as in the app, Qt objects must not be collected on a worker
    yield qapp
    gc.enable()


@pytest.fixture
def user(app, qtbot, tmp_path, monkeypatch):
    """Someone at the first screen."""
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_: tmp_path / "state")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    window = Window(LIGHT)
    assert len(window.workspaces) == 6  # builds them, as the app does soon after its launch
    window.show()
    qtbot.waitExposed(window)
    yield (someone := User(window))
    window = someone.window
    window.leave()
    assert not any(lane.isRunning() for lane in window.document.runner._lanes)
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


@pytest.fixture
def example(user, leukaemia):
    """Someone with the leukaemia example open."""
    user.document.reset(leukaemia)
    return user
