"""Flags made from the declaration of a set of settings."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from models.settings import Settings


def add_settings(parser: ArgumentParser, kind: type[Settings], *names: str) -> None:
    for name in names or kind.specs():
        spec = kind.specs()[name]
        default = getattr(kind(), name)
        shown = spec.zero.lower() if spec.zero and not default else default
        parser.add_argument(
            "--" + name.replace("_", "-"),
            type=type(default),
            choices=list(spec.choices) or None,
            help=f"{spec.help} (default: {shown})".replace("%", "%%"),
        )


def settings_from[S: Settings](options: Namespace, base: S) -> S:
    given = {name: getattr(options, name, None) for name in base.specs()}
    return replace(base, **{name: value for name, value in given.items() if value is not None})
