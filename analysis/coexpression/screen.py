"""A list of pairs, scored and tested in each group."""

import numpy as np

from analysis.coexpression import check_sizes
from analysis.coexpression.pair import p_shuffle
from analysis.coexpression.robust import robust_cod
from analysis.coexpression.scoring import score_many
from analysis.parallel import chunks, in_parallel
from analysis.stats import fdr
from analysis.study import Study
from models.coexpression_settings import CurveSettings
from models.errors import InputError, name_list
from models.formats.pairs import bundled_pairs
from models.monitor import Monitor
from models.project import PairList
from models.results.screen import Screen


def screen_pairs(
    study: Study, listed: PairList | None, settings: CurveSettings, seed: int, monitor: Monitor
) -> Screen:
    """Each pair's CoD and P_shuffle in each group, as in CoExMiner, with their FDR."""
    check_sizes(study)
    data = study.data
    wanted = dict.fromkeys(listed.pairs if listed else bundled_pairs())
    row_of = {gene: data.index.find(gene) for pair in wanted for gene in pair}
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
    listed_rows = np.array(list(dict.fromkeys(found)))
    pairs = tuple((data.genes[a], data.genes[b]) for a, b in listed_rows)
    genes, rows = np.unique(listed_rows, return_inverse=True)
    groups = study.matrices(genes)
    scores = [
        score_many(v, rows[:, 0], rows[:, 1], settings, monitor.part(0, 0.01)) for v in groups
    ]

    def test(part: slice) -> list[tuple[float, float, float]]:
        tested = (
            (
                p_shuffle(values[row], settings, (seed, *pair), monitor, spent=spent),
                robust_cod(values[row], settings),
            )
            for row, pair in zip(rows[part], pairs[part], strict=True)
            for values, spent in zip(groups, study.spent, strict=True)
        )
        return [(test.p, test.error, robust) for test, robust in tested]

    results = np.concatenate(list(in_parallel(test, chunks(len(rows), 4), monitor.part(0.01, 1))))
    p, p_error, robust = results.reshape(len(rows), len(groups), 3).T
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
        self_pairs=len(selves),
    )
