"""The settings of a network's edges."""

from dataclasses import dataclass

from models.settings import COLLECTIONS, Settings, setting


@dataclass(frozen=True, kw_only=True)
class EdgeScorer:
    title: str
    method: str  # in a methods section
    correlation: bool = False  # it is the same both ways, and theory gives its chance edges
    on_ranks: bool = False
    directed: bool = False


EDGE_SCORERS = {
    "pearson": EdgeScorer(
        title="Pearson", method="the size of Pearson's correlation", correlation=True
    ),
    "spearman": EdgeScorer(
        title="Spearman",
        method="the size of Spearman's correlation",
        correlation=True,
        on_ranks=True,
    ),
    "cod-b": EdgeScorer(
        title="CoD-B", method="the greater of their two CoD-Bs (Li et al. 2009; k = 4, M = √N)"
    ),
    "fitted": EdgeScorer(title="Fitted CoD", method="the greater of their two fitted CoDs"),
    "predictors": EdgeScorer(
        title="Several predictors",
        method="randomised forward selection of several predictors on half-samples",
        directed=True,
    ),
}


@dataclass(frozen=True)
class EdgeSettings(Settings):
    method: str = setting(
        "pearson",
        "Edges by",
        "Only several predictors suggest a direction.",
        choices={name: scorer.title for name, scorer in EDGE_SCORERS.items()},
    )
    edges_in: str = setting(
        "within",
        "Samples",
        "Pooled, any two differential genes correlate through the group difference alone. Within "
        "groups, each group's mean is removed first.",
        choices={
            "within": "Within groups",
            "pooled": "Pooled",
            "reference": "Reference only",
            "case": "Case only",
        },
    )

    failed_samples: str = setting(
        "leave-out",
        "Failed samples",
        "One sample that is far off in most genes makes those genes correlate.",
        choices={"leave-out": "Left out", "keep": "Kept"},
    )

    @property
    def scorer(self) -> EdgeScorer:
        return EDGE_SCORERS[self.method]


@dataclass(frozen=True)
class CutSettings(Settings):
    cutoff: float = setting(
        0.0,
        "Cutoff",
        "Automatic keeps the strongest edges that pass FDR 0.05, two a gene at most.",
        low=1e-4,
        high=1,
        step=0.01,
        zero="Automatic",
    )
    top: int = setting(
        0,
        "Most edges",
        "Keep this many of the strongest edges.",
        low=1,
        high=200_000,
        step=50,
        zero="By the cutoff",
    )


@dataclass(frozen=True)
class EnrichmentSettings(Settings):
    sets: str = setting(
        "wikipathways",
        "Sets",
        "The gene sets to test.",
        choices=COLLECTIONS,
    )
    module: int = setting(0, "Module", "Test one module alone.", low=1, high=4000, zero="All")
