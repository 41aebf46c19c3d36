"""The rules that differ from one league to another. They travel with each game."""

from dataclasses import dataclass

from nba_shots_dag.basketball.court import Court

# Figures of players and teams never pool two values of these columns.
SEASON_KEY = ("competition", "season", "playoffs")


@dataclass(frozen=True)
class Competition:
    name: str
    court: Court
    periods: int
    period_s: float
    overtime_s: float
    shot_clock_s: float
    foul_reset_s: float = 14.0
    """The least that the shot clock shows after a defensive foul."""

    def length_of(self, period: int) -> float:
        """Seconds in a period, counted from 1."""
        return self.period_s if period <= self.periods else self.overtime_s

    def name_of(self, period: int) -> str:
        """Such as Q4, H2 or OT1."""
        if period > self.periods:
            return f"OT{period - self.periods}"
        return {4: "Q", 2: "H"}.get(self.periods, "P") + str(period)


NBA = Competition(
    "NBA",
    Court(
        length_ft=94.0,
        width_ft=50.0,
        basket_from_baseline_ft=5.25,
        backboard_from_baseline_ft=4.0,
        restricted_area_radius_ft=4.0,
        lane_width_ft=16.0,
        free_throw_line_from_baseline_ft=19.0,
        free_throw_circle_radius_ft=6.0,
        three_point_radius_ft=23.75,
        corner_three_ft=22.0,
    ),
    periods=4,
    period_s=720.0,
    overtime_s=300.0,
    shot_clock_s=24.0,
)

COMPETITIONS = {competition.name: competition for competition in (NBA,)}
