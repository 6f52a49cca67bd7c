"""The steps of the Coexpression workspace."""

from dataclasses import replace
from typing import Any

from analysis.results import Job, Step
from analysis.steps.data import STUDY
from analysis.study import Study
from models.coexpression_settings import PUBLISHED_CURVE, CurveSettings
from models.project import Project
from models.results.calls import Calls
from models.results.pair import ChoiceMap, Gallery, GroupTest, PairCurves, PairFit
from models.results.scan import Scan
from models.results.screen import Screen


def _curve(project: Project) -> CurveSettings:
    """Without the settings that its method does not read."""
    if project.curve.fitted:
        return CurveSettings("fitted", tail=project.curve.tail)
    return replace(project.curve, tail=PUBLISHED_CURVE.tail)


def _drawn(project: Project) -> Job[Study]:
    return STUDY.of(project, design=project.drawn)


def _scan(project: Project) -> dict[str, Any]:
    """What both scans take."""
    settings = project.scan
    design = project.design
    if settings.by != "difference":
        design = design.within(settings.within)
    return {
        "study": STUDY.of(project, design=design),
        "by": settings.by,
        "rule": settings.rule if project.curve.fitted else "cod",
        "settings": _curve(project),
        "seed": project.seed,
    }


def _gallery(name: str, source: Step[Any]) -> Step[Gallery]:
    def inputs(project: Project) -> dict[str, Any]:
        job = source.of(project)
        return {"study": job.inputs["study"], "source": job}

    return Step(
        kind=Gallery,
        name=name,
        title="Drawing the best pairs",
        function="analysis.coexpression.gallery:gallery_of",
        inputs=inputs,
    )


PAIR = Step(
    kind=PairFit,
    name="pair",
    title="Fitting the curve",
    function="analysis.coexpression.pair:fit_pair",
    inputs=lambda p: {"study": _drawn(p), "pair": p.pair, "settings": _curve(p)},
    pace="instant",
)
CURVES = Step(
    kind=PairCurves,
    name="curves",
    title="Comparing the curves",
    function="analysis.coexpression.pair:both_curves",
    inputs=lambda p: {"study": _drawn(p), "fit": PAIR.of(p), "settings": p.curve},
    pace="instant",
)
PAIR_TEST = Step(
    kind=tuple[GroupTest, ...],
    name="pair_test",
    title="Shuffling the pair",
    function="analysis.coexpression.pair:shuffle_pair",
    inputs=lambda p: {"study": _drawn(p), "pair": p.pair, "settings": _curve(p), "seed": p.seed},
)
CHOICE_MAP = Step(
    kind=ChoiceMap,
    name="choice_map",
    title="Trying other curves",
    function="analysis.coexpression.pair:map_choices",
    inputs=lambda p: {"study": _drawn(p), "pair": p.pair},
)
SCREEN = Step(
    kind=Screen,
    name="screen",
    title="Screening the pairs",
    function="analysis.coexpression.screen:screen_pairs",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "listed": p.pair_list,
        "settings": _curve(p),
        "with_curve_tests": p.calling.by.compares_curves,
        "seed": p.seed,
    },
    pace="long",
)
CALLS = Step(
    kind=Calls,
    name="calls",
    title="Calling the pairs",
    function="analysis.coexpression.calling:call_pairs",
    inputs=lambda p: {"study": STUDY.of(p), "screen": SCREEN.of(p), "settings": p.calling},
)
GENE_SCAN = Step(
    kind=Scan,
    name="gene_scan",
    title="Scanning one gene",
    function="analysis.coexpression.scan:scan_gene",
    inputs=lambda p: {**_scan(p), "gene": p.scanned_gene or p.pair[0], "role": p.scan.role},
)
GENOME_SCAN = Step(
    kind=Scan,
    name="genome_scan",
    title="Scanning all pairs",
    function="analysis.coexpression.scan:scan_genome",
    inputs=lambda p: {**_scan(p), "top": p.scan.top},
    pace="long",
)
SCREEN_GALLERY = _gallery("screen_gallery", CALLS)
GENE_GALLERY = _gallery("gene_gallery", GENE_SCAN)
GENOME_GALLERY = _gallery("genome_gallery", GENOME_SCAN)
