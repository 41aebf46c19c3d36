import pandas as pd
import pytest

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.events import to_frame
from nba_shots_dag.model.folds import fold_of, folds_of
from nba_shots_dag.possessions.reconcile import reconcile_log
from nba_shots_dag.value.waiting import waiting_values
from nba_shots_dag_tests.possessions.logs import period_of

OURS = "ours"
OTHERS = [game for game in map(str, range(30)) if fold_of(game) != fold_of(OURS)]
# Early shots go in. Half of the chances that get down to 2 s score, and half run out of time.
PATIENT = "; ".join(
    f"{t - 8} make 101; {t - 16} make 201; {t - 39} make 101; {t - 63} turnover 200"
    for t in range(720, 60, -63)
)


def waiting(script, others=PATIENT, tracked=None, season="2015-16"):
    """The values of the shots in `script`, in a league whose other games go like `others`."""
    tables = {}
    for text in {script, others}:
        log = period_of(text)
        found = reconcile_log("game", log, NBA)
        tables[text] = found.with_ids(to_frame("game", log)), found.rows
    games = {OURS: script} | dict.fromkeys(OTHERS, others)
    events, possessions = (
        pd.concat([tables[text][part].assign(game_id=game) for game, text in games.items()])
        for part in (0, 1)
    )
    shots = events.query("kind == 'shot' and game_id == @OURS").reset_index(drop=True)
    shot_clock = pd.Series(tracked or {}, shots.index, float)
    shots = shots.assign(
        fold=folds_of(shots["game_id"]),
        season=season,
        tracked=shot_clock.notna(),
        shot_clock=shot_clock,
        release_clock=shots["logged_clock"],
    )
    return waiting_values(shots, events, possessions, NBA)


@pytest.mark.parametrize(
    ("script", "seconds"),
    [
        ("710 make 101; 690 miss 201", [14, 4]),
        ("710 miss 101; 709 rebound 102; 705 make 102; 700 make 201", [14, 20, 19]),
        ("710 miss 101 blocked; 709 rebound 102; 705 make 102; 700 make 201", [14, 9, 19]),
        ("700 foul 201 personal; 696 make 101; 690 make 201", [10, 18]),
        ("718 foul 201 personal; 714 make 101; 710 make 201", [18, 20]),
        ("9 make 101; 2 miss 201", [0, 2]),
    ],
)
def test_the_clock_of_an_untracked_shot_follows_the_rules(script, seconds):
    assert waiting(script)["seconds_to_shoot"].tolist() == seconds


def test_since_2018_an_offensive_rebound_gives_14_seconds():
    script = "710 miss 101; 709 rebound 102; 705 make 102; 700 make 201"
    assert waiting(script, season="2018-19")["seconds_to_shoot"].tolist() == [14, 10, 19]


def test_tracked_shots_show_how_late_the_log_is():
    values = waiting("710 make 101; 700 make 201; 690 make 101; 685 make 201", tracked={1: 17})
    assert values["seconds_to_shoot"].tolist() == [14, 17, 17, 22]


def test_waiting_is_worth_what_came_of_it_in_other_games():
    early, late, at_the_horn = waiting("718 miss 101; 717 rebound 201; 696 make 201; 672 make 101")[
        "waiting_points"
    ]
    assert early == pytest.approx(1.5, abs=0.1)
    assert late == pytest.approx(1.0, abs=0.05)
    assert at_the_horn == 0


def test_a_second_chance_is_no_part_of_waiting():
    putback = "705 miss 101; 704 rebound 102; 704 make 102; 690 miss 201"
    assert waiting("712 make 101; 704 make 201", putback)["waiting_points"].tolist() == [0, 0]
