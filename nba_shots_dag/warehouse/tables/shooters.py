"""The tables of the 3-point rating and its models."""

import math

from nba_shots_dag.shooters.metrics import CONTROLS, MADE_THREES, METRICS
from nba_shots_dag.shooters.quantiles import MODELS
from nba_shots_dag.sources.nba.season_columns import AGE
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import PLAYER_ID, PLAYER_NAME

_SHARE, _NOT_NEGATIVE = (0, 1), (0, math.inf)
# A player with a handful of touches can have ratios far outside the usual ones.
_BOUNDS = {
    **dict.fromkeys(METRICS | CONTROLS, _NOT_NEGATIVE),
    **dict.fromkeys(["points_per_outside_touch", "pie_difference"]),
    **dict.fromkeys(["defensive_fg_pct", "usage"], _SHARE),
}
_SEASON = Column("season", "TEXT", "The season, such as 2015-16.")
_PLAYER_KEY = ("season", "player_id")
_PLAYER = (_SEASON, PLAYER_ID, PLAYER_NAME)
_TEAM = Column("team", "TEXT", "The abbreviation of his last team of the season.")
_AGE = Column(
    "age",
    "DOUBLE",
    "His age in that season, if the base table gives it.",
    (AGE.lowest, AGE.highest),
)
_RATING = Column(
    "three_point_rating",
    "DOUBLE",
    "His made threes, each weighed by the closest defender.",
    _NOT_NEGATIVE,
)
_TERM = Column("term", "TEXT", "A metric, a control, a position, team_<abbreviation> or intercept.")
_TAU = Column("tau", "DOUBLE", "The quantile of the rating, from 0 to 1.", _SHARE)
_FIT = (
    Column(
        "model",
        "TEXT",
        "balqr (adaptive-lasso quantile regression) or blasso (the mean).",
        values=("balqr", "blasso"),
    ),
    Column("tau", "DOUBLE", "The quantile that balqr models. NULL for blasso.", _SHARE),
)
_PREDICTOR = Column(
    "model",
    "TEXT",
    "balqr (conformally adjusted: the one to use), or a comparison: balqr_unadjusted, blasso,"
    " unpenalised, league (the same quantile for everyone).",
    values=tuple(MODELS),
)
_SCORES = (
    Column(
        "pinball_loss",
        "DOUBLE",
        "Mean pinball loss in rating points; lower is better.",
        _NOT_NEGATIVE,
    ),
    Column(
        "share_below",
        "DOUBLE",
        "Share of players below the prediction; should be near tau.",
        _SHARE,
    ),
)
_STATISTICS = (
    *_PLAYER,
    Column("team_id", "BIGINT", "His last team of the season."),
    _TEAM,
    Column("position", "TEXT", "His listed position: G, F, C or a pair such as G-F."),
    *(
        Column(name, "DOUBLE", f"{meaning}.", _BOUNDS[name])
        for name, meaning in (METRICS | CONTROLS).items()
    ),
    Column("points_per_game", "DOUBLE", "Points per game."),
    Column("threes_per_game", "DOUBLE", "Made threes per game."),
    Column("three_attempts_per_game", "DOUBLE", "3-point attempts per game."),
    Column("made_threes", "DOUBLE", "Made threes, summed over the four defender tables."),
    *(
        Column(name, "DOUBLE", f"Made threes with the closest defender at {span} ft.")
        for span, name in MADE_THREES.items()
    ),
)

PLAYER_SEASONS = Table(
    "player_seasons",
    "One row per player and season, qualifying or not. Unknown figures are NULL.",
    _PLAYER_KEY,
    (*_STATISTICS, _AGE),
)

PLAYER_METRICS = Table(
    "player_metrics",
    "One row per qualifying player and season: his rating, and the metrics that the models saw.",
    _PLAYER_KEY,
    (
        *_PLAYER,
        _RATING,
        *_STATISTICS[len(_PLAYER) :],
        Column("imputed", "TEXT", "The columns that were missing and came from similar players."),
    ),
)

EXCLUDED_PLAYERS = Table(
    "excluded_players",
    "One row per player and season that player_metrics leaves out.",
    _PLAYER_KEY,
    (*_PLAYER, _RATING, Column("reason", "TEXT", "Why he does not qualify.")),
)

COEFFICIENTS = Table(
    "coefficients",
    "One row per season, model, quantile and term, in rating points per standard deviation of the"
    " term (for a position or a team: for having it).",
    ("season", "model", "tau", "term"),
    (
        _SEASON,
        *_FIT,
        _TERM,
        Column("mean", "DOUBLE", "The posterior mean."),
        Column("sd", "DOUBLE", "The posterior's standard deviation. Too narrow as an error."),
        Column("corrected_sd", "DOUBLE", "Standard error, corrected for the working likelihood."),
        Column("lower", "DOUBLE", "Lower end of the corrected interval, by default of 90%."),
        Column("upper", "DOUBLE", "Upper end. The interval also allows for the prior's shrinkage."),
        Column("ess", "DOUBLE", "Bulk effective sample size."),
        Column("r_hat", "DOUBLE", "Rank-normalised split R-hat of the four chains."),
    ),
)

RATING_PREDICTIONS = Table(
    "rating_predictions",
    "One row per qualifying player, model and quantile, from models that never saw that player.",
    (*_PLAYER_KEY, "model", "tau"),
    (
        _SEASON,
        PLAYER_ID,
        _PREDICTOR,
        _TAU,
        Column("fold", "INTEGER", "The player's cross-validation fold."),
        Column(
            "predicted", "DOUBLE", "The predicted quantile of his rating; never falls with tau."
        ),
        Column("actual", "DOUBLE", "His rating."),
    ),
)

RATING_SCORES = Table(
    "rating_scores",
    "One row per season, model and quantile: how well it predicts players whom it never saw.",
    ("season", "model", "tau"),
    (_SEASON, _PREDICTOR, _TAU, *_SCORES),
)

RATING_FORECASTS = Table(
    "rating_forecasts",
    "One row per qualifying player and season: his rating in the next, forecast from what was known"
    " when it ended. Seasons to come are here only if past forecasts beat the same as last season.",
    _PLAYER_KEY,
    (
        *_PLAYER,
        _TEAM,
        _AGE,
        Column("games", "DOUBLE", "Games played.", _NOT_NEGATIVE),
        Column(
            "full_season_rating",
            "DOUBLE",
            "His rating, scaled up if the season was shorter than 82 games.",
            _NOT_NEGATIVE,
        ),
        Column(
            "forecast",
            "DOUBLE",
            "The rating to expect in a next season of 82 games.",
            _NOT_NEGATIVE,
        ),
        Column("lower", "DOUBLE", "Lower end of the range that 80% should fall in.", _NOT_NEGATIVE),
        Column("upper", "DOUBLE", "Upper end of that range.", _NOT_NEGATIVE),
        Column("rise", "DOUBLE", "forecast less full_season_rating."),
        Column("listed", "BOOLEAN", "One of the 15 largest rises in the better half by forecast."),
        Column(
            "next_rating",
            "DOUBLE",
            "His full_season_rating in the next season: 0 if he did not play, and NULL if the home"
            " lacks that season.",
            _NOT_NEGATIVE,
        ),
    ),
)

EFFECT_STABILITY = Table(
    "effect_stability",
    "One row per model, quantile and term, over all seasons. Empty until there are two.",
    ("model", "tau", "term"),
    (
        *_FIT,
        _TERM,
        Column("seasons", "INTEGER", "The seasons that have this coefficient."),
        Column("mean", "DOUBLE", "The mean of the seasons' coefficients."),
        Column("lowest", "DOUBLE", "The lowest of them."),
        Column("highest", "DOUBLE", "The highest of them."),
        Column("seasons_same_sign", "INTEGER", "Seasons with the sign of mean."),
        Column("seasons_clear", "INTEGER", "Seasons whose whole interval has that sign."),
        Column(
            "p_value",
            "DOUBLE",
            "How often chance gives a mean this far from zero, allowing for shared players.",
            _SHARE,
        ),
        Column(
            "verdict",
            "TEXT",
            "varies, unless nine in ten have the sign. Then holds (p_value under 0.01, and half"
            " are clear), leans (under 0.05) or unclear.",
            values=("holds", "leans", "unclear", "varies"),
        ),
    ),
)

NEXT_SEASON_SCORES = Table(
    "next_season_scores",
    "One row per season, group of players, model and quantile, predicted from the season before.",
    ("season", "players", "model", "tau"),
    (
        _SEASON,
        Column("trained_on", "TEXT", "The season whose model made the predictions."),
        Column(
            "players",
            "TEXT",
            "all, or new: those who did not qualify in trained_on.",
            values=("all", "new"),
        ),
        _PREDICTOR,
        _TAU,
        *_SCORES,
    ),
)
