"""How a file's matrix is to be prepared."""

from dataclasses import dataclass

from models.settings import Settings, setting


@dataclass(frozen=True)
class Recipe(Settings):
    scale: str = setting(
        "auto",
        "Scale",
        "What the file's numbers are, and so what is done to them. Taking the log means "
        "log2(max(x, 0) + 1); counts are filtered, normalised by TMM and turned into log2 CPM.",
        choices={
            "auto": "As proposed",
            "log2": "Already log2",
            "take-log": "Take log2",
            "counts": "RNA-seq counts",
            "linear": "Leave linear",
        },
    )
    min_count: int = setting(
        10,
        "Fewest reads",
        "With counts, a gene is kept if a tenth of the samples, and at least two, have this many "
        "reads for a library of the median size.",
        high=10_000,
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
