"""The seconds around a release, for a person to watch. No model reads them."""

from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.shots import RELEASES, find_release
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.shots.lead_up import LONGEST_GAP_MS
from nba_shots_dag.shots.windows import BALL, SHOOTER, cut_windows
from nba_shots_dag.storage.games import load_tracking
from nba_shots_dag.warehouse.reader import Warehouse

BEFORE_S, AFTER_S = 6.0, 2.0
# A drive ends at the rim whichever wing it came from, so a play's side is judged by its run-up.
RUN_UP_S = 1.5


def replay(warehouse: Warehouse, shot: str) -> dict[str, Any]:
    """The tracked frames around GAME:EVENT in the half-court frame, as plain values.

    `times_s` count from the release. `players` are the shooter, his team-mates and the defenders,
    each with a `path` of `[x_ft, y_ft]`; `ball` has a height too. `side` is the sign of the
    shooter's y over his run-up: two plays of opposite sides look alike once one is mirrored.
    """
    found = find_release(warehouse, shot)
    release = warehouse.table(
        f"""SELECT release_unix_ms, shooter_id, basket FROM {RELEASES}
        WHERE game_id = $game AND event_id = $event""",
        game=found["game_id"],
        event=found["event_id"],
    )
    return replay_of(load_tracking(warehouse.home, found["game_id"]), release)


def replay_of(tracking: Tracking, release: pd.DataFrame) -> dict[str, Any]:
    """The replay of the one corrected shot in `release`."""
    release_ms, shooter_id = release[["release_unix_ms", "shooter_id"]].iloc[0]
    frames = _unbroken_frames(tracking, release_ms, shooter_id)
    unix_ms = tracking.unix_ms[frames]
    # A window always ends at its release, so the replay's last frame stands in for that.
    window = cut_windows(
        tracking, release.assign(release_unix_ms=unix_ms[-1]), list((unix_ms[-1] - unix_ms) / 1000)
    )
    positions_ft = window.positions_ft[0].astype(float).round(2)
    names = tracking.roster.set_index("player_id")["player_name"].to_dict()
    roles = ["shooter", *["attack"] * 4, *["defence"] * 5]
    times_s = (unix_ms - release_ms) / 1000
    run_up_y_ft = positions_ft[(times_s >= -RUN_UP_S) & (times_s <= 0), SHOOTER, 1]
    return {
        "times_s": times_s.tolist(),
        "side": 1 if run_up_y_ft.mean() >= 0 else -1,
        "game_clock": tracking.game_clock[frames].tolist(),
        "ball": positions_ft[:, BALL].tolist(),
        "players": [
            {
                "id": player_id,
                "name": names.get(player_id, f"Player {player_id}"),
                "role": roles[entity],
                "path": positions_ft[:, entity, :2].tolist(),
            }
            for entity, player_id in enumerate(window.player_ids[0].tolist())
            if player_id
        ],
    }


def _unbroken_frames(tracking: Tracking, release_ms: int, shooter_id: int) -> np.ndarray:
    """The frames that show the shooter, up to a cut or a substitution on either side."""
    span_ms = [release_ms - 1000 * BEFORE_S, release_ms + 1000 * AFTER_S + 1]
    frames = np.arange(*np.searchsorted(tracking.unix_ms, span_ms))
    frames = frames[(tracking.player_ids[frames] == shooter_id).any(axis=1)]
    is_release = tracking.unix_ms[frames] == release_ms
    if not is_release.any():
        raise NotFoundError("This game's tracking has just changed. Ask again once the run ends.")
    player_ids = tracking.player_ids[frames]
    full = (player_ids != 0).all(axis=1)
    line_ups = pd.DataFrame(np.sort(player_ids)).where(pd.Series(full), axis=0).ffill()
    breaks = (
        (np.diff(tracking.unix_ms[frames]) > LONGEST_GAP_MS)
        | (np.diff(tracking.period[frames]) != 0)
        | (np.abs(np.diff(line_ups, axis=0)) > 0).any(axis=1)
    )
    run = np.r_[0, breaks.cumsum()]
    return frames[run == run[is_release]]
