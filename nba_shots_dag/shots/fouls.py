"""Shooting fouls: which were and-ones, and the misses that the others kept out of the log."""

from functools import partial
from itertools import takewhile
from typing import NamedTuple

import pandas as pd

from nba_shots_dag.basketball.events import Event, from_frame
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.given import with_given
from nba_shots_dag.shots.plausibility import doubts_of_a_fouled_miss

# A foul's basket and free throws are logged at its clock, or all but.
_SAME_WHISTLE_S = 2.0
_MISS_COLUMNS = {
    **dict.fromkeys(("event_id", "period", "shooter_id", "team_id"), "int64"),
    **dict.fromkeys(("points", "free_throws_made", "fouler_id"), "Int64"),
    **dict.fromkeys(("shooter_name", "description"), "string"),
    "logged_clock": "float64",
}


class ShootingFouls(NamedTuple):
    and_ones: dict[int, int]
    """The free throws made, by the event id of the basket."""
    misses: pd.DataFrame
    """Attempts as a log would have them, each under its foul's event id."""


def read_shooting_fouls(events: pd.DataFrame) -> ShootingFouls:
    """A shooting foul earns one free throw after a basket, and two or three after a miss."""
    log, and_ones, misses = from_frame(events), {}, []
    names = {event.player_id: event.player_name for event in log if event.player_name}
    for place, foul in enumerate(log):
        if foul.detail != "shooting":
            continue
        before, after = _at_the_whistle(foul, log[:place][::-1]), _at_the_whistle(foul, log[place:])
        trip = _first_trip(after) or _first_trip(before[::-1])
        made = sum(bool(throw.made) for throw in trip)
        baskets = [event for event in before + after if event.kind == "shot" and event.made]
        if trip and trip[0].free_throws_left:
            # Not every log names the fouled player, and a team-mate shoots for one who is hurt.
            shooter_id = foul.other_player_id or trip[0].player_id
            misses.append(
                foul._asdict()
                | {"shooter_id": shooter_id, "shooter_name": names.get(shooter_id)}
                | {"team_id": trip[0].team_id, "fouler_id": foul.player_id}
                | {"points": 1 + trip[0].free_throws_left, "free_throws_made": made}
            )
        elif baskets:
            and_ones[baskets[0].event_id] = made
    table = pd.DataFrame(misses, columns=list(_MISS_COLUMNS), dtype=object)
    table = table.dropna(subset=["shooter_id", "team_id"]).drop_duplicates("event_id")
    return ShootingFouls(and_ones, table.astype(_MISS_COLUMNS).assign(made=False))


def _at_the_whistle(foul: Event, events: list[Event]) -> list[Event]:
    """The fouled team's share of `events`, for as long as they keep to the foul's clock."""

    def same_clock(event: Event) -> bool:
        apart_s = abs(event.logged_clock - foul.logged_clock)
        return event.period == foul.period and apart_s <= _SAME_WHISTLE_S

    return [event for event in takewhile(same_clock, events) if event.team_id != foul.team_id]


def _first_trip(events: list[Event]) -> list[Event]:
    """The first run of ordinary free throws that counts down: 1 of 2, then 2 of 2."""
    trip: list[Event] = []
    for throw in (event for event in events if event.kind == "free_throw" and not event.detail):
        if trip and (throw.free_throws_left or 0) >= (trip[-1].free_throws_left or 0):
            break
        trip.append(throw)
    return trip


def add_fouls(
    tracking: Tracking,
    shots: pd.DataFrame,
    events: pd.DataFrame,
    releases: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The corrected `shots` with their and-ones marked, and the fouled misses, corrected alike.

    The logged shots keep their releases. `events` is empty for a game without play-by-play.
    """
    and_ones, misses = read_shooting_fouls(events)
    made = shots["event_id"].map(and_ones)
    marks = pd.DataFrame({"fouled": made.notna(), "free_throws_made": made.fillna(0)})
    marks = marks.astype({"fouled": "boolean", "free_throws_made": "Int64"})
    weigh = partial(doubts_of_a_fouled_miss, logged=shots.dropna(subset="release_unix_ms"))
    return (
        shots.join(marks if len(events) else marks[:0]),
        correct_shots(
            tracking, with_given(misses, releases).assign(game_id=tracking.game_id), weigh
        ),
    )
