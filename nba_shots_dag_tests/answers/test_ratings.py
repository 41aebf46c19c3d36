import pandas as pd
import pytest

from nba_shots_dag.answers.ratings import join_ratings
from nba_shots_dag.errors import InputError

PLAYERS = pd.DataFrame(
    {
        "player_id": [11, 22, 33],
        "player_name": ["Jose Calderon", "Larry Nance Jr.", "Tony Mitchell"],
    }
)


@pytest.fixture
def joined(tmp_path):
    def join(text, season_in_file=None):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return join_ratings(PLAYERS, tmp_path / "mine.csv", "2015-16", season_in_file)

    return join


@pytest.mark.parametrize(
    "text",
    [
        "player_name,player_id,rapm\nJosé Calderón,caldejo01,1.5\nLarry Nance,nancela02,-2\n",
        "My ratings, as of May, by me\n\nPlayer;RAPM\nLARRY NANCE JR;-2\n;\njose calderon;1,5\n",
        "playerId\tRAPM\n22\t-2\n11\t+1.5\n",
        # Another site's ids, which happen to be the NBA's ids of other men.
        "Name,Player ID,rapm\nJose Calderon,22,1.5\nLarry Nance Jr.,11,-2\n",
        "Name,rapm\nLarry Nance,9\nJose Calderon,1.5\nLarry Nance Jr.,-2\nJose Calderon,1.5\n",
        "nba_id,Season,rapm\n11,2014-15,9\n11,2015-16,1.5\n22,2015-16,-2",
    ],
)
def test_ratings_join_however_the_file_names_its_players(joined, text):
    players, columns, unrated = joined(text)
    assert players["rapm"].tolist()[:2] == [1.5, -2]
    assert pd.isna(players["rapm"][2])
    assert (columns[0], unrated) == ("rapm", ["Tony Mitchell"])


@pytest.mark.parametrize(
    "text",
    [
        "Player,FG,FG%,+/-\nJose Calderon,3,32.6%,-4\n",
        "Player;FG;FG %;+/-\nJose Calderon;3;32,6 %;-4",
    ],
)
def test_a_box_scores_columns_all_come_through(joined, text):
    players, columns, _ = joined(text)
    assert players.loc[0, columns].to_dict() == {"fg": 3, "fg_pct": 0.326, "plus_minus": -4}


def test_a_bare_year_is_never_guessed(joined):
    text = "player,season,raptor\nJose Calderon,2015,1\nJose Calderon,2016,2\n"
    with pytest.raises(InputError, match=r"\(2015, 2016\).*--ratings-season"):
        joined(text)
    assert joined(text, "2016")[0].loc[0, ["raptor", "ratings_season"]].tolist() == [2, "2016"]


def test_namesakes_need_an_id(joined):
    with pytest.raises(InputError, match="Tony Mitchell has different ratings on lines 2 and 3"):
        joined("player,rapm\nTony Mitchell,1\nTony Mitchell,2\n")
    assert joined("player,nba_id,rapm\nTony Mitchell,34,1\nTony Mitchell,33,2\n")[0]["rapm"][2] == 2


def test_a_column_never_replaces_one_of_ours(tmp_path):
    (tmp_path / "mine.csv").write_text("player,games,role\nJose Calderon,72,starter\n")
    players, *_ = join_ratings(PLAYERS.assign(games=3), tmp_path / "mine.csv", "2015-16", None)
    assert players.loc[0, ["games", "rating_games", "role"]].tolist() == [3, 72, "starter"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,rapm\nJose Calderon,1\n", "player_name or the NBA's player_id"),
        ("player\nJose Calderon\n", "a column per rating"),
        ("player,rapm\nA,1\nB,2\nC,#DIV/0!\n", "RAPM on line 4 holds '#DIV/0!'"),
    ],
)
def test_an_unusable_file_is_refused_by_name_and_cause(joined, text, message):
    with pytest.raises(InputError, match=f"mine.csv: .*{message}"):
        joined(text)
