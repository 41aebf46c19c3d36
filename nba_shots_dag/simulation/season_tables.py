"""Season totals in the NBA's tables and column names, for players with believable roles."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

SIZE_BY_POSITION = {"G": -1.0, "G-F": -0.4, "F-G": -0.2, "F": 0.3, "F-C": 0.9, "C-F": 1.1, "C": 1.4}
CARRY_OVER = 0.85
FEET_PER_MILE = 5280


@dataclass(frozen=True)
class _Traits:
    """Draws each player's traits. What comes from `career_rng` is the same in every season."""

    size: np.ndarray
    career_rng: np.random.Generator
    rng: np.random.Generator

    def normal(self, mean: float = 0, sd: float = 1, by_size: float = 0) -> np.ndarray:
        lasting = CARRY_OVER * self.career_rng.standard_normal(len(self.size))
        passing = np.sqrt(1 - CARRY_OVER**2) * self.rng.standard_normal(len(self.size))
        return mean + by_size * self.size + sd * (lasting + passing)

    def rate(self, typical: float, spread: float, by_size: float = 0) -> np.ndarray:
        return typical * np.exp(self.normal(0, spread, by_size))

    def between(self, lowest: float, highest: float) -> np.ndarray:
        return lowest + (highest - lowest) * ndtr(self.normal())


def draw_tables(
    players: pd.DataFrame, career_rng: np.random.Generator, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """Every table but the four of threes, indexed by player id."""
    traits = _Traits(players.position.map(SIZE_BY_POSITION).to_numpy(), career_rng, rng)
    count = len(players)
    games = np.where(players.in_rotation, rng.integers(48, 83, count), rng.integers(2, 36, count))
    tracked = games - (rng.random(count) < 0.2)  # The cameras miss a game now and then.
    _, team = np.unique(players.team_id, return_inverse=True)
    wins = rng.binomial(games, rng.uniform(0.25, 0.75, team.max() + 1)[team])
    columns = {
        "base": {"GP": games, "W": wins, "L": games - wins},
        "advanced": {
            "GP": games,
            "USG_PCT": traits.rate(0.19, 0.2).round(3),
            "PACE": (rng.normal(98, 2, team.max() + 1)[team] + traits.normal()).round(2),
            "PIE": traits.normal(0.095, 0.025).round(3),
        },
        **_defence_and_movement(traits, tracked),
        **_touches(traits, tracked),
    }
    who = players[["player_name", "team_id", "team_abbreviation"]].rename(columns=str.upper)
    tables = {name: who.assign(**{"GP": tracked, **figures}) for name, figures in columns.items()}
    names = players.player_name.str.partition(" ")
    index = {"PLAYER_LAST_NAME": names[2], "PLAYER_FIRST_NAME": names[0]}
    return tables | {"player_index": pd.DataFrame({**index, "POSITION": players.position})}


def _total(per_game: np.ndarray, games: np.ndarray) -> np.ndarray:
    return np.rint(per_game * games).astype(int)


def _defence_and_movement(traits: _Traits, games: np.ndarray) -> dict[str, dict[str, np.ndarray]]:
    miles = traits.between(0.7, 2.6) * games
    attack_mph = traits.normal(4.57, 0.25, by_size=-0.05)
    defence_mph = traits.normal(3.95, 0.15) + 0.25 * (attack_mph - 4.57)
    return {
        "defense": {
            # Bounded, so that the noise that steals scale never gets a negative spread.
            "STL": _total(traits.between(0.2, 1.6), games),
            "BLK": _total(traits.rate(0.3, 0.5, by_size=0.6), games),
            "DREB": _total(traits.rate(2.8, 0.3, by_size=0.35), games),
            "DEF_RIM_FG_PCT": traits.normal(0.65, 0.05, by_size=-0.04).clip(0, 1).round(3),
        },
        "rebounding": {"AVG_REB_DIST": traits.rate(7.5, 0.15, by_size=-0.2).round(2)},
        "speed_distance": {
            "DIST_FEET": np.rint(miles * FEET_PER_MILE).astype(int),
            "DIST_MILES": miles.round(1),
            "AVG_SPEED_OFF": attack_mph.round(2),
            "AVG_SPEED_DEF": defence_mph.round(2),
        },
    }


def _touches(traits: _Traits, games: np.ndarray) -> dict[str, dict[str, np.ndarray]]:
    touches = _total(traits.rate(38, 0.3, by_size=-0.2), games)
    points = _total(traits.between(0.08, 0.33), touches)
    tables = {}
    for area, per_game, points_per_touch in (
        ("ELBOW", 1, 0.4),
        ("POST", 0.7, 0.5),
        ("PAINT", 1.3, 0.8),
    ):
        inside = _total(traits.rate(per_game, 0.4, by_size=0.7), games)
        scored = _total(traits.rate(points_per_touch, 0.15), inside)
        tables[f"{area.lower()}_touch"] = {f"{area}_TOUCHES": inside, f"{area}_TOUCH_PTS": scored}
        touches, points = touches + inside, points + scored
    chances = _total(traits.rate(3.8, 0.45, by_size=-0.45), games)
    assists = _total(traits.between(0.38, 0.58), chances)
    return tables | {
        "possessions": {
            "POINTS": points,
            "TOUCHES": touches,
            "AVG_DRIB_PER_TOUCH": traits.rate(1.6, 0.35, by_size=-0.6).round(2),
        },
        "drives": {"DRIVES": _total(traits.rate(3.2, 0.45, by_size=-0.45), games)},
        "passing": {
            "AST": assists,
            "SECONDARY_AST": _total(traits.rate(0.25, 0.4, by_size=-0.4), games),
            "POTENTIAL_AST": chances,
            "AST_PTS_CREATED": _total(traits.between(2.3, 2.7), assists),
        },
    }
