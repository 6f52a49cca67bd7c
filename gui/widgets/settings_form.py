"""Fields made from the declaration of a set of settings."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLabel, QSizePolicy

from gui.document import Document
from gui.widgets.basic import choice, form, tip
from gui.widgets.panel import Panel
from models.settings import Settings, Spec


class NumberField(QDoubleSpinBox):
    def __init__(self, spec: Spec, whole: bool) -> None:
        super().__init__(decimals=0 if whole else 6)
        self.setKeyboardTracking(False)
        self.setRange(0 if spec.zero else spec.low, spec.high)
        self.setSingleStep(spec.step)
        self.setSpecialValueText(spec.zero)
        self.setToolTip(tip(spec.help))
        self.setMinimumWidth(70)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())


class SettingsForm(Panel):
    """Edits the project's settings of the given attribute: all of them, or the named ones."""

    def __init__(self, document: Document, attribute: str, *names: str) -> None:
        super().__init__(document)
        self._attribute = attribute
        self._specs = {n: s for n, s in self._settings.specs().items() if n in names or not names}
        self.fields: dict[str, QComboBox | NumberField] = {}
        for name, spec in self._specs.items():
            if spec.choices:
                self.fields[name] = choice(
                    partial(self._chosen, name), list(spec.choices.values()), spec.help
                )
                self.fields[name].setMinimumWidth(100)
            else:
                field = NumberField(spec, isinstance(getattr(self._settings, name), int))
                field.valueChanged.connect(partial(self._typed, name))
                self.fields[name] = field
        self.rows = form(*((spec.label, self.fields[name]) for name, spec in self._specs.items()))
        self.setLayout(self.rows)

    @property
    def _settings(self) -> Settings:
        settings: Settings = getattr(self.document.project, self._attribute)
        return settings

    def _store(self, label: str, settings: Any) -> None:
        self.document.change(label, **{self._attribute: settings})

    def _set(self, name: str, value: Any) -> None:
        self._store(f"Set {self._specs[name].label}", replace(self._settings, **{name: value}))

    def _chosen(self, name: str, index: int) -> None:
        self._set(name, list(self._specs[name].choices)[index])

    def _typed(self, name: str, value: float) -> None:
        old = getattr(self._settings, name)
        low = self._specs[name].low
        if 0 < value < low:  # step across the gap between 0 and the range
            value = 0 if old == low else low
        self._set(name, type(old)(value))

    def inline(self) -> SettingsForm:
        """For a line of tools: one field, whose label takes no more room than it needs."""
        for caption in self.findChildren(QLabel):
            caption.setMinimumWidth(0)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        return self

    def refresh(self) -> None:
        for name, field in self.fields.items():
            value = getattr(self._settings, name)
            with QSignalBlocker(field):
                if isinstance(field, QComboBox):
                    field.setCurrentIndex(list(self._specs[name].choices).index(value))
                elif field.value() != value:
                    field.setValue(value)
