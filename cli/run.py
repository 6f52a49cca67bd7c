"""coexpath run"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.remarks import say
from models.monitor import Monitor
lazy from gui.report.batch import write_all


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .coexpath file")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        required=True,
        help="for the tables, figures and report",
    )


def run(options: Namespace, monitor: Monitor) -> None:
    if news := write_all(options.project, options.out, monitor):
        say(news)
    say(f"Wrote {options.out / 'report.html'}, with its PDF, tables and figures.")
