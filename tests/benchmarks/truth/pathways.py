"""Where each known cause ranks among the single pushes of real pathways that hold it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from analysis.library.opening import library_pathways
from analysis.pathway.fitting import bypassed, matched
from analysis.results import Computation
from analysis.steps.data import PREPARE
from analysis.steps.genes import GENE_TEST
from analysis.steps.pathway import RANKING, SINGLES, VERDICT
from analysis.steps.targets import ACTIVITIES, TARGETS
from models.pathway import Edge, Node, Pathway, joined
from tests.benchmarks.truth.cohorts import TRUTH, cohort, comparisons, known_causes, shuffled
from tests.benchmarks.truth.pairs import lung
from tests.benchmarks.truth.targets import rank_of

SIGNS = {"+": 1, "-": -1, "?": 0}
SHUFFLED = ("all_BCR_ABL", "cptac_ucec_TP53", "airway_dex", "emt_tgfb_foroutan", "nci60_TP53")


@cache
def _edges():
    return pd.read_csv(TRUTH / "pathway_edges.tsv.gz", sep="\t", dtype=str, keep_default_na=False)


def with_edges_of(work, name):
    rows = _edges()[_edges().pathway == name]
    edges = joined(Edge(row.source, row.target, SIGNS[row.sign]) for row in rows.itertuples())
    nodes = tuple(map(Node, sorted({gene for edge in edges for gene in edge.ends})))
    data = work.require(PREPARE)
    pathway = matched(Pathway(name, nodes, edges), data)
    pathway = bypassed(pathway, set(pathway.genes).difference(data.genes))
    work.require(ACTIVITIES), work.require(GENE_TEST)
    return Computation(work.project.with_new_pathway(pathway), work.results)


def cases():
    for name, causes in known_causes().items():
        if pathways := comparisons().loc[name, "pathways"]:
            work = cohort(name)
            for pathway in pathways.split(","):
                yield name, causes, with_edges_of(work, pathway)


def push_rank(causes, rankings):
    """A push counts if it goes against the cause. Rows that tie share the worst of their places."""
    if rankings is None:
        return np.inf
    ranking = rankings[0]
    rows = np.flatnonzero(ranking.sizes == 1)
    genes, levels = np.divmod(ranking.pushes[rows, 0], 3)
    ways = ranking.route.start[genes] - (levels - 1)
    rank = rank_of(causes, [ranking.genes[gene] for gene in genes], ways)
    merit = np.nan_to_num(ranking.merit[rows], nan=-np.inf)
    return np.count_nonzero(merit >= merit[rank - 1] - 1e-9) if rank <= len(rows) else np.inf


def _among(work, causes, genes, values):
    drawn = set(work.project.pathway.genes)
    kept = [i for i, gene in enumerate(genes) if gene in drawn]
    return rank_of(causes, [genes[i] for i in kept], values[kept])


def _published(work, score):
    project = work.project.with_pathway_preset(True)
    project = replace(project, simulation=replace(project.simulation, score=score, max_genes=1))
    return Computation(project, work.results).result(RANKING)


def search_recall(work, pathways=30):
    """For pathways that are small enough to enumerate: how many of the best ten the search finds."""
    found = []
    for _, pathway in library_pathways(work):
        if len(found) < pathways and 18 <= len(pathway.nodes) <= 28:
            project = work.project.with_new_pathway(pathway)
            full = replace(project, simulation=replace(project.simulation, search="full"))
            searched, whole = (
                Computation(p, work.results).result(RANKING) for p in (project, full)
            )
            if searched and whole and not searched[0].complete:
                found.append([_among_searched(searched[0], whole[0], size) for size in (2, 3)])
    return np.array(found)


def _among_searched(searched, whole, size):
    best = np.flatnonzero(whole.drivers & (whole.sizes == size))[:10]
    return 10 - sum(searched.row_of(whole.pushed(row)) < 0 for row in best)


def search():
    work = lung()
    work.require(ACTIVITIES), work.require(GENE_TEST)
    found = search_recall(work)
    print(
        f"\n| The search, on {len(found)} pathways | Found of the best ten | Least | With 9 or more |"
    )
    print("|---|---|---|---|")
    for name, own in zip(("Pairs", "Triples"), found.T, strict=True):
        print(f"| {name} | {own.mean():.1f} | {own.min()} | {np.sum(own >= 9)} |", flush=True)


def run():
    search()
    ranks = []
    for _, causes, work in cases():
        test, targets = work.require(GENE_TEST), work.require(TARGETS)
        order = test.by_evidence()
        ranks.append(
            {
                "The default": push_rank(causes, work.result(SINGLES)),
                "Targets alone": _among(work, causes, targets.genes, targets.activity),
                "Moderated t": _among(work, causes, [test.genes[i] for i in order], test.t[order]),
                "As published, Reach": push_rank(causes, _published(work, "reach")),
                "As published, Recovery": push_rank(causes, _published(work, "recovery")),
            }
        )
    print(f"\n| Ranking | Cause first, of {len(ranks)} | Among the first three |\n|---|---|---|")
    for name, own in pd.DataFrame(ranks).items():
        print(f"| {name} | {(own == 1).mean():.0%} | {(own <= 3).mean():.0%} |", flush=True)
    print("\n| Cohort | Pathway | Verdict | Shuffled verdicts of 100 that claim a finding |")
    print("|---|---|---|---|")
    for name in SHUFFLED:
        pathway = comparisons().loc[name, "pathways"].split(",")[0]
        work = with_edges_of(cohort(name), pathway)
        verdicts = (other.result(VERDICT) for other in shuffled(work, 100))
        false = sum(bool(verdict and verdict.found) for verdict in verdicts)
        found = "a finding" if work.require(VERDICT).found else "none"
        print(f"| {name} | {pathway} | {found} | {false} |", flush=True)
