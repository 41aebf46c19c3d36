"""A played game laid on the clocks, and filmed: frames are splined between its steps."""

import datetime
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nba_shots_dag.simulation.game import Game
from nba_shots_dag.simulation.periods import LONGEST_WAIT_S, USUAL_WAIT_S

STEP_S = 0.36
CUT_MS = 15_000
LATE_START_SHARE, LATE_START_S, LATE_ENTRY_SHARE = 0.03, 1.3, 0.015


def frames_a_step(frame_rate_hz: float) -> int:
    """A step is a whole number of frames, so that every catch, bounce and release is on one."""
    return max(1, round(STEP_S * frame_rate_hz))


@dataclass(frozen=True)
class Recording:
    """Arrays have one entry a step."""

    game: Game
    game_id: str
    date: datetime.date
    frames_a_step: int
    clip: np.ndarray
    period: np.ndarray
    unix_ms: np.ndarray  # Not yet rounded.
    game_clock: np.ndarray
    is_filmed: np.ndarray

    def stamp_ms(self, step: int) -> int:
        return round(self.unix_ms.item(step))


@dataclass(frozen=True)
class Frames:
    """Arrays have one entry a frame. Points are on the full court: the ball's, then ten more."""

    step: np.ndarray
    is_on_step: np.ndarray
    unix_ms: np.ndarray
    game_clock: np.ndarray
    shot_clock: np.ndarray
    points: np.ndarray
    height_ft: np.ndarray


def record(game: Game, game_id: str, date: datetime.date, frames_a_step: int) -> Recording:
    """Also settles each event's period, clock and number."""
    steps = game.floor.steps
    bounds = [*(clip.first_step for clip in game.clips), len(steps)]
    clip = np.repeat(np.arange(len(game.clips)), np.diff(bounds))
    period = np.array([each.period for each in game.clips])[clip]
    played_s = np.array([step.played_s for step in steps])
    waits = np.cumsum([each.follows_a_basket for each in game.clips])[clip]
    game_clock = np.zeros(len(steps))
    for number in range(1, game.period + 1):
        within = period == number
        left_s, waits_left = (array[within][-1] - array[within] for array in (played_s, waits))
        wait_s = (game.competition.length_of(number) - left_s[0]) / max(waits_left[0], 1e-9)
        wait_s = wait_s if wait_s <= LONGEST_WAIT_S else USUAL_WAIT_S
        game_clock[within] = left_s + wait_s * waits_left

    tip_off = datetime.datetime.combine(date, datetime.time(23), datetime.UTC)
    cuts_ms = CUT_MS * (clip + waits + 8 * (period - 1))
    unix_ms = 1000 * (tip_off.timestamp() + game.floor.step_s * np.arange(len(steps))) + cuts_ms
    game_clock = game_clock.round(6)
    _settle_events(game, period, game_clock, game_clock[np.array(bounds[1:]) - 1][clip])
    is_filmed = _is_filmed(game, bounds)
    return Recording(
        game, game_id, date, frames_a_step, clip, period, unix_ms, game_clock, is_filmed
    )


def film(recording: Recording) -> Frames:
    floor, clip, count = recording.game.floor, recording.clip, recording.frames_a_step
    places, basket, _, shot_clock, holder, ball, height_ft, gravity = map(
        np.array, zip(*floor.steps, strict=True)
    )
    baskets = floor.competition.court.baskets @ [1, 1j]
    points = np.column_stack([ball, places]) * (1 - 2 * basket[:, None]) + baskets[basket, None]

    steps, share = np.arange(len(clip)), np.arange(count) / count
    first, last = np.searchsorted(clip, clip), np.searchsorted(clip, clip, "right") - 1
    around = (steps[:, None] + [-1, 0, 1, 2]).clip(first[:, None], last[:, None])
    after = around[:, 2]

    def straight(values: np.ndarray) -> np.ndarray:
        return values[:, None] + share * (values[after] - values)[:, None]

    catmull_rom = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    paths = np.vander(share, 4, increasing=True) @ catmull_rom @ points[around]
    # A loose ball flies straight, and a held one follows its holder's curve.
    paths[..., 0] = straight(points[:, 0])
    held = np.flatnonzero(holder[after] >= 0)
    place = 1 + holder[after][held]
    start, end = points[held, place, None], points[after[held], place, None]
    paths[held, :, 0] += paths[held, :, place] - (start + share * (end - start))
    lift_ft = gravity[after, None] / 2 * floor.step_s**2 * share * (1 - share)
    is_reset = (shot_clock[after] > shot_clock)[:, None]
    run_down = shot_clock[:, None] - share * floor.step_s

    is_kept = recording.is_filmed[:, None] & ((share == 0) | (steps < last)[:, None])
    step, phase = np.nonzero(is_kept)
    return Frames(
        step,
        is_on_step=phase == 0,
        unix_ms=straight(recording.unix_ms)[is_kept].round().astype(np.int64),
        game_clock=straight(recording.game_clock)[is_kept],
        shot_clock=np.where(is_reset, run_down, straight(shot_clock))[is_kept].clip(0),
        points=paths[is_kept],
        height_ft=(straight(height_ft) + lift_ft)[is_kept],
    )


def _settle_events(
    game: Game, period: np.ndarray, game_clock: np.ndarray, whistle_clock: np.ndarray
) -> None:
    """Whole seconds, late by the scorer's reaction, but never out of order or past a whistle."""
    events, later = game.scorer.events, (0, 0)
    for event in reversed(events):
        event.period = int(period[event.step])
        event.clock = int(max(game_clock[event.step] - event.lag_s, whistle_clock[event.step]))
        if event.period == later[0]:
            event.clock = max(event.clock, later[1])
        later = event.period, event.clock

    # A few shots are entered after the game. Only numbers order the events of one second.
    crowd = Counter((event.period, event.clock) for event in events)
    is_late = [
        bool(event.shot)
        and crowd[event.period, event.clock] == 1
        and game.rng.random() < LATE_ENTRY_SHARE
        for event in events
    ]
    number = 0
    for index in np.argsort(is_late, kind="stable"):
        events[index].number = number
        number += 1 + (game.rng.random() < 0.15)


def _is_filmed(game: Game, bounds: list[int]) -> np.ndarray:
    """The cameras join a few clips only just before the first shot."""
    is_filmed = np.ones(bounds[-1], bool)
    releases = [event.step for event in game.scorer.events if event.shot]
    for first, stop in pairwise(bounds):
        if game.rng.random() < LATE_START_SHARE:
            release = next((step for step in releases if first <= step < stop), first)
            is_filmed[first : max(release - round(LATE_START_S / game.floor.step_s), first)] = False
    return is_filmed
