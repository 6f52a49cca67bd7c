import subprocess
import sys

import pytest

from analysis.examples import FEATURED
from analysis.results import Computation, Results
from analysis.saving import save
from analysis.steps.coexpression import CALLS
from analysis.steps.network import SHAPE
from analysis.steps.pathway import RANKING
from analysis.steps.targets import TARGETS
from gui.report.findings import gather
from gui.report.pages import Report
from models.formats.tables import write_table
from models.monitor import SILENT
from tests.helpers import assert_same, bare, finished, loaded, small_project


def test_run_reproduces_the_saved_numbers(tmp_path):
    save(small := small_project(), finished(small), path := tmp_path / "a.coexpath")
    subprocess.run(
        [sys.executable, "-m", "main", "run", path, "--out", tmp_path / "out"], check=True
    )
    project, results = loaded(path)
    saved = Report("", gather(Computation(project, results, SILENT), results))
    assert len(saved.listings) >= 12
    for listing in saved.listings:
        write_table(listing.table, own := tmp_path / "own.tsv")
        assert (tmp_path / "out" / f"{listing.stem}.tsv").read_text() == own.read_text()
    assert {"report.html", "report.pdf", "report.xlsx", "network.svg"} < {
        p.name for p in (tmp_path / "out").iterdir()
    }


@pytest.mark.parametrize("example", FEATURED, ids=lambda example: example.stem)
def test_the_examples_hold_what_would_be_computed_today(example):
    project, results = loaded(example.path)
    saved = {step: results.result(step, project) for step in (TARGETS, CALLS, SHAPE, RANKING)}
    work = Computation(bare(example), Results(), SILENT)
    assert_same(work.result(TARGETS).activity[:100], saved[TARGETS].activity[:100], 1e-5)
    assert work.result(CALLS).counts() == saved[CALLS].counts()
    assert_same(work.result(CALLS).screen.cod, saved[CALLS].screen.cod, 1e-7)
    assert_same(work.result(SHAPE).network.table(), saved[SHAPE].network.table(), 1e-7)
    if project.pathway.nodes:
        assert_same(work.result(RANKING)[0].merit, saved[RANKING][0].merit, 1e-7)
