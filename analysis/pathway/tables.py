"""Each gene's table: the chance of its next level, given its predictors' (Li et al. 2009, Eq. 5)."""

from dataclasses import replace

import numpy as np

from models.arrays import Floats, Ints
from models.results.pathway import GAP, GeneTable, Model, kinds_of, level_shares

SIGNS_WORTH = 4  # samples in each row
FOLLOWS = 0.8  # the chance that a gene obeys its drawn regulators


def _counted(levels: Ints, gene: int, predictors: tuple[int, ...]) -> tuple[Ints, Ints]:
    """The predictors' combinations that occur, and how often each has each level of the gene."""
    cases = levels[[*predictors, gene]].T
    cases = cases[(cases != GAP).all(axis=1)]
    _, first, row = np.unique(kinds_of(cases[:, :-1]), return_index=True, return_inverse=True)
    counts = np.bincount(3 * row + cases[:, -1], minlength=3 * len(first)).reshape(-1, 3)
    return cases[first, :-1], counts


def _by_signs(usual: Floats, usual_vote: float, voters: int) -> Floats:
    """A row for each vote, which is the sum of the predictors' levels times their signs.

    The gene moves from its usual levels as far as the vote does from its usual value. One of many
    regulators has less say than a sole one.
    """
    moves = (np.arange(-voters, voters + 1) - usual_vote) / np.sqrt(max(voters, 1))
    arrivals = np.clip(moves[:, None] + np.arange(3), 0, 2)
    between = np.maximum(1 - np.abs(arrivals[:, :, None] - np.arange(3)), 0)
    return np.asarray(FOLLOWS * usual @ between + (1 - FOLLOWS) * usual)


def gene_tables(model: Model, levels: Ints) -> list[GeneTable]:
    """Count each gene's level against its predictors' in the same sample of `levels`."""
    shares = level_shares(levels)
    # A gene whose few values are all elsewhere keeps their frequencies.
    shares = np.where(shares.any(axis=1, keepdims=True), shares, level_shares(model.levels))
    means = shares[:, 2] - shares[:, 0]
    tables = []
    for gene, predictors in enumerate(model.topology.predictors):
        if not predictors:  # an input keeps its level
            totals = np.bincount(levels[gene], minlength=3)[:3]
            chances = np.vstack([np.eye(3), shares[gene]])
            tables.append(GeneTable((gene,), np.arange(3)[:, None], totals, chances, signs=()))
            continue
        signs = model.signs[gene] if model.signs else ()
        seen, counts = _counted(
            levels[:, :0] if gene in model.uncounted else levels, gene, predictors
        )
        usual_vote = float(means[list(predictors)] @ signs) if signs else 0.0
        expected = (
            _by_signs(shares[gene], usual_vote, sum(map(abs, signs))) if signs else shares[[gene]]
        )
        table = GeneTable(predictors, seen, counts.sum(axis=1), expected, signs)
        prior = expected[table.vote_rows(seen)]
        chances = (counts + model.prior_worth * prior) / (table.counts + model.prior_worth)[:, None]
        tables.append(replace(table, chances=np.vstack([chances, expected])))
    return tables


def starting_in(model: Model, group: int | None, levels: Ints | None = None) -> Model:
    """The model for a start in this group, perhaps counted on other `levels`.

    With signs only that group's samples count: any two genes that differ between the groups
    would seem to predict each other. So what no regulator explains stays as it is.
    """
    if levels is None and not model.signs:
        return model
    levels = model.levels if levels is None else levels
    if model.signs and group is not None:
        levels = levels[:, model.group_of == group]
    return replace(model, tables=gene_tables(model, levels))
