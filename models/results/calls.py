"""What a screen finds at its thresholds."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.coexpression_settings import CallSettings
from models.errors import count, sentences
from models.results import wording
from models.results.screen import CHANGES, Mismatched, Screen
from models.results.wording import about, each_group, samples_needed
from models.shortening import HEADING, short_names
from models.table import Column, Table, Text

PATTERNS = ("none", "linear", "nonlinear")
LINEAR, NONLINEAR = 1, 2
CALLS = ("none", "candidate", "differential")
CANDIDATE, DIFFERENTIAL = 1, 2
LEADERS = 3
FEWEST_TO_MISMATCH = 10  # pairs in the list
# A list beats its mismatched genes if it has so many times their finds, at so small a P.
CLEARLY_MORE, CLEAR_P = 1.25, 0.01


class Control(NamedTuple):
    """How many of the listed pairs pass a test, and how many of the mismatched ones."""

    found: int
    mismatched: int
    lists: float  # the mismatched pairs are so many times the listed

    @property
    def expected(self) -> float:
        return self.mismatched / self.lists

    @property
    def beaten(self) -> bool:
        """By the G-test of how the finds divide between the listed and the mismatched pairs."""
        if self.found <= CLEARLY_MORE * self.expected:
            return False
        share = (self.found + self.mismatched) / (1 + self.lists)
        g = self.found * math.log(self.found / share)
        if self.mismatched:
            g += self.mismatched * math.log(self.expected / share)
        return math.erfc(math.sqrt(g)) / 2 <= CLEAR_P


@dataclass(frozen=True, eq=False, kw_only=True)
class Calls:
    screen: Screen
    settings: CallSettings
    patterns: Ints  # groups x pairs, into PATTERNS
    calls: Ints  # into CALLS
    p: Floats  # of the difference; where CoDs are compared, NaN for all but candidates
    fdr: Floats
    fisher_z: Floats

    @property
    def coexpressed(self) -> Flags:
        """In any group."""
        return np.asarray(self.patterns.any(axis=0))

    @property
    def differential(self) -> Flags:
        return self.calls == DIFFERENTIAL

    @property
    def changes(self) -> Ints:
        """Into CHANGES; -1 for a pair without a call."""
        screen = self.screen
        if screen.tests and screen.tests.changes:
            kinds = screen.tests.changes.kinds
        else:
            rises = screen.cod[-1] > screen.cod[0]
            kinds = np.where(rises, CHANGES.index("gained"), CHANGES.index("lost"))
        return np.where(self.calls > 0, kinds, -1)

    def counts(self) -> list[str]:
        lines = [
            f"{name}: {np.sum(found == LINEAR):,} linear, {np.sum(found == NONLINEAR):,} nonlinear"
            for name, found in zip(self.screen.names, self.patterns, strict=True)
        ]
        if len(lines) < 2:
            return lines
        changed = f"{self.differential.sum():,} differential"
        if not self.screen.tests:
            candidates = int(np.sum(self.calls == CANDIDATE))
            return [*lines, f"{changed}, {count(candidates, 'other candidate')}"]
        sizes = np.bincount(self.changes[self.differential], minlength=len(CHANGES))
        kinds = [f"{size:,} {name}" for name, size in zip(CHANGES, sizes, strict=True) if size]
        return [*lines, f"{changed}: {', '.join(kinds)}" if kinds else changed]

    def by_interest(self) -> Ints:
        """The pairs that change, then the coexpressed ones, then the rest."""
        cod = np.where(self.screen.varies, self.screen.cod, 0)
        change = -np.log(self.p) if self.screen.tests else np.ptp(cod, axis=0)
        # In a few samples, the highest CoDs of unrelated pairs are overfitted.
        tested = self.screen.tests is not None and len(self.screen.groups) == 2
        by_change = (self.calls > 0) | (tested & ~self.coexpressed)
        strength = np.where(by_change, change, cod.max(axis=0))
        surest = np.where(self.differential, self.fdr, 1) if self.screen.tests else -strength
        return np.lexsort((-strength, surest, ~self.coexpressed & (self.calls == 0), -self.calls))

    def _control(self, mismatched: Mismatched, changing: bool) -> Control:
        """The mismatched pairs are held to the P that the listed ones had to reach."""
        screen = self.screen
        if changing:
            found = int(self.differential.sum())
            passing = mismatched.change_p <= np.sort(self.p)[found - 1]
        else:
            found = int(self.coexpressed.sum())
            alpha = self.settings.alpha
            passed = np.where(screen.fdr <= alpha, screen.p, alpha / len(screen.pairs))
            significant = mismatched.p <= passed.max(axis=1, keepdims=True)
            passing = (significant & (mismatched.cod >= self.settings.min_cod)).any(axis=0)
        return Control(found, int(passing.sum()), lists=len(passing) / len(screen.pairs))

    def controls(self) -> dict[str, Control]:
        """For the differential pairs and the coexpressed ones, where there are any."""
        tests = self.screen.tests
        if tests is None or len(self.screen.pairs) < FEWEST_TO_MISMATCH:
            return {}
        if not len(tests.mismatched.change_p):  # as when one gene is in every pair
            return {}
        kinds = {"differential": self.differential, "coexpressed": self.coexpressed}
        return {
            name: self._control(tests.mismatched, changing=found is kinds["differential"])
            for name, found in kinds.items()
            if found.any()
        }

    def _against_mismatched(self) -> str:
        controls = self.controls()
        if not controls:
            return ""
        said = {
            "differential": "{mismatched} that change",
            "coexpressed": "{mismatched} that go together, against {found:,} here",
        }
        others = {
            name: said[name].format(mismatched=about(control.expected), found=control.found)
            for name, control in controls.items()
        }
        first, *rest = controls
        paired = f"its genes, paired at random, give {others[first]}"
        if controls[first].beaten:
            return f"The list does better than mismatched: {paired}."
        if rest and controls[rest[0]].beaten:
            return f"Its changes are no better than mismatched: {paired}, though only {others[rest[0]]}."
        return f"The list is no better than mismatched: {paired}."

    def _leaders(self, among: Flags) -> str:
        order = self.by_interest()
        names = []
        for i in order[among[order]][:LEADERS].tolist():
            change = f" ({CHANGES[self.changes[i]]})" if self.calls[i] else ""
            names.append("–".join(self.screen.pairs[i]) + change)
        return ", ".join(names)

    def _of_changes(self) -> str:
        screen = self.screen
        reference, case = screen.names
        found = int(self.differential.sum())
        pairs = count(len(screen.pairs), "pair")
        alpha = self.settings.alpha
        if not found:
            text = f"Of {pairs}, none changes from {reference} to {case} by more than chance."
            if not screen.tests:
                return text
            return f"{text} {samples_needed(screen.groups, len(screen.pairs), alpha)}"
        text = (
            f"Of {pairs}, {count(found, 'changes its', 'change their')} relation from {reference} "
            f"to {case}, led by {self._leaders(self.differential)}."
        )
        if not self.settings.by.adjusts:
            tested = int(np.sum(self.fdr <= alpha))
            return f"{text} The paper's rule does not allow for chance: {tested:,} pass a test."
        expected = found * float(self.fdr[self.differential].max())
        return f"{text} Chance would give {about(expected)}."

    def _of_one_group(self) -> str:
        screen = self.screen
        found = int(self.coexpressed.sum())
        pairs = count(len(screen.pairs), "pair")
        if not found:
            text = f"Of {pairs}, none goes together closely and by more than chance."
            if (screen.fdr <= self.settings.alpha).any():
                return f"{text} Some do so loosely, with a CoD under {self.settings.min_cod:g}."
            return f"{text} {samples_needed(screen.groups, len(screen.pairs), self.settings.alpha)}"
        return (
            f"Of {pairs}, {count(found, 'goes', 'go')} together closely, "
            f"{np.sum(self.patterns == NONLINEAR):,} of them along a curve, led by "
            f"{self._leaders(self.coexpressed)}."
        )

    @property
    def finding(self) -> str:
        found = self._of_changes() if len(self.screen.groups) == 2 else self._of_one_group()
        return sentences(found, self._against_mismatched())

    @property
    def caution(self) -> str:
        control = self.controls().get("differential")
        if control is None or 2 * control.expected < control.found:
            return ""
        return (
            "So most of these changes are shared by many genes, as when the mix of cells changes."
        )

    def captions(self, most: int) -> list[tuple[tuple[str, str], str]]:
        """The leading pairs, each with a few words."""
        changes = self.changes
        captions = []
        for i in self.by_interest()[:most].tolist():
            words = (
                CHANGES[changes[i]] if self.calls[i] else f"CoD {self.screen.cod[:, i].max():.2f}"
            )
            captions.append((self.screen.pairs[i], words))
        return captions

    def _change_columns(self) -> list[Column]:
        screen = self.screen
        case = short_names(screen.names, HEADING)[1]
        columns = [
            Column("change", f"In {case}", Text.coded(CHANGES, self.changes), wording.CHANGE_HELP),
            Column("call", "", Text.coded(CALLS, self.calls)),
        ]
        if not screen.tests:
            help = "A candidate's CoDs differ by enough. A differential pair also passes a test of that"
            columns.append(Column("", "Call", Text.coded(CALLS[1:], self.calls - 1), help))
        help = "The chance of so great a difference between the groups, for this pair alone"
        return [
            *columns,
            Column("p_difference", "P of the\nchange", self.p, help, ".2g"),
            Column("fdr_difference", "FDR of the\nchange", self.fdr, wording.FDR_HELP, ".2g"),
        ]

    def _fisher_columns(self) -> list[Column]:
        p = np.array([math.erfc(abs(z) / math.sqrt(2)) for z in self.fisher_z.tolist()])
        help = "The usual test of the difference between two straight-line correlations"
        return [
            Column("fisher_z", "Fisher's z", self.fisher_z, help, ".2f"),
            Column("fisher_p", "Fisher's P", p, "Two-sided, for this pair alone", ".2g"),
        ]

    def table(self) -> Table:
        screen = self.screen
        tests = screen.tests
        two = len(screen.groups) == 2
        each = partial(each_group, screen.groups)
        columns = [
            Column("predictor", "Predictor", Text.of([pair[0] for pair in screen.pairs])),
            Column("target", "Target", Text.of([pair[1] for pair in screen.pairs])),
            *(self._change_columns() if two else ()),
            *each("cod", screen.settings.title, screen.cod, wording.COD_HELP, ".2f"),
        ]
        if tests and screen.settings.fitted:
            columns += each("cod_b", "CoD-B", tests.cod_b, wording.COD_B_HELP, ".2f")
        patterns = [Text.coded(PATTERNS, codes) for codes in self.patterns]
        pattern_help = "Whether the genes go together closely, and if so along a line or a curve"
        shuffle_help = "The chance of such a CoD if the genes were unrelated"
        columns += [
            *each("pattern", "Pattern", patterns, pattern_help),
            *each("samples", "Samples", list(screen.samples), wording.SAMPLES_HELP, "d"),
            *each("robust_cod", "Robust", screen.robust, wording.ROBUST_HELP, ".2f"),
            *each("r2", "R²", screen.r**2, wording.R2_HELP, ".2f"),
            *each("p_shuffle", "P", screen.p, shuffle_help, ".2g"),
            *each("fdr", "FDR", screen.fdr, wording.FDR_HELP, ".2g"),
            *each("p_log_error", "", screen.p_error),
        ]
        if tests:
            help = "The chance that a curve would beat a straight line by so much"
            columns += each("p_nonlinear", "P curved", tests.bend_p, help, ".2g")
        return Table((*columns, *(self._fisher_columns() if two else ())))
