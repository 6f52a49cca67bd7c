"""Scoring all pairs of the chosen genes, and cutting the list into a network."""

import math
from dataclasses import replace

import numpy as np

from analysis.coexpression import MIN_SAMPLES
from analysis.coexpression.scoring import score_many
from analysis.kernels import random_for
from analysis.network.damping import Damper, damper_for
from analysis.network.layout import spring_places
from analysis.network.predictors import edge_weights, forward_selection, several_predictors
from analysis.network.ranks import ranked
from analysis.parallel import chunks
from analysis.stats import correlation_p, moments, pairwise_r, within_groups
from analysis.study import Study
from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings
from models.errors import InputError, name_list
from models.expression import Expression
from models.formats.knowledge import transcription_factors
from models.monitor import Monitor
from models.network_settings import EDGE_SCORERS, CutSettings, EdgeSettings
from models.results.genes import Selection
from models.results.network import HUB_RESAMPLES, HUBS, EdgeScores, Network

MOST_GENES = 4000
MOST_EDGES = 200_000
EDGE_FDR = 0.05
EDGES_A_GENE = 2
FEWEST_FACTORS = 3  # among the chosen genes, for the arrows to start from them alone
PREDICTORS = {"predictors": several_predictors, "forward": forward_selection}


def _correlations(values: Floats) -> tuple[Floats, Floats | int]:
    """And each pair's number of samples. Without gaps, one product is enough."""
    if np.isnan(values.sum()):
        r, samples = pairwise_r(values)
        return np.nan_to_num(r), samples
    _, means, variances = moments(values)
    lengths = np.sqrt(np.where(variances > 0, variances * (values.shape[1] - 1), np.inf))
    unit = (values - means[:, None]) / lengths[:, None]
    return np.clip(unit @ unit.T, -1, 1), values.shape[1]


def _score(
    values: Floats, method: str, sources: Ints, seed: int, monitor: Monitor, rounds: int = 0
) -> tuple[Floats, Floats]:
    """The score of each gene for each other, and their correlation, which gives the sign."""
    scorer = EDGE_SCORERS[method]
    r, samples = _correlations(ranked(values) if scorer.on_ranks else values)
    weights = np.abs(r)
    if scorer.directed:
        weights = PREDICTORS[method](values, sources, seed, monitor, rounds)
    elif not scorer.correlation:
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
    return np.where(samples >= MIN_SAMPLES, weights, 0), r


def _weights(method: str, scores: Floats, real: Floats, sources: Ints) -> Floats:
    if not EDGE_SCORERS[method].directed:
        return scores
    # Where the regulators are known, guessing them from their weights only does harm.
    return edge_weights(scores, real, favour=method == "forward" or len(sources) == len(scores))


def weigh(
    values: Floats, method: str, sources: Ints, seed: int, monitor: Monitor, rounds: int = 0
) -> tuple[Floats, Floats]:
    scores, r = _score(values, method, sources, seed, monitor, rounds)
    return _weights(method, scores, scores, sources), r


def _pair_weights(weights: Floats) -> tuple[Ints, Floats]:
    """Each two genes once, in the direction of the greater weight, and that weight."""
    upper = ~np.tri(len(weights), dtype=bool)
    forward, backward = weights[upper], weights.T[upper]
    back = backward > forward + 1e-12
    pairs = np.argwhere(upper)
    pairs[back] = pairs[back, ::-1]
    return pairs, np.where(back, backward, forward)


def _strongest(weights: Floats, most: int) -> Ints:
    """Best first, and none of weight 0."""
    least = np.partition(weights, -most)[-most] if len(weights) > most else 0
    kept = np.flatnonzero((weights >= least) & (weights > 0))
    return kept[np.argsort(-weights[kept], kind="stable")[:most]]


def _edge_study(study: Study, settings: EdgeSettings) -> Study:
    """The samples in which edges are scored."""
    if settings.failed_samples == "leave-out" and study.data.failed:
        study = replace(study, design=study.design.without(study.data.failed))
    return study if settings.edges_in == "within" else study.within(settings.edges_in)


def _expected_correlations(
    study: Study, values: Floats, weights: Floats, damper: Damper | None
) -> Floats:
    """How many pairs of unrelated genes would correlate as strongly, by the t distribution."""
    present = (~np.isnan(values)).astype(float)
    sizes, pairs = np.array([values.shape[1]]), np.array([math.comb(len(values), 2)])
    if not present.all():
        shared = (present @ present.T)[np.triu_indices(len(values), 1)]
        sizes, pairs = np.unique(shared, return_counts=True)
    grid = weights if len(sizes) == 1 else np.linspace(1, 0, 2000)
    expected = np.zeros(len(grid))
    spent = len(study.groups) + study.spent.sum()
    repetition = 1 + np.mean(study.likeness(values) ** 2)
    if damper:
        repetition /= damper.freedom_kept
    for size, number in zip(sizes, pairs, strict=True):
        if size >= MIN_SAMPLES:
            expected += number * correlation_p(grid, np.array((size - spent) / repetition - 1))
    return expected if len(sizes) == 1 else np.interp(weights, grid[::-1], expected[::-1])


def _expected_by_shuffling(
    study: Study,
    values: Floats,
    method: str,
    *,
    sources: Ints,
    real: Floats,
    weights: Floats,
    damper: Damper | None,
    seed: int,
    monitor: Monitor,
) -> Floats:
    """How many pairs reach each of these weights once every gene is shuffled."""
    rng = np.random.default_rng(random_for(seed, "chance"))
    repeats = int(np.clip(20_000 // math.comb(len(values), 2), 1, 20))
    nulls = []
    for i in range(repeats):
        part = monitor.part(i / repeats, (i + 1) / repeats)
        unrelated = study.shuffled(values, rng)
        if damper:
            unrelated = damper.damped(unrelated)
        shuffled, _ = _score(unrelated, method, sources, seed, part)
        nulls.append(_pair_weights(_weights(method, shuffled, real, sources))[1])
    null = np.sort(np.concatenate(nulls))
    return (len(null) - np.searchsorted(null, weights) + 0.5) / repeats


def _sources(
    data: Expression, selection: Selection, settings: EdgeSettings, regulators: tuple[str, ...]
) -> Ints:
    """The chosen genes that may predict others."""
    everyone = np.arange(len(selection.rows))
    if not settings.scorer.directed or (not regulators and settings.sources == "any"):
        return everyone
    if not regulators:
        symbols = map(data.index.human_symbol, selection.rows.tolist())
        factors = np.flatnonzero([symbol in transcription_factors() for symbol in symbols])
        return factors if len(factors) >= FEWEST_FACTORS else everyone
    listed = [row for name in regulators if (row := data.index.find(name)) is not None]
    sources = np.flatnonzero(np.isin(selection.rows, listed))
    if not len(sources):
        raise InputError(
            f"None of the regulators ({name_list(regulators)}) is among the chosen genes."
        )
    return sources


def score_edges(
    study: Study,
    selection: Selection,
    settings: EdgeSettings,
    regulators: tuple[str, ...],
    seed: int,
    monitor: Monitor,
) -> EdgeScores:
    """Score all pairs of the chosen genes (after Raza and Jaiswal 2013), and count chance edges."""
    size = len(selection.rows)
    if not 2 <= size <= MOST_GENES:
        raise InputError(
            f"A network needs 2 to {MOST_GENES:,} genes, but: {'; '.join(selection.funnel)}."
        )
    study = _edge_study(study, settings)
    groups = study.matrices(selection.rows)
    measured = values = within_groups(groups)
    group_of = study.group_of
    if len(group_of) < MIN_SAMPLES:
        raise InputError(f"Edges need {MIN_SAMPLES} samples, and there are {len(group_of)}.")
    damper = None
    if settings.hidden_factors == "damp":
        # Regulators hide behind any broad factor, however real it is.
        damper = damper_for(study, fully=settings.scorer.directed, monitor=monitor.quiet())
    if damper:
        values = damper.damped(measured)
    sources = _sources(study.data, selection, settings, regulators)
    real, r = _score(values, settings.method, sources, seed, monitor.part(0, 0.45))
    matrix = _weights(settings.method, real, real, sources)
    pairs, weights = _pair_weights(matrix)
    highest = float(weights.max()) if settings.scorer.directed and weights.any() else 1
    histogram = np.histogram(weights, 50, (0, highest))
    order = _strongest(weights, MOST_EDGES)
    pairs, weights = pairs[order], weights[order]
    if settings.scorer.correlation:
        by_chance = _expected_correlations(study, values, weights, damper)
    else:
        by_chance = _expected_by_shuffling(
            study.within("both"),
            measured,
            settings.method,
            sources=sources,
            real=real,
            weights=weights,
            damper=damper,
            seed=seed,
            monitor=monitor.part(0.45, 0.9),
        )
    passing = np.flatnonzero(by_chance <= EDGE_FDR * np.arange(1, len(by_chance) + 1))
    proposed = min(int(passing.max(initial=-1)) + 1, EDGES_A_GENE * size)
    return EdgeScores(
        selection=selection,
        settings=settings,
        seed=seed,
        values=values,
        group_of=group_of,
        sources=sources,
        pairs=pairs,
        weights=weights,
        signs=np.where(r[pairs[:, 0], pairs[:, 1]] < 0, -1, 1),
        reverse=matrix[pairs[:, 1], pairs[:, 0]],
        by_chance=by_chance,
        histogram=histogram,
        proposed=proposed,
        damping=damper.damping if damper else None,
        places=spring_places(size, pairs[: max(proposed, size)], monitor.part(0.9, 1)),
    )


def cut_network(scores: EdgeScores, settings: CutSettings, monitor: Monitor) -> Network:
    """The strongest edges: down to the cutoff, as many as asked, or else as proposed."""
    size = (
        int(np.count_nonzero(scores.weights >= settings.cutoff))
        if settings.cutoff
        else scores.proposed
    )
    if settings.top:
        size = min(settings.top, size if settings.cutoff else len(scores.weights))
    weakest = float(scores.weights[size - 1]) if size else float(scores.histogram[1][-1])
    return Network(scores, size, settings.cutoff or weakest)


def hub_stability(study: Study, network: Network, monitor: Monitor) -> Floats:
    """How often each gene is among the best connected, with as many edges, on resampled samples."""
    scores = network.scores
    stays = np.zeros(len(network.scores.values))
    study = _edge_study(study, scores.settings)
    rng = np.random.default_rng(random_for(scores.seed, "hubs"))
    for done in range(HUB_RESAMPLES):
        monitor.report(done / HUB_RESAMPLES)
        values = within_groups(study.by_group(scores.values[:, study.resampled(rng)]))
        pairs, weights = _pair_weights(
            weigh(values, scores.settings.method, scores.sources, done, monitor.quiet(), 50)[0]
        )
        degree = np.bincount(
            pairs[np.argsort(-weights)[: network.size]].ravel(), minlength=len(stays)
        )
        stays += degree >= max(np.sort(degree)[-HUBS:][0], 1)
    return stays / HUB_RESAMPLES
