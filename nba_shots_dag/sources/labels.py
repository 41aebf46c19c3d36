"""What the scorer logged about each game, from the play-by-play, the shot chart or both."""

import hashlib
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.columns import GAME_ID_LENGTH
from nba_shots_dag.sources.play_by_play import PlayByPlay, read_play_by_play
from nba_shots_dag.sources.shot_chart import ShotChart
from nba_shots_dag.sources.tables import table_files

EVENT_COLUMNS = {
    "game_id": "str",
    "event_id": "int64",
    "period": "int64",
    "logged_clock": "float64",
}
ATTEMPT_COLUMNS = EVENT_COLUMNS | {
    "shooter_id": "int64",
    "shooter_name": "string",
    "team_id": "int64",
    "made": "bool",
    "points": "int64",
    "action_type": "string",
    "description": "string",
    "assisted": "boolean",
    "blocked": "boolean",
    "chart_x_ft": "float64",
    "chart_y_ft": "float64",
}
SHOOTING_FOUL_COLUMNS = EVENT_COLUMNS | dict.fromkeys(
    ["fouler_id", "fouler_team_id", "drawn_by_id", "drawn_by_team_id"], "Int64"
)


class LabelSource:
    """The labels in a data folder's `events/` and `shots/`, as they stand when first asked for.

    `logged_clock` is in seconds left in the period. `chart_x_ft` and `chart_y_ft` are in the
    half-court frame, and NaN without a shot chart. `description`, `assisted` and `blocked` are
    missing without play-by-play, and only a make can be assisted.
    """

    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder
        self._last_read: dict[str, list[PlayByPlay]] = {}

    def attempts(self, game_id: str) -> pd.DataFrame:
        """One row per field-goal attempt, in order of play; InputError if none is known."""
        facts = ["shooter_id", "made", "points"]
        logs = {events.path: events.attempts for events in self._play_by_plays(game_id)}
        charts = {chart.path: chart.attempts(game_id) for chart in self._charts_of(game_id)}
        logged, charted = _one_row_per_event(logs, facts), _one_row_per_event(charts, facts)
        if logged is not None and not logged.empty:
            attempts = logged if charted is None else _merge(logged, charted)
        elif charted is not None:
            self._require_misses(game_id)
            attempts = charted
        else:
            raise InputError(
                self.data_folder,
                f"neither a play-by-play nor a shot chart lists a shot of game {game_id}",
                f"Add events/{game_id}.csv, or a shot chart with this game under shots/",
            )
        return _in_order_of_play(attempts, game_id, ATTEMPT_COLUMNS)

    def shooting_fouls(self, game_id: str) -> pd.DataFrame | None:
        """One row per shooting foul, in order of play; None without play-by-play."""
        files = {events.path: events.shooting_fouls for events in self._play_by_plays(game_id)}
        fouls = _one_row_per_event(files, ["fouler_id"])
        return None if fouls is None else _in_order_of_play(fouls, game_id, SHOOTING_FOUL_COLUMNS)

    def kinds(self, game_id: str) -> tuple[bool, bool]:
        """Whether the game has a play-by-play, and whether it has a shot chart."""
        charts = [] if isinstance(self._charts, InputError) else self._charts_of(game_id)
        return game_id in self._event_files, bool(charts)

    def fingerprint(self, game_id: str) -> str:
        """Changes with this game's play-by-play files and its shot chart rows. Never raises."""
        digest = hashlib.sha256()
        try:
            for path in self._event_files.get(game_id, []):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
            for chart in self._charts_of(game_id):
                digest.update(chart.digest(game_id))
        except (InputError, OSError) as fault:
            digest.update(str(fault).encode(errors="replace"))
        return digest.hexdigest()

    @cached_property
    def _event_files(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for path in table_files(self.data_folder / "events"):
            for number in re.findall(r"[0-9]{8,}", path.stem):
                files[number.zfill(GAME_ID_LENGTH)].append(path)
        return files

    @cached_property
    def _charts(self) -> list[ShotChart] | InputError:
        """A fault is kept too, so that a broken chart is not parsed again for every game."""
        try:
            return [ShotChart(path) for path in table_files(self.data_folder / "shots")]
        except InputError as fault:
            return fault

    def _charts_of(self, game_id: str) -> list[ShotChart]:
        if isinstance(self._charts, InputError):
            raise self._charts.with_traceback(None)
        charts = [chart for chart in self._charts if game_id in chart]
        return [chart for chart in charts if not chart.is_retimed] or charts

    def _play_by_plays(self, game_id: str) -> list[PlayByPlay]:
        """The last game's are kept, since its attempts and its fouls are asked for together."""
        if game_id not in self._last_read:
            read = (read_play_by_play(path, game_id) for path in self._event_files.get(game_id, []))
            self._last_read = {game_id: [events for events in read if events]}
        return self._last_read[game_id]

    def _require_misses(self, game_id: str) -> None:
        charts = self._charts_of(game_id)
        if all(chart.has_only_makes for chart in charts):
            raise InputError(
                charts[0].path,
                "this shot chart lists made shots only",
                "Ask stats.nba.com for it again with ContextMeasure=FGA, or add play-by-play",
            )


def _one_row_per_event(files: dict[Path, pd.DataFrame], facts: list[str]) -> pd.DataFrame | None:
    """Pool the files' events, dropping repeats and refusing those that differ in `facts`."""
    pooled = None
    for path, events in files.items():
        pooled = pd.concat([pooled, events]).drop_duplicates(["event_id", "period", *facts])
        repeats = pooled["event_id"][pooled["event_id"].duplicated()]
        if not repeats.empty:
            raise InputError(
                path,
                f"{events.index.name} {repeats.index[0]} contradicts another row about event "
                f"{repeats.iloc[0]} of the same game, in {' or '.join(p.name for p in files)}",
                "Delete the wrong row, or the older file",
            )
    return pooled


def _merge(logged: pd.DataFrame, charted: pd.DataFrame) -> pd.DataFrame:
    """The play-by-play decides; the chart adds spots, fuller names and attempts that it lacks."""
    same_shot = ["event_id", "period", "shooter_id"]
    added = ["shooter_name", "action_type", "chart_x_ft", "chart_y_ft"]
    merged = logged.merge(charted[same_shot + added], "left", same_shot, suffixes=("_logged", ""))
    for name in ("shooter_name", "action_type"):
        merged[name] = merged[name].fillna(merged[f"{name}_logged"].astype("string"))

    # A scorer's correction can renumber an attempt, which must not then count twice.
    same_moment = ["period", "logged_clock", "shooter_id"]
    is_renumbered = pd.MultiIndex.from_frame(charted[same_moment]).isin(
        pd.MultiIndex.from_frame(logged[same_moment] // 1)
    )
    unlogged = charted[~charted["event_id"].isin(logged["event_id"]) & ~is_renumbered]
    return merged if unlogged.empty else pd.concat([merged, unlogged], ignore_index=True)


def _in_order_of_play(events: pd.DataFrame, game_id: str, columns: dict[str, str]) -> pd.DataFrame:
    """Event numbers are not always in time order, so they only break ties."""
    ordered = events.sort_values(
        ["period", "logged_clock", "event_id"], ascending=[True, False, True], ignore_index=True
    )
    return ordered.assign(game_id=game_id).reindex(columns=list(columns)).astype(columns)
