"""The NBA's play-by-play and shot charts in a data folder, read without a home."""

import logging
from functools import cached_property
from pathlib import Path

import pandas as pd

from nba_shots_dag.sources.folder import data_files, examine
from nba_shots_dag.sources.game_log import GameLog
from nba_shots_dag.sources.nba.labels import GameLabels, labels_by_game
from nba_shots_dag.sources.provider import Found

log = logging.getLogger(__name__)


class LabelSource:
    """The labels anywhere in a data folder, which is looked through when first asked."""

    def __init__(self, data_folder: Path) -> None:
        self.data_folder = Path(data_folder)
        self._last_read: dict[str, GameLog] = {}

    def read(self, game_id: str) -> GameLog:
        """Everything about one game; InputError if no attempt is known. Doubts are logged too."""
        if game_id not in self._last_read:
            self._last_read = {game_id: self._labels(game_id).read_log()}
            for doubt in self._last_read[game_id].doubts:
                log.warning("Game %s: %s.", game_id, doubt)
        return self._last_read[game_id]

    def attempts(self, game_id: str) -> pd.DataFrame:
        """One row per field-goal attempt, in order of play."""
        return self.read(game_id).attempts.copy()

    def shooting_fouls(self, game_id: str) -> pd.DataFrame | None:
        """One row per shooting foul, in order of play; None without play-by-play."""
        return self.read(game_id).shooting_fouls if self._labels(game_id).has_play_by_play else None

    def fingerprint(self, game_id: str) -> str:
        """Changes with this game's play-by-play and shot chart rows."""
        return self._labels(game_id).digest

    @property
    def unused(self) -> dict[str, str]:
        """For each file that could not be read as labels, the cause and the fix."""
        return {found.name: "{}. {}.".format(*found.fault) for found in self._files if found.fault}

    def _labels(self, game_id: str) -> GameLabels:
        return self._games.get(game_id) or GameLabels(game_id, self.data_folder)

    @cached_property
    def _files(self) -> list[Found]:
        data = self.data_folder
        return [f for path in data_files(data) for f in examine(data, path, labels_only=True)]

    @cached_property
    def _games(self) -> dict[str, GameLabels]:
        return labels_by_game(self.data_folder, self._files)
