import numpy as np
import pandas as pd

from analysis.results import Computation
from analysis.stats import standardised
from analysis.steps.data import PREPARE
from analysis.steps.targets import TARGETS
from analysis.targets.footprints import COMPLEXES, measured_footprints, ulm, weight_matrix
from models.formats import knowledge
from tests.benchmarks.genes import two_groups
from tests.benchmarks.measure import best, optional, report, timed_step


def run():
    project = two_groups(20_000, 100)
    report("Targets, with 1,000 relabellings, 20,000 × 100", timed_step(TARGETS, project))
    data = Computation(project).require(PREPARE)
    z = standardised(data.values)

    def ours():
        footprints = measured_footprints(data, np.ones(len(z), bool), None)
        return footprints.names, ulm(weight_matrix(footprints, len(z)), z)

    peer, note = None, ""
    if decoupler := optional("decoupler"):
        net = pd.DataFrame(knowledge.regulons(), columns=["source", "target", "weight"])
        net = net[~net.source.isin(COMPLEXES)]
        for end in ("source", "target"):  # it knows no old symbols, so it gets the data's
            net[end] = [
                g if (r := data.index.find_human(g)) is None else data.genes[r] for g in net[end]
            ]
        net = net[net.source != net.target].drop_duplicates(["source", "target"], keep="last")
        frame = pd.DataFrame(z.T, data.samples, data.genes)
        theirs = decoupler.mt.ulm(frame, net)[0].T
        peer = best(lambda: decoupler.mt.ulm(frame, net))
        mine = pd.DataFrame(ours()[1], ours()[0], data.samples)
        shared = mine[~mine.index.duplicated()].sub(theirs).dropna()
        note = f"; {len(shared)} regulons differ by {shared.abs().max().max():.0e} at most"
    report("Regulon scores of 100 samples", best(ours), "decoupler's `ulm`", peer, note)
