"""A simulated game on a FIBA court, and a clone of SkillCorner's repository that holds it."""

import gzip
import json
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.competition import FIBA
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.actions import read_half_court
from nba_shots_dag.possessions.reconcile import reconcile
from nba_shots_dag.possessions.tie import tie_frames
from nba_shots_dag.possessions.touches import find_touches
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.fouls import add_fouls
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.simulation.skillcorner_files import write_game
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.provider import GameFiles
from nba_shots_dag.sources.skillcorner import PROVIDER
from nba_shots_dag.sources.sportvu.reader import read_game

ACB = FIBA.for_league("Liga ACB")
GAME_ID = "114000"


@dataclass(frozen=True)
class Original:
    """A game's tables as our own detectors make them."""

    tracking: Tracking
    events: pd.DataFrame
    possessions: pd.DataFrame
    shots: pd.DataFrame
    fouled_misses: pd.DataFrame
    touches: pd.DataFrame
    actions: pd.DataFrame

    @classmethod
    def of(cls, tracking, log):
        game = reconcile(log.events, tracking.competition, tracking)
        events = game.with_ids(log.events)
        shots, misses = add_fouls(tracking, correct_shots(tracking, log.attempts), events)
        shots["rival_p_make"] = 0.25 + shots.index % 4 / 8
        tie = tie_frames(tracking, game.rows)
        touches = find_touches(tracking, tie, shots)
        actions = read_half_court(tracking, tie, touches, events).actions
        return cls(tracking, events, game.rows, shots, misses, touches, actions)

    def write(self, data, tracking=None, *, with_plays=True):
        plays = (self.touches, self.actions) if with_plays else ()
        attempts = pd.concat([self.shots, self.fouled_misses])
        return Written(write_game(data, tracking or self.tracking, self.events, attempts, *plays))


def fiba_game(folder):
    simulate_league(folder, 1, plays_per_game=40, teams=2, formats=[".json"], competition=ACB)
    tracking = read_game(next(folder.glob("*.at.*.json")))
    log = LabelSource(folder).read(tracking.game_id)
    return Original.of(replace(tracking, game_id=GAME_ID, competition=ACB), log)


@dataclass(frozen=True)
class Written:
    folder: Path

    @property
    def files(self):
        paths = [*self.folder.iterdir(), *self.folder.parents[1].glob("*.csv")]
        return GameFiles(PROVIDER, {PROVIDER.recognise(p).role: p for p in paths}, "", "")

    def edit(self, role, change):
        """`change` gets the file's JSON, or the list of its frames, to alter in place."""
        path = self.files.paths[role]
        if path.suffix == ".gz":
            frames = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
            change(frames)
            path.write_bytes(gzip.compress("\n".join(map(json.dumps, frames)).encode(), 0))
        else:
            change(content := json.loads(path.read_text()))
            path.write_text(json.dumps(content))
