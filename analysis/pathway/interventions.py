"""Score the pushes of up to three genes, exactly where that is affordable, and rank them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.pathway import search
from analysis.pathway.engines import cost_of, merits
from analysis.pathway.model import difference_p
from analysis.pathway.pushes import best_first, best_part, count_pushes, list_pushes, push_codes
from analysis.pathway.reach import Chain
from analysis.pathway.tables import starting_in
from analysis.study import Study
from models.arrays import Ints
from models.errors import InputError
from models.expression import Expression
from models.formats import knowledge
from models.monitor import Monitor
from models.pathway import LEVELS
from models.results.pathway import Model, Readings, States
from models.results.ranking import Cost, Ranking, Route, Scored
from models.results.ranking_table import score_advice
from models.results.targets import APPROVED, NO_DRUG, PHASES
from models.scores import SCORES
from models.settings import SimulationSettings

ALWAYS_ALL = 1500  # so few pushes are not worth a search
Barred = Sequence[tuple[str, int]]


def settled(model: Model, route: Route, settings: SimulationSettings) -> SimulationSettings:
    """The settings with their score chosen."""
    if not len(route.differing):
        raise InputError(
            f"Every gene of the target has the same level in {route.start_name} and {route.target_name}, so "
            "there is nowhere to go. Change a level, or add a gene that differs between the groups."
        )
    if settings.score != "auto":
        return settings
    if model.signs:
        return replace(settings, score="weighted")
    return replace(settings, score="recovery" if route.stuck_inputs(model) else "reach")


def _best_drug(data: Expression, gene: str, way: int) -> knowledge.Drug | None:
    row = data.index.find(gene)
    drugs = knowledge.drugs().get((gene if row is None else data.index.human_symbol(row), way))
    return drugs[0] if drugs else None


def _drug_names(data: Expression, genes: Sequence[str], start: Ints) -> tuple[str, ...]:
    found = (
        _best_drug(data, gene, int(np.sign(level - now)))
        for gene, now in zip(genes, start, strict=True)
        for level in LEVELS
    )
    return tuple(f"{drug.name} ({PHASES[drug.phase]})" if drug else "" for drug in found)


def _codes(
    data: Expression, model: Model, route: Route, barred: Barred, settings: SimulationSettings
) -> Ints:
    least_phase = {"drug": 0, "approved": APPROVED}.get(settings.allowed, NO_DRUG)

    def is_barred(gene: str, way: int) -> bool:
        drug = _best_drug(data, gene, way)
        if (drug.phase if drug else NO_DRUG) < least_phase:
            return True
        return (gene, way) in barred or (settings.allowed == "inhibit" and way > 0)

    genes = model.topology.genes
    ruled_out = {
        (i, way) for i, gene in enumerate(genes) for way in (-1, 1) if is_barred(gene, way)
    }
    return push_codes(route, ruled_out, SCORES[settings.score].halfway)


def _tries_all(codes: Ints, settings: SimulationSettings) -> bool:
    few = count_pushes(codes, settings.max_genes) <= ALWAYS_ALL
    return few or settings.search == "full" or settings.max_genes == 1


def rank_route(
    study: Study,
    model: Model,
    route: Route,
    barred: Barred,
    settings: SimulationSettings,
    seed: int,
    monitor: Monitor,
) -> Ranking:
    """The pushes on one route, best first, as in PathwayPro (Li, Sun and Zhan 2009)."""
    settings = settled(model, route, settings)
    model = starting_in(model, route.group)
    chain = Chain(model.tables, settings.perturbation)
    codes = _codes(study.data, model, route, barred, settings)

    def score(pushes: Ints, part: Monitor) -> Scored:
        return merits(chain, route, settings, pushes, seed, part)

    if complete := _tries_all(codes, settings):
        pushes = list_pushes(codes, settings.max_genes)
        found = score(pushes, monitor)
    else:
        pushes, found = search.guided(list_pushes(codes, 1, settings.max_genes), score, monitor)
    gain = SCORES[settings.score].gain(found.merit, best_part(pushes, found.merit, monitor))
    order = best_first(pushes, found.merit)
    return Ranking(
        model=model,
        route=route,
        settings=settings,
        seed=seed,
        pushes=pushes[order],
        merit=found.merit[order],
        error=found.error[order],
        disturbed=None if np.isnan(found.disturbed[0]) else found.disturbed[order],
        gain=gain[order],
        complete=complete,
        drugs=_drug_names(study.data, model.topology.genes, route.start),
        t_ranks=difference_p(study, model.topology.genes).argsort(kind="stable").argsort() + 1,
    )


def routes(states: States, readings: Readings | None, markers: tuple[str, ...]) -> list[Route]:
    """The way from the case group's state back to the reference's, and the way there."""
    if len(states.groups) < 2:
        raise InputError("Choose two groups in the Data workspace: the pathway moves between them.")
    return [
        Route(
            start_name=states.groups[start],
            target_name=states.groups[target],
            start=states.levels[start],
            target=states.levels[target],
            markers=np.isin(states.genes, markers or states.genes),
            weights=np.where(states.edited.any(axis=0), 1, readings.weights) if readings else None,
            group=start if readings else None,
        )
        for start, target in ((1, 0), (0, 1))
    ]


def route_cost(
    study: Study, model: Model, route: Route, barred: Barred, settings: SimulationSettings
) -> Cost:
    settings = settled(model, route, settings)
    codes = _codes(study.data, model, route, barred, settings)
    if complete := _tries_all(codes, settings):
        pushes = list_pushes(codes, settings.max_genes)
    else:  # any so many will do
        size = search.expected_count(len(codes), settings.max_genes)
        pushes = np.resize(codes, (size, settings.max_genes))
    effort = cost_of(Chain(model.tables, settings.perturbation), route, settings, pushes)
    return Cost(
        score=settings.score,
        reason=score_advice(route.stuck_inputs(model), settings.score),
        interventions=len(pushes),
        exact=effort.exact,
        complete=complete,
        seconds=effort.seconds + 2e-6 * len(pushes),
        megabytes=50 + (250 * len(pushes) + 60 * 3 ** min(effort.widest, 15)) / 2**20,
    )


def estimate(
    study: Study,
    model: Model,
    states: States,
    readings: Readings | None,
    markers: tuple[str, ...],
    barred: Barred,
    settings: SimulationSettings,
    monitor: Monitor,
) -> Cost:
    """The time and the memory that ranking both ways would take."""
    cost = route_cost(study, model, routes(states, readings, markers)[0], barred, settings)
    return replace(cost, seconds=2 * cost.seconds)


def rank_both_ways(
    study: Study,
    model: Model,
    states: States,
    readings: Readings | None,
    markers: tuple[str, ...],
    barred: Barred,
    settings: SimulationSettings,
    seed: int,
    monitor: Monitor,
) -> tuple[Ranking, ...]:
    return tuple(
        rank_route(study, model, route, barred, settings, seed, monitor.part(i / 2, (i + 1) / 2))
        for i, route in enumerate(routes(states, readings, markers))
    )
