"""coexpath genes"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from analysis.steps.network import GENE_TEST
from cli.data_options import add_data_options, computation_from
from cli.options import add_settings, settings_from
from models.errors import InputError
from models.monitor import Monitor
from models.names import match_name
from models.project import Project
from models.settings import GeneSettings
from models.table import Table


def add_options(parser: ArgumentParser, names: tuple[str, ...] = ("test",)) -> None:
    add_data_options(parser)
    add_settings(parser, GeneSettings, *names)
    parser.add_argument(
        "--allow-for", metavar="COLUMN", help="a batch or patient column for the moderated test"
    )


def with_gene_options(project: Project, options: Namespace) -> Project:
    settings = settings_from(options, project.genes)
    if options.allow_for and settings.test != "moderated":
        raise InputError("Only the moderated test can allow for a column.")
    column = (
        match_name(options.allow_for, list(project.sheet.columns), "sample column")
        if options.allow_for
        else ""
    )
    return replace(project, genes=settings, covariate=column)


def run(options: Namespace, monitor: Monitor) -> Table:
    if not options.groups:
        raise InputError("Name the two groups to compare with --groups.")
    work = computation_from(options, monitor)
    work.project = with_gene_options(work.project, options)
    return work.require(GENE_TEST).table()
