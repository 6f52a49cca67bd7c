"""The steps of the Coexpression workspace."""

from analysis.results import Job, Step
from analysis.steps.data import STUDY
from analysis.study import Study
from models.coexpression_settings import CurveSettings
from models.project import Project
from models.results.pair import ChoiceMap, GroupTest, PairFit
from models.results.scan import Scan
from models.results.screen import Calls, Screen


def _curve(project: Project) -> CurveSettings:
    """Fitted CoD reads neither M nor k."""
    return CurveSettings("fitted") if project.curve.fitted else project.curve


def _drawn(project: Project) -> Job[Study]:
    return STUDY.of(project, design=project.drawn)


def _scanned(project: Project) -> Job[Study]:
    return STUDY.of(project, design=project.design.within(project.scan.within))


PAIR = Step(
    kind=PairFit,
    name="pair",
    title="Fitting the curve",
    function="analysis.coexpression.pair:fit_pair",
    inputs=lambda p: {"study": _drawn(p), "pair": p.pair, "settings": _curve(p)},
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
    inputs=lambda p: {
        "study": _scanned(p),
        "gene": p.scanned_gene or p.pair[0],
        "role": p.scan.role,
        "settings": _curve(p),
        "seed": p.seed,
    },
)
GENOME_SCAN = Step(
    kind=Scan,
    name="genome_scan",
    title="Scanning all pairs",
    function="analysis.coexpression.scan:scan_genome",
    inputs=lambda p: {
        "study": STUDY.of(p) if p.scan.by == "difference" else _scanned(p),
        "by": p.scan.by,
        "top": p.scan.top,
        "settings": _curve(p),
        "seed": p.seed,
    },
    pace="long",
)
