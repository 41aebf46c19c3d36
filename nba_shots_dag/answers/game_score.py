"""The score that a game's shots deserved, and how the gap between the teams divides.

A team deserves what typical shooters would have scored from its field-goal attempts, and the free
throws that it really made. So true less deserved is shot making, and nothing else.

Let `usual` be the mean worth of an attempt in this game. Every attempt, trip to the line and
turnover uses up a possession, and every offensive rebound gives one back. A team's points are then

    shot_quality   worth of its attempts - usual x attempts
    shot_making    points from the field - worth of its attempts
    turnovers      - usual x turnovers
    rebounds       usual x offensive rebounds
    free_throws    free throws made - usual x trips
    possessions    usual x (attempts + trips + turnovers - offensive rebounds)

exactly, and a part of the gap is one team's less the other's. The last is small, as teams take
turns. Misses bring more chances to rebound, so a cold night flatters `rebounds` a little.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Row = Mapping[str, Any]
# The chance of each whole number.
Chances = dict[int, float]
RANGE = 0.8


@dataclass(frozen=True)
class Tally:
    """One team's counts. Those from `points` on are None without play-by-play."""

    attempts: int
    made: int
    field_points: int
    expected_field_points: float | None
    """None until every attempt has been valued."""
    points: int | None = None
    free_throws: int | None = None
    free_throws_made: int | None = None
    trips: int | None = None
    """To the line, in place of an attempt: not and-ones, technicals or flagrants."""
    turnovers: int | None = None
    offensive_rebounds: int | None = None
    team_rebounds: int | None = None
    """Those of `offensive_rebounds` that no player got, as when a miss is knocked out of play."""

    @property
    def score(self) -> int:
        """The true score, or without play-by-play the part of it that came from the field."""
        return self.field_points if self.points is None else self.points

    @property
    def deserved_points(self) -> float | None:
        if self.expected_field_points is None:
            return None
        return self.score - self.field_points + self.expected_field_points


def expected_from_the_field(shots: Iterable[Row]) -> float | None:
    worths = [shot["expected_field_points"] for shot in shots if not shot["fouled_miss"]]
    return None if None in worths else sum(worths)


def tally(shots: Sequence[Row], events: Sequence[Row], points: int | None) -> Tally:
    """From a team's own shots and events, and its final score."""
    attempts = [shot for shot in shots if not shot["fouled_miss"]]
    baskets = [shot["points"] for shot in attempts if shot["made"]]
    field = len(attempts), len(baskets), sum(baskets), expected_from_the_field(shots)
    if not events:
        return Tally(*field, points)
    throws = [event for event in events if event["kind"] == "free_throw"]
    last_throws = sum(not each["detail"] and each["free_throws_left"] == 0 for each in throws)
    rebounds = [
        event
        for event in events
        if event["kind"] == "rebound" and event["in_attack"] and event["detail"] != "dead_ball"
    ]
    throws_made = sum(bool(throw["made"]) for throw in throws)
    return Tally(
        *field,
        points=sum(baskets) + throws_made if points is None else points,
        free_throws=len(throws),
        free_throws_made=throws_made,
        trips=last_throws - sum(bool(shot["fouled"]) for shot in attempts),
        turnovers=sum(event["kind"] == "turnover" for event in events),
        offensive_rebounds=len(rebounds),
        team_rebounds=sum(rebound["player_id"] is None for rebound in rebounds),
    )


def divide_gap(own: Tally, other: Tally) -> dict[str, float]:
    """The parts of `own.score - other.score`, which add up to it.

    Without a model, `shooting` stands for both quality and making. Without play-by-play, `attempts`
    stands for all else. `unlogged` appears only if the logged plays miss the final score.
    """
    worths = [team.expected_field_points for team in (own, other)]
    known = [worth for worth in worths if worth is not None]
    is_valued = len(known) == len(worths)
    total = sum(known) if is_valued else own.field_points + other.field_points
    usual = total / max(own.attempts + other.attempts, 1)
    ours, theirs = (_parts(team, usual, is_valued) for team in (own, other))
    return {
        part: ours.get(part, 0) - theirs.get(part, 0)
        for part in ours | theirs
        if part != "unlogged" or ours[part] != theirs[part]
    }


def _parts(team: Tally, usual: float, is_valued: bool) -> dict[str, float]:
    worth = team.expected_field_points or 0
    parts = (
        {"shot_quality": worth - usual * team.attempts, "shot_making": team.field_points - worth}
        if is_valued
        else {"shooting": team.field_points - usual * team.attempts}
    )
    counts = team.trips, team.turnovers, team.offensive_rebounds, team.free_throws_made
    trips, turnovers, rebounds, throws_made = (count or 0 for count in counts)
    if team.trips is None:
        parts["attempts"] = usual * team.attempts
    else:
        parts["turnovers"] = -usual * turnovers
        parts["rebounds"] = usual * rebounds
        parts["free_throws"] = throws_made - usual * trips
        parts["possessions"] = usual * (team.attempts + trips + turnovers - rebounds)
    return parts | {"unlogged": team.score - team.field_points - throws_made}


def in_tenths(parts: Mapping[str, float]) -> dict[str, float]:
    """Rounded so that they still add up: those nearest to the next tenth go up."""
    tenths = {name: math.floor(10 * points) for name, points in parts.items()}
    lacking = round(10 * sum(parts.values())) - sum(tenths.values())
    for name in sorted(parts, key=lambda name: tenths[name] - 10 * parts[name])[:lacking]:
        tenths[name] += 1
    return {name: count / 10 for name, count in tenths.items()}


def score_chances(team: Tally, shots: Iterable[Row]) -> Chances:
    """Each score's chance if typical shooters took these attempts again, independently."""
    chances = {team.score - team.field_points: 1.0}
    for shot in shots:
        if not shot["fouled_miss"]:
            p_make = shot["expected_field_points"] / shot["points"]
            chances = _sum_of(chances, {0: 1 - p_make, shot["points"]: p_make})
    return chances


def margin_chances(own: Chances, other: Chances) -> Chances:
    return _sum_of(own, {-points: chance for points, chance in other.items()})


def win_chance(margins: Chances) -> float:
    """A tie counts as half a win."""
    return sum(chance for margin, chance in margins.items() if margin > 0) + margins.get(0, 0) / 2


def middle_range(chances: Chances, share: float = RANGE) -> tuple[int, int]:
    """The lowest and highest of the middle `share` of the outcomes."""
    total, reached = 0.0, {}
    for number in sorted(chances):
        total += chances[number]
        reached[number] = total
    low, high = (
        next(number for number, total in reached.items() if total >= level)
        for level in ((1 - share) / 2, (1 + share) / 2)
    )
    return low, high


def _sum_of(first: Chances, second: Chances) -> Chances:
    chances: Chances = defaultdict(float)
    for one, one_chance in first.items():
        for other, other_chance in second.items():
            chances[one + other] += one_chance * other_chance
    return dict(chances)
