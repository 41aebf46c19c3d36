"""Invented teams and players, each with habits of their own."""

from dataclasses import dataclass

import numpy as np

from nba_shots_dag.errors import require_setting
from nba_shots_dag.simulation.shot_kinds import KINDS

TEAM_NAMES = (
    ("Arcville", "Parabolas", "ARC"),
    ("Bankshot Bay", "Buzzers", "BNK"),
    ("Dribbleton", "Decimals", "DRB"),
    ("Hoopshire", "Histograms", "HOO"),
    ("Pivot Point", "Priors", "PVT"),
    ("Swishburg", "Samplers", "SWI"),
    ("Glassboro Gulch", "Gradients", "GLS"),
    ("Netherkey", "Noisemakers", "NET"),
    ("Elbow Falls", "Estimators", "ELB"),
    ("Rimrock Ridge", "Residuals", "RIM"),
)
FIRST_NAMES = (
    "Axis",
    "Bayes",
    "Cosine",
    "Delta",
    "Éta",
    "Factor",
    "Gamma",
    "Helix",
    "Iota",
    "Joule",
)
LAST_NAMES = (
    "Simwell", "Mockford", "Fakeley", "Dummett-Run", "O'Random", "Seedman", "Testa-Case",
    "Notreal", "Madeupton", "Pretendo",
)  # fmt: skip
# Five starters, then the substitute for each of them.
POSITIONS = ("G", "G", "G-F", "F", "C", "G", "G", "F", "F-C", "C")
FIRST_TEAM_ID, FIRST_PLAYER_ID = 9_000_001, 9_100_001
SKILL_SD = 0.3


@dataclass(frozen=True)
class Team:
    """Arrays have one entry for each of `POSITIONS`."""

    team_id: int
    city: str
    nickname: str
    abbreviation: str
    player_ids: np.ndarray
    first_names: tuple[str, ...]
    last_names: tuple[str, ...]
    skill: np.ndarray  # Log-odds added to each of the player's shots.
    usage: np.ndarray  # Relative share of shots while on the court.
    kind_shares: np.ndarray  # [player, kind of shot]
    favourite_angle: np.ndarray  # Radians from the court's long axis.
    free_throw_share: np.ndarray
    slack_ft: float  # Room that this defence leaves shooters, beyond the league's.

    @property
    def name(self) -> str:
        return f"{self.city} {self.nickname}"

    def player_name(self, player: int) -> str:
        return f"{self.first_names[player]} {self.last_names[player]}"


def invent_teams(teams: int, seed: int) -> list[Team]:
    most = len(TEAM_NAMES)
    require_setting(teams in range(2, most + 1, 2), f"teams must be an even number up to {most}")
    return [
        _invent_team(number, np.random.default_rng([seed, 0, number])) for number in range(teams)
    ]


def _invent_team(number: int, rng: np.random.Generator) -> Team:
    players = len(POSITIONS)
    by_position = np.array([[letter in listed for letter in "GFC"] for listed in POSITIONS])
    appetite = by_position @ np.array([kind.appetite for kind in KINDS.values()]).T
    team_style = rng.lognormal(0, 0.3, appetite.shape[1])
    taste = appetite * team_style * rng.lognormal(0, 0.7, appetite.shape)
    return Team(
        FIRST_TEAM_ID + number,
        *TEAM_NAMES[number],
        player_ids=FIRST_PLAYER_ID + 100 * number + np.arange(players),
        first_names=FIRST_NAMES,
        last_names=LAST_NAMES[number:] + LAST_NAMES[:number],
        skill=rng.normal(0, SKILL_SD, players),
        usage=rng.lognormal(0, 0.3, players),
        kind_shares=taste / taste.sum(axis=1, keepdims=True),
        favourite_angle=rng.uniform(-0.9, 0.9, players),
        slack_ft=rng.normal(0, 0.35),
        free_throw_share=rng.uniform(0.62, 0.9, players),
    )
