from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.examples import BLADDER
from analysis.network.edges import hub_stability
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.genes import GENE_TEST
from analysis.steps.network import ANNOTATION, NETWORK, SELECTION, SHAPE, VALIDATION
from models.design import Covariate
from models.formats.network import write_network
from models.monitor import SILENT
from models.network_settings import EdgeSettings, EnrichmentSettings
from models.project import GeneSets, PairList
from models.samples import Grouping, Sheet
from models.settings import GeneSettings
from tests.benchmarks.measure import project_of
from tests.benchmarks.truth.networks import aupr, dream4, ecoli, scored
from tests.helpers import OUTSIDE, REFERENCE, bare, opened, read_tsv, rows_of


def with_gaps_and_batches():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(60, 12)) * rng.uniform(0.3, 2, (60, 1)) + np.arange(12) % 3
    values[rng.random(values.shape) < 0.12] = np.nan
    project = project_of(values.round(4))
    columns = {"g": "aaaaaabbbbbb", "batch": "xyzxyzxyzxyz"}
    sheet = Sheet(
        {name: dict(zip(project.data.samples, own, strict=True)) for name, own in columns.items()}
    )
    return replace(project, sheet=sheet, grouping=Grouping("g", "a", "b"))


def test_the_moderated_t_matches_limma(leukaemia):
    found = pd.DataFrame(rows_of(GENE_TEST.run(leukaemia).table())).set_index("gene")
    expected = pd.read_csv(REFERENCE / "limma_leukemia.tsv.gz", sep="\t", index_col=0)
    np.testing.assert_allclose(
        found.loc[expected.index, expected.columns], expected, rtol=1e-5, atol=1e-12
    )


@pytest.mark.parametrize("covariate", ["", "batch"])
def test_gaps_and_a_further_column_match_limma(covariate):
    expected = pd.read_csv(REFERENCE / "limma_gaps.tsv", sep="\t")[covariate or "plain"]
    np.testing.assert_allclose(
        GENE_TEST.run(
            replace(with_gaps_and_batches(), covariates=(Covariate(covariate, False),))
        ).p,
        expected,
        rtol=1e-6,
    )


@pytest.mark.parametrize("test", ["welch", "student"])
def test_plain_tests_match_scipy(test):
    project = replace(with_gaps_and_batches(), genes=GeneSettings(test))
    values = PREPARE.run(project).values
    expected = stats.ttest_ind(
        values[:, 6:], values[:, :6], axis=1, equal_var=test == "student", nan_policy="omit"
    )
    np.testing.assert_allclose(GENE_TEST.run(project).p, expected.pvalue)


def test_as_published_on_the_bladder_data():
    funnel = NETWORK.run(bare(BLADDER).with_network_preset(True)).funnel
    assert [step.split()[0] for step in funnel] == ["12,556", "2,366", "18", "59"]
    assert "among 17 genes" in funnel[-1]


def test_topology_matches_networkx_and_exports(leukaemia, tmp_path):
    found = ANNOTATION.run(leukaemia)
    shape = found.shape
    write_network(found, tmp_path / "n.graphml")
    graph = nx.read_graphml(tmp_path / "n.graphml")
    assert graph.number_of_edges() == shape.network.size > 50
    for name, measure in (
        ("betweenness", nx.betweenness_centrality),
        ("closeness", nx.closeness_centrality),
        ("clustering", nx.clustering),
    ):
        assert dict(graph.nodes(data=name)) == pytest.approx(measure(graph))
    assert (
        hub_stability(STUDY.run(leukaemia), shape.network, SILENT)[shape.network.hubs()[:3]].min()
        > 0.3
    )


def test_the_papers_network_has_its_hubs(leukaemia):
    pairs = [(row["source"], row["target"]) for row in read_tsv(REFERENCE / "raza_table2.tsv")]
    genes, ends = np.unique(pairs, return_inverse=True)
    network = NETWORK.run(leukaemia)
    network = replace(network, scores=replace(network.scores, pairs=ends), size=55)
    hubs = {genes[i]: network.degree[i] for i in network.hubs()[:4]}
    assert hubs == {"GJB5": 8, "PAK6": 8, "RND2": 7, "BNIP3": 7}


@pytest.mark.parametrize("method", EdgeSettings.specs()["method"].choices)
def test_each_method_finds_planted_edges_and_few_others(method):
    values = np.random.default_rng(0).normal(size=(30, 80))
    values[10:20] = values[10:20] / 4 + values[:10] * np.resize([1, -1], (10, 1))
    rows = rows_of(NETWORK.run(replace(project_of(values), edges=EdgeSettings(method))).table())
    found = {
        (*sorted(int(row[end][1:]) for end in ("source", "target")), row["sign"]) for row in rows
    }
    assert found >= {(i, i + 10, "+-"[i % 2]) for i in range(10)}
    # One chance correlation between two planted pairs shows as up to four edges.
    assert len({frozenset((a % 10, b % 10)) for a, b, _ in found}) <= 12


def test_shuffled_labels_leave_next_to_no_genes(leukaemia):
    labels, few = leukaemia.sheet.columns["group"], 0
    for seed in range(100):
        values = np.random.default_rng(seed).permutation(list(labels.values())).tolist()
        few += (
            len(
                SELECTION.run(
                    replace(
                        leukaemia, sheet=Sheet({"group": dict(zip(labels, values, strict=True))})
                    )
                ).rows
            )
            <= 10
        )
    assert few >= 95


def test_enrichment_is_fishers_test_and_overlap_is_counted(leukaemia):
    shape = SHAPE.run(leukaemia)
    genes, hubs = shape.network.genes, shape.network.ranked()
    sets = GeneSets("own", {"hubs": (*(genes[i].lower() for i in hubs[:5]), "AADAC", "NOPE")})
    known = PairList("known", tuple((genes[b], genes[a]) for a, b in shape.network.edges[:7]))
    found = VALIDATION.run(
        replace(
            leukaemia, gene_sets=sets, enrichment=EnrichmentSettings("own"), reference_network=known
        )
    )
    table = [[5, 1], [len(hubs) - 5, 8466 - len(hubs) - 1]]
    assert rows_of(found.enrichment)[0]["p"] == pytest.approx(
        stats.fisher_exact(table, "greater").pvalue
    )
    assert found.overlap.startswith("7 of")


@pytest.mark.outside
def test_several_predictors_find_known_regulons():
    simulated = (aupr(scored(p, "predictors"), truth) for p, truth in map(dream4, (1, 2, 3)))
    assert np.mean(list(simulated)) >= 0.23
    project, truth = ecoli("dream5_ecoli")
    assert aupr(scored(project, "predictors"), truth) >= 0.1


@pytest.mark.outside
@pytest.mark.parametrize(
    "name",
    ["cancer/singh2002_prostate.tab", "geo/series_matrix/GSE14520-GPL571_series_matrix.txt.gz"],
)
def test_the_defaults_give_a_network(name):
    assert 100 <= NETWORK.run(opened(OUTSIDE / name)).size <= 400
