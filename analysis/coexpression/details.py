"""A scan's robust CoDs and adjusted P-values, which take longer than the scan."""

from dataclasses import replace

import numpy as np

from analysis.coexpression.pair import p_shuffle
from analysis.coexpression.robust import robust_cod
from analysis.parallel import chunks, run_all
from analysis.results import Computation, Step
from analysis.study import Study
from models.arrays import Ints
from models.monitor import Monitor
from models.results.scan import SMALLEST_ADJUSTED_P, Scan


def with_details(
    study: Study, scan: Scan, rows: Ints, monitor: Monitor, tests: bool = True
) -> Scan:
    """The scan with the robust CoD, and the adjusted P, of these rows too."""
    robust = scan.robust.copy()
    adjusted = scan.adjusted_p.copy()

    def detail(part: slice) -> None:
        for row in rows[part].tolist():
            monitor.check()
            stronger = int(scan.cod[:, row].argmax())
            pair = study.matrices(scan.pairs[row])[stronger]
            if np.isnan(robust[row]):
                robust[row] = robust_cod(pair, scan.settings)
            if not tests:
                continue
            floor = SMALLEST_ADJUSTED_P / scan.searched
            if scan.tests:
                p = scan.tests.p[row]
            else:
                item = (scan.seed, *scan.pair(row))
                spent = study.spent[stronger]
                p = p_shuffle(pair, scan.settings, item, monitor, spent=spent, floor=floor).p
            at_floor = p <= floor * (1 + 1e-6)
            adjusted[row] = SMALLEST_ADJUSTED_P if at_floor else min(1.0, p * scan.searched)

    run_all(detail, chunks(len(rows), 2 if tests else 16), monitor)
    return replace(scan, robust=robust, adjusted_p=adjusted)


def detailed(work: Computation, step: Step[Scan], rows: Ints) -> Scan | None:
    """A scan's result with the robust CoDs and P-values of at least these rows."""
    if (scan := work.result(step)) is None:
        return None
    lacking = np.intersect1d(rows, np.flatnonzero(np.isnan(scan.adjusted_p)))
    scan = with_details(
        work.complete(step.of(work.project).inputs["study"]), scan, lacking, work.monitor
    )
    work.keep(step.of(work.project), scan)
    return scan
