"""Does attention point at the players who matter to the prediction?

The tuned network's attention starts on those near the shooter. So a pass shows that attention can
be read as importance, and not that the network found those players by itself.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.explaining.contest import contest
from nba_shots_dag.model.explaining.embeddings import attention
from nba_shots_dag.model.networks.inference import make_probability
from nba_shots_dag.model.networks.network import ShotNetwork
from nba_shots_dag.shots.windows import PLAYERS, TEAM_MATES

MOVED_PLAYERS = 2
MOVE_FT = 3.0


def attention_test(held_out: Iterable[tuple[ShotNetwork, ShotGraphs]]) -> pd.DataFrame:
    """How far the make probability moves with the most and the least attended players.

    Each network comes with shots that it did not train on. The result is a `contest`.
    """
    rng = np.random.default_rng(0)
    changes, games = [], []
    for network, graphs in held_out:
        # The shooter is left out: moving him changes the shot itself, and would win by default.
        others = attention(network, graphs).nodes.sum(axis=1)[:, TEAM_MATES.start : PLAYERS]
        ranked = TEAM_MATES.start + others.argsort(axis=1)
        bearing = rng.uniform(0, 2 * np.pi, (len(graphs), MOVED_PLAYERS))
        moves_ft = MOVE_FT * np.stack([np.cos(bearing), np.sin(bearing)], axis=-1)
        after = [
            make_probability(network, _moved(graphs, players, moves_ft))
            for players in (ranked[:, -MOVED_PLAYERS:], ranked[:, :MOVED_PLAYERS])
        ]
        changes.append(np.abs(np.stack(after) - make_probability(network, graphs)))
        games.append(graphs.shots["game_id"])
    most, least = np.concatenate(changes, axis=1)
    return contest({"most attention": most, "least attention": least}, np.concatenate(games))


def _moved(graphs: ShotGraphs, players: np.ndarray, moves_ft: np.ndarray) -> ShotGraphs:
    """The graphs with the whole paths of `players`, [shots, n], shifted by [shots, n, 2]."""
    nodes = graphs.nodes.copy()
    nodes[np.arange(len(graphs))[:, None], :, players, :2] += moves_ft[:, :, None]
    return graphs.with_nodes(nodes)
