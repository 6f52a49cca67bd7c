"""Builds this system's installers into dist/. packaging/dev.py runs it."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import linux
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from models import VERSION

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
DIST = ROOT / "dist"
MOST_MEGABYTES = 175


def draw_icons() -> None:
    BUILD.mkdir(exist_ok=True)
    for name, size in (("icon.ico", 256), ("icon.icns", 1024)):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            QSvgRenderer(str(ROOT / "resources/icons/coexpath.svg")).render(painter)
        if not image.save(str(BUILD / name)):
            sys.exit(f"Qt could not write {name}.")


def windows_installer() -> None:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if not (nsis := shutil.which("makensis") or shutil.which("makensis", path=usual)):
        sys.exit("The app is in dist/coexpath. Its installer needs NSIS.")
    names = {
        "VERSION": VERSION,
        "FOLDER": DIST / "coexpath",
        "ICON": BUILD / "icon.ico",
        "OUT": DIST / f"coexpath-{VERSION}-windows-setup.exe",
    }
    defines = (f"-D{name}={value}" for name, value in names.items())
    subprocess.check_call([nsis, "-V2", *defines, ROOT / "packaging/windows.nsi"])


def disk_image() -> None:
    shutil.rmtree(contents := BUILD / "image", ignore_errors=True)
    subprocess.check_call(["ditto", DIST / "Coexpath.app", contents / "Coexpath.app"])
    (contents / "Applications").symlink_to("/Applications")
    image = DIST / f"coexpath-{VERSION}-macos-{platform.machine()}.dmg"
    create = ["hdiutil", "create", "-ov", "-volname", "Coexpath", "-format", "ULMO"]
    subprocess.check_call([*create, "-srcfolder", contents, image])


def check_sizes() -> None:
    for download in DIST.glob(f"coexpath[-_]{VERSION}*"):
        megabytes = download.stat().st_size / 1e6
        print(f"{download.name}: {megabytes:.0f} MB")
        if megabytes >= MOST_MEGABYTES:
            sys.exit(f"A download must stay under {MOST_MEGABYTES} MB.")


def freeze() -> None:
    draw_icons()
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "WARN"]
    subprocess.check_call([*command, "packaging/coexpath.spec"], cwd=ROOT)


def package() -> None:
    match platform.system():
        case "Windows":
            windows_installer()
        case "Darwin":
            disk_image()
        case _:
            linux.package(DIST / "coexpath", BUILD, VERSION)
    check_sizes()


if __name__ == "__main__":
    freeze()
    package()
