"""Does a pair's curve differ between two groups?

Within each group both genes become normal scores, so that no change of level or scale counts. The
target is projected on a line and on a parabola in the predictor, and both correlations get
Fisher's transformation. Their changes are studentised by the samples' influences, summed within
each subject. The statistic is the better of the line's change and of both changes together.
"""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from analysis.coexpression import MIN_SAMPLES
from analysis.kernels import inlined, kernel
from analysis.parallel import chunks, in_parallel
from analysis.study import Study
from models.arrays import Floats, Ints
from models.monitor import Monitor
from models.results.pair import WEAK
from models.results.screen import CHANGES

HANDICAP = 2.7  # of the test of both changes, which makes the two about equally likely to win
CLOSEST = 0.995  # a correlation is taken as no closer
# The influences' variance is noisy and a little low. It is raised by these factors, pulled towards
# that of normal data by this many samples' worth, and never taken below a share of the latter.
LINE_BIAS, BEND_BIAS = 1.05, 1.1
PRIOR_SAMPLES = 30
LEAST_VARIANCE = 0.9
FREEDOM_A_SAMPLE = 6  # the statistic has about the tails of such a t

STEPS = 4096
QUANTILES = np.array([NormalDist().inv_cdf((i + 0.5) / (STEPS + 1)) for i in range(STEPS + 1)])

FADED = 1 / 3  # a relation that keeps less of its strength, and is then weak, is lost
OPPOSITE = -0.5  # the cosine between two curves
CLEAR = 9.2  # χ² with two degrees of freedom at P = 0.01


@kernel
def _fill_scores(line: Floats, bend: Floats) -> None:
    """Van der Waerden's scores of so many ranks, and their parabola, each of mean 0 and variance 1."""
    n = len(line)
    squares = fourths = 0.0
    for rank in range(n):
        at = min(max((rank + 1) / (n + 1) * (STEPS + 1) - 0.5, 0.0), STEPS - 1e-9)
        step = int(at)
        line[rank] = QUANTILES[step] + (at - step) * (QUANTILES[step + 1] - QUANTILES[step])
        squares += line[rank] ** 2 / n
        fourths += line[rank] ** 4 / n
    to_line, to_bend = 1 / math.sqrt(squares), 1 / math.sqrt(fourths - squares**2)
    for rank in range(n):
        bend[rank] = (line[rank] ** 2 - squares) * to_bend
        line[rank] *= to_line


@inlined
def _assign(values: Floats, members: Ints, scores: Floats, out: Floats) -> None:
    """Tied samples share their mean score, so a gene that is mostly silent counts for little."""
    start = 0
    while start < len(members):
        stop = start + 1
        total = scores[start]
        while stop < len(members) and values[members[stop]] == values[members[start]]:
            total += scores[stop]
            stop += 1
        if stop > start + 1:
            total /= stop - start
        for rank in range(start, stop):
            out[members[rank]] = total
        start = stop


@inlined
def _members(order: Ints, x: Floats, y: Floats, labels: Ints, group: int, room: Ints) -> Ints:
    n = 0
    for i in order:
        room[n] = i
        n += (labels[i] == group) & (x[i] + y[i] == x[i] + y[i])  # a branch would be mispredicted
    return room[:n]


@inlined
def _add_rank_effect(members: Ints, scores: Floats, partner: Floats, influence: Floats) -> None:
    """A sample also pushes all those above it one rank up."""
    total = 0.0
    for rank in range(1, len(members)):
        below, here = members[rank - 1], members[rank]
        total += (scores[here] - scores[below]) * (partner[here] + partner[below]) / 2
        influence[here] -= total


@inlined
def _curve(
    by_x: Ints, by_y: Ints, scores: Floats, influences: Floats, weight: float
) -> tuple[float, float]:
    """The line's correlation and the parabola's partial one, and each sample's influence on their z."""
    n = len(by_x)
    line, bend, target = scores[0], scores[1], scores[2]
    on_line, on_bend = influences[0], influences[1]
    a = b = 0.0
    for i in by_x:
        on_line[i], on_bend[i] = line[i] * target[i], bend[i] * target[i]
        a += on_line[i]
        b += on_bend[i]
    a = min(max(a / n, -CLOSEST), CLOSEST)
    rest = math.sqrt(1 - a * a)
    partial = min(max(b / n / rest, -CLOSEST), CLOSEST)
    _add_rank_effect(by_x, line, target, on_line)
    _add_rank_effect(by_x, bend, target, on_bend)
    _add_rank_effect(by_y, target, line, on_line)
    _add_rank_effect(by_y, target, bend, on_bend)
    line_mean = bend_mean = 0.0
    for i in by_x:
        line_mean += on_line[i]
        bend_mean += on_bend[i]
    line_mean /= n
    bend_mean /= n
    to_line, to_bend = weight / (1 - a * a), weight / rest / (1 - partial**2)
    through_line = partial * a / rest
    for i in by_x:
        own = on_line[i] - line_mean
        on_bend[i] = (on_bend[i] - bend_mean + through_line * own) * to_bend
        on_line[i] = own * to_line
    return a, partial


@inlined
def _as_normal(square: float, freedom: float) -> float:
    return (freedom - 0.5) * math.log1p(square / freedom)


@kernel
def _statistic(curves: Floats, free: Floats, totals: Floats) -> tuple[float, float]:
    """The statistic, and the strength of both groups' curve together.

    `curves` is groups x (line, partial parabola), `free` each group's samples less what is spent,
    and `totals` each subject's influences on the two changes.
    """
    z = math.atanh(curves[0, 0]), math.atanh(curves[1, 0])
    bent = math.atanh(curves[0, 1]), math.atanh(curves[1, 1])
    share = (free[1] - 3) / (free[0] + free[1] - 6)
    line, bend = z[0] + share * (z[1] - z[0]), bent[0] + share * (bent[1] - bent[0])
    usual_line = 1 / (free[0] - 3) + 1 / (free[1] - 3)
    usual_bend = 1 / (free[0] - 4) + 1 / (free[1] - 4)
    of_line = of_bend = of_both = 0.0
    for subject in range(totals.shape[1]):
        of_line += totals[0, subject] ** 2
        of_bend += totals[1, subject] ** 2
        of_both += totals[0, subject] * totals[1, subject]
    samples = 4 / (1 / free[0] + 1 / free[1])
    trust = samples / (samples + PRIOR_SAMPLES)
    # A U shape tilts with the samples that happen to be drawn, which adds to the line's variance.
    tilting = 1 + (math.tanh(bend) / math.cosh(line)) ** 2
    of_line = trust * LINE_BIAS * of_line + (1 - trust) * usual_line * tilting
    of_bend = trust * BEND_BIAS * of_bend + (1 - trust) * usual_bend
    of_line = max(of_line, LEAST_VARIANCE * usual_line)
    of_bend = max(of_bend, LEAST_VARIANCE * usual_bend)
    slope = trust * of_both / of_line
    line_change, bend_change = z[1] - z[0], bent[1] - bent[0]
    first = line_change**2 / of_line
    both = first + (bend_change - slope * line_change) ** 2 / (of_bend - slope**2 * of_line)
    both = min(both, (line_change**2 / usual_line + bend_change**2 / usual_bend) / LEAST_VARIANCE)
    freedom = FREEDOM_A_SAMPLE * samples
    statistic = max(_as_normal(first, freedom), _as_normal(both, freedom) - HANDICAP)
    return statistic, math.hypot(line, bend)


@kernel
def _test_pairs(
    values: Floats, orders: Ints, pairs: Ints, labels: Ints, subjects: Ints, spent: Floats
) -> Floats:
    """Rows: the statistic, the strength, then each group's line, parabola and samples."""
    size = len(labels)
    out = np.full((8, len(pairs)), np.nan)
    members = np.empty((2, size + 1), np.int64)
    tables = np.empty((2, 2, size))
    tabled = np.zeros(2, np.int64)
    scores, influences = np.empty((3, size)), np.empty((2, size))
    totals = np.empty((2, subjects.max() + 1))
    curves, free = np.empty((2, 2)), np.empty(2)
    for row in range(len(pairs)):
        x, y = values[pairs[row, 0]], values[pairs[row, 1]]
        totals[:] = 0
        usable = True
        for group in range(2):
            by_x = _members(orders[pairs[row, 0]], x, y, labels, group, members[0])
            by_y = _members(orders[pairs[row, 1]], x, y, labels, group, members[1])
            n = len(by_x)
            free[group] = n - spent[group]
            out[6 + group, row] = n
            if n < MIN_SAMPLES or free[group] < MIN_SAMPLES - 1:
                usable = False
                continue
            line, bend = tables[group, 0, :n], tables[group, 1, :n]
            if tabled[group] != n:
                _fill_scores(line, bend)
                tabled[group] = n
            _assign(x, by_x, line, scores[0])
            _assign(x, by_x, bend, scores[1])
            _assign(y, by_y, line, scores[2])
            weight = (2 * group - 1) / math.sqrt(n * (free[group] - 3))
            a, partial = _curve(by_x, by_y, scores, influences, weight)
            curves[group, 0], curves[group, 1] = a, partial
            out[2 + group, row], out[4 + group, row] = a, partial * math.sqrt(1 - a * a)
            for i in by_x:
                totals[0, subjects[i]] += influences[0, i]
                totals[1, subjects[i]] += influences[1, i]
        if usable:
            out[0, row], out[1, row] = _statistic(curves, free, totals)
    return out


@kernel
def _score_genes(values: Floats, orders: Ints, labels: Ints, out: Floats) -> None:
    room = np.empty(len(labels) + 1, np.int64)
    table = np.empty((2, len(labels)))
    for group in range(2):
        tabled = 0
        for gene in range(len(values)):
            members = _members(orders[gene], values[gene], values[gene], labels, group, room)
            n = len(members)
            if n >= MIN_SAMPLES:
                if n != tabled:
                    _fill_scores(table[0, :n], table[1, :n])
                    tabled = n
                _assign(values[gene], members, table[0], out[0, gene])
                _assign(values[gene], members, table[1], out[1, gene])


def difference_p(statistic: Floats) -> Floats:
    """The chance that a normal point in the plane lies beyond a band or beyond a circle."""
    roots = np.linspace(0, 40, 801)
    angles = (np.arange(400) + 0.5) / 400 * np.pi / 2
    beyond = np.minimum((roots[:, None] * np.tan(angles)) ** 2, HANDICAP)
    factor = np.interp(np.sqrt(statistic), roots, np.exp(-beyond / 2).mean(axis=1))
    return np.maximum(factor * np.exp(-statistic / 2), 1e-300)


class Differences(NamedTuple):
    """One entry a pair. The statistic is NaN where a group has too few samples."""

    statistic: Floats
    strength: Floats  # of the curve in both groups together, which says nothing of its change
    line: Floats  # groups x pairs: the target's correlation with the line
    bend: Floats  # and with the parabola
    samples: Floats

    @property
    def p(self) -> Floats:
        return difference_p(self.statistic)

    @property
    def changes(self) -> Ints:
        """What became of each relation in the case, as a place in CHANGES."""
        share = self.line**2 + self.bend**2
        beyond_chance = share - 2 / np.maximum(self.samples - 1, 1)
        weaker, stronger = np.sort(beyond_chance, axis=0)
        faded = (weaker < FADED * stronger) & (weaker < WEAK)
        clear = (share * (self.samples - 1)).min(axis=0) >= CLEAR
        agreement = self.line.prod(axis=0) + self.bend.prod(axis=0)
        opposite = agreement < OPPOSITE * np.sqrt(share.prod(axis=0))
        rises = beyond_chance[1] > beyond_chance[0]
        kinds = {"reversed": opposite & (clear | ~faded), "gained": faded & rises, "lost": faded}
        return np.select(
            list(kinds.values()), [CHANGES.index(name) for name in kinds], CHANGES.index("reshaped")
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class TwoGroups:
    """Some genes in the samples of both groups."""

    study: Study
    values: Floats
    orders: Ints
    labels: Ints

    @staticmethod
    def of(study: Study, values: Floats, monitor: Monitor) -> TwoGroups:
        values = np.require(values, np.float64, ["C", "W"])
        orders = np.empty(values.shape, np.int32)
        for part in chunks(len(values), 2**20 // values.shape[1]):
            monitor.check()
            orders[part] = np.argsort(values[part])
        return TwoGroups(study=study, values=values, orders=orders, labels=study.group_of)

    def _found(self, pairs: Ints) -> Floats:
        return _test_pairs(
            values=self.values,
            orders=self.orders,
            pairs=np.ascontiguousarray(pairs, np.int64),
            labels=self.labels.astype(np.int64),
            subjects=self.study.subjects.astype(np.int64),
            spent=self.study.spent,
        )

    def statistics(self, pairs: Ints) -> Floats:
        return self._found(pairs)[0]

    def test(self, pairs: Ints, monitor: Monitor | None = None) -> Differences:
        """On all cores, if it is given a monitor."""
        if monitor is None:
            found = self._found(pairs)
        else:
            parts = chunks(len(pairs), 200_000 // len(self.labels)) or [slice(0)]
            found = np.hstack(list(in_parallel(lambda i: self._found(pairs[i]), parts, monitor)))
        return Differences(found[0], found[1], line=found[2:4], bend=found[4:6], samples=found[6:])

    def scores(self, monitor: Monitor) -> Floats:
        """(line, parabola) x genes x samples, each gene ranked among its own samples; 0 at a gap."""
        out = np.zeros((2, *self.values.shape), np.float32)
        labels = self.labels.astype(np.int64)
        for part in chunks(len(self.values), 2**20 // len(labels)):
            monitor.check()
            room = np.zeros(out[:, part].shape)
            _score_genes(self.values[part], self.orders[part], labels, room)
            out[:, part] = room
        return out

    def pooled(self, rng: np.random.Generator, monitor: Monitor) -> TwoGroups:
        """With each group's own levels and scales taken away, so that its samples can be relabelled."""
        scores = self.scores(monitor)[0].astype(float)
        # Groups of one size have the same scores, which would then tie.
        scores += 1e-4 * rng.normal(size=(len(scores), 2))[:, self.labels]
        scores[np.isnan(self.values)] = np.nan
        return TwoGroups.of(self.study, scores, monitor)

    def relabelled(self, rng: np.random.Generator) -> TwoGroups:
        return replace(self, labels=self.study.relabelled(rng))
