"""How a stage is declared. All else about it follows from the declaration.

A stage's function writes files into its task's folder and returns facts. Dagster shows the facts,
but for those whose names begin with `_`, and these have a meaning to the pipeline:

    rejected    why this game or season cannot be used; raising `NbaShotsError` says the same
    skipped     why there was nothing to work from
    warnings    sentences that the run must show
    faults      for each of the stage's checks that failed, sentences that say how
    doubts      what is doubtful about a game that is still used
    game        columns of the game's row in `games`
    _runs       by label, the keys of the runs that it queued for MLflow
    _compared   those of them that one link should open side by side
"""

import pkgutil
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from nba_shots_dag.home import Home
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.settings import Settings
from nba_shots_dag.storage.store import GRACE_S, Facts, Output, Store
from nba_shots_dag.warehouse.schema import Table

if TYPE_CHECKING:
    from nba_shots_dag.pipeline.progress import Progress

PAGE_FILE = "report.html"
WHOLE_HOME = ""  # The one key of a stage whose grain is the home.


class Grain(StrEnum):
    """What one result is about. The values name a home's folders and Dagster's jobs."""

    GAME = "games"
    SEASON = "seasons"
    HOME = "league"


class Source(NamedTuple):
    """What a stage takes from outside its inputs, and a digest that changes whenever that does."""

    digest: Any
    content: Any = None


@dataclass(frozen=True)
class Machine:
    """What stages run on."""

    map_jobs: MapJobs = map
    device: Callable[[], str] = lambda: "cpu"
    hold_device: Callable[[], AbstractContextManager[str]] = lambda: nullcontext("cpu")


@dataclass(frozen=True, eq=False, kw_only=True)
class Stage:
    build: Callable[["Task"], Facts]
    branch: str
    grain: Grain
    version: int
    """Raise it when a change to the code changes the results."""
    inputs: tuple["Stage", ...] = ()
    settings: tuple[str, ...] = ()
    """Whole sections such as "graphs", or single names such as "shooters.seed"."""
    tables: tuple[Table, ...] = ()
    """Those of the warehouse that it adds rows to."""
    checks: Mapping[str, str] = field(default_factory=dict)
    """What each check holds. They fail on its `faults`."""
    usable_check: str | None = None
    """The check that fails while this stage, or one before it, turns input down."""
    page: str | None = None
    """The name of its page among the home's reports, with `{key}` for the season or game."""
    source: Callable[["Progress", str], Source | None] | None = None
    """None from it leaves the stored result as it is."""
    is_intact: Callable[[Home, Output], bool] = lambda *_: True
    """Whether what it keeps outside its result's folder is there. If not, it has no result."""
    reads_facts: bool = False
    """It reads what its inputs say, those of rejected games too, and not only their files."""
    after: tuple["Stage", ...] = ()
    """Stages that should go first, although it can do without them."""
    closes_run: bool = False
    """It ends every run of `catch_up`, whichever branches were chosen and whatever failed."""
    retrains: bool = False
    """A run that is asked to retrain builds it, fresh or not."""
    preview: Callable[[Home, Settings, str], pd.DataFrame] | None = None
    """Rows for Dagster to show, in place of the first of its first table."""
    grace_s: float = GRACE_S
    """How long a replaced result stays for its readers."""
    kinds: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.build.__name__

    @property
    def parents(self) -> tuple["Stage", ...]:
        return self.inputs + self.after

    @property
    def reads_data(self) -> bool:
        """Whether it takes a game or a season from a data folder."""
        return self.source is not None and self.grain != Grain.HOME

    @property
    def lock(self) -> str:
        """Stages that go back to the same input take turns, and no others."""
        first = self.lineage[0]
        return first.grain if first.reads_data else self.name

    @cached_property
    def lineage(self) -> list["Stage"]:
        """All that it draws on, each after its own inputs, and then itself."""
        earlier = (stage for parent in self.inputs for stage in parent.lineage)
        return [*dict.fromkeys(earlier), self]

    def store(self, home: Home, key: str = WHOLE_HOME) -> Store:
        return Store(home.folder_of(self.grain, key) / self.name, self.grace_s)

    def page_path(self, home: Home, key: str) -> Path | None:
        return home.reports / self.page.format(key=key) if self.page else None

    def __reduce__(self) -> tuple:
        """Workers import a stage by its name."""
        return pkgutil.resolve_name, (f"{self.build.__module__}:{self.name}",)

    def __repr__(self) -> str:
        return self.name


STAGES: dict[str, Stage] = {}


def stage(**declared: Any) -> Callable[[Callable[["Task"], Facts]], Stage]:
    """Make a function a stage of the pipeline. Its docstring describes the asset."""

    def declare(build: Callable[["Task"], Facts]) -> Stage:
        STAGES[build.__name__] = Stage(build=build, **declared)
        return STAGES[build.__name__]

    return declare


@dataclass(frozen=True)
class Task:
    """One stage's work on one game, one season or the home."""

    home: Home
    settings: Settings
    key: str
    fingerprint: str
    inputs: dict[Stage, dict[str, Output]]
    """Each input's results by key. Only a stage of the home gets more than one."""
    source: Any
    previous: Output | None
    """The result that this one will replace."""
    machine: Machine = Machine()
    redo: bool = False
    retrain: bool = False
    folder: Path = Path()

    @property
    def page(self) -> Path:
        return self.folder / PAGE_FILE

    def input(self, stage: Stage) -> Output:
        [output] = self.inputs[stage].values()
        return output

    def read(self, table: Table) -> pd.DataFrame:
        """All the rows that the inputs hold of a table."""
        [stage] = (stage for stage in self.inputs if table in stage.tables)
        return table.read(*table.among(output.folder for output in self.inputs[stage].values()))

    def write(self, table: Table, rows: pd.DataFrame) -> None:
        table.write(self.folder, rows)
