"""Whether a game's frames can be basketball at all, on the court and clocks of its competition."""

import numpy as np

from nba_shots_dag.basketball.court import RIM_HEIGHT_FT, RIM_RADIUS_FT
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.errors import UnusableGameError

LOWEST_RATE_HZ = 4.0
# A shorter stretch can be one odd play, and says nothing of the file.
_LEAST_FRAMES, _LEAST_PLAY_S, _SEVERAL_POSSESSIONS_S = 50, 30.0, 180.0
_FRAMES_SAMPLED = 1000
_LEAST_PACE_S = 10
_SIDELINES_FT = 4.0
# The fewer shots drop through a spot, the more it may stray from the rim by chance.
_RIM_OFF_FT, _STRAY_FT, _LEAST_DROPS = 1.0, 4.0, 5


def check_tracking(tracking: Tracking) -> list[str]:
    """The game's doubts. Raises `UnusableGameError` if it, or one period, would mislead."""
    # What a period merely lacks misleads nobody, so only its whole frames are judged.
    lacks_ball = np.isnan(tracking.ball[:, 2]) & tracking.has_ball_height
    whole = ~lacks_ball & ~np.isnan(tracking.game_clock) & tracking.player_ids.all(axis=1)
    faults = {}
    for period in np.unique(tracking.period):
        part = tracking.take(np.flatnonzero(whole & (tracking.period == period)))
        if len(part) >= _LEAST_FRAMES and len(part) * _step_s(part) >= _LEAST_PLAY_S:
            faults[f"in period {period} "] = _first_fault(part)
    of_the_game = {"": _first_fault(tracking)}
    in_order = of_the_game | faults if all(faults.values()) else faults | of_the_game
    for where, fault in in_order.items():
        if fault:
            raise UnusableGameError(where + fault[0], fault[1])
    in_use = tracking.game_clock > tracking.competition.shot_clock_s
    lacking = {
        "the ball": lacks_ball | np.isnan(tracking.ball[:, 0]),
        "a player": (tracking.player_ids == 0).any(axis=1),
        "the game clock": np.isnan(tracking.game_clock),
        "the shot clock": np.isnan(tracking.shot_clock) & in_use,
    }
    shares = {what: frames.mean() for what, frames in lacking.items()}
    return [f"{share:.0%} of frames lack {what}" for what, share in shares.items() if share > 0.15]


# Each check returns a cause and its fix, or nothing.
Fault = tuple[str, str] | None


def _first_fault(tracking: Tracking) -> Fault:
    if len(tracking) < _LEAST_FRAMES:
        return None
    checks = (_time, _game_clock, _shot_clock, _players, _ball_height, _ball, _baskets)
    return next(filter(None, (check(tracking) for check in checks)), None)


def _step_s(tracking: Tracking) -> float:
    return float(np.median(np.diff(tracking.unix_ms))) / 1000


def _lasts(tracking: Tracking, seconds: float) -> bool:
    """Whether the game clock runs for that long."""
    return (np.diff(tracking.game_clock) < 0).sum() * _step_s(tracking) >= seconds


def _time(tracking: Tracking) -> Fault:
    stamps_s, clock_s = tracking.unix_ms / 1000, tracking.game_clock
    # Over a second, so that a clock in tenths or whole seconds keeps its pace.
    rate_hz = 1 / _step_s(tracking)
    lag = np.clip(round(rate_hz), 1, _LEAST_FRAMES // 2)
    wall_s = stamps_s[lag:] - stamps_s[:-lag]
    run_s = clock_s[:-lag] - clock_s[lag:]
    runs = np.abs(run_s) > 0
    is_long = len(tracking) / rate_hz > _SEVERAL_POSSESSIONS_S
    if np.isnan(clock_s).all() or (is_long and not runs.any()):
        return "its game clock never runs", "Give each frame the seconds left in the period"
    if runs.sum() < _LEAST_PACE_S * lag:
        return None
    paces = run_s[runs] / wall_s[runs]
    if np.median(paces) < 0:
        return "its game clock counts up", "Give each frame the seconds left in the period"
    # Stoppages and cuts slow the clock, so its true pace is among the higher ones.
    slow, fast = np.quantile(paces, [0.5, 0.9])
    if fast < 0.8 or slow > 1.25:
        return (
            f"its game clock runs {slow:.3g} s for each second of its time stamps",
            "Give the clock in seconds and the time stamps in milliseconds",
        )
    if rate_hz < LOWEST_RATE_HZ:
        return (
            f"it has {rate_hz:.2g} frames a second, too few to find a release",
            f"Use tracking with at least {LOWEST_RATE_HZ:g}",
        )
    return None


def _game_clock(tracking: Tracking) -> Fault:
    periods = range(tracking.period.max() + 1)
    length_s = np.array([*map(tracking.competition.length_of, periods)])[tracking.period]
    beyond_s = np.maximum(tracking.game_clock - length_s, -tracking.game_clock)
    if (beyond_s > 1).mean() > 0.005:
        return (
            f"its game clock lies up to {np.nanmax(beyond_s):.0f} s outside the period",
            "Give the seconds left in the period, and check the rules and the periods' numbers",
        )
    return None


def _shot_clock(tracking: Tracking) -> Fault:
    full_s, shown_s = tracking.competition.shot_clock_s, tracking.shot_clock
    fix = f"Give the seconds left of {full_s:g}, or null where it is off, and check the rules"
    ticks_s = np.diff(shown_s)
    if (ticks_s > 0).sum() > max((ticks_s < 0).sum(), _LEAST_FRAMES):
        return "its shot clock counts up", fix
    if ((shown_s < -1) | (shown_s > full_s + 1)).mean() > 0.02:
        return f"its shot clock runs from {np.nanmin(shown_s):g} to {np.nanmax(shown_s):g}", fix
    running_s = (ticks_s < 0).sum() * _step_s(tracking)
    if running_s > _SEVERAL_POSSESSIONS_S and np.nanmax(shown_s) < full_s - 1:
        return f"its shot clock never shows more than {np.nanmax(shown_s):g}", fix
    return None


def _sample(tracking: Tracking) -> Tracking:
    return tracking.take(slice(None, None, max(len(tracking) // _FRAMES_SAMPLED, 1)))


def _in_feet(tracking: Tracking) -> str:
    court = tracking.competition.court
    return (
        f"Check the rules, units and origin: for {tracking.competition.name}, positions must come "
        f"to feet from a corner, with x along the court's {court.length_ft:.4g} ft "
        f"and y across its {court.width_ft:.4g} ft"
    )


def _players(tracking: Tracking) -> Fault:
    court = tracking.competition.court
    size_ft = np.array([court.length_ft, court.width_ft])
    points = _sample(tracking).positions.reshape(-1, 2)
    absent = np.isnan(points[:, 0])
    if absent.mean() > 0.25:
        return (
            f"{absent.mean():.0%} of its players' positions are missing or far off the court",
            f"Check the players' team ids. {_in_feet(tracking)}",
        )
    points = points[~absent]
    low, high = np.quantile(points, [0.01, 0.99], axis=0)
    span = high - low
    seen = (
        f"its players range over x {low[0]:.0f} to {high[0]:.0f}, y {low[1]:.0f} to {high[1]:.0f}"
    )
    if (span < 0.4 * size_ft).all() and _lasts(tracking, _LEAST_PLAY_S):
        return f"{seen}, as if in metres or another unit", _in_feet(tracking)
    if court.is_out_of_bounds(points, _SIDELINES_FT).mean() > 0.08:
        if span[1] > size_ft[1] + 2 * _SIDELINES_FT > span[0]:
            return f"{seen}, as if x and y were swapped", _in_feet(tracking)
        fits = (span < size_ft + 2 * _SIDELINES_FT).all()
        likely = "from another origin" if fits else "in another unit"
        return f"{seen}, as if {likely}", _in_feet(tracking)
    return None


def _ball_height(tracking: Tracking) -> Fault:
    """Tracking without any needs its releases given, which the check of the shots sees to."""
    if not tracking.has_ball_height:
        return None
    absent = np.isnan(tracking.ball[:, 2])
    if absent.mean() > 0.5:
        return (
            f"{absent.mean():.0%} of its frames lack the ball or its height",
            "Give the ball in three dimensions, or leave its height out and give the releases",
        )
    if not _lasts(tracking, _LEAST_PLAY_S):
        return None
    usual_ft, highest_ft = np.quantile(tracking.ball[~absent, 2], [0.5, 0.999])
    shot_at = highest_ft > RIM_HEIGHT_FT or not _lasts(tracking, _SEVERAL_POSSESSIONS_S)
    if not (2 < usual_ft < 7 and shot_at):
        likely = "has no height" if usual_ft == highest_ft else "is not measured in feet"
        return (
            f"its ball is mostly {usual_ft:.1f} high and reaches {highest_ft:.1f}, "
            f"as if it {likely}",
            "Give the ball's height above the floor in the unit of x and y, or leave it out",
        )
    return None


def _ball(tracking: Tracking) -> Fault:
    sample = _sample(tracking)
    if np.isnan(sample.ball[:, 0]).mean() > 0.5 or not _lasts(tracking, _LEAST_PLAY_S):
        return None
    to_ball_ft = np.linalg.norm(sample.positions - sample.ball[:, None, :2], axis=-1)
    nearest_ft = np.nanmedian(np.fmin.reduce(to_ball_ft, axis=1))
    if nearest_ft > 3:
        return (
            f"its ball is mostly {nearest_ft:.0f} ft from the nearest player",
            "Give the ball and the players the same axes and time stamps",
        )
    return None


def _baskets(tracking: Tracking) -> Fault:
    """Made shots all drop through one spot at each end, which shows even a small shift or scale."""
    court, ball = tracking.competition.court, tracking.seen_ball
    above = np.flatnonzero((ball[:-1, 2] >= RIM_HEIGHT_FT) & (ball[1:, 2] < RIM_HEIGHT_FT))
    share = (ball[above, 2] - RIM_HEIGHT_FT) / (ball[above, 2] - ball[above + 1, 2])
    drops = ball[above, :2] + share[:, None] * (ball[above + 1, :2] - ball[above, :2])
    far_end = drops[:, 0] > court.length_ft / 2
    rims: list[float] = []
    fewest = len(drops)
    for basket, at_end in zip(court.baskets, (drops[~far_end], drops[far_end]), strict=True):
        at_end = at_end[:_FRAMES_SAMPLED]
        together = np.linalg.norm(at_end[:, None] - at_end, axis=-1) < RIM_RADIUS_FT
        at_basket = (np.linalg.norm(at_end - basket, axis=1) < RIM_RADIUS_FT).sum()
        most = together.sum(axis=1).max(initial=0)
        if most < _LEAST_DROPS:
            continue
        rim = at_end[together[together.sum(axis=1).argmax()]].mean(axis=0)
        if most > 2 * at_basket and np.linalg.norm(rim - basket) > _RIM_OFF_FT + _STRAY_FT / most:
            return (
                f"its shots drop at ({rim[0]:.1f}, {rim[1]:.1f}) and the basket stands at "
                f"({basket[0]:g}, {basket[1]:g}), as if on another court or from another origin",
                _in_feet(tracking),
            )
        rims, fewest = [*rims, rim[0]], min(fewest, most)
    # From centre court, FIBA's baskets each stand only a foot from the NBA's.
    apart_ft = np.ptp(court.baskets[:, 0])
    if len(rims) == 2 and abs(np.ptp(rims) - apart_ft) > _RIM_OFF_FT + 2 * _STRAY_FT / fewest:
        return (
            f"its shots drop {np.ptp(rims):.1f} ft apart and the baskets stand {apart_ft:.1f} ft "
            "apart, as if on another court",
            _in_feet(tracking),
        )
    return None
