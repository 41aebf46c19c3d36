"""What becomes of each shot: its true chance, the draw, and who gets the ball next."""

from dataclasses import dataclass

import numpy as np

from nba_shots_dag.simulation.movement import scatter, send
from nba_shots_dag.simulation.plays import Plays
from nba_shots_dag.simulation.shot_kinds import BY_KIND, DUNK, PUTBACK, TIP, make_probability

FOULED_MISS_SHARE, AND_ONE_SHARE, FOLLOW_UP_SHARE = 0.06, 0.05, 0.12
BLOCK_AFTER_S, BOUNCE_S, PUTBACK_GATHER_S = 0.14, 0.9, 0.7


@dataclass(frozen=True)
class Shots:
    """One entry per shot, and at most one shot per play. Players are places in the play."""

    play: np.ndarray
    frame: np.ndarray
    release_s: np.ndarray
    kind: np.ndarray
    shooter: np.ndarray
    defender: np.ndarray
    spot: np.ndarray
    closest_defender_ft: np.ndarray
    shooter_speed_ft_s: np.ndarray
    p_situation: np.ndarray
    p_make: np.ndarray
    made: np.ndarray
    fouled: np.ndarray
    blocked: np.ndarray
    flight_s: np.ndarray  # To the rim, had nobody blocked it.
    rebounder: np.ndarray  # An attacker shoots again.
    rebound_s: np.ndarray
    rebound_spot: np.ndarray


def take_shots(
    plays: Plays, paths: np.ndarray, time_s: np.ndarray, rng: np.random.Generator
) -> tuple[Shots, Shots]:
    """Each play's first shot, then the tips and putbacks. Bends the rebounders' `paths`."""
    every_play = np.arange(len(plays))
    release = np.full(len(plays), np.searchsorted(time_s, 0))
    first = _shoot(plays, paths, time_s, every_play, release, 0 * every_play, plays.kind, rng)
    _chase(paths, time_s, first)

    again = np.flatnonzero(first.rebounder < 5)
    kind = rng.choice([TIP, PUTBACK], len(again))
    release = np.searchsorted(time_s, first.rebound_s[again] + PUTBACK_GATHER_S * (kind == PUTBACK))
    second = _shoot(plays, paths, time_s, again, release, first.rebounder[again], kind, rng)
    _chase(paths, time_s, second)
    return first, second


def _shoot(
    plays: Plays,
    paths: np.ndarray,
    time_s: np.ndarray,
    play: np.ndarray,
    frame: np.ndarray,
    shooter: np.ndarray,
    kind: np.ndarray,
    rng: np.random.Generator,
) -> Shots:
    shots, release_s = len(play), time_s[frame]
    spot = paths[play, frame, shooter]
    gaps_ft = abs(paths[play, frame, 5:] - spot[:, np.newaxis])
    speed_ft_s = abs(spot - paths[play, frame - 1, shooter]) / (time_s[1] - time_s[0])
    situation = (abs(spot), gaps_ft.min(axis=1), speed_ft_s)
    p_make = make_probability(*situation, plays.of_players("skill")[play, shooter])

    is_first = ~np.isin(kind, [TIP, PUTBACK])
    # A fouled miss is not logged. Setting it aside before the draw keeps `p_make` true.
    fouled_miss = is_first & (rng.random(shots) < FOULED_MISS_SHARE)
    made = ~fouled_miss & (rng.random(shots) < p_make)
    is_live = ~made & ~fouled_miss
    blocked = is_live & (gaps_ft.min(axis=1) < 3.2) & (rng.random(shots) < 0.25)
    followed = is_first & is_live & ~blocked & (rng.random(shots) < FOLLOW_UP_SHARE)

    flight_s = np.where(kind == DUNK, 0.25, 0.55 + 0.035 * abs(spot))
    reach_ft = np.where(followed, BY_KIND["farthest_ft"][TIP], rng.uniform(3, 9, shots))
    off_the_rim = np.where(made, 0.5, reach_ft) * np.exp(1j * rng.uniform(-1.4, 1.4, shots))
    rebound_spot = np.where(blocked, spot + scatter(rng, 1.5, shots) + 6, off_the_rim)
    away_ft = abs(paths[play, frame] - rebound_spot[:, np.newaxis])
    return Shots(
        play,
        frame,
        release_s,
        kind,
        shooter,
        defender=5 + gaps_ft.argmin(axis=1),
        spot=spot,
        closest_defender_ft=gaps_ft.min(axis=1),
        shooter_speed_ft_s=speed_ft_s,
        p_situation=make_probability(*situation),
        p_make=p_make,
        made=made,
        fouled=fouled_miss | (made & (rng.random(shots) < AND_ONE_SHARE)),
        blocked=blocked,
        flight_s=flight_s,
        rebounder=np.where(followed, away_ft[:, :5].argmin(1), 5 + away_ft[:, 5:].argmin(1)),
        rebound_s=release_s + np.where(blocked, BLOCK_AFTER_S, flight_s) + BOUNCE_S,
        rebound_spot=rebound_spot,
    )


def _chase(paths: np.ndarray, time_s: np.ndarray, shots: Shots) -> None:
    rebounders = (shots.play, slice(None), shots.rebounder)
    paths[rebounders] = send(
        paths[rebounders], time_s, shots.release_s + 0.1, shots.rebound_s, shots.rebound_spot
    )
