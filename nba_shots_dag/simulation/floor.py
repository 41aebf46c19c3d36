"""Ten players and a ball, moved a step at a time, and the record of what they did."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from nba_shots_dag.basketball.competition import Competition
from nba_shots_dag.simulation.players import (
    BRAKING_S,
    SPRINT_FT_S,
    Player,
    keep_apart,
    towards_basket,
)

GRAVITY_FT_S2, PASS_FT_S = 32.2, 40.0
CARRY_FT, DRIBBLE_FT, BOUNCE_FT = 4.2, 3.4, 0.5
CUSHION_FT, PICK_UP_FT = 3.8, 29.0


class Step(NamedTuple):
    """The scene at the end of a step. `gravity_ft_s2` and `holder` tell how the ball got there."""

    points: list[complex]
    basket: int
    played_s: float
    shot_clock: float
    holder: int  # A place in `points`, or -1.
    ball: complex
    height_ft: float
    gravity_ft_s2: float


@dataclass
class Touch:
    possession_id: int
    player_id: int
    from_player_id: int | None
    first_step: int
    last_step: int = 0
    dribbles: int = 0
    ended_by: str = ""


class Action(NamedTuple):
    possession_id: int
    step: int
    kind: str
    player_id: int
    partner_id: int | None
    defender_id: int
    coverage: str | None


@dataclass
class Floor:
    competition: Competition
    step_s: float
    rng: Random
    players: list[Player]  # Home and then away, each in the order of their roles.
    handler: Player  # Who has the ball, or is about to.
    attacking: int = 0
    basket: int = 0
    possession_id: int = 0
    played_s: float = 0.0
    shot_clock: float = 0.0
    clock_runs: bool = False
    shot_clock_runs: bool = False
    cushion_ft: float = CUSHION_FT
    back_to_basket: bool = False
    man_of: Mapping[Player, Player] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    # The possession and `man_of`, for each step of play in the front court.
    matchups: list[tuple[int, Mapping[Player, Player]]] = field(default_factory=list)
    is_held: bool = False
    _thrown_step: int = 0

    @property
    def attack(self) -> list[Player]:
        return self.players[5:] if self.attacking else self.players[:5]

    @property
    def defence(self) -> list[Player]:
        return self.players[:5] if self.attacking else self.players[5:]

    @property
    def now(self) -> int:
        return len(self.steps) - 1

    @property
    def far_basket(self) -> float:
        court = self.competition.court
        return court.length_ft - 2 * court.basket_from_baseline_ft

    def defender_of(self, attacker: Player) -> Player:
        return next(defender for defender, man in self.man_of.items() if man is attacker)

    def match_up(self) -> None:
        self.man_of = dict(zip(self.defence, self.attack, strict=True))
        self.guard(*self.defence)

    def assign(self, changes: dict[Player, Player]) -> None:
        self.man_of = {**self.man_of, **changes}

    def guard(self, *defenders: Player) -> None:
        for defender in defenders:
            defender.goal, defender.pace_ft_s = None, SPRINT_FT_S
            defender.loosen(0.7, self.rng)

    def change_ends(self) -> None:
        """The other team attacks, so every point is seen from the other basket."""
        self.attacking, self.basket = 1 - self.attacking, 1 - self.basket
        for player in self.players:
            player.at, player.velocity = self.far_basket - player.at, -player.velocity
            player.goal = player.at
        self.match_up()

    def note(self, kind: str, partner: Player | None = None, coverage: str | None = None) -> None:
        """Record that the handler is running an action now."""
        ids = self.handler.player_id, partner.player_id if partner else None
        defender_id = self.defender_of(self.handler).player_id
        self.actions.append(Action(self.possession_id, self.now, kind, *ids, defender_id, coverage))

    def take(self, player: Player, passer: Player | None = None) -> None:
        self.handler, self.is_held = player, True
        from_id = passer.player_id if passer else None
        self.touches.append(Touch(self.possession_id, player.player_id, from_id, self.now))

    def let_go(self, ended_by: str) -> None:
        self.touches[-1].last_step, self.touches[-1].ended_by = self.now, ended_by
        self.is_held, self._thrown_step = False, self.now

    def start_clocks(self) -> None:
        self.shot_clock = self.competition.shot_clock_s
        self.clock_runs = self.shot_clock_runs = True

    def hold(self, height_ft: float = CARRY_FT) -> None:
        self._step(height_ft)

    def dribble(self, steps: int = 2) -> None:
        """The ball takes one step to go down and one to come up."""
        for _ in range(steps):
            is_down = self.steps[-1].height_ft == BOUNCE_FT
            self.touches[-1].dribbles += not is_down
            self._step(DRIBBLE_FT if is_down else BOUNCE_FT, GRAVITY_FT_S2)

    def dribble_until(self, is_ready: Callable[[], bool], at_most_s: float = 6.0) -> None:
        for _ in range(int(at_most_s / self.step_s)):
            if is_ready():
                return
            self.dribble(1)

    def gather(self) -> None:
        if self.steps[-1].height_ft == BOUNCE_FT:
            self.dribble(1)

    def pass_to(self, receiver: Player) -> None:
        self.gather()
        passer, self.handler = self.handler, receiver
        self.let_go("pass")
        flight_s = abs(receiver.at - passer.at) / PASS_FT_S
        self.wait(flight_s + self.step_s / 3)
        self.land(receiver.hands, CARRY_FT, min(GRAVITY_FT_S2, 16 / max(flight_s, 0.1)))
        self.take(receiver, passer)

    def wait(self, seconds: float) -> None:
        """Let a loose ball fly. Its path is left open until `land` says where it went."""
        for _ in range(max(1, round(seconds / self.step_s))):
            self._step(0.0)

    def land(self, ball: complex, height_ft: float, gravity_ft_s2: float = GRAVITY_FT_S2) -> None:
        """Draw the loose ball's parabola, from where it was last known to here."""
        start, count = self.steps[self._thrown_step], self.now - self._thrown_step
        lift_ft = gravity_ft_s2 / 2 * (count * self.step_s) ** 2
        for step in range(1, count + 1):
            share, index = step / count, self._thrown_step + step
            self.steps[index] = Step(
                *self.steps[index][:5],
                start.ball + share * (ball - start.ball),
                start.height_ft + share * (height_ft - start.height_ft + lift_ft * (1 - share)),
                gravity_ft_s2,
            )
        self._thrown_step = self.now

    def place_ball(self, ball: complex, height_ft: float) -> None:
        """Record the scene as it stands, with nobody moving."""
        self._record(-1, ball, height_ft, 0.0)
        self.is_held, self._thrown_step = False, self.now

    def _step(self, height_ft: float, gravity_ft_s2: float = 0.0) -> None:
        self._move()
        self.played_s += self.step_s * self.clock_runs
        self.shot_clock -= self.step_s * self.shot_clock_runs
        handler, ball = self.handler, self.handler.hands
        if self.back_to_basket:
            ball = 2 * handler.at - ball
        if height_ft in (BOUNCE_FT, DRIBBLE_FT):
            ball += 1j * (ball - handler.at)  # Beside him, out of his feet's way.
        holder = self.players.index(handler) if self.is_held else -1
        self._record(holder, ball, height_ft, gravity_ft_s2)
        if self.shot_clock_runs and handler.at.real < self.far_basket / 2:
            self.matchups.append((self.possession_id, self.man_of))

    def _record(self, holder: int, ball: complex, height_ft: float, gravity_ft_s2: float) -> None:
        scene = [player.at for player in self.players], self.basket, self.played_s, self.shot_clock
        self.steps.append(Step(*scene, holder, ball, height_ft, gravity_ft_s2))

    def _move(self) -> None:
        for player in self.attack + self.defence:
            goal = self._guarding_spot(player) if player.goal is None else player.goal
            player.stride(goal, self.step_s)
        keep_apart(self.players)

    def _guarding_spot(self, defender: Player) -> complex:
        """Between his man and the basket, sagging towards the ball, and never far up the court."""
        man = self.man_of[defender]
        spot = man.at + man.velocity * (BRAKING_S - self.step_s)
        if man is self.handler:
            spot += min(self.cushion_ft, 0.6 * abs(spot)) * towards_basket(spot)
        else:
            spot = 0.66 * spot + 0.1 * self.handler.at
        return spot if abs(spot) < PICK_UP_FT else spot * PICK_UP_FT / abs(spot)
