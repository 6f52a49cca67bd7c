"""The settings of curves, screens and scans."""

from dataclasses import dataclass

from models.settings import Settings, setting


@dataclass(frozen=True)
class CurveSettings(Settings):
    method: str = setting(
        "cod-b",
        "Method",
        "CoD-B is the published method: a B-spline through some of the samples. Fitted CoD fits a "
        "line, a parabola or a spline to all of them, and finds more true pairs.",
        choices={"cod-b": "CoD-B", "fitted": "Fitted CoD"},
    )
    interval: int = setting(
        0,
        "Interval M",
        "Every M-th sample along the predictor is a control point of the curve. Automatic is the "
        "square root of each group's number of samples.",
        low=2,
        high=10_000,
        zero="Automatic",
    )
    order: int = setting(
        4,
        "Order k",
        "How many control points shape each stretch of the curve: 2 joins them with straight "
        "lines, and more is smoother.",
        low=2,
        high=100,
    )

    @property
    def fitted(self) -> bool:
        return self.method == "fitted"

    @property
    def title(self) -> str:
        return self.specs()["method"].choices[self.method]


@dataclass(frozen=True)
class CallSettings(Settings):
    min_cod: float = setting(
        0.5, "CoD at least", "A coexpressed pair has at least this CoD.", high=1, step=0.05
    )
    min_r2: float = setting(
        0.5,
        "Linear from R²",
        "A coexpressed pair is linear from this R² up, and nonlinear below.",
        high=1,
        step=0.05,
    )
    min_difference: float = setting(
        0.4,
        "CoDs differ by",
        "A candidate's CoDs differ between the groups by more than this.",
        high=1,
        step=0.05,
    )
    alpha: float = setting(
        0.05,
        "Significance",
        "The highest FDR, or P, that counts as significant.",
        low=1e-6,
        high=1,
        step=0.01,
    )
    rule: str = setting(
        "fdr",
        "Judged by",
        "The paper takes each P as it is and calls every candidate differential, which finds many "
        "pairs by chance. The default controls the false discovery rate and tests the difference.",
        choices={"fdr": "FDR and a test", "published": "Raw P, as published"},
    )


@dataclass(frozen=True)
class ScanSettings(Settings):
    by: str = setting(
        "cod",
        "Rank by",
        "CoD; what a straight line misses (CoD minus R², listed by robust CoD); or the difference "
        "between the two groups' CoDs, which is exploratory.",
        choices={"cod": "CoD", "nonlinear": "What a line misses", "difference": "Group difference"},
    )
    within: str = setting(
        "case",
        "Within",
        "The samples to search. In both groups together, any two genes that differ between the "
        "groups look related.",
        choices={"case": "Case group", "reference": "Reference group", "both": "Both groups"},
    )
    top: int = setting(
        1000, "Keep", "How many of the best pairs to keep.", low=1, high=100_000, step=100
    )
    role: str = setting(
        "predictor",
        "Role",
        "Whether the chosen gene predicts each of the others, or is predicted by them.",
        choices={"predictor": "as predictor", "target": "as target"},
    )
