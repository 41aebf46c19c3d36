"""A season of player tables in which the 3-point rating has known, planted effects."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import require_setting
from nba_shots_dag.shooters.metrics import METRICS, season_statistics
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.simulation.marker import mark_as_simulated
from nba_shots_dag.simulation.season_tables import draw_tables
from nba_shots_dag.simulation.teams import FIRST_PLAYER_ID, FIRST_TEAM_ID, POSITIONS, TEAM_NAMES
from nba_shots_dag.sources.nba.season_columns import DEFENDER_RANGES
from nba_shots_dag.sources.nba.seasons import SEASON_NAME, SeasonTables, season_folder

TEAMS, PLAYERS_PER_TEAM = 30, 14
MEAN_RATING = 22.0
# Rating points per standard deviation, the same at every quantile.
SHIFTS = {
    "points_per_outside_touch": 4.0,
    "distance_travelled": 2.5,
    "defensive_speed": -2.5,
    "drives": -2.0,
}
# Steals widen the noise, so they lower the low quantiles and raise the high ones.
NOISE_SD, NOISE_SD_PER_STEALS = 4.0, 1.8
NOISE = stats.gamma(4, loc=-2, scale=0.5)  # Mean 0, standard deviation 1, skewed to the right.
MADE_SHARES = np.array([0.012, 0.1, 0.35, 0.538])
MISSES_PER_MAKE = np.array([2.7, 2.4, 1.9, 1.6])
_SYLLABLES = ("Sim", "Mock", "Rand", "Seed", "Test", "Proxy", "Dummy", "Synth", "Stub", "Null")
_ENDINGS = ("son", "ington", "berg", "ovic", "etti", "worth")
_FIRST_NAMES = ("Kappa", "Lambda", "Modal", "Norm", "Omega", "Probit", "Quant")


def planted_effects(tau: float | None) -> pd.Series:
    """The sixteen metrics' true effects on quantile `tau` of the rating, or with None its mean."""
    steals = 0.0 if tau is None else NOISE_SD_PER_STEALS * float(NOISE.ppf(tau))
    return pd.Series({**SHIFTS, "steals": steals}).reindex(list(METRICS), fill_value=0.0)


def simulate_season(
    data_folder: Path, season: str = "2015-16", seed: int = 0, roster: pd.DataFrame | None = None
) -> None:
    """Write the sixteen tables of `season`, with `planted_effects` among those who qualify.

    Seasons with one seed share their players, who change a little from year to year. `roster`, from
    `league_roster`, puts the simulated games' players among them.
    """
    require_setting(bool(SEASON_NAME.fullmatch(season)), f"{season!r} is no season like 2015-16")
    players = _players(roster)
    career_rng, rng = (
        np.random.default_rng([seed, 2]),
        np.random.default_rng([seed, 3, int(season[:4])]),
    )
    tables = draw_tables(players, career_rng, rng)
    tables |= _defender_tables(tables, _ratings(season, tables, career_rng, rng), rng)
    mark_as_simulated(data_folder)
    for name, table in tables.items():
        with replacing(season_folder(data_folder, season) / f"{name}.csv") as scratch:
            table.to_csv(
                scratch, index_label="PERSON_ID" if name == "player_index" else "PLAYER_ID"
            )


def _players(roster: pd.DataFrame | None) -> pd.DataFrame:
    team, place = np.divmod(np.arange(TEAMS * PLAYERS_PER_TEAM), PLAYERS_PER_TEAM)
    abbreviations = [name[-1] for name in TEAM_NAMES]
    abbreviations += [f"S{number:02}" for number in range(len(abbreviations) + 1, TEAMS + 1)]
    names = [
        f"{first} {start}{end}"
        for end, start, first in itertools.product(_ENDINGS, _SYLLABLES, _FIRST_NAMES)
    ]
    players = pd.DataFrame(
        {
            "player_name": np.random.default_rng(0).permutation(names),
            "team_id": FIRST_TEAM_ID + team,
            "team_abbreviation": np.array(abbreviations)[team],
            "position": np.array(POSITIONS)[place % len(POSITIONS)],
            "in_rotation": place < len(POSITIONS),
        },
        index=pd.Index(FIRST_PLAYER_ID + 100 * team + place, name="player_id"),
    )
    if roster is None:
        return players
    known = roster.set_index("player_id").assign(in_rotation=True)[players.columns]
    return pd.concat([known, players.drop(known.index, errors="ignore")]).sort_index()


def _ratings(
    season: str,
    tables: dict[str, pd.DataFrame],
    career_rng: np.random.Generator,
    rng: np.random.Generator,
) -> pd.Series:
    """Ratings planted on the metrics as they will be read back, after the tables' rounding."""
    no_threes = _defender_tables(tables, tables["base"].GP * 0.0, rng)
    players = season_statistics(SeasonTables(season, tables | no_threes)).set_index("player_id")
    is_regular = players.games >= ShooterSettings().games_needed(season)
    metrics = players[list(METRICS)]
    z = ((metrics - metrics[is_regular].mean()) / metrics[is_regular].std()).fillna(0)
    # Half of a player's luck stays with him from one season to the next.
    luck = (career_rng.standard_normal(len(z)) + rng.standard_normal(len(z))) / np.sqrt(2)
    spread = (NOISE_SD + NOISE_SD_PER_STEALS * z.steals).clip(lower=0.1)
    rating = MEAN_RATING + z @ planted_effects(None) + spread * NOISE.ppf(stats.norm.cdf(luck))
    return rating.clip(lower=0.2) * (players.games / 82).mask(is_regular, 1)


def _defender_tables(
    tables: dict[str, pd.DataFrame], rating: pd.Series, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    weights = np.array(ShooterSettings().rating_weights)
    made = rng.poisson(np.outer(rating, MADE_SHARES) / (MADE_SHARES @ weights))
    # The wide-open threes make up the difference, so the rating is the planted one to a tenth.
    made[:, -1] = np.rint((rating - made[:, :-1] @ weights[:-1]) / weights[-1]).clip(lower=0)
    attempts = made + rng.poisson(made * MISSES_PER_MAKE)
    who = tables["base"][["PLAYER_NAME", "TEAM_ID", "TEAM_ABBREVIATION", "GP"]]
    who = who.rename(columns=lambda name: f"PLAYER_LAST_{name}" if "TEAM" in name else name)
    return {
        f"shots_defender_{span}": who.assign(FG3M=made[:, k], FG3A=attempts[:, k]).query("FG3A > 0")
        for k, span in enumerate(DEFENDER_RANGES)
    }
