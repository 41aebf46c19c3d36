"""The score that a game's shots deserved, and how the gap between the teams divides.

Let `shot` be the mean worth of an attempt in this game. Every attempt, trip to the line and
turnover uses up a possession, and every offensive rebound gives one back. A team's points are then
exactly the sum of

    shot_quality   worth of its attempts - shot x attempts
    shot_making    points from the field - worth of its attempts + second chances
    turnovers      - shot x turnovers
    rebounds       shot x offensive rebounds - second chances
    free_throws    free throws made - shot x trips
    possessions    shot x (attempts + trips + turnovers - offensive rebounds)

and a part of the gap is one team's less the other's. The last is small, as the teams take turns.

`second chances` is what the team got back from missing more than typical shooters would, at this
game's rate of offensive rebounds. Without it, a cold night would seem to deserve both the baskets
that were missed and the shots that came from their rebounds.

A team deserves its true score less its shot making. Free throws count as they fell.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

Row = Mapping[str, Any]


@dataclass(frozen=True)
class BoxScore:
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


def worth(shots: Iterable[Row]) -> float | None:
    """What typical shooters would score from the field. None unless every attempt is valued."""
    worths = [shot["expected_field_points"] for shot in shots if not shot["fouled_miss"]]
    return None if None in worths else sum(worths)


def box_score(shots: Sequence[Row], events: Sequence[Row], points: int | None) -> BoxScore:
    """From a team's own shots and events, and its final score."""
    attempts = [shot for shot in shots if not shot["fouled_miss"]]
    baskets = [shot["points"] for shot in attempts if shot["made"]]
    field = len(attempts), len(baskets), sum(baskets), worth(shots)
    if not events:
        return BoxScore(*field, points)
    throws = [event for event in events if event["kind"] == "free_throw"]
    last_throws = sum(not each["detail"] and each["free_throws_left"] == 0 for each in throws)
    rebounds = [event for event in events if event["offensive_rebound"]]
    throws_made = sum(bool(throw["made"]) for throw in throws)
    return BoxScore(
        *field,
        points=sum(baskets) + throws_made if points is None else points,
        free_throws=len(throws),
        free_throws_made=throws_made,
        trips=last_throws - sum(bool(shot["fouled"]) for shot in attempts),
        turnovers=sum(event["kind"] == "turnover" for event in events),
        offensive_rebounds=len(rebounds),
        team_rebounds=sum(rebound["player_id"] is None for rebound in rebounds),
    )


@dataclass(frozen=True)
class Prices:
    """What things were worth in one game, over both teams."""

    shot: float
    """An attempt: as the model has it, or else as it was scored."""
    miss: float
    """A miss, through the chance of its rebound. 0 without play-by-play."""
    is_valued: bool

    @classmethod
    def of(cls, teams: Sequence[BoxScore]) -> Self:
        worths = [t.expected_field_points for t in teams if t.expected_field_points is not None]
        is_valued = len(worths) == len(teams)
        total = sum(worths if is_valued else (team.field_points for team in teams))
        shot = total / max(sum(team.attempts for team in teams), 1)
        rebounds = sum(team.offensive_rebounds or 0 for team in teams)
        misses = sum(team.attempts - team.made for team in teams)
        return cls(shot, shot * rebounds / max(misses, rebounds, 1), is_valued)

    def making(self, shots: Iterable[Row]) -> float:
        """The points by which these shots beat typical shooters', net of second chances."""
        return sum((made - p_make) * stake for made, p_make, stake in self._bets(shots))

    def making_sd(self, shots: Iterable[Row]) -> float:
        """How far luck alone moves `making`, if each shot falls independently."""
        return math.sqrt(sum(p * (1 - p) * stake**2 for _, p, stake in self._bets(shots)))

    def parts(self, team: BoxScore, shots: Sequence[Row]) -> dict[str, float]:
        """The parts of a team's score, which add up to it.

        Without a model, `shooting` stands for both quality and making. Without play-by-play,
        `attempts` stands for all else. `unlogged` is what the logged plays miss of the final score.
        """
        if self.is_valued:
            quality = (team.expected_field_points or 0) - self.shot * team.attempts
            parts = {"shot_quality": quality, "shot_making": self.making(shots)}
        else:
            parts = {"shooting": team.field_points - self.shot * team.attempts}
        second_chances = sum(parts.values()) - (team.field_points - self.shot * team.attempts)
        counts = team.trips, team.turnovers, team.offensive_rebounds, team.free_throws_made
        trips, turnovers, rebounds, throws_made = (count or 0 for count in counts)
        if team.trips is None:
            parts["attempts"] = self.shot * team.attempts
        else:
            parts["turnovers"] = -self.shot * turnovers
            parts["rebounds"] = self.shot * rebounds - second_chances
            parts["free_throws"] = throws_made - self.shot * trips
            parts["possessions"] = self.shot * (team.attempts + trips + turnovers - rebounds)
        return parts | {"unlogged": team.score - team.field_points - throws_made}

    def _bets(self, shots: Iterable[Row]) -> list[tuple[bool, float, float]]:
        """Each attempt's outcome, its chance, and what a make is worth over a miss."""
        return [
            (s["made"], s["expected_field_points"] / s["points"], s["points"] - self.miss)
            for s in shots
            if not s["fouled_miss"]
        ]


def gap_between(own: Mapping[str, float], other: Mapping[str, float]) -> dict[str, float]:
    """One team's parts less the other's. `unlogged` is left out where it is level, as is usual."""
    gap = {part: own.get(part, 0) - other.get(part, 0) for part in {**own, **other}}
    return {part: points for part, points in gap.items() if points or part != "unlogged"}


def in_tenths(parts: Mapping[str, float]) -> dict[str, float]:
    """Rounded so that they still add up: those nearest to the next tenth go up."""
    tenths = {name: math.floor(10 * points) for name, points in parts.items()}
    lacking = round(10 * sum(parts.values())) - sum(tenths.values())
    for name in sorted(parts, key=lambda name: tenths[name] - 10 * parts[name])[:lacking]:
        tenths[name] += 1
    return {name: count / 10 for name, count in tenths.items()}
