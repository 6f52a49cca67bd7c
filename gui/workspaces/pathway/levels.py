"""Showing and editing a gene's level in a group's state."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from gui.document import Document
from gui.widgets.basic import literal
from models.results.pathway import States


def level_menu(document: Document, states: States, gene: str, group: int, parent: QWidget) -> QMenu:
    name = states.groups[group]
    row = states.genes.index(gene)

    def choose(level: int | None) -> None:
        pathway = document.project.pathway.with_level(name, gene, level)
        document.edit(f"Set the level of {gene}", document.project.with_pathway(pathway))

    menu = QMenu(literal(f"Level in {name}"), parent)
    menu.addAction(literal(f"{gene} in {name}")).setEnabled(False)
    for level in (1, 0, -1):
        action = menu.addAction(
            states.describe(group, row, level).capitalize(), partial(choose, level)
        )
        action.setCheckable(True)
        action.setChecked(bool(states.levels[group, row] == level))
    if states.edited[group, row]:
        menu.addSeparator()
        menu.addAction("Take the level from the data again", partial(choose, None))
    return menu
