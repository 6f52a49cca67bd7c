from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.network.edges import weigh
from analysis.steps.network import NETWORK
from models.monitor import SILENT
from models.network_settings import EdgeSettings
from models.settings import GeneSettings
from tests.benchmarks.measure import best, project_of, report, simulated, timed_step
from tests.helpers import OUTSIDE

DREAM = OUTSIDE / "gold/dream4"


def dream(number):
    values = (
        pd.read_csv(DREAM / f"insilico_size100_{number}_multifactorial.tsv", sep="\t")
        .to_numpy()
        .T.copy()
    )
    truth = np.zeros((100, 100), bool)
    for line in (
        (DREAM / f"DREAM4_GoldStandard_InSilico_Size100_multifactorial_{number}.tsv")
        .read_text()
        .splitlines()
    ):
        source, target, real = line.split()
        truth[int(source[1:]) - 1, int(target[1:]) - 1] = real == "1"
    return values, truth


def infer(values):
    return weigh(values, "predictors", np.arange(len(values)), 0, SILENT)[0]


def aupr(weights, truth):
    hits = truth.ravel()[np.argsort(-weights.ravel(), kind="stable")]
    return (np.cumsum(hits) / np.arange(1, hits.size + 1))[hits].mean()


def forest_seconds(values):
    """GENIE3 for all targets, from the time of two of them on two cores."""
    try:
        from sklearn.ensemble import RandomForestRegressor
    except ImportError:
        return None
    forest = RandomForestRegressor(1000, max_features="sqrt")
    return best(lambda: forest.fit(values[1:].T, values[0]), 2) * len(values) / 2


def run():
    project = project_of(simulated(20_000, 128))
    if DREAM.exists():
        score = np.mean([aupr(infer(values), truth) for values, truth in map(dream, (1, 2, 3))])
        values = dream(1)[0]
        note = f"; mean AUPR {score:.3f} on networks 1 to 3"
        report(
            "Several predictors, DREAM4",
            best(lambda: infer(values)),
            "GENIE3 forests, from one target",
            forest_seconds(values),
            note,
        )
    large = replace(project, genes=GeneSettings(most=2000), edges=EdgeSettings("predictors"))
    report(
        "Several predictors, 2,000 × 128, with its null and layout",
        timed_step(NETWORK, large, 1),
    )
