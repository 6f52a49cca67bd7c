"""From expression to the chain: levels, the groups' states, and each gene's table (Eq. 5)."""

import numpy as np

from analysis.stats import correlation_p, moments, welch_p
from analysis.study import Study
from models.arrays import Floats, Ints
from models.errors import InputError, count, name_list
from models.monitor import Monitor
from models.pathway import LevelEdit, Topology
from models.results.pathway import GAP, GeneTable, Model, States, kinds_of, level_shares
from models.settings import LevelSettings

TIE_ORDER = np.array([1, 0, 2])
MIN_GROUP = 3


def group_values(study: Study, genes: tuple[str, ...]) -> list[Floats]:
    """The genes' rows in each group. A gene that the data lacks is all gaps."""
    rows = {
        i: row for i, gene in enumerate(genes) if (row := study.data.index.find(gene)) is not None
    }
    values = np.full((len(genes), len(study.group_of)), np.nan)
    values[list(rows)] = study.values(np.array(list(rows.values()), int))
    for group in study.groups:
        if len(group.samples) < MIN_GROUP:
            raise InputError(
                f"{group.name} has {count(len(group.samples), 'sample')}; the pathway model "
                f"needs at least {MIN_GROUP} in each group."
            )
    return study.by_group(values)


def difference_p(study: Study, genes: tuple[str, ...]) -> Floats:
    """Welch's P for each gene, or Student's where the design needs a linear model."""
    groups = group_values(study, genes)
    if not study.design.allowances or len(groups) < 2:
        return welch_p(groups[0], groups[-1])
    fit = study.model.fit(np.hstack(groups))
    explained = fit.effects[:, 0] ** 2 / fit.unscaled
    with np.errstate(invalid="ignore"):
        r = np.sqrt(explained / (explained + (fit.residuals**2).sum(axis=1)))
    return correlation_p(r, fit.freedom)


def quantise(groups: list[Floats], settings: LevelSettings) -> Ints:
    """Each gene's level in each sample of the groups, by its z-score over all of them."""
    values = np.hstack(groups)
    _, mean, variance = moments(groups[0] if settings.baseline == "reference" else values)
    distance = values - mean[:, None]
    # The margin keeps a value that lies on the threshold from crossing it by rounding.
    bar = settings.threshold * np.sqrt(variance)[:, None] * (1 + 1e-12)
    return np.where(np.isnan(values), GAP, 1 + (distance > bar) - (distance < -bar))


def _largest(scores: Floats) -> Ints:
    return np.asarray(TIE_ORDER[scores.round(12)[..., TIE_ORDER].argmax(axis=-1)])


def group_states(
    study: Study,
    genes: tuple[str, ...],
    edits: tuple[LevelEdit, ...],
    settings: LevelSettings,
    monitor: Monitor,
) -> States:
    """Where a gene differs between the groups, each gets the level that most sets it apart."""
    groups = group_values(study, genes)
    levels = quantise(groups, settings)
    parts = np.split(levels, [groups[0].shape[1]], axis=1)[: len(groups)]
    shares = np.array([level_shares(part) for part in parts])
    states = np.tile(_largest(level_shares(levels)), (len(groups), 1))
    if len(groups) == 2:
        states = np.where(
            difference_p(study, genes) < 0.05, _largest(shares - shares[::-1]), states
        )
    names = tuple(group.name for group in study.groups)
    edited = np.zeros(states.shape, dtype=bool)
    for edit in edits:
        if edit.group in names and edit.gene in genes:
            place = names.index(edit.group), genes.index(edit.gene)
            states[place] = edit.level + 1
            edited[place] = True
    return States(
        genes=genes,
        groups=names,
        measured=(levels != GAP).any(axis=1),
        levels=states - 1,
        edited=edited,
        shares=shares,
    )


def gene_tables(levels: Ints, topology: Topology, smoothing: float = 0) -> list[GeneTable]:
    """Count each gene's level against its predictors' levels in the same sample."""
    tables = []
    for gene, (predictors, overall) in enumerate(
        zip(topology.predictors, level_shares(levels), strict=True)
    ):
        if not predictors:  # an input keeps its level
            totals = np.bincount(levels[gene], minlength=3)[:3]
            tables.append(
                GeneTable((gene,), np.arange(3)[:, None], totals, np.vstack([np.eye(3), overall]))
            )
            continue
        cases = levels[[*predictors, gene]].T
        cases = cases[(cases != GAP).all(axis=1)]
        _, first, row = np.unique(kinds_of(cases[:, :-1]), return_index=True, return_inverse=True)
        counts = np.bincount(3 * row + cases[:, -1], minlength=3 * len(first)).reshape(-1, 3)
        totals = counts.sum(axis=1)
        chances = (counts + smoothing * overall) / (totals + smoothing)[:, None]
        tables.append(
            GeneTable(predictors, cases[first, :-1], totals, np.vstack([chances, overall]))
        )
    return tables


def build_model(
    study: Study, topology: Topology, settings: LevelSettings, monitor: Monitor
) -> Model:
    """PathwayPro's Markov chain: three levels a gene, and a table of each gene's next level."""
    if not topology.genes:
        raise InputError("The pathway is empty. Add genes to it, or open a pathway file.")
    levels = quantise(group_values(study, topology.genes), settings)
    if absent := [
        gene for gene, row in zip(topology.genes, levels, strict=True) if (row == GAP).all()
    ]:
        raise InputError(
            f"The data has no values for {name_list(absent)}. Bypass or remove what is not measured."
        )
    return Model(
        topology=topology,
        groups=tuple(group.name for group in study.groups),
        samples=study.design.samples,
        group_of=study.group_of,
        levels=levels,
        smoothing=settings.smoothing,
        tables=gene_tables(levels, topology, settings.smoothing),
    )
