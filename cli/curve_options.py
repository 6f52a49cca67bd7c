"""The options that choose the curve, for the commands on pairs."""

from argparse import ArgumentParser, Namespace

from cli.options import add_settings, settings_from
from models.coexpression_settings import PUBLISHED_CURVE, CurveSettings


def add_curve_options(parser: ArgumentParser) -> None:
    add_settings(parser, CurveSettings)
    parser.add_argument(
        "--published", action="store_true", help="the paper's method, on the values as measured"
    )


def curve_from(options: Namespace, papers_rule: bool) -> CurveSettings:
    """The paper's rules, and its M and k, mean the paper's curve unless a method is named."""
    shaped = options.interval is not None or options.order is not None
    return settings_from(options, PUBLISHED_CURVE if papers_rule or shaped else CurveSettings())
