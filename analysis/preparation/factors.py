"""Which columns of the sample sheet go with the main patterns in the data."""

import numpy as np
from scipy.special import fdtrc

from analysis.preparation.overview import components, variable_genes
from models.arrays import Floats
from models.design import as_number, covariate_of
from models.errors import InputError
from models.expression import Expression
from models.monitor import Monitor
from models.results.design import Factors, beyond_chance
from models.samples import Sheet

COMPONENTS = 5


def _design(column: str, cells: list[str]) -> Floats | None:
    """None for a list of names."""
    if covariate_of(column, cells).numeric:
        numbers = np.array([as_number(cell) for cell in cells])
        return (numbers - numbers.mean())[:, None]
    dummies = _dummies(cells)
    return dummies if dummies.shape[1] <= 0.75 * len(cells) else None


def _dummies(cells: list[str]) -> Floats:
    values, codes = np.unique(cells, return_inverse=True)
    return (codes[:, None] == np.arange(len(values))).astype(float)


def _explained(scores: Floats, design: Floats, base: Floats) -> tuple[Floats, Floats] | None:
    """What the design adds to the base in each component: adjusted R², and the F-test's P."""
    left = []
    freedom = []
    for model in (base, np.hstack([base, design])):
        slopes, _, rank, _ = np.linalg.lstsq(model, scores)
        left.append(np.maximum(((scores - model @ slopes) ** 2).sum(axis=0), 1e-30))
        freedom.append(len(scores) - int(rank))
    added = freedom[0] - freedom[1]
    if not (added and freedom[1]):
        return None
    before, after = left[0] / freedom[0], left[1] / freedom[1]
    f = np.maximum(left[0] - left[1], 0) / added / after
    variance = np.maximum(scores.var(axis=0, ddof=1), 1e-30)
    return np.maximum(before - after, 0) / variance, fdtrc(added, freedom[1], f)


def _tells_apart(design: Floats, groups: Floats) -> bool:
    """Whether each value lies within one group. Such a column cannot be allowed for."""
    labels = design.shape[1] > 1
    return (
        labels and groups.shape[1] > 1 and bool((((design.T @ groups) > 0).sum(axis=1) == 1).all())
    )


def explain_components(data: Expression, sheet: Sheet, groups: str, monitor: Monitor) -> Factors:
    """The share of each principal component that each column explains, the weightiest first.

    `groups` names the column of the groups, if there is one.
    """
    count = min(COMPONENTS, len(data.samples) - 1)
    scores, shares = components(data.values[variable_genes(data, monitor)], max(count, 1))
    group_of = sheet.columns.get(groups, {})
    found = {}
    beyond_groups = {}
    for column, cells in sheet.columns.items():
        monitor.check()
        given = [i for i, sample in enumerate(data.samples) if sample in cells]
        samples = [data.samples[i] for i in given]
        if not given or (design := _design(column, [cells[s] for s in samples])) is None:
            continue
        if explained := _explained(scores[given], design, np.ones((len(given), 1))):
            found[column] = explained
            base = _dummies([group_of.get(sample, "") for sample in samples])
            own = _explained(scores[given], design, base)
            beyond_groups[column] = 0.0
            if own and not _tells_apart(design, base):
                beyond_groups[column] = float(beyond_chance(*own) @ shares)
    if not found:
        raise InputError("Open a sample sheet to see which of its columns shape the data.")
    columns = sorted(found, key=lambda column: -found[column][0] @ shares)
    return Factors(
        columns=tuple(columns),
        shares=shares,
        r2=np.array([found[column][0] for column in columns]),
        p=np.array([found[column][1] for column in columns]),
        beyond_groups=np.array([beyond_groups[column] for column in columns]),
    )
