"""Where one team's possession ends and the other's begins, from a period's events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nba_shots_dag.basketball.events import Event

# After the free throws for these fouls, the team that shot them has the ball again.
_BALL_IS_KEPT = ("flagrant", "clear_path", "away_from_play", "transition_take")
# The free throw of an and-one can be logged a little after its basket.
_SAME_PLAY_S = 3.0


@dataclass
class Spell:
    """One team's turn with the ball. It takes the events since the turn before it ended."""

    team_id: int
    last: int
    """The place among the period's events of the one that ends it."""
    ended_by: str


def split_period(events: Sequence[Event], opponents: Mapping[int, int]) -> list[Spell]:
    """The period's possessions, which alternate and share out all its events.

    Empty if no event shows who had the ball.
    """
    spells: list[Spell] = []
    holder, previous = None, 0
    for place, team_id in _signs_of_the_ball(events, opponents):
        event = events[place]
        if holder not in (None, team_id):
            assert holder is not None
            if spells and spells[-1].last == previous and _goes_on(events[previous], event):
                spells.pop()
            elif event.kind in ("rebound", "jump_ball"):
                spells.append(Spell(holder, place, event.kind))
            else:
                spells.append(Spell(holder, place - 1, "unknown"))
        holder, previous = team_id, place
        if ended_by := _ending(events, place):
            spells.append(Spell(team_id, place, ended_by))
            holder = opponents[team_id]

    if holder is None:
        return []
    if spells and (events[spells[-1].last].logged_clock == 0 and spells[-1].last == previous):
        spells[-1].last = len(events) - 1
    else:
        spells.append(Spell(holder, len(events) - 1, "period_end"))
    return spells


def _signs_of_the_ball(
    events: Sequence[Event], opponents: Mapping[int, int]
) -> list[tuple[int, int]]:
    """The place of each event that shows who has the ball, and that team.

    Scorers give every miss a rebound, even where nobody could play the ball, and a tip can be lost
    with no turnover. So a team rebound or a tip counts only if that team makes the next play.
    """
    signs: list[tuple[int, int]] = []
    for place in reversed(range(len(events))):
        event = events[place]
        team_id = event.tipped_to_team_id if event.kind == "jump_ball" else event.team_id
        if team_id is None or team_id not in opponents or event.detail == "dead_ball":
            continue
        if event.kind == "jump_ball" or (event.kind == "rebound" and event.player_id is None):
            is_sign = signs[-1][1] == team_id if signs else event.logged_clock > 0
        elif event.kind == "free_throw":
            is_sign = event.detail != "technical"
        else:
            is_sign = event.kind in ("shot", "turnover", "rebound")
        if is_sign:
            signs.append((place, team_id))
    return signs[::-1]


def _ending(events: Sequence[Event], place: int) -> str | None:
    """How this event gives the ball away, if it does."""
    event = events[place]
    if event.kind == "turnover":
        return "steal" if event.detail == "stolen" else "turnover"
    if event.kind == "shot" and event.made:
        return "made_shot"
    if event.kind == "free_throw" and event.made and not event.free_throws_left:
        fouls = (
            e.detail
            for e in reversed(events[:place])
            if e.kind == "foul" and e.team_id != event.team_id and e.detail != "technical"
        )
        if event.detail not in _BALL_IS_KEPT and next(fouls, None) not in _BALL_IS_KEPT:
            return "free_throw"
    return None


def _goes_on(ending: Event, event: Event) -> bool:
    """Whether the team that seemed to give the ball away with `ending` still has it."""
    return (
        ending.team_id == event.team_id
        and event.kind == "free_throw"
        and ending.logged_clock - event.logged_clock <= _SAME_PLAY_S
    )
