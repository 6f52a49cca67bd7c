"""coexpath network"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from analysis.opening.lists import with_names
from analysis.steps.network import ANNOTATION
from cli.data_options import add_data_options, computation_from
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.errors import sentences
from models.formats.network import write_network
from models.formats.tables import write_table
from models.monitor import Monitor
from models.network_settings import CutSettings, EdgeSettings
from models.settings import GeneSettings
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)
    add_settings(parser, GeneSettings)
    add_settings(parser, EdgeSettings)
    add_settings(parser, CutSettings)
    parser.add_argument(
        "--published", action="store_true", help="the paper's method, on the values as measured"
    )
    parser.add_argument("--gene-list", type=Path, metavar="FILE", help="take these genes instead")
    parser.add_argument(
        "--regulators", type=Path, metavar="FILE", help="the genes that may be predictors"
    )
    parser.add_argument(
        "--out-hubs", type=Path, metavar="FILE", help="also write each gene's centralities"
    )
    parser.add_argument(
        "--out-modules", type=Path, metavar="FILE", help="also write each module's name and genes"
    )
    parser.epilog = "--out may also be a .sif or .graphml file."


def run(options: Namespace, monitor: Monitor) -> Table | None:
    work = computation_from(options, monitor)
    project = work.project.with_network_preset(options.published)
    project = replace(
        project,
        genes=settings_from(options, project.genes),
        edges=settings_from(options, project.edges),
        cut=settings_from(options, project.cut),
    )
    for field in ("gene_list", "regulators"):
        if path := getattr(options, field):
            project = with_names(project, path, monitor, field)
    work.project = project
    found = work.require(ANNOTATION)
    say("; ".join(found.network.funnel) + ".")
    say(sentences(found.finding, found.caution))
    if options.out_hubs:
        write_table(found.gene_table(), options.out_hubs)
    if options.out_modules:
        write_table(found.module_table(), options.out_modules)
    if options.out and options.out.suffix.lower() in (".sif", ".graphml"):
        write_network(found, options.out)
        return None
    return found.edge_table()
