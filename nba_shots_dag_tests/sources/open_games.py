"""One small simulated FIBA game in the open table format, to copy and change."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.competition import FIBA
from nba_shots_dag.home import Home
from nba_shots_dag.storage.catalog import read_catalog

LEAGUE = FIBA.for_league("Liga")
GAME = "sim-liga-fiba-001"


@dataclass(frozen=True)
class OpenGame:
    data: Path
    truth: pd.DataFrame

    @property
    def folder(self):
        return self.data / GAME

    def table(self, name):
        return pd.read_parquet(self.folder / f"{name}.parquet")

    def change(self, name, how):
        how(self.table(name)).to_parquet(self.folder / f"{name}.parquet")

    def state(self, **lines):
        """Each value is TOML. None removes the line."""
        text = (self.folder / "game.toml").read_text()
        for key, value in lines.items():
            text = re.sub(f"(?m)^{key} = .*\n", "", text) + (f"{key} = {value}\n" if value else "")
        (self.folder / "game.toml").write_text(text)

    def give_releases(self):
        stamps = self.truth.set_index("event_id")["release_unix_ms"]
        self.change("shots", lambda s: s.assign(release_unix_ms=s["event_id"].map(stamps)))

    def catalog(self):
        return read_catalog(Home(self.data.parent / "home"), self.data)

    def read(self):
        [[files]] = self.catalog().games.values()
        return files.read_tracking(), files.read_log()

    def copy(self, data):
        return OpenGame(shutil.copytree(self.data, data), self.truth)
