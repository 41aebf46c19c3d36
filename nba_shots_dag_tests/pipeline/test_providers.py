"""Games of any provider, from their files to their tables."""

import shutil

import pandas as pd
import pytest

from benchmarks.round_trip import round_trip, run_games
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.game_files import game_log, raw_tracking
from nba_shots_dag.pipeline.games import corrected_shots
from nba_shots_dag.pipeline.league import rosters
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.stage import Machine
from nba_shots_dag.settings import Settings
from nba_shots_dag.shots.arcs import ARC_COLUMNS
from nba_shots_dag.shots.releases import NO_RELEASE
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.sources.provider import EVERY_GAME, NOT_NEEDED, Part, Provider
from nba_shots_dag.sources.providers import PROVIDERS
from nba_shots_dag.storage.export import export_game
from nba_shots_dag.storage.games import load_graphs, load_shots
from nba_shots_dag_tests.homes import nba_shots
from nba_shots_dag_tests.sources.open_games import GAME

REAL_GAMES = {"0021500492": "01.01.2016.CHA.at.TOR.7z", "0021500491": "01.01.2016.DAL.at.MIA.7z"}


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def run_shots(data, home):
    return run_games(data, home, corrected_shots.lineage)


def test_a_new_provider_needs_only_its_line_in_the_list(written_game, tmp_path, home, request):
    def recognise(path):
        if path.suffix == ".acme":
            return Part(path.stem[1:], path.stem[0], GAME if "head" in path.stem else None)
        return {"README": NOT_NEEDED, "aliases": Part("aliases", EVERY_GAME)}.get(path.name)

    def read_tracking(files):
        asked.append({role: path.name for role, path in files.paths.items()})
        return tracking

    (tracking, log), asked = written_game.read(), []
    PROVIDERS.append(Provider("acme", recognise, read_tracking, lambda files: log))
    request.addfinalizer(PROVIDERS.pop)
    (data := tmp_path / "acme" / "games").mkdir(parents=True)
    for name in ("1head.acme", "1body.acme", "../README", "../aliases"):
        (data / name).write_text("anything")
    run_shots(data.parent, home)
    assert asked == [{"head": "1head.acme", "body": "1body.acme", "aliases": "aliases"}]
    assert Project(home, data.parent, Settings()).catalog(data.parent).unused == {}
    assert (load_shots(home, [GAME])["status"] == "ok").mean() > 0.9


def test_an_exported_game_gives_the_same_tables_in_feet_and_in_metres(tmp_path, home):
    [game] = set(simulate_league(tmp_path / "nba", 1, plays_per_game=16)["game_id"])
    run_games(tmp_path / "nba", home)
    assert round_trip(home, tmp_path, [game]) == {"feet": {}, "metres": {}}
    assert Home(tmp_path / "feet-home").simulated

    export = ["export", game, tmp_path / "feet", "--home", home.root]
    (mine := tmp_path / "feet" / game / "shots.parquet").write_text("mine")
    assert ("exists already" in nba_shots(*export, status=1), mine.read_text()) == (True, "mine")
    assert "has no game 7" in nba_shots("export", 7, *export[2:], status=1)


@pytest.mark.real
def test_real_games_give_the_same_tables_once_exported(real_data, tmp_path, home):
    league, data = real_data / "league", tmp_path / "data"
    shutil.copytree(league / "shots", data / "shots")
    for game, name in REAL_GAMES.items():
        shutil.copy(league / name, data)
        shutil.copy(league / "events" / f"{game}.csv", data)
    assert round_trip(run_games(data, home), tmp_path, [*REAL_GAMES]) == {"feet": {}, "metres": {}}


@pytest.mark.parametrize("ball", ["flat", "absent"])
def test_without_a_height_releases_are_taken_and_the_rest_is_null(open_game, home, ball):
    open_game.give_releases()
    open_game.change("frames", lambda f: f.drop(columns="z")[~f.is_ball | (ball == "flat")])
    open_game.change(
        "shots",
        lambda s: s.assign(release_unix_ms=s.release_unix_ms.mask(s.index == 3), rival_p_make=0.4),
    )
    shots = load_shots(run_games(open_game.data, home), [GAME])
    found = shots[shots["status"] == "ok"].merge(open_game.truth, on="event_id")
    assert (len(found), shots["status"][3]) == (len(shots) - 1, NO_RELEASE)
    assert (found["release_unix_ms_x"] == found["release_unix_ms_y"]).all()
    assert (found["x_ft_x"] - found["x_ft_y"]).abs().max() < 0.2
    assert shots[[*ARC_COLUMNS, "dribbles", "release_certainty"]].isna().all(axis=None)
    assert (shots["rival_p_make"] == 0.4).all()
    assert len(load_graphs(home, GAME, Settings().graphs)) > 0.7 * len(shots)
    written = pd.read_parquet(export_game(home, GAME, home.root.parent / "out") / "shots.parquet")
    assert written[["release_unix_ms", "rival_p_make"]].count().tolist() == [len(found), len(shots)]


def test_releases_that_are_lacking_or_on_another_clock_are_refused(open_game, home):
    def reason():
        return corrected_shots.store(run_shots(open_game.data, home), GAME).current().unusable

    open_game.change("frames", lambda f: f.drop(columns="z"))
    assert "Give the ball's height, or each shot's release_unix_ms" in reason()
    open_game.give_releases()
    open_game.change("shots", lambda s: s.assign(release_unix_ms=s.release_unix_ms // 1000))
    assert "given releases have no frame" in reason()


def test_two_leagues_games_under_one_id_never_mix(open_game, tmp_path, home):
    other = open_game.copy(tmp_path / "other")
    other.state(competition='"Copa"')
    other.change("shots", lambda s: s.assign(action_type="Other"))
    run_shots(other.data, run_shots(open_game.data, home))
    shots = load_shots(home, [GAME])
    assert set(shots["competition"]) == {"Liga (FIBA)"}
    assert "Other" not in set(shots["action_type"])
    assert "has the id of another game" in game_log.store(home, GAME).current().facts["kept"]

    shutil.move(other.folder, open_game.data / "copa")
    both = run_shots(open_game.data, Home(tmp_path / "both"))
    assert "have the same game id" in raw_tracking.store(both, GAME).current().unusable


def test_one_id_for_two_leagues_players_is_refused(open_game, tmp_path, home):
    other = open_game.copy(tmp_path / "other")
    other.state(competition='"Copa"', game_id='"copa-1"')
    other.change("roster", lambda r: r.assign(player_name=r.player_name.mask(r.index == 0, "Ana")))
    run_shots(other.data, run_shots(open_game.data, home))
    with pytest.raises(NbaShotsError, match=r"player_id \d+ is .*Ana in Copa \(FIBA\)"):
        Progress(Project(home, other.data, Settings())).refresh(rosters, [""], Machine())
