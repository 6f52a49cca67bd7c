import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from analysis.preparation import recipe as recipe_steps
from analysis.preparation.counts import log_cpm, tmm_factors
from analysis.preparation.normalising import quantile_normalise
from analysis.preparation.overview import components
from analysis.preparation.proposal import propose
from analysis.stats import midranks
from models.errors import InputError
from models.expression import Dataset, Input, Origin, Source
from models.monitor import SILENT
from models.recipe import Recipe
from tests.helpers import REFERENCE

RNG = np.random.default_rng(0)
LOGS = RNG.normal(7, 2, (500, 6))
COUNTS = (
    np.random.default_rng(1)
    .poisson(2.0 ** np.linspace(-3, 11, 300)[:, None] * [1, 2, 3, 1])
    .astype(float)
)


def source(values=None, ids=None, **facts):
    values = np.array(LOGS[: len(ids)] if values is None else values, dtype=float)
    ids = ids or [f"G{i}" for i in range(len(values))]
    return Source("x", tuple(ids), tuple("abcdefgh"[: values.shape[1]]), values, **facts)


def prepare(source, excluded=(), **recipe):
    return recipe_steps.prepare(Dataset((Input(source, Recipe(**recipe)),), excluded))


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (LOGS, "log2"),
        (LOGS - 7, "log2"),
        (np.log2(COUNTS + 1), "log2"),
        (np.vstack([LOGS - 7, [[400] * 6]]), "log2"),  # z-scores with one wild gene
        (2**LOGS, "take-log"),
        ((2**LOGS - 60).round(), "take-log"),
        (2 ** (LOGS / 3 - 7 / 3), "ratios"),  # ratios
        (COUNTS / COUNTS.sum(axis=0) * 1e6, "take-log"),  # TPM
        (COUNTS / 1.37, "counts"),  # estimated, at three depths
        (COUNTS, "counts"),
        (np.vstack([COUNTS, COUNTS / 1.37]), "counts"),  # salmon
    ],
)
def test_the_proposed_scale(values, scale):
    assert propose(source(values)).scales == (scale,)


def test_whole_numbers_from_an_array_are_no_counts():
    assert propose(source(COUNTS, [f"{i}_at" for i in range(300)])).scales == ("take-log",)


def test_the_log_is_taken_once_and_gaps_stay_gaps():
    once = prepare(source([[-5, 1, 1023], [np.nan, 3, 255], [np.nan, np.nan, 7]]))
    np.testing.assert_array_equal(once.values, [[0, 1, 10], [np.nan, 2, 8]])
    assert once.steps[0].gaps == "1 row dropped for their gaps; 1 gap left."
    np.testing.assert_array_equal(prepare(source(once.values)).values, once.values)


def test_tmm_sees_through_a_few_dominant_genes():
    base = np.round(2 ** LOGS[:, 0] * 50)
    swollen = base * np.where(np.arange(500) < 25, 30, 1)
    effective = tmm_factors(np.array([base, 3 * base, swollen]).T) * [
        base.sum(),
        3 * base.sum(),
        swollen.sum(),
    ]
    assert effective / effective[0] == pytest.approx([1, 3, 1])


def test_counts_lose_barely_expressed_genes_and_become_log_cpm():
    data = prepare(source(COUNTS))
    assert "G0" not in data.genes
    assert data.values[-1] == pytest.approx(
        np.log2(COUNTS[-1] / COUNTS.sum(axis=0) * 1e6), abs=0.05
    )
    assert prepare(source(COUNTS), ("b",)).samples == ("a", "c", "d")


@pytest.mark.parametrize(
    ("ids", "facts", "genes"),
    [
        (["1007_s_at", "1053_at"], {}, ["DDR1", "RFC2"]),
        (["1000_at", "1001_at"], {}, ["MAPK3", "TIE1"]),
        (["1000_at", "1001_at"], {"origin": Origin(organism="Mus musculus")}, None),
        (["1007_s_at", "1552256_a_at"], {}, ["DDR1", "SCARB1"]),
        (["ENSG00000141510.17", "ENSG00000136997"], {}, ["TP53", "MYC"]),
        (["7157", "4609"], {}, ["TP53", "MYC"]),
        (["7157", "4609"], {"id_name": "ID_REF"}, None),
        (["1", "2", "3"], {}, None),
        (["1", "2", "3"], {"id_name": "Entrez_Gene_Id"}, ["A1BG", "A2M", "A2MP1"]),
        (["22059", "17869"], {"id_name": "EntrezGeneID"}, ["Trp53", "Myc"]),
        (["TP53|7157", "?|100", "A /// B", "", "---"], {}, ["TP53"]),
        (
            ["TP53", "2-Sep", "Mar-05", "2021-12-01", "15. Sep"],
            {},
            ["TP53", "SEPT2", "MARCH5", "DEC1", "SEP15"],
        ),
        (["TP53", "MYC", "BCR", "44448", "9/7/2021"], {}, ["TP53", "MYC", "BCR", "SEPT9", "SEPT7"]),
        (["TP53", "1-Mar", "1-Mar"], {}, ["TP53", "1-Mar", "1-Mar (2)"]),
        (["MTARC1", "1-Mar"], {}, ["MTARC1", "MARCH1"]),
    ],
)
def test_gene_names(ids, facts, genes):
    assert list(prepare(source(ids=ids, **facts)).genes) == (genes or ids)


def test_duplicates_collapse_to_the_highest_mean():
    data = prepare(source([[1, 2], [5, np.nan], [3, 4], [0, 0]], ["A", "A", "A", "B"]))
    np.testing.assert_array_equal(data.values, [[5, np.nan], [0, 0]])
    assert "2 repeating a gene" in data.steps[0].naming


def test_names_match_in_any_case_and_through_unambiguous_aliases():
    data = prepare(source(ids=["VEGFD", "IL8RB", "POU2F1", "SEPTIN2"]))
    assert [data.index.find(n) for n in ("figf", "Cxcr2", " vegfd ", "SEPT2", "OCT1")] == [
        0,
        1,
        0,
        3,
        None,
    ]
    with pytest.raises(InputError, match="alias of several genes: POU2F1, SLC22A1"):
        data.index.require("OCT1")


def test_quantile_normalisation():
    values = LOGS * np.arange(1, 7)
    expected = np.sort(values, axis=0).mean(axis=1)[values.argsort(axis=0).argsort(axis=0)]
    quantile_normalise(values, SILENT)
    np.testing.assert_allclose(values, expected)
    tied = np.array([[1, 5], [1, np.nan], [4, 9.0]])
    quantile_normalise(tied, SILENT)
    np.testing.assert_array_equal(tied, [[3.5, 3], [3.5, np.nan], [6.5, 6.5]])


def test_midranks():
    np.testing.assert_array_equal(midranks(LOGS[:, 0].round()), rankdata(LOGS[:, 0].round()))


@pytest.mark.parametrize("genes", [4, 500])
def test_components_are_those_of_the_svd(genes):
    _, singular, right = np.linalg.svd(LOGS[:genes] - LOGS[:genes].mean(axis=1, keepdims=True))
    scores, shares = components(LOGS[:genes])
    np.testing.assert_allclose(abs(scores), abs(right[:2].T * singular[:2]))
    np.testing.assert_allclose(shares, singular[:2] ** 2 / (singular**2).sum())


def test_tmm_and_log_cpm_match_edger():
    counts = pd.read_csv(REFERENCE / "counts.tsv", sep="\t", index_col=0).to_numpy(float)
    expected = pd.read_csv(REFERENCE / "edger_counts.tsv", sep="\t")
    factors = tmm_factors(counts)
    np.testing.assert_allclose(factors, expected["tmm_factor"], atol=1e-9)
    logs = log_cpm(counts, counts.sum(axis=0) * factors)
    np.testing.assert_allclose(logs[[0, -1]].T, expected[["log_cpm_G1", "log_cpm_G400"]], atol=1e-9)
