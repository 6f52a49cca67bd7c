"""100 changes planted among 900 unchanged pairs: python -m tests.benchmarks.truth.planted"""

from dataclasses import replace

import numpy as np
from scipy import special

from analysis.stats import fdr
from analysis.steps.coexpression import CALLS
from models.project import PairList
from models.samples import Grouping, Sheet
from tests.benchmarks.measure import project_of

R2 = 0.56
SHAPES = {
    "none": np.zeros_like,
    "line": lambda x: x,
    "falling": lambda x: -x,
    "U": lambda x: x**2,
    "bell": lambda x: np.exp(-(x**2)),
    "hinge": lambda x: np.maximum(x, 0),
}
CHANGES = (("line", "none"), ("line", "falling"), ("none", "U"), ("line", "U"), ("bell", "none"))
UNCHANGED = ("none", "line", "U", "hinge")
SEEDS = 20


def _uniform(normal):
    return (special.ndtr(normal) - 0.5) * 12**0.5


def _group(shape, x, noise, uniform):
    if shape == "none":
        return np.where(uniform, _uniform(x), x), noise
    grid = special.ndtri((np.arange(2000) + 0.5) / 2000)
    usual = SHAPES[shape](np.where(uniform, _uniform(grid), grid))
    x = np.where(uniform, _uniform(x), x)
    signal = (SHAPES[shape](x) - usual.mean(1, keepdims=True)) / usual.std(1, keepdims=True)
    return x, R2**0.5 * signal + (1 - R2) ** 0.5 * noise


def planted(samples, seed, shared=0.0, each_change=20, each_unchanged=225):
    """The project, and each pair's kind. Matched samples have a `shared` part of all variance.

    Half of the predictors are normal and half uniform. The second group has other means and
    scales, and 30% of the unchanged pairs have noise with heavy tails.
    """
    rng = np.random.default_rng([seed, samples])
    plan = [(pair, each_change, 0) for pair in CHANGES]
    plan += [((shape, shape), each_unchanged, 0.3) for shape in UNCHANGED]
    blocks, kinds = [], []
    for shapes, size, heavy_share in plan:
        uniform, heavy = rng.random((2, size, 1)) < [[[0.5]], [[heavy_share]]]
        patient = rng.normal(size=(2, size, samples))
        groups = []
        for shape in shapes:
            x, noise = shared**0.5 * patient + (1 - shared) ** 0.5 * rng.normal(size=patient.shape)
            noise = np.where(heavy, noise / np.sqrt(rng.chisquare(3, noise.shape)), noise)
            groups.append(np.stack(_group(shape, x, noise, uniform), axis=1))
        groups[1] = groups[1] * rng.uniform(0.5, 2, (size, 2, 1)) + rng.normal(size=(size, 2, 1))
        blocks.append(np.concatenate(groups, axis=2).reshape(-1, 2 * samples))
        kinds += [" to ".join(dict.fromkeys(shapes))] * size
    project = project_of(np.vstack(blocks) / 2 + 8)
    names, genes = project.data.samples, project.data.inputs[0].source.ids
    columns = {
        "group": {name: "ab"[i // samples] for i, name in enumerate(names)},
        "patient": {name: str(i % samples) for i, name in enumerate(names)},
    }
    return replace(
        project,
        sheet=Sheet(columns),
        grouping=Grouping("group", "a", "b"),
        paired_by="patient" if shared else "",
        pair_list=PairList("planted", tuple(zip(genes[::2], genes[1::2], strict=True))),
    ), np.array(kinds)


def run():
    print(
        f"\n| Samples a group (mean of {SEEDS} seeds) | Found of 100 (false) | FDR | Fisher's z |",
        end="",
    )
    print(f" Unchanged at P ≤ 0.05: {', '.join(UNCHANGED)} |\n|---|---|---|---|---|")
    for shared in (0.0, 0.3, 0.7):
        for samples in (20, 40, 100):
            rows = []
            for seed in range(SEEDS):
                project, kinds = planted(samples, seed, shared)
                calls = CALLS.run(project)
                changed = ~np.isin(kinds, UNCHANGED)
                ours = calls.differential
                fisher = fdr(calls.table()["fisher_p"].values) <= 0.05
                counts = [np.sum(f & c) for f in (ours, fisher) for c in (changed, ~changed)]
                sizes = [np.mean(calls.p[kinds == kind] <= 0.05) for kind in UNCHANGED]
                rows.append([*counts, counts[1] / max(ours.sum(), 1), *sizes])
            found, false, fisher, fisher_false, share, *sizes = np.mean(rows, axis=0)
            matched = f", matched, sharing {shared:.0%}" if shared else ""
            print(
                f"| {samples}{matched} | {found:.1f} ({false:.1f}) | {share:.3f} | {fisher:.1f} "
                f"({fisher_false:.1f}) | {', '.join(f'{size:.1%}' for size in sizes)} |",
                flush=True,
            )


if __name__ == "__main__":
    run()
