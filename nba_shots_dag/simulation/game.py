"""The run of play: possessions, rebounds, whistles, free throws and substitutions."""

from dataclasses import dataclass
from random import Random

from nba_shots_dag.basketball.competition import Competition
from nba_shots_dag.simulation import plays, restarts
from nba_shots_dag.simulation.floor import CARRY_FT, Floor
from nba_shots_dag.simulation.outcomes import Shot, out_of_bounds, rebound, shoot
from nba_shots_dag.simulation.players import SPRINT_FT_S, Player
from nba_shots_dag.simulation.scorer import (
    BAD_PASS,
    LOST_BALL,
    PERSONAL,
    SHOOTING,
    TRAVELING,
    Event,
    Scorer,
)
from nba_shots_dag.simulation.shot_kinds import KINDS, ShotKind
from nba_shots_dag.simulation.teams import Team

TURNOVER_SHARE, FOUL_SHARE, TECHNICAL_SHARE, TIMEOUT_SHARE = 0.12, 0.06, 0.1, 0.15
TEAM_REBOUND_SHARE, OFFENSIVE_REBOUND_SHARE, SECOND_SHOT_SHARE = 0.08, 0.24, 0.8
BREAK_SHARE_AFTER = {"steal": 0.6, "rebound": 0.12}
# At a whistle, the chance that a starter leaves, and that his substitute does.
LEAVING_SHARES = (0.06, 0.12)
FOULS_TO_GIVE = 4


@dataclass
class Clip:
    """A stretch of steps without a dead ball."""

    first_step: int
    period: int
    players: list[Player]
    follows_a_basket: bool  # The clock ran on before it.


@dataclass
class Possession:
    side: int
    start: Event
    started_by: str
    players: list[Player]  # Those who were on the floor for its last play.
    end: Event
    ended_by: str = ""
    transition: bool = False


class Game:
    def __init__(
        self, teams: tuple[Team, Team], competition: Competition, step_s: float, rng: Random
    ) -> None:
        self.teams, self.competition, self.rng = teams, competition, rng
        self.rosters = [
            [Player(team, side, number, int(id_)) for number, id_ in enumerate(team.player_ids)]
            for side, team in enumerate(teams)
        ]
        starters = self.rosters[0][:5] + self.rosters[1][:5]
        self.floor = Floor(competition, step_s, rng, starters, starters[0])
        self.scorer = Scorer(self.floor)
        self.clips: list[Clip] = []
        self.possessions: list[Possession] = []
        self.fouled_misses: list[tuple[Event, Shot]] = []  # Each with its foul.
        self.period = self.attempts = 0
        self.first_side, self.home_basket = rng.randrange(2), rng.randrange(2)

    def trip(self, must_lose_ball: bool = False, free_points: int = 0) -> None:
        """From a live ball in somebody's hands to the next one. `free_points` are to be scored."""
        floor, possession = self.floor, self.possessions[-1]
        possession.players = list(floor.players)
        is_running = floor.touches[-1].from_player_id is None and floor.handler.at.real > 50
        plays.outlet(floor)
        luck = 1 if free_points else self.rng.random()
        if must_lose_ball or luck < TURNOVER_SHARE:
            self._turnover()
        elif luck < TURNOVER_SHARE + FOUL_SHARE:
            self._common_foul()
        elif is_running and self.rng.random() < BREAK_SHARE_AFTER.get(possession.started_by, 0):
            possession.transition = True
            self._shot(plays.fast_break(floor), free_points)
        else:
            self._shot(plays.work_for_shot(floor), free_points)

    def _shot(self, kind: ShotKind, free_points: int = 0) -> None:
        shot = shoot(self.floor, kind, is_whistled=bool(free_points))
        if shot.made or not shot.fouled:
            self.scorer.attempt(shot)
            self.attempts += 1
        if shot.fouled:
            self.scorer.foul(SHOOTING, shot.defender, shot.shooter)
            if not shot.made:
                self.fouled_misses.append((self.scorer.events[-1], shot))
            self._free_throws(shot.shooter, 1 if shot.made else shot.points, free_points)
        elif shot.made:
            self._change_hands("made_shot")
            self._inbound(follows_a_basket=True)
        else:
            # A blocked shot resets no shot clock, so the attack never keeps one.
            self._rebound(abs(shot.spot), 0 if shot.blocked else OFFENSIVE_REBOUND_SHARE)

    def _rebound(self, from_ft: float, offensive_share: float) -> None:
        floor, rng = self.floor, self.rng
        is_offensive = rng.random() < offensive_share
        side = floor.attack if is_offensive else floor.defence
        if floor.clock_runs and rng.random() < TEAM_REBOUND_SHARE:
            out_of_bounds(floor)
            self.scorer.team_rebound(side[0])
            if not is_offensive:
                self._change_hands("rebound")
            self._whistle_and_inbound(in_front_court=is_offensive)
            return
        rebounder, is_at_the_rim = rebound(floor, side, from_ft)
        self.scorer.rebound(rebounder, is_offensive)
        if is_offensive:
            floor.guard(*floor.defence)
        else:
            self._change_hands("rebound")
        floor.take(rebounder)
        floor.start_clocks()
        rebounder.go(rebounder.at)
        if not (is_offensive and is_at_the_rim and rng.random() < SECOND_SHOT_SHARE):
            floor.hold()
            return
        kind = KINDS[rng.choice(("tip", "putback"))]
        if kind.name == "putback":
            plays.contest(floor, rebounder, rebounder.at, kind)
            floor.hold()
        self._shot(kind)

    def _turnover(self) -> None:
        floor, rng = self.floor, self.rng
        plays.probe(floor)
        loser, kind = floor.handler, rng.choice((BAD_PASS, BAD_PASS, LOST_BALL, TRAVELING))
        if kind is TRAVELING:
            floor.let_go("turnover")
            self.scorer.turnover(kind, loser)
            self._change_hands("turnover")
            self._whistle_and_inbound(in_front_court=False)
            return
        thief = floor.defender_of(loser)
        if kind is BAD_PASS:
            thief = rng.choice([defender for defender in floor.defence if defender is not thief])
        floor.let_go("turnover")
        thief.go(floor.man_of[thief].at + 6 * (kind is LOST_BALL) + 3, SPRINT_FT_S)
        floor.wait(0.75)
        floor.land(thief.hands, CARRY_FT - 1, 12.0)
        self.scorer.turnover(kind, loser, thief)
        self._change_hands("steal")
        floor.take(thief)
        floor.start_clocks()

    def _common_foul(self) -> None:
        floor = self.floor
        plays.probe(floor)
        fouled, fouler = floor.handler, floor.defender_of(floor.handler)
        floor.let_go("foul")
        self.scorer.foul(PERSONAL, fouler, fouled)
        if self.rng.random() < TECHNICAL_SHARE:
            offender, shooter = self.rng.sample((fouler, fouled), 2)
            self.scorer.technical(offender)
            self.scorer.free_throw(shooter, self._sinks(shooter))
        if self.scorer.team_fouls[fouler.side] > FOULS_TO_GIVE:
            self._free_throws(fouled, 2)
        else:
            self._whistle_and_inbound(in_front_court=True)

    def _free_throws(self, shooter: Player, throws: int, free_points: int = 0) -> None:
        """If there are `free_points` to score, the last throws go in and the others don't."""
        for throw in range(1, throws + 1):
            if throw == throws:
                self.substitute(staying=shooter)
            made = throws - throw < free_points if free_points else self._sinks(shooter)
            self.scorer.free_throw(shooter, made, throw, throws)
        if made:
            self._change_hands("free_throw")
            self._inbound()
            return
        self.cut()
        restarts.line_up_on_the_lane(self.floor, shooter)
        self._rebound(0, OFFENSIVE_REBOUND_SHARE / 2)

    def _sinks(self, shooter: Player) -> bool:
        return bool(self.rng.random() < shooter.team.free_throw_share[shooter.number])

    def _whistle_and_inbound(self, in_front_court: bool) -> None:
        if self.rng.random() < TIMEOUT_SHARE:
            self.scorer.timeout(self.rng.choice(self.floor.players))
        self.substitute()
        self._inbound(in_front_court)

    def substitute(self, staying: Player | None = None, is_logged: bool = True) -> None:
        """Changes between periods are not logged, as in the NBA."""
        for place, player in enumerate(self.floor.players):
            if player is not staying and self.rng.random() < LEAVING_SHARES[player.number // 5]:
                self.floor.players[place] = self.rosters[player.side][(player.number + 5) % 10]
                if is_logged:
                    self.scorer.substitution(player, self.floor.players[place])

    def _inbound(self, in_front_court: bool = False, follows_a_basket: bool = False) -> None:
        self.cut(follows_a_basket)
        restarts.line_up_to_inbound(self.floor, in_front_court)
        restarts.inbound(self.floor)

    def cut(self, follows_a_basket: bool = False) -> None:
        floor = self.floor
        self.clips.append(Clip(floor.now + 1, self.period, list(floor.players), follows_a_basket))
        floor.clock_runs = follows_a_basket

    def _change_hands(self, how: str) -> None:
        self.close_possession(how)
        self.floor.change_ends()
        self.floor.possession_id += 1
        self.open_possession(how)

    def open_possession(self, how: str) -> None:
        event, floor = self.scorer.events[-1], self.floor
        self.possessions.append(Possession(floor.attacking, event, how, list(floor.players), event))

    def close_possession(self, how: str) -> None:
        self.possessions[-1].end, self.possessions[-1].ended_by = self.scorer.events[-1], how
