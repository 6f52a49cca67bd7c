"""The leading pairs of a screen or a scan, as small curves."""

import numpy as np

from analysis.coexpression import MIN_SAMPLES, fitted
from analysis.coexpression.scoring import sample_order
from analysis.study import Study
from models.arrays import Floats
from models.monitor import Monitor
from models.results.calls import Calls
from models.results.pair import Gallery, Thumbnail
from models.results.scan import Scan

THUMBNAILS = 32
MOST_POINTS = 150  # of a group; more would be one blot


def _points(values: Floats) -> Floats:
    x, y = values[:, sample_order(*values)]
    heights = np.full(len(x), np.nan)
    if len(x) >= MIN_SAMPLES and np.ptp(x) and np.ptp(y):
        heights, _ = fitted.curve(x.copy(), y.copy())
    shown = np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).round().astype(int)
    return np.array([x, y, heights])[:, shown]


def gallery_of(study: Study, source: Calls | Scan, monitor: Monitor) -> Gallery:
    thumbnails = []
    for pair, caption in source.captions(THUMBNAILS):
        monitor.check()
        rows = np.array([study.data.index.rows[gene] for gene in pair])
        points = tuple(map(_points, study.matrices(rows)))
        thumbnails.append(Thumbnail(pair=pair, caption=caption, points=points))
    return Gallery(tuple(group.name for group in study.groups), tuple(thumbnails))
