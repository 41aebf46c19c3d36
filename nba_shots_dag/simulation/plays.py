"""The plan of a game: when each play happens, who is on the court, who shoots, and how."""

from dataclasses import dataclass

import numpy as np

from nba_shots_dag.simulation.teams import Team

PERIOD_S, OVERTIME_S = 720.0, 300.0
# A play is tracked from this long before its first release until this long after.
BEFORE_S, AFTER_S = 4.2, 5.0
MAX_PLAYS = 220  # More would overlap on the game clock.
SUBSTITUTE_SHARE = 0.35
PLAYS_PER_LINEUP = 6


@dataclass(frozen=True)
class Plays:
    """One entry per play. Places 0 to 4 attack, with the shooter first; place 5 + i guards i."""

    teams: tuple[Team, Team]  # Home, away.
    period: np.ndarray
    release_clock: np.ndarray
    release_shot_clock: np.ndarray
    attacking: np.ndarray  # Index into `teams`.
    basket: np.ndarray
    lineup: np.ndarray  # [play, place], index into the team's players.
    kind: np.ndarray

    def __len__(self) -> int:
        return len(self.period)

    @property
    def side(self) -> np.ndarray:
        """[play, place], index into `teams`."""
        return self.attacking[:, np.newaxis] ^ np.repeat([0, 1], 5)

    def of_players(self, trait: str) -> np.ndarray:
        """One of `Team`'s arrays, laid out as [play, place]."""
        return np.array([getattr(team, trait) for team in self.teams])[self.side, self.lineup]


def plan_plays(
    teams: tuple[Team, Team], plays: int, overtime: bool, rng: np.random.Generator
) -> Plays:
    period, release_clock = _schedule(plays, overtime, rng)
    attacking = (np.arange(plays) + rng.integers(2)) % 2
    on_court = _on_court(plays, rng)
    attack, defence = (on_court[np.arange(plays), side] for side in (attacking, 1 - attacking))

    usage = np.array([team.usage for team in teams])[attacking[:, np.newaxis], attack]
    # The first to ring of independent exponential clocks is a draw in proportion to their rates.
    order = np.argsort(rng.exponential(1 / usage), axis=1)
    lineup = np.hstack([np.take_along_axis(five, order, axis=1) for five in (attack, defence)])
    shares = np.array([team.kind_shares for team in teams])[attacking, lineup[:, 0]]
    return Plays(
        teams,
        period,
        release_clock,
        release_shot_clock=rng.uniform(2, 24 - BEFORE_S, plays),
        attacking=attacking,
        basket=attacking ^ (period > 2) ^ rng.integers(2),
        lineup=lineup,
        kind=rng.multinomial(1, shares).argmax(axis=1),
    )


def _schedule(
    plays: int, overtime: bool, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each play gets an equal stretch of its period, and happens somewhere inside it."""
    lengths_s = np.array([PERIOD_S] * 4 + [OVERTIME_S] * overtime)
    ends_s = lengths_s.cumsum()
    period = np.searchsorted(ends_s, (np.arange(plays) + 0.5) / plays * ends_s[-1])
    stretch_s = lengths_s[period] / np.bincount(period)[period]
    earlier_plays = np.arange(plays) - np.searchsorted(period, period)
    elapsed_s = earlier_plays * stretch_s + rng.uniform(BEFORE_S + 1, stretch_s - AFTER_S - 1)
    return period + 1, (lengths_s[period] - elapsed_s).round(2)


def _on_court(plays: int, rng: np.random.Generator) -> np.ndarray:
    """[play, team, 5]: each starter, or the substitute for that starter."""
    is_resting = rng.random((plays // PLAYS_PER_LINEUP + 1, 2, 5)) < SUBSTITUTE_SHARE
    return (np.arange(5) + 5 * is_resting)[np.arange(plays) // PLAYS_PER_LINEUP]
