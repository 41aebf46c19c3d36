import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.events import score_doubts
from nba_shots_dag_tests.possessions.logs import AWAY, HOME, game_of, period_of

# Each team's starters show themselves, and the home team has the ball at 600.
OPENING = (
    "; ".join(f"700 violation {player}" for player in [*range(101, 106), *range(201, 206)])
    + "; 650 make 101; 600 make 201;"
)


def after_opening(script):
    return game_of(OPENING + script).rows[2:]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        pytest.param(
            "590 miss 101; 589 rebound 102; 580 miss 102; 578 rebound 201; 570 turnover 201 stolen",
            [(HOME, 578, 0, "rebound"), (AWAY, 570, 0, "steal")],
            id="an offensive rebound continues a possession",
        ),
        pytest.param(
            "590 make 101; 590 foul 201 shooting; 590 ft 101",
            [(HOME, 590, 3, "free_throw")],
            id="and-one",
        ),
        pytest.param(
            "590 make 101; 590 foul 201 shooting; 590 missed_ft 101; 588 rebound 202",
            [(HOME, 588, 2, "rebound")],
            id="missed and-one",
        ),
        pytest.param(
            "590 make 101; 590 foul 102 loose_ball; 590 first_ft 201; 590 ft 201",
            [(HOME, 590, 2, "made_shot"), (AWAY, 590, 2, "free_throw")],
            id="the other team's free throws after a basket",
        ),
        pytest.param(
            "590 foul 201 flagrant; 590 first_ft 101 flagrant; 590 ft 101 flagrant; 580 make 102",
            [(HOME, 580, 4, "made_shot")],
            id="flagrant",
        ),
        pytest.param(
            "590 foul 201 personal; 590 ft 101; 575 make 102",
            [(HOME, 575, 3, "made_shot")],
            id="a foul away from the play that is logged as personal",
        ),
        pytest.param(
            "590 miss 101; 588 rebound 200; 570 make 201",
            [(HOME, 588, 0, "rebound"), (AWAY, 570, 2, "made_shot")],
            id="team rebound",
        ),
        pytest.param(
            "576 miss 101; 576 rebound 200; 576 turnover 100",
            [(HOME, 576, 0, "turnover")],
            id="the rebound of a shot-clock violation",
        ),
        pytest.param(
            "590 jump_ball 201; 580 make 201; 570 jump_ball 101; 560 make 101",
            [
                (HOME, 590, 0, "jump_ball"),
                (AWAY, 580, 2, "made_shot"),
                (HOME, 560, 2, "made_shot"),
            ],
            id="jump balls",
        ),
        pytest.param(
            "590 jump_ball 201; 590 turnover 101 stolen",
            [(HOME, 590, 0, "steal")],
            id="a jump ball and its turnover count once",
        ),
    ],
)
def test_possessions_end_where_the_ball_changes_hands(script, expected):
    rows = after_opening(script)
    found = rows[["team_id", "end_clock", "points", "ended_by"]].itertuples(index=False)
    assert list(map(tuple, found))[:-1] == expected
    assert rows["ended_by"].iloc[-1] == "period_end"


def test_a_technical_free_throw_scores_for_the_defence_and_ends_nothing():
    rows = after_opening("590 foul 101 technical; 590 ft 201 technical; 580 make 101")
    assert rows[["points", "opponent_points", "margin"]].to_numpy().tolist() == [
        [2, 1, 0],
        [0, 0, -1],
    ]


def test_the_last_seconds_count_only_with_a_score():
    assert after_opening("2 make 101")["counted"].tolist() == [True, False]
    assert after_opening("2 make 101; 0 make 201")["counted"].tolist() == [True, True]
    assert after_opening("1 miss 101; 0 rebound 200")["ended_by"].tolist() == ["period_end"]


def test_transition_is_a_quick_play_with_no_stoppage():
    def is_transition(script):
        return after_opening(f"590 turnover 101 stolen; {script}")["transition"].iloc[1]

    assert is_transition("585 make 201")
    assert not is_transition("578 make 201")
    assert not is_transition("589 timeout 200; 585 make 201")


def test_a_missing_event_is_a_doubt():
    game = game_of(OPENING + "590 miss 101; 570 make 201")
    assert game.rows["ended_by"].tolist()[2] == "unknown"
    assert "the play-by-play does not say how 1 of the possessions ended" in game.doubts


def test_a_substitute_between_free_throws_plays_from_the_next_possession():
    rows = after_opening("590 foul 201 shooting; 590 first_ft 101; 590 sub 202 206; 590 ft 101")
    assert rows["defenders"].iloc[0] == [201, 202, 203, 204, 205]
    assert rows["attackers"].iloc[1] == [201, 203, 204, 205, 206]


def test_a_technical_foul_on_the_bench_makes_no_starter():
    assert after_opening("590 foul 109 technical")["attackers"].iloc[0] == [*range(101, 106)]


def test_a_starter_who_does_nothing_is_assumed_only_if_there_is_one_candidate():
    silent = OPENING.replace("violation 105", "violation 104")
    game = game_of(OPENING, silent)
    assert game.rows["attackers"].iloc[3] == [*range(101, 106)]
    assert "a starter of period 2 is assumed to have stayed on the floor" in game.doubts

    game = game_of(OPENING, silent.replace("violation 104", "violation 107"))
    assert game.rows["attackers"].iloc[3] == [101, 102, 103, 107]
    assert "line-ups are not whole in period 2" in game.doubts


def test_a_wrong_score_and_a_log_cut_short_are_doubts():
    log = [event for period in range(1, 5) for event in period_of(OPENING, period)]

    def ending(home_score):
        return [*log[:-1], log[-1]._replace(home_score=home_score, away_score=8)]

    assert score_doubts(ending(8), NBA) == []
    assert score_doubts(ending(9), NBA) == ["the points add up to 8-8, but the final score is 9-8"]
    assert "the play-by-play lacks the end of period 4" in score_doubts(log[:-1], NBA)


def test_a_log_with_one_team_has_no_possessions():
    game = game_of("600 make 101")
    assert game.rows.empty
    assert "the number of teams with shots is 1" in game.doubts


def test_a_third_teams_shot_is_a_doubt_and_no_possession():
    game = game_of(OPENING + "590 make 301")
    assert game.rows["points"].tolist() == [2, 2, 0]
    assert "the number of teams with shots is 3" in game.doubts


KINDS = ["make", "miss", "ft", "first_ft", "missed_ft", "rebound", "turnover", "jump_ball", "foul"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from([500, 499, 300, 2, 0]),
            st.sampled_from(KINDS),
            st.sampled_from([100, 101, 200, 201]),
            st.sampled_from(["", "", "technical", "flagrant"]),
        ),
        max_size=25,
    )
)
def test_any_log_is_shared_out_among_alternating_possessions(lines):
    script = OPENING + ";".join(" ".join(map(str, line)) for line in sorted(lines, reverse=True))
    game = game_of(script)
    rows = game.rows
    assert (rows["team_id"].diff() != 0).all()
    assert [720, *rows["end_clock"]] == [*rows["start_clock"], 0]
    assert (rows["start_clock"] >= rows["end_clock"]).all()
    assert game.of_events.min() == 1
    assert (np.diff(game.of_events) >= 0).all()
    at_home = rows["team_id"] == HOME
    assert rows["points"].where(at_home, rows["opponent_points"]).sum() == game.home_points
    assert rows["opponent_points"].where(at_home, rows["points"]).sum() == game.away_points
