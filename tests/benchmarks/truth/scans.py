"""Do the best pairs of 80 lung tumours hold in the other 395? python -m tests.benchmarks.truth.scans"""

from dataclasses import replace

import numpy as np
from scipy import stats
from scipy.interpolate import BSpline

from analysis.steps.coexpression import GENOME_SCAN
from analysis.steps.data import PREPARE
from models.coexpression_settings import PUBLISHED_CURVE, CurveSettings, ScanSettings
from tests.benchmarks.measure import project_of
from tests.benchmarks.truth.cohorts import TRUTH
from tests.helpers import opened

DRAWS = 5


def explained(design, y):
    return 1 - np.var(y - design @ np.linalg.lstsq(design, y)[0]) / np.var(y)


def holding(values, pairs):
    """How many have a spline R² of 0.1, and how many of those beat the line by 0.02."""
    related = curved = 0
    for x, y in values[pairs]:
        ranks = (stats.rankdata(x) - 0.5) / len(x)
        r2 = explained(BSpline([0, 0, 0, 0.25, 0.5, 0.75, 1, 1, 1], np.eye(6), 2)(ranks), y)
        related += r2 >= 0.1
        curved += r2 >= max(0.1, explained(np.vander(x, 2), y) + 0.02)
    return related, curved


def run():
    values = PREPARE.run(opened(TRUTH / "tcga_luad.tsv.gz")).values
    print(f"\n| Best 100 pairs, {DRAWS} draws | Related in the others | And curved there |")
    print("|---|---|---|")
    for by in ("cod", "nonlinear"):
        for name, curve in (("default", CurveSettings()), ("as published", PUBLISHED_CURVE)):
            found = []
            for seed in range(DRAWS):
                drawn = np.random.default_rng(seed).permutation(values.shape[1])
                project = project_of(values[:, drawn[:80]])
                scan = GENOME_SCAN.run(
                    replace(project, curve=curve, scan=ScanSettings(by, top=100))
                )
                rows = np.array([int(gene[1:]) for gene in scan.genes])
                found.append(holding(values[:, drawn[80:]], rows[scan.pairs]))
            related, curved = (", ".join(map(str, counts)) for counts in zip(*found, strict=True))
            print(f"| By {by}, {name} | {related} | {curved} |", flush=True)


if __name__ == "__main__":
    run()
