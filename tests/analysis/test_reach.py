from dataclasses import replace

import numpy as np
import pytest

from analysis.kernels import random_for
from analysis.pathway import recovery, simulate, steady
from analysis.pathway.pushes import best_part, list_pushes
from analysis.pathway.reach import Chain, Sweep, Unrolled
from analysis.pathway.tables import SIGNS_WORTH, gene_tables
from analysis.steps.pathway import COST, RANKING, STABILITY, STATES
from models.errors import InputError
from models.monitor import SILENT
from models.pathway import Edge, Pathway, Topology
from models.results.pathway import Model
from models.results.ranking_table import finding, ranking_table
from models.settings import SimulationSettings
from tests import slow
from tests.benchmarks.driver import in_top_three, planted
from tests.helpers import REFERENCE, read_tsv, rows_of


def random_model(rng, genes, density=0.3):
    """Inputs, loops and self-edges all come up, and so do gaps."""
    predictors = tuple(
        tuple(np.flatnonzero(rng.random(genes) < density).tolist()) for _ in range(genes)
    )
    levels = rng.choice(4, size=(genes, 30), p=[0.25, 0.4, 0.3, 0.05])
    return levels, Topology(tuple(f"G{i}" for i in range(genes)), predictors)


def tables_of(levels, topology, signs=()):
    model = Model(
        topology=topology,
        groups=(),
        samples=(),
        group_of=np.zeros(levels.shape[1], int),
        levels=levels,
        prior_worth=SIGNS_WORTH if signs else 0,
        signs=signs,
        uncounted=(),
        tables=[],
    )
    return gene_tables(model, levels)


def all_pushes(start, most):
    return list_pushes(np.flatnonzero(np.arange(3) != start[:, None]), most)


def worths(goals):
    return [(gene, np.eye(3)[level]) for gene, level in goals]


@pytest.fixture(scope="module")
def leukaemia(leukaemia):
    """With the paper's model, and the score that fits the pathway."""
    project = leukaemia.with_pathway_preset(True)
    return replace(project, simulation=replace(project.simulation, score="auto"))


def test_group_states_match_the_reference(leukaemia):
    states = STATES.run(leukaemia)
    expected = {
        r["gene"]: [int(r["NEG"]), int(r["BCR/ABL"])]
        for r in read_tsv(REFERENCE / "bcr_abl_states.tsv")
    }
    assert dict(zip(states.genes, states.levels.T.tolist(), strict=True)) == expected


@pytest.mark.parametrize("engine", [Unrolled, Sweep])
def test_ranking_matches_the_reference(leukaemia, engine, monkeypatch):
    monkeypatch.setattr(
        "analysis.pathway.engines.cheapest_engine",
        lambda chain, steps, markers, _: engine(chain, steps, markers),
    )
    rows = rows_of(ranking_table(RANKING.run(leukaemia)[0]))
    expected = read_tsv(REFERENCE / "bcr_abl_to_neg.tsv")
    assert {r["intervention"]: r["probability"] for r in rows} == pytest.approx(
        {r["intervention"]: float(r["probability"]) for r in expected}, rel=1e-8, abs=0
    )
    names = [row["intervention"] for row in rows]
    assert names[2:4] == ["ABL1=-1,BCR=1", "ABL1=-1,BCR=1,STAT1=0"]  # a tie: fewer genes first


def small_case(seed, most=7):
    rng = np.random.default_rng(seed)
    levels, topology = random_model(rng, 1 + seed % most, rng.choice([0.2, 0.4]))
    p = float(rng.choice([0, 1e-4, 1e-3, 0.5]))
    return rng, Chain(tables_of(levels, topology), p), levels, topology


@pytest.mark.parametrize("seed", range(42))
def test_random_pathways_agree_with_the_full_matrix(seed):
    rng, chain, levels, topology = small_case(seed, 7 if seed < 14 else 5)
    states, matrix = slow.transition_matrix(levels, topology.predictors, chain.perturbation)
    target = rng.integers(len(states))
    starts = np.append(rng.integers(len(states), size=30), target)
    for markers in (np.ones(chain.size, bool), np.arange(chain.size) % 2 == 0):
        arrived = (states == states[target])[:, markers].all(axis=1)
        for engine, steps in ((Unrolled, 1 + seed % 4), (Sweep, 1 + seed % 10)):
            expected = slow.first_passage(matrix, arrived, steps)[starts]
            score = engine(chain, steps, markers).towards(states[target], SILENT)
            assert np.exp(score(states[starts], SILENT)) == pytest.approx(
                expected, rel=1e-8, abs=1e-15
            )


def literal_recovery(levels, topology, start, goals, steps, pushes):
    states, matrix = slow.transition_matrix(levels, topology.predictors, 0)
    met, scores = sum(states[:, gene] == level for gene, level in goals), []
    for push in pushes:
        held = states.copy()
        for code in push[push >= 0]:
            held[:, code // 3] = code % 3
        hold = np.eye(len(states))[np.ravel_multi_index(held.T, (3,) * len(start))]
        weights = hold[np.ravel_multi_index(start, (3,) * len(start))]
        for _ in range(steps):
            weights = weights @ matrix @ hold
        scores.append(weights @ met)
    return np.array(scores) - scores[0]


@pytest.mark.parametrize("seed", range(20))
def test_recovery_agrees_with_the_full_matrix(seed):
    rng, chain, levels, topology = small_case(seed, 5)
    start, steps = rng.integers(3, size=chain.size), 1 + seed // 2
    goals = [(gene, (int(start[gene]) + 1) % 3) for gene in range(0, chain.size, 2)]
    pushes = all_pushes(start, 2)
    found, error = recovery.recovery(chain, start, worths(goals), steps, pushes, 0, SILENT)
    assert found == pytest.approx(
        literal_recovery(levels, topology, start, goals, steps, pushes), rel=1e-8, abs=1e-14
    )
    assert not error.any()


def test_parting_the_starts_changes_nothing(leukaemia, monkeypatch):
    monkeypatch.setattr(
        "analysis.pathway.engines.cheapest_engine", lambda c, s, m, _: Unrolled(c, s, m)
    )
    project = replace(leukaemia, simulation=SimulationSettings(max_genes=2))
    whole = RANKING.run(project)[0]
    monkeypatch.setattr("analysis.pathway.elimination.MOST_ENTRIES", 200)
    np.testing.assert_allclose(RANKING.run(project)[0].merit, whole.merit, rtol=1e-12)


def test_sampled_scores_fall_within_their_errors(monkeypatch):
    monkeypatch.setattr(recovery, "exact_seconds", lambda *_: np.inf)
    misses = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        levels, topology = random_model(rng, 4, 0.5)
        chain, start = (
            Chain(tables_of(levels, topology), rng.choice([1e-3, 0.1])),
            rng.integers(3, size=4),
        )
        markers, target = np.arange(4) < 2 + seed % 3, rng.integers(3, size=4)
        log, relative = simulate.sampled_reach(
            chain,
            simulate.pack(chain),
            start,
            target,
            np.flatnonzero(markers),
            4,
            4000,
            random_for(seed),
        )
        exact = Sweep(chain, 4, markers).towards(target, SILENT)(start[None], SILENT)[0]
        misses.append((1 - np.exp(exact - log)) / relative)
        pushes, goals = all_pushes(start, 1)[:2], [(2, 0), (3, 2)]
        found, error = recovery.recovery(chain, start, worths(goals), 3, pushes, seed, SILENT)
        misses.append(
            (found - literal_recovery(levels, topology, start, goals, 3, pushes))[1]
            / max(error[1], 1e-9)
        )
    resolved = np.abs(misses)[~np.isnan(misses)]
    assert len(resolved) > 60
    assert np.mean(resolved < 2) > 0.88
    assert resolved.max() < 4.5


def test_steady_states_match_the_matrix_and_their_errors():
    misses = []
    for seed in range(8):
        levels, topology = random_model(np.random.default_rng(seed), 4)
        topology = replace(topology, predictors=((), *topology.predictors[1:]))
        states, matrix = slow.transition_matrix(levels, topology.predictors, 0.001)
        weights = np.linalg.matrix_power(matrix, 2**20)[0]
        chain, exact = (
            Chain(tables_of(levels, topology), 0.001),
            np.array([np.bincount(s, weights) for s in states.T]),
        )
        np.testing.assert_allclose(steady.solved(chain), exact, atol=1e-8)
        shares = steady.simulated(chain, seed, SILENT)
        misses += list(
            ((shares.mean(axis=2) - exact) / shares.std(axis=2) * shares.shape[2] ** 0.5).ravel()
        )
    assert np.mean(np.abs(misses) < 2) > 0.88
    assert np.abs(misses).max() < 4.5


def test_chances_below_the_smallest_float_keep_their_order():
    size = 300
    topology = Topology(tuple(map(str, range(size))), ((),) * size)
    chain = Chain(tables_of(np.tile(np.arange(3), (size, 1)), topology), 0.001)
    starts = np.zeros((2, size), int)
    starts[1, 0] = 1
    found = Unrolled(chain, 1, np.ones(size, bool)).towards(np.ones(size, int), SILENT)(
        starts, SILENT
    )
    assert found == pytest.approx(
        [size * np.log(0.0005), (size - 1) * np.log(0.0005) + np.log(0.999)]
    )


def test_an_input_that_differs_makes_recovery_the_default(leukaemia):
    cut = leukaemia.with_pathway(
        leukaemia.pathway.without(edges=[("BCR", "ABL1")]).allowing(["BCR"], [-1])
    )
    back, _ = RANKING.run(cut)
    assert back.settings.score == COST.run(cut).score == "recovery"
    assert finding(back, None).startswith("Holding ABL1 down brings 1.")
    assert ("BCR", 1) not in {push for row in range(len(back.pushes)) for push in back.pushed(row)}


def test_stability_brackets_the_scores(leukaemia):
    back, stability = RANKING.run(leukaemia)[0], STABILITY.run(leukaemia)
    scores = back.scores[stability.rows]
    assert stability.resamples == 200
    assert np.mean((stability.low <= scores) & (scores <= stability.high)) > 0.95
    assert np.nansum(
        stability.top_five[((back.sizes == 2) & back.drivers)[stability.rows]]
    ) == pytest.approx(5, abs=1)


def test_best_part_is_the_best_proper_subset():
    pushes = all_pushes(np.array([1, 2, 0, 1]), 3)
    scores = np.random.default_rng(0).random(len(pushes))
    sets = [set(row) - {-1} for row in pushes.tolist()]
    expected = [
        max((s for o, s in zip(sets, scores, strict=True) if o < own), default=scores[0])
        for own in sets
    ]
    assert best_part(pushes, scores).tolist() == expected


def test_an_edited_level_moves_the_target(leukaemia):
    edited = leukaemia.with_pathway(leukaemia.pathway.with_level("fusion-free", "MYC", -1))
    back, _ = RANKING.run(edited)
    assert back.route.target[back.genes.index("MYC")] == -1


def test_drawing_changes_that_the_model_does_not_read_keep_the_key(leukaemia):
    redrawn = leukaemia.pathway.moved({"BCR": (5, 5)}).with_edges([Edge("BCR", "ABL1", -1)])
    redrawn = replace(redrawn, nodes=redrawn.nodes[::-1], name="Other")
    assert RANKING.inputs(leukaemia.with_pathway(redrawn)) == RANKING.inputs(leukaemia)


@pytest.mark.parametrize(
    ("genes", "message"),
    [([], "pathway is empty"), (["BCR", "NOPE"], "no values for NOPE"), (["MYC"], "nowhere to go")],
)
def test_bad_pathways_are_named(leukaemia, genes, message):
    pathway = Pathway()
    for gene in genes:
        pathway = pathway.with_gene(gene)
    with pytest.raises(InputError, match=message):
        RANKING.run(leukaemia.with_pathway(pathway))


@pytest.mark.parametrize("situation", range(3))
def test_the_default_score_finds_a_planted_driver(situation):
    assert (
        sum(in_top_three(*planted(seed, situation, 40), "auto")[0] for seed in range(100, 112)) >= 8
    )
