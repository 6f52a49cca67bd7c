"""The whole of the user's work, as one frozen value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from models.coexpression_settings import PUBLISHED_CURVE, CallSettings, CurveSettings, ScanSettings
from models.design import Comparison, Covariate, Design, is_pairing
from models.errors import InputError
from models.expression import Dataset, Input, Series
from models.network_settings import CutSettings, EdgeSettings, EnrichmentSettings
from models.pathway import Pathway
from models.pins import Pins, Pushes
from models.samples import ALL_SAMPLES, Group, Grouping, Sheet
from models.settings import (
    GeneSettings,
    HeatMapSettings,
    LevelSettings,
    SetSettings,
    SimulationSettings,
    TargetSettings,
)

SUFFIX = ".coexpath"
MOST_PANELS = 8
MATCHED = "matched samples"  # the column for a matching that was found in the names, or edited
# What the user is looking at. It is saved, but stays outside undo.
VIEW = (
    "gene",
    "gene_set",
    "against",
    "target",
    "pair",
    "panels",
    "scanned_gene",
    "reverse",
    "pushes",
)
# For each dragged gene of the network: its x and y in the layout, and where it was put.
Moves = Mapping[str, tuple[float, float, float, float]]


@dataclass(frozen=True)
class PairList:
    name: str
    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class GeneSets:
    name: str
    sets: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Regulons:
    name: str
    links: tuple[tuple[str, str, float], ...]  # a regulator, its target, and a signed weight


@dataclass(frozen=True)
class Project:
    dataset: Dataset | None = None
    awaited: Series | None = None
    sheet: Sheet = field(default_factory=Sheet)
    grouping: Grouping | None = None
    comparisons: tuple[Comparison, ...] = ()  # the groupings that are kept, with their results
    paired_by: str = ""  # the sheet column that names each sample's subject
    unmatched: bool = False  # the user has said that the samples are not matched
    covariates: tuple[Covariate, ...] = ()
    gene: str = ""  # the one that is drawn
    gene_set: tuple[str, str] = ("", "")  # likewise: its collection and its name
    against: str = ""  # the comparison that this one is drawn against
    sets: SetSettings = field(default_factory=SetSettings)
    heat_map: HeatMapSettings = field(default_factory=HeatMapSettings)
    pair: tuple[str, str] = ("", "")  # predictor, target
    panels: str = "two"  # the groups in which the pair is drawn: two, every or both together
    scanned_gene: str = ""
    curve: CurveSettings = field(default_factory=CurveSettings)
    pair_list: PairList | None = None  # None is the bundled list
    calling: CallSettings = field(default_factory=CallSettings)
    scan: ScanSettings = field(default_factory=ScanSettings)
    genes: GeneSettings = field(default_factory=GeneSettings)
    gene_list: tuple[str, ...] = ()  # takes the place of the tested genes
    edges: EdgeSettings = field(default_factory=EdgeSettings)
    regulators: tuple[str, ...] = ()
    cut: CutSettings = field(default_factory=CutSettings)
    moves: Moves = field(default_factory=dict)
    enrichment: EnrichmentSettings = field(default_factory=EnrichmentSettings)
    gene_sets: GeneSets | None = None
    reference_network: PairList | None = None
    gene_notes: Mapping[str, str] = field(default_factory=dict)
    target: str = ""  # the one that is explained
    targets: TargetSettings = field(default_factory=TargetSettings)
    regulons: Regulons | None = None
    pathways: tuple[Pathway, ...] = field(default_factory=lambda: (Pathway(),))
    active_pathway: int = 0
    reverse: bool = False  # whether the way to the case group is shown, not the way back
    pushes: Pushes = ()  # the selected intervention
    levels: LevelSettings = field(default_factory=LevelSettings)
    simulation: SimulationSettings = field(default_factory=SimulationSettings)
    pins: Pins = field(default_factory=Pins)
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.active_pathway < len(self.pathways):
            raise InputError("The project's current pathway is missing.")

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Room for what follows from this very value, and is asked for many times a frame."""
        return {}

    @property
    def empty(self) -> bool:
        return not (self.dataset or self.awaited or any(p.nodes for p in self.pathways))

    @property
    def data(self) -> Dataset:
        if self.dataset is None:
            raise InputError(
                self.awaited.request if self.awaited else "Open an expression file first."
            )
        return self.dataset

    def group(self, name: str) -> Group:
        column = self.grouping.column if self.grouping else ""
        return Group(name, self.sheet.members(column, name, self.data.samples))

    def group_names(self) -> list[str]:
        """Every group of the chosen column, in the order of their colours: the compared two first."""
        if self.grouping is None:
            return []
        others = sorted(self.sheet.sizes(self.grouping.column, self.data.samples))
        return list(dict.fromkeys([self.grouping.reference, self.grouping.case, *others]))

    @cached_property
    def design(self) -> Design:
        columns = self.sheet.columns
        covariates = {
            item: columns[item.column] for item in self.covariates if item.column in columns
        }
        if self.grouping is None:
            return Design((Group(ALL_SAMPLES, self.data.samples),), covariates=covariates)
        groups = self.group(self.grouping.reference), self.group(self.grouping.case)
        subjects = columns.get(self.paired_by, {}) if self.paired_by else {}
        return Design(groups, subjects, covariates)

    @property
    def may_be_matched(self) -> bool:
        """There are groups, and the user has yet to say whether their samples are matched."""
        return self.grouping is not None and not (self.design.subjects or self.unmatched)

    @property
    def allowed_for(self) -> list[str]:
        """The columns of the sheet that the design takes into account."""
        return [self.paired_by, *(item.column for item in self.covariates)]

    @property
    def comparison(self) -> Comparison | None:
        """The kept comparison that is in view, if one is."""
        return next((kept for kept in self.comparisons if kept.grouping == self.grouping), None)

    def with_comparison(self, new: Comparison) -> Project:
        """Keep it and show it. The one that was in view is kept too."""
        kept = {item.grouping: item for item in self.comparisons}
        if old := self.grouping:
            kept.setdefault(old, Comparison(f"{old.case} against {old.reference}", old))
        kept[new.grouping] = new
        return replace(self, comparisons=tuple(kept.values()), grouping=new.grouping)

    def with_matching(self, subjects: Mapping[str, str], column: str = "") -> Project:
        """By a column of the sheet, or else by these subjects, which become one."""
        if column:
            return replace(self, paired_by=column)
        columns = {**self.sheet.columns, MATCHED: dict(subjects)}
        return replace(self, sheet=replace(self.sheet, columns=columns), paired_by=MATCHED)

    def allowing_for(self, covariate: Covariate) -> Project:
        """A column that pairs the samples up is taken as their matching."""
        cells = self.sheet.columns[covariate.column]
        pairs = self.dataset and not covariate.numeric and is_pairing(cells, self.design.groups)
        if pairs and self.paired_by in ("", covariate.column):
            return replace(self, paired_by=covariate.column)
        others = (item for item in self.covariates if item.column != covariate.column)
        return replace(self, covariates=(*others, covariate))

    @cached_property
    def drawn(self) -> Design:
        """The groups in which the pair is drawn."""
        if self.grouping and self.panels == "every":
            groups = tuple(map(self.group, self.group_names()[:MOST_PANELS]))
            return replace(self.design, groups=groups, subjects={})
        return self.design.within("both") if self.panels == "both" else self.design

    def colour_of(self, group: str) -> int:
        """Both groups together get one that is neither's."""
        names = self.group_names() or [group]
        return names.index(group) if group in names else -1

    @property
    def drawn_colour(self) -> int:
        """The first panel's colour. Both groups together get one that is neither's."""
        return -1 if self.grouping and self.panels == "both" else 0

    @property
    def pathway(self) -> Pathway:
        return self.pathways[self.active_pathway]

    def views(self) -> Iterator[Project]:
        """With each comparison, pathway and direction in view. Its own view comes first."""
        yield self
        groupings = dict.fromkeys([self.grouping, *(kept.grouping for kept in self.comparisons)])
        for grouping, index, reverse in product(
            groupings, range(len(self.pathways)), (False, True)
        ):
            yield replace(self, grouping=grouping, active_pathway=index, reverse=reverse)

    def with_inputs(self, inputs: Sequence[Input], origins: Sequence[int | None]) -> Project:
        """Other data sets. `origins` gives the place that each had before, or None if it is new.

        A name that two files share is numbered by their order, so what is known of a sample
        follows it to its new name.
        """
        old, new = self.data, Dataset(tuple(inputs))
        names: dict[str, str] = {}
        for item, now, origin in zip(inputs, new.sample_names, origins, strict=True):
            if origin is not None:
                in_file = old.inputs[origin].source.samples
                before = dict(zip(in_file, old.sample_names[origin], strict=True))
                pairs = zip(item.source.samples, now, strict=True)
                names.update((before[sample], name) for sample, name in pairs if sample in before)
        excluded = tuple(sorted(names[name] for name in old.excluded if name in names))
        return replace(
            self, dataset=replace(new, excluded=excluded), sheet=self.sheet.renamed(names)
        )

    def without_input(self, index: int) -> Project:
        kept = [i for i in range(len(self.data.inputs)) if i != index]
        return self.with_inputs([self.data.inputs[i] for i in kept], kept)

    def with_pairs_preset(self, published: bool) -> Project:
        return replace(
            self,
            curve=PUBLISHED_CURVE if published else CurveSettings(),
            calling=CallSettings(rule="published") if published else CallSettings(),
            scan=replace(self.scan, rule="cod" if published else ScanSettings().rule),
        )

    def with_network_preset(self, published: bool) -> Project:
        if not published:
            return replace(self, genes=GeneSettings(), edges=EdgeSettings(), cut=CutSettings())
        genes = GeneSettings(test="welch", adjust="raw", alpha=0.001, fold=5, most=0)
        return replace(
            self,
            genes=genes,
            edges=EdgeSettings("pearson", "pooled", hidden_factors="keep", failed_samples="keep"),
            cut=CutSettings(0.85),
        )

    @property
    def published_pathway(self) -> bool:
        return self.levels.model == "published"

    def with_pathway_preset(self, published: bool) -> Project:
        if not published:
            return replace(self, levels=LevelSettings(), simulation=SimulationSettings())
        simulation = SimulationSettings(score="reach", search="full")
        return replace(self, levels=LevelSettings(model="published"), simulation=simulation)

    def with_pathway(self, pathway: Pathway) -> Project:
        """In the place of the pathway that it is an edit of, or else of the current one."""
        places = {old.identity: index for index, old in enumerate(self.pathways)}
        pathways = list(self.pathways)
        pathways[places.get(pathway.identity, self.active_pathway)] = pathway
        return replace(self, pathways=tuple(pathways))

    def without_pathway(self) -> Project:
        kept = tuple(old for i, old in enumerate(self.pathways) if i != self.active_pathway)
        return replace(
            self, pathways=kept or (Pathway(),), active_pathway=max(self.active_pathway - 1, 0)
        )

    def with_new_pathway(self, pathway: Pathway) -> Project:
        """Add a pathway and make it current. It takes the place of an empty one."""
        kept = tuple(old for old in self.pathways if old.nodes)
        name = pathway.name
        number = 1
        while name in {old.name for old in kept}:
            number += 1
            name = f"{pathway.name} {number}"
        pathways = (*kept, replace(pathway, name=name, identity=object()))
        return replace(self, pathways=pathways, active_pathway=len(kept))
