import subprocess
import sys

import pytest

from analysis.examples import EXAMPLES
from analysis.results import Computation, Results
from analysis.saving import save
from analysis.steps.coexpression import CALLS
from analysis.steps.data import PREPARE
from analysis.steps.network import SHAPE
from analysis.steps.pathway import RANKING
from gui.report.findings import Findings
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
    saved = Report("", Findings(Computation(project, results, SILENT), results).gather())
    assert len(saved.listings) >= 12
    for listing in saved.listings:
        write_table(listing.table, own := tmp_path / "own.tsv")
        assert (tmp_path / "out" / f"{listing.stem}.tsv").read_text() == own.read_text()
    assert {"report.html", "report.pdf", "network.svg"} < {
        p.name for p in (tmp_path / "out").iterdir()
    }


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.stem)
def test_the_examples_hold_what_would_be_computed_today(example):
    project, results = loaded(example.path)
    saved = {step: results.result(step, project) for step in (PREPARE, CALLS, SHAPE, RANKING)}
    work = Computation(bare(example), Results(), SILENT)
    assert_same(work.result(PREPARE), saved[PREPARE], 1e-9)
    assert work.result(CALLS).counts() == saved[CALLS].counts()
    assert_same(work.result(CALLS).screen.cod, saved[CALLS].screen.cod, 1e-7)
    assert_same(work.result(SHAPE).network.table(), saved[SHAPE].network.table(), 1e-7)
    assert_same(work.result(RANKING)[0].merit, saved[RANKING][0].merit, 1e-7)
