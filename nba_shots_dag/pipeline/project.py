"""What a run works on: a home, a data folder and settings."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.stage import STAGES, Grain, Stage
from nba_shots_dag.settings import Settings, read_settings
from nba_shots_dag.simulation.marker import is_simulated
from nba_shots_dag.storage.catalog import Catalog, read_catalog
from nba_shots_dag.storage.migration import migrate
from nba_shots_dag.storage.mlflow_store import relocate
from nba_shots_dag.storage.origins import Holdings, record_holdings, require_input, survey
from nba_shots_dag.storage.starting_model import keep_starting_model, model_to_start_from

DATA_VARIABLE = "NBA_SHOTS_DATA"


@dataclass(frozen=True)
class Project:
    home: Home
    data: Path
    settings: Settings
    redo: Collection[str] = ()
    """Stages to build again, fresh or not."""
    retrain: bool = False
    start_from: Home | None = None
    """The home whose champion this one's trainings begin with from now on."""
    _catalogs: dict[Path, Catalog] = field(default_factory=dict, compare=False, repr=False)

    def catalog(self, folder: Path | None = None) -> Catalog:
        """What the data folder, or another, held when it was first asked for."""
        folder = folder or self.data
        if folder not in self._catalogs:
            self._catalogs[folder] = read_catalog(self.home, folder)
        return self._catalogs[folder]

    def forces(self, stage: Stage) -> bool:
        return stage.name in self.redo or (self.retrain and stage.retrains)

    def begin(self) -> list[str]:
        """Make the data folder and the settings the home's own, and say what that changed."""
        home = self.home
        home.create()
        require_input(self.data, self.catalog())
        simulated = is_simulated(self.data)
        start = model_to_start_from(self.start_from, home, simulated) if self.start_from else None
        with home.lock():
            last_data, used = home.data, home.noted("settings")
            before = last_settings(home) if used is None else Settings().with_changes(used)
            home.remember(self.data, simulated)
            is_new_start = start is not None and keep_starting_model(home, start)
            self.settings.save(home.settings_file)
            home.note(settings=self.settings.lasting)
        migrate(home)
        relocate(home)
        moved = [f"data folder: {last_data} → {self.data}"] * (last_data not in (None, self.data))
        started = [f"training starts from {start and start.folder}"] * is_new_start
        return [*moved, *started, *self.settings.changes_from(before)]

    def survey(self, grain: Grain) -> Holdings:
        return survey(self.home, self.data, self.catalog(), grain)

    def adopt(self, grain: Grain) -> Holdings:
        """Take in the folder's games or seasons, and drop those that left it. Hold their lock."""
        holdings = self.survey(grain)
        for key in holdings.removed:
            for stage in STAGES.values():
                if stage.grain == grain and (page := stage.page_path(self.home, key)):
                    page.unlink(missing_ok=True)
            shutil.rmtree(self.home.folder_of(grain, key), ignore_errors=True)
        record_holdings(self.home, grain, holdings)
        return holdings


def data_folder(home: Home, named: Path | None) -> Path:
    """The one named, or else that of the home's last run."""
    home.check_format()
    data = named or home.data
    if data is None:
        raise InputError(
            home.root,
            "this home has no data folder yet",
            f"Name one with `nba-shots run DATA`, `nba-shots ui --data DATA` or {DATA_VARIABLE}",
        )
    data = data.expanduser().resolve()
    if not data.is_dir():
        raise InputError(data, "there is no such folder", "Name the folder that holds the games")
    if data == home.root:
        raise InputError(data, "the data folder is also the home", "Name another --home")
    return data


def last_settings(home: Home) -> Settings:
    home.check_format()
    return read_settings(home.settings_file) if home.settings_file.exists() else Settings()
