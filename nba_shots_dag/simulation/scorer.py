"""The scorer, who logs a game's events in the NBA's own words and keeps the score."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from nba_shots_dag.simulation.floor import Floor
from nba_shots_dag.simulation.outcomes import Shot
from nba_shots_dag.simulation.players import Player
from nba_shots_dag.sources.nba.action_types import ACTION_TYPES


class Kind(NamedTuple):
    """An event's type and subtype, as play-by-play v2 numbers them and as v3 names them."""

    number: int
    code: int
    name: str
    subtype: str = ""


PERIOD_START, PERIOD_END = Kind(12, 0, "period", "start"), Kind(13, 0, "period", "end")
PERSONAL, SHOOTING = Kind(6, 1, "Foul", "Personal"), Kind(6, 2, "Foul", "Shooting")
BAD_PASS, LOST_BALL = Kind(5, 1, "Turnover", "Bad Pass"), Kind(5, 2, "Turnover", "Lost Ball")
TRAVELING = Kind(5, 4, "Turnover", "Traveling")


@dataclass
class Event:
    kind: Kind
    step: int
    lag_s: float  # The scorer's reaction, which shows only while the clock runs on.
    score: tuple[int, int]  # Home and away, with this event's points.
    text: str
    side: int | None  # Whose event it is.
    players: tuple[Player | None, ...]  # As v2 orders them; none for a team's event.
    reply: str = ""  # The other side's block or steal.
    points: int = 0
    shot: Shot | None = None
    # These are settled after the game.
    number: int = 0
    period: int = 0
    clock: int = 0


class Scorer:
    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.events: list[Event] = []
        self.score = [0, 0]
        self.team_fouls = [0, 0]
        self._tallies: Counter[tuple[object, str]] = Counter()

    def period_start(self) -> None:
        self.team_fouls = [0, 0]
        self._log(PERIOD_START, "")

    def period_end(self) -> None:
        self._log(PERIOD_END, "")

    def jump_ball(self, home: Player, away: Player, winner: Player) -> None:
        text = f"Jump Ball {_name(home)} vs. {_name(away)}: Tip to {_name(winner)}"
        self._log(Kind(10, 0, "Jump Ball"), text, home, away, winner)

    def attempt(self, shot: Shot) -> None:
        shooter, code = shot.shooter, shot.kind.action_code
        action = ACTION_TYPES[code]
        text = f"{_name(shooter)} {abs(shot.spot):.0f}' {'3PT ' * (shot.points == 3)}{action}"
        if shot.made:
            text += f" ({self._count(shooter, 'PTS', shot.points)} PTS)"
            passer = next((p for p in self.floor.attack if p.player_id == shot.assister_id), None)
            if passer:
                text += f" ({_name(passer)} {self._count(passer, 'AST')} AST)"
            kind = Kind(1, code, "Made Shot", action)
            event = self._log(kind, text, shooter, passer, points=shot.points)
        else:
            blocker = shot.defender if shot.blocked else None
            kind = Kind(2, code, "Missed Shot", action)
            event = self._log(kind, f"MISS {text}", shooter, None, blocker)
            if blocker:
                event.reply = f"{_name(blocker)} BLOCK ({self._count(blocker, 'BLK')} BLK)"
        event.shot, event.step = shot, shot.step
        event.lag_s = min(max(self.floor.rng.gauss(2.0, 0.9), 0.3), 3.4)

    def free_throw(self, shooter: Player, made: bool, throw: int = 0, throws: int = 0) -> None:
        """Throw 0 of 0 is for a technical foul."""
        which = f"Free Throw {throw} of {throws}" if throws else "Free Throw Technical"
        code = 9 + throws * (throws - 1) // 2 + throw if throws else 16  # 10 is 1 of 1, 15 3 of 3.
        text = f"{_name(shooter)} {which}"
        text = f"{text} ({self._count(shooter, 'PTS')} PTS)" if made else f"MISS {text}"
        self._log(Kind(3, code, "Free Throw", which), text, shooter, points=int(made))
        if not made and (throw < throws or not throws):
            # Every miss has a rebound in the books, even when the ball is dead.
            self.team_rebound(shooter, Kind(4, 1, "Rebound", "Normal Rebound"))

    def rebound(self, player: Player, is_offensive: bool) -> None:
        offensive = self._count(player, "Off", is_offensive)
        defensive = self._count(player, "Def", not is_offensive)
        text = f"{_name(player)} REBOUND (Off:{offensive} Def:{defensive})"
        self._log(Kind(4, 0, "Rebound", "Unknown"), text, player).lag_s = self._reaction_s()

    def team_rebound(self, member: Player, kind: Kind | None = None) -> None:
        self._log_for_team(kind or Kind(4, 0, "Rebound", "Unknown"), member, "Rebound")

    def turnover(self, kind: Kind, player: Player, thief: Player | None = None) -> None:
        counts = f"P{self._count(player, 'TO')}.T{self._count(player.side, 'TO')}"
        text = f"{_name(player)} {kind.subtype} Turnover ({counts})"
        event = self._log(kind, text, player, thief)
        if thief:
            event.reply = f"{_name(thief)} STEAL ({self._count(thief, 'STL')} STL)"
            event.lag_s = self._reaction_s()

    def foul(self, kind: Kind, fouler: Player, fouled: Player) -> None:
        self.team_fouls[fouler.side] += 1
        counts = f"P{self._count(fouler, 'PF')}.T{self.team_fouls[fouler.side]}"
        self._log(kind, f"{_name(fouler)} {kind.subtype[0]}.FOUL ({counts})", fouler, fouled)

    def technical(self, player: Player) -> None:
        self._log(Kind(6, 11, "Foul", "Technical"), f"{_name(player)} T.FOUL", player)

    def substitution(self, leaving: Player, entering: Player) -> None:
        text = f"SUB: {_name(entering)} FOR {_name(leaving)}"
        self._log(Kind(8, 0, "Substitution"), text, leaving, entering)

    def timeout(self, member: Player) -> None:
        text = f"Timeout: Regular (Reg.{self._count(member.side, 'timeouts')} Short 0)"
        self._log_for_team(Kind(9, 1, "Timeout", "Regular"), member, text)

    def _log(self, kind: Kind, text: str, *players: Player | None, points: int = 0) -> Event:
        side = players[0].side if players and players[0] else None
        if side is not None:
            self.score[side] += points
        score = self.score[0], self.score[1]
        self.events.append(Event(kind, self.floor.now, 0.0, score, text, side, players, "", points))
        return self.events[-1]

    def _log_for_team(self, kind: Kind, member: Player, text: str) -> None:
        nickname = member.team.nickname
        event = self._log(kind, f"{nickname if member.side else nickname.upper()} {text}")
        event.side = member.side

    def _count(self, whose: object, statistic: str, gain: int = 1) -> int:
        self._tallies[whose, statistic] += gain
        return self._tallies[whose, statistic]

    def _reaction_s(self) -> float:
        return self.floor.rng.uniform(0, 1.2)


def _name(player: Player) -> str:
    return player.team.last_names[player.number]
