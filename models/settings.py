"""Each setting's default, range and help, declared once for forms, flags and saved projects."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from models.errors import InputError
from models.scores import SCORES


@dataclass(frozen=True)
class Spec:
    label: str
    help: str
    low: float = 0
    high: float = 0
    step: float = 1
    zero: str = ""  # what 0 means, where it is allowed below the range
    choices: Mapping[str, str] = field(default_factory=dict)  # value: label

    def check(self, value: Any) -> None:
        if self.choices:
            if value not in self.choices:
                raise InputError(f"{self.label} must be one of: {', '.join(self.choices)}.")
        elif self.high and not (self.low <= value <= self.high or (self.zero and value == 0)):
            also = f", or 0 for {self.zero.lower()}" if self.zero else ""
            raise InputError(
                f"{self.label} must lie between {self.low:g} and {self.high:g}{also}; "
                f"it is {value:g}."
            )


def setting[T](default: T, label: str, help: str, **limits: Any) -> T:
    return field(default=default, metadata={"spec": Spec(label, help, **limits)})


@dataclass(frozen=True)
class Settings:
    """A set of settings that cannot hold a value outside its range."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            spec.check(getattr(self, name))

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {item.name: item.metadata["spec"] for item in fields(cls)}


@dataclass(frozen=True)
class GeneSettings(Settings):
    test: str = setting(
        "moderated",
        "Test",
        "The moderated t is limma's, and suits small groups best.",
        choices={"moderated": "Moderated t", "welch": "Welch's t", "student": "Student's t"},
    )
    trend: str = setting(
        "auto",
        "Variance trend",
        "Lets the moderated t expect more noise of weakly expressed genes, as counts have.",
        choices={"auto": "For counts", "on": "Always", "off": "Never"},
    )
    adjust: str = setting(
        "fdr",
        "Judged by",
        "Whether P is adjusted for the number of genes.",
        choices={"fdr": "FDR", "raw": "Raw P"},
    )
    alpha: float = setting(
        0.05, "At most", "The highest FDR, or P, that counts.", low=1e-6, high=1, step=0.01
    )
    fold: float = setting(
        1.5, "Fold change", "The least change, up or down.", low=1, high=1000, step=0.25
    )
    most: int = setting(
        200,
        "Most genes",
        "Those that change most are kept; without groups, those that vary most.",
        low=2,
        high=4000,
        step=50,
        zero="No limit",
    )

    def has_trend(self, from_counts: bool) -> bool:
        return from_counts if self.trend == "auto" else self.trend == "on"


OWN_SETS = "own"
COLLECTIONS = {
    "hallmark": "Hallmark",
    "reactome": "Reactome",
    "wikipathways": "WikiPathways",
    "go_biological_process": "GO process",
    "cell_markers": "Cell markers",
    OWN_SETS: "Your GMT file",
}


@dataclass(frozen=True)
class SetSettings(Settings):
    collection: str = setting(
        "all",
        "Gene sets",
        "The sets to test. One FDR covers all of them, so fewer sets find more.",
        choices={"all": "All collections", **COLLECTIONS},
    )
    smallest: int = setting(
        4, "Fewest genes", "Sets with fewer of the data's genes are skipped.", low=2, high=1000
    )
    largest: int = setting(
        500, "Most genes", "Larger sets are skipped as too general.", low=2, high=10_000, step=50
    )


@dataclass(frozen=True)
class HeatMapSettings(Settings):
    genes: str = setting(
        "leading",
        "Heat map of",
        "Which genes the heat map shows.",
        choices={
            "leading": "The leading genes",
            "set": "The selected gene set",
            "network": "The network's genes",
        },
    )
    most: int = setting(
        30, "Rows", "How many of the leading genes it shows.", low=2, high=1000, step=10
    )


@dataclass(frozen=True)
class TargetSettings(Settings):
    action: str = setting(
        "both",
        "Show targets to",
        "Inhibiting a gene is far easier than activating one.",
        choices={"both": "Inhibit or activate", "inhibit": "Inhibit", "activate": "Activate"},
    )
    drugs: str = setting(
        "all",
        "That have",
        "Only a drug that moves the gene the right way counts.",
        choices={"all": "A drug or none", "drug": "A drug", "approved": "An approved drug"},
    )


@dataclass(frozen=True)
class LevelSettings(Settings):
    model: str = setting(
        "signs",
        "Model",
        "The default takes each gene's activity, and starts its table from the drawn signs. The "
        "paper takes its expression, and only counts.",
        choices={"signs": "Activities and signs", "published": "As published"},
    )
    threshold: float = setting(
        1.0,
        "Level threshold",
        "A gene is high or low in a sample this many standard deviations from its mean.",
        low=0.1,
        high=3,
        step=0.1,
    )

    baseline: str = setting(
        "both",
        "Measured from",
        "Whose mean and standard deviation set the levels. The reference alone describes groups "
        "of very different sizes better.",
        choices={"both": "Both groups", "reference": "Reference group"},
    )
    smoothing: float = setting(
        0.0,
        "Smoothing",
        "Adds this many samples' worth of a gene's overall frequencies to each row of its table (α).",
        high=100,
        step=0.5,
    )


@dataclass(frozen=True)
class SimulationSettings(Settings):
    score: str = setting(
        "auto",
        "Score",
        "Weighted recovery, the default: how far the differing genes move back, each weighted by "
        "its evidence. Reach, as published: the chance that one push brings the whole pathway to its target. "
        "Recovery: how many genes reach their target level while the pushed ones are held, as by a "
        "drug. The published model takes Recovery where genes that nothing regulates differ.",
        choices={"auto": "As fits the model"} | {name: s.title for name, s in SCORES.items()},
    )
    steps: int = setting(
        3, "Steps", "The pathway has this many steps to reach its target (K).", low=1, high=10
    )
    perturbation: float = setting(
        0.001,
        "Random change",
        "The chance that a gene changes its level at random in one step (p).",
        low=1e-4,
        high=0.5,
        step=0.001,
        zero="None",
    )
    max_genes: int = setting(
        3, "Genes pushed", "The most genes that one intervention may push.", low=1, high=3
    )
    allowed: str = setting(
        "any",
        "Pushes",
        "A drug counts only if it moves the gene that way.",
        choices={
            "any": "Any",
            "inhibit": "Inhibition only",
            "drug": "With a drug",
            "approved": "With an approved drug",
        },
    )
    search: str = setting(
        "guided",
        "Combinations",
        "Where there are many pairs and triples, they are grown from the best smaller ones. "
        "Trying all can take hours.",
        choices={"guided": "Search the best", "full": "Try all"},
    )


@dataclass(frozen=True)
class Paper(Settings):
    width: int = setting(
        180,
        "Width, mm",
        "Most journals' columns are 85 mm wide, and their pages 180.",
        low=40,
        high=400,
        step=5,
    )
    height: int = setting(100, "Height, mm", "The figure's height.", low=30, high=400, step=5)
    text: int = setting(
        7,
        "Text, points",
        "The size of a plot's lettering. A pathway is scaled to fit.",
        low=4,
        high=16,
    )
    dpi: int = setting(
        300,
        "Dots an inch",
        "For PNG and the clipboard. SVG and PDF are sharp at any size.",
        low=72,
        high=600,
        step=50,
    )
