"""Coexpath's entry point: a command name runs that batch command, and all else opens the window."""

import subprocess
import sys
from pathlib import Path


def main() -> int:
    # Our packages have everyday names, so they must come before any `models.py` of the user's.
    sys.path.insert(0, str(Path(__file__).parent))
    arguments = sys.argv[1:]
    from cli import COMMANDS

    # A bare word that names no file is a mistyped command, and gets the list of commands.
    if arguments and (
        arguments[0] in COMMANDS
        or arguments[0].startswith("-")
        or not (Path(arguments[0]).suffix or Path(arguments[0]).exists())
    ):
        from cli.dispatch import run

        return run(arguments)
    from gui.app import launch

    return launch([Path(argument) for argument in arguments])


if __name__ == "__main__":
    # In a checkout, a plain Python hands over to the environment that packaging/dev.py made.
    bin_folder = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
    python = Path(__file__).parent / ".venv" / bin_folder
    if sys.prefix == sys.base_prefix and python.exists():
        sys.exit(subprocess.call([python, *sys.argv]))
    sys.exit(main())
