"""coexpath targets"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from analysis.opening.lists import with_regulons
from analysis.steps.targets import ACTIVITIES, TARGETS
from cli.data_options import add_data_options, computation_from
from cli.design_options import require_groups
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.errors import sentences
from models.formats.tables import write_table
from models.monitor import Monitor
from models.settings import GeneSettings, TargetSettings
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)
    add_settings(parser, TargetSettings)
    add_settings(parser, GeneSettings, "trend")
    parser.add_argument(
        "--regulons", type=Path, metavar="FILE", help="your own: source, target and sign, or a GMT"
    )
    parser.add_argument(
        "--out-activities", type=Path, metavar="FILE", help="write every regulator's activities"
    )


def run(options: Namespace, monitor: Monitor) -> Table:
    require_groups(options)
    work = computation_from(options, monitor)
    if options.regulons:
        work.project = with_regulons(work.project, options.regulons)
    work.change(genes=settings_from(options, GeneSettings()))
    targets = work.require(TARGETS)
    if options.out_activities:
        write_table(work.require(ACTIVITIES).table(), options.out_activities, monitor)
    say(sentences(targets.finding, targets.caution))
    kept = targets.kept(settings_from(options, TargetSettings()))
    return targets.table().take(np.flatnonzero(kept))
