"""Ways in which tracking arrives wrong. Each takes a game and a random generator."""

from dataclasses import replace

import numpy as np

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE

METRE = 0.3048


def moved(game, move):
    ball = np.c_[move(game.ball[:, :2]), game.ball[:, 2]]
    return replace(game, ball=ball, positions=move(game.positions))


def ball_height(game, factor):
    return replace(game, ball=game.ball * [1, 1, factor])


def size_ft(game):
    return np.array([game.competition.court.length_ft, game.competition.court.width_ft])


def only_in(period, game, damaged):
    """`game`, but for one period of `damaged`, which has the same frames."""
    fields = {}
    for name in ("game_clock", "shot_clock", "ball", "player_ids", "positions"):
        fields[name] = getattr(game, name).astype(getattr(damaged, name).dtype)
        fields[name][game.period == period] = getattr(damaged, name)[game.period == period]
    return replace(game, **fields)


def _stretches(game, rng):
    """About a quarter of the frames, in runs of random length."""
    return np.cumsum(rng.random(len(game)) < rng.choice([0.005, 0.02, 0.1])) % 4 == 1


def units(game, rng):
    factor = rng.choice([METRE, 1 / 3, 0.9, 1.1, 1 / METRE])
    return ball_height(moved(game, lambda xy: xy * factor), rng.choice([1, factor]))


def height(game, rng):
    return ball_height(game, rng.choice([0, np.nan, METRE, 12]))


def origin(game, rng):
    angle = rng.uniform(0, 2 * np.pi)
    shift_ft = rng.choice([2, 5, 20, 53]) * np.array([np.cos(angle), np.sin(angle)])
    return moved(game, lambda xy: xy + shift_ft)


def swapped_axes(game, rng):
    return moved(game, lambda xy: xy[..., ::-1])


def reversed_axes(game, rng):
    reverse = rng.choice([[True, False], [False, True], [True, True]])
    return moved(game, lambda xy: np.where(reverse, size_ft(game) - xy, xy))


def game_clock(game, rng):
    clock_s, offset_s = game.game_clock, rng.choice([-1, 1]) * rng.uniform(6, 90)
    wrong = [clock_s.max() - clock_s, clock_s + offset_s, clock_s / 60, clock_s * np.nan]
    return replace(game, game_clock=wrong[rng.integers(len(wrong))])


def shot_clock(game, rng):
    clock_s, full_s = game.shot_clock, game.competition.shot_clock_s
    wrong = [full_s - clock_s, clock_s * 10, clock_s - 6, clock_s * np.nan]
    wrong.append(np.where(_stretches(game, rng), full_s, clock_s))
    return replace(game, shot_clock=wrong[rng.integers(len(wrong))])


def player_ids(game, rng):
    ids, order = np.unique(game.player_ids, return_inverse=True)
    other_side = np.roll(game.player_ids, PLAYERS_A_SIDE, axis=1)
    wrong = [game.player_ids + 7_000_000, rng.permutation(ids)[order], other_side]
    return replace(game, player_ids=wrong[rng.integers(len(wrong))])


def lost_ball(game, rng):
    return replace(game, ball=np.where(_stretches(game, rng)[:, None], np.nan, game.ball))


def lost_player(game, rng):
    lost = _stretches(game, rng)[:, None] & (np.arange(10) == rng.integers(10))
    positions = np.where(lost[..., None], np.nan, game.positions)
    return replace(game, player_ids=game.player_ids * ~lost, positions=positions)


def team_ids(game, rng):
    return replace(game, home=game.away, away=game.home)


def periods(game, rng):
    return replace(game, period=game.period + rng.integers(1, 3))


def time_stamps(game, rng):
    return replace(game, unix_ms=game.unix_ms * rng.choice([2, 1000]))


def frame_rate(game, rng):
    return game.take(slice(None, None, rng.choice([2, 3, 6, 12])))


def gaps(game, rng):
    return game.take(~_stretches(game, rng))


OF_ANY_FRAMES = (units, height, origin, swapped_axes, reversed_axes, game_clock, shot_clock)
OF_ANY_FRAMES += (player_ids, lost_ball, lost_player)
OF_WHOLE_GAMES = (team_ids, periods, time_stamps, frame_rate, gaps)
