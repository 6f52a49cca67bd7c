"""The settings of curves, screens and scans."""

from dataclasses import dataclass

from models.settings import Settings, setting


@dataclass(frozen=True)
class CurveSettings(Settings):
    method: str = setting(
        "fitted",
        "Decide by",
        "The CoD, from 0 to 1, by which screens and scans judge a pair. Fitted CoD fits a line, a "
        "parabola or a spline to all samples, and finds more true pairs. CoD-B is the published "
        "method: a spline that is steered by a few of the samples.",
        choices={"fitted": "Fitted CoD", "cod-b": "CoD-B"},
    )
    interval: int = setting(
        0,
        "Interval M",
        "Every M-th sample along the predictor is a control point of CoD-B's spline. Automatic is "
        "the square root of each group's number of samples.",
        low=2,
        high=10_000,
        zero="Automatic",
    )
    order: int = setting(
        4,
        "Order k",
        "How many control points shape each stretch of CoD-B's spline: 2 joins them with straight "
        "lines, and more is smoother.",
        low=2,
        high=100,
    )
    tail: str = setting(
        "formula",
        "Small P by",
        "How a P below 0.02 of the fitted CoD is found. The formula is an F-test, which is quick "
        "and errs on the safe side. Shuffles take ten times as long or more.",
        choices={"formula": "Formula", "shuffles": "Shuffles"},
    )

    @property
    def fitted(self) -> bool:
        return self.method == "fitted"

    @property
    def quick(self) -> bool:
        """Whether small P come from the formula."""
        return self.fitted and self.tail == "formula"

    @property
    def title(self) -> str:
        return self.specs()["method"].choices[self.method]


PUBLISHED_CURVE = CurveSettings("cod-b", tail="shuffles")


@dataclass(frozen=True, kw_only=True)
class CallRule:
    title: str
    compares_curves: bool = False  # or else their CoDs
    adjusts: bool = True  # for the number of pairs


CALL_RULES = {
    "curves": CallRule(title="A test of the curves", compares_curves=True),
    "fdr": CallRule(title="A test of the CoDs"),
    "published": CallRule(title="Raw P, as published", adjusts=False),
}


@dataclass(frozen=True)
class CallSettings(Settings):
    min_cod: float = setting(
        0.5,
        "CoD at least",
        "In a coexpressed pair, the curve explains at least this share of the target's variation.",
        high=1,
        step=0.05,
    )
    min_r2: float = setting(
        0.5,
        "Linear from R²",
        "Where CoDs are compared, a coexpressed pair is linear if a straight line explains this "
        "share, and nonlinear below.",
        high=1,
        step=0.05,
    )
    min_difference: float = setting(
        0.4,
        "CoDs differ by",
        "Where CoDs are compared, a candidate's differ between the groups by more than this.",
        high=1,
        step=0.05,
    )
    alpha: float = setting(
        0.05,
        "False finds",
        "The false discovery rate (FDR): the share of the pairs found that may be chance. As "
        "published, it is each pair's own P.",
        low=1e-6,
        high=1,
        step=0.01,
    )
    rule: str = setting(
        "curves",
        "Judged by",
        "The default tests every pair for a change of its curve. The paper calls a pair "
        "differential if its two CoDs are far apart, which finds many by chance; a test of the "
        "CoDs weeds those out, and finds few.",
        choices={name: rule.title for name, rule in CALL_RULES.items()},
    )

    @property
    def by(self) -> CallRule:
        return CALL_RULES[self.rule]


@dataclass(frozen=True)
class ScanSettings(Settings):
    by: str = setting(
        "cod",
        "Look for",
        "The closest relations; those where a curve beats a straight line; or those whose curve "
        "differs between the two groups.",
        choices={"cod": "Close pairs", "nonlinear": "Curved pairs", "difference": "Rewired pairs"},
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
    rule: str = setting(
        "evidence",
        "Scans rank by",
        "Evidence puts first what many samples share, and gives the share of false finds. CoD "
        "alone is the paper's way, and the only one with CoD-B: a few extreme samples can win it.",
        choices={"evidence": "Evidence", "cod": "CoD alone"},
    )
