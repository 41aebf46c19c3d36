"""How the ten players move. A point is the complex number x + iy in the half-court frame.

Paths are [play, frame, place], at `time_s` seconds from the play's first release.
"""

import numpy as np

from nba_shots_dag.shots import court
from nba_shots_dag.simulation.plays import Plays
from nba_shots_dag.simulation.shot_kinds import BY_KIND

WIDEST_ANGLE = 1.55
PERSONAL_SPACE_FT = 7.0


def run_plays(plays: Plays, time_s: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Everyone's path. Outcomes are drawn afterwards, so nothing here can give one away."""
    time_s = time_s[:, np.newaxis]
    spot, velocity = _shot_spots(plays, rng)
    spots = np.column_stack([spot, _team_mate_spots(plays, spot, rng)])
    velocities = np.column_stack([velocity, scatter(rng, 2.0, (len(plays), 4))])
    # Players come from afar, and stop soon after the release.
    lasting_s = np.where(time_s < 0, 1.7, 0.15)
    travel = velocities[:, np.newaxis] * lasting_s * np.tanh(time_s / lasting_s)
    attack = spots[:, np.newaxis] + travel + _wander(len(plays), time_s, 2.2, rng)
    defence = attack + _guarding(plays, attack, spot, time_s, rng)
    return _in_bounds(np.concatenate([attack, defence], axis=2))


def send(
    paths: np.ndarray, time_s: np.ndarray, start_s: np.ndarray, end_s: np.ndarray, to: np.ndarray
) -> np.ndarray:
    """Bend one path [play, frame] for each play, so that it reaches `to` and stays there."""
    share = progress(time_s, start_s, end_s)
    return paths + share**2 * (3 - 2 * share) * (to[:, np.newaxis] - paths)


def progress(time_s: np.ndarray, start_s: np.ndarray, end_s: np.ndarray) -> np.ndarray:
    """[play, frame]: 0 until `start_s`, rising evenly to 1 at `end_s`."""
    return np.clip((time_s - start_s[:, np.newaxis]) / (end_s - start_s)[:, np.newaxis], 0, 1)


def scatter(rng: np.random.Generator, sd: float, shape: int | tuple[int, ...]) -> np.ndarray:
    return rng.normal(0, sd, shape) + 1j * rng.normal(0, sd, shape)


def towards_basket(points: np.ndarray) -> np.ndarray:
    return -np.exp(1j * np.angle(points))


def _shot_spots(plays: Plays, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Where the shooter is at the release, and the velocity there."""
    kind = plays.kind
    angle = rng.normal(plays.of_players("favourite_angle")[:, 0], 0.6)
    # Reflecting, unlike clipping, piles up no shots on the baseline.
    angle = WIDEST_ANGLE * 2 / np.pi * np.arcsin(np.sin(angle / WIDEST_ANGLE * np.pi / 2))
    distance_ft = rng.uniform(BY_KIND["nearest_ft"][kind], BY_KIND["farthest_ft"][kind])
    spot = distance_ft * np.exp(1j * angle)
    widest_ft = court.CORNER_THREE_FT + rng.uniform(0.6, 1.6, len(plays))
    spot = spot.real + 1j * np.clip(spot.imag, -widest_ft, widest_ft)
    speed_ft_s = BY_KIND["speed_to_basket_ft_s"][kind] * rng.uniform(0.6, 1.3, len(plays))
    return spot, towards_basket(spot) * speed_ft_s + scatter(rng, 1.2, len(plays))


def _team_mate_spots(plays: Plays, shooter: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Guards and wings space the floor, big men stay inside, and all leave the shooter room."""
    shape = (len(plays), 4)
    angle = rng.permuted(np.broadcast_to([-1.3, -0.45, 0.45, 1.3], shape), axis=1)
    distance_ft = np.array([26, 25, 23, 17, 9])[plays.lineup[:, 1:5] % 5]
    spots = rng.normal(distance_ft, 2) * np.exp(1j * rng.normal(angle, 0.15))
    apart = spots - shooter[:, np.newaxis]
    return spots - towards_basket(apart) * np.maximum(PERSONAL_SPACE_FT - abs(apart), 0)


def _guarding(
    plays: Plays, attack: np.ndarray, spot: np.ndarray, time_s: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Each defender's place relative to the attacker: sagging off, or closing out on the shot."""
    sag = -0.28 * attack + scatter(rng, 1.2, (len(plays), 1, 5))
    sag += _wander(len(plays), time_s, 0.8, rng)
    slack_ft = np.array([team.slack_ft for team in plays.teams])[1 - plays.attacking]
    gap_ft = (BY_KIND["defender_ft"][plays.kind] + slack_ft) * rng.lognormal(0, 0.33, len(plays))
    # Near the rim the defender may be beside or behind the shooter.
    bearing = towards_basket(spot) * np.exp(1j * rng.normal(0, 0.35 + 3 / abs(spot)))
    start_s = np.where(BY_KIND["off_a_pass"][plays.kind], -1.3, -3.0)
    sag[..., 0] = send(sag[..., 0], time_s[:, 0], start_s, 0 * start_s, gap_ft * bearing)
    return sag


def _wander(plays: int, time_s: np.ndarray, sd_ft: float, rng: np.random.Generator) -> np.ndarray:
    """Slow drift that has neither size nor speed at the release."""
    shape = (plays, 1, 5)
    turning = np.exp(1j * rng.uniform(-1.2, 1.2, shape) * time_s)
    return scatter(rng, sd_ft, shape) * turning * time_s**2 / (1.5 + time_s**2)


def _in_bounds(points: np.ndarray) -> np.ndarray:
    half_width_ft = court.COURT_WIDTH_FT / 2 - 0.5
    x = np.maximum(points.real, 0.5 - court.BASKET_FROM_BASELINE_FT)
    return x + 1j * np.clip(points.imag, -half_width_ft, half_width_ft)
