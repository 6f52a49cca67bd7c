"""Curves, screens and scans in words, for a paper's methods section."""

from analysis.methods import BH, HOU, IHW, LI
from models.coexpression_settings import CurveSettings
from models.errors import count
from models.project import Project
from models.results.calls import Calls
from models.results.scan import Scan

TAMED = "with the target as measured and winsorised at 5%, of which the weaker counted"
DIFFERENCE = (
    "Within each group, the target's normal scores were correlated with a line and a parabola in "
    "the predictor's. The changes of these correlations were tested on Fisher's scale with sandwich "
    "variances, by the better of the line alone and both together, allowing for that choice."
)
BY_EVIDENCE = {
    "cod": f"Pairs were ranked by the F-test of the fitted curve, {TAMED}.",
    "nonlinear": f"Pairs were ranked by the F-test of the fitted curve against a line, {TAMED}.",
    "difference": f"Pairs were ranked by the test of a change of their curve. {DIFFERENCE}",
}
BY_COD = {
    "cod": "CoD",
    "nonlinear": "CoD minus R², then by the least CoD with one sample left out",
    "difference": "the difference between the groups' CoDs",
}


def curve(settings: CurveSettings) -> str:
    interval = settings.interval or "the square root of each group's size"
    spline = (
        f"the B-spline coefficient of determination (CoD-B) of CoExMiner ({LI}), with order "
        f"k = {settings.order} and interval M = {interval}, both lowered where a group was too small"
    )
    text = f"Coexpression was measured by {spline}."
    if settings.fitted:
        text = (
            "Coexpression was measured by the fitted coefficient of determination (CoD): the "
            "adjusted R² of the best of a line, a parabola and a spline on the predictor's ranks. "
            f"Beside it stands {spline}."
        )
    tail = "with multilevel splitting in the far tail"
    if settings.quick:
        tail = f"and those below 0.02 from F-tests {TAMED}"
    return f"{text} P-values came from shuffling the target, {tail}."


def screen(project: Project, calls: Calls) -> str:
    settings = calls.settings
    source = project.pair_list.name if project.pair_list else f"connectomeDB2020 ({HOU})"
    level = f"FDR ≤ {settings.alpha:g} ({BH})" if settings.by.adjusts else f"P ≤ {settings.alpha:g}"
    pattern = f"linear if R² ≥ {settings.min_r2:g}"
    if settings.by.compares_curves:
        pattern = "nonlinear if an F-test of the curve against a line passed the same FDR"
    parts = [
        f"Of {count(len(calls.screen.pairs), 'measured pair')} from {source}, those with CoD ≥ "
        f"{settings.min_cod:g} and {level} were called coexpressed, and {pattern}."
    ]
    if len(calls.screen.groups) == 2 and settings.by.compares_curves:
        parts.append(
            f"Every pair was tested for a change of its curve. {DIFFERENCE} The FDR was weighted by "
            f"the pooled strength of each relation, after {IHW}, and never taken below that found "
            "with relabelled samples."
        )
    elif len(calls.screen.groups) == 2:
        test = " and a permutation test of that difference passed the same FDR"
        parts.append(
            "A pair was differential if it was coexpressed in one group and its CoDs differed by "
            f"over {settings.min_difference:g}{test if settings.by.adjusts else ''}."
        )
    if calls.controls():
        parts.append("As a control, the same genes were paired at random and tested alike.")
    return " ".join(parts)


def scan(found: Scan) -> str:
    if found.tests is None:
        return (
            f"{found.summary} Pairs were ranked by {BY_COD[found.by]}, and P-values were multiplied "
            "by the number of pairs searched."
        )
    control = "relabelled samples" if found.by == "difference" else "shuffled predictors"
    return (
        f"{found.summary} {BY_EVIDENCE[found.by]} The FDR over all pairs searched ({BH}) was never "
        f"taken below that found with {control}."
    )
