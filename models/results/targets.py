"""The genes that may drive the difference between the groups."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.errors import count, name_list, sentences
from models.results.genes import GeneValues
from models.samples import Group
from models.settings import TargetSettings
from models.table import Column, Table, Text

EVIDENCE = ("none", "some", "strong")
NONE, SOME, STRONG = range(3)
# For each of these: the least Bayes factor, and the highest P over all genes and footprints.
NEEDS = {SOME: (20, 0.25), STRONG: (1000, 0.05)}
ACTIONS = {-1: "inhibit", 1: "activate"}
PHASES = ("phase unknown", "phase 1", "phase 2", "phase 3", "approved")
APPROVED, NO_DRUG = 4, -1
NAMED = 4  # genes of one footprint, in the finding
REGULON, OWN_REGULON, PATHWAY = range(3)
KINDS = ("regulon", "your regulon", "pathway footprint")
CAUTION = (
    "This is a hypothesis for the bench. A change in the tissue's mix of cells can look like a "
    "change in activity."
)
NO_FOOTPRINTS = (
    "No regulon has five of its genes in this data, so only each gene's own mRNA speaks. The "
    "bundled ones need human, mouse or rat symbols and much of the genome; you can add your own."
)
DRUGS_HELP = (
    "From ChEMBL. “Approved” means for any disease, and includes drugs that were later withdrawn."
)
EVIDENCE_HELP = (
    "Strong: it stands far out among the genes, and under 5% of relabellings of the samples give "
    "anything as clear. Some: it stands out, and under 25% do."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Footprints:
    """Sets of genes that a regulator or a pathway moves, with signed weights, as a sparse matrix."""

    names: tuple[str, ...]
    kinds: Ints
    speak_for: tuple[tuple[str, ...], ...]  # genes, as the data spells those that it has
    starts: Ints
    rows: Ints  # in the data
    weights: Floats

    def members(self, footprint: int) -> tuple[Ints, Floats]:
        part = slice(*self.starts[footprint : footprint + 2])
        return self.rows[part], self.weights[part]

    def title(self, footprint: int) -> str:
        word = "footprint" if self.kinds[footprint] == PATHWAY else "regulon"
        return f"{self.names[footprint]} {word}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Targets:
    """Every gene, best first."""

    groups: tuple[Group, ...]
    draws: int  # of the control
    relabelled: bool  # or else rotated, for want of samples
    footprints: Footprints
    footprint_ulm: Floats  # decoupleR's score of the genes' moderated t
    footprint_p: Floats
    genes: tuple[str, ...]
    symbols: tuple[str, ...]  # the human ones, under which drugs and pathways know them
    rows: Ints  # in the data, or -1
    sources: Ints  # 2 x genes: the regulon and the pathway footprint of each, or -1
    z: Floats  # 3 x genes: of those two and of its own change, among their like
    leading: Ints  # the footprint on which it rests most, or -1 for its own change
    activity: Floats  # log10(1 + Bayes factor), negative where it is less active in the case
    p: Floats  # of its clearest source that stands out, allowing for all genes and footprints
    own_p: Floats  # of its own change, likewise
    evidence: Ints
    leader: Ints  # the best gene that rests on the same footprint, which may be itself
    phase: Ints  # of its best drug that acts the right way
    essential: Flags
    best_drug: tuple[str, ...]
    drugs: tuple[str, ...] = field(compare=False)
    why: tuple[str, ...] = field(compare=False)

    @cached_property
    def place_of(self) -> dict[str, int]:
        return {gene: place for place, gene in enumerate(self.genes)}

    @cached_property
    def action(self) -> Ints:
        """The push that would take each gene back to the reference group."""
        return np.where(self.activity > 0, -1, 1)

    @cached_property
    def together(self) -> Ints:
        """The order in which genes follow their leaders."""
        return np.argsort(self.leader, kind="stable")

    def kept(self, settings: TargetSettings) -> Flags:
        keep = self.phase >= {"all": NO_DRUG, "drug": 0, "approved": APPROVED}[settings.drugs]
        if settings.action != "both":
            keep &= (self.action < 0) == (settings.action == "inhibit")
        return keep

    def chosen(self, gene: str, settings: TargetSettings) -> int:
        """The gene's place, or else that of the best one that the filters keep."""
        if gene in self.place_of:
            return self.place_of[gene]
        return int(self.together[np.argmax(self.kept(settings)[self.together])])

    def _named(self, places: Ints) -> str:
        names = name_list([self.genes[place] for place in places.tolist()], NAMED)
        return f"{names} (one footprint)" if len(places) > 1 else names

    def explanation(self, place: int) -> str:
        way = "more" if self.activity[place] > 0 else "less"
        strength = ("No", "Some", "Strong")[self.evidence[place]]
        parts = [f"{strength} evidence that it is {way} active in {self.groups[1].name}."]
        if self.why[place]:
            parts.append(f"{self.why[place]}.")
        sharing = np.flatnonzero(self.leader == self.leader[place]).tolist()
        if others := [self.genes[other] for other in sharing if other != place]:
            parts.append(f"Much the same genes speak for {name_list(others)}.")
        if self.essential[place]:
            parts.append("Nearly every cell needs it.")
        return " ".join(parts)

    def _clearest(self) -> Ints:
        """The best gene with the strongest evidence, and those on its footprint."""
        best = np.flatnonzero(self.evidence == self.evidence.max())
        return best[self.leader[best] == self.leader[best[0]]]

    def _drugged(self) -> int | None:
        """The best gene with evidence and an approved drug, or else with any drug."""
        for least in (APPROVED, 0):
            if len(places := np.flatnonzero((self.evidence > NONE) & (self.phase >= least))):
                return int(places[0])
        return None

    @property
    def headline(self) -> int | None:
        """The best gene with evidence and a drug, or else the clearest."""
        if self.evidence.max() == NONE:
            return None
        drugged = self._drugged()
        return int(self._clearest()[0]) if drugged is None else drugged

    def named_places(self) -> list[int]:
        """Those that the finding names."""
        if self.headline is None:
            return []
        return [*self._clearest()[:NAMED].tolist(), self.headline]

    def _best_drugged(self) -> str:
        if (place := self._drugged()) is None:
            return "No known drug moves any of them the right way."
        which = "an approved drug" if self.phase[place] == APPROVED else "a drug in trials"
        return (
            f"The best with {which}: {ACTIONS[self.action[place]]} {self.genes[place]}, "
            f"as {self.best_drug[place]} does ({EVIDENCE[self.evidence[place]]} evidence)."
        )

    @property
    def caution(self) -> str:
        return CAUTION if self.footprints.names else sentences(NO_FOOTPRINTS, CAUTION)

    @property
    def control(self) -> str:
        return f"{self.draws:,} {'relabellings' if self.relabelled else 'rotations'} of the samples"

    @property
    def finding(self) -> str:
        reference, case = self.groups
        level = self.evidence.max()
        if level == NONE:
            return (
                f"No gene stands out as more or less active in {case.name} than in "
                f"{reference.name}, judged against {self.control}. The first rows are hints at most."
            )
        best = np.flatnonzero(self.evidence == level)
        first = self._clearest()
        way = "more" if self.activity[first[0]] > 0 else "less"
        total = f"{count(len(best), 'gene has', 'genes have')} {EVIDENCE[level]} evidence"
        if level != STRONG:
            total += ", and none strong"
        return sentences(
            f"{self._named(first)} {'look' if len(first) > 1 else 'looks'} {way} active in "
            f"{case.name} than in {reference.name}.",
            f"{total}, judged against {self.control}.",
            self._best_drugged(),
        )

    def table(self) -> Table:
        leaders = self.leader == np.arange(len(self.genes))
        ulm = np.append(self.footprint_ulm, np.nan)[self.sources]
        advice = "Inhibit", "Inhibit (essential)", "Activate", "Activate (essential)"
        return Table(
            (
                Column(
                    "",
                    "No.",
                    np.cumsum(leaders)[self.leader],
                    help="Genes that rest on the same footprint share a number: the data cannot "
                    "tell which of them acts",
                    style="d",
                ),
                Column("gene", "Gene", Text.of(self.genes)),
                Column("activity", "", self.activity),
                Column(
                    "",
                    "To undo it",
                    Text.coded(advice, 2 * (self.action > 0) + self.essential),
                    help=f"What would take it from its state in {self.groups[1].name} back to "
                    f"that in {self.groups[0].name}. Nearly every cell needs an essential gene",
                ),
                Column(
                    "evidence", "Evidence", Text.coded(EVIDENCE, self.evidence), help=EVIDENCE_HELP
                ),
                Column("drugs", "", Text.of(self.drugs)),
                Column(
                    "action", "", Text.coded(("inhibit", "activate"), (self.action > 0).astype(int))
                ),
                Column("phase", "", np.where(self.phase == NO_DRUG, np.nan, self.phase)),
                Column("essential", "", Text.coded(("no", "yes"), self.essential.astype(int))),
                Column(
                    "why",
                    "Why",
                    Text.of(self.why),
                    help="A regulon is the genes that a regulator controls, and a footprint those "
                    "that respond to a pathway",
                ),
                Column("", "Drugs that do so", Text.of(self.drugs), help=DRUGS_HELP),
                Column("p", "", self.p),
                Column(
                    "together_with", "", Text.coded(self.genes, np.where(leaders, -1, self.leader))
                ),
                Column("regulon_ulm", "", ulm[0]),
                Column("footprint_ulm", "", ulm[1]),
                Column("own_z", "", np.where(self.rows < 0, np.nan, self.z[2])),
            )
        )


@dataclass(frozen=True, kw_only=True)
class DrugRow:
    name: str
    stage: str
    mechanism: str
    through: str  # the gene upstream on which it acts, if it does not act on the target


@dataclass(frozen=True, eq=False, kw_only=True)
class TargetDetail:
    """Why one gene is a target, and how to reach it."""

    place: int  # among the targets
    agreeing: Ints  # rows of the data, in its leading footprint
    disagreeing: Ints
    values: GeneValues
    drugs_of: str = field(compare=False)  # says whether they act on it or just upstream
    drugs: tuple[DrugRow, ...] = field(compare=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class Activities:
    """Every footprint's score in every sample of the two groups."""

    targets: Targets
    values: Floats

    def table(self) -> Table:
        found = self.targets
        footprints = found.footprints
        samples = [sample for group in found.groups for sample in group.samples]
        # A sample that is called “p” must not take the place of that column.
        taken = ("regulator", "kind", "genes", "ulm", "p")
        names = [f"sample {name}" if name in taken else name for name in samples]
        columns = (
            Column("regulator", "Regulator", Text.of(footprints.names)),
            Column("kind", "Scored by", Text.coded(KINDS, footprints.kinds)),
            Column("genes", "Genes", np.diff(footprints.starts), style="d"),
            Column(
                "ulm",
                "Change",
                found.footprint_ulm,
                help="decoupleR's ULM score of the genes' t-values; positive is more active",
                style=".1f",
            ),
            Column(
                "p",
                "P",
                found.footprint_p,
                help=f"Against {found.control}, allowing for all that was tried",
                style=".2g",
            ),
            *(Column(n, n, own, style=".1f") for n, own in zip(names, self.values.T, strict=True)),
        )
        return Table(columns).take(np.argsort(-np.abs(found.footprint_ulm), kind="stable"))
