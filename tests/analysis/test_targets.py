"""The ranking of targets, its control and its drugs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import linregress, norm

from analysis.genes.effects import standardised_effects
from analysis.results import Computation
from analysis.steps.data import STUDY
from analysis.steps.targets import ACTIVITIES, ACTIVITY_MAP, TARGET_DETAIL, TARGETS
from analysis.targets import chance, scores
from analysis.targets.footprints import ulm
from models.design import Covariate
from models.errors import InputError
from models.formats import knowledge
from models.formats.regulons import read_regulons
from models.monitor import SILENT
from models.project import Regulons
from models.results.targets import APPROVED, NONE, STRONG
from models.settings import TargetSettings
from tests.analysis.test_design import described
from tests.benchmarks.truth.cohorts import cohort, known_causes
from tests.benchmarks.truth.targets import rank_of
from tests.helpers import OUTSIDE, opened, rows_of

# G0 to G39 each regulate twenty genes, and repress every fourth of them.
LINKS = tuple(
    (f"G{source}", f"G{100 + 20 * source + i}", -1.0 if i % 4 == 0 else 1.0)
    for source in range(40)
    for i in range(20)
)


def driven(samples, effect=0.0, seed=0, **columns):
    """Every regulon varies together within the groups. That of G7 also falls in the case."""
    rng = np.random.default_rng(seed)
    activity = rng.normal(0, 0.3, (40, samples))
    activity[7, 1::2] -= effect
    values = rng.normal(8, 0.4, (1000, samples))
    for source, target, sign in LINKS:
        values[int(target[1:])] += sign * activity[int(source[1:])]
    return replace(described(values, **columns), regulons=Regulons("mine", LINKS))


@given(st.integers(0, 1000))
def test_ulm_is_the_t_of_a_regression_on_the_weights(seed):
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=(3, 40)) * (np.arange(40) % 3 == np.arange(3)[:, None])
    values = rng.normal(5, 2, (40, 2))
    fits = [[linregress(row, column) for column in values.T] for row in weights]
    expected = [[fit.slope / fit.stderr for fit in row] for row in fits]
    np.testing.assert_allclose(ulm(csr_array(weights), values), expected, atol=1e-9)


def test_the_bayes_factor_is_that_of_a_half_normal_effect():
    effect = np.linspace(0, 40, 40_001)
    prior = 2 * norm.pdf(effect, scale=3)
    for z in (-2.0, 0.0, 1.5, 6.0):
        spoken = np.trapezoid(norm.pdf(z - effect) * prior, effect) / norm.pdf(z)
        found = scores.log_factors(np.array(z), np.array(0.6))
        assert found == pytest.approx(np.log(0.4 + 0.6 * spoken), abs=1e-5)


def test_a_relabelled_t_is_that_of_fitting_the_other_labels():
    study = STUDY.run(driven(12, effect=1))
    effects = standardised_effects(study, "off", SILENT)
    labels = study.relabelled(np.random.default_rng(1))
    contrasts = (np.array([study.group_of, labels]) - 0.5) / np.sqrt(3)
    values = study.measured(slice(None))

    def fitted(groups):
        parts = [values[:, groups == side] for side in (0, 1)]
        change = (parts[1].mean(axis=1) - parts[0].mean(axis=1)) * np.sqrt(3)
        return change, sum(part.var(axis=1) * 6 for part in parts)

    change, squares = fitted(study.group_of)
    prior = (change / effects.t) ** 2 * effects.total_freedom - squares
    change, squares = fitted(labels)
    expected = change / np.sqrt((squares + prior) / effects.total_freedom)
    np.testing.assert_allclose(chance._moderated_t(effects, contrasts)[:, 0], expected, atol=1e-3)


@pytest.mark.parametrize("samples", [4, 6, 40])
def test_a_driver_whose_mrna_stays_put_comes_first(samples):
    targets = TARGETS.run(driven(samples, effect=2.5))
    row = rows_of(targets.table())[0]
    assert (row["gene"], row["action"]) == ("G7", "activate") and row["activity"] < 0
    assert row["why"].startswith("Its regulon is off (20 of 20 genes)")
    assert targets.relabelled == (samples == 40)
    assert samples == 4 or row["evidence"] == "strong"


@pytest.mark.parametrize("samples", [6, 30])
def test_without_a_driver_strong_evidence_is_rare(samples):
    runs = [TARGETS.run(driven(samples, seed=seed)) for seed in range(25)]
    assert sum(STRONG in run.evidence for run in runs) <= 2
    assert sum(run.p.min() <= 0.05 for run in runs) <= 4
    quiet = next(run for run in runs if run.evidence.max() == NONE)
    assert quiet.finding.startswith("No gene stands out") and "1,000" in quiet.finding


def test_a_batch_that_is_allowed_for_names_no_driver():
    batch = ["b" if i % 2 else "a" for i in range(32)] + ["a", "a", "b", "b", "b", "a", "b", "a"]
    project = driven(40, batch=batch)
    source = project.data.inputs[0].source
    values = source.values.copy()
    for _, target, sign in LINKS[140:160]:
        values[int(target[1:])] += 3 * sign * (np.array(batch) == "b")
    dataset = project.data.with_input(0, source=replace(source, values=values))
    project = replace(project, dataset=dataset)
    assert TARGETS.run(project).evidence[0] == STRONG
    assert STRONG not in TARGETS.run(project.allowing_for(Covariate("batch", False))).evidence


def test_the_detail_shows_the_footprint_and_each_samples_activity():
    work = Computation(driven(20, effect=2))
    detail = work.require(TARGET_DETAIL)
    assert sorted(detail.agreeing) == list(range(240, 260)) and not len(detail.disagreeing)
    reference, case = detail.values.values
    assert case.max() < reference.min()
    first = rows_of(work.require(ACTIVITIES).table())[0]
    assert (first["regulator"], first["genes"], first["S0"]) == ("G7", 20, reference[0])
    assert "G7 regulon" in work.require(ACTIVITY_MAP).genes


def test_data_without_regulons_says_so_and_wrong_ones_are_refused():
    project = replace(driven(8), regulons=None)
    assert "only each gene's own mRNA" in TARGETS.run(project).caution
    with pytest.raises(InputError, match="No regulator in other"):
        TARGETS.run(replace(project, regulons=Regulons("other", (("a", "b", 1.0),))))


def test_one_extreme_gene_does_not_carry_the_regulons_that_have_it():
    project = driven(20, effect=1)
    source = project.data.inputs[0].source
    values = source.values.copy()
    values[101] = 2 + 20 * (np.arange(20) % 2) + values[101] / 100  # a target of G0
    dataset = project.data.with_input(0, source=replace(source, values=values))
    targets = TARGETS.run(replace(project, dataset=dataset))
    assert targets.genes[0] == "G7"
    assert targets.evidence[targets.place_of["G0"]] == NONE


def test_a_drug_against_a_fusion_counts_for_its_kinase_alone():
    assert "ponatinib" in {drug.name for drug in knowledge.drugs()["ABL1", -1]}
    assert not {("NPM1", -1), ("EML4", -1)} & knowledge.drugs().keys()


def test_what_frees_a_protein_from_its_partner_does_not_inhibit_it():
    assert ("TP53", -1) not in knowledge.drugs()
    assert knowledge.drugs()["JAK2", -1][0].name == "ruxolitinib"


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("source\ttarget\tweight\nA\tB\t1\nA\tC\t-0.5\n", [1, -0.5]),
        ("My regulons\n\nTF;Target;mor\nA;B;1,0\nA;C;−1\n", [1, -1]),
        ("tf,target,mode\nA,B,Unknown\nA,C,Repression\n", [1, -1]),
        ("A\tB\t+\nA\tC\t-\n", [1, -1]),
        ("A\tB\nA\tC\n", [1, 1]),
        ("A\tna\tB\tC\tD\tE\tF\n", [1] * 5),
    ],
)
def test_regulons_are_read_as_people_save_them(tmp_path, text, weights):
    (tmp_path / "r.txt").write_text(text, encoding="utf-8")
    expected = tuple(("A", target, w) for target, w in zip("BCDEF", weights, strict=False))
    assert read_regulons(tmp_path / "r.txt").links == expected


def test_a_weight_that_is_no_number_is_named(tmp_path):
    (tmp_path / "r.csv").write_text("source,target,weight\nA,B,1\nA,C,(0.5)\n")
    with pytest.raises(InputError, match=r"line 3 has “\(0.5\)” as its weight"):
        read_regulons(tmp_path / "r.csv")


@pytest.mark.outside
@pytest.mark.parametrize("name", ["ra_GSE55457", "GSE55235"])
def test_arthritis_points_to_the_jak_inhibitors(name):
    if name == "GSE55235":
        work = Computation(opened(OUTSIDE / "geo/series_matrix/GSE55235_series_matrix.txt.gz"))
    else:
        work = cohort(name)
    targets = work.require(TARGETS)
    kept = np.flatnonzero(targets.kept(TargetSettings("inhibit", "approved")))
    assert {targets.genes[place] for place in kept[:2]} == {"JAK1", "JAK2"}
    assert targets.phase[kept[0]] == APPROVED and "baricitinib" in targets.drugs[kept[0]]
    assert targets.leader[kept[0]] == targets.leader[kept[1]]


@pytest.mark.outside
@pytest.mark.parametrize("name", ["a375_vemurafenib", "mouse_bcell_Trp53_ko", "nci60_TP53"])
def test_known_causes_are_among_the_first_three(name):
    targets = cohort(name).require(TARGETS)
    assert rank_of(known_causes()[name], targets.genes, targets.activity) <= 3
