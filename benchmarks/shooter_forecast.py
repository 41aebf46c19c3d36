"""Next season's 3-point rating: the forecast against "the same as last season".

    python -m benchmarks.shooter_forecast DATA [DATA ...]

The inputs and the penalty were chosen on the forecasts of seasons up to 2018-19, so the later ones
are scored apart. Every forecast is fitted on earlier seasons only.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.shooters.forecast import forecast_ratings
from nba_shots_dag.shooters.forecast_record import Estimate, Record
from nba_shots_dag.shooters.metrics import season_statistics
from nba_shots_dag.shooters.rating import RATING, rate_players
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.sources.nba.seasons import list_seasons, read_season

LAST_CHOSEN_ON = "2018-19"
BASELINES = {
    "full_season_rating": "the same as last season, scaled to 82 games",
    RATING: "the same as last season, unscaled",
    "line": "a line through last season's rating, fitted on earlier forecast seasons",
}


def with_line(rows: pd.DataFrame) -> pd.DataFrame:
    """The stronger baseline knows that extremes fade and that the league shoots more each year."""
    line = rows.full_season_rating.copy()
    for season, now in rows.groupby("season"):
        if len(past := rows[rows.season < season]):
            fit = np.polyfit(past.full_season_rating, past.next_rating, 1)
            line[now.index] = np.polyval(fit, now.full_season_rating)
    return rows.assign(line=line)


def text(estimate: Estimate) -> str:
    return "{:+.3f} ({:+.3f} to {:+.3f})".format(*estimate)


def show(title: str, record: Record) -> None:
    rows, listed = record.rows, record.past_lists()
    gone = (rows.next_rating == 0).mean()
    print(f"\n{title}: {len(rows)} forecasts, {gone:.1%} of players who then rated zero")
    print(record.by_season().round(2).to_string(index=False))
    print(f"RMSE {record.miss():.2f}, bias {(rows.forecast - rows.next_rating).mean():+.2f}")
    ours = (rows.forecast - rows.next_rating).abs()
    for column, name in BASELINES.items():
        saved = (rows[column] - rows.next_rating).abs() - ours
        absolute = Estimate.of(saved.mean(), saved, rows.player_id)
        print(f"{name}: RMSE {record.miss(column):.2f}, gain {text(record.gain(column))}")
        print(f"    gain in mean absolute error {text(absolute)}")
    print(f"In their range: {record.share_in_range:.1%}")
    change = listed.next_rating - listed.full_season_rating
    print(
        f"{len(listed)} listed: forecast {listed.rise.mean():+.2f}, got {change.mean():+.2f},"
        f" {(change > 0).mean():.0%} rose"
    )
    print(f"Listed against others of the same rating: {text(record.surplus_of_lists())}")


def main(folders: list[Path]) -> None:
    rated = pd.concat(
        rate_players(season_statistics(read_season(folder, season)), ShooterSettings())
        for folder in folders
        for season in list_seasons(folder)
    )
    record = Record.of(forecast_ratings(rated))
    if record is None:
        sys.exit("This needs three seasons in a row.")
    rows = with_line(record.rows)
    for is_later, part in rows.groupby(rows.season >= LAST_CHOSEN_ON):
        show("Later seasons" if is_later else "Seasons chosen on", Record(part))
    seasons = sorted(rated.season.unique())
    for count in range(3, min(len(seasons), 5) + 1):
        spans = (seasons[first : first + count] for first in range(len(seasons) - count + 1))
        records = [Record.of(forecast_ratings(rated[rated.season.isin(span)])) for span in spans]
        passed = sum(record.beats_last_season for record in records if record)
        print(f"Homes of {count} seasons that get a list: {passed} of {len(records)}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
