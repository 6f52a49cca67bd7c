"""A first look at the samples."""

from dataclasses import dataclass, field

from models.arrays import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Overview:
    samples: tuple[str, ...]
    boxes: Floats  # samples x the 5th, 25th, 50th, 75th and 95th percentiles
    scores: Floats  # samples x 2 principal components
    shares: Floats  # of the variance, for each component
    genes: int  # how many of the most variable went into the components
    unit: str = field(compare=False)
    before: Floats | None = field(compare=False)  # the boxes, if the samples have been normalised
