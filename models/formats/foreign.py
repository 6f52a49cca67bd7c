"""Files that labs have and that cannot be opened, known by their first bytes."""

import re

from models.errors import InputError

FROM_GEO = "Open the series matrix from GEO, or a table of normalised values from"
POOLED = "For single cells, sum each sample's cells first."
# How each starts, what it is, and what to open instead.
KINDS = (
    (
        rb"\[CEL\]|\x40\0\0\0\x04\0\0\0|\x3b\x01\0\0\0",
        "an Affymetrix CEL file, with raw probe intensities",
        f"{FROM_GEO} RMA.",
    ),
    (rb"IDAT", "an Illumina IDAT file, with raw bead intensities", f"{FROM_GEO} GenomeStudio."),
    (
        rb"TYPE\t(text|integer|float)\t[^\n]*\nFEPARAMS|ATF\s+1\.0",
        "a microarray scanner's file, from Agilent or GenePix",
        f"{FROM_GEO} limma.",
    ),
    (
        rb"\x89HDF\r\n",
        "an HDF5 file, such as h5ad, loom or h5",
        f"Save its matrix as a CSV of genes by samples, or open kallisto's abundance.tsv. {POOLED}",
    ),
    (
        rb"%%MatrixMarket",
        "a Matrix Market (mtx) file, as from single cells, with no names of genes or samples",
        f"Open a table of genes by samples. {POOLED}",
    ),
    (
        rb"(RD[XA][23]\n)?(X\n\0\0\0[\x02\x03]|A\n[23]\n\d{5,}\n)",
        "an RDS or RData file, which only R can read",
        "In R, save its matrix with write.csv(), and open that.",
    ),
    (
        rb"BAM\x01|CRAM[\x02\x03]|@(HD\tVN|SQ\tSN):|@\S[^\n]*\n[ACGTN]{15,}\r?\n\+",
        "a file of sequencing reads (FASTQ, SAM or BAM)",
        "Open the counts that featureCounts, HTSeq, STAR or salmon make of them.",
    ),
    (rb"PAR1\x15|ARROW1\0", "a Parquet or Arrow file", "Save its table as CSV, and open that."),
    (rb"%PDF-", "a PDF", "Open the table as a workbook or as text."),
    (
        rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "packed by bzip2, xz, 7-Zip, RAR or zstd",
        "Unpack it first. If it is an RDS file, save its matrix in R with write.csv().",
    ),
)


class Foreign(InputError):
    """The file is of a kind that is known, and not read."""


def refuse_foreign(head: bytes) -> None:
    for start, what, instead in KINDS:
        if re.match(start, head):
            raise Foreign(f"it is {what}. {instead}")
