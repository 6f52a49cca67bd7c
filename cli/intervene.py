"""coexpath intervene"""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.opening.pathways import with_pathway
from analysis.pathway.fitting import bypassed
from analysis.pathway.interventions import rank_route, route_cost
from analysis.pathway.stability import resample_ranking
from analysis.pathway.verdict import verdict_on
from analysis.results import Computation
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.pathway import READINGS, STATES, SUPPORT, TABLES
from cli.data_options import add_data_options, computation_from
from cli.options import add_settings, settings_from
from cli.remarks import announce, say
from models.arrays import Ints
from models.errors import InputError, name_list, sentences
from models.monitor import Monitor
from models.names import match_name
from models.project import Project
from models.results.pathway import Readings
from models.results.ranking import Route
from models.results.ranking_table import pair_note, ranking_table, stability_note
from models.settings import LevelSettings, SimulationSettings
from models.table import Table

WAYS = {"": (-1, 1), "up": (1,), "down": (-1,)}


def add_model_options(parser: ArgumentParser, *names: str) -> None:
    add_data_options(parser)
    parser.add_argument(
        "--pathway",
        type=Path,
        required=True,
        metavar="FILE",
        help="a file, or an id of the library such as WP179",
    )
    parser.add_argument(
        "--bypass", action="store_true", help="bypass the genes that the data lacks"
    )
    add_settings(parser, SimulationSettings, *names)
    add_settings(parser, LevelSettings)
    parser.add_argument(
        "--published",
        action="store_true",
        help="the paper's model and Reach: levels from expression, and tables from counts alone",
    )


def add_options(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument(
        "--start", metavar="A=1,B=-1", help="levels that replace those of the starting state"
    )
    parser.add_argument(
        "--target", metavar="A=0,B=0", help="the target's levels; some genes alone are markers"
    )
    parser.add_argument(
        "--reverse", action="store_true", help="go from REFERENCE to CASE, not from CASE back"
    )
    parser.add_argument(
        "--push",
        metavar="A,B=down",
        help="the genes that may be pushed, and which way (default: all)",
    )
    parser.add_argument(
        "--stability", action="store_true", help="resample and shuffle the leading rows"
    )


def pathway_computation(options: Namespace, monitor: Monitor) -> Computation:
    preset = Project().with_pathway_preset(options.published)
    simulation = settings_from(options, preset.simulation)
    levels = settings_from(options, preset.levels)
    work = computation_from(options, monitor)
    project = with_pathway(
        work.project, options.pathway, monitor, work.results, informative=not options.published
    )
    lacking = sorted(set(project.pathway.genes).difference(work.require(PREPARE).genes))
    if lacking and not options.bypass:
        raise InputError(
            f"{options.pathway.name}: the data has no values for {name_list(lacking)}. "
            "Use --bypass to go around them."
        )
    pathway = bypassed(project.pathway, lacking)
    work.project = replace(project.with_pathway(pathway), simulation=simulation, levels=levels)
    say(sentences(f"{pathway.size}.", f"Bypassed: {name_list(lacking, 20)}." if lacking else ""))
    say(work.require(SUPPORT).verdict(pathway, work.project.published_pathway))
    return work


def _by_gene(
    work: Computation, text: str | None, allowed: Collection[str], example: str
) -> dict[str, str]:
    """From an option such as A=1,B=-1."""
    data = work.require(PREPARE)
    found = {}
    for item in filter(str.strip, (text or "").split(",")):
        gene, _, value = map(str.strip, item.partition("="))
        if value.lower() not in allowed:
            raise InputError(f"“{item}” is not a gene and its {example}.")
        if (row := data.index.find(gene)) is not None:
            gene = data.genes[row]
        found[match_name(gene, work.project.pathway.genes, "pathway gene")] = value.lower()
    return found


def _route(work: Computation, readings: Readings | None, options: Namespace) -> Route:
    states = work.require(STATES)
    if len(states.groups) < 2 and not (options.start and options.target):
        raise InputError("Name two groups with --groups, or give both --start and --target.")
    start, target = (
        _by_gene(work, text, ("-1", "0", "1", "+1"), "level, such as ABL1=-1, 0 or 1")
        for text in (options.start, options.target)
    )
    start_group, target_group = (0, -1) if options.reverse else (-1, 0)

    def levels(given: dict[str, str], group: int) -> Ints:
        typical = zip(states.genes, states.levels[group], strict=True)
        return np.array([int(given.get(gene, level)) for gene, level in typical])

    by_hand = np.isin(states.genes, [*start, *target])
    return Route(
        start_name="the start" if start else states.groups[start_group],
        target_name="the target" if target else states.groups[target_group],
        start=levels(start, start_group),
        target=levels(target, target_group),
        markers=np.isin(states.genes, list(target) or states.genes),
        weights=np.where(by_hand, 1, readings.weights) if readings else None,
        group=start_group % 2 if readings else None,
    )


def run(options: Namespace, monitor: Monitor) -> Table:
    work = pathway_computation(options, monitor)
    project = work.project
    model = work.require(TABLES)
    readings = work.results.result(READINGS, project)
    route = _route(work, readings, options)
    pathway = project.pathway
    if options.push:
        pathway = pathway.allowing(pathway.genes, ())
        for gene, way in _by_gene(work, options.push, WAYS, "way, such as ABL1=down").items():
            pathway = pathway.allowing([gene], WAYS[way])
    study = work.require(STUDY)
    cost = route_cost(study, model, route, pathway.barred, project.simulation)
    announce(cost.summary, cost.seconds)
    ranking = rank_route(
        study, model, route, pathway.barred, project.simulation, project.seed, monitor
    )
    stability = resample_ranking(study, ranking, monitor) if options.stability else None
    verdict = verdict_on(ranking, readings)
    say(sentences(cost.reason, verdict.text, verdict.control, stability_note(ranking, stability)))
    say(pair_note(ranking))
    return ranking_table(ranking, stability)
