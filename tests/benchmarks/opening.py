import tempfile
from pathlib import Path

import numpy as np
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


def write_samples(folder, line, header=""):
    rng = np.random.default_rng(0)
    levels = rng.lognormal(2, 3, 60_000).clip(0, 1e6)
    for sample in range(10):
        counts = rng.poisson(levels * rng.uniform(0.5, 2)).tolist()
        text = header + "".join(
            line.format(gene=f"ENSG{i:011}.7", n=n) for i, n in enumerate(counts)
        )
        for copy in range(50):
            Path(folder, f"S{sample}_{copy}.txt").write_text(text)


def one_file_a_sample():
    salmon = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
    for kind, line, header in (
        ("HTSeq", "{gene}\t{n}\n", ""),
        ("salmon", "{gene}\t1657\t1561.450\t0.793609\t{n}.000\n", salmon),
    ):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_samples(folder, line, header)

            def loop(folder=folder):
                for path in folder.iterdir():
                    pd.read_csv(path, sep="\t", index_col=0)

            bare = best(loop, 1)
            peer = "A loop of `pandas.read_csv`"
            job = f"500 {kind} files of 60,000 rows"
            report(f"Open {job}", best(lambda f=folder: opened(f), 1), peer, bare)
            report(
                f"Open and prepare {job}", best(lambda f=folder: open_and_prepare(f), 1), peer, bare
            )


def run():
    one_file_a_sample()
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
