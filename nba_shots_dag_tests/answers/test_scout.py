"""Every claim of a scouting report, worked out again from the raw tables and from its own links."""

import html
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.names import NotFoundError, players, teams
from nba_shots_dag.answers.scout import scout
from nba_shots_dag.answers.scout.counts import Tally
from nba_shots_dag.answers.scout.lines import Base, Line
from nba_shots_dag.answers.selection import select
from nba_shots_dag.answers.shots import find_attempt
from nba_shots_dag.errors import SettingsError
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import WITHOUT_MODEL, a_shot, changed_home, losing_tracking

# One view a grain, with `scored`. They share no SQL with the product.
PLAYS = {
    "shots": """SELECT v.game_id, v.event_id AS once, v.team_id, v.opponent_id, v.shooter_id,
            v.points, v.fouled, zone, points_scored AS scored, tracked, s.passer_id, dribbles,
            touch_seconds, release_unix_ms, tracked AND shot_distance_ft >= 10 AS jumper
        FROM shot_values AS v JOIN (FROM shots UNION ALL BY NAME FROM fouled_misses) AS s
            USING (game_id, event_id)""",
    "actions": "SELECT *, possession_id AS once, points AS scored FROM actions",
    "possessions": """SELECT *, possession_id AS once, points AS scored, EXISTS (
            FROM events AS e WHERE e.game_id = p.game_id AND e.possession_id = p.possession_id
            AND e.team_id = p.team_id AND kind = 'rebound' AND detail IS DISTINCT FROM 'dead_ball'
            AND (player_id IS NOT NULL OR logged_clock >= 1)
        ) AS rebounded FROM possessions AS p WHERE counted""",
}
SCREEN, LOCATED = "kind = 'ball_screen'", "zone IS NOT NULL"
CAUGHT, DRIBBLED = "jumper AND dribbles = 0 AND touch_seconds <= 2", "jumper AND dribbles > 0"
STYLED = "tracked AND (NOT jumper OR dribbles IS NOT NULL)"
TIMED = "tracked AND touch_seconds IS NOT NULL"
QUICK = f"{TIMED} AND touch_seconds <= 2 AND passer_id IS NOT NULL"
# What each name on the page says: its grain, its plays, and what its share is out of.
NAMES = {
    "All possessions": ("possessions", "true", None),
    "Transition": ("possessions", "transition", "true"),
    "Turnovers": ("possessions", "ended_by IN ('turnover', 'steal')", "true"),
    "With an offensive rebound": ("possessions", "rebounded", "true"),
    "Ball screens": ("actions", SCREEN, "possessions"),
    "Ball screens he sets": ("actions", SCREEN, "possessions"),
    "Hand-offs": ("actions", "kind = 'hand_off'", "possessions"),
    "Drives": ("actions", "kind = 'drive'", "possessions"),
    "Post-ups": ("actions", "kind = 'post_up'", "possessions"),
    "Isolations": ("actions", "kind = 'isolation'", "possessions"),
    "Went over": ("actions", "coverage = 'over'", SCREEN),
    "Went under": ("actions", "coverage = 'under'", SCREEN),
    "Screener's man took the ball": ("actions", "coverage = 'switch'", SCREEN),
    "Two on the ball": ("actions", "coverage = 'trap'", SCREEN),
    "All shots": ("shots", "true", None),
    "All 3s": ("shots", "points = 3", "true"),
    "Fouled": ("shots", "fouled", "true"),
    "In the paint": ("shots", "zone IN ('restricted area', 'paint')", LOCATED),
    "Mid-range": ("shots", "zone = 'mid-range'", LOCATED),
    "Corner 3s": ("shots", "zone = 'corner three'", LOCATED),
    "Above-the-break 3s": ("shots", "zone = 'above the break'", LOCATED),
    "Heaves": ("shots", "zone = 'heave'", LOCATED),
    "Spot not recorded": ("shots", "zone IS NULL", None),
    "Catch-and-shoot 3s": ("shots", f"{CAUGHT} AND points = 3", STYLED),
    "Catch-and-shoot 2s": ("shots", f"{CAUGHT} AND points = 2", STYLED),
    "Pull-up 3s": ("shots", f"{DRIBBLED} AND points = 3", STYLED),
    "Pull-up 2s": ("shots", f"{DRIBBLED} AND points = 2", STYLED),
    "Off a feed": ("shots", QUICK, TIMED),
    "On his own": ("shots", f"{TIMED} AND (touch_seconds > 2 OR passer_id IS NULL)", TIMED),
}


@pytest.fixture(scope="module")
def subjects(built_home):
    """The busiest ball handler, and his team."""
    with Warehouse(built_home) as warehouse:
        (row,) = warehouse.rows("SELECT mode((player_id, team_id)) AS ids FROM actions")
    return dict(zip(("player", "team"), row["ids"], strict=True))


@pytest.fixture
def raw(warehouse):
    """A function from a grain and a condition to how many plays meet it, and their points."""
    for grain, sql in PLAYS.items():
        warehouse.rows(f"CREATE TEMP TABLE raw_{grain} AS {sql}")

    def count(grain, condition):
        weight = "sum(tracked_share)" if grain == "tracked" else "count(*)"
        (row,) = warehouse.rows(
            f"""SELECT coalesce(sum(plays), 0) AS plays, avg(scored) AS points FROM (
                SELECT {weight} AS plays, max(scored) AS scored
                FROM raw_{grain.replace("tracked", "possessions")} WHERE {condition}
                GROUP BY game_id, once)"""
        )
        return row["plays"], row["points"]

    return count


def check(raw, row, grain, plays, out_of, own, on_the_floor):
    def figures(whose, floor):
        count, points = raw(grain, f"{whose} AND {plays}")
        if out_of == "possessions":
            return count, count / raw("tracked", floor)[0], points
        base = out_of and raw(grain, f"{whose} AND {out_of}")[0]
        return count, count / base if base else None, points

    count, share, points = figures(own, on_the_floor)
    assert (row["plays"], row["share"]) == pytest.approx((count, share)), row
    _, usual_share, usual_points = figures("true", "true")
    for name, value in {
        "points": points,
        "league_share": usual_share,
        "league_points": usual_points,
    }.items():
        assert row[name] is None or row[name] == pytest.approx(value), (name, row)
    assert row["points"] is not None or row["kind"] in ("Turnovers", "Fouled") or not count


def named(warehouse, label):
    """The id of the player whose name ends so. A first name may be cut to its initial."""
    initial, rest = re.fullmatch(r"(?:(\w)\. )?(.*)", label).groups("")
    ids = [p.id for p in players(warehouse) if p.name.endswith(rest) and p.name.startswith(initial)]
    assert len(ids) == 1, label
    return ids[0]


def test_every_figure_on_a_team_is_what_its_name_says(warehouse, raw, subjects):
    report = scout(warehouse, subjects["team"])
    assert len({(row["side"], row["table"]) for row in report.rows}) == 14
    for row in report.rows:
        own = f"{'team' if row['side'] == 'attack' else 'opponent'}_id = {subjects['team']}"
        whose, kind = own, row["kind"]
        if row["table"] == "shooters":
            claim = ("shots", f"shooter_id = {named(warehouse, kind)}", "true")
        elif row["table"] == "defenders":
            who, verb = re.fullmatch("(.*) (went under|took the ball)", kind).groups()
            column = "defender_id" if verb == "went under" else "partner_defender_id"
            whose += f" AND {column} = {named(warehouse, who)}"
            claim = NAMES["Went under" if verb == "went under" else "Screener's man took the ball"]
        else:
            claim = NAMES[kind]
        if row["table"] == "shooters":
            row["league_points"] = None  # That of all shots, which has its own line.
        check(raw, row, *claim, whose, own)
        for who, plays in row["leaders"].items():
            column = "shooter_id" if claim[0] == "shots" else "player_id"
            column = "partner_id" if who.startswith("set by ") else column
            player = named(warehouse, who.removeprefix("set by "))
            his = f"{own} AND {claim[1]} AND {column} = {player}"
            assert plays == raw(claim[0], his)[0]
    kinds = report.kinds.groupby("side")[["shots", "share"]].sum()
    assert kinds.loc["attack"].tolist() == pytest.approx(
        [raw("shots", f"team_id = {subjects['team']}")[0], 1]
    )


def test_every_figure_on_a_player_is_what_its_name_says(warehouse, raw, subjects):
    him = subjects["player"]
    report = scout(warehouse, him)
    assert {"fed_by", "feeds", "coverage_shots", "screeners"} <= {r["table"] for r in report.rows}
    for row in report.rows:
        table, kind = row["table"], row["kind"]
        own = f"{'shooter' if row['side'] == 'scoring' else 'player'}_id = {him}"
        if table == "coverage_shots":
            used = f"player_id = {him} AND {NAMES[kind][1]}"
            off_them = f"""shooter_id = {him} AND (game_id, release_unix_ms) IN (
                SELECT game_id, min(s.release_unix_ms)
                FROM raw_actions AS a JOIN raw_shots AS s USING (game_id)
                WHERE {used} AND tracked AND s.release_unix_ms - unix_ms BETWEEN 0 AND 5000
                GROUP BY game_id, action_id)"""
            shots, points = raw("shots", off_them)
            expected = (shots, points, shots / raw("actions", used)[0])
            assert (row["plays"], row["points"], row["share"]) == pytest.approx(expected)
            continue
        if table == "fed_by":
            claim = ("shots", f"{QUICK} AND passer_id = {named(warehouse, kind)}", QUICK)
        elif table == "feeds":
            own = f"passer_id = {him}"
            claim = ("shots", f"{QUICK} AND shooter_id = {named(warehouse, kind)}", QUICK)
        elif table == "screeners":
            claim = ("actions", f"{SCREEN} AND partner_id = {named(warehouse, kind)}", SCREEN)
        else:
            claim = NAMES[kind]
        if table == "screens_set" or kind == "Ball screens he sets":
            own = f"partner_id = {him}"
        if kind not in NAMES:
            row["league_points"] = None
        check(raw, row, *claim, own, f"{him} IN attackers")


@pytest.mark.parametrize(
    ("subject", "filters"),
    [
        ("team", {"last": 2, "transition": False, "zone": "restricted area"}),
        ("player", {"last": 3, "points": 2}),
    ],
)
def test_each_count_links_to_exactly_that_many_clips(warehouse, subjects, subject, filters):
    page = scout(warehouse, subjects[subject], Filters(**filters)).page
    links = re.findall(r'/clips\?([^"]*)"[^>]*>(?:[^<]* )?([\d,]+)(?: made)?</a>', page)
    assert len(links) > 20
    for query, shown in links:
        wanted = Filters.from_query(parse_qsl(html.unescape(query)))
        rows = select(warehouse, wanted).sql(wanted.show)
        assert warehouse.rows(f"SELECT count(*) AS n FROM {rows}") == [{"n": int(shown)}], query


def test_expected_and_actual_points_are_of_the_same_attempts(built_home, tmp_path):
    shot = a_shot(built_home)
    with Warehouse(changed_home(built_home, tmp_path, losing_tracking(shot))) as warehouse:
        team = find_attempt(warehouse, shot)["team_id"]
        row = next(row for row in scout(warehouse, team).rows if row["kind"] == "All shots")
        [means] = warehouse.rows(
            f"""SELECT avg(points * p_make) AS expected_points,
                avg(points * made::INTEGER) AS actual_points
            FROM shot_values WHERE team_id = {team} AND NOT fouled_miss"""
        )
    assert {name: row[name] for name in means} == pytest.approx(means)


def test_a_players_surname_beats_the_start_of_a_teams_name(built_home, tmp_path, subjects):
    sql = """UPDATE teams SET name = 'Sacramento Kings' WHERE team_id = $team;
        UPDATE players SET player_name = 'Al King' WHERE player_id = $player"""
    with Warehouse(changed_home(built_home, tmp_path, sql, **subjects)) as warehouse:
        found = [scout(warehouse, typed).subject.id for typed in ("king", "kings")]
    assert found == [subjects["player"], subjects["team"]]


def drives(per_game, league_rate=0.4):
    by_game = {str(game): 70 for game in range(len(per_game))}
    sums = {"plays": sum(per_game), "game_ids": list(by_game), "plays_by_game": list(per_game)}
    league = Tally({"plays": league_rate * 10_000})
    return Line("Drives", {}, Filters(), Tally(sums), league, Base(by_game, 10_000))


def test_only_a_gap_that_lasts_from_game_to_game_stands_out():
    rng = np.random.default_rng(0)
    # Each opponent allows more or fewer, so games differ far more than Poisson counts would.
    by_chance = [drives(rng.poisson(rng.gamma(9, 28 / 9, 20))).share_gap for _ in range(500)]
    assert np.count_nonzero(by_chance) <= 3
    assert drives([45] * 5).share_gap > 0 > drives([12] * 5).share_gap
    assert drives([60] * 4).share_gap == 0
    assert drives([28, 28, 28, 28, 113]).share_gap == 0


def test_a_small_sample_shows_counts_and_nothing_that_reads_as_a_finding(warehouse, subjects):
    report = scout(warehouse, subjects["player"], Filters(last=1, points=3))
    tables = report.page.partition('class="note key"')[0]
    assert report.warnings[0].startswith("Few shots")
    assert all(row["few"] for row in report.rows)
    assert "too few" in tables
    assert not re.search("[±▲▼]", tables)


def test_filters_that_leave_nothing_or_contradict_the_subject_say_so(warehouse, subjects):
    report = scout(warehouse, subjects["team"], Filters(to_date="1999-01-01"))
    assert (report.rows, report.warnings) == ([], ["No play passes these filters."])
    with pytest.raises(SettingsError, match="team cannot be given"):
        scout(warehouse, subjects["team"], Filters(team=teams(warehouse)[1].id))
    with pytest.raises(NotFoundError, match="No team or player"):
        scout(warehouse, "zzzz")


def test_it_says_what_a_home_lacks_and_shows_the_rest(built_home, tmp_path, subjects):
    sql = f"""{WITHOUT_MODEL}; DELETE FROM possessions; DELETE FROM events;
        UPDATE actions SET possession_id = NULL, points = NULL;
        UPDATE shots SET possession_id = NULL, fouled = NULL, free_throws_made = NULL"""
    with Warehouse(changed_home(built_home, tmp_path, sql)) as warehouse:
        reports = [scout(warehouse, subject) for subject in subjects.values()]
    for report in reports:
        assert "had no play-by-play" in report.page
        assert "no shot model" in report.page
        assert "without free throws" in report.page
        assert not re.search(r"\b(None|nan)\b", report.page)
        rows = {row["table"]: row for row in report.rows}
        assert {"zones", "jump_shots", "actions", "coverages"} <= rows.keys()
        assert (rows["actions"]["share"], rows["coverages"]["points"]) == (None, None)
