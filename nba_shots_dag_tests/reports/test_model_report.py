import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.model.checks import Check
from nba_shots_dag.model.comparison import of_model, with_outcomes
from nba_shots_dag.model.cross_fit import cross_fit
from nba_shots_dag.model.explaining.embeddings import embed, embedding_tables
from nba_shots_dag.model.explaining.what_if import defender_what_if
from nba_shots_dag.model.judging.study import Study, study_model
from nba_shots_dag.model.settings import PRESETS
from nba_shots_dag.reports.calibration_figures import model_figures
from nba_shots_dag.reports.model_report import write_model_report
from nba_shots_dag.reports.page import as_served
from nba_shots_dag.reports.style import figure_bytes
from nba_shots_dag.reports.what_if_figure import what_if_figure
from nba_shots_dag_tests.model.known_shots import graphs_of, known_shots, targets_of

MARKUP = "_O'Neal <img src=x> $\\frac$"
SHOTS = known_shots(games=12, teams=4).assign(covered=True, blocked=False)
SHOTS.loc[SHOTS["shooter_id"] == 11, "shooter_name"] = MARKUP
SHOTS.loc[::10, "status"] = "not tracked"
SHOTS[["x_ft", "y_ft"]] = graphs_of(SHOTS).nodes[:, -1, 0, :2]
SHOTS["playoffs"] = SHOTS["game_id"] == SHOTS["game_id"].max()
SHOTS["rival_p_make"] = SHOTS["truth"].where(SHOTS["playoffs"])
GRAPHS = graphs_of(SHOTS[SHOTS["status"] == "ok"])


@pytest.fixture(scope="module")
def model():
    """Trained with one loss only, and without the last game."""
    trained_on = GRAPHS[(GRAPHS.shots["game_id"] != SHOTS["game_id"].max()).to_numpy()]
    return cross_fit(
        trained_on,
        replace(PRESETS["quick"], losses=("brier",)),
        targets=targets_of(trained_on, SHOTS),
    ).model


def report_on(model, shots, path, **notices):
    graphs = graphs_of(shots[shots["status"] == "ok"])
    players = shots.drop_duplicates("shooter_id").rename(
        columns={"shooter_id": "player_id", "shooter_name": "player_name"}
    )
    predictions = model.predict(graphs)
    embeddings = embedding_tables(shots, embed(model.network, graphs), players)
    study_model(
        model=model,
        graphs=graphs,
        chances=model.chances(graphs),
        targets=targets_of(graphs, shots),
        shots=shots,
        situation_embeddings=embeddings["situation_embeddings"],
        shooter_embeddings=embeddings["shooter_embeddings"],
        team_embeddings=embeddings["team_embeddings"],
        players=players.assign(position=np.resize(["G", "F-C", None], len(players))),
        teams=pd.DataFrame({"team_id": [1, 2, 3], "abbreviation": ["AAA", "BBB", MARKUP]}),
        **{"warnings": [], "checks": []} | notices,
    ).save(path)
    write_model_report(path / "model.html", Study.load(path), simulated=True)
    page = (path / "model.html").read_text(encoding="utf-8")
    return re.sub(r"base64,[^\"]+", "", page), with_outcomes(predictions, shots)


def test_the_page_is_whole_self_contained_and_keeps_names_as_text(model, tmp_path):
    failed = Check("calibrated", False, "It is off by 9.9.")
    page, predictions = report_on(model, SHOTS, tmp_path, checks=[failed])
    quality = of_model(predictions)
    assert f"{((quality['made'] - quality['p_make']) ** 2).mean():.4f}" in page
    assert "1,620 shots from 12 games" in page
    assert "1 of the games came after training" in page
    assert "180 of 1,800 logged attempts" in page
    assert "His own half is nearest" in page
    assert page.index("It is off by 9.9.") < page.index("In short")
    assert "Can I trust the percentages?</b> Not yet" in " ".join(page.split())
    assert "GNN, log loss" not in page
    assert "Fouled, and misses, by zone" in page
    assert "Teams in defence" in page
    assert all(f"<b>{term}.</b>" in page for term in ("Brier score", "ECE", "NMF", "t-SNE"))
    assert "On 135 shots of NBA" in page
    assert re.findall('(?:src|href)="(?!#|data:)(.*?)"', as_served(page)) == ["/", "ratings.html"]
    assert "<img src=x>" not in page


def test_a_handful_of_shots_gets_plain_words_and_no_verdict(model, tmp_path):
    few = SHOTS[(SHOTS.index < 300) & SHOTS["event_id"].between(1, 6)]
    bare = few.assign(action_type=pd.NA, assisted=pd.NA, blocked=pd.NA, shot_clock=np.nan)
    page, _ = report_on(model, bare, tmp_path, warnings=["Only a few shots."])
    assert "Only a few shots." in page
    assert "best tenth of shots" not in page
    assert "provider" not in page
    assert "too few for a verdict" in page
    assert page.count("Too few shots carry this label") == 3
    assert "This test needs 5 players" in page
    assert not re.search(r"\bnan\b", page)


def test_drawing_the_report_needs_no_torch():
    code = "import sys, nba_shots_dag.reports.model_report; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_each_model_has_a_figure_of_its_own(model):
    figures = model_figures(with_outcomes(model.predict(GRAPHS), SHOTS))
    titles = {name: [ax.get_title("left") for ax in each.axes] for name, each in figures.items()}
    assert titles["boosting"] == ["Gradient boosting"]
    assert titles["gnn_brier"] == ["GNN, Brier loss"]
    assert len(titles["reliability"]) == 5


def test_the_what_if_curves_start_at_the_rating_and_keep_names_as_text(model):
    shots = GRAPHS[[0]]
    names = dict.fromkeys(shots.player_ids[0].tolist(), MARKUP)
    curves = defender_what_if(model, shots, GRAPHS, NBA.court)
    own = of_model(model.predict(shots))["p_make"].item()
    assert curves.loc[curves["moved_ft"] == 0, "p_make"].tolist() == pytest.approx([own] * 5)
    lines = what_if_figure(curves, names)
    assert [text.get_text() for text in lines.legends[0].get_texts()] == [MARKUP] * 5
    assert figure_bytes(lines).startswith(b"\x89PNG")
