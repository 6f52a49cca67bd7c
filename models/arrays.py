"""Names for the array types in use, and a sample of a long one."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Flags = NDArray[np.bool_]


def thinned[T: Sequence[Any] | NDArray[Any]](items: T, most: int) -> T:
    """Every so many items, or rows, so that at most about `most` are left."""
    return cast(T, items[:: 1 + len(items) // most])
