"""Activities in single samples, and what stands behind one target."""

import numpy as np

from analysis.genes.differences import gene_parts
from analysis.genes.pictures import clustered_map, gene_values, values_by_group
from analysis.stats import standardised
from analysis.study import Study
from analysis.targets.footprints import ulm, weight_matrix
from models.arrays import Ints
from models.errors import InputError
from models.formats import knowledge
from models.monitor import Monitor
from models.results.genes import GeneTest, HeatMap
from models.results.targets import (
    ACTIONS,
    NO_FOOTPRINTS,
    PHASES,
    Activities,
    DrugRow,
    TargetDetail,
    Targets,
)
from models.settings import TargetSettings

IN_HEAT_MAP = 25
MOST_UPSTREAM = 8  # genes
MOST_EACH = 3  # drugs


def sample_activities(study: Study, targets: Targets, monitor: Monitor) -> Activities:
    """ULM on each sample's z-scores. A gap counts as the gene's mean."""
    z = np.empty((len(study.data.genes), len(study.group_of)))
    for part in gene_parts(study):
        monitor.check()
        z[part] = standardised(study.values(np.arange(part.start, part.stop)))
    varies = z.any(axis=1)
    weights = weight_matrix(targets.footprints, len(z))
    if not varies.all():
        weights, z = weights[:, varies], z[varies]
    return Activities(targets=targets, values=ulm(weights, z))


def activity_map(study: Study, activities: Activities, monitor: Monitor) -> HeatMap:
    """The footprints on which the best targets rest."""
    targets = activities.targets
    leading = targets.leading[targets.leading >= 0].tolist()
    changed = np.argsort(-np.abs(targets.footprint_ulm)).tolist()
    shown = list(dict.fromkeys(leading + changed))[:IN_HEAT_MAP]
    if not shown:
        raise InputError(NO_FOOTPRINTS)
    names = tuple(map(targets.footprints.title, shown))
    return clustered_map(study, names, activities.values[shown])


def _drug_row(drug: knowledge.Drug, through: str = "") -> DrugRow:
    return DrugRow(
        name=drug.name,
        stage=f"{PHASES[drug.phase]} {drug.approved_in}".strip(),
        mechanism=f"{drug.mechanism} ({drug.chembl_id})",
        through=through,
    )


def _upstream(targets: Targets, place: int) -> list[DrugRow]:
    """Drugs that would move it the right way through a gene that acts on it directly."""
    symbol, wanted = targets.symbols[place], targets.action[place]
    found = [
        (source, link, drugs)
        for source, link in knowledge.links_to().get(symbol, {}).items()
        if source != symbol and (drugs := knowledge.drugs().get((source, link.sign * wanted)))
    ]
    found.sort(key=lambda item: (-item[1].maps, -item[2][0].phase, item[0]))
    return [
        _drug_row(
            drug, f"{ACTIONS[drug.sign].capitalize()} {source}, which {ACTIONS[link.sign]}s it"
        )
        for source, link, drugs in found[:MOST_UPSTREAM]
        for drug in drugs[:MOST_EACH]
    ]


def _drugs(targets: Targets, place: int) -> tuple[str, list[DrugRow]]:
    gene, wanted = targets.genes[place], targets.action[place]
    if direct := knowledge.drugs().get((targets.symbols[place], wanted)):
        return f"Drugs that {ACTIONS[wanted]} {gene}", [_drug_row(drug) for drug in direct]
    if indirect := _upstream(targets, place):
        return f"No known drug {ACTIONS[wanted]}s {gene}. These act just upstream of it", indirect
    return f"No known drug {ACTIONS[wanted]}s {gene}, directly or from just upstream", []


def describe_target(
    study: Study,
    test: GeneTest,
    activities: Activities,
    gene: str,
    settings: TargetSettings,
    monitor: Monitor,
) -> TargetDetail:
    targets = activities.targets
    place = targets.chosen(gene, settings)
    gene = targets.genes[place]
    footprint = targets.leading[place]
    if footprint < 0 and targets.rows[place] < 0:
        footprint = targets.sources[:, place].max()
    if footprint < 0:
        rows: Ints = np.arange(0)
        agrees = np.zeros(0, bool)
        values = gene_values(study, test, gene, monitor)
    else:
        rows, weights = targets.footprints.members(footprint)
        agrees = targets.activity[place] * weights * test.t[rows] > 0
        caption = f"by the {targets.footprints.title(footprint)}"
        values = values_by_group(study, gene, activities.values[footprint], "Activity", caption)
    drugs_of, drug_rows = _drugs(targets, place)
    return TargetDetail(
        place=place,
        agreeing=rows[agrees],
        disagreeing=rows[~agrees],
        values=values,
        drugs_of=drugs_of,
        drugs=tuple(drug_rows),
    )
