"""The fitted curve, made fit to be drawn."""

import numpy as np

from models.arrays import Floats

REACH = 0.12  # of the samples, on either side


def smoothed(curve: Floats) -> Floats:
    """The fit is smooth along the ranks. Along x it would also show how unevenly the samples lie."""
    reach = int(REACH * curve.shape[1])
    if not reach:
        return curve
    window = np.hanning(2 * reach + 3)[1:-1]
    # Mirrored about its ends, the curve keeps them where they are.
    padded = np.pad(curve, ((0, 0), (reach, reach)), mode="reflect", reflect_type="odd")
    return np.array([np.convolve(row, window / window.sum(), mode="valid") for row in padded])
