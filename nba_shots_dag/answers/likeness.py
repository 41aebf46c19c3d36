"""How good a match one play is for another: by the network's distance, and by what a coach sees."""

from collections.abc import Iterator
from typing import NamedTuple

from nba_shots_dag.answers.shots import Shot

CLOSE, FAIR, POOR = "close", "fair", "poor"
# As shares of the distance between two plays taken at random. On real games a play's nearest lies
# at about 0.25, and for only one play in a hundred beyond 0.45.
_CLOSE_UP_TO, _FAIR_UP_TO = 0.4, 0.55
_MOST_DIFFERENCES = 2
_OTHER_ANGLE_FT, _OTHER_CHANCE = 10.0, 0.1


class Likeness(NamedTuple):
    match: str
    likeness: str
    """The match in words, with the ways in which the play differs."""


def likeness(play: Shot, asked: Shot, remoteness: float) -> Likeness:
    """`remoteness` is their embeddings' distance, as a share of that between any two plays."""
    differences = list(_differences(play, asked))
    is_elsewhere = abs(_further_out_ft(play, asked)) > 2 * _same_range_ft(asked)
    if is_elsewhere or remoteness > _FAIR_UP_TO or len(differences) > _MOST_DIFFERENCES:
        match = POOR
    elif differences or remoteness > _CLOSE_UP_TO:
        match = FAIR
    else:
        return Likeness(CLOSE, "Close match")
    how = ", ".join(differences) or "the players stand or move differently"
    return Likeness(match, f"{match.capitalize()} match: {how}")


def _differences(play: Shot, asked: Shot) -> Iterator[str]:
    further_ft = _further_out_ft(play, asked)
    moved = complex(play["x_ft"] - asked["x_ft"], abs(play["y_ft"]) - abs(asked["y_ft"]))
    if abs(further_ft) > _same_range_ft(asked):
        yield f"{abs(further_ft):.0f} ft {'further out' if further_ft > 0 else 'closer in'}"
    elif abs(moved) > _OTHER_ANGLE_FT:
        yield "from another angle"
    if play["points"] != asked["points"]:
        yield "a three" if play["points"] == 3 else "a two"
    room_ft = play["closest_defender_ft"] - asked["closest_defender_ft"]
    if abs(room_ft) > max(2, 0.4 * asked["closest_defender_ft"]):
        yield f"{abs(room_ft):.0f} ft {'more' if room_ft > 0 else 'less'} room"
    dribbles = play["dribbles"], asked["dribbles"]
    if None not in dribbles and min(dribbles) == 0 < max(dribbles):
        yield "off the dribble" if play["dribbles"] else "without a dribble"
    if abs(play["p_make"] - asked["p_make"]) > _OTHER_CHANCE:
        yield f"a {'better' if play['p_make'] > asked['p_make'] else 'worse'} look"


def _further_out_ft(play: Shot, asked: Shot) -> float:
    return play["shot_distance_ft"] - asked["shot_distance_ft"]


def _same_range_ft(asked: Shot) -> float:
    return max(3, 0.15 * asked["shot_distance_ft"])
