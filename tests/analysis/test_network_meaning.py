"""Hidden factors, the choice of genes, hubs, and what is known of a network."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis.network.overlap import overlap_p
from analysis.network.ranks import ranked
from analysis.steps.network import ANNOTATION, EDGE_SCORES, NETWORK, SELECTION
from models.formats.knowledge import known_links, transcription_factors
from models.network_settings import CutSettings, EdgeSettings
from models.project import GeneSets
from models.settings import GeneSettings
from tests.analysis.test_design import AGE, BATCH, described, with_batches
from tests.benchmarks.measure import project_of
from tests.helpers import rows_of

NAMES = tuple(f"G{i}" for i in range(100))


def with_hidden_factor(seed, genes=1200):
    """Ten true pairs among genes that are independent but for one strong factor."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(genes, 60))
    values[10:20] = 0.85 * values[:10] + 0.5 * values[10:20]
    values += 8 + rng.normal(0, 1.5, (genes, 1)) * rng.normal(size=60)
    return replace(project_of(values), gene_list=NAMES)


@pytest.mark.parametrize("method", ["pearson", "spearman", "fitted"])
def test_damping_shows_the_pairs_behind_a_hidden_factor(method):
    true = {frozenset((i, i + 10)) for i in range(10)}
    found = {}
    for factors in ("damp", "keep"):
        edges = EdgeSettings(method, hidden_factors=factors)
        network = NETWORK.run(replace(with_hidden_factor(0), edges=edges))
        found[factors] = set(map(frozenset, network.edges.tolist()))
    assert true <= found["damp"] and len(found["damp"]) <= 13
    assert len(found["keep"] - true) > 150


def test_full_damping_caps_the_singular_values():
    project = with_hidden_factor(1)
    values = project.data.inputs[0].source.values
    centred = values - values.mean(axis=1, keepdims=True)
    left, singular, right = np.linalg.svd(stats.zscore(centred, axis=1), full_matrices=False)
    capped = left * np.minimum(singular, np.quantile(singular[:-1], 0.8)) @ right
    scores = EDGE_SCORES.run(project)
    np.testing.assert_allclose(np.corrcoef(scores.values), np.corrcoef(capped[:100]), atol=1e-9)
    assert scores.damping.largest_share == pytest.approx(singular[0] ** 2 / np.sum(singular**2))


def test_chance_edges_are_counted_for_damped_data():
    counts = []
    for seed in range(6):
        project = replace(
            with_hidden_factor(seed), gene_list=tuple(f"G{i}" for i in range(20, 220))
        )
        counts.append(EDGE_SCORES.run(project).by_chance[199])
    assert np.mean(counts) == pytest.approx(200, rel=0.25)


def test_small_panels_and_data_without_a_dominant_factor_are_left_alone():
    noise = project_of(np.random.default_rng(0).normal(8, 1, (1200, 60)))
    assert EDGE_SCORES.run(noise).damping is None
    assert EDGE_SCORES.run(with_hidden_factor(0, genes=300)).damping is None


@pytest.mark.parametrize("method", ["pearson", "predictors"])
def test_damping_obeys_the_design(method):
    rng = np.random.default_rng(0)
    quality = rng.normal(size=(500, 1)) * rng.normal(0, 0.5, 48)
    batches = with_batches(0, genes=500)
    source = batches.data.inputs[0].source
    dataset = batches.data.with_input(0, source=replace(source, values=source.values + quality))
    batches = replace(batches, dataset=dataset, covariates=(BATCH, AGE))
    values = 8 + rng.normal(size=(500, 24)).repeat(2, axis=1) + rng.normal(0, 0.3, (500, 48))
    patients = described(values + 2 * quality, patient=np.arange(48) // 2)
    for project in (batches, replace(patients, paired_by="patient")):
        network = NETWORK.run(replace(project, gene_list=NAMES, edges=EdgeSettings(method)))
        assert network.scores.damping.strength == 1 and network.size <= 2


def test_rising_and_falling_genes_are_taken_alike():
    values = np.random.default_rng(0).normal(8, 0.2, (300, 12))
    values[:100, 1::2] -= 4
    values[100:130, 1::2] += np.linspace(1.5, 3, 30)[:, None]

    def rising(most, balance="alike"):
        project = replace(described(values), genes=GeneSettings(most=most))
        rows = SELECTION.run(replace(project, edges=EdgeSettings(balance=balance))).rows
        assert len(rows) == most
        return rows[rows >= 100]

    assert len(rising(20)) == 10 and rising(20).min() > 112
    assert len(rising(100)) == 30 and not len(rising(20, "largest"))


def test_a_gene_of_two_edges_is_no_hub():
    values = np.random.default_rng(0).normal(8, 0.2, (30, 60))
    values[:3] += np.sin(np.arange(60))
    project = replace(project_of(values), cut=CutSettings(0.8))
    found = ANNOTATION.run(project)
    assert found.network.size == 3 and "No gene has the 3 edges of a hub" in found.finding
    assert {row["hub"] for row in rows_of(found.gene_table())} == {"no"}


def test_a_module_is_named_by_its_gene_set_or_else_by_its_best_connected_gene():
    rng = np.random.default_rng(0)
    values = rng.normal(8, 0.4, (100, 60))
    values[:8] += rng.normal(size=60)
    values[8:14] += rng.normal(size=60)
    sets = GeneSets("Mine", {"First": NAMES[:7], "Others": NAMES[40:60]})
    first, second = ANNOTATION.run(replace(project_of(values), gene_sets=sets)).modules[:2]
    assert (first.name, first.in_set) == ("First", 7)
    assert second.name == f"Around {second.genes[0]}" and second.genes[0] in NAMES[8:14]


def test_arrows_start_at_transcription_factors_and_known_edges_are_marked(leukaemia):
    found = ANNOTATION.run(
        replace(leukaemia, edges=EdgeSettings("predictors"), cut=CutSettings(top=300))
    )
    edges = rows_of(found.edge_table())
    assert {edge["source"] for edge in edges} <= transcription_factors()
    for edge in edges:
        ends = edge["source"], edge["target"]
        assert bool(edge["known"]) == (ends in known_links() or ends[::-1] in known_links())
    assert "Earlier studies link" in found.finding


def test_ranks_and_the_hypergeometric_tail_match_scipy():
    values = np.random.default_rng(0).normal(size=(20, 15)).round(1)
    values[values > 1.2] = np.nan
    np.testing.assert_array_equal(ranked(values), stats.rankdata(values, axis=1, nan_policy="omit"))
    found, sizes = np.array([0, 1, 5, 30, 12]), np.array([10, 3, 40, 400, 12])
    expected = stats.hypergeom.sf(found - 1, 9000, sizes, 60)
    np.testing.assert_allclose(overlap_p(found, 9000, sizes, 60), expected, rtol=1e-9)
