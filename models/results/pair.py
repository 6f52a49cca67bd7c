"""Results about one pair of genes."""

import math
from dataclasses import dataclass

from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings

SIGNIFICANT = 0.05
FAR_APART = 0.2  # two CoDs
WEAK = 0.25  # a CoD


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupFit:
    """A pair's curve in one group. The samples are those with both genes, by rising predictor."""

    group: str
    samples: tuple[str, ...]
    x: Floats
    y: Floats
    curve: Floats  # 2 x points
    controls: Floats  # 2 x control points
    interval: int
    order: int
    cod: float
    reverse_cod: float
    r2: float
    shape: str  # what the curve is, such as “M = 6, k = 4” or “a parabola”
    problem: str = ""  # why there is no curve, or why its CoD means nothing


@dataclass(frozen=True, eq=False)
class PairFit:
    predictor: str
    target: str
    groups: tuple[GroupFit, ...]
    settings: CurveSettings


@dataclass(frozen=True, eq=False, kw_only=True)
class PairCurves:
    """A pair by both methods. Its P-values are not adjusted for any search."""

    fitted: PairFit
    spline: PairFit
    related_p: Floats  # in each group
    bend_p: Floats
    change_p: float  # NaN without two groups
    change: str

    def _in_group(self, index: int) -> str:
        group = self.fitted.groups[index]
        if group.problem:
            return f"cannot be judged in {group.group}"
        if not self.related_p[index] <= SIGNIFICANT:
            return f"shows no clear relation in {group.group}"
        if self.bend_p[index] <= SIGNIFICANT:
            way = "follows a curve"
        else:
            way = "rises" if (group.x - group.x.mean()) @ group.y > 0 else "falls"
        if group.cod < WEAK:
            way = f"only faintly {way}"
        return f"{way} in {group.group} ({group.cod:.0%} explained)"

    @property
    def finding(self) -> str:
        fit = self.fitted
        *earlier, last = map(self._in_group, range(len(fit.groups)))
        ways = f"{', '.join(earlier)}, and {last}" if earlier else last
        text = f"As {fit.predictor} rises, {fit.target} {ways}."
        if math.isnan(self.change_p):
            return text
        if self.change_p > SIGNIFICANT:
            return f"{text} The two curves differ no more than by chance (P = {self.change_p:.2g})."
        return (
            f"{text} The relation is {self.change} in {fit.groups[1].group} "
            f"(P = {self.change_p:.2g} for this pair alone)."
        )

    def disagreement(self, index: int) -> str:
        """In one group, if the two CoDs are far apart."""
        fitted, spline = self.fitted.groups[index], self.spline.groups[index]
        if fitted.problem or abs(spline.cod - fitted.cod) < FAR_APART:
            return ""
        way = "lower" if spline.cod < fitted.cod else "higher"
        points = spline.controls.shape[1]
        return f"CoD-B is {way} because {points} control points alone steer its spline."


@dataclass(frozen=True, eq=False)
class ShuffleTest:
    p: float
    error: float  # the standard error of ln P; 0 if exact, and NaN if by the formula
    bound: bool = False  # the true P is smaller still

    @property
    def text(self) -> str:
        number = format(self.p, ".2g" if self.p >= 1e-3 else ".1e")
        return f"< {number}" if self.bound else number

    @property
    def precision(self) -> str:
        if math.isnan(self.error):
            return "by the formula"
        if self.bound or not self.error:
            return "an upper bound" if self.bound else "exact"
        low, high = (min(1.0, self.p * math.exp(z * self.error)) for z in (-2, 2))
        return f"95%: {low:.1g} to {high:.1g}" if high < 1e-3 else f"95%: {low:.2g} to {high:.2g}"


@dataclass(frozen=True, eq=False)
class GroupTest:
    """A pair's test in one group, with a sample of its shuffles to look at."""

    group: str
    test: ShuffleTest
    observed: float  # the CoD, unclipped like the shuffled ones
    shuffled: Floats
    robust: float


@dataclass(frozen=True, eq=False)
class ChoiceMap:
    """CoD-B over a grid of intervals and orders."""

    groups: tuple[str, ...]
    intervals: Ints
    orders: Ints
    cod: Floats  # groups x intervals x orders; NaN where a group is too small


@dataclass(frozen=True, eq=False, kw_only=True)
class Thumbnail:
    pair: tuple[str, str]
    caption: str
    points: tuple[Floats, ...]  # for each group: x, y and the fitted y, by rising x


@dataclass(frozen=True, eq=False)
class Gallery:
    """The leading pairs of a screen or a scan."""

    groups: tuple[str, ...]
    thumbnails: tuple[Thumbnail, ...]
