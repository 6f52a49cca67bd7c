"""Searches: one gene against all others, and all pairs of the genome."""

import numpy as np

from analysis.coexpression import check_sizes, cod_scan, evidence_scan
from analysis.study import Study
from models.coexpression_settings import CurveSettings
from models.errors import InputError
from models.monitor import Monitor
from models.results.scan import Scan

ONE_GENE = {"evidence": evidence_scan.scan_gene, "cod": cod_scan.scan_gene}
ALL_PAIRS = {"evidence": evidence_scan.scan_genome, "cod": cod_scan.scan_genome}


def _without_rows(study: Study, by: str, settings: CurveSettings, seed: int) -> Scan:
    if by == "difference" and len(study.groups) < 2:
        raise InputError("A difference needs two groups. Choose them first.")
    check_sizes(study)
    none = np.empty(0)
    return Scan(
        groups=study.groups,
        settings=settings,
        seed=seed,
        by=by,
        genes=study.data.genes,
        pairs=np.empty(0, int),
        cod=none,
        r=none,
        samples=None,
        searched=0,
        skipped=0,
        robust=none,
        adjusted_p=none,
        tests=None,
    )


def scan_gene(
    study: Study,
    gene: str,
    role: str,
    by: str,
    rule: str,
    settings: CurveSettings,
    seed: int,
    monitor: Monitor,
) -> Scan:
    """One gene with every other, as their predictor or as their target."""
    if not gene:
        raise InputError("Type a gene to compare with all others.")
    row = study.data.index.require(gene)
    base = _without_rows(study, by, settings, seed)
    return ONE_GENE[rule](study, base, row, role == "target", monitor)


def scan_genome(
    study: Study, by: str, rule: str, top: int, settings: CurveSettings, seed: int, monitor: Monitor
) -> Scan:
    return ALL_PAIRS[rule](study, _without_rows(study, by, settings, seed), top, monitor)
