"""Why one shot got its prediction. This module loads torch, so import it only when it is asked."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from nba_shots_dag.answers.names import NotFoundError, players
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.replay import replay
from nba_shots_dag.answers.shots import Shot, competition_of, find_shot, headline, moment, records
from nba_shots_dag.answers.text import printable
from nba_shots_dag.errors import InputError
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.explaining.embeddings import attention
from nba_shots_dag.model.explaining.explanations import feature_importance, feature_masks
from nba_shots_dag.model.explaining.what_if import defender_what_if
from nba_shots_dag.model.shot_model import ShotModel
from nba_shots_dag.reports.explanation_figures import (
    attention_figure,
    feature_figure,
    what_if_figure,
)
from nba_shots_dag.reports.page import render_page
from nba_shots_dag.shots.windows import SHOOTER
from nba_shots_dag.storage.games import load_graphs, load_league_graphs
from nba_shots_dag.storage.models import StoredModel, decisions
from nba_shots_dag.warehouse.reader import Warehouse

# About 2,500 shots: enough to tell how open a shot from any distance gets.
REFERENCE_GAMES = 20
_ROLES = ["shooter", *["team-mate"] * 4, *["defender"] * 5, "ball"]


@dataclass(frozen=True)
class Explanation:
    shot: Shot
    attention: pd.DataFrame
    features: pd.DataFrame
    what_if: pd.DataFrame
    page: str


def shot_attention(warehouse: Warehouse, shot: str) -> pd.DataFrame:
    """Each player's and the ball's share of the network's attention, the largest first."""
    found = find_shot(warehouse, shot)
    warehouse.require_model()
    stored = _stored(warehouse, warehouse.provenance.embedding_model_id)
    graph = _graph(warehouse, found, stored)
    names, at_release = _names(warehouse), graph.nodes[0, -1, :, :2].astype(float)
    player_ids = graph.player_ids[0].tolist()
    rows = {
        "player_id": pd.array([*player_ids, None], dtype="Int64"),
        "name": [*(names.get(player, "Not seen") for player in player_ids), "Ball"],
        "role": _ROLES,
        "attention": attention(_loaded(stored).network, graph).nodes[0].sum(axis=0).astype(float),
        "from_shooter_ft": np.linalg.norm(at_release - at_release[SHOOTER], axis=1),
    }
    return pd.DataFrame(rows).sort_values("attention", ascending=False, ignore_index=True)


def explain(warehouse: Warehouse, shot: str, *, beside_nearest: bool = True) -> Explanation:
    """GAME:EVENT's attention, feature mask and what-if curves, as tables and as one page."""
    found = find_shot(warehouse, shot)
    nearest = records(similar_plays(warehouse, shot, count=1).plays) if beside_nearest else []
    shares = shot_attention(warehouse, shot)
    stored = _stored(warehouse, warehouse.provenance.embedding_model_id)
    network, names = _loaded(stored).network, _names(warehouse)
    shown = [found, *nearest]
    mirrored = len({replay(warehouse, each["shot"])["side"] for each in shown}) > 1
    own, *others = (_graph(warehouse, each, stored) for each in shown)
    graphs = ShotGraphs.concatenate([own, *(g.mirrored() if mirrored else g for g in others)])
    features = feature_importance(feature_masks(network, own))
    what_if = _what_if(warehouse, found)
    titles = [printable(headline(each)) for each in shown]
    courts = [competition_of(each).court for each in shown]
    surnames = {
        player: name.split(maxsplit=1)[-1] for player, name in names.items() if name.strip()
    }
    context = {
        "shot": found,
        "moment": moment,
        "nearest": nearest[0] if nearest else None,
        "mirrored": mirrored,
        "attention": shares,
        "moves": _furthest_moves(what_if, names),
        "attention_figure": attention_figure(
            graphs, attention(network, graphs), titles, courts, surnames
        ),
        "feature_figure": feature_figure(features),
        "what_if_figure": what_if_figure(what_if, names),
    }
    page = render_page("explain.html", context, **warehouse.provenance.banners)
    return Explanation(found, shares, features, what_if, page)


def _stored(warehouse: Warehouse, model_id: str | None) -> StoredModel:
    if model_id not in {decision.model_id for decision in decisions(warehouse.home)}:
        raise InputError(
            warehouse.home.root,
            "the model behind its warehouse is gone, or another version of nba-shots trained it",
            "Run `nba-shots run DATA` to train a new one",
        )
    return StoredModel.in_home(warehouse.home, str(model_id))


@lru_cache(maxsize=2)
def _loaded(stored: StoredModel) -> ShotModel:
    """A model's folder never changes, so a server need read it only once."""
    return stored.load()


def _names(warehouse: Warehouse) -> dict[int, str]:
    return {player.id: printable(player.name) for player in players(warehouse)}


def _graph(warehouse: Warehouse, shot: Shot, stored: StoredModel) -> ShotGraphs:
    graphs = load_graphs(warehouse.home, shot["game_id"], stored.graph_settings)
    graph = graphs[(graphs.shots["event_id"] == shot["event_id"]).to_numpy()]
    if not len(graph):
        raise NotFoundError("This game's shots have just changed. Ask again once the run ends.")
    return graph.with_heights(_loaded(stored).extra_height_in)


def _what_if(warehouse: Warehouse, shot: Shot) -> pd.DataFrame:
    stored = _stored(warehouse, warehouse.provenance.quality_model_id)
    games = warehouse.table(
        f"""SELECT DISTINCT game_id FROM shots SEMI JOIN shot_quality USING (game_id, event_id)
        WHERE competition = $competition ORDER BY md5(game_id) LIMIT {REFERENCE_GAMES}""",
        competition=shot["competition"],
    )
    seen = load_league_graphs(warehouse.home, games["game_id"], stored.graph_settings)
    return defender_what_if(
        _loaded(stored), _graph(warehouse, shot, stored), seen, competition_of(shot).court
    )


def _furthest_moves(what_if: pd.DataFrame, names: dict[int, str]) -> pd.DataFrame:
    moves = what_if.groupby("defender").agg(
        player_id=("player_id", "first"),
        from_ft=("distance_ft", "first"),
        to_ft=("distance_ft", "last"),
        before=("p_make", "first"),
        after=("p_make", "last"),
    )
    return moves.assign(
        name=moves["player_id"].map(names), change=100 * (moves["after"] - moves["before"])
    )
