"""Whether a table has its samples in rows."""

from models.formats.expression import headings
from models.formats.expression.head import Head, spread
from models.formats.expression.numbers import is_number
from models.formats.gene_tables import meanings

CLEAR = 0.4  # by this much, the names along one side must be more like genes than the others
MANY_SAMPLES = 200
TOO_MANY_SAMPLES = 5000


def evidence_of_genes(names: list[str]) -> float:
    """From -1 for names of samples to 1 for names of genes."""
    names = spread(names)
    genes = headings.share(headings.GENE_ID, names)
    samples = headings.share(headings.SAMPLE_ID, names)
    if max(genes, samples) < 0.5:
        # Short symbols such as C1, T2 and P3 are also what people call their samples.
        known = [len(name) > 2 and name.casefold() in meanings() for name in names]
        genes = sum(known) / max(len(names), 1)
    return genes - samples


def _starts_with_values(head: Head) -> bool:
    """Then nothing names the rows, which genes would need."""
    first = head.cells(0)
    return sum(is_number(cell) and not cell.isdigit() for cell in first) > len(first) / 2


def lies_transposed(head: Head, numbers: list[int], whole: bool) -> bool:
    if headings.names_genes(head.header[0]):
        return False
    columns = [i for i in numbers if i]
    across = evidence_of_genes(
        [
            head.header[i]
            for i in columns
            if not headings.ABOUT_GENES.fullmatch(head.plain_header[i])
        ]
    )
    down = evidence_of_genes(head.cells(0))
    if headings.is_about_samples(head.header[0]):
        return down - across < CLEAR
    rows = len(head.probe)
    tall = len(columns) < MANY_SAMPLES and (not whole or rows > 3 * len(columns))
    if tall:  # a few samples may well be named like genes
        across = min(across, 0)
    if abs(across - down) > CLEAR:
        return across > down
    wide = whole and len(columns) > max(MANY_SAMPLES, 3 * rows)
    return _starts_with_values(head) or len(columns) > TOO_MANY_SAMPLES or wide
