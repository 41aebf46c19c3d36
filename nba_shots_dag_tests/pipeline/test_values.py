"""The charts that tell of the shooters: what they redo, and when they leave a home."""

from unittest.mock import Mock

import pandas as pd

from nba_shots_dag.pipeline import values
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.stage import WHOLE_HOME, Machine
from nba_shots_dag.settings import Settings
from nba_shots_dag_tests.sources.tiny_labels import save

TYPICAL = "SELECT expected_points, waiting_points FROM shot_values"
OWN = "SELECT shooter_p_make FROM shot_values"


def last_season(site):
    chart = pd.read_csv(site.data / "shots" / "shots.csv")
    earlier = chart.assign(GAME_ID=chart["GAME_ID"] - 100_000, GAME_DATE=20150401)
    return save(site.data / "history" / "2014-15.csv.gz", earlier)


def test_an_earlier_seasons_chart_is_used_and_redoes_only_what_depends_on_it(built_site, tmp_path):
    site = built_site.copy(tmp_path / "copy")
    typical, own = site.query(TYPICAL), site.query(OWN)
    last_season(site)
    redone = site.refresh("shots", "model")
    assert {"shot_history", "shot_values"} <= redone.keys()
    assert not {"game_log", "corrected_shots", "shot_quality", "embeddings"} & redone.keys()
    assert site.query("FROM unused_files") == []
    assert site.query(TYPICAL) == typical
    assert site.query(OWN) != own


def test_a_chart_is_read_once_and_leaves_only_with_its_own_folder(tiny_site, monkeypatch):
    monkeypatch.setattr(values, "read_history", reader := Mock(wraps=values.read_history))

    def charted_games(data, **options):
        progress = Progress(project := Project(tiny_site.home, data, Settings(), **options))
        force = project.forces(values.shot_history)
        progress.refresh(values.shot_history, [WHOLE_HOME], Machine(), force)
        return progress.result(values.shot_history).facts["games"]

    data, moved, other = (tiny_site.folder / name for name in ("data", "moved", "other"))
    now = charted_games(data)
    chart = last_season(tiny_site)
    assert (charted_games(data), reader.call_count) == (2 * now, 2)
    assert now > 0

    other.mkdir()
    tiny_site.game_files[0].rename(other / "game.json")
    assert charted_games(other) == 2 * now
    data.rename(moved)
    assert charted_games(data) == charted_games(data, redo=["shot_history"]) == 2 * now
    assert (charted_games(moved), reader.call_count) == (2 * now, 2)

    chart = moved / chart.relative_to(data)
    chart.write_bytes(chart.read_bytes()[:100])
    assert charted_games(moved) == 2 * now
    chart.unlink()
    assert charted_games(moved) == now
