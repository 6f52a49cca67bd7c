"""Genes on a wide, staggered grid, by simulated annealing (after Davidson and Harel 1996)."""

import math
from typing import NamedTuple

import numpy as np

from analysis.kernels import Random, inlined, kernel, random_for, uniform
from models.arrays import Floats, Ints
from models.pathway import BOX, FEW_GENES, ROW, Pathway

SHAPE = 3.3  # the canvas's width over its height
CELL = 112.0, 66.0  # at the least
MOST_STRETCH = 1.5
HALF_WIDTH, HALF_HEIGHT = BOX[0] / 2, BOX[1] / 2 - 4
# What a picture costs, in the lengths of an edge of 100.
CROSSING = 1.6
HIDING = 3.0  # an edge runs through a gene
SQUEEZED = 0.5  # it joins two neighbours in a row, whose names may nearly touch
BACKWARD = 0.8  # for each 100 that an edge runs to the left
OUTLYING = 0.2  # for each 100 from the middle, so that loose parts do not drift off
ROUGH_MOVES = 6000  # for each gene, by lengths alone
FINE_MOVES = 900
MOST_WORK = 1.5e8  # comparisons of two things, in either stage


class Board(NamedTuple):
    cells: Floats  # x and y
    columns: int
    edges: Ints  # source and target
    starts: Ints  # where each gene's own edges begin in `own`
    own: Ints
    cell_of: Ints
    gene_in: Ints  # or -1
    at: Floats  # each gene's x and y


def _cells(genes: int) -> tuple[Floats, int]:
    """A large pathway gets less room between its genes, so that their names stay legible."""
    wanted = genes * np.interp(genes, (16, 20, 60, 150), (1.6, 2.6, 1.6, 1.25))
    height = ROW if genes <= FEW_GENES else CELL[1]
    rows = max(round(math.sqrt(wanted * CELL[0] / height / SHAPE)), 3)
    columns = math.ceil(wanted / rows)
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.column_stack([(column + row % 2 / 2) * CELL[0], row * height]), columns


def _filling(at: Floats) -> Floats:
    """Widened to the canvas's shape, as far as edges stay short."""
    width, height = np.ptp(at, axis=0)
    stretch = np.clip((SHAPE * (height + CELL[1]) - CELL[0]) / max(width, 1), 1, MOST_STRETCH)
    return ((at - at.min(axis=0)) * (stretch, 1)).round()


@inlined
def _side(at: Floats, start: int, end: int, gene: int) -> float:
    """Positive on one side of the line, and negative on the other."""
    across, down = at[end, 0] - at[start, 0], at[end, 1] - at[start, 1]
    return across * (at[gene, 1] - at[start, 1]) - down * (at[gene, 0] - at[start, 0])


@inlined
def _hides(at: Floats, start: int, end: int, gene: int) -> bool:
    across, down = abs(at[end, 0] - at[start, 0]), abs(at[end, 1] - at[start, 1])
    return (
        (abs(2 * at[gene, 0] - at[start, 0] - at[end, 0]) < across + 2 * HALF_WIDTH)
        & (abs(2 * at[gene, 1] - at[start, 1] - at[end, 1]) < down + 2 * HALF_HEIGHT)
        & (abs(_side(at, start, end, gene)) < across * HALF_HEIGHT + down * HALF_WIDTH)
        & (gene != start)
        & (gene != end)
    )


@kernel
def _cost(board: Board, gene: int, fine: bool) -> float:
    """All that depends on where this gene is."""
    at, edges = board.at, board.edges
    cost = OUTLYING * abs(at[gene, 0] - board.cells[board.columns - 1, 0] / 2) / 100
    for edge in board.own[board.starts[gene] : board.starts[gene + 1]]:
        start, end = edges[edge, 0], edges[edge, 1]
        across, down = (at[end, 0] - at[start, 0]) / 100, (at[end, 1] - at[start, 1]) / 100
        length = math.sqrt(across**2 + down**2)
        cost += length + 0.1 * length**2 + BACKWARD * max(-across, 0.0)
        cost += SQUEEZED * (down == 0 and length < 1.5)
        if fine:
            for other in range(len(at)):
                cost += HIDING * _hides(at, start, end, other)
            for other in range(len(edges)):
                a, b = edges[other, 0], edges[other, 1]
                if _side(at, start, end, a) * _side(at, start, end, b) < 0:
                    cost += CROSSING * (_side(at, a, b, start) * _side(at, a, b, end) < 0)
    if fine:
        for other in range(len(edges)):
            cost += HIDING * _hides(at, edges[other, 0], edges[other, 1], gene)
    return cost


@inlined
def _swap(board: Board, first: int, second: int) -> None:
    """What two cells hold."""
    board.gene_in[first], board.gene_in[second] = board.gene_in[second], board.gene_in[first]
    for cell in (first, second):
        gene = board.gene_in[cell]
        if gene >= 0:
            board.cell_of[gene] = cell
            board.at[gene, 0] = board.cells[cell, 0]
            board.at[gene, 1] = board.cells[cell, 1]


@inlined
def _nearby(board: Board, cell: int, reach: int, random: Random) -> int:
    rows = len(board.cells) // board.columns
    row = cell // board.columns + int(uniform(random) * (2 * reach + 1)) - reach
    column = cell % board.columns + int(uniform(random) * (2 * reach + 1)) - reach
    return min(max(row, 0), rows - 1) * board.columns + min(max(column, 0), board.columns - 1)


@kernel
def _anneal(board: Board, moves: int, hot: float, cold: float, fine: bool, random: Random) -> None:
    for move in range(moves):
        gene = int(uniform(random) * len(board.at))
        home = board.cell_of[gene]
        cell = _nearby(board, home, 2 if uniform(random) < 0.8 else 5, random)
        other = board.gene_in[cell]
        if cell == home:
            continue
        before = _cost(board, gene, fine) + (_cost(board, other, fine) if other >= 0 else 0.0)
        _swap(board, home, cell)
        after = _cost(board, gene, fine) + (_cost(board, other, fine) if other >= 0 else 0.0)
        heat = hot * (cold / hot) ** (move / moves)
        if after - before > -heat * math.log(1 - uniform(random)):
            _swap(board, home, cell)


def _board(pathway: Pathway) -> Board:
    genes = len(pathway.nodes)
    index = {gene: i for i, gene in enumerate(pathway.genes)}
    ends = [(index[e.source], index[e.target]) for e in pathway.edges if e.source != e.target]
    edges = np.array(ends, np.int64).reshape(-1, 2)
    cells, columns = _cells(genes)
    gene_in = np.full(len(cells), -1)
    gene_in[:genes] = np.arange(genes)
    order = np.argsort(edges.ravel(), kind="stable")
    return Board(
        cells=cells,
        columns=columns,
        edges=edges,
        starts=np.searchsorted(edges.ravel()[order], np.arange(genes + 1)),
        own=order // 2,
        cell_of=np.arange(genes),
        gene_in=gene_in,
        at=cells[:genes].copy(),
    )


def on_grid(pathway: Pathway, effort: float = 1) -> Pathway:
    """Edges are short, run to the right, and avoid genes and each other. The result never varies."""
    board = _board(pathway)
    genes, edges = len(board.at), len(board.edges)
    random = random_for("grid")
    edges_moved = 1 + 8 * edges / genes
    rough = min(ROUGH_MOVES * genes, MOST_WORK / 10 / edges_moved)
    fine = min(FINE_MOVES * genes, MOST_WORK / edges_moved / (genes + edges))
    _anneal(board, int(effort * rough), 6.0, 0.3, False, random)
    _anneal(board, int(effort * fine), 1.5, 0.1, True, random)
    places = map(tuple, _filling(board.at).tolist())
    return pathway.moved(dict(zip(pathway.genes, places, strict=True)))
