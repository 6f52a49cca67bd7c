"""Every gene's change and residuals on one scale, for tests of many genes together."""

from dataclasses import dataclass

import numpy as np

from analysis.genes.differences import check_replicates, gene_parts, has_trend, normal_scores
from analysis.genes.moderation import moderate
from analysis.parallel import run_all
from analysis.stats import moments
from analysis.study import Study
from models.arrays import Flags, Floats
from models.monitor import Monitor


@dataclass(frozen=True, eq=False, kw_only=True)
class Effects:
    """Genes that cannot be tested have 0 everywhere."""

    tested: Flags
    t: Floats  # moderated
    z: Floats  # with the same P
    residuals: Floats  # genes x samples, each of length 1, in float32
    length: Floats  # that the residuals had, in posterior standard deviations
    total_freedom: Floats  # of t
    freedom: float  # of the residuals


def standardised_effects(study: Study, trend: str, monitor: Monitor) -> Effects:
    check_replicates(study)
    model = study.model
    size = len(study.data.genes)
    residuals = np.empty((size, len(study.group_of)), np.float32)
    change, squares, freedom, mean = np.empty((4, size))

    def fill(part: slice) -> None:
        values = study.measured(part)
        fit = model.fit(values)
        squares[part] = np.einsum("ij,ij->i", fit.residuals, fit.residuals)
        residuals[part] = fit.residuals / np.sqrt(np.maximum(squares[part, None], 1e-200))
        change[part] = fit.effects[:, 0] / np.sqrt(fit.unscaled)
        freedom[part] = fit.freedom
        mean[part] = moments(values)[1]

    run_all(fill, gene_parts(study), monitor)
    variance = squares / np.where(freedom > 0, freedom, np.nan)
    posterior, total = moderate(variance, freedom, mean if has_trend(study, trend) else None)
    tested = np.isfinite(change) & (freedom > 0) & ((squares > 1e-20) | (np.abs(change) > 1e-10))
    residuals[~tested | (squares <= 1e-20)] = 0
    t = np.where(tested, change / np.sqrt(posterior), 0)
    return Effects(
        tested=tested,
        t=t,
        z=np.where(tested, normal_scores(t, total), 0),
        residuals=residuals,
        length=np.where(tested, np.sqrt(squares / posterior), 0),
        total_freedom=np.where(tested, total, 1),
        freedom=float(freedom.max()),
    )
