"""What the canvas says about each gene and edge, gathered from the results."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from analysis.results import ResultProvider
from analysis.steps.data import PREPARE
from analysis.steps.pathway import COURSE, READINGS, STATES, SUPPORT, model_in_view, ranked_first
from gui.graph.items import EdgeLook, NodeLook
from gui.graph.scene import Drawing
from models.errors import name_list
from models.pathway import Edge, Node, Pathway, is_metabolite
from models.results.pathway import Model, Readings, States
from models.results.support import Support

COLOURINGS = ("Colour: activity", "Colour: fold change", "Colour: best push")
FOLD_CHANGE, BEST_PUSH = 1, 2
PUSH_FLAGS = {-1: "pushed down", 0: "to average", 1: "pushed up"}
LEAST_SHIFT = 0.1  # of a level, for a gene to be on a push's path


def _flag(gene: str, pathway: Pathway, model: Model | None) -> tuple[str, str]:
    """A few words to stand above the gene, and their explanation."""
    i = pathway.topology.genes.index(gene)
    if gene in pathway.markers:
        return "marker", "A marker: only the markers make up the target."
    if model and model.signs:  # the rest are the published model's weak points
        return "", ""
    if i in pathway.topology.predictors[i]:
        return (
            "predicts itself",
            "With an edge to itself a gene predicts itself perfectly, and tends to stay put.",
        )
    if not pathway.topology.predictors[i]:
        return "input", "An input: nothing regulates it, so only an intervention can move it."
    if model and model.mostly_unseen(i):
        return (
            "mostly unseen",
            "Most combinations of its predictors occur in no sample, so its table says little.",
        )
    return "", ""


def _node_look(
    node: Node, title: str, states: States, flag: tuple[str, str], pushed: int | None
) -> NodeLook:
    if is_metabolite(node.gene):
        return NodeLook(
            missing=True,
            tooltip=f"{node.gene} is a small molecule, not a gene. Bypass keeps the paths through it.",
        )
    i = states.genes.index(node.gene)
    options = ""
    if node.options:
        options = f"One of {name_list(node.options, 12)}. Right-click to choose."
    if not states.measured[i]:
        lines = [title, f"The data has no values for it. {options}".strip()]
        return NodeLook(missing=True, tooltip="\n".join(lines))
    lines = [
        title,
        options,
        *(
            f"{name}: {states.describe(g, i, states.levels[g, i])}"
            for g, name in enumerate(states.groups)
        ),
        flag[1],
        "Click a level to change it.",
    ]
    return NodeLook(
        tuple(states.levels[:, i].tolist()),
        tuple(states.edited[:, i].tolist()),
        pushed,
        several=bool(node.options),
        flag=flag[0] if pushed is None else PUSH_FLAGS[pushed],
        tooltip="\n".join(filter(None, lines)),
    )


def _edge_look(edge: Edge, support: Support) -> EdgeLook:
    r, p = support.of(edge)
    if math.isnan(r) or edge.source == edge.target:
        return EdgeLook()
    if math.isnan(p):
        return EdgeLook(
            tooltip="The data cannot test this edge: both activities rest on the same genes."
        )
    note = "\nSuggested by the data. Press A or I to confirm it." if edge.suggested else ""
    judged = support.judge(edge)
    verdict = (
        "The data does not support it.",
        "The data supports it.",
        "The data shows the opposite sign.",
    )
    facts = f"{edge.source} and {edge.target}, within the groups: r = {r:.2f}, P = {p:.2g}"
    return EdgeLook(
        judged,
        abs(r),
        f"{facts}\n{verdict[judged]} Double-click for the curve.{note}",
        edge.suggested,
    )


def _readings(source: ResultProvider) -> Readings | None:
    project = source.project
    return source.result(READINGS) if project.grouping and not project.published_pathway else None


def _with_basis(look: NodeLook, gene: int, readings: Readings, model: Model) -> NodeLook:
    footprint = bool(readings.has_footprint[gene])
    on_signs = model.rests_on_signs(gene)
    lines = [look.tooltip]
    if footprint:
        lines.append("Its level rests on the genes that it moves, as well as on its own mRNA.")
    if on_signs:
        lines.append(
            "How it follows its regulators rests on the drawn signs more than on the data."
        )
    return replace(look, footprint=footprint, on_signs=on_signs, tooltip="\n".join(lines))


def _path_depths(source: ResultProvider) -> Mapping[str, int]:
    """The genes that the selected push moves, by how many edges below it they lie."""
    project = source.project
    course = source.result(COURSE) if project.pushes else None
    if course is None:
        return {}
    depths = {gene: 0 for gene, _ in project.pushes}
    for depth in range(project.simulation.steps):
        for edge in project.pathway.edges:
            moves = abs(course.shifts.get(edge.target, 1)) >= LEAST_SHIFT
            if edge.directed and moves and depths.get(edge.source) == depth:
                depths.setdefault(edge.target, depth + 1)
    return depths


def _shades(source: ResultProvider, colouring: int) -> tuple[str, dict[str, float]]:
    """What the genes' shades stand for, and each one's value."""
    if colouring == FOLD_CHANGE and (support := source.result(SUPPORT)):
        return "log2 fold change", dict(
            zip(support.genes, support.fold_change.tolist(), strict=True)
        )
    if colouring == BEST_PUSH:
        if (rankings := source.result(ranked_first(source.project))) is None:
            return "best push: run first", {}
        ranking = rankings[source.project.reverse]
        best = ranking.best_pairs().diagonal() - ranking.score.no_gain
        return "best push's effect", dict(zip(ranking.genes, best.tolist(), strict=True))
    if source.project.pushes and (course := source.result(COURSE)) and course.shifts:
        return "predicted shift", course.shifts
    if readings := _readings(source):
        changes = readings.ways * np.sqrt(np.minimum(readings.weights, 1))
        return "change in activity", dict(
            zip(source.project.pathway.topology.genes, changes.tolist(), strict=True)
        )
    return "", {}


def drawing_of(source: ResultProvider, colouring: int) -> Drawing:
    pathway = source.project.pathway
    states = source.result(STATES)
    support = source.result(SUPPORT)
    if states is None:
        return Drawing(pathway)
    model = model_in_view(source)
    pushes = dict(source.project.pushes)
    data = source.result(PREPARE)
    looks = {
        node.gene: _node_look(
            node,
            title=data.index.describe(node.gene) if data else node.gene,
            states=states,
            flag=_flag(node.gene, pathway, model),
            pushed=pushes.get(node.gene),
        )
        for node in pathway.nodes
    }
    edges = {edge.ends: _edge_look(edge, support) for edge in pathway.edges} if support else {}
    if model and (readings := _readings(source)):
        for i, gene in enumerate(states.genes):
            looks[gene] = _with_basis(looks[gene], i, readings, model)
    if depths := _path_depths(source):
        looks = {gene: replace(look, dimmed=gene not in depths) for gene, look in looks.items()}
        for (start, end), look in edges.items():
            edges[start, end] = replace(
                look, dimmed=depths.get(start, math.inf) >= depths.get(end, 0)
            )
    title, values = _shades(source, colouring)
    values = {gene: value for gene, value in values.items() if math.isfinite(value)}
    reach = max(map(abs, values.values()), default=0) or 1
    for gene, value in values.items():
        looks[gene] = replace(
            looks[gene], shade=value / reach, tooltip=f"{looks[gene].tooltip}\n{title}: {value:.3g}"
        )
    return Drawing(pathway, states.groups, looks, edges, (title, reach) if title else None)
