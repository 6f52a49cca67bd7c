"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass

from models.errors import Cancelled


@dataclass(frozen=True)
class Monitor:
    on_progress: Callable[[float], None] = lambda _: None
    cancelled: Callable[[], bool] = lambda: False

    def check(self) -> None:
        if self.cancelled():
            raise Cancelled

    def report(self, fraction: float) -> None:
        self.check()
        self.on_progress(fraction)

    def quiet(self) -> Monitor:
        """For inner work, which can be cancelled but has no progress of its own."""
        return Monitor(cancelled=self.cancelled)

    def part(self, start: float, end: float) -> Monitor:
        """A monitor for the stage that fills this share of the whole job."""
        return Monitor(lambda done: self.on_progress(start + done * (end - start)), self.cancelled)


SILENT = Monitor()
