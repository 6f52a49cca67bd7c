"""From expression to the chain: levels, the groups' states, and the model."""

from dataclasses import replace

import numpy as np

from analysis.pathway.readings import group_values
from analysis.pathway.support import within_groups_r
from analysis.pathway.tables import SIGNS_WORTH, gene_tables
from analysis.stats import correlation_p, moments, welch_p, within_groups
from analysis.study import Study
from models.arrays import Floats, Ints
from models.errors import InputError, name_list
from models.monitor import Monitor
from models.pathway import LevelEdit, Topology
from models.results.pathway import GAP, Model, Readings, States, level_shares
from models.settings import LevelSettings

Signs = tuple[tuple[int, ...], ...]
TIE_ORDER = np.array([1, 0, 2])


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


def quantise(
    study: Study, genes: tuple[str, ...], readings: Readings | None, settings: LevelSettings
) -> Ints:
    """Each gene's level in each sample.

    The paper takes z-scores over all samples, which a clean split of few samples never lifts
    over the threshold. Activities are measured from between the groups, by the spread within them.
    """
    groups = study.by_group(readings.values) if readings else group_values(study, genes)
    values = np.hstack(groups)
    _, mean, variance = moments(groups[0] if settings.baseline == "reference" else values)
    if readings and settings.baseline == "both":
        means = np.array([moments(group)[1] for group in groups])
        mean = moments(means.T)[1]
        variance = moments(within_groups(groups))[2]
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
    readings: Readings | None,
    settings: LevelSettings,
    monitor: Monitor,
) -> States:
    """Where a gene differs between the groups, each gets the level that sets it apart."""
    levels = quantise(study, genes, readings, settings)
    shares = np.array([level_shares(part) for part in study.by_group(levels)])
    states = np.tile(_largest(level_shares(levels)), (len(shares), 1))
    if readings:
        reference = -readings.ways if settings.baseline == "both" else np.zeros_like(readings.ways)
        states = 1 + np.array([reference, readings.ways])
    elif len(shares) == 2:
        differs = difference_p(study, genes) < 0.05
        states = np.where(differs, _largest(shares - shares[::-1]), states)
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


def _completed(study: Study, topology: Topology, signs: Signs, readings: Readings | None) -> Signs:
    """An edge without a sign gets that of its genes' correlation, if they have any."""
    if all(map(all, signs)):
        return signs
    r, p = within_groups_r(study, topology.genes, readings)
    guess = np.where(p < 0.05, np.sign(r), 0).astype(int).tolist()
    return tuple(
        tuple(sign or guess[source][gene] for source, sign in zip(sources, own, strict=True))
        for gene, (sources, own) in enumerate(zip(topology.predictors, signs, strict=True))
    )


def build_model(
    study: Study,
    topology: Topology,
    signs: Signs,
    readings: Readings | None,
    settings: LevelSettings,
    monitor: Monitor,
) -> Model:
    """PathwayPro's Markov chain: three levels a gene, and a table of each gene's next level."""
    if not topology.genes:
        raise InputError("The pathway is empty. Choose one from the library, or add genes to it.")
    levels = quantise(study, topology.genes, readings, settings)
    if absent := [
        gene for gene, row in zip(topology.genes, levels, strict=True) if (row == GAP).all()
    ]:
        raise InputError(
            f"The data has no values for {name_list(absent)}. Bypass or remove what is not measured."
        )
    circular = (
        gene
        for gene, sources in enumerate(topology.predictors)
        if readings and readings.shared[gene, list(sources)].any()
    )
    model = Model(
        topology=topology,
        groups=tuple(group.name for group in study.groups),
        samples=study.design.samples,
        group_of=study.group_of,
        levels=levels,
        prior_worth=settings.smoothing + (SIGNS_WORTH if signs else 0),
        signs=_completed(study, topology, signs, readings),
        uncounted=tuple(circular),
        tables=[],
    )
    return replace(model, tables=gene_tables(model, levels))
