"""Whether a game's tracking and its scorer's record tell of the same shots."""

import numpy as np
import pandas as pd
from scipy.special import bdtr

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE, Tracking
from nba_shots_dag.errors import UnusableGameError
from nba_shots_dag.shots.doubts import FAR_FROM_THE_CHART, WRONG_PLAY
from nba_shots_dag.shots.given import GIVEN
from nba_shots_dag.shots.release_checks import release_checks
from nba_shots_dag.shots.releases import (
    BALL_NOT_TRACKED,
    NO_RELEASE,
    OK,
    SHOOTER_NOT_TRACKED,
    find_releases,
)
from nba_shots_dag.shots.tracking_checks import Fault

# Far under what the worst sound period gives, and a shortfall that chance gives once in 10,000.
_LEAST_SHARE, _BY_CHANCE = 0.85, 1e-4
_USUAL_LAG_S, _LEAST_LAG_S, _MOST_LAG_S = 2.5, -1.0, 5.5
_LEAST_SHOTS = 8
_OFFSETS_TRIED_S = np.arange(-60, 61, 5)
_ON_A_WING_FT = 5.0
_CHECKED = ["status", "covered", "doubts", "period", "shooter_id", "team_id", "y_ft", "chart_y_ft"]
_CHECKED += ["logged_clock", "release_clock", "release_unix_ms"]
_SWITCHED_ENDS = (
    "many of its given releases are far from the basket that their team attacks in that period",
    "Keep the axes fixed to the court, whichever team has the ball",
)
_SAME_GAME = "Check that the play-by-play and the shot chart are this game's"


def check_shots(tracking: Tracking, shots: pd.DataFrame) -> list[str]:
    """The game's doubts, from its corrected `shots`.

    Raises `UnusableGameError` if the frames and the attempts do not fit, if only in one period.
    """
    if fault := _given(tracking, shots):
        raise UnusableGameError(*fault)
    checked = shots[_CHECKED]
    periods = {f"in period {period} ": rows for period, rows in checked.groupby("period")}
    for where, part in ({"": checked} | periods).items():
        for check in (_ids, _clocks, _teams, _spots):
            if fault := check(tracking, part):
                raise UnusableGameError(where + fault[0], fault[1])
    doubts = release_checks(shots).query("not passed")["detail"].str.removesuffix(".").tolist()
    if not (shots["status"] == OK).any():
        doubts.append(f"the tracking shows none of its {len(shots)} attempts")
    in_view = _in_view(checked)
    for _, found in (in_view["status"] == OK).groupby(in_view["shooter_id"]):
        if _falls_short(found):
            doubts.append(
                f"{found.sum()} of {shots['shooter_name'][found.index[0]]}'s {len(found)} covered "
                "attempts have a release: the tracking may take him for another player"
            )
    return doubts


def _in_view(shots: pd.DataFrame) -> pd.DataFrame:
    return shots[shots["covered"] & ~shots["status"].isin([BALL_NOT_TRACKED, NO_RELEASE])]


def _falls_short(holds: pd.Series) -> bool:
    return bool(len(holds) and bdtr(holds.sum(), len(holds), _LEAST_SHARE) < _BY_CHANCE)


def _given(tracking: Tracking, shots: pd.DataFrame) -> Fault:
    told = shots.reindex(columns=[GIVEN])[GIVEN].notna()
    if not (told.any() or tracking.has_ball_height):
        return (
            "its ball has no height, so releases can't be found, and no shot comes with one",
            "Give the ball's height, or each shot's release_unix_ms",
        )
    is_taken = (shots["status"] == OK) & shots["release_certainty"].isna()
    # Where nothing is covered, it is the clocks or the periods that differ.
    counted = told & shots["covered"] if shots["covered"].any() else told
    if _falls_short(fits := is_taken[counted]):
        return (
            f"{(~fits).sum()} of {len(fits)} given releases have no frame with their shooter, "
            "period and clock",
            "Give the shots and the frames the same unix_ms, player ids and seconds left",
        )
    past_middle = shots["x_ft"] > tracking.competition.court.mid_court_x_ft
    # A spot that contradicts the scorer is blanked.
    is_near = (shots["x_ft"].notna() & ~past_middle)[is_taken]
    if _falls_short(is_near):
        return _SWITCHED_ENDS
    return None


def _ids(tracking: Tracking, shots: pd.DataFrame) -> Fault:
    on_court = shots.loc[shots["covered"], "status"] != SHOOTER_NOT_TRACKED
    if _falls_short(on_court):
        return (
            f"the shooter is not on the court for {(~on_court).sum()} of the {len(on_court)} "
            "attempts that its frames cover",
            f"{_SAME_GAME}, and use its periods and player ids",
        )
    return None


def _clocks(tracking: Tracking, shots: pd.DataFrame) -> Fault:
    found = _in_view(shots)["status"] == OK
    lag_s = (shots["release_clock"] - shots["logged_clock"]).dropna()
    if _falls_short(found):
        offset_s = _clock_offset_s(tracking, shots, len(found))
    elif len(lag_s) >= _LEAST_SHOTS and not _LEAST_LAG_S <= lag_s.median() <= _MOST_LAG_S:
        offset_s = lag_s.median() - _USUAL_LAG_S
    else:
        return None
    if offset_s is None:
        return (
            f"only {found.sum()} of the {len(found)} attempts that its frames cover have a flight "
            "from the shooter",
            f"{_SAME_GAME}, and use its clock, periods and player ids",
        )
    return (
        f"its game clock shows about {abs(offset_s):.0f} s {'more' if offset_s > 0 else 'less'} "
        "than the scorer's",
        "Give the frames and the attempts the same clock: the seconds left in the period",
    )


def _clock_offset_s(tracking: Tracking, shots: pd.DataFrame, covered: int) -> float | None:
    """By how much the frames' clock is ahead of the scorer's, if that explains the lost shots."""
    tracking = tracking.take(np.isin(tracking.period, shots["period"]))
    logged_s = shots["logged_clock"]
    tried = (
        find_releases(tracking, shots.assign(logged_clock=logged_s + s)) for s in _OFFSETS_TRIED_S
    )
    frame = max((releases["frame"].dropna() for releases in tried), key=len)
    if len(frame) < _LEAST_SHARE * covered:
        return None
    return (tracking.game_clock[frame.astype(int)] - logged_s[frame.index]).median() - _USUAL_LAG_S


def _teams(tracking: Tracking, shots: pd.DataFrame) -> Fault:
    found = shots[shots["status"] == OK]
    frame = np.searchsorted(tracking.unix_ms, found["release_unix_ms"].to_numpy(int))
    home_ids = tracking.player_ids[frame, :PLAYERS_A_SIDE]
    at_home = (home_ids == found["shooter_id"].to_numpy(int)[:, None]).any(axis=1)
    wrong = found["team_id"] != np.where(at_home, tracking.home.team_id, tracking.away.team_id)
    if _falls_short(~wrong):
        return (
            f"the shooters of {wrong.sum()} attempts are tracked under the wrong team",
            f"{_SAME_GAME}, and use its team ids",
        )
    return None


def _spots(tracking: Tracking, shots: pd.DataFrame) -> Fault:
    across_ft = shots[["y_ft", "chart_y_ft"]].astype(float)
    wings = across_ft[(across_ft.abs() > _ON_A_WING_FT).all(axis=1)]
    same_side = wings.prod(axis=1) > 0
    if _falls_short(same_side):
        return (
            f"{(~same_side).sum()} of {len(wings)} shots from a wing are on the other one in the "
            "shot chart, as if the court were mirrored",
            "Reverse one axis of the tracking, or the chart's LOC_X (chart_y in your own tables)",
        )
    misplaced = {*WRONG_PLAY, FAR_FROM_THE_CHART}
    agree = shots.loc[shots["status"] == OK, "doubts"].map(misplaced.isdisjoint)
    if _falls_short(agree):
        return (
            f"{(~agree).sum()} of its {len(agree)} releases are far from the scorer's spot",
            f"{_SAME_GAME}, and that the chart's spots count from the basket: in tenths of a foot, "
            "or in your own tables in the units of game.toml",
        )
    return None
