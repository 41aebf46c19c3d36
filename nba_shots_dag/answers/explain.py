"""Why one shot got its rating. Only `full` loads torch, as the rest has been stored by a run."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from nba_shots_dag.answers.explain_reasons import reasons
from nba_shots_dag.answers.names import NotFoundError, players
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.answers.shots import (
    Shot,
    competition_of,
    find_shot,
    headline,
    moment,
    records,
    result,
)
from nba_shots_dag.errors import InputError
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.explaining.attention import Attention
from nba_shots_dag.reports.page import render_page
from nba_shots_dag.reports.scene import scene_drawing
from nba_shots_dag.reports.text import printable
from nba_shots_dag.shots.windows import SHOOTER
from nba_shots_dag.storage.games import game_store, load_graphs, load_league_graphs
from nba_shots_dag.storage.models import StoredModel, decisions
from nba_shots_dag.warehouse.reader import Warehouse

if TYPE_CHECKING:
    from nba_shots_dag.model.shot_model import ShotModel

NO_REASONS = "This home holds no reasons for its ratings yet. One `nba-shots run DATA` adds them."
# About 2,500 shots: enough to tell how open a shot from any distance gets.
REFERENCE_GAMES = 20
_ROLES = ["shooter", *["team-mate"] * 4, *["defender"] * 5, "ball"]


@dataclass(frozen=True)
class Explanation:
    shot: Shot
    reasons: pd.DataFrame
    """As `explain_reasons.reasons` gives them."""
    attention: pd.DataFrame
    features: pd.DataFrame | None
    """GNNExplainer's mask. It and `what_if` are None unless the explanation is `full`."""
    what_if: pd.DataFrame | None
    page: str


def shot_attention(warehouse: Warehouse, shot: str) -> pd.DataFrame:
    """Each player's and the ball's share of the network's attention, the largest first."""
    found = find_shot(warehouse, shot)
    warehouse.require_model()
    return _shares(*_attended(warehouse, found), _names(warehouse))


def explain(
    warehouse: Warehouse,
    shot: str,
    *,
    beside_nearest: bool = True,
    full: bool = False,
) -> Explanation:
    """GAME:EVENT's reasons and attention, as tables and as one page.

    `full` adds the feature mask and the what-if curves, which take seconds.
    """
    found = find_shot(warehouse, shot)
    warehouse.require_model()
    names, court = _names(warehouse), competition_of(found).court
    graph, attention = _attended(warehouse, found)
    why, shares = reasons(warehouse, found, graph, names), _shares(graph, attention, names)
    features, what_if = _run_the_model(warehouse, found, graph) if full else (None, None)
    context = {
        "shot": found,
        "moment": moment,
        "headline": headline,
        "result": result,
        "reasons": why,
        "no_reasons": NO_REASONS,
        "scene": scene_drawing(graph, attention, court, names),
        "nearest": _nearest(warehouse, found, graph, names) if beside_nearest else None,
        "attention": shares,
        "features": features,
        **({} if what_if is None else _what_if_section(what_if, names)),
    }
    page = render_page("explain.html", context, **warehouse.provenance.banners)
    return Explanation(found, why, shares, features, what_if, page)


def _stored(warehouse: Warehouse, model_id: str | None) -> StoredModel:
    if model_id not in {decision.model_id for decision in decisions(warehouse.home)}:
        raise InputError(
            warehouse.home.root,
            "the model behind its warehouse is gone, or another version of nba-shots trained it",
            "Run `nba-shots run DATA` to train a new one",
        )
    return StoredModel.in_home(warehouse.home, str(model_id))


@lru_cache(maxsize=2)
def _loaded(stored: StoredModel) -> "ShotModel":
    """A model's folder never changes, so a server need read it only once."""
    return stored.load()


def _names(warehouse: Warehouse) -> dict[int, str]:
    return {player.id: printable(player.name) for player in players(warehouse)}


def _attended(warehouse: Warehouse, shot: Shot) -> tuple[ShotGraphs, Attention]:
    """The network runs only if the game holds no attention from the warehouse's model."""
    stored = _stored(warehouse, warehouse.provenance.embedding_model_id)
    graphs = load_graphs(warehouse.home, shot["game_id"], stored.graph_settings)
    graph = graphs[(graphs.shots["event_id"] == shot["event_id"]).to_numpy()]
    if not len(graph):
        raise NotFoundError("This game's shots have just changed. Ask again once the run ends.")
    kept = game_store(warehouse.home, shot["game_id"], "embeddings").current()
    if kept and kept.facts.get("model_id") == stored.id:
        found = Attention.load(kept.folder, shot["event_id"])
        if len(found.nodes):
            return graph, found
    from nba_shots_dag.model.explaining.embeddings import attention

    return graph, attention(_loaded(stored).network, graph)


def _shares(graph: ShotGraphs, attention: Attention, names: dict[int, str]) -> pd.DataFrame:
    at_release, player_ids = graph.nodes[0, -1, :, :2].astype(float), graph.player_ids[0].tolist()
    rows = {
        "player_id": pd.array([*player_ids, None], dtype="Int64"),
        "name": [*(names.get(player, "Not seen") for player in player_ids), "Ball"],
        "role": _ROLES,
        "attention": attention.nodes[0].sum(axis=0).astype(float),
        "from_shooter_ft": np.linalg.norm(at_release - at_release[SHOOTER], axis=1),
    }
    return pd.DataFrame(rows).sort_values("attention", ascending=False, ignore_index=True)


def _nearest(
    warehouse: Warehouse, shot: Shot, beside: ShotGraphs, names: dict[int, str]
) -> dict[str, Any] | None:
    for play in records(similar_plays(warehouse, shot["shot"], count=1).plays):
        graph, attention = _attended(warehouse, play)
        # A drive ends at the rim whichever wing it came from, so the whole path picks the side.
        own_y_ft, other_y_ft = (each.nodes[0, :, SHOOTER, 1].mean() for each in (beside, graph))
        mirrored = bool(own_y_ft * other_y_ft < 0)
        shown, court = graph.mirrored() if mirrored else graph, competition_of(play).court
        return play | {"mirrored": mirrored, "scene": scene_drawing(shown, attention, court, names)}
    return None


def _run_the_model(
    warehouse: Warehouse, shot: Shot, graph: ShotGraphs
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The feature mask and the what-if curves."""
    from nba_shots_dag.model.explaining.explanations import feature_importance, feature_masks
    from nba_shots_dag.model.explaining.what_if import defender_what_if

    stored = _stored(warehouse, warehouse.provenance.quality_model_id)
    model = _loaded(stored)
    games = warehouse.table(
        f"""SELECT DISTINCT game_id FROM shots SEMI JOIN shot_quality USING (game_id, event_id)
        WHERE competition = $competition ORDER BY md5(game_id) LIMIT {REFERENCE_GAMES}""",
        competition=shot["competition"],
    )
    seen = load_league_graphs(warehouse.home, games["game_id"], stored.graph_settings)
    masks = feature_masks(model.network, graph.with_heights(model.extra_height_in))
    curves = defender_what_if(model, graph, seen, competition_of(shot).court)
    return feature_importance(masks), curves


def _what_if_section(what_if: pd.DataFrame, names: dict[int, str]) -> dict[str, Any]:
    from nba_shots_dag.reports.what_if_figure import what_if_figure

    moves = what_if.groupby("defender").agg(
        player_id=("player_id", "first"),
        from_ft=("distance_ft", "first"),
        to_ft=("distance_ft", "last"),
        before=("p_make", "first"),
        after=("p_make", "last"),
    )
    moves["name"] = moves["player_id"].map(names)
    moves["change"] = 100 * (moves["after"] - moves["before"])
    return {"moves": moves, "what_if_figure": what_if_figure(what_if, names)}
