"""Every gene by the evidence that it is more or less active in the case."""

import numpy as np
from scipy.sparse import csr_array

from analysis.genes.effects import standardised_effects
from analysis.study import Study
from analysis.targets import scores
from analysis.targets.chance import DRAWS, judge
from analysis.targets.footprints import likeness, measured_footprints, ulm, weight_matrix
from analysis.targets.wording import drug_summary, reasons
from models.arrays import Floats, Ints
from models.expression import Expression
from models.formats import knowledge
from models.monitor import Monitor
from models.project import Regulons
from models.results.targets import NEEDS, NO_DRUG, NONE, PATHWAY, STRONG, Footprints, Targets

SAME_GENES = 0.5  # footprints are one from this cosine of their weights
MOST_GROUPED = 300


def _candidates(
    data: Expression, tested_rows: Ints, footprints: Footprints
) -> tuple[list[str], Ints, Ints]:
    """The tested genes and those that a footprint speaks for, with their rows and footprints."""
    spoken_for = [gene for genes in footprints.speak_for for gene in genes]
    genes = list(dict.fromkeys([*(data.genes[row] for row in tested_rows.tolist()), *spoken_for]))
    place = {gene: i for i, gene in enumerate(genes)}
    sources = np.full((2, len(genes)), -1)
    for footprint, own in enumerate(footprints.speak_for):
        sources[int(footprints.kinds[footprint] == PATHWAY), [place[g] for g in own]] = footprint
    return genes, np.array([data.index.rows.get(gene, -1) for gene in genes]), sources


def _leaders(leading: Ints, activity: Floats, weights: csr_array) -> Ints:
    """For genes that come best first: the first whose footprint is much the same as its own."""
    leader = np.arange(len(leading))
    places = np.flatnonzero(leading[:MOST_GROUPED] >= 0)
    ways = np.sign(activity[places])
    alike = likeness(weights[leading[places]]) * np.outer(ways, ways) >= SAME_GENES
    for i, place in enumerate(places):
        if leader[place] == place:
            later = places[i:][alike[i, i:]]
            leader[later[leader[later] == later]] = place
    return leader


def _unreversed(scores: Floats, plain: Floats) -> Floats:
    """Damping may weaken or sharpen a change, but what the volcano shows sets its direction."""
    return np.where(scores * plain > 0, scores, 0)


def rank_targets(
    study: Study, trend: str, regulons: Regulons | None, seed: int, monitor: Monitor
) -> Targets:
    """Three sources speak for a gene: its regulon, its pathway's footprint and its own mRNA.

    How far they stand out among their like sets the order. Relabelled samples judge whether
    they have changed at all.
    """
    data = study.data
    effects = standardised_effects(study, trend, monitor.part(0, 0.2))
    tested = effects.tested
    footprints = measured_footprints(data, tested, regulons)
    weights = weight_matrix(footprints, len(tested))
    of_pathway = footprints.kinds == PATHWAY
    chance = judge(study, effects, weights, of_pathway.astype(int), seed, monitor.part(0.3, 0.9))
    plain = ulm(weights[:, tested], effects.t[tested, None])[:, 0]
    t = scores.damped(effects)
    footprint_z = scores.footprint_scores(weights[:, tested], ~of_pathway, t[tested])
    footprint_z = _unreversed(footprint_z, plain)
    own_z = _unreversed(scores.own_scores(t, tested), effects.t)

    genes, rows, sources = _candidates(data, np.flatnonzero(tested), footprints)
    symbols = [
        g if r < 0 else data.index.human_symbol(r)
        for g, r in zip(genes, rows.tolist(), strict=True)
    ]

    def by_source(of_footprints: Floats, of_rows: Floats, absent: float) -> Floats:
        return np.vstack(
            [np.append(of_footprints, absent)[sources], np.append(of_rows, absent)[rows]]
        )

    acts = np.array([symbol in knowledge.regulators() for symbol in symbols]) | (sources >= 0).any(
        axis=0
    )
    speaks = by_source(np.full(len(plain), scores.FOOTPRINT_SPEAKS), tested.astype(float), 0)
    speaks[2] *= np.where(acts, scores.REGULATOR_SPEAKS, scores.BYSTANDER_SPEAKS)
    z = by_source(footprint_z, own_z, 0)
    up, down = (scores.log_factors(way * z, speaks) for way in (1, -1))
    way = np.where(up.sum(axis=0) >= down.sum(axis=0), 1, -1)
    factors = np.where(way > 0, up, down)
    factor = factors.sum(axis=0)
    speaking = way * z >= scores.SPEAKING
    source_p = by_source(chance.footprint_p, chance.gene_p, 1)
    p = np.where(speaking, source_p, 1).min(axis=0)
    evidence = np.zeros(len(genes), int)
    for level, (least_factor, highest_p) in NEEDS.items():
        evidence[(factor >= np.log(least_factor)) & (p <= highest_p)] = level
    evidence[~speaking[:2].any(axis=0) & (p > NEEDS[STRONG][1])] = NONE  # mRNA alone says little
    # A footprint that speaks at all is the one to show, even where the gene's mRNA says more.
    best = np.argmax(np.where(speaking[:2], factors[:2], -np.inf), axis=0)
    leading = np.where(speaking[:2].any(axis=0), np.choose(best, sources), -1)

    order = np.lexsort((-factor, -evidence))
    places = order.tolist()
    activity = (way * np.logaddexp(0, factor) / np.log(10))[order]
    drugs = [
        knowledge.drugs().get((symbols[i], -w), ())
        for i, w in zip(places, way[order].tolist(), strict=True)
    ]
    return Targets(
        groups=study.groups,
        draws=DRAWS,
        relabelled=chance.relabelled,
        footprints=footprints,
        footprint_ulm=plain,
        footprint_p=chance.footprint_p,
        genes=tuple(genes[i] for i in places),
        symbols=tuple(symbols[i] for i in places),
        rows=rows[order],
        sources=sources[:, order],
        z=z[:, order],
        leading=leading[order],
        activity=activity,
        p=p[order],
        own_p=source_p[2, order],
        evidence=evidence[order],
        leader=_leaders(leading[order], activity, weights),
        phase=np.array([own[0].phase if own else NO_DRUG for own in drugs]),
        essential=np.array([symbols[i] in knowledge.essential_genes() for i in places]),
        best_drug=tuple(own[0].name if own else "" for own in drugs),
        drugs=tuple(map(drug_summary, drugs)),
        why=reasons(footprints, effects.t, sources[:, order], rows[order], z[:, order], way[order]),
    )
