"""SkillCorner's Dynamic Events as a play-by-play, with its releases and possessions."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.events import Event
from nba_shots_dag.sources.game_log import GameLog
from nba_shots_dag.sources.provider import GameFiles
from nba_shots_dag.sources.skillcorner.game import Game, read_game
from nba_shots_dag.sources.skillcorner.happenings import happenings_in
from nba_shots_dag.sources.skillcorner.plays import given_plays
from nba_shots_dag.sources.skillcorner.records import Possession, Shot

_ENDINGS = {
    "FGM": "made_shot",
    "FGX": "rebound",
    "FOU": "rebound",  # Of a missed free throw.
    "JMP": "jump_ball",
    "EPD": "period_end",
    **dict.fromkeys(("TO", "VIO", "Out of Bounds"), "turnover"),
}


def read_log(files: GameFiles) -> GameLog:
    game = read_game(files)
    in_possession = defaultdict(list)
    for happening in happenings_in(game):
        in_possession[game.place_of(happening.record.possession_id)].append(happening)

    log, shots, endings = _Log(game), {}, []
    for period, numbered in groupby(enumerate(game.events.possessions), lambda p: p[1].period):
        log.add(Event(0, period, game.competition.length_of(period), "period_start"))
        for place, possession in numbered:
            for happening in in_possession[place]:
                event_id = log.add(happening.event._replace(period=period))
                if happening.shot and happening.shot.location:
                    shots[event_id] = happening.shot
            team_id = game.team(possession.off_team_id)
            if not (ended_by := _ended_by(team_id, [h.event for h in in_possession[place]])):
                ended_by = _ending_as_told(possession)
                log.add(Event(0, period, round(possession.end_game_clock, 2), "other"))
            endings.append([period, team_id, len(log.events), ended_by])
        endings[-1][2] = log.add(Event(0, period, 0.0, "period_end"))
    log.events[-1] = log.events[-1]._replace(**_final_score(game))

    columns = ["period", "team_id", "last_event_id", "ended_by"]
    given = {"possessions": pd.DataFrame(endings, columns=columns), **given_plays(game)}
    extras, releases = _of_the_shots(game, shots)
    return GameLog.of(game.game_id, log.events, game.competition, extras, releases, given)


class _Log:
    """Numbers the events, and adds what follows from the roster and from the events before."""

    def __init__(self, game: Game) -> None:
        self.game, self.events = game, list[Event]()
        self._names = dict(zip(game.roster["player_id"], game.roster["player_name"], strict=True))
        self._teams = dict(zip(game.roster["player_id"], game.roster["team_id"], strict=True))
        self._score = {"home_score": 0, "away_score": 0}

    def add(self, event: Event) -> int:
        """Returns the event's id."""
        known: dict[str, Any] = {
            "event_id": len(self.events) + 1,
            "player_name": self._names.get(event.player_id),
            "other_team_id": self._teams.get(event.other_player_id),
        }
        if event.team_id:
            known["at_home"] = self.game.team(event.team_id) == self.game.data.home_team.team_id
        if event.made:
            self._score["home_score" if known["at_home"] else "away_score"] += event.points_scored
            known |= self._score
        if self.events and (before := self.events[-1]).period == event.period:
            if np.isnan(event.logged_clock):
                known["logged_clock"] = before.logged_clock
            elif before.kind == "shot" and event.logged_clock > before.logged_clock:
                # A block, a tip or a whistle can come before the shot has officially ended.
                self.events[-1] = before._replace(logged_clock=event.logged_clock)
        self.events.append(event._replace(**known))
        return len(self.events)


def _ended_by(team_id: int, events: list[Event]) -> str | None:
    """How the team's possession ended, if its last play shows that."""
    for event in reversed(events):
        if event.team_id != team_id:
            if event.kind == "rebound":
                return "rebound"
        elif event.kind == "turnover":
            return "steal" if event.detail else "turnover"
        elif event.kind == "free_throw" and not event.detail:
            return "free_throw" if event.made else None
        elif event.kind in ("shot", "rebound"):
            return "made_shot" if event.made else None
    return None


def _ending_as_told(possession: Possession) -> str:
    """Jump balls are not listed, and a few misses lack their rebound."""
    outcome = possession.outcome
    last = outcome if isinstance(outcome, str) else "".join(outcome[-1:])
    return _ENDINGS.get(last.removesuffix("3"), "unknown")


def _final_score(game: Game) -> dict[str, Any]:
    """From the possessions' own running score, so that it checks the shots and free throws."""
    last = game.events.possessions[-1]
    at_home = last.off_team_id == game.teams[0].team_id
    return {
        "home_score": last.home_start_score + last.pts_scored * at_home,
        "away_score": last.away_start_score + last.pts_scored * (not at_home),
    }


def _of_the_shots(game: Game, shots: dict[int, Shot]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What is added to the attempts, and the releases, of `shots` by event id.

    A shot without a location was not seen, and its frame is a guess, so it is not among them.
    """
    x_ft, y_ft = game.from_basket([shot.location for shot in shots.values()]).T
    quality = np.array([shot.shot_quality for shot in shots.values()], float)
    release_ms = np.array([game.start_ms + shot.wall_clock for shot in shots.values()], np.int64)
    event_ids = pd.DataFrame({"event_id": np.array(list(shots), np.int64)})
    return (
        event_ids.assign(chart_x_ft=x_ft, chart_y_ft=y_ft, rival_p_make=quality / 100),
        event_ids.assign(release_unix_ms=release_ms),
    )
