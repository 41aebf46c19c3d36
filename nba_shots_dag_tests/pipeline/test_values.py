"""The charts that tell of the shooters: what they redo, and when they leave a home."""

from unittest.mock import Mock

import pandas as pd

from nba_shots_dag.home import Home
from nba_shots_dag.pipeline import values
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.stage import WHOLE_HOME, Grain, Machine
from nba_shots_dag.settings import Settings
from nba_shots_dag_tests.sources.tiny_games import game, write
from nba_shots_dag_tests.sources.tiny_labels import OTHER_GAME, chart, save

TYPICAL = "SELECT expected_points, waiting_points FROM shot_values"
OWN = "SELECT shooter_p_make FROM shot_values"


def test_an_earlier_seasons_chart_is_used_and_redoes_only_what_depends_on_it(built_site, tmp_path):
    site = built_site.copy(tmp_path / "copy")
    typical, own = site.query(TYPICAL), site.query(OWN)
    rows = pd.read_csv(site.data / "shots" / "shots.csv")
    earlier = rows.assign(GAME_ID=rows["GAME_ID"] - 100_000, GAME_DATE=20150401)
    save(site.data / "history" / "2014-15.csv.gz", earlier)
    redone = site.refresh("shots", "model")
    assert {"shot_history", "shot_values"} <= redone.keys()
    assert not {"game_log", "corrected_shots", "shot_quality", "embeddings"} & redone.keys()
    assert site.query("FROM unused_files") == []
    assert site.query(TYPICAL) == typical
    assert site.query(OWN) != own


def test_a_chart_is_read_once_and_leaves_only_with_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(values, "read_history", reader := Mock(wraps=values.read_history))

    def charted_games(data, **options):
        project = Project(Home(tmp_path / "home"), data, Settings(), **options)
        if data.exists():
            project.adopt(Grain.GAME)
        progress, force = Progress(project), project.forces(values.shot_history)
        progress.refresh(values.shot_history, [WHOLE_HOME], Machine(), force)
        return progress.result(values.shot_history).facts["games"]

    data, moved, other = (tmp_path / name for name in ("data", "moved", "other"))
    for folder in (data, other):
        folder.mkdir()
        write(folder / "game.json", game())
    save(data / "first.csv", chart())
    assert charted_games(data) == 1
    save(data / "second.csv", chart(OTHER_GAME))
    assert charted_games(data) == charted_games(other) == 2

    data.rename(moved)
    assert charted_games(data) == charted_games(data, redo=["shot_history"]) == 2
    assert (charted_games(moved), reader.call_count) == (2, 2)

    (moved / "second.csv").write_text("")  # As while it is copied again.
    assert charted_games(moved) == charted_games(moved, redo=["shot_history"]) == 2
    values.shot_history.store(Home(tmp_path / "home")).folder.rename(tmp_path / "lost")
    assert charted_games(moved) == 1
    save(moved / "second.csv", chart(OTHER_GAME))
    assert charted_games(moved) == 2
    (moved / "second.csv").unlink()
    assert charted_games(moved) == 1
