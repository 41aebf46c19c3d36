from types import SimpleNamespace

from nba_shots_dag.cli.progress import showing_progress
from nba_shots_dag.pipeline import workers


def test_a_log_hears_how_long_is_left_now_and_then(monkeypatch, capsys):
    every_20_s = iter(range(0, 1000, 20))
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: next(every_20_s)))
    monkeypatch.setenv("NBA_SHOTS_WORKERS", "1")
    with showing_progress():
        workers.progress.info("shot_model")
        assert list(workers.counted(range(8), 8)) == list(range(8))
    assert [line.strip() for line in capsys.readouterr().err.splitlines() if "left" in line] == [
        "shot_model: 2 of 8, about 2 min left",
        "shot_model: 4 of 8, about 80 s left",
        "shot_model: 6 of 8, about 40 s left",
    ]
