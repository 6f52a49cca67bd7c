"""coexpath genes"""

from argparse import ArgumentParser, Namespace

from analysis.steps.genes import GENE_TEST
from cli.data_options import add_data_options, computation_from
from cli.design_options import require_groups
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.monitor import Monitor
from models.settings import GeneSettings
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)
    add_settings(parser, GeneSettings, "test", "trend")


def run(options: Namespace, monitor: Monitor) -> Table:
    require_groups(options)
    work = computation_from(options, monitor)
    work.change(genes=settings_from(options, GeneSettings()))
    test = work.require(GENE_TEST)
    say(test.finding(work.project.genes, work.project.design))
    return test.table()
