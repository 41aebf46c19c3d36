"""A simulated game in the open table format, which can state any court and clocks."""

from pathlib import Path

import numpy as np
import pandas as pd

from nba_shots_dag.basketball import events
from nba_shots_dag.basketball.frames import from_frames
from nba_shots_dag.basketball.tracking import Team, Tracking
from nba_shots_dag.simulation.recording import Recording, film
from nba_shots_dag.simulation.scorer import Event
from nba_shots_dag.simulation.scorer_files import CHARTING_ERROR_FT
from nba_shots_dag.simulation.sportvu_files import CAMERA_NOISE_FT
from nba_shots_dag.simulation.teams import POSITIONS
from nba_shots_dag.sources.game_log import GameLog
from nba_shots_dag.sources.nba.game_ids import season_from
from nba_shots_dag.sources.nba.play_by_play_v2 import KINDS
from nba_shots_dag.sources.tables.write import write_game


def write_tables(folder: Path, recording: Recording, rng: np.random.Generator) -> Path:
    return write_game(folder, _tracking(recording, rng), _log(recording, rng))


def _tracking(recording: Recording, rng: np.random.Generator) -> Tracking:
    game, filmed = recording.game, film(recording)
    ids = [[(0, 0), *((p.team.team_id, p.player_id) for p in c.players)] for c in game.clips]
    team_id, player_id = np.array(ids)[recording.clip[filmed.step]].reshape(-1, 2).T
    noise_ft = CAMERA_NOISE_FT * rng.standard_normal((2, filmed.points.size))
    of_each_frame = {
        "period": recording.period[filmed.step],
        "unix_ms": filmed.unix_ms,
        "game_clock": filmed.game_clock,
        "shot_clock": np.where(filmed.game_clock < filmed.shot_clock, np.nan, filmed.shot_clock),
        "z": filmed.height_ft,
    }
    frames = pd.DataFrame({k: np.repeat(v, len(ids[0])) for k, v in of_each_frame.items()}).assign(
        is_ball=player_id == 0,
        team_id=team_id,
        player_id=player_id,
        x=filmed.points.real.ravel() + noise_ft[0],
        y=filmed.points.imag.ravel() + noise_ft[1],
    )
    roster = [
        (int(team.player_ids[player]), team.player_name(player), team.team_id, position)
        for team in game.teams
        for player, position in enumerate(POSITIONS)
    ]
    home, away = (Team(team.team_id, team.name, team.abbreviation) for team in game.teams)
    return from_frames(
        frames,
        home,
        away,
        game_id=recording.game_id,
        game_date=recording.date.isoformat(),
        roster=pd.DataFrame(roster, columns=["player_id", "player_name", "team_id", "position"]),
        competition=game.competition,
        season=season_from(recording.date.year - (recording.date.month < 10)),
        playoffs=False,
    )


def _log(recording: Recording, rng: np.random.Generator) -> GameLog:
    logged = recording.game.scorer.events
    spots = [(e.number, e.shot.spot.real, e.shot.spot.imag) for e in logged if e.shot]
    chart = pd.DataFrame(spots, columns=["event_id", "chart_x_ft", "chart_y_ft"])
    chart[["chart_x_ft", "chart_y_ft"]] += rng.normal(0, CHARTING_ERROR_FT, (len(chart), 2))
    log = [_event(recording, event) for event in logged]
    return GameLog.of(recording.game_id, log, recording.game.competition, chart)


def _event(recording: Recording, event: Event) -> events.Event:
    kind, subtype = KINDS[event.kind.number], event.kind.subtype
    player, other, third = (*event.players, None, None, None)[:3]
    if kind == "shot":
        other, third = other or third, None
    is_throw = kind == "free_throw"
    trip = [int(word) for word in subtype.split() if is_throw and word.isdigit()]  # 1 of 2
    details = {
        "shot": ("assisted" if event.points else "blocked") if other else None,
        "turnover": "stolen" if other else None,
        "foul": subtype.lower(),
        "free_throw": None if trip else "technical",
        "rebound": "dead_ball" if event.kind.code else None,
    }
    return events.Event(
        event.number,
        event.period,
        event.clock,
        kind,
        details.get(kind),
        team_id=None if event.side is None else recording.game.teams[event.side].team_id,
        at_home=None if event.side is None else event.side == 0,
        player_id=player.player_id if player else None,
        player_name=player.team.player_name(player.number) if player else None,
        other_team_id=other.team.team_id if other else None,
        other_player_id=other.player_id if other else None,
        tipped_to_team_id=third.team.team_id if third else None,
        tipped_to_id=third.player_id if third else None,
        made=event.points > 0 if event.shot or is_throw else None,
        points=event.shot.points if event.shot else 1 if is_throw else None,
        free_throws_left=trip[1] - trip[0] if trip else None,
        home_score=event.score[0],
        away_score=event.score[1],
        action_type=subtype if event.shot else None,
        description=event.text or None,
    )
