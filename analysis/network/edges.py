"""Scoring all pairs of the chosen genes, and cutting the list into a network."""

import numpy as np

from analysis.coexpression import MIN_SAMPLES
from analysis.coexpression.scoring import score_many
from analysis.kernels import random_for
from analysis.network.layout import spring_places
from analysis.network.predictors import favour_regulators, predictor_weights
from analysis.parallel import chunks
from analysis.preparation.genes import find_row
from analysis.preparation.recipe import group_matrices, prepared
from analysis.stats import correlation_p, midranks, pairwise_r, within_groups
from models.arrays import Floats, Ints
from models.errors import InputError, name_list
from models.monitor import Monitor
from models.results.genes import Selection
from models.results.network import HUB_RESAMPLES, HUBS, EdgeScores, Network
from models.settings import CurveSettings, CutSettings, EdgeSettings

MOST_GENES, MOST_EDGES = 4000, 200_000


def _ranked(values: Floats) -> Floats:
    ranks = values.copy()
    for row in ranks:
        row[~np.isnan(row)] = midranks(row[~np.isnan(row)])
    return ranks


def _score(
    values: Floats, method: str, sources: Ints, seed: int, monitor: Monitor, rounds: int = 0
) -> tuple[Floats, Floats]:
    """The score of each gene for each other, and their correlation, which gives the sign."""
    r, samples = pairwise_r(_ranked(values) if method == "spearman" else values)
    weights = np.abs(r)
    if method == "predictors":
        weights = predictor_weights(_ranked(values), sources, seed, monitor, rounds)
    elif method in ("cod-b", "fitted"):
        size = len(values)
        for part in chunks(size, 200_000 // size):
            ids = np.arange(part.start * size, part.stop * size)
            found = score_many(
                values,
                ids // size,
                ids % size,
                CurveSettings(method),
                monitor.part(part.start / size, part.stop / size),
            )
            weights[part] = np.where(found.varies, found.cod, 0).reshape(-1, size)
    return np.where(samples >= MIN_SAMPLES, np.nan_to_num(weights), 0), np.nan_to_num(r)


def _weights(method: str, scores: Floats, real: Floats) -> Floats:
    return favour_regulators(scores, real) if method == "predictors" else scores


def weigh(
    values: Floats, method: str, sources: Ints, seed: int, monitor: Monitor, rounds: int = 0
) -> tuple[Floats, Floats]:
    scores, r = _score(values, method, sources, seed, monitor, rounds)
    return _weights(method, scores, scores), r


def _pair_weights(weights: Floats) -> tuple[Ints, Floats]:
    """Each two genes once, in the direction of the greater weight, and that weight."""
    first, second = np.triu_indices(len(weights), 1)
    back = weights[second, first] > weights[first, second] + 1e-12
    pairs = np.where(back, [second, first], [first, second]).T
    return pairs, weights[pairs[:, 0], pairs[:, 1]]


def _by_chance(
    values: Floats,
    settings: EdgeSettings,
    sources: Ints,
    lost: int,
    real: Floats,
    top: Floats,
    seed: int,
    monitor: Monitor,
) -> Floats:
    """How many pairs of unrelated genes would reach each of these weights."""
    total = len(values) * (len(values) - 1) // 2
    if settings.method in ("pearson", "spearman"):
        present = (~np.isnan(values)).astype(float)
        samples, pairs = np.unique(
            (present @ present.T)[np.triu_indices(len(values), 1)], return_counts=True
        )
        grid = top if len(samples) == 1 else np.linspace(1, 0, 2000)
        expected = sum(
            n * correlation_p(grid, np.array(size - 1 - lost))
            for size, n in zip(samples, pairs, strict=True)
            if size >= MIN_SAMPLES
        )
        expected = expected + np.zeros(len(grid))
        return expected if len(samples) == 1 else np.interp(top, grid[::-1], expected[::-1])
    rng, repeats = (
        np.random.default_rng(random_for(seed, "chance")),
        int(np.clip(20_000 // total, 1, 20)),
    )
    nulls = (
        _score(
            rng.permuted(values, axis=1),
            settings.method,
            sources,
            seed,
            monitor.part(i / repeats, (i + 1) / repeats),
        )[0]
        for i in range(repeats)
    )
    null = np.sort(
        np.concatenate([_pair_weights(_weights(settings.method, each, real))[1] for each in nulls])
    )
    return (len(null) - np.searchsorted(null, top) + 0.5) / repeats


def _sources(selection: Selection, regulators: tuple[str, ...]) -> Ints:
    data = prepared(selection.test.study.dataset)
    listed = [row for name in regulators if (row := find_row(data, name)) is not None]
    sources = np.flatnonzero(np.isin(selection.rows, listed) | (not regulators))
    if not len(sources):
        raise InputError(
            f"None of the regulators ({name_list(regulators)}) is among the chosen genes."
        )
    return sources


def score_edges(
    selection: Selection,
    settings: EdgeSettings,
    regulators: tuple[str, ...],
    seed: int,
    monitor: Monitor,
) -> EdgeScores:
    size, study = len(selection.rows), selection.test.study
    if not 2 <= size <= MOST_GENES:
        raise InputError(
            f"A network needs 2 to {MOST_GENES:,} genes, but: {'; '.join(selection.funnel)}."
        )
    groups = group_matrices(
        study if settings.edges_in == "within" else study.within(settings.edges_in), selection.rows
    )
    values, group_of = (
        within_groups(groups),
        np.repeat(np.arange(len(groups)), [g.shape[1] for g in groups]),
    )
    if len(group_of) < MIN_SAMPLES:
        raise InputError(f"Edges need {MIN_SAMPLES} samples, and there are {len(group_of)}.")
    sources = _sources(selection, regulators if settings.method == "predictors" else ())
    real, r = _score(values, settings.method, sources, seed, monitor.part(0, 0.45))
    matrix = _weights(settings.method, real, real)
    pairs, weights = _pair_weights(matrix)
    histogram = np.histogram(
        weights, 50, (0, weights.max() or 1 if settings.method == "predictors" else 1)
    )
    order = np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), MOST_EDGES)]
    pairs, weights = pairs[order], weights[order]
    false = _by_chance(
        values, settings, sources, len(groups), real, weights, seed, monitor.part(0.45, 0.9)
    )
    passing = np.flatnonzero(false <= 0.05 * np.arange(1, len(false) + 1))
    proposed = min(int(passing.max(initial=-1)) + 1, 2 * size)
    places = spring_places(size, pairs[: max(proposed, size)], monitor.part(0.9, 1))
    signs, reverse = (
        np.where(r[pairs[:, 0], pairs[:, 1]] < 0, -1, 1),
        matrix[pairs[:, 1], pairs[:, 0]],
    )
    return EdgeScores(
        selection,
        settings,
        seed,
        values,
        group_of,
        sources,
        pairs,
        weights,
        signs,
        reverse,
        false,
        histogram,
        proposed,
        places,
    )


def cut_network(scores: EdgeScores, settings: CutSettings, monitor: Monitor) -> Network:
    size = (
        int(np.count_nonzero(scores.weights >= settings.cutoff))
        if settings.cutoff
        else scores.proposed
    )
    if settings.top:
        size = min(settings.top, size if settings.cutoff else len(scores.weights))
    weakest = float(scores.weights[size - 1]) if size else float(scores.histogram[1][-1])
    return Network(scores, size, settings.cutoff or weakest)


def hub_stability(network: Network, monitor: Monitor) -> Floats:
    """How often each gene is among the best connected, with as many edges, on resampled samples."""
    scores, stays = network.scores, np.zeros(len(network.scores.values))
    members = [np.flatnonzero(scores.group_of == group) for group in np.unique(scores.group_of)]
    rng, quiet = (
        np.random.default_rng(random_for(scores.seed, "hubs")),
        Monitor(cancelled=monitor.cancelled),
    )
    for done in range(HUB_RESAMPLES):
        monitor.report(done / HUB_RESAMPLES)
        values = within_groups([scores.values[:, rng.choice(own, len(own))] for own in members])
        pairs, weights = _pair_weights(
            weigh(values, scores.settings.method, scores.sources, done, quiet, 50)[0]
        )
        degree = np.bincount(
            pairs[np.argsort(-weights)[: network.size]].ravel(), minlength=len(stays)
        )
        stays += degree >= max(np.sort(degree)[-HUBS:][0], 1)
    return stays / HUB_RESAMPLES
