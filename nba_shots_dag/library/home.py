"""A home, opened from Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.shots import game_named
from nba_shots_dag.basketball.frames import to_frames
from nba_shots_dag.home import Home, default_home
from nba_shots_dag.possessions.tie import NO_POSSESSION, tie_frames
from nba_shots_dag.possessions.touches import handlers_at
from nba_shots_dag.storage.games import load_tracking
from nba_shots_dag.warehouse.reader import Warehouse


def open_home(folder: Path | str | None = None) -> "OpenHome":
    """The home that a run has filled: `folder`, else that of the command."""
    home = Home(Path(folder or default_home()))
    Warehouse(home).close()  # A mistyped folder is better told now.
    return OpenHome(home)


@dataclass(frozen=True)
class OpenHome:
    """It only reads, holds nothing open, and sees the results of the latest run at each call."""

    home: Home

    def sql(self, query: str, **parameters: Any) -> pd.DataFrame:
        """The result of a DuckDB query on the warehouse. It may name `parameters` as `$name`."""
        with Warehouse(self.home) as warehouse:
            return warehouse.table(query, **parameters)

    def frames(self, game_id: str) -> pd.DataFrame:
        """One row a frame and entity, as in the open table format, with these columns more:

        game_id         the game's own id
        possession_id   missing without a play-by-play
        has_ball        true for the player who holds or dribbles it
        basket          the one that this player attacks: 0 near x = 0, or 1

        `possession_id` and `has_ball` are worked out from later frames too.
        """
        with Warehouse(self.home) as warehouse:
            game = {"game": game_named(warehouse, str(game_id))}
            if not warehouse.rows("FROM games WHERE game_id = $game AND status = 'ok'", **game):
                raise NotFoundError(f"Game {game_id} is not among this home's usable `games`.")
            possessions, touches = (
                warehouse.table(f"FROM {table} WHERE game_id = $game", **game)
                for table in ("possessions", "touches")
            )
        tracking = load_tracking(self.home, game["game"])
        tie, rows = tie_frames(tracking, possessions), to_frames(tracking)
        frame = np.searchsorted(tracking.unix_ms, rows["unix_ms"])
        is_away = (rows["team_id"] == tracking.away.team_id).astype("Int8")
        possession_id = pd.Series(tie.possession_id[frame], dtype="Int32")
        handler_id = handlers_at(touches, tracking.unix_ms)[frame]
        rows.insert(0, "game_id", tracking.game_id)
        return rows.assign(
            possession_id=possession_id.mask(possession_id == NO_POSSESSION),
            has_ball=(rows["player_id"] == handler_id).to_numpy(bool, na_value=False),
            basket=is_away ^ tie.home_basket[frame],
        )

    def predict(self, scenes: pd.DataFrame, competition: str | None = None) -> pd.DataFrame:
        """The champion's chances for a shot from the last frame of `scenes`, a row a scene.

        The rows are like those of `frames`. A column `scene` tells several apart. The shooter is
        the last player with `has_ball`. Give the seconds that lead up to the shot: a lone frame is
        read as everyone standing still. A game of this home is scored by the fold that left it out.
        `competition` is needed only for other rows, and only if the home holds several.
        """
        from nba_shots_dag.library.scenes import predict_scenes

        with Warehouse(self.home) as warehouse:
            return predict_scenes(warehouse, scenes, competition)

    def compare(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Your `game_id, event_id, p_make` against each stored model, on the same sound shots.

        `gain` is by how much your Brier score is lower. Its 95% interval comes from resampling
        games. The test is fair only if you, too, predicted each game without training on it.
        """
        from nba_shots_dag.library.comparison import compare_predictions

        with Warehouse(self.home) as warehouse:
            return compare_predictions(warehouse, predictions)
