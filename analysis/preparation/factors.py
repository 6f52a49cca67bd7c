"""Which columns of the sample sheet go with the main patterns in the data."""

import numpy as np
from scipy.special import fdtrc

from analysis.preparation.overview import components, variable_genes
from models.arrays import Floats
from models.design import as_number, covariate_of
from models.errors import InputError
from models.expression import Expression
from models.monitor import Monitor
from models.results.design import Factors
from models.samples import Sheet

COMPONENTS = 5


def _explained(scores: Floats, column: str, cells: list[str]) -> tuple[Floats, Floats] | None:
    """Each component's adjusted R², and the P of its F-test. None if the column cannot tell."""
    if covariate_of(column, cells).numeric:
        numbers = np.array([as_number(cell) for cell in cells])
        design = np.column_stack([np.ones(len(cells)), numbers - numbers.mean()])
    else:
        codes = np.unique(cells, return_inverse=True)[1]
        if codes.max(initial=0) >= 0.75 * len(cells):  # a list of names
            return None
        design = (codes[:, None] == np.arange(codes.max() + 1)).astype(float)
    slopes, _, rank, _ = np.linalg.lstsq(design, scores)
    if not 1 < rank < len(cells):
        return None
    total = np.maximum(((scores - scores.mean(axis=0)) ** 2).sum(axis=0), 1e-300)
    left = np.maximum(((scores - design @ slopes) ** 2).sum(axis=0) / total, 1e-15)
    freedom = len(cells) - rank
    f = np.maximum(1 - left, 0) / (rank - 1) / (left / freedom)
    return np.maximum(1 - left * (len(cells) - 1) / freedom, 0), fdtrc(rank - 1, freedom, f)


def explain_components(data: Expression, sheet: Sheet, monitor: Monitor) -> Factors:
    """The share of each principal component that each column explains, the weightiest first."""
    count = min(COMPONENTS, len(data.samples) - 1)
    scores, shares = components(data.values[variable_genes(data, monitor)], max(count, 1))
    found = {}
    for column, cells in sheet.columns.items():
        monitor.check()
        given = [i for i, sample in enumerate(data.samples) if sample in cells]
        if explained := _explained(scores[given], column, [cells[data.samples[i]] for i in given]):
            found[column] = explained
    if not found:
        raise InputError("Open a sample sheet to see which of its columns shape the data.")
    columns = sorted(found, key=lambda column: -found[column][0] @ shares)
    return Factors(
        columns=tuple(columns),
        shares=shares,
        r2=np.array([found[column][0] for column in columns]),
        p=np.array([found[column][1] for column in columns]),
    )
