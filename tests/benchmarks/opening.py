import tempfile
from pathlib import Path

import pandas as pd

from analysis.steps.data import PREPARE
from tests.benchmarks.measure import best, command, in_r, report, simulated
from tests.helpers import OUTSIDE, opened

SERIES = OUTSIDE / "geo/series_matrix/GSE14520-GPL571_series_matrix.txt.gz"


def open_and_prepare(path):
    return PREPARE.run(opened(path))


def write_table(path, genes, samples):
    block = pd.DataFrame(simulated(2000, samples)).add_prefix("S").to_csv(sep="\t", index=False)
    header, *lines = block.splitlines(True)
    with path.open("w") as file:
        file.write(f"gene\t{header}")
        file.writelines(f"G{i}\t{lines[i % 2000]}" for i in range(genes))


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.tsv")
        for genes, samples in ((20_000, 500), (100_000, 1000)):
            write_table(path, genes, samples)
            bare = best(lambda: pd.read_csv(path, sep="\t", index_col=0))
            job = f"Open and prepare {genes:,} × {samples:,}"
            report(job, best(lambda: open_and_prepare(path)), "`pandas.read_csv` alone", bare)
            time, peak = command("inspect", path)
            report(
                "The same by `inspect`",
                time,
                note=f"; peak {peak:,.0f} MB for a matrix of {genes * samples / 2**17:,.0f} MB",
            )
    if SERIES.exists():
        peer = in_r("library(GEOquery)", f"getGEO(filename='{SERIES}', getGPL=FALSE)")
        report(
            "Open and prepare GSE14520", best(lambda: open_and_prepare(SERIES)), "GEOquery", peer
        )
