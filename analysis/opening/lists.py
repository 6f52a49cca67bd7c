"""Platform files, and lists of genes, pairs and gene sets."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.opening.pathways import holds_pathway
from models.errors import InputError, name_list
from models.formats.cells import first_rows, head_of, names_in, read_text
from models.formats.expression.annotation import read_annotation
from models.formats.failures import file_errors
from models.formats.gene_sets import read_gene_sets
from models.formats.pairs import pair_columns, read_pairs
from models.formats.pathway import read_pathway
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


def with_pairs(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return replace(project, pair_list=PairList(path.name, read_pairs(path)))


def with_names(project: Project, path: Path, monitor: Monitor, field: str) -> Project:
    with file_errors(path):
        names: dict[str, Any] = {field: names_in(read_text(path))}
        if not names[field]:
            raise InputError("it lists no gene.")
    return replace(project, **names)


def with_gene_sets(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return replace(
        project, gene_sets=read_gene_sets(path), enrichment=replace(project.enrichment, sets="own")
    )


def with_reference(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    """An edge list of any size, or a pathway in any format."""
    head = head_of(path)
    is_list = bool(pair_columns(first_rows(head))[0]) or not holds_pathway(head)
    pairs = read_pairs(path) if is_list else tuple(edge.ends for edge in read_pathway(path).edges)
    return replace(project, reference_network=PairList(path.name, pairs))
