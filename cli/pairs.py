"""coexpath pairs"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.opening.lists import with_pairs
from analysis.steps.coexpression import CALLS
from cli.curve_options import add_curve_options, curve_from
from cli.data_options import add_data_options, computation_from
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.coexpression_settings import CallSettings
from models.errors import name_list, sentences
from models.formats.tables import write_table
from models.monitor import Monitor
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument(
        "--pairs",
        type=Path,
        metavar="FILE",
        help="a predictor and a target on each line (default: the bundled ligands and receptors)",
    )
    add_curve_options(parser)
    add_settings(parser, CallSettings)
    parser.add_argument(
        "--out-unmeasured", type=Path, metavar="FILE", help="list the pairs that the data lacks"
    )


def run(options: Namespace, monitor: Monitor) -> Table:
    calling = CallSettings(rule="published") if options.published else CallSettings()
    calling = settings_from(options, calling)
    curve = curve_from(options, papers_rule=options.published or not calling.by.compares_curves)
    work = computation_from(options, monitor)
    work.change(curve=curve, calling=calling)
    if options.pairs:
        work.project = with_pairs(work.project, options.pairs)
    calls = work.require(CALLS)
    say(calls.screen.coverage)
    if options.out_unmeasured:
        write_table(calls.screen.unmeasured_table(), options.out_unmeasured)
    elif calls.screen.unmeasured:
        say(f"Not measured: {name_list([f'{a}–{b}' for a, b, _ in calls.screen.unmeasured])}.")
    say("; ".join(calls.counts()) + ".")
    say(sentences(calls.finding, calls.caution))
    return calls.table()
