"""What a column's heading says about it."""

import re
from collections.abc import Sequence

from models.formats.cells import find_column, plain

SYMBOLS = (
    "genesymbol", "hugosymbol", "hgncsymbol", "mgisymbol", "symbol", "genesymbols", "genesym",
    "externalgenename", "geneshortname", "ilmngene", "identifier", "geneassignment", "genename",
    "genenames",
)  # fmt: skip

# Columns that describe a gene or summarise its samples. Many of them hold numbers.
ABOUT_GENES = re.compile(
    r"(entrez|ncbi)(gene)?(ids?)?|(gene|probe|probeset|transcript|spot|feature|row|tax|locuslink)ids?"
    r"|ids?|idref|gi|index|unnamed0|rank|rownumber|number|no|(gene|transcript|exon|effective|eff)?"
    r"(length|len|width)(bp|kb)?|(gene|tx|chrom)?(start|end|stop)(position|bp)?|strand|position"
    r"|chr|chrom|chromosome(name)?|seqnames?|gc|gccontent|percentagegenegccontent|gweight|gorder"
    r"|mean|average|avg|median|sum|total|sd|stdev|se|variance|min|max|basemean|aveexpr|lfcse|stat"
    r"|tstat(istic)?|fc|(adj|adjusted|nom|raw|fdr|fwer)?[pq](val|value|adj|adjust)|fdr|size|n?es"
    r"|rankatmax|logcpm|teststat|pct[12]|coverage|isopct|controltype|gene(chr|strand)|exons?"
    r"|(mol(ecular)?)?(weight|mass)(kda)?|mw(kda)?|sequencelength|score|sequencecoverage"
)
STATISTIC = re.compile(r"log2?(fc|foldchange)|foldchange|[pq]value|padj|detectionp|^fdr|^pval")
TEST = re.compile(r"(?!detection).*([pq]val(ue)?|padj|fdr).*")
WEAK_STATISTIC = re.compile(r"(lr|[tbfpq])( ?\(.*\))?", re.IGNORECASE)
CLASSES = re.compile(
    r"class|group|label|condition|phenotype|status|batch|age|sex|gender|outcome|type"
)
SAMPLE_HEADING = re.compile(r"(sample|patient|subject|array|library)s?(ids?|names?)?|barcode|run")
GENE_HEADING = re.compile(r".*(gene|probe|symbol|transcript|ensembl|entrez|idref|accession).*")
GENE_ID = re.compile(
    r".*_(at|st)|ENS[A-Z]*[GT]\d{6,}(\.\d+)?|ILMN_\d+|A_\d+_P\d+|[NX][MR]_\d+(\.\d+)?|(G|(?i:gene))_?\d+"
)
SAMPLE_ID = re.compile(
    r"GSM\d+.*|[SED]RR\d+.*|TCGA-.*|(?i:(sample|patient|s)[ _-]?\d+|.*\.(cel|bam))"
)

PERHAPS_SYMBOLS = ("description", "name", "gene", "genes", "pggenes")
LONG_SAMPLES = ("samplename", "sample", "sampleid")
LONG_GENES = (
    "targetname", "target", "detectorname", "detector", "assay", "genesymbol", "symbol", "gene",
    "genename", "geneid", "feature",
)  # fmt: skip
# Columns that mark rows as no genes of the sample, and their marks.
CONTROL_FLAGS = {
    "codeclass": re.compile(r"positive|negative|spikein|ligation|binding|purification", re.I),
    "controltype": re.compile(r"-?1|pos|neg"),
    **dict.fromkeys(
        ("reverse", "potentialcontaminant", "contaminant", "onlyidentifiedbysite"),
        re.compile(r"\+|true", re.I),
    ),
}


def symbol_column(header: Sequence[str]) -> int | None:
    return find_column(header, SYMBOLS)


def has_statistics(header: Sequence[str]) -> bool:
    return any(STATISTIC.search(plain(name)) for name in header)


def has_test(header: Sequence[str]) -> bool:
    """Whether it has both a P-value and a fold change."""
    names = [plain(name) for name in header]
    changes = any(re.search("fc$|foldchange|log2?fc", name) for name in names)
    return changes and any(map(TEST.fullmatch, names))


def is_gene_id(name: str) -> bool:
    return bool(GENE_ID.fullmatch(name))


def names_genes(heading: str) -> bool:
    return bool(GENE_HEADING.fullmatch(plain(heading))) and not is_gene_id(heading)


def is_about_samples(heading: str) -> bool:
    name = plain(heading)
    return bool(SAMPLE_HEADING.fullmatch(name) or CLASSES.fullmatch(name))


def describes_genes(heading: str, among_statistics: bool) -> bool:
    """“t” and “B” are statistics beside a fold change, and samples anywhere else."""
    name = plain(heading)
    weak = among_statistics and WEAK_STATISTIC.fullmatch(heading)
    return bool(ABOUT_GENES.fullmatch(name) or STATISTIC.search(name) or weak)


def share(pattern: re.Pattern[str], names: Sequence[str]) -> float:
    return sum(bool(pattern.fullmatch(name)) for name in names) / max(len(names), 1)
