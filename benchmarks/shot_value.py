"""The figures of docs/shot-value.md.

    python -m benchmarks.shot_value HOME --released PREDICTIONS --charts CHART... [--confirm]
    python -m benchmarks.shot_value --priors --charts CHART...

PREDICTIONS is the `predictions.parquet` of the model to beat. The CHARTs are whole seasons' shot
charts. Without --confirm, no Brier score sees the confirmation games.
--priors estimates the constants of `value/skill.py`; give it seasons before those of HOME.
"""

import argparse
from dataclasses import fields, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.quality import confirms
from benchmarks.timing import print_table
from nba_shots_dag.home import Home
from nba_shots_dag.model.comparison import SHOT_KEY, brier_gain, of_model
from nba_shots_dag.model.judging.resampling import resampled_mean
from nba_shots_dag.sources.nba.history import pool_charts, read_history
from nba_shots_dag.value import skill
from nba_shots_dag.value.checks import gaps
from nba_shots_dag.value.shot_values import Games, value_shots
from nba_shots_dag.warehouse.connection import connect

REGULARS_SHOTS = 150
SIDES = ["game_id", "team_id"]


def read_games(home):
    with connect(Home(home)) as warehouse:
        tables = {table.name: warehouse.sql(f"FROM {table.name}").df() for table in fields(Games)}
    used = tables["games"].query("status == 'ok'")
    return Games(**tables | {"games": used[["game_id", "game_date", "competition"]]})


def interval(estimate, digits=4):
    return "{:+.{n}f} ({:+.{n}f} to {:+.{n}f})".format(*estimate, n=digits)


def print_shooter(by_history, released, confirm):
    rows = []
    for history, values in by_history.items():
        shots = values.query("tracked and not fouled_miss").merge(released[SHOT_KEY])
        confirming = shots["game_id"].map(confirms)
        parts = {"exploration": shots[~confirming]}
        parts |= {"confirmation": shots[confirming], "all": shots} if confirm else {}
        for name, part in parts.items():
            own = part.assign(p_make=part["shooter_p_make"])
            leads = (interval(brier_gain(own, rival)) for rival in (part, released))
            rows.append((history, f"{name}, {len(part):,}", *leads))
    print_table(["history", "shots", "lead over p_make", "lead over the released model"], rows)
    rows = []
    for history, values in by_history.items():
        part = values if confirm else values[~values["game_id"].map(confirms)]
        typical, own = (
            (part[name] - part["points_scored"]) ** 2
            for name in ("expected_points", "shooter_expected_points")
        )
        ratio = part["shooter_expected_points"].sum() / part["points_scored"].sum()
        rows.append(
            (history, interval(resampled_mean(typical - own, part["game_id"])), f"{ratio:.3f}")
        )
    print_table(["history", "shooter_expected_points: fall in squared error", "÷ scored"], rows)


def print_sums(values):
    groups = [
        pd.Series("all", values.index),
        values["tracked"].map({True: "tracked", False: "not tracked"}),
        values["zone"].fillna("no spot"),
    ]
    rows = [
        (g.Index, g.shots, f"{g.expected:.0f}", g.scored, f"±{g.chance:.0f}")
        for by in groups
        for g in gaps(values, by).itertuples()
    ]
    print_table(["shots", "count", "expected", "scored", "chance (99%)"], rows)


def print_coverage(games, values, no_charts):
    """Hide the tracking of every other period, and see how far a team's sum in a game moves."""
    chances = games.shot_chances.merge(values[[*SHOT_KEY, "period"]]).query("period % 2 == 1")
    hidden = value_shots(replace(games, shot_chances=chances), no_charts)
    before, after = (v.groupby(SIDES)["expected_points"].sum() for v in (values, hidden))
    print(
        f"Tracked share {values['tracked'].mean():.0%} -> {hidden['tracked'].mean():.0%}: a team's "
        f"{before.mean():.1f} expected points a game move by {(after - before).mean():+.2f} on "
        f"average, with a standard deviation of {(after - before).std():.2f}."
    )


def print_winners(games, values):
    """The full count takes expected baskets from every attempt, and free throws as they fell."""
    logged = values[~values["fouled_miss"]].assign(baskets=lambda v: v["p_make"] * v["points"])
    scored = games.events.query("made == True").groupby(["kind", *SIDES])["points"].sum()
    final = scored.groupby(SIDES).sum()
    sums = {
        "tracked attempts, no free throws": logged[logged["tracked"]]
        .groupby(SIDES)["baskets"]
        .sum(),
        "expected_points": values.groupby(SIDES)["expected_points"].sum(),
    }
    others = final - values.groupby(SIDES)["points_scored"].sum()
    for name in ("expected_points", "whistle_points", "shooter_expected_points"):
        sums[f"{name} and the other free throws"] = values.groupby(SIDES)[name].sum() + others
    full = logged.groupby(SIDES)["baskets"].sum().add(scored["free_throw"], fill_value=0)
    sums["the full count"] = full

    def differ(ours, theirs):
        winners = (points.groupby("game_id").idxmax() for points in (ours, theirs))
        return f"{pd.Series.ne(*winners).mean():.0%}"

    rows = [(name, differ(points, full), differ(points, final)) for name, points in sums.items()]
    print_table(["summed", "another winner than the full count", "than the final score"], rows)


def print_selection(values, name="DeMar DeRozan"):
    values = values.assign(
        baskets=(values["p_make"] * values["points"]).where(values.eval("tracked & ~fouled_miss"))
    )
    regulars = values.groupby("shooter_id").filter(lambda own: len(own) >= REGULARS_SHOTS)
    player = values.loc[values["shooter_name"] == name, "shooter_id"].iloc[0]
    rows = []
    for column in ("baskets", "expected_points", "whistle_points", "shooter_expected_points"):
        above = 100 * (regulars.groupby("shooter_id")[column].mean() - values[column].mean())
        rows.append(
            (column, f"{above[player]:+.1f}", f"{above.rank()[player]:.0f} of {len(above)}")
        )
    print_table([name, "per 100, above the league", "from the bottom"], rows)


def print_waiting(values):
    bands = pd.cut(values["seconds_to_shoot"], [0, 2, 4, 7, 15, 18, 24], include_lowest=True)
    worse = values.assign(worse=values["expected_points"] < values["waiting_points"])
    means = worse.groupby(bands)[["expected_points", "points_scored", "waiting_points", "worse"]]
    print(means.mean().round(2).to_string())


def print_priors(charts):
    """By expectation-maximisation, over each player's whole record."""
    history = charts.assign(distance_ft=np.hypot(charts["chart_x_ft"], charts["chart_y_ft"]))
    after = history["game_date"].max() + pd.Timedelta(days=1)
    players = history.drop_duplicates("shooter_id", keep="last").assign(game_date=after)
    habits = skill.record_before(history, players).habits
    with patch.object(skill, "FADE_A_YEAR", 1.0):  # Faded counts would understate the evidence.
        record = skill.record_before(history, players)
    kinds = np.eye(len(skill.KINDS))
    covariance, weights = 0.03 * kinds, np.zeros_like(skill.HABIT_WEIGHTS)
    for _ in range(300):
        means = (habits * weights).sum(axis=-1)
        skills = record.skills(covariance, means)
        doubt = np.linalg.inv(np.linalg.inv(covariance) + record.information[..., None] * kinds)
        covariance = doubt.mean(axis=0) + (skills - means).T @ (skills - means) / len(skills)
        weights = np.array(
            [np.linalg.lstsq(habits[:, k], own)[0] for k, own in enumerate(skills.T)]
        )
    spreads = np.sqrt(np.diag(covariance))
    for values in (spreads, covariance / np.outer(spreads, spreads), weights):
        print(values.round(2))


def main(home, released, charts, confirm, priors):
    charts, _ = pool_charts(read_history(path)[0] for path in charts)
    if priors:
        print_priors(charts)
        return
    games = read_games(home)
    values = value_shots(games, charts[:0])
    by_history = {"its own games": values, "the charts too": value_shots(games, charts)}
    print_shooter(by_history, of_model(pd.read_parquet(released)), confirm)
    print_sums(values)
    print_coverage(games, values, charts[:0])
    print_winners(games, by_history["the charts too"])
    print_selection(by_history["the charts too"])
    print_waiting(values)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, nargs="?")
    parser.add_argument("--released", type=Path, metavar="PREDICTIONS")
    parser.add_argument("--charts", type=Path, nargs="+", required=True, metavar="CHART")
    parser.add_argument("--confirm", action="store_true")
    parser.add_argument("--priors", action="store_true")
    main(**vars(parser.parse_args()))
