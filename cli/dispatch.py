"""Parse a command line, run the command, and write its table."""

import errno
import io
import os
import sys
from argparse import ArgumentError, ArgumentParser, Namespace
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TextIO

from cli import COMMANDS
from cli.remarks import remarks
from models import VERSION
from models.errors import NO_MEMORY, InputError
from models.formats.failures import advice_for
from models.formats.tables import check_suffix, print_table, write_table
from models.monitor import SILENT, Monitor

# The reader, such as head, has seen enough. Windows says EINVAL.
CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)


def _parser(chosen: str) -> ArgumentParser:
    parser = ArgumentParser(
        prog="coexpath", description="Without a command, or with a file alone, the window opens."
    )
    parser.add_argument("--version", action="version", version=f"Coexpath {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary + ".")
        if name == chosen:  # the others' libraries would only slow the start
            import_module(f"cli.{name}").add_options(command)
            with suppress(ArgumentError):  # a command may have its own
                help = "a .tsv, .csv or .xlsx file (default: print)"
                command.add_argument("--out", type=Path, metavar="FILE", help=help)
    return parser


def _progress(fraction: float) -> None:
    _tell(f"{fraction:4.0%}", end="\r")


def _check_outputs(options: Namespace) -> None:
    inputs: set[Path] = set()
    outputs = []
    for name, value in vars(options).items():
        paths = [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, Path)]
        if name.startswith("out"):
            outputs += paths
        else:
            inputs.update(path.resolve() for path in paths)
    for path in outputs:
        if path.resolve() in inputs:
            raise InputError(f"{path} is an input of this command. Write to another file.")
        if options.command != "run":  # which writes a folder
            check_suffix(path)


def _run_command(arguments: list[str]) -> None:
    options = _parser(arguments[0]).parse_args(arguments)
    monitor = Monitor(_progress) if sys.stderr.isatty() else SILENT
    _check_outputs(options)
    table = import_module(f"cli.{options.command}").run(options, monitor)
    for remark in remarks:
        _tell(remark)
    if table is not None and options.out:
        write_table(table, options.out, monitor)
    elif table is not None:
        print_table(table, sys.stdout)


def _abandon(stream: TextIO) -> None:
    """Or Python would try to write the rest as it exits, and complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _tell(text: str, end: str = "\n") -> None:
    try:
        print(text, end=end, file=sys.stderr, flush=True)
    except OSError:  # the table is still wanted
        _abandon(sys.stderr)


def run(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    remarks.clear()
    try:
        try:
            _run_command(arguments)
        finally:
            sys.stdout.flush()
    except InputError as error:
        _tell(f"coexpath: {error}")
        return 2
    except MemoryError:
        _tell(f"coexpath: this {NO_MEMORY}")
        return 1
    except OSError as error:  # a file's errors have become InputErrors, so this is the output's
        _abandon(sys.stdout)
        if error.errno not in CLOSED_PIPE:
            _tell(f"coexpath: the output could not be written: {advice_for(error)}")
            return 2
    except KeyboardInterrupt:
        return 130
    return 0
