"""The matrix as analysed: scale the values, drop rows with many gaps, and name the genes."""

from collections import Counter

import numpy as np

from analysis.parallel import chunks, in_parallel
from analysis.preparation.joining import join
from analysis.preparation.naming import name_rows
from analysis.preparation.scale import scaling, unchanged
from analysis.stats import moments
from models.arrays import Floats, Ints
from models.errors import InputError, count
from models.expression import Dataset, Expression, Input, Preparation
from models.monitor import SILENT, Monitor


def _prepare(item: Input, samples: tuple[str, ...], columns: Ints, monitor: Monitor) -> Expression:
    source = item.source
    scale = scaling(source, columns, item.recipe, monitor.part(0, 0.5))
    everyone = len(columns) == len(source.samples)
    size = 2**19 // len(source.samples)

    def converted(rows: Ints) -> Floats:
        return scale.convert(
            source.values[rows] if everyone else source.values[np.ix_(rows, columns)]
        )

    holes = np.isnan(source.values)
    gaps = (
        (holes if everyone else holes[:, columns]).sum(axis=1)
        if holes.any()
        else np.zeros(len(holes), int)
    )
    rows = scale.rows[100 * gaps[scale.rows] <= item.recipe.most_missing * len(columns)]
    too_gappy = len(scale.rows) - len(rows)

    naming = name_rows(item)
    names = [naming.names[row] for row in rows.tolist()]
    uses = Counter(names)
    shared = rows[[bool(name) and uses[name] > 1 for name in names]] if names else rows
    means = in_parallel(
        lambda part: moments(converted(shared[part]))[1],
        chunks(len(shared), size),
        monitor.part(0.5, 0.7),
    )
    mean = dict(
        zip(shared.tolist(), np.concatenate([np.empty(0), *means]).round(12).tolist(), strict=True)
    )
    best: dict[str, int] = {}
    for row, name in zip(rows.tolist(), names, strict=True):
        if name and (name not in best or mean[row] > mean[best[name]]):
            best[name] = row
    if not best:
        raise InputError(
            f"No row of {source.name} is left: all lack a gene name, or have too many gaps."
        )
    kept = np.array(list(best.values()))

    values = source.values
    if not (everyone and scale.convert is unchanged and len(kept) == len(values)):
        values = np.empty((len(kept), len(columns)))
        parts = chunks(len(kept), size)
        for part, block in zip(
            parts,
            in_parallel(lambda p: converted(kept[p]), parts, monitor.part(0.7, 1)),
            strict=True,
        ):
            values[part] = block

    left = int(gaps[kept].sum())
    dropped = {
        "without a name": uses[""],
        "naming several genes": uses[None],
        "repeating a gene with a lower mean": len(rows) - uses[""] - uses[None] - len(kept),
    }
    reasons = ", ".join(f"{number:,} {why}" for why, number in dropped.items() if number)
    step = Preparation(
        scale.name,
        scale.account,
        f"{count(too_gappy, 'row')} dropped for their gaps; {count(left, 'gap')} left."
        if left + too_gappy
        else "No gaps.",
        naming.account + f" Rows dropped: {reasons}." * bool(reasons),
        tuple(filter(None, (scale.warning, *naming.warnings))),
    )
    return Expression(tuple(best), samples, values, (step,), species=naming.species)


def prepare(dataset: Dataset, monitor: Monitor = SILENT) -> Expression:
    """Every analysis starts from this."""
    used = set(dataset.samples)
    parts = []
    for item, names in zip(dataset.inputs, dataset.sample_names, strict=True):
        columns = np.flatnonzero([name in used for name in names])
        if not len(columns):
            raise InputError(f"Every sample of {item.source.name} is excluded. Include some again.")
        parts.append(_prepare(item, tuple(names[i] for i in columns), columns, monitor))
    return parts[0] if len(parts) == 1 else join(parts, monitor)
