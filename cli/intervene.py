"""coexpath intervene"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis import opening
from analysis.pathway.fitting import bypassed
from analysis.pathway.interventions import rank_route
from analysis.pathway.stability import resample_ranking
from analysis.preparation.genes import find_row
from analysis.steps import PREPARE, STATES, SUPPORT, TABLES
from cli.options import add_data_options, add_settings, project_from, settings_from
from cli.remarks import say
from models.errors import InputError, name_list
from models.monitor import Monitor
from models.names import match_name
from models.project import Project
from models.results.ranking import Route, score_advice
from models.settings import LevelSettings, SimulationSettings
from models.table import Table

WAYS = {"": (-1, 1), "up": (1,), "down": (-1,)}


def add_model_options(parser: ArgumentParser, *names: str) -> None:
    add_data_options(parser)
    parser.add_argument("--pathway", type=Path, required=True, metavar="FILE", help="the pathway")
    parser.add_argument(
        "--bypass", action="store_true", help="bypass the genes that the data lacks"
    )
    add_settings(parser, SimulationSettings, *names)
    add_settings(parser, LevelSettings)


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


def pathway_project(options: Namespace, monitor: Monitor) -> Project:
    simulation, levels = (
        settings_from(options, SimulationSettings()),
        settings_from(options, LevelSettings()),
    )
    project = opening.with_pathway(project_from(options, monitor), options.pathway)
    lacking = sorted(set(project.pathway.genes).difference(PREPARE.run(project).genes))
    if lacking and not options.bypass:
        raise InputError(
            f"{options.pathway.name}: the data has no values for {name_list(lacking)}. "
            "Use --bypass to go around them."
        )
    project = project.with_pathway(bypassed(project.pathway, lacking))
    say(f"{project.pathway.size}." + f" Bypassed: {name_list(lacking, 20)}." * bool(lacking))
    say(SUPPORT.run(project).verdict(project.pathway))
    return replace(project, simulation=simulation, levels=levels)


def _items(
    project: Project, text: str | None, allowed: tuple[str, ...], example: str
) -> dict[str, str]:
    found, data = {}, PREPARE.run(project)
    for item in filter(str.strip, (text or "").split(",")):
        gene, _, value = map(str.strip, item.partition("="))
        if value.lower() not in allowed:
            raise InputError(f"“{item}” is not a gene and its {example}.")
        row = find_row(data, gene)
        found[
            match_name(
                gene if row is None else data.genes[row], project.pathway.genes, "pathway gene"
            )
        ] = value.lower()
    return found


def _route(project: Project, options: Namespace) -> Route:
    states = STATES.run(project)
    if len(states.groups) < 2 and not (options.start and options.target):
        raise InputError("Name two groups with --groups, or give both --start and --target.")
    names, levels = [], []
    for role, group in (
        ("start", 0 if options.reverse else -1),
        ("target", -1 if options.reverse else 0),
    ):
        given = _items(
            project,
            getattr(options, role),
            ("-1", "0", "1", "+1"),
            "level, such as ABL1=-1, 0 or 1",
        )
        names.append(f"the {role}" if given else states.groups[group])
        levels.append(
            np.array(
                [
                    int(given.get(g, at))
                    for g, at in zip(states.genes, states.levels[group], strict=True)
                ]
            )
        )
    return Route(
        names[0], names[1], levels[0], levels[1], np.isin(states.genes, list(given) or states.genes)
    )


def run(options: Namespace, monitor: Monitor) -> Table:
    project = pathway_project(options, monitor)
    model, route, pathway = TABLES.run(project), _route(project, options), project.pathway
    if options.push:
        pathway = pathway.allowing(pathway.genes, ())
        for gene, way in _items(
            project, options.push, tuple(WAYS), "way, such as ABL1=down"
        ).items():
            pathway = pathway.allowing([gene], WAYS[way])
    ranking = rank_route(
        project.study, model, route, pathway.barred, project.simulation, project.seed, monitor
    )
    stability = resample_ranking(ranking, monitor) if options.stability else None
    advice = score_advice(route.stuck_inputs(model), ranking.settings.score)
    say(f"{advice} {ranking.finding(stability)}".strip())
    return ranking.table(stability)
