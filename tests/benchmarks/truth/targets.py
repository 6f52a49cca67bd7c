"""Where each known cause ranks among all genes, beside what a user would try instead."""

from collections import Counter
from unittest.mock import patch

import numpy as np
import pandas as pd

from analysis.steps.data import PREPARE, STUDY
from analysis.steps.genes import GENE_TEST
from analysis.steps.targets import TARGETS
from analysis.targets import ranking, scores
from analysis.targets.footprints import COMPLEXES
from models.formats import knowledge
from models.monitor import SILENT
from models.results.targets import STRONG
from tests.benchmarks.measure import optional
from tests.benchmarks.truth.cohorts import cohort, comparisons, known_causes, shuffled

UNRANKED = 20_000
SHUFFLED = ("tcga_luad_paired", "ra_GSE55457", "all_BCR_ABL", "cptac_ucec_TP53", "airway_dex")
# What was added to the plain sum of three sources, and the setting that takes each away again.
CHANGES = {
    "Damping the patterns within the groups": (scores, "DAMP_FROM", 1.0),
    "Extreme genes are pulled in": (scores, "PULLED_FROM", 1.0),
    "Shared targets weigh less": (scores, "SHARED_POWER", 0.0),
    "mRNA counts for more in a known regulator": (scores, "BYSTANDER_SPEAKS", 0.3),
    "Relabelling comes first in the order": (ranking, "NEEDS", {STRONG: (np.inf, 0.05)}),
}


def rank_of(causes, genes, ways):
    """Without `ways`, either direction counts."""
    places = (
        place + 1
        for place, gene in enumerate(genes)
        if gene in causes and (ways is None or ways[place] * causes[gene] > 0)
    )
    return next(places, UNRANKED)


def _by_size(causes, values):
    order = values.abs().sort_values(ascending=False, kind="stable").index
    return rank_of(causes, order, values[order].to_numpy())


def _by_decoupler(work, causes):
    decoupler = optional("decoupler")
    if decoupler is None:
        return np.nan
    data, t = work.require(PREPARE), work.require(GENE_TEST).t
    symbols = [data.index.human_symbol(row) for row in range(len(t))]
    values = pd.Series(t, symbols).drop("", errors="ignore").dropna()
    net = pd.DataFrame(knowledge.regulons(), columns=["source", "target", "weight"])
    found = decoupler.mt.ulm(values.to_frame().T, net, tmin=5)[0].iloc[0]
    return _by_size(
        {symbols[data.index.find(g)] if data.index.find(g) else g: w for g, w in causes.items()},
        found,
    )


def _by_fame(work, causes):
    """By the number of published links that a gene has, whatever the data."""
    index = work.require(PREPARE).index
    fame = Counter(source for source, _, _ in knowledge.regulons() if source not in COMPLEXES)
    human = {index.human_symbol(index.find(g)) if index.find(g) else g for g in causes}
    return rank_of(human, [gene for gene, _ in fame.most_common()], None)


def _ours(work, causes):
    targets = ranking.rank_targets(work.require(STUDY), "auto", None, 0, SILENT)
    return rank_of(causes, targets.genes, targets.activity)


def _print_changes(works, ranks):
    print(
        "\n| Change | First ten without it | Gain in mean log10 rank | Its range, a cohort left out |"
    )
    print("|---|---|---|---|")
    cohorts = comparisons()["matrix"][ranks.index]
    for change, (module, name, value) in CHANGES.items():
        with patch.object(module, name, value):
            without = pd.Series({n: _ours(works[n], c) for n, c in known_causes().items()})
        gain = np.log10(without.clip(upper=1000)) - np.log10(ranks.clip(upper=1000))
        left_out = [gain[cohorts != one].mean() for one in cohorts.unique()]
        hits = (ranks <= 10).astype(int) - (without <= 10)
        gained = [hits[cohorts != one].sum() for one in cohorts.unique()]
        print(
            f"| {change} | {(without <= 10).sum()} | {gain.mean():.3f} | {min(left_out):.3f} to "
            f"{max(left_out):.3f}; {min(gained)} to {max(gained)} hits |",
            flush=True,
        )


def run():
    print("\n| Comparison | Cause | Targets | Its evidence | Moderated t | decoupleR | Fame |")
    print("|---|---|---|---|---|---|---|")
    works = {name: cohort(name) for name in known_causes()}
    ranks = {}
    for name, causes in known_causes().items():
        work = works[name]
        targets, test = work.require(TARGETS), work.require(GENE_TEST)
        ours = rank_of(causes, targets.genes, targets.activity)
        by_t = _by_size(causes, pd.Series(test.t, test.genes).dropna())
        ranks[name] = ours, by_t, _by_decoupler(work, causes), _by_fame(work, causes)
        cells = [f"{rank:,.0f}" if rank < UNRANKED else "–" for rank in ranks[name]]
        cells.insert(1, targets.table()["evidence"].shown(ours - 1) if ours < UNRANKED else "–")
        print(f"| {name} | {', '.join(causes)} | {' | '.join(cells)} |", flush=True)
    table = pd.DataFrame(ranks).T
    hits = [str(number) for number in (table <= 10).sum()]
    print(f"| Among the first ten, of {len(table)} | | {hits[0]} | | {' | '.join(hits[1:])} |")
    _print_changes(works, table[0])
    print("\n| Cohort | Genes with strong evidence | Shuffled runs of 100 with any |")
    print("|---|---|---|")
    for name in SHUFFLED:
        work = cohort(name)
        strong = np.count_nonzero(work.require(TARGETS).evidence == STRONG)
        false = sum(STRONG in other.require(TARGETS).evidence for other in shuffled(work, 100))
        print(f"| {name} | {strong} | {false} |", flush=True)
