"""What the model reads of each gene: its activity in each sample, and the evidence that it differs."""

import numpy as np

from analysis.stats import standardised
from analysis.study import Study
from analysis.targets.footprints import likeness, weight_matrix
from analysis.targets.scores import SPEAKING
from models.arrays import Flags, Floats, Ints
from models.errors import InputError, count
from models.monitor import Monitor
from models.results.genes import GeneTest
from models.results.pathway import Readings
from models.results.targets import Activities, Targets

MIN_GROUP = 2
FULL_WEIGHT = 4  # the z at which a gene weighs 1
LEAST_Z = 0.5  # that a differing gene counts with
SHARED_GENES = 0.25  # two footprints correlate by construction from this cosine of their weights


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


def _activity(expression: Floats, scores: Floats, sources: Ints, z: Floats) -> Floats:
    """The sources' z-scores, each counting by what it says, so that none hides a clearer one."""
    say = 1 + z**2
    total = standardised(expression) * say[2, :, None] / 2
    for kind in (0, 1):
        has = sources[kind] >= 0
        total[has] += standardised(scores[sources[kind, has]]) * say[kind, has, None]
    unknown = np.isnan(expression)
    stands_in = (sources.max(axis=0) >= 0) & ~unknown.all(axis=1)  # a footprint fills its gaps
    unknown[stands_in] = False
    return np.where(unknown, np.nan, total)


def _weights(targets: Targets, sources: Ints, z: Floats, p: Floats) -> Floats:
    """The sum of the squared z of the sources that agree.

    One that relabelled samples often match counts with half its z. A footprint is shared out
    among the genes that it speaks for, since one of them would explain it.
    """
    squares = np.maximum(np.where(p <= 0.05, z, z / 2), 0) ** 2
    squares[:2] /= np.array([1, *map(len, targets.footprints.speak_for)])[sources + 1]
    return np.maximum(squares.sum(axis=0), LEAST_Z**2) / FULL_WEIGHT**2


def _shared(targets: Targets, sources: Ints, rows: int) -> Flags:
    genes = sources.shape[1]
    used = np.flatnonzero(sources >= 0)
    weights = weight_matrix(targets.footprints, rows)[sources.ravel()[used]]
    first, second = np.nonzero(np.abs(likeness(weights)) >= SHARED_GENES)
    shared = np.zeros((genes, genes), bool)
    shared[used[first] % genes, used[second] % genes] = True
    np.fill_diagonal(shared, False)
    return shared


def read_genes(
    study: Study, test: GeneTest, activities: Activities, genes: tuple[str, ...], monitor: Monitor
) -> Readings:
    targets = activities.targets
    found = [study.data.index.find(gene) for gene in genes]
    rows = np.array([-1 if row is None else row for row in found], int)
    places = np.array([-1 if r < 0 else targets.place_of.get(test.genes[r], -1) for r in rows], int)
    known = places >= 0
    sources = np.where(known, targets.sources[:, places], -1)
    z = np.where(known, targets.z[:, places], 0)
    leading = np.where(known, targets.leading[places], -1)
    by_mrna = np.where(known & (test.p[rows] < 0.05), np.sign(test.t[rows]), 0)
    ways = np.where(leading >= 0, np.sign(targets.activity[places]), by_mrna).astype(int)
    p = np.vstack([np.append(targets.footprint_p, 1)[sources], targets.own_p[places]])
    p[:2][ways * z[:2] < SPEAKING] = 1
    p[2][(by_mrna != ways) | (ways == 0)] = 1
    return Readings(
        values=_activity(np.hstack(group_values(study, genes)), activities.values, sources, z),
        ways=ways,
        weights=np.where(ways != 0, _weights(targets, sources, ways * z, p), 0),
        p=p.min(axis=0),
        has_footprint=sources.max(axis=0) >= 0,
        shared=_shared(targets, sources, len(test.genes)),
        control=targets.control,
    )
