"""GMT files: a set's name, a description and its genes on each line."""

from functools import cache
from pathlib import Path

from models.errors import InputError
from models.formats.cells import read_rows
from models.formats.failures import file_errors
from models.names import numbered
from models.project import GeneSets
from resources import resource


def read_gene_sets(path: Path) -> GeneSets:
    with file_errors(path):
        rows = [row.cells for row in read_rows(path) if any(row.cells[2:])]
        names = numbered([cells[0] for cells in rows])
        sets = {
            name: tuple(filter(None, cells[2:])) for name, cells in zip(names, rows, strict=True)
        }
        if not sets:
            raise InputError(
                "a GMT file has a name, a description and then the genes on each line."
            )
        return GeneSets(path.name, sets)


@cache
def bundled_sets(name: str) -> GeneSets:
    return read_gene_sets(resource(f"gene_sets/{name}.gmt.gz"))
