"""Games taken from a data folder to graphs, without the pipeline."""

from functools import cache

from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game

_labels = cache(LabelSource)


@cache
def corrected_game(path):
    """A game's tracking and corrected shots. Shared between tests, so not to be changed."""
    tracking = read_game(path)
    return tracking, correct_shots(tracking, _labels(path.parent).attempts(tracking.game_id))


def league_graphs(league):
    games = map(corrected_game, league.files.values())
    return ShotGraphs.concatenate([build_graphs(*game, GraphSettings()) for game in games])
