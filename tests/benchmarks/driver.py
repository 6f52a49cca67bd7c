"""Does the ranking find a planted driver? python3 packaging/dev.py bench driver"""

from dataclasses import replace

import numpy as np

from analysis.pathway.fitting import related
from analysis.steps.pathway import RANKING
from models.pathway import Edge, Node, Pathway
from models.samples import Grouping, Sheet
from models.settings import SimulationSettings
from tests.benchmarks.measure import project_of

GENES = [f"G{i}" for i in range(40)]
SITUATIONS = ("nothing else changes", "six minor inputs change too", "six end genes change more")


def planted(seed, situation, samples):
    """A linear model on a random pathway with ten inputs. The driver rises by 2 SD in the case."""
    rng = np.random.default_rng(seed)
    sources = [
        rng.choice(i, 1 + (rng.random() < 0.35), replace=False) if i >= 10 else []
        for i in range(40)
    ]
    edges = tuple(Edge(GENES[s], GENES[i], sign=0) for i, own in enumerate(sources) for s in own)
    pathway = Pathway("planted", tuple(map(Node, GENES)), edges)
    below = np.array([len(related(pathway, [gene], True)) - 1 for gene in GENES])
    driver, shifts = rng.choice(np.argsort(-below)[:4]), np.zeros(40)
    if situation == 1:
        shifts[np.argsort(below[:10])[:6]] = 2
    if situation == 2:
        shifts[rng.choice(np.flatnonzero(below == 0), 6, replace=False)] = 3
    shifts[driver] = 2
    case, values = np.arange(2 * samples) >= samples, np.zeros((40, 2 * samples))
    for i, own in enumerate(sources):
        inherited = 0.8 * rng.choice([-1, 1], len(own)) @ values[own] / max(len(own), 1) ** 0.5
        values[i] = (
            inherited + rng.normal(size=2 * samples) * (0.6 if len(own) else 1) + shifts[i] * case
        )
    project = project_of(values)
    sheet = Sheet({"g": {s: "ab"[int(c)] for s, c in zip(project.data.samples, case, strict=True)}})
    return GENES[driver], replace(
        project, sheet=sheet, grouping=Grouping("g", "a", "b")
    ).with_pathway(pathway)


def in_top_three(driver, project, score):
    """Whether the score finds it, and whether the t-test does."""
    project = project.with_pathway_preset(score == "reach")
    ranking = RANKING.run(replace(project, simulation=SimulationSettings(score, max_genes=1)))[0]
    genes = dict.fromkeys(
        gene for row in range(len(ranking.pushes)) for gene, _ in ranking.pushed(row)
    )
    return driver in list(genes)[:3], ranking.t_ranks[ranking.genes.index(driver)] <= 3


def run():
    print("| Of 40 runs | Samples a group | Default | Reach | t-test |")
    for situation, name in enumerate(SITUATIONS):
        for samples in (15, 30, 60):
            cases = [planted(seed, situation, samples) for seed in range(40)]
            (default, test), (reach, _) = (
                np.sum([in_top_three(*c, score) for c in cases], axis=0)
                for score in ("auto", "reach")
            )
            print(f"| {name} | {samples} | {default} | {reach} | {test} |", flush=True)
