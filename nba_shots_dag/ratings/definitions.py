"""What each rating measures. Adding one here adds it to the tables and to every page.

Ratings overlap: a shooter's skill is in both `selection` and `making`, and a good look off a pass
counts for both players. Skill is known from earlier games only, so an ignored rookie's open shots
flatter his `selection`. The nearest defender is not always at fault, and the shots that he deters
count for nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from nba_shots_dag.ratings.aim import aim_points

PLAYER, TEAM = SUBJECTS = ("player", "team")
# What a player or a team needs to be compared with others.
FEWEST_GAMES, FEWEST_SHOTS = 5, 30
RIM_FT = 6

PerShot = Callable[[pd.DataFrame], pd.Series]


@dataclass(frozen=True, kw_only=True)
class Rating:
    """The mean of `points` over some shots, credited to whoever had `role` in them.

    `among`, `points` and `naive` read the rows of `ledger.credited`.
    """

    name: str
    title: str
    question: str
    role: Literal["shooter", "passer", "defender"]
    among: PerShot | None = None
    counts: str
    """What the rating is per 100 of."""
    points: PerShot
    naive: PerShot
    naive_title: str
    lower_is_better: bool = False
    subjects: tuple[str, ...] = SUBJECTS

    @property
    def side(self) -> str:
        return "defence" if self.role == "defender" else "attack"


def _defence(
    place: str, words: str, among: PerShot | None, subjects: tuple[str, ...] = SUBJECTS
) -> tuple[Rating, Rating]:
    """Both allow for who shot, so leaving a poor shooter open is no fault."""
    counts = f"shots defended{words}"
    return (
        Rating(
            name=f"{place}conceded",
            title=f"Looks conceded{words}",
            question="What were the shots worth, given who took them and the fouls called?",
            role="defender",
            among=among,
            counts=counts,
            points=lambda s: s.worth,
            naive=lambda s: s.points_scored,
            naive_title="opponents' points per shot",
            lower_is_better=True,
            subjects=subjects,
        ),
        Rating(
            name=f"{place}taken_away",
            title=f"Points taken away{words}",
            question="How much less did the shots yield than they were worth?",
            role="defender",
            among=among,
            counts=counts,
            points=lambda s: s.worth - s.points_scored,
            naive=lambda s: s.field_goal,
            naive_title="opponents' field-goal percentage",
            subjects=subjects,
        ),
    )


_ALL = (
    Rating(
        name="selection",
        title="Shot selection",
        question="How much more were the shots worth, from that shooter, than playing on? "
        "Those who shoot only at the rim come out high.",
        role="shooter",
        counts="shots",
        points=lambda s: s.worth - s.waiting_points,
        naive=lambda s: s.points_scored,
        naive_title="points per shot",
    ),
    Rating(
        name="making",
        title="Shot making",
        question="How much more did the shots yield than a typical shooter gets from them?",
        role="shooter",
        counts="shots",
        points=lambda s: s.points_scored - s.whistle_points,
        naive=lambda s: s.field_goal,
        naive_title="field-goal percentage",
    ),
    Rating(
        name="flight_making",
        title="Shot making from flights",
        question="How much truer did the jump shots fly than a typical shooter's, in or not?",
        role="shooter",
        among=lambda s: s.tracked & s.flight_p_make.notna() & ~s.fouled_miss,
        counts="jump shots",
        points=aim_points,
        naive=lambda s: (s.field_goal - s.p_make) * s.points,
        naive_title="the same shots' outcomes",
    ),
    Rating(
        name="passing",
        title="Value created by passing",
        question="How much more were the shots straight off the pass worth than playing on?",
        role="passer",
        among=lambda s: s.tracked,
        counts="tracked team shots",
        points=lambda s: s.passed * (s.shooter_expected_points - s.waiting_points),
        naive=lambda s: s.assisted,
        naive_title="assists",
    ),
    # One player's mix of shots near and far says which position he plays, and little else.
    *_defence("", "", None, (TEAM,)),
    *_defence("rim_", " at the rim", lambda s: s.tracked & (s.shot_distance_ft < RIM_FT)),
    *_defence("outside_", " outside", lambda s: s.tracked & (s.shot_distance_ft >= RIM_FT)),
)
RATINGS = {rating.name: rating for rating in _ALL}
