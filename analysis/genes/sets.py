"""Gene sets, tested on all genes with their correlation allowed for."""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import stdtr

from analysis.genes.effects import Effects, standardised_effects
from analysis.genes.moderation import moderate
from analysis.parallel import chunks, in_parallel
from analysis.stats import fdr
from analysis.study import Study
from models.arrays import Flags, Floats, Ints
from models.errors import InputError
from models.expression import Expression
from models.formats.gene_sets import bundled_sets
from models.monitor import Monitor
from models.project import GeneSets
from models.results.sets import SET_FDR, SetCourse, SetTest, readable
from models.settings import COLLECTIONS, OWN_SETS, SetSettings

CO_REGULATION = 0.01  # between the true changes of a set's genes: camera's default correlation
SAME_GENES = 0.5  # sets are near-duplicates from this cosine of their members
FOLDED_BEYOND_CALLS = 200
MOST_FOLDED = 3000


@dataclass(frozen=True, eq=False)
class Collection:
    names: tuple[str, ...]
    symbols: tuple[str, ...]
    members: csr_array  # sets x symbols

    @staticmethod
    def of(sets: GeneSets) -> Collection:
        listed = list(chain.from_iterable(sets.sets.values()))
        code = {symbol: i for i, symbol in enumerate(dict.fromkeys(listed))}
        starts = np.cumsum([0, *map(len, sets.sets.values())])
        codes = np.fromiter(map(code.__getitem__, listed), np.int32, len(listed))
        members = csr_array((np.ones(len(codes), np.float32), codes, starts))
        return Collection(tuple(sets.sets), tuple(code), members)


@cache
def bundled_collection(name: str) -> Collection:
    return Collection.of(bundled_sets(name))


def _collection(name: str, own_sets: GeneSets | None) -> Collection:
    if name != OWN_SETS:
        return bundled_collection(name)
    if own_sets is None:
        raise InputError("Open a GMT file with your own gene sets.")
    return Collection.of(own_sets)


def _rows(data: Expression, name: str, symbols: tuple[str, ...]) -> Ints:
    if name != OWN_SETS:
        return np.array(data.index.human_rows(symbols), int)
    return np.array([-1 if (row := data.index.find(s)) is None else row for s in symbols], int)


def _measured(data: Expression, name: str, collection: Collection, tested: Flags) -> csr_array:
    """sets x rows of the data."""
    rows = _rows(data, name, collection.symbols)
    found = np.flatnonzero((rows >= 0) & tested[rows])
    shape = len(rows), len(tested)
    to_rows = csr_array((np.ones(len(found), np.float32), (found, rows[found])), shape=shape)
    members = collection.members @ to_rows
    members.data[:] = 1  # two symbols may name one row
    return members


def set_statistics(members: csr_array, effects: Effects, monitor: Monitor) -> dict[str, Floats]:
    """A competitive test after camera (Wu and Smyth 2012): a set's mean z against the other genes'.

    That mean varies for two reasons. Samples vary, more so for genes that are correlated; the
    residuals tell by how much, and small studies borrow from sets of like size. And genes truly
    differ in their changes, by what the variance of all z has above 1.
    """
    total = np.count_nonzero(effects.tested)
    size = members.sum(axis=1).astype(float)
    shift = (members @ effects.z / size - effects.z.sum() / total) * total / (total - size)
    usual = effects.residuals.sum(axis=0) / total

    def inflation(part: slice) -> Floats:
        mean = members[part] @ effects.residuals / size[part, None] - usual
        return size[part] * np.einsum("ij,ij->i", mean, mean)

    raw = np.concatenate(list(in_parallel(inflation, chunks(len(size), 600), monitor)))
    sampling, freedom = moderate(raw, np.full(len(raw), effects.freedom), along=np.log(size))
    sampling = np.maximum(sampling, 1)
    true_changes = max(effects.z[effects.tested].var() - 1, 0) * (1 + CO_REGULATION * (size - 1))
    variance = sampling + true_changes
    freedom *= (variance / sampling) ** 2  # Satterthwaite's rule
    error = np.sqrt(variance * total / (total - size) / size)
    return {
        "size": size,
        "shift": shift,
        "correlation": (raw - 1) / np.maximum(size - 1, 1),
        "p": 2 * stdtr(np.minimum(freedom, total), -np.abs(shift) / error),
    }


def _near_duplicates(members: csr_array, rising: Flags) -> Ints:
    """For sets that come best first: the earlier one, itself no repeat, that each repeats."""
    lengths = np.sqrt(members.sum(axis=1))
    alike = (members @ members.T).toarray() >= SAME_GENES * np.outer(lengths, lengths)
    alike &= rising[:, None] == rising
    like = np.full(len(rising), -1)
    for row in range(len(like)):
        if like[row] < 0:
            later = like[row + 1 :]
            later[alike[row, row + 1 :] & (later < 0)] = row
    return like


def compare_sets(
    study: Study, trend: str, settings: SetSettings, own_sets: GeneSets | None, monitor: Monitor
) -> SetTest:
    """Every set of the chosen collections, up and down apart, with one FDR over all."""
    data = study.data
    effects = standardised_effects(study, trend, monitor.part(0, 0.4))
    keys = [settings.collection]
    if settings.collection == "all":
        keys = [key for key in COLLECTIONS if key != OWN_SETS or own_sets]
    if OWN_SETS not in keys:
        data.index.require_knowledge("gene sets")
    collections = [_collection(key, own_sets) for key in keys]
    monitor.check()
    members = vstack(
        [_measured(data, *item, effects.tested) for item in zip(keys, collections, strict=True)]
    )
    size = members.sum(axis=1)
    largest = min(settings.largest, effects.tested.sum() / 2)
    kept = np.flatnonzero((size >= settings.smallest) & (size <= largest))
    if not len(kept):
        raise InputError(
            f"No gene set has {settings.smallest} to {int(largest)} of the data's genes. The rows "
            "need gene symbols, and there must be many more of them than a set has."
        )
    found = set_statistics(members[kept], effects, monitor.part(0.5, 0.9))
    order = np.lexsort((-np.abs(found["shift"]), found["p"]))
    adjusted = fdr(found["p"])[order]
    kept = kept[order]
    shift = found["shift"][order]
    folded = min(np.count_nonzero(adjusted <= SET_FDR) + FOLDED_BEYOND_CALLS, MOST_FOLDED)
    like = np.full(len(kept), -1)
    like[:folded] = _near_duplicates(members[kept[:folded]], shift[:folded] > 0)
    names = [name for collection in collections for name in collection.names]
    sizes = [len(collection.names) for collection in collections]
    return SetTest(
        groups=study.groups,
        gene_z=np.where(effects.tested, effects.z, np.nan),
        names=tuple(names[i] for i in kept.tolist()),
        collections=tuple(keys),
        collection=np.repeat(np.arange(len(keys)), sizes)[kept],
        size=found["size"][order].astype(int),
        shift=shift,
        correlation=found["correlation"][order],
        p=found["p"][order],
        fdr=adjusted,
        like=like,
    )


def follow_set(
    data: Expression,
    test: SetTest,
    own_sets: GeneSets | None,
    chosen: tuple[str, str],
    monitor: Monitor,
) -> SetCourse:
    """GSEA's running sum (Subramanian et al. 2005), as a picture only. It is the best set's at first."""
    row = test.row_of(chosen) or 0
    key, name = test.key(row)
    collection = _collection(key, own_sets)
    codes = collection.members[[collection.names.index(name)]].indices
    rows = _rows(data, key, tuple(collection.symbols[code] for code in codes))
    order = np.argsort(-test.gene_z, kind="stable")[: np.count_nonzero(~np.isnan(test.gene_z))]
    places = np.flatnonzero(np.isin(order, rows))
    genes = tuple(data.genes[gene] for gene in order[places])
    weights = np.abs(test.gene_z[order[places]]) + 1e-12
    missed = (places - np.arange(len(places))) / (len(order) - len(places))
    running = np.cumsum(weights) / weights.sum() - missed
    if test.shift[row] > 0:
        leading = genes[: running.argmax() + 1]
    else:
        leading = genes[(running - weights / weights.sum()).argmin() :][::-1]
    way = "Up" if test.shift[row] > 0 else "Down"
    return SetCourse(
        name=readable(name),
        case=test.groups[1].name,
        caption=f"{way}, {len(genes)} genes, P = {test.p[row]:.2g}, FDR = {test.fdr[row]:.2g}",
        total=len(order),
        genes=genes,
        places=places,
        running=running,
        leading=leading,
    )
