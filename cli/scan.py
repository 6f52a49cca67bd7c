"""coexpath scan"""

from argparse import ArgumentParser, Namespace

import numpy as np

from analysis.coexpression.scan import detailed
from analysis.steps.coexpression import GENE_SCAN, GENOME_SCAN
from cli.data_options import add_data_options, computation_from
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.coexpression_settings import CurveSettings, ScanSettings
from models.errors import InputError
from models.monitor import Monitor
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument(
        "--gene", metavar="G", help="one gene against all others (default: all pairs)"
    )
    add_settings(parser, ScanSettings)
    add_settings(parser, CurveSettings)
    parser.add_argument(
        "--p-values",
        action="store_true",
        help="add robust CoDs and adjusted P-values, which take longer",
    )


def run(options: Namespace, monitor: Monitor) -> Table:
    curve = settings_from(options, CurveSettings())
    settings = settings_from(options, ScanSettings())
    if options.gene and settings.by != "cod":
        raise InputError("One gene's partners are ranked by CoD. Leave out --by, or --gene.")
    work = computation_from(options, monitor)
    work.change(curve=curve, scan=settings, scanned_gene=options.gene or "")
    step = GENE_SCAN if options.gene else GENOME_SCAN
    scan = work.require(step)
    rows = np.arange(len(scan.pairs))[: options.top]
    say(scan.summary)
    if options.p_values:
        scan = detailed(work, step, rows) or scan
    return scan.table(options.p_values).take(rows)
