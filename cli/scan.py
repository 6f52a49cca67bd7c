"""coexpath scan"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from analysis.coexpression.details import detailed
from analysis.steps.coexpression import GENE_SCAN, GENOME_SCAN
from cli.curve_options import add_curve_options, curve_from
from cli.data_options import add_data_options, computation_from
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.coexpression_settings import ScanSettings
from models.errors import InputError
from models.formats.tables import write_table
from models.monitor import Monitor
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument(
        "--gene", metavar="G", help="one gene against all others (default: all pairs)"
    )
    add_settings(parser, ScanSettings)
    add_curve_options(parser)
    parser.add_argument(
        "--p-values",
        action="store_true",
        help="add robust CoDs and Bonferroni's adjusted P, which take longer",
    )
    parser.add_argument(
        "--out-genes",
        type=Path,
        metavar="FILE",
        help="also write each gene's number of pairs that beat chance",
    )


def run(options: Namespace, monitor: Monitor) -> Table:
    settings = ScanSettings(rule="cod") if options.published else ScanSettings()
    settings = settings_from(options, settings)
    curve = curve_from(options, papers_rule=settings.rule == "cod")
    if options.out_genes and not (curve.fitted and settings.rule == "evidence"):
        raise InputError("--out-genes needs a scan that ranks by evidence, with the fitted CoD.")
    work = computation_from(options, monitor)
    work.change(curve=curve, scan=settings, scanned_gene=options.gene or "")
    step = GENE_SCAN if options.gene else GENOME_SCAN
    scan = work.require(step)
    rows = np.arange(len(scan.pairs))[: options.top]
    say(scan.caution)
    say(scan.finding)
    if options.out_genes:
        write_table(scan.gene_table(), options.out_genes)
    if options.p_values:
        scan = detailed(work, step, rows) or scan
    return scan.table(options.p_values).take(rows)
