"""The ball around some releases, from which a user can see whether they are the right frames."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.shots.releases import OK

SHOTS_A_PICK = 30
AROUND_S = 2.0
RANDOM, LEAST_CERTAIN, DOUBTED = "random", "least_certain", "doubted"
TRACES = ("time_s", "height_ft", "to_shooter_ft", "to_basket_ft")


def release_traces(shots: pd.DataFrame, load_tracking: Callable[[str], Tracking]) -> pd.DataFrame:
    """Rows of `shots`, each with the `pick` that chose it and an array for each of `TRACES`.

    `load_tracking` gives a game's frames by its id.
    """
    found = shots[shots["status"] == OK].sort_values(["game_id", "event_id"])
    sound, doubted = found[is_sound(found)], found[~is_sound(found)]
    picks = {
        RANDOM: sound.sample(min(SHOTS_A_PICK, len(sound)), random_state=0),
        LEAST_CERTAIN: sound.dropna(subset="release_certainty").nsmallest(
            SHOTS_A_PICK, "release_certainty"
        ),
        DOUBTED: doubted.sample(min(SHOTS_A_PICK // 3, len(doubted)), random_state=0),
    }
    picked = pd.concat([rows.assign(pick=pick) for pick, rows in picks.items()], ignore_index=True)
    traces: dict[int, tuple[np.ndarray, ...]] = {}
    for game_id, of_game in picked.groupby("game_id"):
        tracking = load_tracking(game_id)
        traces |= {shot.Index: _traces(tracking, shot) for shot in of_game.itertuples()}
    return picked.join(pd.DataFrame(traces.values(), list(traces), TRACES))


def _traces(tracking: Tracking, shot: Any) -> tuple[np.ndarray, ...]:
    time_s = (tracking.unix_ms - shot.release_unix_ms) / 1000
    near = np.abs(time_s) <= AROUND_S
    ball = tracking.ball[near]
    players_ft = np.linalg.norm(tracking.positions[near] - ball[:, None, :2], axis=-1)
    is_shooter = tracking.player_ids[near] == shot.shooter_id
    return (
        time_s[near],
        ball[:, 2],
        np.fmin.reduce(np.where(is_shooter, players_ft, np.nan), axis=1),
        np.linalg.norm(tracking.competition.court.to_half_court(ball[:, :2], shot.basket), axis=-1),
    )
