"""The ratings of players and teams, and how well each repeats."""

from nba_shots_dag.basketball.competition import SEASON_KEY
from nba_shots_dag.warehouse.schema import Column, Table
from nba_shots_dag.warehouse.tables.columns import PLAYER_ID, SEASON_COLUMNS, TEAM_ID

_COUNT, _PER_100, _CORRELATION = (1, float("inf")), (-1000, 1000), (-1.000001, 1.000001)
_RATING = Column(
    "rating",
    "TEXT",
    "Such as selection or passing. Lower is better only for those that end in conceded.",
)
_RATED = (
    _RATING,
    Column("games", "INTEGER", "Games with a shot that counts towards this rating.", _COUNT),
    Column("shots", "INTEGER", "The shots that count towards it, fouled misses included.", _COUNT),
    Column(
        "per_100",
        "DOUBLE",
        "Points per 100 of those shots, less the season's. It allows for the opponents faced, and "
        "is shrunk towards zero when shots are few.",
        _PER_100,
    ),
    Column("per_100_lower", "DOUBLE", "Lower end of the 95% interval of per_100."),
    Column("per_100_upper", "DOUBLE", "Upper end of the 95% interval of per_100."),
    Column("unshrunk_per_100", "DOUBLE", "The plain mean, less the season's.", _PER_100),
    Column("compared", "BOOLEAN", "Whether it rests on enough games and shots for a rank."),
    Column(
        "rank",
        "INTEGER",
        "1 is the best of those compared. NULL for the others, and if the rating does not repeat.",
        _COUNT,
    ),
    Column(
        "stands_out",
        "BOOLEAN",
        "Whether it is ranked, and clear of the average even allowing for how many were compared.",
    ),
    *SEASON_COLUMNS,
)

PLAYER_RATINGS = Table(
    "player_ratings",
    "One row per player, rating and season: the credit for shots that he took, set up or defended.",
    ("player_id", "rating", *SEASON_KEY),
    (PLAYER_ID, *_RATED),
)

TEAM_RATINGS = Table(
    "team_ratings",
    "One row per team, rating and season: the credit for shots that it took, set up or defended.",
    ("team_id", "rating", *SEASON_KEY),
    (TEAM_ID, *_RATED),
)

RATING_RELIABILITY = Table(
    "rating_reliability",
    "One row per rating, subject and season: how well one half of the games agrees with the other.",
    ("rating", "subject", *SEASON_KEY),
    (
        _RATING,
        Column("subject", "TEXT", "Whose ratings were tested.", values=("player", "team")),
        Column("compared", "INTEGER", "How many had enough games and shots.", (0, float("inf"))),
        Column(
            "reliability",
            "DOUBLE",
            "The correlation between their unshrunk ratings in two halves of their games. "
            "NULL if too few were compared.",
            _CORRELATION,
        ),
        Column("reliability_lower", "DOUBLE", "Lower end of its 95% interval.", _CORRELATION),
        Column("reliability_upper", "DOUBLE", "Upper end of its 95% interval.", _CORRELATION),
        Column(
            "naive_reliability",
            "DOUBLE",
            "The same for the statistic in common use, on the same shots and halves.",
            _CORRELATION,
        ),
        Column("repeats", "BOOLEAN", "Whether the interval lies above zero, as a rank needs."),
        *SEASON_COLUMNS,
    ),
)
