"""What is doubtful about a found shot, and which shots are sound enough to learn from."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import Court
from nba_shots_dag.shots.kinds import is_at_the_rim
from nba_shots_dag.shots.releases import OK

# From the frames up to the release.
SHORT_LEAD_UP = "under a second of the play was tracked"
FRAMES_MISSING = "the tracking skips just before the shot"
FROZEN = "the players stand frozen"
SHOOTER_JUMPS = "the tracking moves the shooter faster than anyone can run"
ON_ONE_POINT = "another player is tracked on the shooter's spot"
PLAYER_LOST = "a player is missing from the tracking"
SHOOTER_EXTRAPOLATED = "the cameras do not see the shooter, whose spot is an estimate"
DEFENDER_EXTRAPOLATED = "the cameras do not see a defender who may be the closest"
NO_SHOT_CLOCK = "the shot clock is stuck or blank"
# From the scorer's record. The first three contradict the tracking outright.
THREE_FROM_INSIDE = "scored as a three, but tracked well inside the line"
TWO_FROM_OUTSIDE = "scored as a two, but tracked well behind the line"
RIM_SHOT_FROM_AFAR = "scored as a shot at the rim, but tracked far from it"
OFF_THE_COURT = "the shooter is tracked off the court"
FAR_FROM_THE_CHART = "tracked over 15 ft from the scorer's spot"
WRONG_PLAY = (THREE_FROM_INSIDE, TWO_FROM_OUTSIDE, RIM_SHOT_FROM_AFAR, OFF_THE_COURT)

SHOT_CLOCK_MENDED = "the shot clock is worked out from the play"
DEFENDER_MENDED = "a defender is placed from an earlier frame"

# A shooter takes off from behind a line, and lets go with his body over it.
_LEAP_FT = 3.0
_FARTHEST_LAY_UP_FT = 12.0
_FARTHEST_FROM_CHART_FT = 15.0
_SCORERS_FACTS = ["points", "action_type", "chart_x_ft", "chart_y_ft"]


def is_sound(shots: pd.DataFrame) -> pd.Series:
    """Found, and free of doubts. Only these reach models, ratings and similar plays."""
    return (shots["status"] == OK) & (shots["doubts"].map(len) == 0)


def doubts_of_the_spot(shots: pd.DataFrame, court: Court) -> pd.DataFrame:
    """A column for each reason to doubt where a shot was tracked. None asks whether it went in."""
    told = shots.reindex(columns=_SCORERS_FACTS)
    x_ft, y_ft, distance_ft = shots["x_ft"], shots["y_ft"], shots["shot_distance_ft"]
    behind_line_ft = court.behind_line_ft(x_ft, y_ft)
    from_chart_ft = np.hypot(x_ft - told["chart_x_ft"], y_ft - told["chart_y_ft"])
    reasons = {
        THREE_FROM_INSIDE: (told["points"] == 3) & (behind_line_ft < -_LEAP_FT),
        TWO_FROM_OUTSIDE: (told["points"] == 2) & (behind_line_ft > _LEAP_FT),
        RIM_SHOT_FROM_AFAR: is_at_the_rim(told) & (distance_ft > _FARTHEST_LAY_UP_FT),
        OFF_THE_COURT: is_off_the_court(x_ft, y_ft, court),
        FAR_FROM_THE_CHART: from_chart_ft > _FARTHEST_FROM_CHART_FT,
    }
    return pd.DataFrame(reasons).fillna(False).astype(bool)


def is_off_the_court(x_ft: pd.Series, y_ft: pd.Series, court: Court) -> np.ndarray:
    """Farther out of bounds than a leap. The spots are in the half-court frame."""
    return court.is_out_of_bounds(np.column_stack([x_ft, y_ft]) + court.baskets[0], _LEAP_FT)
