"""The default pathway model: activities, signs, weighted recovery, the search and the verdict."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from analysis.pathway import interventions, weighted
from analysis.pathway.pushes import list_pushes, push_codes
from analysis.pathway.reach import Chain, Sweep, Unrolled
from analysis.results import Computation
from analysis.steps.pathway import COST, RANKING, READINGS, SINGLES, STABILITY, STATES, VERDICT
from models.monitor import SILENT
from models.pathway import Edge, Node, Pathway
from models.results.ranking import Route
from models.results.ranking_table import pair_note, ranking_table, stability_note
from models.settings import SimulationSettings
from tests import slow
from tests.analysis.test_design import described
from tests.analysis.test_reach import random_model, tables_of
from tests.analysis.test_targets import driven
from tests.benchmarks.driver import planted
from tests.helpers import rows_of


def literal_chances(levels, predictors, signs, state, gene):
    """One row of a table, from the words of the methods."""

    def shares(g):
        return np.bincount(levels[g], minlength=4)[:3] / np.sum(levels[g] < 3)

    sources = predictors[gene]
    if not sources:
        return np.eye(3)[state[gene]]
    pairs = list(zip(sources, signs[gene], strict=True))
    move = sum(sign * (state[g] - shares(g) @ [0, 1, 2]) for g, sign in pairs)
    move /= max(sum(sign != 0 for _, sign in pairs), 1) ** 0.5
    prior = 0.2 * shares(gene)
    for level, share in enumerate(shares(gene)):
        low, beyond = divmod(min(max(level + move, 0), 2), 1)
        prior[int(low)] += 0.8 * share * (1 - beyond)
        prior[min(int(low) + 1, 2)] += 0.8 * share * beyond
    alike = (state[list(sources)] == levels[list(sources)].T).all(axis=1)
    counts = np.bincount(levels[gene, alike], minlength=4)[:3]
    return (counts + 4 * prior) / (counts.sum() + 4)


def signed_case(seed, genes):
    rng = np.random.default_rng(seed)
    levels, topology = random_model(rng, genes, 0.45)
    signs = tuple(
        tuple(rng.choice([-1, 0, 1, 1], len(own)).tolist()) for own in topology.predictors
    )
    states = np.array(list(itertools.product(range(3), repeat=genes)))
    rows = [
        [literal_chances(levels, topology.predictors, signs, state, g) for g in range(genes)]
        for state in states
    ]
    matrix = np.array([np.array(row)[np.arange(genes), states].prod(axis=1) for row in rows])
    start, target = rng.integers(-1, 2, (2, genes))
    route = Route("a", "b", start, target, np.ones(genes, bool), rng.random(genes))
    return Chain(tables_of(levels, topology, signs), 0), states, matrix, route


def literal_weighted(states, matrix, route, steps, pushes):
    shape = (3,) * len(route.start)
    marginals = []
    for push in pushes:
        held = states.copy()
        for code in push[push >= 0]:
            held[:, code // 3] = code % 3
        hold = np.eye(len(states))[np.ravel_multi_index(held.T, shape)]
        weights = hold[np.ravel_multi_index(route.start + 1, shape)]
        for _ in range(steps):
            weights = weights @ matrix @ hold
        marginals.append([np.bincount(levels, weights, 3) for levels in states.T])
    merits, disturbed = np.zeros((2, len(pushes)))
    for (row, push), gene in itertools.product(enumerate(pushes), range(len(shape))):
        pushed = gene in push[push >= 0] // 3
        before = np.eye(3)[route.start[gene] + 1] if pushed else marginals[0][gene]
        change = marginals[row][gene] - before
        if way := abs(route.target[gene] - route.start[gene]):
            merits[row] -= (
                route.weights[gene] * change @ abs(np.arange(-1, 2) - route.target[gene]) / way
            )
        else:
            disturbed[row] += 1 if pushed else abs(change @ [-1, 0, 1])
    return merits, disturbed


@pytest.mark.parametrize("seed", range(12))
def test_with_signs_every_score_agrees_with_the_full_matrix(seed):
    chain, states, matrix, route = signed_case(seed, 2 + seed % 4)
    steps = 1 + seed % 3
    pushes = list_pushes(push_codes(route, (), halfway=True), 2)
    found = weighted.weighted_recovery(chain, route, steps, pushes, 0, SILENT)
    merits, disturbed = literal_weighted(states, matrix, route, steps, pushes)
    np.testing.assert_allclose(found.merit, merits, atol=1e-10)
    np.testing.assert_allclose(found.disturbed, disturbed, atol=1e-10)
    assert not found.error.any()
    arrived = (states == route.target + 1).all(axis=1)
    for engine in (Unrolled, Sweep):
        reach = engine(chain, steps, route.markers).towards(route.target + 1, SILENT)(
            states, SILENT
        )
        np.testing.assert_allclose(
            np.exp(reach), slow.first_passage(matrix, arrived, steps), atol=1e-12
        )


def test_sampled_weighted_scores_fall_within_their_errors(monkeypatch):
    monkeypatch.setattr(weighted, "MOST_IN_CONE", 0)
    misses = []
    for seed in range(15):
        chain, states, matrix, route = signed_case(seed, 4)
        pushes = list_pushes(push_codes(route, (), halfway=False), 1)
        found = weighted.weighted_recovery(chain, route, 3, pushes, seed, SILENT)
        exact, _ = literal_weighted(states, matrix, route, 3, pushes)
        misses += list((np.abs(found.merit - exact) / (found.error + 1e-9))[found.error > 1e-4])
    assert len(misses) > 30 and np.mean(np.array(misses) < 2) > 0.85 and max(misses) < 4.5


def test_a_table_of_many_predictors_falls_back_on_their_vote():
    rng = np.random.default_rng(0)
    levels, topology = random_model(rng, 12, 1)
    signs = tuple(tuple(rng.choice([-1, 1], 12).tolist()) for _ in range(12))
    table = tables_of(levels, topology, signs)[0]
    states = np.vstack([table.seen[:2], rng.integers(3, size=(5, 12))])
    expected = [literal_chances(levels, topology.predictors, signs, state, 0) for state in states]
    np.testing.assert_allclose(table.chances[table.rows(states)], expected)


def with_edges(project, *edges):
    nodes = tuple(map(Node, sorted({gene for edge in edges for gene in edge.ends})))
    return project.with_pathway(Pathway("Drawn", nodes, edges))


def changed(samples, **shifts):
    values = np.random.default_rng(0).normal(8, 0.2, (200, samples))
    for gene, shift in shifts.items():
        values[int(gene[1:]), 1::2] += shift
    return described(values)


@pytest.mark.parametrize("samples", [4, 6, 60])
def test_a_clean_split_differs_and_the_signs_carry_the_push_at_any_size(samples):
    project = changed(samples, G0=5, G1=4, G2=-4)
    project = with_edges(project, Edge("G0", "G1"), Edge("G1", "G2", -1), Edge("G0", "G3"))
    work = Computation(project)
    assert work.require(STATES).levels.T.tolist() == [[-1, 1], [-1, 1], [1, -1], [0, 0]]
    text = work.require(VERDICT).text + work.require(VERDICT).control
    assert re.search(r"inhibit G0 .* restores (G1, G2|G2, G1) downstream; disturbs G3", text)


def test_a_change_against_the_drawn_sign_is_not_restored():
    work = Computation(with_edges(changed(12, G0=5, G1=-4), Edge("G0", "G1")))
    assert max(row["downstream"] for row in rows_of(ranking_table(work.require(SINGLES)[0]))) < 1e-9
    assert "only restates the change" in work.require(VERDICT).control


def test_many_samples_overrule_a_wrong_sign():
    rng = np.random.default_rng(0)
    values = rng.normal(8, 1, (50, 600))
    values[0, 1::2] += 0.8
    values[1] = 16 - values[0] + rng.normal(0, 0.3, 600)
    ranking = SINGLES.run(with_edges(described(values), Edge("G0", "G1", 1)))[0]
    first = rows_of(ranking_table(ranking))[0]
    assert first["intervention"] == "G0=-1" and first["downstream"] > 0.3 * first["own"]
    assert not ranking.model.rests_on_signs(1)


def test_a_regulator_is_read_from_its_regulon_and_shared_genes_support_no_edge():
    project = driven(30, effect=2)
    twin = tuple(
        ("G50", target, sign) for source, target, sign in project.regulons.links if source == "G7"
    )
    project = replace(
        project, regulons=replace(project.regulons, links=project.regulons.links + twin)
    )
    work = Computation(with_edges(project, Edge("G7", "G50"), Edge("G60", "G7")))
    readings = work.require(READINGS)
    assert readings.ways.tolist() == [-1, 0, -1] and readings.has_footprint.tolist() == [1, 0, 1]
    model = work.require(SINGLES)[0].model
    assert not model.tables[0].counts.any() and model.rests_on_signs(0)


def test_a_pair_that_overlaps_does_less_than_its_singles():
    project = changed(12, G0=5, G1=5, G2=5)
    work = Computation(with_edges(project, Edge("G0", "G2"), Edge("G1", "G2")))
    ranking = work.require(RANKING)[0]
    pair, first, second = (
        ranking.merit[ranking.row_of(tuple((gene, -1) for gene in genes))]
        for genes in (("G0", "G1"), ("G0",), ("G1",))
    )
    assert ranking.synergy[ranking.row_of((("G0", -1), ("G1", -1)))] == pytest.approx(
        pair - first - second
    )
    assert pair < first + second and "less far than its two singles" in pair_note(ranking)


def test_a_state_set_by_hand_weighs_one():
    project = with_edges(changed(8, G0=5), Edge("G0", "G1"))
    project = project.with_pathway(project.pathway.with_level("case", "G1", 1))
    assert SINGLES.run(project)[0].route.weights[1] == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_the_best_pairs_and_triples(seed, monkeypatch):
    monkeypatch.setattr(interventions, "ALWAYS_ALL", 0)
    _, project = planted(seed, 1, 15)
    searched = RANKING.run(project)[0]
    full = RANKING.run(replace(project, simulation=SimulationSettings(search="full")))[0]
    assert len(searched.pushes) < len(full.pushes) / 10 and not COST.run(project).complete
    for size in (1, 2, 3):
        best = [ranking.merit[ranking.sizes == size][:10] for ranking in (searched, full)]
        np.testing.assert_allclose(*best, atol=1e-9)
    assert "Not all combinations were tried" in pair_note(searched)


def test_noise_seldom_gives_a_finding():
    edges = [Edge(f"G{i // 2}", f"G{i}") for i in range(1, 40)]
    verdicts = [
        Computation(with_edges(driven(12, seed=s), *edges)).result(VERDICT) for s in range(20)
    ]
    assert sum(bool(verdict and verdict.found) for verdict in verdicts) <= 1
    assert any(verdict and verdict.text.startswith("No push beats chance") for verdict in verdicts)


def test_the_leukaemia_example_says_to_inhibit_abl1(leukaemia):
    work = Computation(leukaemia)
    assert work.require(VERDICT).text.startswith("Best push: inhibit ABL1, as imatinib (approved)")
    note = stability_note(work.require(RANKING)[0], work.require(STABILITY))
    assert "shuffled" in note and "best five" in note


@pytest.mark.parametrize("allowed", ["inhibit", "approved"])
def test_pushes_can_be_limited(leukaemia, allowed):
    ranking = SINGLES.run(replace(leukaemia, simulation=SimulationSettings(allowed=allowed)))[0]
    pushed = {push for row in range(len(ranking.pushes)) for push in ranking.pushed(row)}
    assert ("ABL1", -1) in pushed and ("JAK2", 1) not in pushed
    assert (("MYC", -1) in pushed) == (allowed == "inhibit")
