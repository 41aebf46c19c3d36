import pytest

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.players import similar_players
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.scout import scout
from nba_shots_dag.answers.seasons import choose_season
from nba_shots_dag.answers.shots import find_shot
from nba_shots_dag.basketball.season import Season, latest_first
from nba_shots_dag.explorer.app import create_app
from nba_shots_dag.warehouse.reader import Warehouse
from nba_shots_dag_tests.answers.homes import a_shot, changed_home, home_of_other_games
from nba_shots_dag_tests.homes import nba_shots

EARLIER, REGULAR, PLAYOFFS = (
    Season("NBA", *rest) for rest in [("2014-15", True), ("2015-16", False), ("2015-16", True)]
)
KNOWN = latest_first([REGULAR, PLAYOFFS, EARLIER])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (None, PLAYOFFS),
        ("2015-16", REGULAR),
        ("2015-16 Playoffs", PLAYOFFS),
        ("regular", REGULAR),
        ("2014-15", EARLIER),
        *((str(season), season) for season in KNOWN),
    ],
)
def test_a_season_is_chosen_by_its_words(typed, meant):
    assert choose_season(KNOWN, typed, "him") == meant


def test_a_bare_year_is_not_guessed():
    with pytest.raises(NotFoundError, match="Choose from: NBA 2015-16 play-offs, NBA 2015-16 reg"):
        choose_season(KNOWN, "2015", "him")


@pytest.fixture(scope="module")
def asked(built_home):
    with Warehouse(built_home) as warehouse:
        return find_shot(warehouse, a_shot(built_home))


@pytest.fixture(scope="module")
def two_seasons(built_home, asked, tmp_path_factory):
    """The asked shot's game is a play-off game, though its id is that of a regular season."""
    same_id = {asked["game_id"]: asked["game_id"]}
    return home_of_other_games(built_home, tmp_path_factory.mktemp("two"), same_id, playoffs=True)


def test_a_regular_season_is_answered_as_if_its_play_offs_were_not_there(
    built_home, two_seasons, asked, tmp_path
):
    sql = ";".join(
        f"DELETE FROM {table} WHERE game_id = $game"
        for table in ("games", "shots", "fouled_misses", "shooter_game_embeddings")
    )
    answers = []
    for home in two_seasons, changed_home(built_home, tmp_path, sql, game=asked["game_id"]):
        with Warehouse(home) as warehouse:
            players = similar_players(warehouse, asked["shooter_id"], min_shots=5, season="2015-16")
            report = scout(warehouse, asked["team_id"], season="2015-16")
        answers.append((players.sample, players.neighbours.to_json(), report.rows))
    assert answers[0] == answers[1]


def test_the_latest_season_is_the_default(two_seasons, asked):
    with Warehouse(two_seasons) as warehouse:
        players = similar_players(warehouse, asked["shooter_id"], min_shots=1)
        report = scout(warehouse, asked["team_id"])
        plays = similar_plays(warehouse, asked["shot"], season="playoffs").plays
    assert players.season == report.season == PLAYOFFS
    assert {players.sample.games, *players.neighbours["games"], *report.kinds["games"]} == {1}
    assert players.neighbours["stats_distance"].isna().all()
    assert "NBA 2015-16 play-offs" in report.page
    assert set(plays["game_id"]) == {asked["game_id"]}


def test_the_command_says_which_season_it_answers_from(two_seasons, asked):
    question = [
        "similar-players",
        asked["shooter_id"],
        "--min-shots",
        1,
        "--home",
        two_seasons.root,
    ]
    assert "NBA 2015-16 play-offs (" in nba_shots(*question)
    assert "NBA 2015-16 regular season (" in nba_shots(*question, "--season", "2015-16")
    assert "Choose from: NBA" in nba_shots(*question, "--season", "1999-00", status=1)
    scouted = nba_shots("scout", asked["team_id"], "--season", "2015-16", *question[-2:])
    assert ", NBA 2015-16 regular season\n" in scouted


@pytest.mark.parametrize("page", ["/", "/player/{shooter_id}", "/team/{team_id}"])
def test_the_explorer_shows_one_season_and_links_to_the_other(two_seasons, asked, page):
    client, address = create_app(two_seasons).test_client(), page.format_map(asked)
    other = f"{address}?season=NBA+2015-16+regular+season"
    latest, regular = client.get(address).text, client.get(other).text
    assert f'href="{other}"' in latest
    assert asked["game_id"] in latest
    assert asked["game_id"] not in regular
    assert "aria-current>NBA 2015-16 regular season" in regular
    # Only the regular season's rows of player_ratings and team_ratings exist.
    assert ('id="ratings"' in latest, 'id="ratings"' in regular) == (False, page != "/")
