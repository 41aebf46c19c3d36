"""Each filter against the same question asked of the raw tables in pandas."""

import csv
import io
import json
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest

from nba_shots_dag.answers.clips import clips_csv, find_clips
from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.games import find_game_id
from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.selection import select
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import MARKUP, changed_home, without_play_by_play
from nba_shots_dag_tests.homes import nba_shots

POSSESSION = ["game_id", "possession_id"]


@pytest.fixture(scope="module")
def raw(built_home):
    """Every shot with its possession and its action, and the busiest shooter's ids."""
    with Warehouse(built_home) as warehouse:
        names = ("shots", "fouled_misses", "shot_values", "possessions", "actions", "games")
        shots, misses, values, possessions, actions, games = (
            warehouse.table(f"FROM {name}") for name in names
        )
    shots = pd.concat([shots.assign(fouled_miss=False), misses.assign(fouled_miss=True)])
    shots["tracked"] = (shots["status"] == "ok") & (shots["doubts"].map(len) == 0)
    shots = shots.merge(values[["game_id", "event_id", "zone"]]).merge(
        possessions.drop(columns=["period", "team_id", "opponent_id", "points"]), on=POSSESSION
    )
    shooter_id = shots["shooter_id"].mode()[0]
    own = shots[shots["shooter_id"] == shooter_id].iloc[0]
    mate_id = next(player for player in own["attackers"] if player != shooter_id)
    return SimpleNamespace(
        shots=shots,
        possessions=possessions[possessions["counted"]],
        actions=actions,
        games=games.sort_values(["game_date", "game_id"]),
        ids={"me": int(shooter_id), "mate": int(mate_id), "team": int(own["team_id"])},
    )


def listed(warehouse, **filters):
    return {row["clip"] for row in find_clips(warehouse, Filters(**filters)).rows}


def named(rows, number="event_id"):
    clips = set(rows["game_id"] + ":" + rows[number].astype(str))
    assert clips, "the simulated games hold no such play, so the test would show nothing"
    return clips


@pytest.mark.parametrize(
    ("filters", "query"),
    [
        ({}, "points > 0"),
        ({"team": "team", "points": 3}, "team_id == @team and points == 3"),
        ({"opponent": "team", "outcome": "made"}, "opponent_id == @team and made"),
        ({"shooter": "me", "outcome": "missed"}, "shooter_id == @me and ~made and ~fouled_miss"),
        ({"outcome": "fouled"}, "fouled_miss or fouled == True"),
        ({"outcome": "blocked"}, "blocked == True"),
        ({"passer": "me"}, "tracked and passer_id == @me"),
        ({"defender": "me"}, "tracked and defender_id == @me"),
        ({"off_the_pass": True}, "tracked and touch_seconds <= 2 and passer_id.notna()"),
        ({"style": "pull_up"}, "tracked and shot_distance_ft >= 10 and dribbles > 0"),
        (
            {"style": "catch_and_shoot"},
            "tracked and shot_distance_ft >= 10 and dribbles == 0 and touch_seconds <= 2",
        ),
        ({"zone": "in the paint"}, "zone in ['restricted area', 'paint']"),
        ({"called": "Lay-up"}, "action_type.str.contains('Layup', na=False)"),
        ({"transition": False}, "~transition"),
        ({"clutch": True}, "period >= 4 and start_clock <= 300 and -5 <= margin <= 5"),
    ],
)
def test_shots_pass_as_their_columns_say(warehouse, raw, filters, query):
    filters = {name: raw.ids.get(value, value) for name, value in filters.items()}
    assert listed(warehouse, **filters) == named(raw.shots.query(query, local_dict=raw.ids))


def test_a_quick_shot_without_a_pass_is_not_off_the_pass(built_home, warehouse, tmp_path):
    quick = listed(warehouse, off_the_pass=True)
    sql = "UPDATE shots SET passer_id = NULL; UPDATE fouled_misses SET passer_id = NULL"
    with Warehouse(changed_home(built_home, tmp_path, sql)) as putbacks:
        assert not listed(putbacks, off_the_pass=True)
        assert listed(putbacks, off_the_pass=False) == quick | listed(warehouse, off_the_pass=False)


def test_zones_are_those_of_the_shot_values(warehouse, raw):
    rows = find_clips(warehouse, Filters()).rows
    zones = raw.shots.set_index(["game_id", "event_id"])["zone"].fillna("unknown")
    assert {(row["game_id"], row["event_id"]): row["zone"] for row in rows} == zones.to_dict()


def test_with_and_without_are_about_the_floor_at_both_ends(warehouse, raw):
    floors = raw.possessions.apply(lambda row: {*row["attackers"], *row["defenders"]}, axis=1)
    me, mate = raw.ids["me"], raw.ids["mate"]
    alone = raw.possessions[[me in floor and mate not in floor for floor in floors]]
    found = listed(warehouse, show="possessions", with_players=[me], without_players=[mate])
    assert found == named(alone, "possession_id")
    assert alone["team_id"].nunique() > 1


def test_a_shot_comes_off_the_screen_that_its_shooter_just_took_part_in(warehouse, raw):
    releases = raw.shots[raw.shots["tracked"]].astype({"release_unix_ms": "int64"})
    pairs = pd.merge_asof(
        raw.actions.query("coverage == 'under'").sort_values("unix_ms"),
        releases.sort_values("release_unix_ms"),
        left_on="unix_ms",
        right_on="release_unix_ms",
        by="game_id",
        direction="forward",
        tolerance=5000,
    ).query("shooter_id == player_id or shooter_id == partner_id")
    pairs = pairs.astype({"event_id": int})
    asked = {"action": "ball_screen", "coverage": "under"}
    assert listed(warehouse, **asked) == named(pairs)
    made = listed(warehouse, show="actions", outcome="made", **asked)
    assert made == named(pairs.query("made == True"), "action_id")


def test_the_points_after_actions_count_once_a_possession(warehouse, raw):
    points = raw.actions.sort_values("action_id").groupby(POSSESSION)["points"].first()
    assert points.sum() < raw.actions["points"].sum()
    found = find_clips(warehouse, Filters(show="actions"), limit=1)
    assert (len(found.rows), found.total) == (1, len(raw.actions))
    assert f"{points.sum():,} points in {len(points):,} possessions" in found.summary


def test_the_last_games_are_the_subjects_own_and_links_keep_them(warehouse, raw):
    team = raw.ids["team"]
    own = raw.games[raw.games[["home_team_id", "away_team_id"]].eq(team).any(axis=1)]
    last = set(own["game_id"][-2:])
    assert last != set(raw.games["game_id"][-2:])
    for subject in ({"opponent": team}, {"shooter": raw.ids["me"]}):
        selection = select(warehouse, Filters(last=2, **subject))
        assert {game["game_id"] for game in selection.games} == last == set(selection.filters.games)
    day = own["game_date"].iloc[1].date()
    one_day = select(warehouse, Filters(team=team, from_date=day, to_date=day))
    assert [game["game_id"] for game in one_day.games] == [own["game_id"].iloc[1]]
    played = raw.possessions.query("game_id == @own.game_id.iloc[1] and team_id == @team")
    seconds = played["start_clock"] - played["end_clock"]
    share = (played["tracked_share"] * seconds).sum() / seconds.sum()
    assert one_day.tracked_share == pytest.approx(share)


def test_a_game_is_found_as_people_name_it(warehouse, raw):
    game = raw.games.iloc[-1]
    teams = {team["team_id"]: team for team in warehouse.rows("FROM teams")}
    away, home = teams[game["away_team_id"]], teams[game["home_team_id"]]
    day = game["game_date"].date()
    for typed in (
        game["game_id"].lstrip("0"),
        f"{away['abbreviation']} at {home['name']} {day}",
        f"{home['abbreviation']} {away['abbreviation']} last",
    ):
        assert find_game_id(warehouse, typed) == game["game_id"]
    with pytest.raises(NotFoundError, match=f"fits . games.*{game['game_id']}"):
        find_game_id(warehouse, home["name"])
    with pytest.raises(NotFoundError, match="There is no game"):
        find_game_id(warehouse, "' OR true --")


def test_seasons_are_not_pooled_and_what_is_missing_is_said(built_home, raw, tmp_path):
    game_id = raw.games["game_id"].iloc[-1]
    sql = f"""UPDATE games SET playoffs = true WHERE game_id = $game; DELETE FROM actions;
        UPDATE players SET player_name = $markup; {without_play_by_play(game_id)}"""
    with Warehouse(changed_home(built_home, tmp_path, sql, game=game_id, markup=MARKUP)) as changed:
        asked = Filters(from_date="2000-01-01")
        latest = find_clips(changed, asked)
        assert {row["game_id"] for row in latest.rows} == {game_id}
        assert "leaves out the NBA 2015-16 regular season" in latest.selection.warnings[0]
        assert len(select(changed, replace(asked, season="regular")).games) == len(raw.games) - 1
        blind = find_clips(changed, Filters(clutch=True, action="drive", outcome="fouled"))
        assert blind.summary.startswith("No shots fit")
        assert [warning.split(" for ")[0] for warning in blind.selection.warnings] == [
            "This home holds no actions",
            "This home holds no fouls",
            "This home holds no play-by-play",
        ]
    first = next(csv.DictReader(io.StringIO(clips_csv(latest).decode("utf-8-sig"))))
    assert first["shooter"] == f"'{MARKUP}"


def test_the_command_lists_some_and_exports_all(built_home, raw, tmp_path):
    blocked = named(raw.shots.query("blocked == True"))
    asked = ["clips", "--outcome", "Blocked", "--home", built_home.root]
    table = nba_shots(*asked, "-n", 1)
    assert f"{len(blocked)} shots" in table
    assert table.count(", blocked") == 1
    printed = nba_shots(*asked, "--json", "--csv", tmp_path / "clips.csv")
    rows = json.loads(printed[printed.index("[") : printed.rindex("]") + 1])
    assert {f"{row['game_id']}:{row['event_id']}" for row in rows} == blocked
    assert set(pd.read_csv(tmp_path / "clips.csv")["clip"]) == blocked
    assert "give one of: 2, 3" in nba_shots(*asked, "--points", 1, status=2)
