"""What the scorer logged about one game, in the same shape whoever provides it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from nba_shots_dag.basketball.competition import Competition
from nba_shots_dag.basketball.events import Event, score_doubts, to_frame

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
_IN_A_FOUL = {
    "player_id": "fouler_id",
    "team_id": "fouler_team_id",
    "other_player_id": "drawn_by_id",
    "other_team_id": "drawn_by_team_id",
}
NO_PLAY_BY_PLAY = "there is no play-by-play, so no assists, fouls or possessions"
# In three seasons, those who never missed in a game made 21 shots between them at most, and those
# who never scored missed 24.
MOST_OF_ONE_OUTCOME = 30
_WHEN = ["event_id", "period", "logged_clock"]


@dataclass(frozen=True)
class GameLog:
    """What the scorer logged about one game, and what is doubtful about it.

    `attempts` has one row per field-goal attempt, in order of play. `logged_clock` is in seconds
    left in the period. `chart_x_ft` and `chart_y_ft` are in the half-court frame, and NaN without a
    shot chart. `description`, `assisted` and `blocked` are missing without play-by-play, as are
    `shooting_fouls` and `events`. Only a make can be assisted. A provider with a shot quality of
    its own adds the column `rival_p_make`.
    """

    attempts: pd.DataFrame
    events: pd.DataFrame | None
    doubts: list[str]
    releases: pd.DataFrame | None = None
    """`event_id` and `release_unix_ms`, if given. A fouled miss stands under its foul's event."""
    given: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """By name, the provider's own findings that stages take in place of our detectors'."""

    @property
    def shooting_fouls(self) -> pd.DataFrame | None:
        if self.events is None:
            return None
        fouls = self.events[self.events["detail"].isin(["shooting"])].rename(columns=_IN_A_FOUL)
        return _in_order(fouls, EVENT_COLUMNS | dict.fromkeys(_IN_A_FOUL.values(), "Int64"))

    @classmethod
    def of(
        cls,
        game_id: str,
        events: Sequence[Event],
        competition: Competition,
        extras: pd.DataFrame | None = None,
        releases: pd.DataFrame | None = None,
        given: Mapping[str, pd.DataFrame] | None = None,
    ) -> Self:
        """From all `events` in order of play. `extras` adds columns to attempts, by `event_id`."""
        table = to_frame(game_id, events)
        attempts = attempts_in(table)
        if extras is not None:
            attempts = attempts.merge(extras, how="left", on="event_id")
        doubts = score_doubts(events, competition)
        return cls(as_attempts(attempts, game_id), table, doubts, releases, given or {})


def attempts_in(events: pd.DataFrame) -> pd.DataFrame:
    shots = events[events["kind"] == "shot"]
    facts = shots[[*_WHEN, "team_id", "made", "points", "action_type", "description"]]
    return facts.assign(
        shooter_id=shots["player_id"],
        shooter_name=shots["player_name"],
        assisted=shots["detail"].isin(["assisted"]),
        blocked=shots["detail"].isin(["blocked"]),
    )


def as_attempts(rows: pd.DataFrame, game_id: str) -> pd.DataFrame:
    """With the order, the columns and the types of `GameLog.attempts`."""
    has_rival = "rival_p_make" in rows and rows["rival_p_make"].notna().any()
    rival = {"rival_p_make": "float64"} if has_rival else {}
    return _in_order(rows.assign(game_id=game_id), ATTEMPT_COLUMNS | rival)


def _in_order(events: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    """Event numbers are not always in time order, so they only break ties."""
    ordered = events.sort_values(
        ["period", "logged_clock", "event_id"], ascending=[True, False, True]
    )
    distinct = ordered.drop_duplicates("event_id", ignore_index=True)
    return distinct.reindex(columns=list(columns)).astype(columns)
