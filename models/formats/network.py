"""A network for Cytoscape."""

from pathlib import Path

from models.formats.pathway.graphml import write_graph
from models.formats.replacing import write_bytes
from models.formats.tables import write_table
from models.results.annotation import Annotation
from models.table import Table

DIRECTED = {"+": "activates", "-": "inhibits"}
UNDIRECTED = {"+": "correlates", "-": "anticorrelates"}


def _rows(table: Table) -> list[dict[str, str | int | float]]:
    """Each row's cells by name, without its gaps: NaN is not equal to itself."""
    names = [column.name for column in table.columns]
    rows = zip(*(column.values.tolist() for column in table.columns), strict=True)
    return [
        {name: cell for name, cell in zip(names, row, strict=True) if cell == cell} for row in rows
    ]


def write_network(annotation: Annotation, path: Path) -> None:
    network = annotation.network
    suffix = path.suffix.lower()
    if suffix not in (".sif", ".graphml"):
        write_table(annotation.edge_table(), path)
        return
    directed = network.scores.directed
    interactions = DIRECTED if directed else UNDIRECTED
    edges = []
    for edge in _rows(annotation.edge_table()):
        source, target = str(edge.pop("source")), str(edge.pop("target"))
        edge["interaction"] = interactions[str(edge["sign"])]
        edges.append((source, target, edge))
    if suffix == ".graphml":
        nodes = {str(node.pop("gene")): node for node in _rows(annotation.gene_table())}
        write_graph(path, name=path.stem, directed=directed, nodes=nodes, edges=edges)
    else:
        lines = (f"{source}\t{edge['interaction']}\t{target}\n" for source, target, edge in edges)
        write_bytes(path, "".join(lines).encode())
