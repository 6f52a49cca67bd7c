import csv
from dataclasses import fields, is_dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from analysis.opening.dropped import open_files
from analysis.results import Computation, Results
from analysis.saving import KINDS, load
from analysis.steps import STEPS
from models.coexpression_settings import ScanSettings
from models.design import Comparison
from models.expression import Dataset, Input, Source
from models.formats.project import load_project
from models.monitor import SILENT
from models.network_settings import EnrichmentSettings
from models.pathway import Edge, Node, Pathway
from models.project import GeneSets, PairList, Project, Regulons
from models.samples import Grouping, Sheet
from models.settings import SetSettings

REFERENCE = Path(__file__).parent / "reference"
OUTSIDE = Path(__file__).parents[2] / "shared" / "data" / "outside"


def read_tsv(source):
    text = source.read_text(encoding="utf-8-sig") if isinstance(source, Path) else source
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def rows_of(table):
    named = [column for column in table.columns if column.name]
    cells = zip(*(column.values.tolist() for column in named), strict=True)
    return [dict(zip((column.name for column in named), row, strict=True)) for row in cells]


def bare(example):
    """An example's project without its results, so that all is computed."""
    return load_project(example.path, KINDS).project


def loaded(path):
    found = load(path)
    return found.project, found.results


def opened(*paths, project=None):
    """The project after a drop of these files."""
    return open_files(project or Project(), list(paths)).project


def assert_same(a, b, tolerance=0.0, where="result"):
    """Equal all the way down, though results and matrices compare by identity."""
    if a is b:
        return
    if is_dataclass(a):
        assert type(a) is type(b), where
        for item in fields(a):
            if item.name == "identity" or (tolerance and item.name == "places"):
                continue
            assert_same(
                getattr(a, item.name), getattr(b, item.name), tolerance, f"{where}.{item.name}"
            )
    elif isinstance(a, np.ndarray | float | np.number):
        np.testing.assert_allclose(a, b, tolerance, tolerance * 1e-3, err_msg=where)
    elif isinstance(a, tuple | list) and len(a) and not isinstance(a[0], str):
        for one, other in zip(a, b, strict=True):
            assert_same(one, other, tolerance, where)
    else:
        assert (list(a) == list(b)) if isinstance(a, tuple | list) else a == b, where


def finished(project):
    """The results of every step."""
    work = Computation(project, Results(), SILENT)
    for step in STEPS:
        work.result(step)
    return work.results


def small_project(names=("G0", "G1", "G2", "G3"), groups=("well", "ill")):
    """Forty genes, of which the first four form a chain and most differ between the groups."""
    rng = np.random.default_rng(1)
    values = rng.normal(8, 0.5, (40, 24)) + rng.normal(size=24) * rng.normal(0.8, 0.3, (40, 1))
    values[:30, 12:] += 2.5
    values[33, 5] = np.nan
    genes, samples = (*names, *(f"G{i}" for i in range(4, 40))), tuple(f"S{i}" for i in range(24))
    nodes = tuple(Node(gene, 150.0 * i, 0.0) for i, gene in enumerate(names))
    return Project(
        Dataset((Input(Source("small.tsv", genes, samples, values.round(3))),)),
        sheet=Sheet({"state": {sample: groups[i // 12] for i, sample in enumerate(samples)}}),
        comparisons=(Comparison("Back", Grouping("state", *groups[::-1])),),
        sets=SetSettings("own"),
        grouping=Grouping("state", *groups),
        pair=names[:2],
        pair_list=PairList("Mine", tuple(pairwise(genes[:9]))),
        scan=ScanSettings(top=20),
        enrichment=EnrichmentSettings("own"),
        gene_sets=GeneSets("Mine", {"first": genes[:12]}),
        regulons=Regulons("Mine", tuple((names[1], gene, 1.0) for gene in genes[8:16])),
        gene_notes={names[0]: "a note"},
        pathways=(Pathway("Chain", nodes, tuple(Edge(*ends) for ends in pairwise(names))),),
        pushes=((names[0], -1),),
    )
