"""Runs a built or installed Coexpath from outside the checkout: smoke.py [PROGRAM]."""

import csv
import filecmp
import math
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "resources" / "examples"
LEUKAEMIA = (
    f"{EXAMPLES}/leukemia.tsv.gz",
    *("--samples", f"{EXAMPLES}/leukemia_samples.tsv"),
    *("--groups", "NEG", "BCR/ABL"),
)
LIMMA_T = 9.3812339  # of ABL1 there
WINDOW_SECONDS = 15


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(fault)


def check_files(program: Path) -> None:
    """PyInstaller only warns of a file that it misses."""
    inside = program.parent / "_internal"
    if sys.platform == "darwin":
        inside = program.parents[1] / "Resources"
    for source in (*(ROOT / "resources").rglob("*"), *(ROOT / "docs").rglob("*")):
        name = source.relative_to(ROOT)
        if source.is_file() and source.suffix not in (".py", ".pyc"):
            same = (inside / name).exists() and filecmp.cmp(source, inside / name, shallow=False)
            require(same, f"The build lacks {name}, or has another version of it.")
    licensed = {plain(path.name.rpartition("-")[0]) for path in (inside / "licences").iterdir()}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for requirement in project["dependencies"]:
        library = re.split("[<>=]", requirement)[0]
        require(plain(library) in licensed, f"The build lacks the licence of {library}.")


def plain(library: str) -> str:
    return library.lower().replace("_", "-")


def run(program: Path, folder: Path, *arguments: str | Path) -> None:
    said = subprocess.run([program, *arguments], cwd=folder, capture_output=True)
    require(not said.returncode, f"`{arguments[0]}` failed: {said.stderr.decode(errors='replace')}")


def check_commands(program: Path, folder: Path) -> None:
    """Between them, these load every kernel, and the gene sets, regulons, drugs and pathways."""

    def table(command: str, *options: str | Path) -> list[dict[str, str]]:
        run(program, folder, command, *LEUKAEMIA, *options, "--out", f"{command}.tsv")
        with (folder / f"{command}.tsv").open(encoding="utf-8-sig", newline="") as text:
            rows = list(csv.DictReader(text, delimiter="\t"))
        require(rows, f"`{command}` found nothing.")
        return rows

    genes = {row["gene"]: row for row in table("genes")}
    require(math.isclose(float(genes["ABL1"]["t"]), LIMMA_T, rel_tol=1e-4), "ABL1's t is wrong.")
    tested = {row["collection"] for row in table("sets")}
    for file in (ROOT / "resources" / "gene_sets").iterdir():
        require(file.name.partition(".")[0] in tested, f"`sets` left out {file.name}.")
    targets = {row["gene"]: row for row in table("targets")}
    require("imatinib" in targets["ABL1"]["drugs"], "`targets` does not give imatinib for ABL1.")
    table("pairs")
    table("scan", "--gene", "ABL1")
    table("steady", "--pathway", "WP179")
    table("intervene", "--pathway", EXAMPLES / "bcr_abl_pathway.tsv", "--published")
    run(program, folder, "network", *LEUKAEMIA, "--out", "edges.xlsx")
    with zipfile.ZipFile(folder / "edges.xlsx") as book:
        rows = book.read("xl/worksheets/sheet1.xml").count(b"<row ")
    require(rows > 1, "The network's workbook is empty.")


def check_reports(program: Path, folder: Path) -> None:
    for example in EXAMPLES.glob("*.coexpath"):
        out = folder / example.stem
        run(program, folder, "run", example, "--out", out)
        require("<table" in (out / "report.html").read_text("utf-8"), f"{out.name}: no tables.")
        for pattern in ("report.pdf", "*.tsv", "*.svg", "*.png"):
            sizes = [file.stat().st_size for file in out.glob(pattern)]
            require(sizes and all(sizes), f"{out.name}: {pattern} is missing or empty.")


def check_window(program: Path, folder: Path) -> None:
    log = platformdirs.user_state_path("Coexpath", False) / "faults.log"
    before = log.read_bytes() if log.exists() else b""
    windowed = program.with_stem("coexpath-gui")
    line = [windowed if windowed.exists() else program, EXAMPLES / "leukemia.coexpath"]
    with subprocess.Popen(line, cwd=folder) as window:
        try:
            sys.exit(f"The window closed by itself, with status {window.wait(WINDOW_SECONDS)}.")
        except subprocess.TimeoutExpired:
            window.kill()
    if not log.exists() or log.read_bytes() != before:
        sys.exit(f"The window never started, or it had a fault: see {log}.")


def main() -> None:
    built = {"win32": "coexpath/coexpath.exe", "darwin": "Coexpath.app/Contents/MacOS/coexpath"}
    default = ROOT / "dist" / built.get(sys.platform, "coexpath/coexpath")
    program = Path(sys.argv[1]).resolve() if sys.argv[1:] else default
    check_files(program)
    with tempfile.TemporaryDirectory() as folder:
        check_commands(program, Path(folder))
        check_reports(program, Path(folder))
        if sys.platform != "linux" or os.environ.get("DISPLAY"):
            check_window(program, Path(folder))
            print("The commands and the window run.")
        else:
            print("The commands run. There is no screen to try the window on.")


if __name__ == "__main__":
    main()
