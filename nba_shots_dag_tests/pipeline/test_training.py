"""The champion's rules. Real training runs throughout; tests choose only the verdict."""

import json
from unittest.mock import Mock

import pytest

from nba_shots_dag.model.checks import Verdict
from nba_shots_dag.model.comparison import of_model
from nba_shots_dag.pipeline import registry
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.storage.models import champion, decisions
from nba_shots_dag_tests.defs.test_tracker import runs_of

MODEL = ("--only", "shots,model")
NEW_GAME = "0091500009"


@pytest.fixture
def site(built_site, tmp_path, monkeypatch, without_pages):
    monkeypatch.setattr("nba_shots_dag.model.judging.study.study_model", Mock())
    monkeypatch.setattr("nba_shots_dag.model.judging.study.Study.load", Mock())
    monkeypatch.setattr("nba_shots_dag.reports.calibration_figures.model_figures", lambda _: {})
    return built_site.copy(tmp_path / "copy")


def add_a_game(site):
    longer = site.folder / "longer"
    name = simulate_league(longer, 9, plays_per_game=80, teams=4)["source_file"].iloc[-1]
    for path in (name, f"events/{NEW_GAME}.csv"):
        (longer / path).rename(site.data / path)


def decide(monkeypatch, takes_over):
    judge = Mock(return_value=Verdict(takes_over, "As told."))
    monkeypatch.setattr(registry, "judge_challenger", judge)
    return judge


def test_the_champion_scores_a_new_game_and_retrains_only_when_asked(site, monkeypatch):
    first, before = champion(site.home), site.tables()
    add_a_game(site)
    assert "1 game(s) that it has not trained on" in site.run(*MODEL)

    assert champion(site.home) == first
    assert site.query("SELECT DISTINCT game_id FROM predictions WHERE fold IS NULL") == [
        (NEW_GAME,)
    ]
    for table in ("predictions", "shot_quality", "situation_embeddings"):
        assert site.query(f"FROM {table} WHERE game_id < '{NEW_GAME}'") == before[table]
        assert site.query(f"FROM {table} WHERE game_id = '{NEW_GAME}'")

    # Stored scores that are too good, as after a leak, must not help the champion.
    honest = first.predictions()
    honest.assign(p_make=honest["made"].astype(float)).to_parquet(first.predictions_file)
    first.card_file.write_text(json.dumps(first.card | {"sizes": first.sizes()}))
    judge = decide(monkeypatch, takes_over=True)
    assert "A new champion" in site.run(*MODEL, "--retrain")
    challenger, defender = (
        of_model(rows).set_index(["game_id", "event_id"]) for rows in judge.call_args.args[:2]
    )
    assert NEW_GAME in defender.index
    assert defender["fold"].to_dict() == challenger["fold"].to_dict()
    earlier = of_model(honest).set_index(["game_id", "event_id"])["p_make"]
    assert defender["p_make"][earlier.index].tolist() == pytest.approx(earlier.tolist(), abs=0.005)
    client, runs = runs_of(site.home, "shot_model")
    marked = {run.data.tags["model_id"] for run in runs if "(champion)" in run.info.run_name}
    assert marked == {champion(site.home).id} != {first.id}
    versions = client.search_model_versions()
    assert {version.description for version in versions} == {
        "As told.",
        decisions(site.home)[0].reason,
    }
    second = champion(site.home)
    assert NEW_GAME in second.card["games"]
    assert site.query("FROM predictions WHERE fold IS NULL") == []
    assert site.query("SELECT quality_model_id, embedding_model_id FROM provenance") == [
        (second.id, second.id)
    ]
    assert not set(site.query("FROM situation_embeddings")) & set(before["situation_embeddings"])
    assert "Not retrained" in site.run(*MODEL, "--retrain")


def test_a_rejected_challenger_changes_no_table_and_the_champion_goes_on(site, monkeypatch):
    first, before = champion(site.home), site.tables()
    decide(monkeypatch, takes_over=False)
    site.configure(graphs={"neighbours": 2}, model={"losses": ["brier"], "epochs": 1})
    assert "turned down" in site.run(*MODEL)
    assert site.tables() == before

    add_a_game(site)
    site.refresh("shots", "model")
    assert len(decisions(site.home)) == 2
    assert champion(site.home) == first
    assert site.query(f"FROM shot_quality WHERE game_id = '{NEW_GAME}'")


def test_a_sweep_compares_runs_and_changes_no_table(site):
    before = site.tables()
    site.configure(sweep={"losses": ["brier"], "epochs": [1], "neighbours": [2, 3]})
    printed = site.run(*MODEL)
    assert printed.count("Sweep: ") == 2
    assert len(list(site.home.mlflow.glob("sent/sweep-*"))) == 2
    assert site.tables() == before
    assert "Nothing to do" in site.run(*MODEL)


def test_a_removed_game_leaves_every_table_also_before_the_model_runs(site):
    site.refresh("shots")
    site.game_files[0].unlink()
    assert "tables of the model branch stay as they were" in site.run("--only", "shots")
    for table in ("shots", "predictions", "shot_quality", "situation_embeddings"):
        assert site.query(f"SELECT count(DISTINCT game_id) FROM {table}") == [(7,)]
