"""coexpath pathway"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.opening.pathways import with_pathway
from cli.remarks import say
from models.formats.pathway import write_pathway
from models.formats.pathway.edge_list import edge_table
from models.monitor import Monitor
from models.project import Project
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a pathway in any format that Coexpath reads, or the id of one in the library, such as WP179",
    )
    parser.epilog = "The suffix of --out names the format: .tsv, .csv, .sif or .graphml."


def run(options: Namespace, monitor: Monitor) -> Table | None:
    keeps_places = options.out is not None and options.out.suffix.lower() == ".graphml"
    pathway = with_pathway(Project(), options.file, placed=keeps_places).pathway
    for message in (f"{pathway.name}: {pathway.size}.", *pathway.notes):
        say(message)
    if options.out is None:
        return edge_table(pathway)
    write_pathway(pathway, options.out)
    return None
