import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.examples import LEUKAEMIA
from analysis.steps.coexpression import CALLS, GENE_SCAN, GENOME_SCAN
from analysis.warm_up import warm_up
from models.coexpression_settings import CurveSettings, ScanSettings
from models.monitor import SILENT
from tests.benchmarks.measure import command, in_r, project_of, report, simulated, timed_step
from tests.benchmarks.truth.pairs import LUNG_FILES, lung
from tests.benchmarks.truth.planted import planted
from tests.helpers import OUTSIDE, bare

PROBES = OUTSIDE / "cancer/all_full128_probes.tsv.gz"
METHODS = (CurveSettings("cod-b"), CurveSettings("fitted"))


def genome():
    values = pd.read_csv(PROBES, sep="\t", index_col=0).to_numpy()
    gappy = np.where(np.random.default_rng(0).random(values.shape) < 0.01, np.nan, values)
    read = f"x <- t(as.matrix(read.delim('{PROBES}', row.names=1)))"
    peer = in_r(f"library(WGCNA); {read}", "WGCNA::cor(x, nThreads=2)")
    for curve in METHODS:
        settings = {"curve": curve, "scan": ScanSettings(top=10_000)}
        ours, with_gaps = (
            timed_step(GENOME_SCAN, replace(project_of(matrix), **settings))
            for matrix in (values, gappy)
        )
        report(
            f"Best 10,000 of 159 million pairs, {curve.title}", ours, "`WGCNA::cor`, Pearson", peer
        )
        report("The same with 1% gaps", with_gaps, note=f"; {with_gaps / ours:.1f} times as long")
        time, peak = command(
            "scan", PROBES, "--names", "ids", "--top", 10_000, "--method", curve.method
        )
        report("The same by `scan`, without gaps", time, note=f"; peak {peak:,.0f} MB")
    project = replace(project_of(values), scan=ScanSettings("nonlinear", top=10_000))
    report("The best 10,000 curved pairs", timed_step(GENOME_SCAN, project))
    work = lung()
    project = replace(work.project, scan=ScanSettings("difference"))
    report("The best 1,000 rewired pairs, lung", timed_step(GENOME_SCAN, project, 1))


def screens():
    data = LUNG_FILES[0], "--samples", LUNG_FILES[1], "--groups", "normal", "tumour"
    time, peak = min(command("pairs", *data) for _ in range(3))
    report("The bundled pairs on the lung data, by `pairs`", time, note=f"; peak {peak:,.0f} MB")
    for samples in (600, 6000):
        project, _ = planted(samples // 2, 0, each_change=4, each_unchanged=20)
        report(f"100 pairs, two groups, {samples:,} samples", timed_step(CALLS, project))


def run():
    warm_up(SILENT)
    if PROBES.exists():
        genome()
    screens()
    base, example = project_of(simulated(20_000, 128)), bare(LEUKAEMIA)
    for curve in METHODS:
        for role in ("predictor", "target"):
            project = replace(base, curve=curve, scan=ScanSettings(role=role))
            report(
                f"One gene as {role}, 20,000 × 128, {curve.title}",
                timed_step(GENE_SCAN, project),
            )
        project = replace(example, curve=curve)
        report(
            f"The bundled pairs on the example, all P-values, {curve.title}",
            timed_step(CALLS, project),
        )


def large():
    """60,000 x 1,000: minutes, so it runs only when named."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.tsv")
        pd.DataFrame(simulated(60_000, 1000)).add_prefix("S").add_prefix("G", axis=0).to_csv(
            path, sep="\t"
        )
        time, peak = command("scan", path, "--top", 10_000)
        report("`scan` on 60,000 × 1,000", time, note=f"; peak {peak:,.0f} MB")
