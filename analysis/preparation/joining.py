"""Two data sets as one: joined on their genes, then quantile-normalised."""

from collections.abc import Sequence

import numpy as np

from analysis.preparation.normalising import boxes_before, quantile_normalise
from models.errors import InputError, count, name_list
from models.expression import Expression
from models.monitor import Monitor


def join(parts: Sequence[Expression], monitor: Monitor) -> Expression:
    first = parts[0]
    if len({part.linear for part in parts}) > 1:
        raise InputError("One data set is left linear and another is logged. Give them one scale.")
    if len({part.has_fold_changes for part in parts}) > 1:
        raise InputError("One data set holds z-scores and another does not. They cannot be joined.")
    found = [
        (row, *(part.index.find(gene) for part in parts[1:]))
        for row, gene in enumerate(first.genes)
    ]
    rows = np.array([each for each in found if None not in each]).reshape(-1, len(parts))
    for i, part in enumerate(parts[1:], 1):  # a row found under two names goes to its own name
        renamed = [
            part.genes[r].casefold() != first.genes[f].casefold() for f, r in rows[:, [0, i]]
        ]
        order = np.argsort(renamed, kind="stable")
        rows = rows[np.sort(order[np.unique(rows[order, i], return_index=True)[1]])]
    if len(rows) < 2:
        examples = " and ".join(f"“{name_list(part.genes[:2])}”" for part in parts)
        raise InputError(
            f"The data sets share no genes: their rows are named like {examples}. Open a platform file."
        )
    values = np.hstack([part.values[rows[:, i]] for i, part in enumerate(parts)])
    before = boxes_before(values)
    quantile_normalise(values, monitor)
    sizes = " and ".join(f"{len(part.genes):,}" for part in parts)
    return Expression(
        tuple(first.genes[row] for row in rows[:, 0]),
        sum((part.samples for part in parts), ()),
        values,
        sum((part.steps for part in parts), ()),
        f"Joined on {count(len(rows), 'shared gene')} (of {sizes}), then quantile-normalised.",
        species=first.species if len({part.species for part in parts}) == 1 else "",
        failed=sum((part.failed for part in parts), ()),
        before=before,
    )
