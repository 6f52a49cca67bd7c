from dataclasses import replace

from analysis.steps.network import EDGE_SCORES, NETWORK
from models.network_settings import EdgeSettings
from models.settings import GeneSettings
from tests.benchmarks.measure import project_of, report, simulated, timed_step
from tests.benchmarks.truth.networks import GOLD, dream4, ecoli, forest_seconds, scored


def run():
    if GOLD.exists():
        for name, project, trees in (
            ("DREAM4", dream4(1)[0], 1000),
            ("dream5_ecoli", ecoli("dream5_ecoli")[0], 100),
        ):
            report(
                f"Several predictors, {name}, with its null and layout",
                timed_step(EDGE_SCORES, scored(project, "predictors")),
                f"GENIE3 forests of {trees} trees, from four targets",
                forest_seconds(project, trees),
            )
    project = project_of(simulated(20_000, 128))
    large = replace(project, genes=GeneSettings(most=2000), edges=EdgeSettings("predictors"))
    report("The same, 2,000 × 128", timed_step(NETWORK, large, 1))
