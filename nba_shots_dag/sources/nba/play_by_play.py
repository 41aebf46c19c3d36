"""One game's events from the NBA's play-by-play, in its v2 or v3 layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.events import Event, to_frame
from nba_shots_dag.sources.game_log import attempts_in
from nba_shots_dag.sources.nba import play_by_play_v2, play_by_play_v3
from nba_shots_dag.sources.nba.play_by_play_names import name_other_players

REQUIRED_COLUMNS = ("GAME_ID", "PERIOD")
# A file counts as being in time order, or in its reverse, if this share of its steps are.
_IN_ORDER = 0.9


@dataclass(frozen=True)
class PlayByPlay:
    """What the scorer logged; `sources.game_log` describes the attempts."""

    path: Path
    game_id: str
    log: Sequence[Event]
    """In order of play."""
    places: pd.Index
    """Each event's line or row in the file, for messages. It indexes the tables below."""

    @cached_property
    def events(self) -> pd.DataFrame:
        return to_frame(self.game_id, self.log).set_axis(self.places)

    @property
    def attempts(self) -> pd.DataFrame:
        return attempts_in(self.events)


def parse_play_by_play(path: Path, rows: pd.DataFrame, game_id: str) -> PlayByPlay:
    """One game's `rows` of the `LabelTable` of `path`."""
    layout = play_by_play_v3 if "ACTIONNUMBER" in rows else play_by_play_v2
    # Exports that were pasted together repeat their events.
    places: dict[Event, int] = {}
    for place, event in layout.read_events(path, rows).items():
        places.setdefault(event, place)
    placed = _in_order_of_play(list(places.items()))
    log = [event for event, _ in placed]
    if layout is play_by_play_v3:
        log = name_other_players(log)
    index = pd.Index(np.array([place for _, place in placed]), name=rows.index.name)
    return PlayByPlay(path, game_id, log, index)


def _in_order_of_play(placed: list[tuple[Event, int]]) -> list[tuple[Event, int]]:
    """Within one second the rows' order is right where event numbers are not.

    A rebound is often numbered after its put-back. So numbers break ties only in a file that
    somebody has sorted by another column.
    """
    numbers, periods, clocks = np.array([event[:3] for event, _ in placed]).reshape(-1, 3).T
    steps = np.sign(np.where(np.diff(periods), np.diff(periods), -np.diff(clocks)))
    forward, moves = (steps > 0).sum(), np.count_nonzero(steps)
    if forward >= _IN_ORDER * moves:
        ties = np.arange(len(placed))
    elif forward <= (1 - _IN_ORDER) * moves:
        ties = -np.arange(len(placed))
    else:
        ties = numbers
    return [placed[i] for i in np.lexsort([ties, -clocks, periods]).tolist()]
