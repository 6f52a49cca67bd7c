"""In a checkout, makes its root the package `coexpath`, as the wheel does."""

from pathlib import Path

__path__ = [str(Path(__file__).parents[2])]
