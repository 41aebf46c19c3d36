"""The ball: dribbled or passed to the shooter, raised, in flight, and off the rim or a hand."""

from dataclasses import dataclass

import numpy as np

from nba_shots_dag.shots.court import RIM_HEIGHT_FT, RIM_RADIUS_FT
from nba_shots_dag.simulation.movement import progress, towards_basket
from nba_shots_dag.simulation.outcomes import BLOCK_AFTER_S, Shots
from nba_shots_dag.simulation.plays import Plays
from nba_shots_dag.simulation.shot_kinds import BY_KIND, TIP

GRAVITY_FT_S2 = 32.2
RELEASE_HEIGHT_FT, CARRY_HEIGHT_FT, IN_FRONT_FT = 8.8, 4.0, 0.8
RAISE_S, PASS_SPEED_FT_S = 0.4, 32.0
PASSER = 1


@dataclass(frozen=True)
class Ball:
    """[play, frame]: the complex point below the ball, and its height."""

    ground: np.ndarray
    height_ft: np.ndarray


def move_ball(
    plays: Plays,
    paths: np.ndarray,
    time_s: np.ndarray,
    rounds: tuple[Shots, Shots],
    rng: np.random.Generator,
) -> Ball:
    hands = paths + IN_FRONT_FT * towards_basket(paths)
    ball = _bring_to_shooter(plays, hands, time_s, rng)
    for shots in rounds:
        _raise(ball, time_s, shots)
        _fly(ball, hands, time_s, shots, rng)
    return ball


def _bring_to_shooter(
    plays: Plays, hands: np.ndarray, time_s: np.ndarray, rng: np.random.Generator
) -> Ball:
    """Every play has a pass, but that to a shooter who creates the shot came long before."""
    count = len(plays)
    off_a_pass = BY_KIND["off_a_pass"][plays.kind]
    catch_s = np.where(off_a_pass, rng.uniform(-1.1, -0.6, count), rng.uniform(-7, -2.8, count))
    at_catch = hands[np.arange(count), np.searchsorted(time_s, catch_s)]
    pass_s = catch_s - 0.15 - abs(at_catch[:, 0] - at_catch[:, PASSER]) / PASS_SPEED_FT_S
    share = progress(time_s, pass_s, catch_s)

    dribble_ft = 0.5 + 3.2 * abs(np.sin(5.2 * time_s + rng.uniform(0, np.pi, (count, 1))))
    gathered_before = progress(time_s, pass_s - 0.4, pass_s - 0.1)
    let_go_after = progress(time_s, catch_s + 0.3, catch_s + 0.6) * ~off_a_pass[:, np.newaxis]
    gathered_to_shoot = np.clip((time_s + RAISE_S + 0.3) / 0.3, 0, 1)
    held = np.maximum(gathered_before - let_go_after, gathered_to_shoot)
    return Ball(
        hands[..., PASSER] + share * (hands[..., 0] - hands[..., PASSER]),
        dribble_ft + held * (CARRY_HEIGHT_FT - dribble_ft) + 6 * share * (1 - share),
    )


def _raise(ball: Ball, time_s: np.ndarray, shots: Shots) -> None:
    """The ball reaches the release height on the release frame; a tip is played from up there."""
    raise_s = np.where(shots.kind == TIP, 0.1, RAISE_S)
    share = progress(time_s, shots.release_s - raise_s, shots.release_s) ** 1.3
    ball.height_ft[shots.play] += share * (RELEASE_HEIGHT_FT - ball.height_ft[shots.play])


def _fly(
    ball: Ball, hands: np.ndarray, time_s: np.ndarray, shots: Shots, rng: np.random.Generator
) -> None:
    count = len(shots.play)
    miss_ft = np.where(shots.made, 0.2, 1.2) * RIM_RADIUS_FT
    rim = (miss_ft * np.exp(2j * np.pi * rng.random(count)), np.full(count, RIM_HEIGHT_FT + 0.3))
    release = (ball.ground[shots.play, shots.frame], np.full(count, RELEASE_HEIGHT_FT))
    arrival_s = shots.release_s + shots.flight_s
    gravity = np.full(count, GRAVITY_FT_S2)
    flight = _Arc(shots.release_s, arrival_s, release, rim, gravity)

    stopped_s = np.where(shots.blocked, shots.release_s + BLOCK_AFTER_S, arrival_s)
    ground, height_ft = flight.at(stopped_s[:, np.newaxis])
    holder = hands[shots.play, :, shots.rebounder]
    # At a low frame rate the last rebound can come after the last frame.
    caught = holder[np.arange(count), np.searchsorted(time_s[:-1], shots.rebound_s)]
    is_off_the_rim = ~shots.made & ~shots.blocked
    caught_ft = np.where(is_off_the_rim, 8.3, CARRY_HEIGHT_FT)
    # The net or a hand takes the pace off the ball, so only a miss bounces up.
    gravity = np.where(is_off_the_rim, GRAVITY_FT_S2, 8.0)
    stop = (ground[:, 0], height_ft[:, 0])
    bounce = _Arc(stopped_s, shots.rebound_s, stop, (caught, caught_ft), gravity)

    lowered = progress(time_s, shots.rebound_s + 0.12, shots.rebound_s + 0.6)
    holding = (holder, caught_ft[:, np.newaxis] * (1 - lowered) + CARRY_HEIGHT_FT * lowered)
    for start_s, (ground, height_ft) in (
        (shots.release_s, flight.at(time_s)),
        (stopped_s, bounce.at(time_s)),
        (shots.rebound_s, holding),
    ):
        has_begun = time_s >= start_s[:, np.newaxis]
        ball.ground[shots.play] = np.where(has_begun, ground, ball.ground[shots.play])
        ball.height_ft[shots.play] = np.where(has_begun, height_ft, ball.height_ft[shots.play])


@dataclass(frozen=True)
class _Arc:
    """One parabola per shot, between two (ground, height) points."""

    start_s: np.ndarray
    end_s: np.ndarray
    start: tuple[np.ndarray, np.ndarray]
    end: tuple[np.ndarray, np.ndarray]
    gravity_ft_s2: np.ndarray

    def at(self, time_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        share = progress(time_s, self.start_s, self.end_s)
        ground, height_ft = (
            start[:, np.newaxis] + share * (end - start)[:, np.newaxis]
            for start, end in zip(self.start, self.end, strict=True)
        )
        lift_ft = self.gravity_ft_s2 / 2 * (self.end_s - self.start_s) ** 2
        return ground, height_ft + lift_ft[:, np.newaxis] * share * (1 - share)
