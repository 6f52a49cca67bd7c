"""The matrix as analysed: scale the values, drop rows, name the genes, and normalise the samples."""

from collections import Counter

import numpy as np

from analysis.parallel import chunks, in_parallel
from analysis.preparation.cleaning import cleaned
from analysis.preparation.failures import look_failed
from analysis.preparation.joining import join
from analysis.preparation.naming import name_rows
from analysis.preparation.normalising import boxes_before, normalised
from analysis.preparation.rows import Names, one_for_each_name, summed, without_controls
from analysis.preparation.scale import Scaling, doubt_about, scale_of, scaling, unchanged
from models.arrays import Floats, Ints
from models.errors import InputError, count, sentences
from models.expression import Dataset, Expression, Input, Preparation
from models.monitor import SILENT, Monitor
from models.scales import SCALES

ADDITIVE = ("counts", "take-log", "linear")  # the scales on which transcripts add up to their gene


def _gaps(values: Floats, columns: Ints) -> tuple[Ints, int]:
    """How many each row has, and among how many samples. One without any value counts for none."""
    holes = np.isnan(values)
    if not holes.any():
        return np.zeros(len(holes), int), len(columns)
    measured = np.intersect1d(columns, np.flatnonzero(~holes.all(axis=0)))
    return holes[:, measured].sum(axis=1), len(measured)


def _gaps_account(too_gappy: int, left: int) -> str:
    if not too_gappy:
        return f"{count(left, 'gap')} left." if left else "No gaps."
    return f"{count(too_gappy, 'row')} dropped for their gaps; {count(left, 'gap')} left."


def _dropped_account(names: Names, rows: Ints, genes: int, controls: int) -> str:
    uses = Counter(names[row] for row in rows.tolist())
    dropped = {
        "of control probes": controls,
        "without a name": uses[""],
        "naming several genes": uses[None],
        "repeating a gene with a lower mean": len(rows) - uses[""] - uses[None] - genes,
    }
    reasons = ", ".join(f"{number:,} {why}" for why, number in dropped.items() if number)
    return f"Rows dropped: {reasons}." if reasons else ""


def _genes(
    values: Floats, rows: Ints, columns: Ints, names: Names, scaled: Scaling, monitor: Monitor
) -> tuple[dict[str, int], Floats]:
    """Each gene's row, and those rows converted. Nothing else of the matrix is copied."""
    everyone = len(columns) == values.shape[1]
    size = 2**19 // values.shape[1]

    def converted(some: Ints) -> Floats:
        return scaled.convert(values[some] if everyone else values[np.ix_(some, columns)])

    best = one_for_each_name(rows, names, converted, size, monitor.part(0, 0.4))
    if everyone and scaled.convert is unchanged and len(best) == len(values):
        return best, values
    kept = np.array(list(best.values()))
    result = np.empty((len(kept), len(columns)))
    parts = chunks(len(kept), size)
    blocks = in_parallel(lambda part: converted(kept[part]), parts, monitor.part(0.4, 1))
    for part, block in zip(parts, blocks, strict=True):
        result[part] = block
    return best, result


def _prepare(
    item: Input, samples: tuple[str, ...], columns: Ints, smallest_group: int, monitor: Monitor
) -> Expression:
    source = item.source
    recipe = item.recipe
    scale = scale_of(item)
    clean = cleaned(item, scale)
    naming = name_rows(item)

    values = clean.values
    rows = without_controls(source.ids) if recipe.controls == "drop" else np.arange(len(values))
    controls = len(values) - len(rows)
    merging = "Of several rows for one gene, that with the highest mean was kept."
    summing = ""
    if naming.transcripts and scale in ADDITIVE:
        values, rows = summed(values, rows, naming.names)
        merging = summing = "Transcripts were summed to genes."
    scaled = scaling(
        item,
        scale,
        values,
        rows=rows,
        columns=columns,
        smallest_group=smallest_group,
        monitor=monitor.part(0, 0.5),
    )
    gaps, measured = _gaps(values, columns)
    rows = scaled.rows[100 * gaps[scaled.rows] <= recipe.most_missing * measured]
    genes, values = _genes(values, rows, columns, naming.names, scaled, monitor.part(0.5, 0.9))
    if not (genes and measured):
        raise InputError(
            f"No row of {source.name} is left: all lack a gene name, or are missing in over "
            f"{recipe.most_missing}% of the samples. Allow more gaps, or keep the ids."
        )
    levelled = normalised(values, recipe.normalise, scale, scaled.floor, monitor)
    before = scaled.before
    if before is None and levelled.method:
        before = boxes_before(values)

    left = int(gaps[list(genes.values())].sum()) + len(genes) * (len(columns) - measured)
    dropped = _dropped_account(naming.names, rows, len(genes), controls)
    step = Preparation(
        scale=scale,
        scaling=scaled.account,
        gaps=sentences(*clean.account, _gaps_account(len(scaled.rows) - len(rows), left)),
        naming=sentences(naming.account, summing, dropped),
        warnings=tuple(filter(None, (doubt_about(item), clean.warning, *naming.warnings))),
        normalising=levelled.account,
        method=sentences(
            f"The values of {source.name} {SCALES[scale].method.format(formula=scaled.formula)}, "
            f"and rows missing in over {recipe.most_missing}% of the samples were dropped.",
            *clean.account,
            "Control probes were left out." if controls else "",
            merging,
            levelled.method,
        ),
    )
    failed = look_failed(levelled.values)
    return Expression(
        tuple(genes),
        samples,
        levelled.values,
        (step,),
        species=naming.species,
        failed=tuple(name for name, fails in zip(samples, failed, strict=True) if fails),
        before=before,
    )


def prepare(dataset: Dataset, smallest_group: int = 0, monitor: Monitor = SILENT) -> Expression:
    """Every analysis starts from this. Counts are filtered for the smallest group; 0 means none."""
    used = set(dataset.samples)
    parts = []
    for item, names in zip(dataset.inputs, dataset.sample_names, strict=True):
        columns = np.flatnonzero([name in used for name in names])
        if not len(columns):
            raise InputError(f"Every sample of {item.source.name} is excluded. Include some again.")
        samples = tuple(names[i] for i in columns)
        parts.append(_prepare(item, samples, columns, smallest_group, monitor))
    return parts[0] if len(parts) == 1 else join(parts, monitor)
