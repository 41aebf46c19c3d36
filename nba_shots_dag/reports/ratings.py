"""The page of ratings: what shots are worth, and which players and teams deserve the credit."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from nba_shots_dag.basketball.season import Season, seasons_in
from nba_shots_dag.ratings import definitions
from nba_shots_dag.ratings.credit import Rated
from nba_shots_dag.ratings.definitions import PLAYER, RATINGS, RIM_FT, SUBJECTS
from nba_shots_dag.ratings.standing import why_unranked
from nba_shots_dag.reports.page import write_page
from nba_shots_dag.reports.scoring_figures import ranking_figure, value_by_distance, value_by_spot


def write_ratings_report(
    path: Path,
    shots: pd.DataFrame,
    rated: Rated,
    names: Mapping[str, pd.Series],
    *,
    simulated: bool,
    failed_checks: Sequence[str] = (),
) -> None:
    """Draw `ledger.valued_shots` and their ratings. `names` has each subject's names by id."""
    seasons = [
        _season(season, season.rows_of(shots), Rated(*map(season.rows_of, rated)), names)
        for season in seasons_in(shots)
    ]
    context = {"seasons": seasons, "limits": definitions, "games": shots["game_id"].nunique()}
    write_page(path, "ratings.html", context, simulated=simulated, failed_checks=failed_checks)


def _season(
    season: Season, shots: pd.DataFrame, rated: Rated, names: Mapping[str, pd.Series]
) -> dict[str, Any]:
    tracked = shots[shots["tracked"]]
    verdicts = rated.reliability.assign(
        title=lambda rows: [RATINGS[name].title for name in rows["rating"]],
        naive=lambda rows: [RATINGS[name].naive_title for name in rows["rating"]],
        unranked=lambda rows: [why_unranked(row) or "" for row in rows.to_dict("records")],
    )
    verdicts["ranked"] = verdicts["unranked"].map(lambda why: "No" if why else "Yes")
    verdicts = verdicts.set_index("rating").loc[lambda v: [n for n in RATINGS if n in v.index]]
    subjects = {}
    for subject in SUBJECTS:
        rows = rated.players if subject == PLAYER else rated.teams
        ids = rows[f"{subject}_id"]
        rows = rows.assign(name=[names[subject].get(each, str(each)) for each in ids])
        own = verdicts[verdicts["subject"] == subject]
        sections = [_section(rows, verdict) for verdict in own.itertuples()]
        subjects[subject] = {"verdicts": own, "sections": sections}
    return {
        "name": str(season),
        "shots": len(shots),
        "games": shots["game_id"].nunique(),
        "tracked": len(tracked),
        "fouled_misses": shots["fouled_miss"].sum(),
        "without_free_throws": shots.loc[shots["fouled"].isna(), "game_id"].nunique(),
        "worth": _worth(tracked),
        "by_spot": value_by_spot(tracked, season.court),
        "by_distance": value_by_distance(tracked),
        "subjects": subjects,
    }


def _worth(shots: pd.DataFrame) -> dict[str, float]:
    at_rim, three = shots["shot_distance_ft"] < RIM_FT, shots["points"] == 3
    kinds = {f"within {RIM_FT} ft": at_rim, "on other twos": ~at_rim & ~three, "on threes": three}
    return {kind: shots["expected_points"][rows].mean() for kind, rows in kinds.items()}


def _section(rows: pd.DataFrame, verdict: Any) -> dict[str, Any]:
    """Those who are not ranked are listed by name, so that the order implies nothing."""
    rating = RATINGS[verdict.Index]
    rows = rows[(rows["rating"] == rating.name) & rows["compared"]].sort_values(["rank", "name"])
    is_good = (rows["per_100"] < 0) == rating.lower_is_better
    return {
        "rating": rating,
        "unranked": verdict.unranked,
        "rows": rows,
        "leaders": rows[rows["stands_out"] & is_good].head(3).to_dict("records"),
        "figure": None if verdict.unranked else ranking_figure(rows, rating),
    }
