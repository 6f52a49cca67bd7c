from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

from analysis.genes.differences import normal_scores
from analysis.genes.effects import standardised_effects
from analysis.genes.sets import set_statistics
from analysis.steps.data import STUDY
from analysis.steps.genes import SET_COURSE, SET_TEST
from analysis.steps.network import HEAT_MAP
from models.monitor import SILENT
from models.project import GeneSets
from models.results.sets import readable
from models.settings import HeatMapSettings, SetSettings
from tests.analysis.test_design import described
from tests.helpers import OUTSIDE, opened

GENES = [f"G{i}" for i in range(2000)]
SETS = {f"set {i}": tuple(GENES[20 * i : 20 * i + 20]) for i in range(100)}


def with_sets(seed, samples, shift=0.0, sets=SETS):
    """Each set's genes are correlated. The first set rises, and the second falls."""
    rng = np.random.default_rng(seed)
    values = rng.normal(8, 0.4, (2000, samples)) + rng.normal(0, 0.2, (100, samples)).repeat(20, 0)
    values[:20, 1::2] += shift
    values[20:40, 1::2] -= shift
    return replace(described(values), gene_sets=GeneSets("", sets), sets=SetSettings("own"))


@pytest.mark.parametrize("samples", [4, 30])
def test_planted_sets_are_found_up_and_down(samples):
    test = SET_TEST.run(with_sets(0, samples, 1.5))
    called = {test.names[row]: test.shift[row] > 0 for row in np.flatnonzero(test.called)}
    assert called == {"set 0": True, "set 1": False}


@pytest.mark.parametrize("samples", [4, 30])
def test_correlated_genes_alone_call_nothing(samples):
    tests = [SET_TEST.run(with_sets(seed, samples)) for seed in range(20)]
    assert sum(test.called.any() for test in tests) <= 2
    assert 0.02 < np.mean([test.p <= 0.05 for test in tests]) < 0.065


def test_the_correlation_is_that_of_the_residuals():
    study = STUDY.run(with_sets(0, 200))
    members = csr_array(np.eye(100, dtype=np.float32).repeat(20, axis=1))
    found = set_statistics(members, standardised_effects(study, "off", SILENT), SILENT)
    r = np.corrcoef(
        np.hstack([g - g.mean(1, keepdims=True) for g in study.matrices(np.arange(20))])
    )
    assert found["correlation"][0] == pytest.approx(r[np.triu_indices(20, 1)].mean(), abs=0.012)


def test_z_has_the_p_of_t():
    t, freedom = np.array([-3.0, 0.5, 9, 80]), np.array([4.0, 10, 50, 1e4])
    z = normal_scores(t, freedom)
    np.testing.assert_allclose(stats.norm.cdf(-np.abs(z[:3])), stats.t.cdf(-np.abs(t), freedom)[:3])
    assert 65 < z[3] < 80 and z[0] < 0


def test_near_duplicates_fold_and_the_course_is_gseas():
    project = with_sets(0, 30, 1.5, SETS | {"most of 0": tuple(GENES[:15] + GENES[-3:])})
    test = SET_TEST.run(project)
    assert test.names[test.like[test.names.index("most of 0")]] == "set 0"
    project = replace(project, gene_set=("own", "most of 0"))
    course = SET_COURSE.run(project)
    order = np.argsort(-test.gene_z)
    inside = np.isin(order, [*range(15), 1997, 1998, 1999])
    weights = np.abs(test.gene_z[order]) * inside
    literal = np.cumsum(weights / weights.sum() - ~inside / (2000 - 18))
    np.testing.assert_allclose(course.running, literal[inside], atol=1e-9)
    assert set(course.leading) == set(GENES[:15])
    heat = HEAT_MAP.run(replace(project, heat_map=HeatMapSettings("set")))
    assert set(heat.genes) == set(course.leading) and heat.gene_tree.shape == (2, 14, 4)


def test_names_are_made_readable():
    assert readable("HALLMARK_TNFA_SIGNALING_VIA_NFKB") == "TNFA signaling via NFKB"
    assert readable("mRNA splicing (GO:0000398)") == "mRNA splicing"


@pytest.mark.outside
@pytest.mark.parametrize(
    ("series", "words"),
    [("GSE14520-GPL571", ("G2M", "Cell Cycle")), ("GSE55235", ("immun", "B cell receptor"))],
)
def test_real_studies_lead_with_their_biology(series, words):
    project = opened(OUTSIDE / f"geo/series_matrix/{series}_series_matrix.txt.gz")
    if series == "GSE55235":
        values = project.sheet.sizes(project.grouping.column, project.data.samples)
        case = next(value for value in values if "rheum" in value)
        project = replace(project, grouping=replace(project.grouping, case=case))
    test = SET_TEST.run(project)
    first = " ".join(test.names[row] for row in test.leading(True, 10, test.called))
    assert any(word in first for word in words)
