"""Gathers the licence of everything that a build contains."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Collection
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A bill of materials (CycloneDX) names the libraries that were compiled into a wheel.
NOTICE = re.compile(r"licen[cs]e|copying|notice|cyclonedx", re.IGNORECASE)


def _python_packages(folder: Path, sources: set[Path]) -> None:
    for package in distributions():
        files = {file: Path(str(file.locate())) for file in package.files or ()}
        if package.name == "pyinstaller" or sources.intersection(files.values()):
            own = folder / f"{package.name}-{package.version}"
            own.mkdir(exist_ok=True)
            # The metadata names the licence and the authors, where a wheel has no text of its own.
            (own / "METADATA.txt").write_text(package.read_text("METADATA") or "", "utf-8")
            for file, path in files.items():
                if NOTICE.search(str(file)) and path.suffix not in (".py", ".pyc"):
                    shutil.copy(path, own / "-".join(file.parts[-3:]))


def _debian_packages(folder: Path, sources: set[Path]) -> None:
    names = [f"*-linux-gnu/{path.name}" for path in sources if "-linux-gnu" in path.parent.name]
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True).stdout
    for package in {line.partition(":")[0] for line in owners.splitlines()}:
        if (text := Path("/usr/share/doc", package, "copyright")).exists():
            shutil.copy(text, folder / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")


def write_licences(folder: Path, sources: Collection[str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "resources" / "licences", folder)
    shutil.copy(ROOT / "resources" / "CREDITS.md", folder)
    shutil.copy(ROOT / "LICENSE", folder / "Coexpath.txt")
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    shutil.copy(
        next(p for place in places for p in place.glob("LICENSE*.txt")), folder / "Python.txt"
    )
    _python_packages(folder, set(map(Path, sources)))
    if shutil.which("dpkg"):
        _debian_packages(folder, set(map(Path, sources)))
