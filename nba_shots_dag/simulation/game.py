"""One simulated game: what happened on the court, and the truth about every shot."""

import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.shots import court
from nba_shots_dag.simulation.ball import PASSER, Ball, move_ball
from nba_shots_dag.simulation.movement import run_plays
from nba_shots_dag.simulation.outcomes import Shots, take_shots
from nba_shots_dag.simulation.plays import AFTER_S, BEFORE_S, Plays
from nba_shots_dag.simulation.shot_kinds import BY_KIND, KIND_NAMES
from nba_shots_dag.sources.action_types import ACTION_TYPES

WHISTLE_AFTER_S = 0.3
CUT_MS = 15_000
EVENTS_PER_SHOT = 5  # The shot, a rebound or a foul, and up to three free throws.
LATE_ENTRY_SHARE = 0.01


@dataclass(frozen=True)
class Game:
    """Arrays are [play, frame]; `paths` adds the place. `shots` includes the fouled misses."""

    game_id: str
    date: datetime.date
    plays: Plays
    time_s: np.ndarray
    unix_ms: np.ndarray
    game_clock: np.ndarray
    shot_clock: np.ndarray
    paths: np.ndarray
    ball: Ball
    shots: pd.DataFrame


def play_game(
    game_id: str, date: datetime.date, plays: Plays, frame_rate_hz: float, rng: np.random.Generator
) -> Game:
    frames = np.arange(-int(BEFORE_S * frame_rate_hz), int(AFTER_S * frame_rate_hz) + 1)
    time_s = frames / frame_rate_hz
    paths = run_plays(plays, time_s, rng)
    rounds = take_shots(plays, paths, time_s, rng)
    ball = move_ball(plays, paths, time_s, rounds, rng)

    whistle_s = np.full(len(plays), np.inf)
    for shots in rounds:
        whistle_s[shots.play[shots.fouled]] = shots.release_s[shots.fouled] + WHISTLE_AFTER_S
    running_s = np.minimum(time_s, whistle_s[:, np.newaxis])
    game_clock = (plays.release_clock[:, np.newaxis] - running_s).round(2)
    shot_clock = _shot_clock(plays, rounds[0], running_s)
    unix_ms = _time_stamps(date, plays, time_s)

    facts = [_facts(plays, shots, unix_ms, game_clock) for shots in rounds]
    table = pd.DataFrame({name: np.concatenate([f[name] for f in facts]) for name in facts[0]})
    table = table.sort_values("release_unix_ms", ignore_index=True)
    table.insert(0, "game_id", game_id)
    table.insert(1, "event_id", _event_numbers(table["play"], rng))
    table["logged_clock"] = _logged_clocks(table, game_clock[:, -1], rng)
    return Game(game_id, date, plays, time_s, unix_ms, game_clock, shot_clock, paths, ball, table)


def _shot_clock(plays: Plays, first: Shots, running_s: np.ndarray) -> np.ndarray:
    """Runs down until the ball reaches the rim, then starts again."""
    reset_s = (first.release_s + first.flight_s)[:, np.newaxis]
    left_s = plays.release_shot_clock[:, np.newaxis] - running_s
    return np.where(running_s < reset_s, left_s, 24 - (running_s - reset_s)).round(2)


def _time_stamps(date: datetime.date, plays: Plays, time_s: np.ndarray) -> np.ndarray:
    tip_off = datetime.datetime.combine(date, datetime.time(23), datetime.UTC)
    elapsed_s = 900 * plays.period - plays.release_clock
    release_ms = (tip_off.timestamp() + elapsed_s).round() * 1000 + CUT_MS * np.arange(len(plays))
    return (release_ms[:, np.newaxis] + time_s * 1000).round().astype(np.int64)


def _facts(
    plays: Plays, shots: Shots, unix_ms: np.ndarray, game_clock: np.ndarray
) -> dict[str, np.ndarray]:
    play, spot = shots.play, shots.spot
    player_ids = plays.of_players("player_ids")
    team_ids = np.array([team.team_id for team in plays.teams])
    is_three = (abs(spot) >= court.THREE_POINT_RADIUS_FT) | (
        abs(spot.imag) >= court.CORNER_THREE_FT
    )
    action_code = BY_KIND["action_code"][shots.kind]
    return {
        "play": play,
        "frame": shots.frame,
        "period": plays.period[play],
        "release_unix_ms": unix_ms[play, shots.frame],
        "release_clock": game_clock[play, shots.frame],
        "basket": plays.basket[play],
        "shooter_id": player_ids[play, shots.shooter],
        "team_id": team_ids[plays.attacking[play]],
        "opponent_id": team_ids[1 - plays.attacking[play]],
        "passer_id": player_ids[play, PASSER],
        "defender_id": player_ids[play, shots.defender],
        "rebounder_id": player_ids[play, shots.rebounder],
        "kind": KIND_NAMES[shots.kind],
        "action_code": action_code,
        "action_type": np.array([ACTION_TYPES[code] for code in action_code], dtype=str),
        "x_ft": spot.real,
        "y_ft": spot.imag,
        "shot_distance_ft": abs(spot),
        "closest_defender_ft": shots.closest_defender_ft,
        "shooter_speed_ft_s": shots.shooter_speed_ft_s,
        "skill": plays.of_players("skill")[play, shots.shooter],
        "p_situation": shots.p_situation,
        "p_make": shots.p_make,
        "made": shots.made,
        "points": 2 + is_three,
        "assisted": shots.made & BY_KIND["off_a_pass"][shots.kind],
        "blocked": shots.blocked,
        "fouled": shots.fouled,
        "logged": shots.made | ~shots.fouled,
    }


def _event_numbers(play: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """Rising, with gaps, but for the few shots that the scorer enters after the game."""
    # Only numbers order two shots that are logged in the same second, as a tip may be.
    entered_late = (rng.random(len(play)) < LATE_ENTRY_SHARE) & ~play.duplicated(keep=False)
    rank = np.argsort(entered_late.to_numpy(), kind="stable").argsort()
    return 2 + (EVENTS_PER_SHOT + 1) * rank + rng.integers(0, 2, len(play))


def _logged_clocks(
    shots: pd.DataFrame, last_clock: np.ndarray, rng: np.random.Generator
) -> pd.Series:
    """Whole seconds, late by the scorer's reaction, but never out of order or past a whistle."""
    lag_s = rng.normal(2.0, 0.9, len(shots)).clip(0.3, 3.4)
    clock = np.floor(np.maximum(shots["release_clock"] - lag_s, last_clock[shots["play"]]))
    return clock[::-1].groupby(shots["play"]).cummax()
