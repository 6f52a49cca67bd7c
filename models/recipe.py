"""How a file's matrix is to be prepared."""

from dataclasses import dataclass

from models.scales import SCALES
from models.settings import Settings, setting


@dataclass(frozen=True)
class Recipe(Settings):
    scale: str = setting(
        "auto",
        "Scale",
        "What the file's numbers are, and so how they are brought to log2.",
        choices={"auto": "As proposed"} | {name: scale.label for name, scale in SCALES.items()},
    )
    offset: float = setting(
        0.0,
        "Added before log",
        "Taking the log means log2(max(x, 0) + this). It keeps weak genes from looking noisy, but "
        "shrinks their fold changes. Automatic is 1, or less for small values.",
        low=1e-6,
        high=1e9,
        step=0.1,
        zero="Automatic",
    )
    gene_filter: str = setting(
        "groups",
        "Reads needed in",
        "With counts, how many samples must have the fewest reads: as many as the smallest group, "
        "as in edgeR's filterByExpr; or a tenth of all and at least two, as without groups.",
        choices={"groups": "The smallest group", "tenth": "A tenth of all"},
    )
    min_count: int = setting(
        10,
        "Fewest reads",
        "With counts, a gene is kept if enough samples have this many reads, for a library of the "
        "median size.",
        high=10_000,
    )
    normalise: str = setting(
        "auto",
        "Normalise",
        "Whether the samples are brought to one level: only if they are not there already; never; "
        "by their medians; or by all their quantiles. Counts always get TMM first.",
        choices={
            "auto": "If needed",
            "none": "No",
            "median": "By medians",
            "quantile": "By quantiles",
        },
    )
    zeros: str = setting(
        "auto",
        "Zeros",
        "Proteomics writes 0 for “not measured”. Zeros are taken for gaps where no small values "
        "lie near them.",
        choices={"auto": "As they look", "gaps": "Are gaps", "values": "Are values"},
    )
    controls: str = setting(
        "drop",
        "Control probes",
        "Rows such as AFFX-… and ERCC spike-ins measure the assay, not the sample.",
        choices={"drop": "Leave out", "keep": "Keep"},
    )
    most_missing: int = setting(
        50,
        "Most gaps, %",
        "A row is dropped if it is missing in a greater share of the samples than this.",
        high=99,
        step=10,
    )
    species: str = setting(
        "auto",
        "Species",
        "Mouse and rat genes keep their own symbols, and reach the bundled human knowledge "
        "through their orthologues. Other species need gene sets and pair lists of their own.",
        choices={
            "auto": "As the file suggests",
            "human": "Human",
            "mouse": "Mouse",
            "rat": "Rat",
            "other": "Other",
        },
    )
    names: str = setting(
        "auto",
        "Gene names",
        "Where the rows get their gene names: from a platform file, the file itself or the bundled "
        "tables; from the Entrez table; or nowhere. Projects of the first release keep to its "
        "four human tables.",
        choices={
            "auto": "Map if possible",
            "entrez": "Ids are Entrez",
            "ids": "Keep the ids",
            "first-release": "As the first release",
        },
    )
