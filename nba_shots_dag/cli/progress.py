"""Showing the pipeline's progress and warnings, which reach the command as log records."""

import logging
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from nba_shots_dag.cli.shared import err


class _Display(logging.Handler):
    """A bar for the stage at work, and a line for each that has ended. A log gets only lines."""

    def __init__(self, bars: Progress) -> None:
        super().__init__()
        self.bars, self.task = bars, bars.add_task("starting", total=None, count="")
        self.stage: str | None = None
        self.started_s = 0.0

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            err.print(record.getMessage(), style="yellow", soft_wrap=True)
        elif record.name.endswith(".progress") and isinstance(record.args, tuple) and record.args:
            done, total = record.args
            self.bars.update(self.task, completed=done, total=total, count=record.getMessage())  # type: ignore[arg-type]
            if record.levelno >= logging.INFO and not err.is_terminal:
                err.print(f"  {self.stage}: {record.getMessage()}")
        elif record.name.endswith(".progress"):
            self.end_stage()
            self.stage, self.started_s = record.getMessage(), time.monotonic()
            self.bars.remove_task(self.task)
            self.task = self.bars.add_task(self.stage, total=None, count="")

    def end_stage(self) -> None:
        if self.stage:
            err.print(f"  {self.stage:<20}{time.monotonic() - self.started_s:7.1f} s", style="dim")


@contextmanager
def showing_progress() -> Iterator[None]:
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description:<20}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}", markup=False),
        TimeElapsedColumn(),
    )
    logger = logging.getLogger("nba_shots_dag")
    with (
        # Libraries' notices of their next versions are for developers, who see them in the tests.
        warnings.catch_warnings(action="ignore", category=FutureWarning),
        Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bars,
    ):
        display = _Display(bars)
        logger.addHandler(display)
        logger.setLevel(logging.DEBUG)
        logger.propagate = False
        try:
            yield
            display.end_stage()
        finally:
            logger.removeHandler(display)
            logger.setLevel(logging.NOTSET)
            logger.propagate = True
