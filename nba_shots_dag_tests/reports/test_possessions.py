import pandas as pd
import pytest

from nba_shots_dag.possessions.actions import read_half_court
from nba_shots_dag.possessions.checks import possession_checks
from nba_shots_dag.possessions.reconcile import reconcile
from nba_shots_dag.possessions.shot_touches import add_touches
from nba_shots_dag.possessions.tie import tie_frames
from nba_shots_dag.possessions.touches import find_touches
from nba_shots_dag.reports.possessions import write_possession_report
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.warehouse.tables.actions import ACTIONS
from nba_shots_dag.warehouse.tables.possessions import EVENTS, POSSESSIONS
from nba_shots_dag.warehouse.tables.shots import SHOTS
from nba_shots_dag.warehouse.tables.touches import TOUCHES

GAME = "0091500001"


@pytest.fixture(scope="module")
def tables(small_league, tmp_path_factory):
    tracking = read_game(small_league.files[GAME])
    events = LabelSource(small_league.folder).read(GAME).events
    game = reconcile(events, tracking.competition, tracking)
    events, tie = game.with_ids(events), tie_frames(tracking, game.rows)
    shots = correct_shots(tracking, LabelSource(small_league.folder).attempts(GAME))
    touches = find_touches(tracking, tie, shots)
    rows = {
        POSSESSIONS: game.rows,
        EVENTS: events,
        SHOTS: add_touches(shots, tracking, events).reindex(columns=SHOTS.column_names),
        TOUCHES: touches,
        ACTIONS: read_half_court(tracking, tie, touches, events).actions,
    }
    folder = tmp_path_factory.mktemp("tables")
    for table in rows:
        table.write(folder, rows[table])
    return {table.name: table.read(folder) for table in rows}


def checks_of(tables):
    return possession_checks(*(tables[n] for n in ("possessions", "events", "shots", "touches")))


def page_of(tables, path, doubts, competitions=("NBA",)):
    games = pd.DataFrame({"competition": competitions, "status": "ok", "tracked_share": 0.3})
    games = games.assign(game_id=[GAME, "other"][: len(games)], doubts=[doubts] * len(games))
    rows = (tables[name] for name in ("possessions", "touches", "actions"))
    write_possession_report(path, checks_of(tables), games, *rows, simulated=True)
    return path.read_text()


def test_a_sound_game_passes_every_check(tables):
    checks = checks_of(tables)
    assert checks["passed"].all()
    assert checks["cases"].min() > 0


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("points_add_up", {"opponent_points": 1}),
        ("line_ups_whole", {"attackers": lambda rows: rows["attackers"].str[:4]}),
        ("line_ups_tracked", {"line_ups_agree": False}),
        ("endings_known", {"ended_by": "unknown"}),
    ],
)
def test_each_fault_fails_its_own_check(tables, check, damage):
    checks = checks_of(tables | {"possessions": tables["possessions"].assign(**damage)})
    assert checks.index[~checks["passed"]].tolist() == [check]


def test_the_page_shows_the_counts_and_the_doubts_as_text(tables, tmp_path):
    page = page_of(tables, tmp_path / "page.html", ["<b>odd</b>"])
    assert f"<strong>{tables['possessions']['counted'].sum()}</strong>possessions" in page
    assert "&lt;b&gt;odd" in page
    assert "Ball screen" in page
    assert "FAILED" not in page


def test_each_competition_has_its_own_rates(tables, tmp_path):
    page = page_of(tables, tmp_path / "page.html", [], ("NBA", "FIBA"))
    in_fiba, in_nba = page.split("<h2>Actions in ")[1:]
    assert "No action was found" in in_fiba
    screens = (tables["actions"]["kind"] == "ball_screen").sum()
    assert f">{screens / 0.3:.1f}<" in in_nba


def test_the_page_says_when_games_lack_a_play_by_play(tables, tmp_path):
    without = {
        "possessions": POSSESSIONS.read(),
        "events": EVENTS.read(),
        "actions": ACTIONS.read(),
    }
    page = page_of(tables | without, tmp_path / "page.html", [])
    assert "which 0 of these 1 games have" in page
    assert "<figure>" not in page
