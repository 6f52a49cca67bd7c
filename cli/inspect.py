"""coexpath inspect"""

from argparse import ArgumentParser, Namespace

from analysis.preparation.account import decisions
from analysis.steps.data import PREPARE
from cli.data_options import add_data_options, computation_from
from models.errors import name_list
from models.monitor import Monitor
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_data_options(parser)


def run(options: Namespace, monitor: Monitor) -> Table | None:
    work = computation_from(options, monitor, tell=False)
    project = work.project
    data = work.require(PREPARE)
    print(*decisions(project.data, data), sep="\n")
    for item in project.data.inputs:
        if len(item.source.measures) > 1:
            print(f"Measures in {item.source.name}: {', '.join(item.source.measures)}")
    for column in project.sheet.columns:
        if project.sheet.divides(column, data.samples):
            sizes = project.sheet.sizes(column, data.samples).most_common()
            values = [f"{value[:50]} ({size})" for value, size in sizes]
            print(f"Sample column “{column}”: {name_list(values, 8)}")
    if project.grouping:
        print("Groups:", project.design.comparison)
    return data.table() if options.out else None
