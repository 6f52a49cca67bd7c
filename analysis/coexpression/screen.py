"""A list of pairs, scored and tested in each group."""

import numpy as np

from analysis.coexpression import check_sizes
from analysis.coexpression.controls import curve_tests
from analysis.coexpression.evidence import groups_of
from analysis.coexpression.pair import pair_tests
from analysis.coexpression.robust import robust_cod
from analysis.coexpression.scoring import score_many
from analysis.parallel import chunks, in_parallel
from analysis.stats import fdr
from analysis.study import Study
from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings
from models.errors import InputError, name_list
from models.expression import Expression
from models.formats.pairs import bundled_pairs
from models.monitor import Monitor
from models.project import PairList
from models.results.screen import Screen


def _measured_pairs(
    data: Expression, listed: PairList | None
) -> tuple[Ints, tuple[tuple[str, str, str], ...], int]:
    """The rows of the pairs, those that the data lacks, and how many pair a gene with itself."""
    if listed is None:
        data.index.require_knowledge("ligands and receptors")
    wanted = dict.fromkeys(listed.pairs if listed else bundled_pairs())
    find = data.index.find if listed else data.index.find_human
    row_of = {gene: find(gene) for pair in wanted for gene in pair}
    lacking = {pair: [gene for gene in pair if row_of[gene] is None] for pair in wanted}
    selves = {
        (a, b)
        for a, b in wanted
        if a.casefold() == b.casefold() or row_of[a] == row_of[b] is not None
    }
    unmeasured = tuple(
        (*pair, " and ".join(genes))
        for pair, genes in lacking.items()
        if genes and pair not in selves
    )
    found = [
        (row_of[a], row_of[b]) for a, b in wanted if not lacking[a, b] and (a, b) not in selves
    ]
    if not found:
        absent = [gene for gene, row in row_of.items() if row is None]
        why = f"the data lacks {name_list(absent)}" if absent else "each pairs a gene with itself"
        raise InputError(f"No pair can be measured: {why}.")
    return np.array(list(dict.fromkeys(found))), unmeasured, len(selves)


def screen_pairs(
    study: Study,
    listed: PairList | None,
    settings: CurveSettings,
    with_curve_tests: bool,
    seed: int,
    monitor: Monitor,
) -> Screen:
    """Each pair's CoD and P_shuffle in each group, as in CoExMiner, with their FDR."""
    check_sizes(study)
    data = study.data
    listed_rows, unmeasured, self_pairs = _measured_pairs(data, listed)
    pairs = tuple((data.genes[a], data.genes[b]) for a, b in listed_rows)
    genes, rows = np.unique(listed_rows, return_inverse=True)
    groups = groups_of(study, genes, monitor)
    scores = [
        score_many(group.values, rows[:, 0], rows[:, 1], settings, monitor.part(0, 0.01))
        for group in groups
    ]

    def test(part: slice) -> Floats:
        """(P, its error, robust CoD) x groups x pairs"""
        found = []
        for group in groups:
            tests = pair_tests(group, rows[part], pairs[part], settings, seed, monitor)
            robust = [robust_cod(group.values[row], settings) for row in rows[part]]
            found.append([[test.p for test in tests], [test.error for test in tests], robust])
        return np.array(found).swapaxes(0, 1)

    shuffling = 0.6 if with_curve_tests and settings.quick else 0.95
    parts = chunks(len(rows), 3000 // len(study.group_of))
    tested = in_parallel(test, parts, monitor.part(0.01, shuffling))
    p, p_error, robust = np.concatenate(list(tested), axis=2)
    tests = None
    if with_curve_tests:
        tests = curve_tests(study, groups, rows, settings, seed, monitor.part(shuffling, 1))
    return Screen(
        groups=study.groups,
        settings=settings,
        seed=seed,
        pairs=pairs,
        cod=np.array([group.cod for group in scores]),
        robust=robust,
        r=np.array([group.r for group in scores]),
        samples=np.array([group.samples for group in scores]),
        varies=np.array([group.varies for group in scores]),
        p=p,
        p_error=p_error,
        fdr=np.array([fdr(row) for row in p]),
        unmeasured=unmeasured,
        self_pairs=self_pairs,
        tests=tests,
    )
