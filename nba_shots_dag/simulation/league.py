"""A league with known truth, written as a data folder in the real file formats."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.errors import require_setting
from nba_shots_dag.jobs import MapJobs
from nba_shots_dag.simulation.game import play_game
from nba_shots_dag.simulation.marker import mark_as_simulated
from nba_shots_dag.simulation.plays import MAX_PLAYS, plan_plays
from nba_shots_dag.simulation.scorer_files import (
    PLAY_BY_PLAY_COLUMNS,
    SHOT_CHART_COLUMNS,
    Row,
    Scorer,
    write_csv,
)
from nba_shots_dag.simulation.sportvu_files import FAULTS, write_tracking
from nba_shots_dag.simulation.teams import POSITIONS, Team, invent_teams
from nba_shots_dag.sources.archive import GAME_SUFFIXES

# The NBA's third digit runs from 1 to 6, so no real game has one of these ids.
GAME_ID_PREFIX = "00915"
OPENING_DAY = datetime.date(2015, 10, 27)
OVERTIME_EVERY = 6
_BOOKKEEPING = ["play", "frame", "action_code", "passer_id", "rebounder_id", "logged"]


def simulate_league(
    folder: Path,
    games: int = 24,
    seed: int = 0,
    *,
    plays_per_game: int = 160,
    teams: int = 6,
    frame_rate_hz: float = 25 / 3,
    formats: Sequence[str] = GAME_SUFFIXES,
    corrupt: int = 0,
    map_jobs: MapJobs = map,
) -> pd.DataFrame:
    """Write `games` games, with `events/` and `shots/`, and return the truth about every attempt.

    A play gives about one attempt. Games take the suffixes in `formats` in turn, and each is the
    same however many follow it. `corrupt` of the game files are broken, and left out of the truth.
    There `p_make` is the chance that the outcome was drawn with, `p_situation` the same without the
    shooter's `skill`, and `release_unix_ms` the stamp of the frame in which the ball left the hand.
    """
    require_setting(0 <= corrupt < games, "a league needs more games than corrupt files")
    require_setting(1 <= plays_per_game <= MAX_PLAYS, f"plays_per_game must be 1 to {MAX_PLAYS}")
    require_setting(2 <= frame_rate_hz <= 100, "frame_rate_hz must be from 2 to 100")
    known_formats = bool(formats) and set(formats) <= set(GAME_SUFFIXES)
    require_setting(known_formats, f"formats must be some of {', '.join(GAME_SUFFIXES)}")
    faults = {(2 * n + 1) * games // (2 * corrupt): FAULTS[n % len(FAULTS)] for n in range(corrupt)}
    league = _League(
        folder, seed, invent_teams(teams, seed), plays_per_game, frame_rate_hz, formats, faults
    )
    mark_as_simulated(folder)
    truths, charts = zip(*map_jobs(league.write_game, range(games)), strict=True)
    rows = (row for chart in charts for row in chart)
    write_csv(folder / "shots" / "shots.csv", SHOT_CHART_COLUMNS, rows)
    truth = pd.concat(truth for number, truth in enumerate(truths) if number not in faults)
    return truth[truth["logged"]].drop(columns=_BOOKKEEPING).reset_index(drop=True)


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

    def write_game(self, number: int) -> tuple[pd.DataFrame, list[Row]]:
        """Write a game's tracking and play-by-play; return its truth and its shot chart rows."""
        play_rng, camera_rng, scorer_rng = np.random.default_rng([self.seed, 1, number]).spawn(3)
        date, home, away = self._fixture(number)
        overtime = number % OVERTIME_EVERY == 1
        plays = plan_plays((home, away), self.plays_per_game, overtime, play_rng)
        game_id = f"{GAME_ID_PREFIX}{number + 1:05}"
        game = play_game(game_id, date, plays, self.frame_rate_hz, play_rng)

        fault = self.faults.get(number)
        suffix = ".7z" if fault else self.formats[number % len(self.formats)]
        name = f"{date:%m.%d.%Y}.{away.abbreviation}.at.{home.abbreviation}{suffix}"
        write_tracking(self.folder / name, game, fault, camera_rng)
        scorer = Scorer(game)
        events = self.folder / "events" / f"{game_id}.csv"
        write_csv(events, PLAY_BY_PLAY_COLUMNS, scorer.play_by_play())
        return game.shots.assign(source_file=name), list(scorer.shot_chart(scorer_rng))

    def _fixture(self, number: int) -> tuple[datetime.date, Team, Team]:
        """A round robin: one team stays put, the others rotate past it, one round a day."""
        day, table = divmod(number, len(self.teams) // 2)
        turn = day % (len(self.teams) - 1)
        circle = [self.teams[0], *self.teams[1 + turn :], *self.teams[1 : 1 + turn]]
        pair = circle[table], circle[-1 - table]
        return OPENING_DAY + datetime.timedelta(days=day), pair[day % 2], pair[1 - day % 2]
