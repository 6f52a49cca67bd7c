"""Compile the kernels, or load them from the cache, before they are first needed."""

from dataclasses import replace
from importlib import import_module

import numpy as np

from analysis.genes.sets import bundled_collection
from analysis.pathway import joins, recovery, simulate, steady
from analysis.pathway.orders import Plan
from analysis.pathway.reach import Chain, Unrolled
from analysis.steps.coexpression import CALLS, CURVES, GENOME_SCAN, PAIR_TEST
from analysis.steps.network import SHAPE
from analysis.steps.pathway import TABLES
from models.coexpression_settings import PUBLISHED_CURVE, CallSettings, CurveSettings, ScanSettings
from models.expression import Dataset, Input, Source
from models.genes import load_names
from models.monitor import Monitor
from models.network_settings import EdgeSettings
from models.pathway import Edge, Node, Pathway
from models.project import PairList, Project
from models.samples import Grouping, Sheet
from models.settings import COLLECTIONS, OWN_SETS


def warm_up(monitor: Monitor) -> None:
    import_module("pandas")
    import_module("analysis.opening.dropped")
    import_module("analysis.pathway.layout")
    load_names()
    for name in COLLECTIONS.keys() - {OWN_SETS}:
        monitor.check()
        bundled_collection(name)
    for samples in (7, 14):  # the first is enumerated, the second counted and split
        values = np.arange(samples) + np.sin(np.arange(3 * samples)).reshape(3, samples) / 2
        source = Source("", ("A", "B", "C"), tuple(map(str, range(samples))), values)
        project = Project(Dataset((Input(source),)), pair=("A", "B"), curve=PUBLISHED_CURVE)
        for step in (CURVES, PAIR_TEST):
            monitor.check()
            step.run(project, monitor)
    halves = dict(zip(source.samples, "ab" * 7, strict=True))
    project = replace(
        project,
        sheet=Sheet({"": halves}),
        grouping=Grouping("", "a", "b"),
        pair_list=PairList("", (project.pair,)),
    )
    for method, rule, ranking, by in (
        ("fitted", "curves", "evidence", "cod"),
        ("fitted", "curves", "evidence", "difference"),
        ("fitted", "fdr", "cod", "cod"),
        ("cod-b", "fdr", "cod", "cod"),
    ):
        project = replace(
            project,
            curve=CurveSettings(method),
            calling=CallSettings(0, 0, 0, 1, rule),
            scan=ScanSettings(by, rule=ranking),
        )
        for long_step in (CALLS, GENOME_SCAN):
            monitor.check()
            long_step.run(project, monitor)
    network = replace(project, gene_list=source.ids, edges=EdgeSettings("predictors"))
    SHAPE.run(network, monitor)
    loop = Pathway(nodes=tuple(map(Node, "ABC")), edges=(Edge("A", "B"),))
    chain = Chain(TABLES.run(project.with_pathway(loop)).tables, 0.5)
    Unrolled(chain, 2, np.ones(3, bool)).towards(np.ones(3, int), monitor)(
        np.zeros((1, 3), int), monitor
    )
    joins.for_pushes([(0,), (0,)], Plan((0,), 1, joins.WORTH_ANNEALING), [(), ()])
    steady.simulated(chain, 0, monitor)
    recovery.held_runs(
        simulate.pack(chain), np.ones(3, int), np.array([0]), [(1, np.ones(3))], 2, 0
    )


if __name__ == "__main__":
    warm_up(Monitor())
