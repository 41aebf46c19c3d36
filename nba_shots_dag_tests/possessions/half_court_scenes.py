"""Made-up half-court scenes: each player walks through a few timed spots."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.tracking import Team, Tracking
from nba_shots_dag.possessions.tie import Tie

HANDLER, PARTNER, ON_BALL, HELPER = 1, 2, 11, 12
HOME, AWAY = Team(100, "Home", "HOM"), Team(200, "Away", "AWY")
START_MS, START_CLOCK = 1_450_000_000_000, 600.0
# A spot is x + iy, in feet from the basket. Attacker n stands here unless he is given a path.
_RESTING = {1: 27, 2: 8 + 20j, 3: -22j, 4: 22j, 5: 12 - 21j}


def scene(paths, touches, seconds=6.0, hz=25.0, side=0, basket=0, competition=NBA):
    """The arguments of `read_half_court`.

    `paths` maps a player to {second: spot}. Defender 10 + n without one stays with attacker n.
    `touches` are (player, from second, to second, how it ended).
    """
    time = np.arange(0, seconds, 1 / hz)
    spots = {
        player: np.interp(time, list(path), list(path.values())) for player, path in paths.items()
    }
    for player, resting in _RESTING.items():
        man = spots.setdefault(player, np.full(len(time), resting, complex))
        spots.setdefault(player + 10, man - 3 * man / abs(man))
    held = np.zeros(len(time), bool)
    ball = np.zeros(len(time), complex)
    for player, start, end, _ in touches:
        his = (time >= start) & (time <= end)
        ball[his] = spots[player][his] + 1
        held |= his
    ball = np.interp(time, time[held], ball[held])

    def on_court(spot):
        xy = np.stack([spot.real, spot.imag], axis=-1)
        return (competition.court.baskets[basket] + xy * (1 - 2 * basket)).astype(np.float32)

    ids = np.roll(sorted(spots), 5 * side)
    roster = pd.DataFrame(
        {
            "player_id": ids,
            "player_name": [f"Player No{player}" for player in ids],
            "team_id": [HOME.team_id] * 5 + [AWAY.team_id] * 5,
            "position": "G",
        }
    )
    tracking = Tracking(
        "scene",
        "2016-01-01",
        HOME,
        AWAY,
        roster,
        period=np.ones(len(time), np.int8),
        unix_ms=START_MS + np.rint(time * 1000).astype(np.int64),
        game_clock=START_CLOCK - time,
        shot_clock=24 - time,
        ball=np.c_[on_court(ball), np.full(len(time), 3, np.float32)],
        player_ids=np.tile(ids, (len(time), 1)),
        positions=np.stack([on_court(spots[player]) for player in ids], axis=1),
        competition=competition,
        season="2015-16",
        playoffs=False,
    )
    tie = Tie(*(np.full(len(time), value, np.int8) for value in (1, side, basket ^ side)))
    rows = pd.DataFrame(touches, columns=["player_id", "start_unix_ms", "end_unix_ms", "ended_by"])
    stamps = ["start_unix_ms", "end_unix_ms"]
    rows[stamps] = START_MS + (rows[stamps] * 1000).round().astype(np.int64)
    return tracking, tie, rows.assign(touch_id=rows.index + 1, team_id=(HOME, AWAY)[side].team_id)


# The handler passes the screen at 3 s.
_SCREEN = {
    HANDLER: {2.2: 27 - 6j, 3: 27 + 3j, 4: 22 + 12j, 6: 22 + 12j},
    PARTNER: {0: 14 + 6j, 2: 24 + 3j, 3.6: 24 + 3j, 5.5: 12},
}
_DROP = {0: 10 + 4j, 2: 14 + 2j, 3.6: 14 + 2j, 5.5: 9}
_DEFENCES = {
    "over": {ON_BALL: {2.2: 24 - 5j, 2.8: 26, 3.3: 26 + 4j, 4.1: 20 + 10j}, HELPER: _DROP},
    "under": {ON_BALL: {2.2: 24 - 5j, 3.1: 21.5 + 3j, 4: 19 + 10j}, HELPER: _DROP},
    "switch": {
        ON_BALL: {2.2: 24 - 5j, 3: 23 + 1j, 3.6: 21 + 1j, 5.5: 9},
        HELPER: {0: 10 + 4j, 2.5: 20 + 6j, 4: 19 + 10j},
    },
    "trap": {
        ON_BALL: {2.2: 24 - 5j, 2.8: 26, 3.3: 26 + 4j, 4: 22 + 9.5j},
        HELPER: {0: 10 + 4j, 2.5: 20 + 6j, 4: 19 + 13j},
    },
}


def screen_paths(coverage):
    return _SCREEN | _DEFENCES[coverage]


HOLDS = [(HANDLER, 0, 6, "pass")]
# Each kind of action: its paths, its touches and the second at which it happens.
PLAYS = {
    "ball_screen": (screen_paths("over"), HOLDS, 3.0),
    "hand_off": (
        {HANDLER: {1.5: 20 - 16j, 3: 25, 4: 22 + 10j}, PARTNER: {0: 22}},
        [(PARTNER, 0, 2.8, "pass"), (HANDLER, 3, 6, "pass")],
        3.0,
    ),
    "drive": ({HANDLER: {3: 25, 4.5: 4}}, [(HANDLER, 2.2, 4.5, "shot")], 2.9),
    "post_up": ({HANDLER: {2: 8 + 9j, 5: 4 + 5j}}, [(HANDLER, 2, 5, "shot")], 2.0),
    "isolation": ({HANDLER: {0: 26, 2: 24 + 2j, 5: 22}}, [(HANDLER, 0, 5, "shot")], 3.0),
}
