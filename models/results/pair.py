"""Results about one pair of genes."""

import math
from dataclasses import dataclass

from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings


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


@dataclass(frozen=True, eq=False)
class ShuffleTest:
    p: float
    error: float  # the standard error of ln P; 0 where every order was counted
    bound: bool = False  # the true P is smaller still

    @property
    def text(self) -> str:
        number = format(self.p, ".2g" if self.p >= 1e-3 else ".1e")
        return f"< {number}" if self.bound else number

    @property
    def precision(self) -> str:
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
