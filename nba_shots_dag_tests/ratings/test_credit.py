"""Ratings of made-up leagues, in which it is known who deserves the credit."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.ratings.credit import rate, rate_all
from nba_shots_dag.ratings.definitions import PLAYER, RATINGS, TEAM
from nba_shots_dag.ratings.ledger import ledger
from nba_shots_dag.ratings.reliability import correlation_interval, split_half
from nba_shots_dag.reports.ratings import write_ratings_report
from nba_shots_dag.warehouse.tables.ratings import PLAYER_RATINGS, RATING_RELIABILITY, TEAM_RATINGS
from nba_shots_dag_tests.model.known_shots import known_shots


def league(games=40, teams=4, seed=0):
    """Rows as `valued_shots` gives them. Nobody is better than anybody else."""
    shots, rng = known_shots(games, teams=teams, seed=seed), np.random.default_rng(seed)
    count, five = len(shots), np.arange(5)
    values = ["expected_points", "whistle_points", "shooter_expected_points", "worth"]
    return shots.assign(
        **dict.fromkeys(values, shots["truth"] * shots["points"]),
        **dict.fromkeys(["p_make", "flight_p_make"], shots["truth"]),
        **dict.fromkeys(["fouled", "fouled_miss"], False),
        **dict.fromkeys(["x_ft", "y_ft"], 0.7 * shots["shot_distance_ft"]),
        depth_ft=rng.normal(0, 0.5, count),
        off_line_ft=rng.normal(0, 0.3, count),
        tracked=True,
        waiting_points=0.9,
        field_goal=shots["made"].astype(float),
        points_scored=shots["made"] * shots["points"],
        passer_id=10 * shots["team_id"] + (shots["shooter_id"] + rng.integers(1, 5, count)) % 5,
        assister_id=np.nan,
        touch_seconds=rng.uniform(0, 4, count),
        defender_id=10 * shots["opponent_id"] + rng.integers(5, size=count),
        attackers=[10 * team + five for team in shots["team_id"]],
    )


def rated(shots, name, subject=PLAYER):
    return rate(ledger(shots, RATINGS[name], subject), RATINGS[name])


def made_up_ledger(truth, games, seed=0):
    """Twenty shots a game, each with noise of one."""
    owner = np.repeat(np.arange(len(truth)), 20 * np.broadcast_to(games, len(truth)))
    rng = np.random.default_rng(seed)
    points = truth[owner] + rng.normal(size=len(owner))
    game = np.arange(len(owner)) // 20
    rows = {"points": points - points.mean(), "naive": rng.normal(size=len(owner))}
    return pd.DataFrame({"owner": owner, "game_id": game, "opponent": game % 7, **rows})


def test_reliability_is_the_share_of_a_half_that_is_not_noise():
    truth = np.random.default_rng(1).normal(0, 0.1, 600)
    rows = made_up_ledger(truth, games=10)
    assert split_half(rows, "points") == pytest.approx(0.01 / (0.01 + 1 / 100), abs=0.06)
    assert split_half(rows, "naive") == pytest.approx(0, abs=0.08)


def test_pure_luck_seldom_seems_to_repeat():
    games = pd.Series(np.resize([5, 5, 8, 25], 12))
    leagues = (made_up_ledger(np.zeros(12), games, seed) for seed in range(100))
    lower, upper = np.transpose(
        [correlation_interval(split_half(x, "points"), games) for x in leagues]
    )
    assert (lower > 0).mean() <= 0.05
    assert (upper > 0).mean() >= 0.9


def test_what_does_not_repeat_is_not_ranked():
    owners, verdict = rate(made_up_ledger(np.zeros(60), games=8), RATINGS["making"])
    assert not verdict["repeats"]
    assert owners["rank"].isna().all()
    assert not owners["stands_out"].any()


def test_a_few_games_never_lead_however_good():
    truth = np.r_[3, np.linspace(1, -1, 20)]
    owners, verdict = rate(made_up_ledger(truth, games=[3] + [8] * 20), RATINGS["making"])
    assert owners["per_100"].idxmax() == 0
    assert verdict["compared"] == owners["rank"].count() == 20
    assert not owners.loc[0, "stands_out"]
    assert owners["rank"].idxmin() in (1, 2)


def test_standing_out_allows_for_how_many_were_compared():
    truth = np.random.default_rng(2).normal(0, 0.15, 200)
    owners, _ = rate(made_up_ledger(truth, games=8), RATINGS["making"])
    clear = (owners["per_100_lower"] > 0) | (owners["per_100_upper"] < 0)
    assert 0 < owners["stands_out"].sum() < clear.sum() / 2
    assert ((owners["per_100"] > 0) == (truth > 0))[owners["stands_out"]].all()


def test_an_open_poor_shooter_and_a_late_shot_are_judged_fairly():
    shots = league()
    ignored, bails_out, chooses_well = (shots["shooter_id"] == each for each in (11, 22, 33))
    shots.loc[ignored, ["expected_points", "whistle_points"]] += 0.3
    shots.loc[bails_out, ["worth", "waiting_points"]] -= 0.3
    shots.loc[chooses_well, "worth"] += 0.2
    selection, _ = rated(shots, "selection")
    assert selection.index[selection["per_100"] > 5].tolist() == [33]
    assert selection.loc[[11, 22], "per_100"].tolist() == pytest.approx(
        [selection["per_100"].median()] * 2, abs=3
    )


def test_flights_find_the_true_shooter_whatever_went_in_and_from_wherever():
    shots = league(games=20)
    shots["off_line_ft"] *= shots["shot_distance_ft"] / 20
    shots.loc[shots["shooter_id"] == 11, ["depth_ft", "off_line_ft"]] *= 0.5
    shots = shots[(shots["shooter_id"] != 22) | (shots["shot_distance_ft"] < 10)]
    shots["flight_p_make"] = np.exp(-2 * np.hypot(shots["depth_ft"], shots["off_line_ft"]) ** 2)
    owners, _ = rated(shots, "flight_making")
    assert owners.index[owners["per_100_lower"] > 3].tolist() == [11]


def test_a_passer_is_credited_with_quick_shots_off_his_passes():
    shots = league(games=1, teams=2).query("team_id == 1").head(4)
    shots = shots.assign(
        shooter_id=[11, 11, 12, 10],
        passer_id=[10, 10, 11, 11],
        touch_seconds=[1, 3, 1, 1],
        shooter_expected_points=1.2,
    )
    owners, _ = rated(shots, "passing")
    assert owners["shots"].to_dict() == {10: 3, 11: 2, 12: 3, 13: 4, 14: 4}
    above_nothing = owners["unshrunk_per_100"] - owners.loc[14, "unshrunk_per_100"]
    assert above_nothing.tolist() == pytest.approx([30 / 3, 60 / 2, 0, 0, 0])


def test_a_rim_protector_is_credited_at_the_rim_only():
    shots = league(games=80)
    stopped = (shots["defender_id"] == 24) & (shots["shot_distance_ft"] < 6)
    shots.loc[stopped, "points_scored"] = 0
    at_rim, outside = (rated(shots, f"{place}_taken_away")[0] for place in ("rim", "outside"))
    assert at_rim["per_100"].idxmax() == 24
    assert at_rim.loc[24, "per_100_lower"] > 0 > outside.loc[24, "per_100_lower"]


def test_the_defence_that_concedes_least_ranks_first():
    shots = league(games=50, teams=10)
    shots["worth"] += 0.05 * shots["opponent_id"]
    teams, _ = rated(shots, "conceded", TEAM)
    assert (teams["rank"].idxmin(), teams["rank"].idxmax()) == (1, 10)


def test_games_without_free_throws_do_not_drag_their_teams_down():
    shots = league().astype({"fouled": "boolean"})
    no_log = (shots["team_id"] == 1).groupby(shots["game_id"]).transform("any")
    shots.loc[no_log, "fouled"] = pd.NA
    shots.loc[~no_log, "worth"] += 0.2
    assert rated(shots, "selection", TEAM)[0]["unshrunk_per_100"].abs().max() < 2


def test_seasons_stay_apart_and_the_page_names_leaders_with_their_games(tmp_path):
    own, markup = league(games=12), "O'Neal <img src=x> $\\frac$"
    own["worth"] += 0.02 * (own["shooter_id"] % 10) + 0.3 * (own["shooter_id"] == 11)
    other = league(games=1, seed=1).assign(game_id="other", season="2014-15", attackers=None)
    shots = pd.concat([own, other], ignore_index=True)
    tables = (PLAYER_RATINGS, TEAM_RATINGS, RATING_RELIABILITY)
    ratings = rate_all(shots)
    for table, rows in zip(tables, ratings, strict=True):
        assert set(rows) == set(table.column_names)
        table.write(tmp_path, rows)
    stored = ratings._make(table.read(tmp_path) for table in tables)
    selection = stored.players.query("rating == 'selection' and season == '2015-16'")
    assert selection["per_100"].tolist() == rated(own, "selection")[0]["per_100"].tolist()

    names = {PLAYER: pd.Series({11: markup}), TEAM: pd.Series(dtype=str)}
    write_ratings_report(tmp_path / "page.html", shots, stored, names, simulated=True)
    page = re.sub(r'base64,[^"]+', "", (tmp_path / "page.html").read_text(encoding="utf-8"))
    best = selection.set_index("player_id").loc[11]
    assert f"{markup} ({best['per_100']:+.1f} in {best['games']} games)" in html.unescape(page)
    assert "<img src=x>" not in page
    assert "because too few teams have enough games: shot selection" in page
    assert not re.search(r"\bnan\b|<NA>", html.unescape(page))
