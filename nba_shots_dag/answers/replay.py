"""The possession around a shot or an action, for a person to watch. No model reads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.answers.film import GameFilm, frames_shown, load_film, men_guarded
from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.shots import find_release
from nba_shots_dag.answers.story import story_of
from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking
from nba_shots_dag.possessions.control import NOBODY
from nba_shots_dag.possessions.touches import handlers_at
from nba_shots_dag.reports.court_svg import court_drawing
from nba_shots_dag.reports.text import short_names
from nba_shots_dag.shots.lead_up import LONGEST_GAP_MS
from nba_shots_dag.warehouse.reader import Warehouse

# However long a gap was, the replay dwells on it for this long.
GAP_S = 1.5
# The scorer logs whole seconds, and late, so less than this is no sign of missing frames.
_SCORERS_ERROR_S = 2.0
# A drive ends at the rim whichever wing it came from, so a play's side is judged by its run-up.
_RUN_UP_S = 1.5
# A play whose ball was in the back court this soon before its key moment is a break or a heave.
_BREAK_S = 4.0


@dataclass(frozen=True)
class KeyMoment:
    """What a replay is about, and counts its time from."""

    unix_ms: int
    team_id: int
    player_id: int | None = None
    basket: int | None = None
    """None leaves it to the way that the team plays in that period."""


def replay(warehouse: Warehouse, shot: str) -> dict[str, Any]:
    """The replay of GAME:EVENT, whose key moment is the release."""
    found = find_release(warehouse, shot)
    film = load_film(warehouse, found["game_id"])
    release = _numbered(film.releases, "event", found["event_id"])
    columns = ["release_unix_ms", "team_id", "shooter_id", "basket"]
    return replay_of(film, KeyMoment(*map(int, release[columns])))


def replay_action(warehouse: Warehouse, game_id: str, action_id: int) -> dict[str, Any]:
    film = load_film(warehouse, game_id)
    action = _numbered(film.actions, "action", action_id)
    return replay_of(film, KeyMoment(*map(int, action[["unix_ms", "team_id", "player_id"]])))


def replay_possession(warehouse: Warehouse, game_id: str, possession_id: int) -> dict[str, Any]:
    """Its key moment is the last in which the team has the ball."""
    film = load_film(warehouse, game_id)
    team_id = int(_numbered(film.possessions, "possession", possession_id)["team_id"])
    unix_ms = film.tracking.unix_ms[film.tie.possession_id == possession_id]
    if not len(unix_ms):
        raise NotFoundError("There is no tracking of this possession.")
    own_touches = film.touches[film.touches["team_id"] == team_id]
    held_ms = unix_ms[handlers_at(own_touches, unix_ms) != NOBODY]
    return replay_of(film, KeyMoment(int((held_ms if len(held_ms) else unix_ms)[-1]), team_id))


def _numbered(rows: pd.DataFrame, kind: str, number: int) -> pd.Series:
    for _, row in rows[rows[f"{kind}_id"] == number].iterrows():
        return row
    raise NotFoundError(f"This game has no {kind} {number}.")


def replay_of(film: GameFilm, key: KeyMoment) -> dict[str, Any]:
    """The frames in the half-court frame, as plain values with None for what is not seen.

    `times_s` count from the key moment, and a gap takes `GAP_S`. `players` begin with the key
    player. Each has a `path` of `[x_ft, y_ft]`, and the `man` whom he guards in each frame; that
    and `handler` are places in `players`. `ball` has a height too. `side` is the sign of y over
    the run-up: two plays of opposite sides look alike once one is mirrored.
    """
    at = np.flatnonzero(film.tracking.unix_ms == key.unix_ms)
    if not len(at):
        raise NotFoundError("This game's tracking has just changed. Ask again once the run ends.")
    frames = frames_shown(film, at[0])
    shown, court = film.tracking.take(frames), film.tracking.competition.court
    is_gap = np.diff(shown.unix_ms) > LONGEST_GAP_MS
    times_s = np.r_[0, np.where(is_gap, GAP_S, np.diff(shown.unix_ms) / 1000).cumsum()]
    times_s = (times_s - times_s[frames == at[0]]).round(3)

    is_away = key.team_id == shown.away.team_id
    basket = film.tie.home_basket[at[0]] ^ is_away if key.basket is None else key.basket
    height_ft = np.nan_to_num(shown.ball[:, 2])  # Some providers track none.
    ball_ft = np.column_stack([court.to_half_court(shown.ball[:, :2], basket), height_ft])
    roles = _roles(shown, is_away, key.player_id)
    paths_ft = {each: court.to_half_court(_path(shown, each), basket) for each in roles}
    place = {player_id: index for index, player_id in enumerate(roles)}
    men, names = men_guarded(film, shown.unix_ms), _names(shown, roles)
    short = short_names(names)
    run_up_ft = paths_ft.get(key.player_id or 0, ball_ft)[(times_s >= -_RUN_UP_S) & (times_s <= 0)]
    lately_x_ft = ball_ft[(times_s >= -_BREAK_S) & (times_s <= 0), 0]
    return {
        "times_s": times_s.tolist(),
        "side": 1 if np.nansum(run_up_ft[:, 1]) >= 0 else -1,
        "whole_court": bool((lately_x_ft > court.mid_court_x_ft).any()),
        "court": court_drawing(court, 0),
        "game_clock": shown.game_clock.tolist(),
        "ball": _points(ball_ft),
        "handler": [place.get(each) for each in handlers_at(film.touches, shown.unix_ms)],
        "players": [
            {
                "id": player_id,
                "name": names[player_id],
                "short_name": short[player_id],
                "role": role,
                "path": _points(paths_ft[player_id]),
                "estimated": _estimated(shown, player_id),
                "man": [place.get(guarded.get(player_id, 0)) for guarded in men],
            }
            for player_id, role in roles.items()
        ],
        "story": story_of(film, shown.unix_ms, times_s, short),
        "gaps": _gaps(film, shown, times_s, film.tie.possession_id[at[0]]),
    }


def _roles(shown: Tracking, is_away: bool, key_player_id: int | None) -> dict[int, str]:
    """By player id. The key player is the `shooter`, even in an action."""
    sides = shown.player_ids.reshape(len(shown), 2, PLAYERS_A_SIDE)
    roles = {key_player_id: "shooter"} if key_player_id else {}
    for side, role in ((int(is_away), "attack"), (int(not is_away), "defence")):
        seen = np.unique(sides[:, side]).tolist()
        roles |= {each: role for each in seen if each and each != key_player_id}
    return roles


def _names(shown: Tracking, player_ids: Iterable[int]) -> dict[int, str]:
    listed = shown.roster.set_index("player_id")["player_name"].dropna()
    return {each: listed.get(each) or f"Player {each}" for each in player_ids}


def _path(shown: Tracking, player_id: int) -> np.ndarray:
    path = np.full((len(shown), 2), np.nan)
    frames, places = np.nonzero(shown.player_ids == player_id)
    path[frames] = shown.positions[frames, places]
    return path


def _estimated(shown: Tracking, player_id: int) -> list[int]:
    """The frames in which the provider only guesses where he is."""
    if shown.extrapolated is None:
        return []
    return np.nonzero((shown.player_ids == player_id) & shown.extrapolated[:, :-1])[0].tolist()


def _points(points_ft: np.ndarray) -> list[list[float] | None]:
    is_seen = np.isfinite(points_ft).all(axis=1)
    rounded = points_ft.astype(float).round(2).tolist()
    return [point if seen else None for point, seen in zip(rounded, is_seen, strict=True)]


def _gaps(
    film: GameFilm, shown: Tracking, times_s: np.ndarray, possession_id: int
) -> list[dict[str, Any]]:
    """From when until when the replay says that something is left out, and in which words."""
    clock = shown.game_clock
    seen = np.unique(film.tracking.game_clock[film.tracking.period == shown.period[0]])

    def untracked_s(start: float, end: float) -> float:
        """The longest spell without a frame, as the clock runs down from `start` to `end`."""
        return float(np.diff(np.r_[end, seen[(end < seen) & (seen < start)], start]).max())

    gaps = []
    for before in np.flatnonzero(np.diff(shown.unix_ms) > LONGEST_GAP_MS):
        lost_s = untracked_s(clock[before], clock[before + 1])
        words = f"No tracking for {lost_s:.0f} s" if lost_s >= 1 else "Play stopped"
        gaps.append((times_s[before], times_s[before + 1], words))
    for logged in film.possessions[film.possessions["possession_id"] == possession_id].itertuples():
        ends = (
            ("first", logged.start_clock, clock[0], times_s[0] - GAP_S),
            ("last", clock[-1], logged.end_clock, times_s[-1]),
        )
        gaps += [
            (from_s, from_s + GAP_S, f"No tracking of the {which} {start - end:.0f} s")
            for which, start, end, from_s in ends
            if untracked_s(start, end) > _SCORERS_ERROR_S
        ]
    return [{"from_s": start, "to_s": end, "words": words} for start, end, words in sorted(gaps)]
