"""A simulated game as the scorer logs it: play-by-play (v2) and the shot chart."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nba_shots_dag.atomic import replacing
from nba_shots_dag.simulation.game import Game
from nba_shots_dag.simulation.teams import Team
from nba_shots_dag.sources.play_by_play import (
    FOUL,
    FREE_THROW,
    MADE_SHOT,
    MISSED_SHOT,
    REBOUND,
    SHOOTING_FOUL,
)

PLAY_BY_PLAY_COLUMNS = (
    "GAME_ID", "EVENTNUM", "EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PERIOD", "PCTIMESTRING",
    "HOMEDESCRIPTION", "NEUTRALDESCRIPTION", "VISITORDESCRIPTION",
    *(f"PLAYER{n}_{what}" for n in (1, 2, 3) for what in ("ID", "NAME", "TEAM_ID")),
)  # fmt: skip
SHOT_CHART_COLUMNS = (
    "GRID_TYPE", "GAME_ID", "GAME_EVENT_ID", "PLAYER_ID", "PLAYER_NAME", "TEAM_ID", "TEAM_NAME",
    "PERIOD", "MINUTES_REMAINING", "SECONDS_REMAINING", "EVENT_TYPE", "ACTION_TYPE", "SHOT_TYPE",
    "SHOT_DISTANCE", "LOC_X", "LOC_Y", "SHOT_ATTEMPTED_FLAG", "SHOT_MADE_FLAG", "GAME_DATE",
    "HTM", "VTM",
)  # fmt: skip
CHARTING_ERROR_FT = 2.0
Row = dict[str, Any]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


class Scorer:
    """Logs one game."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.shots = list(game.shots.itertuples())
        self.players: dict[int, tuple[Team, int]] = {
            player_id: (team, player)
            for team in game.plays.teams
            for player, player_id in enumerate(team.player_ids)
        }
        self.tallies: Counter[tuple[int, str]] = Counter()

    def play_by_play(self) -> Iterator[Row]:
        for shot in self.shots:
            minutes, seconds = divmod(int(shot.logged_clock), 60)
            events = [self._attempt(shot) if shot.logged else None, *self._aftermath(shot)]
            for number, event in enumerate(events, start=shot.event_id):
                if event:
                    yield event | {
                        "GAME_ID": self.game.game_id,
                        "EVENTNUM": number,
                        "PERIOD": shot.period,
                        "PCTIMESTRING": f"{minutes}:{seconds:02}",
                    }

    def shot_chart(self, rng: np.random.Generator) -> Iterator[Row]:
        """Spots are entered by eye, and game ids have lost their leading zeros."""
        home, visitor = self.game.plays.teams
        for shot in (shot for shot in self.shots if shot.logged):
            team, player = self.players[shot.shooter_id]
            x_ft, y_ft = rng.normal([shot.x_ft, shot.y_ft], CHARTING_ERROR_FT)
            values = (
                "Shot Chart Detail", int(shot.game_id), shot.event_id, shot.shooter_id,
                team.player_name(player), team.team_id, team.name, shot.period,
                *divmod(int(shot.logged_clock), 60), "Made Shot" if shot.made else "Missed Shot",
                shot.action_type, f"{shot.points}PT Field Goal", int(np.hypot(x_ft, y_ft)),
                round(-10 * y_ft), round(10 * x_ft), 1, int(shot.made),
                f"{self.game.date:%Y%m%d}", home.abbreviation, visitor.abbreviation,
            )  # fmt: skip
            yield dict(zip(SHOT_CHART_COLUMNS, values, strict=True))

    def _attempt(self, shot: Any) -> Row:
        three = "3PT " if shot.points == 3 else ""
        text = (
            f"{self._name(shot.shooter_id)} {shot.shot_distance_ft:.0f}' {three}{shot.action_type}"
        )
        if not shot.made:
            blocker = shot.defender_id if shot.blocked else 0
            event = self._event(
                MISSED_SHOT, shot.action_code, f"MISS {text}", shot.shooter_id, 0, blocker
            )
            if blocker:
                block = f"{self._name(blocker)} BLOCK ({self._tally(blocker, 'BLK')})"
                event[self._description_column(blocker)] = block
            return event
        text += f" ({self._tally(shot.shooter_id, 'PTS', shot.points)})"
        passer = shot.passer_id if shot.assisted else 0
        if passer:
            text += f" ({self._name(passer)} {self._tally(passer, 'AST')})"
        return self._event(MADE_SHOT, shot.action_code, text, shot.shooter_id, passer)

    def _aftermath(self, shot: Any) -> Iterator[Row]:
        if shot.fouled:
            text = f"{self._name(shot.defender_id)} S.FOUL"
            yield self._event(FOUL, SHOOTING_FOUL, text, shot.defender_id, shot.shooter_id)
            throws = 1 if shot.made else shot.points
            for throw in range(1, throws + 1):
                points = self._tally(shot.shooter_id, "PTS")
                text = f"{self._name(shot.shooter_id)} Free Throw {throw} of {throws} ({points})"
                code = 9 + throws * (throws - 1) // 2 + throw  # 10 is 1 of 1, up to 15 for 3 of 3.
                yield self._event(FREE_THROW, code, text, shot.shooter_id)
        elif not shot.made:
            text = f"{self._name(shot.rebounder_id)} REBOUND"
            yield self._event(REBOUND, 0, text, shot.rebounder_id)

    def _event(
        self, kind: int, code: int, text: str, first: int, second: int = 0, third: int = 0
    ) -> Row:
        event: Row = {"EVENTMSGTYPE": kind, "EVENTMSGACTIONTYPE": code}
        event[self._description_column(first)] = text
        for number, player_id in enumerate((first, second, third), start=1):
            event[f"PLAYER{number}_ID"] = player_id
            if player_id:
                team, player = self.players[player_id]
                event[f"PLAYER{number}_NAME"] = team.player_name(player)
                event[f"PLAYER{number}_TEAM_ID"] = float(team.team_id)  # As in the mirror's files.
        return event

    def _description_column(self, player_id: int) -> str:
        is_home = self.players[player_id][0] is self.game.plays.teams[0]
        return "HOMEDESCRIPTION" if is_home else "VISITORDESCRIPTION"

    def _name(self, player_id: int) -> str:
        team, player = self.players[player_id]
        return team.last_names[player]

    def _tally(self, player_id: int, statistic: str, gain: int = 1) -> str:
        self.tallies[player_id, statistic] += gain
        return f"{self.tallies[player_id, statistic]} {statistic}"
