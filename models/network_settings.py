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
        method="randomised forward selection of several predictors on half-samples, with each "
        "target's weights averaged with those of its most correlated genes",
        directed=True,
    ),
    "forward": EdgeScorer(
        title="Forward selection",
        method="randomised forward selection of several predictors on half-samples",
        directed=True,
    ),
}


@dataclass(frozen=True)
class EdgeSettings(Settings):
    method: str = setting(
        "pearson",
        "Edges by",
        "How two genes are scored. Pearson and Spearman measure a straight or a steady relation, "
        "and the two CoDs a curved one. Several predictors picks each gene's likely regulators, "
        "and so suggests arrows; forward selection is its plain form.",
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
    hidden_factors: str = setting(
        "damp",
        "Hidden factors",
        "Array quality or the mix of cells can make thousands of unrelated genes correlate. Damping "
        "turns such factors down where one dominates, so that specific relations show.",
        choices={"damp": "Damped", "keep": "Kept"},
    )
    balance: str = setting(
        "alike",
        "Up and down",
        "Where too many genes pass: as many of the rising as of the falling ones, or the largest "
        "changes, which may all go one way.",
        choices={"alike": "As many of each", "largest": "Largest changes"},
    )
    sources: str = setting(
        "factors",
        "Regulators",
        "The genes that arrows may start from, unless you list your own: the known transcription "
        "factors among the chosen genes, or any of them.",
        choices={"factors": "Transcription factors", "any": "Any gene"},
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
        "The weakest score that makes an edge. Automatic keeps the strongest edges, two a gene at "
        "most, of which no more than 5% may be chance.",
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
