"""The players and the ball in the seconds before a release, from no later frame than that."""

from dataclasses import dataclass

import numpy as np

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking

SHOOTER, TEAM_MATES, DEFENDERS, BALL = 0, slice(1, 5), slice(5, 10), 10
PLAYERS, ENTITIES = 10, 11

# A longer hole in the time stamps is a cut: what came before it is another play.
LONGEST_GAP_MS = 1000
# No two bodies have their centres this close: the cameras have taken two players for one.
ONE_POINT_FT = 0.5


@dataclass(frozen=True)
class LeadUp:
    """Entities are the shooter, his team-mates, the defenders and the ball."""

    frames: slice
    seen_s: np.ndarray  # [frames]; 0 at the release, negative before it
    player_ids: np.ndarray  # [10]; 0 for a player who was never seen
    tracks_ft: np.ndarray  # [frames, 11, 3] in the half-court frame; NaN where not seen
    merged: np.ndarray  # [frames, 10]; on the shooter's point, and so placed by `_part`


def cut_lead_up(
    tracking: Tracking, release_ms: int, shooter_id: int, basket: int, seconds: float
) -> LeadUp:
    """The unbroken run of frames that ends with the release: `seconds` of it, if there are."""
    frames = _unbroken(tracking, release_ms, 1000 * seconds + LONGEST_GAP_MS)
    player_ids = _line_up(tracking.player_ids[frames], shooter_id)
    tracks_ft = _tracks(tracking, frames, player_ids, basket)
    merged = _part(tracks_ft)
    seen_s = (tracking.unix_ms[frames] - release_ms) / 1000
    return LeadUp(frames, seen_s, player_ids, tracks_ft, merged)


def _unbroken(tracking: Tracking, release_ms: int, reach_ms: float) -> slice:
    start, stop = np.searchsorted(
        tracking.unix_ms, [release_ms - int(reach_ms), release_ms], "right"
    )
    cuts = np.flatnonzero(
        (np.diff(tracking.unix_ms[start:stop]) > LONGEST_GAP_MS)
        | (np.diff(tracking.period[start:stop]) != 0)
    )
    return slice(start + (cuts[-1] + 1 if len(cuts) else 0), stop)


def _line_up(player_ids: np.ndarray, shooter_id: int) -> np.ndarray:
    """The shooter, then the four team-mates and five defenders who were seen last."""
    attack, defence = player_ids[::-1, :PLAYERS_A_SIDE], player_ids[::-1, PLAYERS_A_SIDE:]
    if shooter_id not in attack[0]:
        attack, defence = defence, attack

    def latest(ids: np.ndarray, count: int) -> list[int]:
        seen = [id_ for id_ in dict.fromkeys(ids.ravel().tolist()) if id_ not in (0, shooter_id)]
        return (seen + [0] * count)[:count]

    return np.array([shooter_id, *latest(attack, 4), *latest(defence, 5)])


def _tracks(tracking: Tracking, frames: slice, line_up: np.ndarray, basket: int) -> np.ndarray:
    present = (tracking.player_ids[frames][:, :, None] == line_up) & (line_up != 0)
    frame, slot, entity = np.nonzero(present)
    tracks = np.full((len(present), ENTITIES, 3), np.nan)
    tracks[frame, entity, :2] = tracking.positions[frames][frame, slot]
    tracks[frame, entity, 2] = 0.0
    tracks[:, BALL] = tracking.ball[frames]
    tracks[..., :2] = tracking.competition.court.to_half_court(tracks[..., :2], basket)
    return tracks


def _part(tracks_ft: np.ndarray) -> np.ndarray:
    """Move whoever is on the shooter's point back to where he last stood from him. Says who."""
    offsets_ft = tracks_ft[:, :PLAYERS] - tracks_ft[:, [SHOOTER]]
    apart_ft = np.hypot(offsets_ft[..., 0], offsets_ft[..., 1])
    merged = apart_ft < ONE_POINT_FT
    merged[:, SHOOTER] = False
    for frame, player in np.argwhere(merged):
        apart = np.flatnonzero(apart_ft[:frame, player] >= ONE_POINT_FT)
        offset_ft = offsets_ft[apart[-1], player] if len(apart) else np.nan
        tracks_ft[frame, player] = tracks_ft[frame, SHOOTER] + offset_ft
    return merged
