"""CoExMiner: how well one gene predicts another, along a line or a curve."""

from analysis.study import Study
from models.errors import InputError, count

MIN_SAMPLES = 6


def check_sizes(study: Study) -> None:
    for group in study.groups:
        if len(group.samples) < MIN_SAMPLES:
            size = count(len(group.samples), "sample")
            raise InputError(
                f"Too few samples: {group.name} has {size}; a curve needs {MIN_SAMPLES}."
            )
