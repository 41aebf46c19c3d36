"""A league with known truth, written as a data folder in the real file formats.

With fewer than 150 plays, periods are short: the clock starts at, say, 3:45. Dead balls are cut
from the tracking, nobody fouls out, and every reset gives a full shot clock.
"""

import datetime
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import NBA, Competition
from nba_shots_dag.errors import require_setting
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.simulation.game import Game
from nba_shots_dag.simulation.marker import mark_as_simulated
from nba_shots_dag.simulation.periods import play_periods
from nba_shots_dag.simulation.recording import frames_a_step, record
from nba_shots_dag.simulation.scorer_files import (
    PLAY_BY_PLAY_WRITERS,
    SHOT_CHART_COLUMNS,
    shot_chart,
    write_csv,
)
from nba_shots_dag.simulation.sportvu_files import FAULTS, write_tracking
from nba_shots_dag.simulation.table_files import write_tables
from nba_shots_dag.simulation.teams import POSITIONS, Team, invent_teams
from nba_shots_dag.simulation.truth import Row, read_truth, true_rows, write_truth
from nba_shots_dag.sources.files.archive import GAME_SUFFIXES
from nba_shots_dag.sources.tables.statement import GAME_FILE

# The NBA's third digit runs from 1 to 6, so no real game has one of these ids.
GAME_ID_PREFIX = "00915"
OPENING_DAY = datetime.date(2015, 10, 27)
OVERTIME_EVERY = 6
MAX_PLAYS = 220
TABLES = "tables"
# The plays need this much time.
SHORTEST_SHOT_CLOCK_S, SHORTEST_PERIOD_S = 24, 300


def simulate_league(
    folder: Path,
    games: int = 24,
    seed: int = 0,
    *,
    plays_per_game: int = 160,
    teams: int = 6,
    frame_rate_hz: float = 25 / 3,
    formats: Sequence[str] | None = None,
    corrupt: int = 0,
    map_jobs: MapJobs = map,
    play_by_play: str = "v2",
    competition: Competition = NBA,
) -> pd.DataFrame:
    """Write `games` games, with `events/` and `shots/`, and return the truth about every attempt.

    A play gives about one attempt. Games take the suffixes in `formats` in turn, and each is the
    same however many follow it. `corrupt` of the game files are broken, and left out of the truth.
    Another competition than the NBA is written in the open table format, `formats=["tables"]`.
    In the truth, `p_make` is the chance that the outcome was drawn with, `p_situation` the same
    without the shooter's `skill`, and `release_unix_ms` the stamp of the release's frame.
    `truth.read_truth` gives the games' possessions, touches, matchups and actions.
    """
    require_setting(0 <= corrupt < games, "a league needs more games than corrupt files")
    require_setting(1 <= plays_per_game <= MAX_PLAYS, f"plays_per_game must be 1 to {MAX_PLAYS}")
    require_setting(2 <= frame_rate_hz <= 100, "frame_rate_hz must be from 2 to 100")
    if formats is None:
        formats = GAME_SUFFIXES if competition == NBA else (TABLES,)
    formats = tuple(formats)
    require_setting(
        not corrupt if formats == (TABLES,) else set() < set(formats) <= set(GAME_SUFFIXES),
        f"formats must be some of {', '.join(GAME_SUFFIXES)}, or {TABLES} alone and not corrupt",
    )
    require_setting(play_by_play in PLAY_BY_PLAY_WRITERS, "play_by_play must be v2 or v3")
    require_setting(
        competition.shot_clock_s >= SHORTEST_SHOT_CLOCK_S
        and min(competition.period_s, competition.overtime_s) >= SHORTEST_PERIOD_S,
        f"the simulator needs a shot clock of {SHORTEST_SHOT_CLOCK_S} s "
        f"and periods of {SHORTEST_PERIOD_S} s, or longer ones",
    )
    faults = {(2 * n + 1) * games // (2 * corrupt): FAULTS[n % len(FAULTS)] for n in range(corrupt)}
    league = _League(
        folder,
        seed,
        invent_teams(teams, seed),
        plays_per_game,
        frame_rate_hz,
        formats,
        faults,
        play_by_play,
        competition,
    )
    mark_as_simulated(folder)
    truths, charts = zip(*map_jobs(league.write_game, range(games)), strict=True)
    if rows := [row for chart in charts for row in chart]:
        write_csv(folder / "shots" / "shots.csv", SHOT_CHART_COLUMNS, rows)
    write_truth(folder, [truth for number, truth in enumerate(truths) if number not in faults])
    return read_truth(folder, "attempts")


def league_roster(teams: int = 6, seed: int = 0) -> pd.DataFrame:
    """One row per player of the league that `simulate_league` makes from the same arguments."""
    return pd.DataFrame(
        {
            "player_id": team.player_ids[player],
            "player_name": team.player_name(player),
            "team_id": team.team_id,
            "team_abbreviation": team.abbreviation,
            "position": position,
            "skill": team.skill[player],
        }
        for team in invent_teams(teams, seed)
        for player, position in enumerate(POSITIONS)
    )


@dataclass(frozen=True)
class _League:
    folder: Path
    seed: int
    teams: list[Team]
    plays_per_game: int
    frame_rate_hz: float
    formats: Sequence[str]
    faults: dict[int, str]
    play_by_play: str
    competition: Competition

    def write_game(self, number: int) -> tuple[dict[str, list[Row]], list[Sequence[Any]]]:
        """Write a game's tracking and play-by-play; return its truth and its shot chart rows."""
        camera_rng, chart_rng = np.random.default_rng([self.seed, 1, number]).spawn(2)
        date, home, away = self._fixture(number)
        frames = frames_a_step(self.frame_rate_hz)
        step_s = round(frames / self.frame_rate_hz, 9)
        game = Game((home, away), self.competition, step_s, Random(f"{self.seed} {number}"))
        play_periods(game, self.plays_per_game, overtime=number % OVERTIME_EVERY == 1)
        recording = record(game, self._game_id(number), date, frames)
        if self.formats == (TABLES,):
            shutil.rmtree(self.folder / recording.game_id, ignore_errors=True)
            name = write_tables(self.folder, recording, camera_rng).name
            return true_rows(recording, f"{name}/{GAME_FILE}"), []

        fault = self.faults.get(number)
        suffix = ".7z" if fault else self.formats[number % len(self.formats)]
        name = f"{date:%m.%d.%Y}.{away.abbreviation}.at.{home.abbreviation}{suffix}"
        write_tracking(self.folder / name, recording, fault, camera_rng)
        PLAY_BY_PLAY_WRITERS[self.play_by_play](self.folder / "events", recording)
        return true_rows(recording, name), list(shot_chart(recording, chart_rng))

    def _game_id(self, number: int) -> str:
        if self.formats != (TABLES,):
            return f"{GAME_ID_PREFIX}{number + 1:05}"
        league = "-".join(re.findall("[a-z0-9]+", self.competition.name.lower()))
        return f"sim-{league[:40]}-{number + 1:03}"

    def _fixture(self, number: int) -> tuple[datetime.date, Team, Team]:
        """A round robin: one team stays put, the others rotate past it, one round a day."""
        day, table = divmod(number, len(self.teams) // 2)
        turn = day % (len(self.teams) - 1)
        circle = [self.teams[0], *self.teams[1 + turn :], *self.teams[1 : 1 + turn]]
        pair = circle[table], circle[-1 - table]
        return OPENING_DAY + datetime.timedelta(days=day), pair[day % 2], pair[1 - day % 2]
