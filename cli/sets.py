"""coexpath sets"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.opening.lists import with_gene_sets
from analysis.steps.genes import SET_TEST
from cli.data_options import add_data_options, computation_from
from cli.design_options import require_groups
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.errors import sentences
from models.monitor import Monitor
from models.settings import GeneSettings, SetSettings
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)
    add_settings(parser, SetSettings)
    add_settings(parser, GeneSettings, "trend")
    parser.add_argument("--gene-sets", type=Path, metavar="FILE", help="a GMT file of your own")


def run(options: Namespace, monitor: Monitor) -> Table:
    require_groups(options)
    work = computation_from(options, monitor)
    if options.gene_sets:
        work.project = with_gene_sets(work.project, options.gene_sets)
    work.change(
        sets=settings_from(options, SetSettings()), genes=settings_from(options, GeneSettings())
    )
    test = work.require(SET_TEST)
    say(sentences(test.finding, test.mix_of_cells))
    return test.table()
