"""Set up .venv with pinned versions, then run the app, its tests, its checks or its build."""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = (3, 15)
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# Each action's extra dependencies, and the commands that it runs. Arguments go to the last.
ACTIONS = {
    "run": ("", [["coexpath"]]),
    "test": ("dev", [["python", "-m", "pytest"]]),
    "check": (
        "dev",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    ),
    "bench": ("dev", [["python", "-m", "tests.benchmarks"]]),
    "build": ("build", [["python", "packaging/build.py"], ["python", "packaging/smoke.py"]]),
}

# What Qt's wheel expects of the system, and the Debian package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def prepare(*command: str | Path) -> None:
    """Run a step of the set-up, keeping standard output for the program's own."""
    if subprocess.call(command, stdout=sys.stderr, cwd=ROOT):
        sys.exit(f"The set-up stopped, because this failed: {' '.join(map(str, command))}")


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages() -> None:
    if sys.platform != "linux":
        return
    missing = [package for library, package in QT_LIBRARIES.items() if not loads(library)]
    if not VENV.exists() and not find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if not missing:
        return
    print(f"Coexpath needs these system packages: {' '.join(missing)}", file=sys.stderr)
    root = os.geteuid() == 0
    if shutil.which("apt-get") and (root or shutil.which("sudo")):
        apt = [
            *([] if root else ["sudo"]),
            "env",
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
            "-qq",
        ]
        subprocess.call([*apt, "update"], stdout=sys.stderr)  # one stale source need not stop us
        prepare(*apt, "install", "-y", "--no-install-recommends", *missing)


def venv_is_usable() -> bool:
    """It is whole, and no older Python made it."""
    if not (shutil.which("pip", path=BIN) and shutil.which("python", path=BIN)):
        return False
    too_old = f"import sys; sys.exit(sys.version_info < {PYTHON})"
    return subprocess.call([BIN / "python", "-c", too_old]) == 0


def install_project(extra: str) -> None:
    pins = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    stamp = VENV / f"installed-{extra or 'app'}-{hashlib.sha256(pins).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing into .venv. The first time takes a few minutes.", file=sys.stderr)
    if not venv_is_usable():
        prepare(sys.executable, "-m", "venv", "--clear", VENV)
    project = f".[{extra}]" if extra else "."
    prepare(BIN / "python", "-m", "pip", "install", "-q", "-c", CONSTRAINTS, "-e", project)
    prepare(BIN / "python", "-m", "compileall", "-q", "analysis", "cli", "gui", "models")
    prepare(BIN / "python", "-m", "analysis.warm_up")
    stamp.touch()


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1] not in ACTIONS:
        sys.exit(f"usage: python3 packaging/dev.py {{{','.join(ACTIONS)}}} [ARGUMENT...]")
    if sys.version_info < PYTHON:
        sys.exit(f"Coexpath needs Python {PYTHON[0]}.{PYTHON[1]} or later.")
    action = sys.argv[1]
    arguments = sys.argv[2:]
    extra, commands = ACTIONS[action]
    install_system_packages()
    install_project(extra)
    for program, *options in [*commands[:-1], commands[-1] + arguments]:
        # The app's arguments are paths from wherever the user stands.
        if status := subprocess.call(
            [BIN / program, *options], cwd=None if action == "run" else ROOT
        ):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
