"""Under its migrated settings, a project of format 1 is computed to the numbers that it holds."""

from dataclasses import replace

from analysis.results import Computation
from analysis.saving import same_numbers
from analysis.steps.coexpression import CALLS, GENE_SCAN, GENOME_SCAN, PAIR_TEST
from analysis.steps.network import HUB_STABILITY, SHAPE, VALIDATION
from tests.helpers import REFERENCE, loaded


def test_pairs_scans_and_networks(name="results"):
    project, results = loaded(REFERENCE / f"format-1-{name}.coexpath")
    work = Computation(project)
    for step in (PAIR_TEST, CALLS, SHAPE, HUB_STABILITY):
        assert same_numbers(results.result(step, project), work.require(step)), step.name
    for step in (GENE_SCAN, GENOME_SCAN):
        old, new = results.result(step, project), work.require(step)
        unknown = dict.fromkeys(("samples", "robust", "adjusted_p"))
        assert same_numbers(replace(old, **unknown), replace(new, **unknown)), step.name
    old, new = results.result(VALIDATION, project), work.require(VALIDATION)
    assert same_numbers(old.enrichment["p"].values, new.enrichment["p"].values)
