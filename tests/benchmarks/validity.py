"""Long statistical checks: python3 packaging/dev.py bench validity"""

import numpy as np

from analysis.coexpression.pair import p_shuffle
from analysis.examples import LEUKAEMIA
from analysis.parallel import in_parallel
from analysis.steps.data import PREPARE
from models.coexpression_settings import CurveSettings
from models.monitor import SILENT
from tests import slow
from tests.helpers import bare

METHODS = (CurveSettings("cod-b"), CurveSettings("fitted"))
PATTERNS = (
    (lambda x: x, 0.7),
    (lambda x: 4 * (x - 0.5) ** 2, 0.6),
    (lambda x: 1 / (1 + np.exp(-20 * (x - 0.5))), 1.0),
    (lambda x: 2 * abs(x - 0.6), 0.6),
    (lambda x: np.sin(4 * np.pi * x), 1.2),
    (lambda x: x**0.25, 0.35),
    (lambda x: 1.0 * (x > 0.5), 1.1),
)


def p_values(pairs, settings, floor=1e-4):
    def test(i):
        return p_shuffle(pairs[i], settings, (i,), SILENT, floor=floor).p

    return np.array(list(in_parallel(test, range(len(pairs)), SILENT)))


def distance_p(pair, rng):
    """Distance correlation's permutation test. Its denominator is the same in every order."""
    a, b = (abs(v[:, None] - v).astype(np.float32) for v in pair)
    a = a - a.mean(axis=0) - a.mean(axis=1)[:, None] + a.mean()
    reached = 0
    for _ in range(199):
        order = rng.permutation(len(b))
        reached += np.vdot(a, b.take(order, 0).take(order, 1)) >= np.vdot(a, b)
        if reached >= 10:
            break
    return (reached + 1) / 200


def power():
    for samples in (40, 100):
        rng, pairs = np.random.default_rng(samples), []
        for shape, noise in PATTERNS:
            x = rng.random((1000, samples))
            pairs += list(
                np.stack(
                    [x, shape(x) + rng.normal(size=x.shape) * noise * (samples / 40) ** 0.5], axis=1
                )
            )
        found = {s.title: p_values(pairs, s, 0.01) for s in METHODS}
        found["distance correlation"] = np.array([distance_p(pair, rng) for pair in pairs])
        print(
            f"Mean power, N = {samples}:",
            {name: round(float(np.mean(p <= 0.05)), 3) for name, p in found.items()},
        )


def calibration():
    values, rng = PREPARE.run(bare(LEUKAEMIA)).values, np.random.default_rng(0)
    for samples in (8, 20, 40, 128):
        pairs = np.take_along_axis(
            values[rng.integers(len(values), size=(10_000, 2))],
            rng.integers(79, size=(10_000, 2, samples)),
            2,
        )
        pairs[::2] = pairs[::2].round(1)
        pairs[::3][rng.random(pairs[::3].shape) < 0.1] = np.nan
        for settings in METHODS:
            p = p_values(pairs, settings)
            print(
                f"Unrelated, N = {samples}, {settings.title}: "
                f"{np.mean(p <= 0.05)} at 0.05, {np.mean(p <= 0.001)} at 0.001"
            )


def tail():
    rng = np.random.default_rng(5)
    x = rng.normal(size=25)
    noise, residual = rng.normal(size=25), np.eye(25) - slow.cod_b_matrix(x)
    pairs = [np.array([x, x + scale * noise]) for scale in np.linspace(0.3, 1, 15)]
    pair = pairs[abs(np.log(p_values(pairs, METHODS[0], 1e-50) / 1e-6)).argmin()]
    bar, orders = ((residual @ pair[1]) ** 2).sum(), np.tile(pair[1], (200_000, 1))
    counted = sum(
        np.sum(((rng.permuted(orders, axis=1) @ residual.T) ** 2).sum(axis=1) <= bar)
        for _ in range(300)
    )
    split = p_values([pair] * 20, METHODS[0], 1e-50)
    print(
        f"Counted {counted} in 60 million ({counted / 6e7:.2g}); "
        f"20 seeds split to {split.min():.2g} - {split.max():.2g}"
    )


def run():
    for check in (power, calibration, tail):
        check()
