"""Choosing the two groups."""

from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QMenu, QSizePolicy

from analysis.preparation import groups
from gui.document import Document
from gui.files import Files
from gui.widgets.basic import (
    STRETCH,
    Notice,
    ask_text,
    button,
    choice,
    column,
    fill,
    form,
    holding,
    literal,
    prose,
    row,
    tip,
)
from gui.widgets.panel import Panel
from models.names import short
from models.samples import Grouping
from models.shortening import short_names

MOST_BUTTONS = 6
IN_A_LIST, ON_A_BUTTON, LONGEST_OFFER = 18, 34, 60  # letters of a name


class GroupChooser(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self._columns: list[str] = []
        self._values: list[str] = []
        self._alike = ("", "")
        self._picked = ""  # a column whose reference the user has yet to name
        self._answers: list[Grouping] = []
        self.question = prose(role="warning")
        self.answers = [
            button("", partial(self._answer, i), "primary") for i in range(MOST_BUTTONS)
        ]
        for answer in self.answers:  # or a long name would widen the dock
            answer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.asking = holding(column(self.question, *self.answers, spacing=4))
        self.column = choice(self._choose_column, help="The sample column that holds the groups")
        self.reference = choice(partial(self._choose, 0), help="The healthy or untreated group")
        self.case = choice(partial(self._choose, 1), help="The diseased or treated group")
        self.by_word = button(
            "By a word…", self._ask_word, help="Split the samples by a word in their titles"
        )
        self.merge = button("Merge", lambda: None, help="Count two spellings as one group")
        self._merges = QMenu(self)
        self._merges.aboutToShow.connect(self._list_merges)
        self.merge.setMenu(self._merges)
        self.rename = button(
            "Rename the groups…", self._rename, "link", "For figures and the report"
        )
        self.notice = Notice()
        self.accept = button("Merge them", lambda: self._merge(*self._alike))
        sheet = button(
            "Sheet…", files.ask_sheet, help="Open a sample sheet, a CLS file or a GEO series"
        )
        choices = form(
            ("Group by", self.column), ("Reference", self.reference), ("Case", self.case)
        )
        self.setLayout(
            column(
                choices,
                self.asking,
                row(sheet, self.by_word, self.merge),
                row(self.rename, STRETCH),
                self.notice,
                row(self.accept, STRETCH),
            )
        )

    def _choose_column(self, index: int) -> None:
        project = self.document.project
        name = self._columns[index - 1] if index else ""
        grouping = groups.likely_grouping(project.sheet, name, project.data.samples)
        self._picked = "" if grouping else name
        self.document.change("Choose the groups", grouping=grouping)
        self.refresh()  # there may be a new question, though the project is the same

    def _answer(self, index: int) -> None:
        self._picked = ""
        self.document.change("Choose the groups", grouping=self._answers[index])

    def _choose(self, side: int, index: int) -> None:
        if grouping := self.document.project.grouping:
            names = [grouping.reference, grouping.case]
            if self._values[index] == names[1 - side]:
                names.reverse()
            names[side] = self._values[index]
            self.document.change("Choose the groups", grouping=Grouping(grouping.column, *names))
        else:
            self._answer(index)

    def _ask_word(self) -> None:
        if word := ask_text(self, "Group by a word", "A word that only one group's titles have:"):
            self.document.attempt("Group by a word", lambda p: groups.grouped_by_word(p, word))

    def _rename(self) -> None:
        names = self.document.project.group_names()[:2]
        for old, shorter in zip(names, short_names(names, LONGEST_OFFER), strict=True):
            new = ask_text(self, "Rename a group", f"A name for “{short(old, 80)}”:", [shorter])
            if not new:
                return
            if new != old:
                self.document.attempt("Rename a group", partial(groups.renamed, old=old, new=new))

    def _merge(self, spelling: str, into: str) -> None:
        if grouping := self.document.project.grouping:
            self.document.attempt(
                "Merge groups", lambda p: groups.merged(p, grouping.column, spelling, into)
            )

    def _list_merges(self) -> None:
        self._merges.clear()
        for spelling in self._values[:30]:
            menu = self._merges.addMenu(literal(f"{spelling} into"))
            for into in self._values[:30]:
                if into != spelling:
                    menu.addAction(literal(into), partial(self._merge, spelling, into))

    def _ask(self, question: groups.Question | None) -> None:
        answers = question.answers if question else {}
        self._answers = list(answers.values())
        self.asking.setVisible(bool(question))
        self.question.setText(question.text if question else "")
        texts = list(answers)[:MOST_BUTTONS]
        for answer, text, cut in zip_longest(self.answers, texts, short_names(texts, ON_A_BUTTON)):
            answer.setVisible(text is not None)
            answer.setText(literal(cut or ""))
            answer.setToolTip(tip(text or ""))
        if question and question.column:  # the list has room for more answers than the buttons
            fill(self.reference, list(answers), -1)
            self.reference.setEnabled(True)

    def refresh(self) -> None:
        project = self.document.project
        if project.dataset is None:
            return
        sheet = project.sheet
        grouping = project.grouping
        samples = project.data.samples
        if grouping or self._picked not in sheet.columns:
            self._picked = ""
        question = None if grouping else groups.open_question(sheet, samples, self._picked)
        chosen = grouping.column if grouping else ""
        shown = question.column if question else chosen
        self._columns = [c for c in sheet.columns if c == shown or sheet.divides(c, samples)]
        fill(
            self.column,
            ["No groups", *self._columns],
            self._columns.index(shown) + 1 if shown in self._columns else 0,
        )
        sizes = sheet.sizes(chosen, samples)
        self._values = sorted(project.group_names())
        cut = zip(self._values, short_names(self._values, IN_A_LIST), strict=True)
        items = [f"{shown} ({sizes[value]})" for value, shown in cut]
        for box, name in zip(
            (self.reference, self.case), project.group_names() or ["", ""], strict=False
        ):
            fill(box, items, self._values.index(name) if name else -1)
            box.setEnabled(bool(grouping))
        self._ask(question)
        self.merge.setEnabled(bool(grouping))
        self.rename.setVisible(bool(grouping))
        alike = groups.likely_misspelling(sheet, chosen, samples)
        self._alike = alike or ("", "")
        self.accept.setVisible(bool(alike))
        self.notice.say(
            *sheet.notes,
            *groups.group_warnings(project),
            f"“{alike[0]}” and “{alike[1]}” may be two spellings of one group." if alike else "",
            ""
            if self._columns
            else "To compare groups, open a sheet, or select rows in the table below.",
        )
