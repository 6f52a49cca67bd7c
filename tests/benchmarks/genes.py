from dataclasses import replace

from analysis.steps.genes import GENE_TEST, SET_TEST
from models.formats.gene_sets import bundled_sets
from models.samples import Grouping, Sheet
from resources import resource
from tests.benchmarks.measure import in_r, project_of, report, simulated, timed_step


def two_groups(genes, samples):
    """Simulated values under the names of real genes."""
    project = project_of(simulated(genes, samples))
    known = sorted(
        {gene for own in bundled_sets("go_biological_process").sets.values() for gene in own}
    )
    source = project.data.inputs[0].source
    source = replace(source, ids=(*known, *source.ids)[:genes])
    sheet = Sheet({"g": {sample: "ab"[i % 2] for i, sample in enumerate(source.samples)}})
    dataset = project.data.with_input(0, source=source)
    return replace(project, dataset=dataset, sheet=sheet, grouping=Grouping("g", "a", "b"))


def run():
    project = two_groups(20_000, 128)
    setup = "library(limma); x <- matrix(rnorm(20000 * 128), 20000); d <- cbind(1, 0:127 %% 2)"
    peer = in_r(setup, "p.adjust(eBayes(lmFit(x, d))$p.value[, 2], 'BH')")
    report("Moderated t, 20,000 × 128", timed_step(GENE_TEST, project), "limma", peer)
    setup += (
        f"; lines <- strsplit(unlist(lapply(Sys.glob('{resource('gene_sets')}/*.gz'), readLines)), '\\t')"
        "; sets <- lapply(lines, `[`, -(1:2)); genes <- unique(unlist(sets))"
        "; i <- ids2indices(sets, c(genes, 1:20000)[1:20000]); i <- i[lengths(i) %in% 4:500]"
    )
    ours = timed_step(SET_TEST, project)
    for name, option in (("its fixed correlation", "0.01"), ("correlations estimated", "NA")):
        peer = in_r(setup, f"camera(x, i, d, inter.gene.cor={option})", 2)
        report("All bundled gene sets, 20,000 × 128", ours, f"`camera`, {name}", peer)
