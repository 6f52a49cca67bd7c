"""Platform files, and lists of genes, pairs and gene sets."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.opening.pathways import holds_pathway
from analysis.preparation.naming import name_rows
from models.errors import InputError, name_list
from models.formats.cells import first_rows, head_of, read_text
from models.formats.expression.annotation import read_annotation
from models.formats.failures import file_errors
from models.formats.gene_ids import entrez_symbols
from models.formats.gene_sets import listed_genes, read_gene_sets
from models.formats.pairs import pair_columns, read_pairs
from models.formats.pathway import read_pathway
from models.formats.regulons import read_regulons
from models.monitor import SILENT, Monitor
from models.project import PairList, Project


def with_annotation(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    """Give the platform file to every data set whose ids it knows."""
    annotation = read_annotation(path, monitor)
    dataset = project.data
    shares = [
        sum(name in annotation.symbols for name in i.source.ids) / len(i.source.ids)
        for i in dataset.inputs
    ]
    stated = re.search(r"GPL\d+", head_of(path)[:2000])
    for index, (item, share) in enumerate(zip(dataset.inputs, shares, strict=True)):
        own = item.source.origin.platform if item.source.kind.startswith("GEO") else ""
        # Numbered probes match any numbered platform, and sister arrays share a few controls.
        other = (
            stated and own and stated[0] != own and (share < 0.5 or item.source.ids[0].isdigit())
        )
        if share and share >= max(shares) / 2 and not other:
            dataset = dataset.with_input(
                index, annotation=annotation, recipe=replace(item.recipe, names="auto")
            )
    if dataset is project.data:
        source = dataset.inputs[-1].source
        needed = f" The data is from {source.origin.platform}." if source.origin.platform else ""
        raise InputError(
            f"{path.name} is not the platform of the data's rows ({name_list(source.ids[:3])}).{needed}"
        )
    return replace(project, dataset=dataset)


def _symbols(project: Project, names: Collection[str]) -> dict[str, str]:
    """For a list of Entrez ids, unless the data's rows go by those very numbers."""
    symbols = entrez_symbols(names)
    if symbols and project.dataset:
        for item in project.data.inputs:
            if not symbols.keys().isdisjoint(filter(None, name_rows(item).names)):
                return {}
    return symbols


def _pair_list(project: Project, path: Path, pairs: Sequence[tuple[str, str]]) -> PairList:
    symbols = _symbols(project, set().union(*pairs))
    return PairList(path.name, tuple((symbols.get(a, a), symbols.get(b, b)) for a, b in pairs))


def with_pairs(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return replace(project, pair_list=_pair_list(project, path, read_pairs(path)))


def with_names(project: Project, path: Path, monitor: Monitor, field: str) -> Project:
    with file_errors(path):
        names = listed_genes(read_text(path))
        if not names:
            raise InputError("it lists no gene.")
    symbols = _symbols(project, names)
    changes: dict[str, Any] = {field: tuple(dict.fromkeys(symbols.get(n, n) for n in names))}
    return replace(project, **changes)


def with_gene_list(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return with_names(project, path, monitor, "gene_list")


def with_gene_sets(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    own = read_gene_sets(path)
    if symbols := _symbols(project, set().union(*own.sets.values())):
        sets = {name: tuple(symbols.get(g, g) for g in genes) for name, genes in own.sets.items()}
        own = replace(own, sets=sets)
    return replace(project, gene_sets=own, enrichment=replace(project.enrichment, sets="own"))


def with_regulons(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return replace(project, regulons=read_regulons(path))


def with_reference(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    """An edge list of any size, or a pathway in any format."""
    head = head_of(path)
    is_list = bool(pair_columns(first_rows(head))[0]) or not holds_pathway(head)
    pairs = read_pairs(path) if is_list else tuple(edge.ends for edge in read_pathway(path).edges)
    return replace(project, reference_network=_pair_list(project, path, pairs))
