"""Who answers for each shot, and for how many points."""

import pandas as pd

from nba_shots_dag.ratings import OFF_THE_PASS_S
from nba_shots_dag.ratings.definitions import PLAYER, Rating

_KEY = ["game_id", "event_id"]
_FROM_SHOTS = (
    *("x_ft", "y_ft", "shot_distance_ft", "closest_defender_ft", "touch_seconds"),
    *("assister_id", "depth_ft", "off_line_ft"),
)


def valued_shots(
    shot_values: pd.DataFrame,
    shots: pd.DataFrame,
    fouled_misses: pd.DataFrame,
    possessions: pd.DataFrame,
) -> pd.DataFrame:
    """The rows of `shot_values`, with what the ratings need from the other tables.

    `field_goal` is 1 or 0, and NaN for a fouled miss, as in a box score. `worth` is what the shot
    was worth to its own shooter, with the fouls that were really called.
    """
    facts = pd.concat([shots, fouled_misses]).drop_duplicates(_KEY)[[*_KEY, *_FROM_SHOTS]]
    line_ups = possessions[["game_id", "possession_id", "attackers"]]
    rows = shot_values.merge(facts, "left", _KEY)
    rows = rows.merge(line_ups, "left", ["game_id", "possession_id"])
    # Not `shooter_expected_points`, whose knack for drawing fouls the whistle already shows.
    skill = (rows["shooter_p_make"] - rows["p_make"]) * rows["points"]
    return rows.assign(
        field_goal=rows["made"].astype(float).mask(rows["fouled_miss"]),
        worth=rows["whistle_points"] + skill.mask(rows["fouled_miss"], 0),
    )


def ledger(shots: pd.DataFrame, rating: Rating, subject: str) -> pd.DataFrame:
    """One row per shot and `owner` credited with it: `game_id`, `opponent`, `points` and `naive`.

    The last two are less their averages.
    """
    shots = credited(shots[rating.among(shots)] if rating.among else shots, rating.role, subject)
    measures = pd.DataFrame({"points": rating.points(shots), "naive": rating.naive(shots)})
    known = measures["points"].notna() & shots["owner"].notna() & shots["opponent"].notna()
    measures, shots = measures[known].astype(float), shots[known]
    # Games without play-by-play lack their free throws, so they have an average of their own.
    average = measures.groupby(shots["fouled"].isna()).transform("mean")
    return (measures - average).assign(
        owner=shots["owner"].astype(int), opponent=shots["opponent"], game_id=shots["game_id"]
    )


def credited(shots: pd.DataFrame, role: str, subject: str) -> pd.DataFrame:
    """The shots with their `owner` in a role, and the team that is his `opponent`."""
    own, other = ("opponent_id", "team_id") if role == "defender" else ("team_id", "opponent_id")
    shots = shots.assign(owner=shots[f"{role}_id" if subject == PLAYER else own])
    shots = shots.assign(opponent=shots[other])
    return _with_passes(shots, subject) if role == "passer" else shots


def _with_passes(shots: pd.DataFrame, subject: str) -> pd.DataFrame:
    """A passer answers for every team-mate's shot while he plays, so making more of them counts."""
    if subject == PLAYER:
        shots = shots.assign(owner=shots["attackers"]).explode("owner", ignore_index=True)
        shots = shots.astype({"owner": float})
        shots = shots[shots["owner"] != shots["shooter_id"]]

    def is_owner(column: str) -> pd.Series:
        who = shots[column].astype(float)
        return who == shots["owner"] if subject == PLAYER else who.notna()

    at_once = shots["touch_seconds"].astype(float) <= OFF_THE_PASS_S
    return shots.assign(passed=is_owner("passer_id") & at_once, assisted=is_owner("assister_id"))
