"""The rows of `shot_values`: every attempt and fouled miss, with all that it was worth."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import Competition, competition_named
from nba_shots_dag.basketball.zones import zones_of
from nba_shots_dag.model.comparison import SHOT_KEY
from nba_shots_dag.model.flight import fit_flight
from nba_shots_dag.model.folds import folds_of
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.value.points import expected_points, typical_chances
from nba_shots_dag.value.skill import foul_skill, free_throw_skill, making_skill, with_skill
from nba_shots_dag.value.waiting import waiting_values

CHANCES = ["p_make", "p_foul", "p_fouled_miss", "p_offensive_rebound"]


@dataclass(frozen=True)
class Games:
    """The rows of a home's games, as the tables of the same names hold them."""

    games: pd.DataFrame
    """One row a game, with its `game_id, game_date, competition`."""
    shots: pd.DataFrame
    fouled_misses: pd.DataFrame
    shot_chances: pd.DataFrame
    events: pd.DataFrame
    possessions: pd.DataFrame

    def only(self, game_ids: pd.Series) -> "Games":
        tables = (getattr(self, table.name) for table in fields(self))
        return Games(*(rows[rows["game_id"].isin(game_ids)] for rows in tables))


def value_shots(games: Games, charts: pd.DataFrame) -> pd.DataFrame:
    """`charts` holds other attempts that tell of the shooters, as `read_history` reads them.

    No competition learns from another. Its seasons do learn from each other, on purpose: a
    shooter's record carries over, and a few play-off games are too few to show a league's rates.
    """
    values = [
        _values(games.only(ids), charts[charts["competition"] == name], competition_named(name))
        for name, ids in games.games.groupby("competition")["game_id"]
    ]
    return pd.concat(values, ignore_index=True)


def _values(games: Games, charts: pd.DataFrame, competition: Competition) -> pd.DataFrame:
    shots = _attempts(games, competition)
    typical, points = typical_chances(shots), shots["points"]
    whistled = typical.assign(p_fouled_miss=shots["fouled_miss"].astype(float))
    own = _shooters_chances(shots, typical, games, charts)
    return shots.assign(
        points_scored=points * shots["made"] + shots["free_throws_made"].fillna(0).astype(int),
        p_make=typical["p_make"],
        expected_points=expected_points(points, typical),
        whistle_points=expected_points(points, whistled),
        shooter_p_make=own["p_make"],
        shooter_expected_points=expected_points(points, own),
        flight_p_make=_flight_chances(shots),
    ).join(waiting_values(shots, games.events, games.possessions, competition))


def _attempts(games: Games, competition: Competition) -> pd.DataFrame:
    """Logged attempts and fouled misses as one table. A shot in doubt counts as not tracked."""
    both = [games.shots.assign(fouled_miss=False)]
    both += [games.fouled_misses.assign(fouled_miss=True, fouled=True)]
    shots = (
        pd.concat(both)
        .drop_duplicates(SHOT_KEY)
        .merge(games.games[["game_id", "game_date"]], on="game_id")
        .merge(games.shot_chances[[*SHOT_KEY, *CHANCES]], on=SHOT_KEY, how="left")
        .astype({"points": int, "made": bool, "fouled_miss": bool, "fouled": "boolean"})
        .astype(dict.fromkeys(CHANCES, float))
    )
    tracked = is_sound(shots) & shots["p_make"].notna()
    seen = [*CHANCES, "passer_id", "defender_id"]
    shots[seen] = shots[seen].where(tracked, axis=0)
    x_ft, y_ft = (shots[name].where(tracked, shots[f"chart_{name}"]) for name in ("x_ft", "y_ft"))
    points, court = shots["points"], competition.court
    return shots.assign(
        fold=folds_of(shots["game_id"]),
        tracked=tracked,
        distance_ft=np.hypot(x_ft, y_ft),
        zone=zones_of(x_ft, y_ft, points, court),
        chart_zone=zones_of(shots["chart_x_ft"], shots["chart_y_ft"], points, court),
    )


def _shooters_chances(
    shots: pd.DataFrame, typical: pd.DataFrame, games: Games, charts: pd.DataFrame
) -> pd.DataFrame:
    logged, columns = shots[~shots["fouled_miss"]], ["game_date", "shooter_id", "team_id", "points"]
    # His record is kept by the scorer's spots, which every game can have.
    history = pd.concat(
        rows[[*columns, "made"]].assign(
            distance_ft=np.hypot(rows["chart_x_ft"], rows["chart_y_ft"]).fillna(tracked_ft)
        )
        for rows, tracked_ft in (
            (logged, logged["distance_ft"]),
            (charts[~charts["game_id"].isin(logged["game_id"])], np.nan),
        )
        if len(rows)
    )
    throws = games.events.query("kind == 'free_throw'").dropna(subset=["player_id", "made"])
    throws = throws.rename(columns={"player_id": "shooter_id"}).merge(games.games, on="game_id")
    fouls = foul_skill(shots, shots)
    skills = {
        "p_make": making_skill(history, shots),
        "p_free_throw": free_throw_skill(throws, shots),
        "p_fouled_miss": fouls,
        "p_and_one": fouls,
    }
    return pd.DataFrame({name: with_skill(typical[name], skills[name]) for name in skills})


def _flight_chances(shots: pd.DataFrame) -> pd.Series:
    chances, flown = pd.Series(np.nan, shots.index), shots[shots["tracked"]]
    for fold, own in flown.groupby("fold"):
        chances[own.index] = fit_flight(flown[flown["fold"] != fold]).p_make(own)
    return chances
