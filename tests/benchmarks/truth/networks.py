"""Edges against gene sets and known regulons: python -m tests.benchmarks.truth.networks"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import vstack

from analysis.genes.sets import _measured, bundled_collection
from analysis.results import Computation
from analysis.steps.data import PREPARE
from analysis.steps.network import EDGE_SCORES
from models.network_settings import EdgeSettings
from models.settings import GeneSettings
from tests.benchmarks.measure import best, project_of, seconds, timed_step
from tests.benchmarks.truth.cohorts import cohort, comparisons
from tests.helpers import OUTSIDE

GOLD = OUTSIDE / "gold"
FAMILIES = re.compile(r"M?RP[LS]|HIST|H[1234][ABC-]|HLA", re.IGNORECASE)  # they would win trivially
COLLECTIONS = ("go_biological_process", "wikipathways", "reactome")
DRAWS = 3


def within_one_set(work, hidden_factors):
    """The share of the 1,000 best edges among 4,000 drawn genes that a set of up to 100 holds."""
    data = work.require(PREPARE)
    everyone = np.ones(len(data.genes), bool)
    sets = vstack([_measured(data, c, bundled_collection(c), everyone) for c in COLLECTIONS])
    sizes = np.concatenate([bundled_collection(c).members.sum(axis=1) for c in COLLECTIONS])
    sets_of = sets[np.flatnonzero(sizes <= 100)].T.tocsr()
    genes = [gene for gene in data.genes if not FAMILIES.match(gene)]
    shares = []
    for seed in range(DRAWS):
        drawn = tuple(np.random.default_rng(seed).choice(genes, 4000, replace=False).tolist())
        edges = EdgeSettings(hidden_factors=hidden_factors)
        project = replace(work.project, gene_list=drawn, edges=edges)
        scores = Computation(project, work.results).require(EDGE_SCORES)
        first, second = scores.selection.rows[scores.pairs[:1000]].T
        shares.append(np.mean(sets_of[first].multiply(sets_of[second]).sum(axis=1) > 0))
    return np.mean(shares), scores.damping


def ecoli(name):
    """The project, and which of regulators x genes are true."""
    matrix = pd.read_csv(GOLD / name / "matrix.tsv.gz", sep="\t", index_col=0)
    gold = pd.read_csv(GOLD / name / "gold.tsv.gz", sep="\t")
    gold = gold[gold["true"] == 1] if "true" in gold else gold
    row = {gene: i for i, gene in enumerate(matrix.index)}
    truth = np.zeros((len(row), len(row)), bool)
    for source, target in zip(gold["regulator"], gold["target"], strict=True):
        if source in row and target in row and source != target:
            truth[row[source], row[target]] = True
    listed = [row[g] for g in (GOLD / name / "regulators.txt").read_text().split() if g in row]
    project = replace(project_of(matrix.to_numpy()), regulators=tuple(f"G{i}" for i in listed))
    return project, truth


def dream4(number):
    path = GOLD / f"dream4/insilico_size100_{number}_multifactorial.tsv"
    values = pd.read_csv(path, sep="\t").to_numpy().T.copy()
    truth = np.zeros((100, 100), bool)
    path = GOLD / f"dream4/DREAM4_GoldStandard_InSilico_Size100_multifactorial_{number}.tsv"
    for line in path.read_text().splitlines():
        source, target, real = line.split()
        truth[int(source[1:]) - 1, int(target[1:]) - 1] = real == "1"
    return project_of(values), truth


def scored(project, method, hidden_factors="damp"):
    edges = EdgeSettings(method, hidden_factors=hidden_factors)
    return replace(project, genes=GeneSettings(most=0), edges=edges)


def aupr(project, truth, both_ways=True):
    """Over all pairs from a regulator. The edge table has the weaker way as `reverse_weight`."""
    scores = EDGE_SCORES.run(project)
    rows = np.array([int(gene[1:]) for gene in scores.selection.genes])
    weights = np.zeros(truth.shape)
    first, second = rows[scores.pairs].T
    weights[first, second] = scores.weights
    if both_ways:
        weights[second, first] = scores.reverse
    sources = [int(gene[1:]) for gene in project.regulators] or slice(None)
    hits = truth[sources].ravel()[np.argsort(-weights[sources].ravel(), kind="stable")]
    return (np.cumsum(hits) / np.arange(1, hits.size + 1))[hits].mean()


def forest_seconds(project, trees):
    """GENIE3 for all targets on two cores, from the time of four of them on one."""
    try:
        from sklearn.ensemble import RandomForestRegressor
    except ImportError:
        return None
    values = project.data.inputs[0].source.values
    sources = [int(gene[1:]) for gene in project.regulators] or slice(None, -4)
    forest = RandomForestRegressor(trees, max_features="sqrt")
    four = best(lambda: [forest.fit(values[sources].T, target) for target in values[-4:]], 1)
    return four / 4 * len(values) / 2


def regulons():
    print("\n| AUPR | dream5_ecoli | precise_ecoli | DREAM4, 1 to 3 (each pair one way only) |")
    print("|---|---|---|---|")
    real = [ecoli(name) for name in ("dream5_ecoli", "precise_ecoli")]
    simulated = [dream4(number) for number in (1, 2, 3)]
    for method in ("pearson", "forward", "predictors"):
        for factors in ("keep", "damp"):
            cells = [f"{aupr(scored(p, method, factors), truth):.3f}" for p, truth in real]
            both, once = (
                np.mean([aupr(scored(p, method, factors), t, ways) for p, t in simulated])
                for ways in (True, False)
            )
            print(
                f"| {method}, {factors} | {' | '.join(cells)} | {both:.3f} ({once:.3f}) |",
                flush=True,
            )
    project = scored(real[0][0], "predictors")
    ours, forests = timed_step(EDGE_SCORES, project), forest_seconds(project, 100)
    against = f"; forests of 100 trees {seconds(forests)}, {forests / ours:.0f}×" if forests else ""
    print(
        f"\nSeveral predictors on dream5_ecoli, with its null and layout: {seconds(ours)}{against}"
    )


def gene_sets():
    print(
        "\n| Cohort | Strongest factor | Edges within one gene set, as measured | Damped | Ratio |"
    )
    print("|---|---|---|---|---|")
    for name in comparisons().drop_duplicates("matrix").index:
        work = cohort(name)
        if len(work.project.design.samples) >= 12:  # fewer are never damped
            kept, _ = within_one_set(work, "keep")
            damped, damping = within_one_set(work, "damp")
            factor = f"{damping.largest_share:.0%}" if damping else "harmless"
            print(
                f"| {name} | {factor} | {kept:.3f} | {damped:.3f} | {damped / kept:.2f} |",
                flush=True,
            )


def run():
    regulons()
    gene_sets()


if __name__ == "__main__":
    run()
