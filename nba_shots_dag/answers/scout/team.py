"""A team's attack and its defence, side by side."""

from dataclasses import replace
from typing import Any

from nba_shots_dag.answers.scout import sections
from nba_shots_dag.answers.scout.lines import FEW_PLAYS, Plays, Section
from nba_shots_dag.answers.scout.report import Side
from nba_shots_dag.answers.scout.sections import SCREENS, SQUARES, Scouting

_SHOOTERS, _DEFENDERS = 6, 5
_PER_100 = "per 100 possessions"


def attack(scouting: Scouting) -> Side:
    possessions = scouting.plays("possessions")
    actions = scouting.plays("actions", ("action", "handler"), ("action", "screener"))
    shots = scouting.plays("shots", SQUARES, ("shooter",), ("style", "points", "shooter"))
    tracked_share = scouting.selection.tracked_share
    tracked = possessions.tracked()

    run = sections.action_lines(actions, tracked)
    for line in run:
        if line.judged:
            scouting.lead(actions, line, "handler")
    for key in actions.own.commonest(("screener",), 1, **SCREENS):
        run[0].leaders.append(
            actions.line(f"set by {scouting.short_names[key['screener']]}", key, None)
        )
    jump_shots = sections.jump_shots("Their jump shots", shots)
    for line in jump_shots.lines:
        if line.key["points"] == 3:
            scouting.lead(shots, line, "shooter")
    shooters = scouting.people(
        shots, shots.own.commonest(("shooter",), _SHOOTERS), "shooter", shots.base(compared=False)
    )
    tables = [
        _possessions(possessions, tracked_share),
        Section("actions", "What they run", "Times", run, tracked_share, _PER_100, per_100=True),
        sections.coverages("How their ball screens are guarded", actions, tracked_share),
        sections.totals("Their shots", shots),
        sections.zones("Where they shoot", shots),
        jump_shots,
        sections.of_shots("shooters", "Who shoots", shots, shooters, "of shots", False),
    ]
    return Side("attack", "Their offence", tables, shots)


def defence(scouting: Scouting) -> Side:
    asked = scouting.selection.asked
    swapped: dict[str, Any] = {"team": asked.opponent, "opponent": asked.team}
    by_defender = [
        ("action", role, *more)
        for role in ("defender", "screener_defender")
        for more in ((), ("coverage",))
    ]
    possessions = scouting.plays("possessions", **swapped)
    actions = scouting.plays("actions", *by_defender, **swapped)
    shots = scouting.plays("shots", SQUARES, **swapped)
    selection = replace(scouting.selection, asked=replace(asked, **swapped))
    tracked_share = selection.tracked_share

    faced = sections.action_lines(actions, possessions.tracked())
    habits = [
        actions.line(
            f"{scouting.short_names[key[role]]} {verb}",
            key | {"coverage": coverage},
            actions.base(key),
        )
        for role, coverage, verb in (
            ("defender", "under", "went under"),
            ("screener_defender", "switch", "took the ball"),
        )
        for key in actions.own.commonest((role,), _DEFENDERS, **SCREENS)
        if actions.own[key].total() >= FEW_PLAYS
    ]
    tables = [
        _possessions(possessions, tracked_share),
        Section("actions", "What they face", "Times", faced, tracked_share, _PER_100, per_100=True),
        sections.coverages("How they guard ball screens", actions, tracked_share),
        sections.totals("Shots conceded", shots),
        sections.zones("Where they concede shots", shots),
        sections.jump_shots("Jump shots conceded", shots),
        Section(
            "defenders",
            "Their most screened defenders",
            "Screens",
            habits,
            tracked_share,
            "of the screens he defends",
        ),
    ]
    return Side("defence", "Their defence", tables, shots)


def _possessions(possessions: Plays, tracked_share: float | None) -> Section:
    every = possessions.base()
    lines = [
        possessions.line("All possessions", {}, None),
        possessions.line("Transition", {"transition": True}, every),
        possessions.line("Turnovers", {"ended_by": "turnover"}, every, has_points=False),
    ]
    if possessions.filters.had is None:
        lines.append(possessions.line("With an offensive rebound", {"had": "rebound"}, every))
    return Section(
        "possessions",
        "Possessions",
        "Times",
        lines,
        tracked_share,
        "of possessions",
        only_tracked=False,
    )
