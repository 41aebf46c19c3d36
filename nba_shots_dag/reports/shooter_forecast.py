"""Next season's ratings and the general manager's list, or why a home can't have them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nba_shots_dag.reports.style import BLUE, ORANGE, PALE, new_figure, styled
from nba_shots_dag.shooters.forecast import LISTED, RANGE, following
from nba_shots_dag.shooters.forecast_record import Record, risers
from nba_shots_dag.shooters.rating import RATING


def forecast_section(forecasts: pd.DataFrame, latest: pd.DataFrame) -> dict[str, Any]:
    """What `shooter_forecast.html` shows. `latest` is the last season's qualifying players."""
    record = Record.of(forecasts)
    is_verified = record is not None and record.beats_last_season
    season = (forecasts if is_verified else latest).season.max()
    section = {"record": record, "season": season, "following": following, "listed": None}
    if not is_verified:
        return section | {"leaders": latest.nlargest(LISTED, RATING)}
    coming = forecasts[forecasts.season == season].sort_values("forecast", ascending=False)
    listed = risers(coming)
    return section | {
        "listed": listed,
        "everyone": coming,
        "range_share": RANGE[1] - RANGE[0],
        "figure": _risers_figure(listed) if len(listed) else None,
    }


@styled
def _risers_figure(listed: pd.DataFrame) -> Figure:
    figure = new_figure(1.1 + 0.25 * len(listed))
    axes = figure.subplots()
    places, season = np.arange(len(listed)), listed.season.iloc[0]
    axes.barh(places, listed.upper - listed.lower, 0.55, listed.lower, color=PALE, label="Range")
    axes.plot(listed.full_season_rating, places, "o", color=ORANGE, markersize=6, label=season)
    axes.plot(listed.forecast, places, "D", color=BLUE, label=f"Forecast for {following(season)}")
    axes.set_yticks(places, listed.player_name + " (" + listed.team + ")")
    axes.set(xlabel="3-point rating", xlim=(0, None), ylim=(len(listed) - 0.4, -0.6))
    figure.legend(loc="outside upper center", ncols=3)
    return figure
