"""The 3-point rating, who qualifies for it, and the 54 predictors of those who do."""

import numpy as np
import pandas as pd

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.shooters.metrics import CONTROLS, MADE_THREES, METRICS
from nba_shots_dag.shooters.settings import ShooterSettings

RATING = "three_point_rating"
POSITIONS = {"guard": "G", "forward": "F", "center": "C"}
MIN_PLAYERS = 60
IMPUTATION_NEIGHBOURS = 10


def rate_players(players: pd.DataFrame, settings: ShooterSettings) -> pd.DataFrame:
    """`season_statistics` with each player's rating, whether he `qualifies`, and the `reason`."""
    needed = players.season.map(settings.games_needed)
    reason = pd.Series(pd.NA, players.index, "string")
    reason[players.made_threes < settings.min_made_threes] = (
        f"fewer than {settings.min_made_threes} made threes"
        if settings.min_made_threes > 1
        else "no made three"
    )
    reason = reason.mask(players.games < needed, "fewer than " + needed.astype(str) + " games")
    reason[players.games.isna()] = "not in the base table"
    # Rounding makes equal ratings equal, whichever threes they were summed from.
    rating = (players[list(MADE_THREES.values())] @ np.array(settings.rating_weights)).round(10)
    return players.assign(**{RATING: rating}, qualifies=reason.isna(), reason=reason)


def qualifying_players(rated: pd.DataFrame) -> pd.DataFrame:
    """Those who qualify, best first, with every gap filled and named in `imputed`.

    What is `left_out` stays missing.
    """
    players = rated[rated.qualifies].drop(columns=["qualifies", "reason"])
    if len(players) < MIN_PLAYERS:
        raise NbaShotsError(
            f"Only {len(players)} of the {len(rated)} players of {rated.season.iloc[0]} qualify,"
            f" and the models need {MIN_PLAYERS}. Lower min_games or min_made_threes, or wait"
            " until more of the season has been played."
        )
    players = players.sort_values([RATING, "player_id"], ascending=[False, True], ignore_index=True)
    gaps = players[[*_known(players), "position"]].isna()
    imputed = gaps.apply(lambda row: ", ".join(gaps.columns[row]) or None, axis=1)
    if gaps.any(axis=None):
        players = players.fillna(_nearest_players_figures(players))
    return players.assign(imputed=imputed.astype("string"))


def predictors(players: pd.DataFrame) -> pd.DataFrame:
    """The metrics, the controls, three positions and the teams, of `qualifying_players`."""
    teams = pd.get_dummies(players.team, prefix="team", dtype=float)
    return pd.concat([players[_known(players)], _position_flags(players), teams], axis=1)


def left_out(players: pd.DataFrame) -> list[str]:
    """The metrics and controls that the season's tables give for nobody."""
    return [name for name in (*METRICS, *CONTROLS) if players[name].isna().all()]


def _known(players: pd.DataFrame) -> list[str]:
    unknown = left_out(players)
    return [name for name in (*METRICS, *CONTROLS) if name not in unknown]


def _position_flags(players: pd.DataFrame) -> pd.DataFrame:
    position = players.position.astype("string")
    flags = {name: position.str.contains(letter) for name, letter in POSITIONS.items()}
    return pd.DataFrame(flags).astype("Float64").astype(float)


def _nearest_players_figures(players: pd.DataFrame) -> pd.DataFrame:
    """Figures from the players most like each one. The rating plays no part in who they are."""
    from sklearn.impute import KNNImputer

    known = pd.concat([players[_known(players)], _position_flags(players)], axis=1)
    centres, scales = known.mean().fillna(0), known.std().fillna(1).replace(0, 1)
    imputer = KNNImputer(n_neighbors=IMPUTATION_NEIGHBOURS, keep_empty_features=True)
    filled = imputer.set_output(transform="pandas").fit_transform((known - centres) / scales)
    filled = filled * scales + centres
    position = filled[list(POSITIONS)].round(6).idxmax(axis=1).map(POSITIONS)
    return filled.drop(columns=list(POSITIONS)).assign(position=position)
