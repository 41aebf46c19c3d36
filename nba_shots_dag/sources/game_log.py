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
RIVAL_COLUMN = {"rival_p_make": "float64"}
SHOOTING_FOUL_COLUMNS = EVENT_COLUMNS | dict.fromkeys(
    ["fouler_id", "fouler_team_id", "drawn_by_id", "drawn_by_team_id"], "Int64"
)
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
    shooting_fouls: pd.DataFrame | None
    events: pd.DataFrame | None
    doubts: list[str]
    releases: pd.DataFrame | None = None
    """`event_id` and `release_unix_ms`, if given. A fouled miss stands under its foul's event."""
    given: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """By name, the provider's own findings that stages take in place of our detectors'."""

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
        rival = RIVAL_COLUMN if "rival_p_make" in attempts else {}
        return cls(
            in_order_of_play(attempts, game_id, ATTEMPT_COLUMNS | rival),
            in_order_of_play(shooting_fouls_in(table), game_id, SHOOTING_FOUL_COLUMNS),
            table,
            score_doubts(events, competition),
            releases,
            given or {},
        )


def attempts_in(events: pd.DataFrame) -> pd.DataFrame:
    shots = events[events["kind"] == "shot"]
    facts = shots[[*_WHEN, "team_id", "made", "points", "action_type", "description"]]
    return facts.assign(
        shooter_id=shots["player_id"],
        shooter_name=shots["player_name"],
        assisted=shots["detail"].isin(["assisted"]),
        blocked=shots["detail"].isin(["blocked"]),
    )


def shooting_fouls_in(events: pd.DataFrame) -> pd.DataFrame:
    names = {
        "player_id": "fouler_id",
        "team_id": "fouler_team_id",
        "other_player_id": "drawn_by_id",
        "other_team_id": "drawn_by_team_id",
    }
    fouls = events[events["detail"].isin(["shooting"])]
    return fouls[[*_WHEN, *names]].rename(columns=names)


def in_order_of_play(events: pd.DataFrame, game_id: str, columns: dict[str, str]) -> pd.DataFrame:
    """Event numbers are not always in time order, so they only break ties."""
    ordered = events.sort_values(
        ["period", "logged_clock", "event_id"], ascending=[True, False, True]
    )
    distinct = ordered.drop_duplicates("event_id", ignore_index=True)
    return distinct.assign(game_id=game_id).reindex(columns=list(columns)).astype(columns)
