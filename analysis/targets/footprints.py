"""The genes that each regulator and pathway moves, and how far they have moved together."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from models.arrays import Flags, Floats
from models.errors import InputError
from models.expression import Expression
from models.formats import knowledge
from models.project import Regulons
from models.results.targets import OWN_REGULON, PATHWAY, REGULON, Footprints

LEAST_GENES = 5
COMPLEXES = ("AP1", "NFKB")  # CollecTRI's two sources that are no gene

Links = Sequence[tuple[str, str, float]]


def _gathered(
    links: Links, find: Callable[[str], int | None], tested: Flags, of_genes: bool
) -> dict[str, dict[int, float]]:
    """Each source's weights by row. A regulator's own gene is other evidence, so it is left out."""
    found: dict[str, dict[int, float]] = {}
    usable = tested.tolist()
    for source, target, weight in links:
        row = find(target)
        if row is not None and usable[row] and weight and not (of_genes and row == find(source)):
            found.setdefault(source, {})[row] = weight
    # One that holds nearly every gene has nothing to be set against.
    most = tested.sum() - LEAST_GENES
    return {source: own for source, own in found.items() if LEAST_GENES <= len(own) <= most}


def measured_footprints(data: Expression, tested: Flags, own: Regulons | None) -> Footprints:
    """The user's regulon for a gene takes the place of the bundled one."""
    human, named = cache(data.index.find_human), cache(data.index.find)
    collections = (
        (REGULON, knowledge.regulons(), human),
        (OWN_REGULON, own.links if own else (), named),
        (PATHWAY, knowledge.pathway_footprints(), human),
    )
    found: dict[tuple[bool, str], tuple[int, tuple[str, ...], dict[int, float]]] = {}
    for kind, links, find in collections:
        for source, weights in _gathered(links, find, tested, kind != PATHWAY).items():
            genes = knowledge.footprint_genes()[source] if kind == PATHWAY else (source,)
            genes = tuple(g if (row := find(g)) is None else data.genes[row] for g in genes)
            if kind == REGULON and source in COMPLEXES:
                found[False, source] = kind, (), weights
            else:
                found[kind == PATHWAY, source if kind == PATHWAY else genes[0]] = (
                    kind,
                    genes,
                    weights,
                )
    if own and not any(kind == OWN_REGULON for kind, _, _ in found.values()):
        raise InputError(
            f"No regulator in {own.name} has {LEAST_GENES} targets among the data's genes. The "
            "two must name genes alike."
        )
    members = [weights for _, _, weights in found.values()]
    return Footprints(
        names=tuple(name for _, name in found),
        kinds=np.array([kind for kind, _, _ in found.values()], int),
        speak_for=tuple(genes for _, genes, _ in found.values()),
        starts=np.cumsum([0, *map(len, members)]),
        rows=np.array([row for own in members for row in own], int),
        weights=np.array([weight for own in members for weight in own.values()]),
    )


def weight_matrix(footprints: Footprints, genes: int) -> csr_array:
    shape = len(footprints.names), genes
    return csr_array((footprints.weights, footprints.rows, footprints.starts), shape=shape)


def likeness(weights: csr_array) -> Floats:
    """The cosine of each two footprints."""
    products = (weights @ weights.T).toarray()
    lengths = np.sqrt(products.diagonal())
    return np.asarray(products / np.outer(lengths, lengths))


def ulm(weights: csr_array, values: Floats) -> Floats:
    """footprints x columns: decoupleR's univariate linear model (Badia-i-Mompel et al. 2022).

    It is the t of the slope of a column's values on a footprint's weights, 0 for all other genes.
    """
    genes = len(values)
    total, mean = weights.sum(axis=1), values.mean(axis=0)
    weight_squares = (weights * weights).sum(axis=1) - total**2 / genes
    value_squares = np.einsum("ij,ij->j", values, values) - genes * mean**2
    lengths = np.sqrt(np.maximum(np.outer(weight_squares, value_squares), 1e-300))
    r = (weights @ values - np.outer(total, mean)) / lengths
    return np.asarray(r * np.sqrt((genes - 2) / np.maximum(1 - r**2, 1e-12)))
