"""A game as a replay draws on it: which frames show a play, and who guards whom in them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.answers.relations import RELEASES
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.attacks import changes, find_attacks
from nba_shots_dag.possessions.matchups import GUARDS_FILE
from nba_shots_dag.possessions.tie import NO_POSSESSION, Tie, tie_frames
from nba_shots_dag.shots.lead_up import LONGEST_GAP_MS
from nba_shots_dag.storage.games import game_store, load_tracking
from nba_shots_dag.warehouse.reader import Warehouse

# This much is shown around the key moment, even where it belongs to another possession.
_LEAD_IN_MS, _LEAD_OUT_MS = 3000, 2000
# Of a stoppage, only the throw-in and the moment after the whistle are worth watching.
_THROW_IN_MS, _WHISTLE_MS = 3000, 1000
_MATCHUP_HOLDS_MS = 200


@dataclass(frozen=True, eq=False)
class GameFilm:
    """A game's frames and its rows of four tables, any of which may be empty."""

    tracking: Tracking
    tie: Tie
    possessions: pd.DataFrame
    touches: pd.DataFrame
    actions: pd.DataFrame
    releases: pd.DataFrame
    guards: np.ndarray | None


def load_film(warehouse: Warehouse, game_id: str) -> GameFilm:
    def rows(table: str, order: str, condition: str = "true") -> pd.DataFrame:
        sql = f"FROM {table} WHERE game_id = $game AND {condition} ORDER BY {order}"
        return warehouse.table(sql, game=game_id)

    tracking = load_tracking(warehouse.home, game_id)
    possessions = rows("possessions", "possession_id")
    matchups = game_store(warehouse.home, game_id, "matchups").current()
    return GameFilm(
        tracking,
        tie_frames(tracking, possessions if len(possessions) else None),
        possessions,
        rows("touches", "touch_id"),
        rows("actions", "action_id"),
        rows(RELEASES, "release_unix_ms", "status = 'ok'"),
        np.load(matchups.folder / GUARDS_FILE) if matchups and not matchups.unusable else None,
    )


def frames_shown(film: GameFilm, key_frame: int) -> np.ndarray:
    """The live play of the key frame's possession, and the unbroken seconds around that frame."""
    tracking, tie = film.tracking, film.tie
    unix_ms, key_ms = tracking.unix_ms, tracking.unix_ms[key_frame]
    after_gap = np.diff(unix_ms, prepend=unix_ms[0]) > LONGEST_GAP_MS
    stretch = np.cumsum(after_gap | changes(tracking.period))
    # Without a play-by-play, nothing says whether a possession outlasted a gap.
    within = stretch if tie.possession_id[key_frame] == NO_POSSESSION else tie.possession_id
    possession = np.cumsum(changes(within, tie.attacking))
    ticks_ms = unix_ms[(np.diff(tracking.game_clock, prepend=-np.inf) < 0) & ~after_gap]
    earlier, later = np.searchsorted(ticks_ms, [unix_ms - _WHISTLE_MS, unix_ms + _THROW_IN_MS])
    is_near = (unix_ms >= key_ms - _LEAD_IN_MS) & (unix_ms <= key_ms + _LEAD_OUT_MS)
    return np.flatnonzero(
        ((possession == possession[key_frame]) & (later > earlier))
        | (is_near & (stretch == stretch[key_frame]))
    )


def men_guarded(film: GameFilm, unix_ms: np.ndarray) -> list[dict[int, int]]:
    """At each time, the attacker whom each defender guards. Empty outside front-court play."""
    unknown: list[dict[int, int]] = [{} for _ in unix_ms]
    if film.guards is None or not len(film.guards):
        return unknown
    attacks = find_attacks(film.tracking, film.tie, film.touches)
    if len(attacks) != len(film.guards):  # A run has redone the game, but not the warehouse yet.
        return unknown
    step_ms = film.tracking.unix_ms[attacks.frame]
    steps = np.searchsorted(step_ms, unix_ms).clip(max=len(attacks) - 1)
    return [
        dict(zip(attacks.defender_ids[s, film.guards[s]], attacks.attacker_ids[s], strict=True))
        if is_near
        else {}
        for s, is_near in zip(
            steps, abs(step_ms[steps] - unix_ms) <= _MATCHUP_HOLDS_MS, strict=True
        )
    ]
