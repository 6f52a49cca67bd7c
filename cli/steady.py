"""coexpath steady"""

from argparse import ArgumentParser, Namespace

from analysis.steps.pathway import STEADY
from cli.intervene import add_model_options, pathway_computation
from cli.remarks import say
from models.monitor import Monitor
from models.table import Table


def add_options(parser: ArgumentParser) -> None:
    add_model_options(parser, "perturbation")


def run(options: Namespace, monitor: Monitor) -> Table:
    steady = pathway_computation(options, monitor).require(STEADY)
    say(steady.summary)
    return steady.table()
