import itertools
import sys
import time

import numpy as np

from analysis.examples import LEUKAEMIA
from analysis.library.opening import library_pathways
from analysis.pathway import steady
from analysis.pathway.interventions import rank_route
from analysis.pathway.pushes import pushed_states
from analysis.pathway.reach import Chain
from analysis.pathway.stability import resample
from analysis.results import Computation
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.genes import GENE_TEST
from analysis.steps.pathway import RANKING, STATES, TABLES, VERDICT
from analysis.steps.targets import ACTIVITIES
from analysis.warm_up import warm_up
from models.formats.pathway import read_pathway
from models.monitor import SILENT
from models.results.ranking import Route
from models.settings import SimulationSettings
from tests.benchmarks.measure import best, report, seconds
from tests.benchmarks.truth.pairs import lung
from tests.helpers import OUTSIDE, bare

MODELS = OUTSIDE / "pathways/bnet"


def laid_on(number):
    """A published topology with real expression rows, and a route on which a third of it differs."""
    project, rng = bare(LEUKAEMIA).with_pathway_preset(True), np.random.default_rng(0)
    pathway = read_pathway(next(MODELS.glob(f"{number}_*")))
    rows = rng.choice(PREPARE.run(project).genes, len(pathway.genes), replace=False).tolist()
    project = project.with_pathway(pathway.renamed(dict(zip(pathway.genes, rows, strict=True))))
    start = STATES.run(project).levels[1]
    target = np.where(rng.random(len(start)) < 1 / 3, (start + 2) % 3 - 1, start)
    return project, TABLES.run(project), Route("a", "b", start, target, np.ones(len(start), bool))


def agrum_seconds(model, route, pushes):
    """For one intervention: exact inference on the unrolled pathway, without perturbation."""
    try:
        import pyagrum as gum
    except ImportError:
        return None
    net, size = gum.BayesNet(), len(model.tables)
    for layer, gene in itertools.product(range(4), range(size)):
        net.add(f"{layer}_{gene}", 3)
        sources = model.tables[gene].predictors[::-1] if layer else ()
        for source in sources:
            net.addArc(f"{layer - 1}_{source}", f"{layer}_{gene}")
        net.cpt(f"{layer}_{gene}")[:] = model.tables[gene].dense if layer else np.full(3, 1 / 3)
    inference, began = gum.LazyPropagation(net), time.perf_counter()
    for state in pushed_states(route.start, pushes[:20]):
        ends = {f"3_{g}": int(v) + 1 for g, v in enumerate(route.target)}
        inference.setEvidence({f"0_{g}": int(v) for g, v in enumerate(state)} | ends)
        try:  # noqa: SIM105
            inference.evidenceProbability()
        except gum.GumException:  # a chance of 0
            pass
    return (time.perf_counter() - began) / 20


def rank(number, score, most):
    project, model, route = laid_on(number)
    study = STUDY.run(project)
    settings, began = SimulationSettings(score, max_genes=most, search="full"), time.perf_counter()
    ranking = rank_route(study, model, route, (), settings, 0, SILENT)
    took, pushes = time.perf_counter() - began, ranking.pushes
    peer = agrum_seconds(model, route, pushes) if score == "reach" else None
    job = f"{score.capitalize()}, {number}: {len(route.start)} genes, {len(pushes) - 1:,} pushes"
    note = f"; {'sampled' if ranking.error.any() else 'exact'}"
    return job, took, "pyAgrum, from 20 pushes", peer and peer * len(pushes), note


def library():
    """Singles, then the search in both directions, as the window runs them."""
    work = lung()
    work.require(ACTIVITIES), work.require(GENE_TEST)
    times = {}
    for id, pathway in library_pathways(work):
        own = Computation(work.project.with_new_pathway(pathway), work.results)
        began = time.perf_counter()
        if own.result(VERDICT) and own.result(RANKING):
            times[id] = time.perf_counter() - began
        else:
            print(f"{id}: {own.problem(RANKING)}", file=sys.stderr)
    slowest = max(times, key=times.get)
    report(
        f"{len(times)} pathways of the library on the lung data: the median",
        np.median(list(times.values())),
        note=f"; the slowest, {slowest}, {seconds(times[slowest])}",
    )


def run():
    warm_up(SILENT)
    library()
    if MODELS.exists():
        for number, most in (("096", 3), ("008", 3), ("070", 2), ("012", 3)):
            report(*rank(number, "reach", most))
        singles = (rank(path.name[:3], "recovery", 1) for path in sorted(MODELS.iterdir()))
        job, took, *_, note = max(singles, key=lambda row: row[1])
        report(f"{job}, the slowest of the ten models", took, note=note)
        report(*rank("012", "recovery", 2))
        chain = Chain(laid_on("070")[1].tables, 0.001)
        took = best(lambda: steady.simulated(chain, 0, SILENT), 1)
        updates = steady.simulated(chain, 0, SILENT).shape[2] * chain.size * 16_000
        report(
            "Steady state, 070",
            took,
            note=f"; {updates / took / 1e6:.0f} million gene updates a second",
        )
    study = STUDY.run(bare(LEUKAEMIA))
    rankings = RANKING.run(bare(LEUKAEMIA).with_pathway_preset(True))
    report(
        "200 resamples of the example", best(lambda: resample(study, rankings, False, SILENT), 1)
    )
