"""The one set of filters, as a user gives them.

Each is declared once, here. Its command-line option, its place in an address, its SQL and its
words all follow from that. This module loads with the command, so it imports nothing heavy.
"""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Self
from urllib.parse import urlencode

from nba_shots_dag.answers.filter_declaration import Filter, Grain
from nba_shots_dag.errors import SettingsError

Name = str | int

# Each choice, and the words for it.
POINTS = {2: "twos", 3: "threes"}
OUTCOMES = {"made": "made", "missed": "missed", "blocked": "blocked", "fouled": "fouled"}
STYLES = {
    "catch_and_shoot": "catch-and-shoot", "pull_up": "pull-up", "held": "held without a dribble",
    "close": "inside 10 ft",
}  # fmt: skip
ZONES = {
    "in the paint": "in the paint", "restricted area": "in the restricted area",
    "paint": "in the paint outside the restricted area", "mid-range": "from mid-range",
    "corner three": "from the corner", "above the break": "from above the break",
    "heave": "heaves", "unknown": "from an unknown spot",
}  # fmt: skip
ACTIONS = {
    "ball_screen": "ball screen", "hand_off": "hand-off", "drive": "drive", "post_up": "post-up",
    "isolation": "isolation",
}  # fmt: skip
COVERAGES = {"over": "went over", "under": "went under", "switch": "switched", "trap": "trapped"}
ENDINGS = {
    "made_shot": "a basket", "free_throw": "a free throw", "rebound": "a defensive rebound",
    "turnover": "a turnover", "steal": "a steal",
}  # fmt: skip
GAINS = {"rebound": "an offensive rebound", "free_throw": "free throws"}
GRAINS = {"shots": "shots", "actions": "actions", "possessions": "possessions"}

# Of `events`: scorers balance their books with team rebounds between free throws and at the buzzer.
IN_PLAY = "detail IS DISTINCT FROM 'dead_ball' AND (player_id IS NOT NULL OR logged_clock >= 1)"


@dataclass(frozen=True)
class Filters:
    """A description of plays. A play must pass every filter that is set."""

    # fmt: off
    show: Annotated[Grain | None, Filter(
        "show", "choice", "any", "", "", "What to list. By default, shots.", GRAINS,
    )] = None
    team: Annotated[Name | None, Filter(
        "team", "team", "any", "team_id = {}", "{} on offence", "The team with the ball.",
    )] = None
    opponent: Annotated[Name | None, Filter(
        "opponent", "team", "any", "opponent_id = {}", "against {}", "The defending team.",
    )] = None
    shooter: Annotated[Name | None, Filter(
        "shooter", "player", "shots", "shooter_id = {}", "shot by {}", "Who shot.",
    )] = None
    handler: Annotated[Name | None, Filter(
        "handler", "player", "actions", "player_id = {}", "run by {}",
        "Who had the ball in the action.",
    )] = None
    passer: Annotated[Name | None, Filter(
        "passer", "player", "shots", "passer_id = {}", "passed by {}", "Who passed to the shooter.",
    )] = None
    screener: Annotated[Name | None, Filter(
        "screener", "player", "actions", "partner_id = {}", "set by {}",
        "Who set the screen or gave the hand-off.",
    )] = None
    defender: Annotated[Name | None, Filter(
        "defender", "player", "shots", "defender_id = {}", "guarded by {}",
        "The defender nearest to the shot. In a list of actions, the handler's defender.",
    )] = None
    screener_defender: Annotated[Name | None, Filter(
        "screener-defender", "player", "actions", "partner_defender_id = {}",
        "the screener guarded by {}", "Who guarded the screener.",
    )] = None
    style: Annotated[str | None, Filter(
        "style", "choice", "shots", "style = {}", "{}",
        "The kind of shot, by the tracking. All but close are from 10 ft or more.", STYLES,
    )] = None
    off_the_pass: Annotated[bool | None, Filter(
        "off-the-pass", "flag", "shots", "off_the_pass = {}", "{}straight off the pass",
        "Shots within 2 seconds of catching a pass.",
    )] = None
    called: Annotated[str | None, Filter(
        "called", "text", "shots",
        "contains(regexp_replace(lower(action_type), '[- ]', '', 'g'), "
        "regexp_replace(lower({}), '[- ]', '', 'g'))",
        'called "{}" by the scorer', 'Part of the scorer\'s name for the shot, such as "dunk".',
    )] = None
    points: Annotated[int | None, Filter(
        "points", "choice", "shots", "points = {}", "{}", "Twos or threes.", POINTS,
    )] = None
    zone: Annotated[str | None, Filter(
        "zone", "choice", "shots", "{} IN (zone, area)", "{}", "Where the shot came from.", ZONES,
    )] = None
    outcome: Annotated[str | None, Filter(
        "outcome", "choice", "shots", "{} IN outcomes", "{}",
        "How the shot ended. A miss that drew a foul is fouled, not missed.", OUTCOMES,
    )] = None
    action: Annotated[str | None, Filter(
        "action", "choice", "actions", "kind = {}", "{}",
        "The action, or one that the shooter ran or screened for just before his shot.", ACTIONS,
    )] = None
    coverage: Annotated[str | None, Filter(
        "coverage", "choice", "actions", "coverage = {}", "the defence {}",
        "How the ball screen was guarded.", COVERAGES,
    )] = None
    ended_by: Annotated[str | None, Filter(
        "ended-by", "choice", "possessions", "{} IN (ended_by, ending)", "ended by {}",
        "How the possession ended. Turnovers include steals.", ENDINGS,
    )] = None
    had: Annotated[str | None, Filter(
        "had", "choice", "possessions",
        "(game_id, possession_id, team_id) IN (SELECT game_id, possession_id, team_id FROM events "
        f"WHERE kind = {{}} AND {IN_PLAY})",
        "with {}", "What the team with the ball got in the possession.", GAINS,
    )] = None
    transition: Annotated[bool | None, Filter(
        "transition", "flag", "possessions", "transition = {}", "{}in transition",
        "Possessions that ran on to a shot, foul or turnover within 7 seconds.",
    )] = None
    clutch: Annotated[bool | None, Filter(
        "clutch", "flag", "possessions", "clutch = {}", "{}in the clutch",
        "Possessions begun within 5 points, in the last 5 minutes or in overtime.",
    )] = None
    with_players: Annotated[tuple[Name, ...], Filter(
        "with", "player", "possessions", "{} IN on_floor", "with {}",
        "A player on the floor, for either team. Repeat it for more.", many=True,
    )] = ()
    without_players: Annotated[tuple[Name, ...], Filter(
        "without", "player", "possessions", "{} NOT IN on_floor", "without {}",
        "A player off the floor. Repeat it for more.", many=True,
    )] = ()
    season: Annotated[str | None, Filter(
        "season", "text", "games", "", "", 'One season, such as 2015-16 or "2015-16 playoffs".',
    )] = None
    last: Annotated[int | None, Filter(
        "last", "number", "games", "", "",
        "The last N games of the team or opponent, or else of the player.",
    )] = None
    from_date: Annotated[date | None, Filter(
        "from", "date", "games", "game_date >= {}", "from {}", "Games on or after this day.",
    )] = None
    to_date: Annotated[date | None, Filter(
        "to", "date", "games", "game_date <= {}", "up to {}", "Games on or before this day.",
    )] = None
    games: Annotated[tuple[str, ...], Filter(
        "game", "text", "games", "", "", "A game's id. Repeat it for more.", many=True,
    )] = ()
    # fmt: on

    def __post_init__(self) -> None:
        for attribute, declared in FILTERS.items():
            given = getattr(self, attribute)
            each = given if isinstance(given, list | tuple) else [given]
            values = tuple(dict.fromkeys(declared.read(v) for v in each if not _is_blank(v)))
            if len(values) > 1 and not declared.many:
                raise SettingsError(f"{declared.name} is given {len(values)} times; give it once.")
            value = values if declared.many else next(iter(values), None)
            object.__setattr__(self, attribute, value)
        if self.from_date and self.to_date and self.from_date > self.to_date:
            raise SettingsError(f"from is {self.from_date}, which is after to; swap them.")

    @classmethod
    def from_query(cls, query: Iterable[tuple[str, str]]) -> Self:
        """From the names and values of an address. Blanks and other names are passed over."""
        pairs = list(query)
        given: dict[str, Any] = {
            attribute: [value for name, value in pairs if name == declared.name]
            for attribute, declared in FILTERS.items()
        }
        return cls(**given)

    def given(self) -> Iterator[tuple[Filter, Any]]:
        """Each filter that is set, once for each of its values."""
        for attribute, declared in FILTERS.items():
            value = getattr(self, attribute)
            for each in value if declared.many else [value]:
                if each is not None:
                    yield declared, each

    @property
    def query(self) -> str:
        """What follows the ? of an address."""
        return urlencode([(f.name, int(v) if f.kind == "flag" else v) for f, v in self.given()])

    @property
    def command(self) -> str:
        """The command that lists these clips, quoted for a POSIX shell."""
        words = ["nba-shots", "clips"]
        for declared, value in self.given():
            if declared.kind == "flag":
                words.append(f"--{'' if value else 'no-'}{declared.name}")
            else:
                words += [f"--{declared.name}", str(value)]
        return shlex.join(words)


def _is_blank(value: Any) -> bool:
    return value is None or not str(value).strip()


# By the attribute of `Filters` that holds each.
FILTERS: dict[str, Filter] = {
    attribute: hint.__metadata__[0] for attribute, hint in Filters.__annotations__.items()
}
