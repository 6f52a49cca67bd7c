from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from analysis.coexpression.difference import TwoGroups
from analysis.coexpression.evidence import _genes, groups_of
from analysis.coexpression.evidence_scan import QUESTIONS
from analysis.coexpression.related import RelatedSearch
from analysis.steps.coexpression import GENE_SCAN, GENOME_SCAN
from analysis.steps.data import STUDY
from models.coexpression_settings import ScanSettings
from models.monitor import SILENT
from tests import slow
from tests.analysis.test_design import described
from tests.analysis.test_scan import GENES, awkward
from tests.benchmarks.measure import project_of
from tests.helpers import rows_of


def every_p(project, by):
    """genes x genes, pair by pair, by the tests that test_curve_tests.py checks."""
    study = STUDY.run(project)
    study = study if by == "difference" else study.within("case")
    groups = groups_of(study, None, SILENT)
    pairs = np.argwhere(np.ones((GENES, GENES)))
    if by == "difference":
        p = TwoGroups.of(study, study.values(), SILENT).test(pairs, SILENT).p
    else:
        p = groups[0].p(pairs, QUESTIONS[by], SILENT)
    usable = ~np.any([group.silent for group in groups], axis=0)
    searched = np.outer(usable, usable) & ~np.eye(GENES, dtype=bool)
    return np.where(searched, p.reshape(GENES, GENES), np.nan)


@pytest.mark.parametrize("by", ["cod", "nonlinear", "difference"])
def test_the_best_rows_are_those_of_brute_force(by, monkeypatch):
    values, project = awkward()
    p = every_p(project, by)
    either_way = np.sort(np.fmin(p, p.T)[np.triu_indices(GENES, 1)])
    for top, fewest_to_pilot in ((20, 2000), (2000, 2000), (100, 10)):
        monkeypatch.setattr("analysis.coexpression.shortlist.FEWEST_TO_PILOT", fewest_to_pilot)
        scan = GENOME_SCAN.run(replace(project, scan=ScanSettings(by, top=top)))
        np.testing.assert_allclose(scan.tests.p, either_way[:top], rtol=1e-8)
        np.testing.assert_allclose(scan.tests.p, p[tuple(scan.pairs.T)], rtol=1e-8)
        assert len(set(map(frozenset, scan.pairs.tolist()))) == top
    x, y = values[scan.pairs[7], 20:]
    assert scan.cod[-1, 7] == pytest.approx(slow.fitted_cod(x, y))
    assert scan.tests.cod_b[-1, 7] == pytest.approx(slow.cod_b(x, y))
    assert scan.samples[-1, 7] == np.isfinite(x + y).sum()


@given(
    seed=st.integers(0, 10**6),
    samples=st.integers(8, 300),
    gaps=st.sampled_from([0, 0, 0.02, 0.2]),
    digits=st.sampled_from([0, 1, 9]),
    by=st.sampled_from(list(QUESTIONS)),
)
def test_the_bounds_miss_no_pair_with_gaps_ties_and_any_count_of_samples(
    seed, samples, gaps, digits, by
):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=samples)
    values = 3 * np.sin(rng.random((70, 1)) * 3 * hidden + rng.random((70, 1)) * 3)
    values = (values + rng.random((70, 1)) * rng.normal(size=values.shape)).round(digits)
    values[rng.random(values.shape) < gaps] = np.nan
    genes = _genes(values, 0.0, 1.0, SILENT)
    genes = genes.take(np.flatnonzero(~genes.silent))
    size = len(genes.values)
    assume(size > 1)
    search = RelatedSearch(None, genes, QUESTIONS[by]).for_all_pairs(SILENT)
    ids = np.flatnonzero(~np.eye(size, dtype=bool))
    merits = search.merits(*np.divmod(ids, size))
    assume(np.isfinite(merits).any())
    for floor in np.nanquantile(merits, [0.5, 0.99]):
        found, hopes = search.candidates(np.arange(size), floor, SILENT)
        assert np.isin(ids[merits >= floor], found[hopes >= search.hope_needed(floor)]).all()


def test_a_pair_reaches_the_floor_that_its_own_rounded_merit_has_set():
    values = np.random.default_rng(0).normal(size=(40, 30))
    search = RelatedSearch(None, _genes(values, 0.0, 1.0, SILENT), QUESTIONS["cod"])
    for target in range(1, 40):
        pair = np.array([0]), np.array([target])
        merit = search.merits(*pair)
        assert search.merits(*pair, merit.round(12)[0]) == merit


def test_spikes_and_silent_genes_do_not_lead():
    rng = np.random.default_rng(0)
    values = rng.normal(8, 1, (200, 60))
    values[1] = values[0] + rng.normal(0, 0.5, 60)
    values[3] = 8 + (values[2] - 8) ** 2 + rng.normal(0, 0.4, 60)
    values[10:20, 7] += 40
    values[20:30, 8:] = 4
    project = project_of(values)
    close, curved = (
        GENOME_SCAN.run(replace(project, scan=ScanSettings(by))) for by in ("cod", "nonlinear")
    )
    assert np.sort(close.pairs[: close.passing], axis=None).tolist() == [0, 1, 2, 3]
    assert curved.pairs[: curved.passing].tolist() == [[2, 3]] and curved.skipped == 10
    assert "1 follows a curve" in curved.finding and "Shuffled genes" in curved.finding
    published = GENOME_SCAN.run(project.with_pairs_preset(True)).pairs[:20]
    assert published[:5].min() >= 10
    assert [pair for pair in published.tolist() if min(pair) < 10] == [[2, 3]]


@pytest.mark.parametrize("by", ["cod", "nonlinear", "difference"])
def test_unrelated_skewed_genes_give_no_finding(by):
    scans = [
        GENOME_SCAN.run(
            replace(
                described(8 + np.random.default_rng(seed).gamma(0.5, 1, (150, 40))),
                scan=ScanSettings(by, top=50),
            )
        )
        for seed in range(10)
    ]
    assert sum(scan.passing > 0 for scan in scans) <= 1
    assert "by more than chance. To find one" in min(scans, key=lambda scan: scan.passing).finding


def test_a_rewired_gene_is_found_among_all_pairs_and_alone():
    rng = np.random.default_rng(0)
    values = rng.normal(8, 0.4, (120, 120))
    module = rng.normal(size=120)
    values[1:9] += module
    values[0] += np.where(np.arange(120) % 2, rng.normal(size=120), module)
    project = replace(described(values), scan=ScanSettings("difference"), scanned_gene="G0")
    genome, alone = GENOME_SCAN.run(project), GENE_SCAN.run(project)
    first = rows_of(genome.gene_table())[0]
    assert (first["gene"], first["pairs"], first["lost"]) == ("G0", 8, 8)
    assert "Most rewired: G0 (8 pairs)" in genome.finding
    assert set(alone.pairs[:8, 1]) == set(range(1, 9)) and alone.passing >= 8


def test_both_samples_of_a_patient_count_as_less_than_two():
    rng = np.random.default_rng(0)
    values = 8 + rng.normal(size=(150, 20)).repeat(2, axis=1) + rng.normal(0, 0.2, (150, 40))
    project = described(values, patient=np.arange(40) // 2)
    project = replace(project, scan=ScanSettings(within="both"))
    apart, matched = (GENOME_SCAN.run(replace(project, paired_by=by)) for by in ("", "patient"))
    assert apart.passing > 50 and not matched.passing
