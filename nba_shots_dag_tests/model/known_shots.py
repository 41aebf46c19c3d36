"""Shots and predictions drawn from known probabilities, for testing what judges a model."""

import numpy as np
import pandas as pd

from nba_shots_dag.graphs.shot_graphs import (
    LISTED_POSITION,
    NODE_FEATURES,
    ROLE,
    SHOT_COLUMNS,
    ShotGraphs,
    nearest_neighbours,
)
from nba_shots_dag.model.targets import (
    ACTIONS,
    AND_ONE,
    FOULED_MISS,
    MAKE,
    OFFENSIVE_REBOUND,
    REBOUNDER,
)


def known_shots(games=40, per_game=150, teams=10, seed=0):
    """Corrected shots whose true make probability is `truth`. Five players a team take them."""
    rng = np.random.default_rng(seed)
    count = games * per_game
    game = np.repeat(np.arange(games), per_game)
    sides = np.array([rng.choice(teams, 2, replace=False) for _ in range(games)]) + 1
    side = rng.integers(2, size=count)
    team = sides[game, side]
    shooter = 10 * team + rng.integers(5, size=count)
    distance_ft = rng.uniform(0, 27, count)
    truth = 0.3 + 0.35 * np.exp(-distance_ft / 8) + rng.uniform(-0.05, 0.05, count)
    made = rng.random(count) < truth
    actions = np.where(distance_ft < 5, "Layup", rng.choice(["Jump Shot", "Pullup Jump"], count))
    return pd.DataFrame(
        {
            "game_id": [f"{21500001 + number:010d}" for number in game],
            "event_id": np.tile(np.arange(per_game), games),
            "shooter_id": shooter,
            "shooter_name": [f"Player {number}" for number in shooter],
            "team_id": team,
            "opponent_id": sides[game, 1 - side],
            "points": np.where(distance_ft > 23, 3, 2),
            "made": made,
            "assisted": made & (rng.random(count) < 0.5),
            "action_type": actions,
            "status": "ok",
            "shot_distance_ft": distance_ft,
            "closest_defender_ft": rng.uniform(0, 9, count),
            "shot_clock": rng.uniform(0, 24, count),
            "doubts": [[]] * count,
            "competition": "NBA",
            "season": "2015-16",
            "playoffs": False,
            "truth": truth,
        }
    )


def predictions_of(shots, **p_make):
    """The long table, with outcomes. `shot_quality` is the truth unless it is given."""
    models = {"constant": shots["truth"].mean(), "shot_quality": shots["truth"], **p_make}
    kept = shots[["game_id", "event_id", "made", "points"]]
    return pd.concat([kept.assign(model=name, p_make=p) for name, p in models.items()])


def graphs_of(shots, offsets_s=(1.0, 0.4, 0.0)):
    """Graphs with the shooter at his distance from the basket, and the others scattered."""
    rng = np.random.default_rng(0)
    angle = rng.uniform(-1.2, 1.2, len(shots))
    spots = rng.uniform([0, -20], [25, 20], (len(shots), 11, 2))
    spots[:, 0] = spots[:, 10] = (shots["shot_distance_ft"].to_numpy() * np.exp(1j * angle)).view(
        (float, 2)
    )
    nearest_first = np.linalg.norm(spots[:, 5:10] - spots[:, :1], axis=2).argsort(axis=1)
    spots[:, 5:10] = np.take_along_axis(spots[:, 5:10], nearest_first[..., None], axis=1)
    nodes = np.zeros((len(shots), len(offsets_s), 11, len(NODE_FEATURES)), dtype=np.float32)
    nodes[..., :2] = spots[:, None]
    nodes[:, :-1, :, :2] += rng.normal(size=nodes[:, :-1, :, :2].shape)
    nodes[..., ROLE] = np.eye(4)[[0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3]]
    nodes[:, :, 0, LISTED_POSITION] = np.eye(3)[shots["shooter_id"] % 10 % 3][:, None]
    player_ids = shots["shooter_id"].to_numpy()[:, None] + 1000 * np.arange(10)
    rows = shots[list(SHOT_COLUMNS)].reset_index(drop=True)
    return ShotGraphs(rows, player_ids, nodes, *nearest_neighbours(nodes, 3), offsets_s)


def targets_of(graphs, shots):
    """Targets drawn by lot: fouls more often near the basket, and flights that tell the outcome."""
    rng, rows = np.random.default_rng(1), graphs.shots[["game_id", "event_id"]].merge(shots)
    made, count = rows["made"], len(rows)
    fouled = rng.random(count) < 0.1 + 0.4 * np.exp(-rows["shot_distance_ft"] / 8)
    rebounder = pd.Series(rng.integers(2, 10, count)).mask(made | fouled)
    drawn = {
        MAKE: made.astype(float).where(made | ~fouled),
        FOULED_MISS: (fouled & ~made).astype(float),
        AND_ONE: fouled.astype(float).where(made),
        OFFENSIVE_REBOUND: (rebounder < 5).astype(float).where(rebounder.notna()),
        REBOUNDER: rebounder,
        **{kind: rng.integers(2, size=count).astype(float) for kind in ACTIONS},
        "entry_angle_deg": 45.0,
        "depth_ft": 0.2,
        "off_line_ft": rng.normal(0, np.where(made, 0.15, 0.6)),
    }
    return rows.assign(**drawn, time_to_shoot_s=rows["shot_clock"])
