"""A player's shots, and what he does with the ball and as a screener."""

from dataclasses import replace
from typing import Any

from nba_shots_dag.answers.filters import FILTERS
from nba_shots_dag.answers.scout import sections
from nba_shots_dag.answers.scout.lines import Line, Plays, Section
from nba_shots_dag.answers.scout.report import Side
from nba_shots_dag.answers.scout.sections import SCREENS, SQUARES, Scouting

_TEAM_MATES = 4


def scoring(scouting: Scouting) -> Side:
    shots = scouting.plays("shots", SQUARES, ("off_the_pass", "passer"))
    seen = shots.base({"off_the_pass": True}, {"off_the_pass": False})
    ways = [
        shots.line("Off a feed", {"off_the_pass": True}, seen),
        shots.line("On his own", {"off_the_pass": False}, seen),
    ]
    jumpers = sections.jump_shots("His jump shots", shots)
    tables = [
        sections.totals("His shots", shots),
        sections.zones("Where he shoots", shots),
        jumpers,
        sections.of_shots("creation", "How he gets his shots", shots, ways, "of tracked shots"),
        _passes(scouting, "fed_by", "Who feeds him", shots, "passer"),
    ]
    asked = scouting.selection.asked
    if asked.passer is None:
        fed = scouting.plays(
            "shots", ("off_the_pass", "shooter"), shooter=None, passer=asked.shooter
        )
        feeds = _passes(scouting, "feeds", "Whom he feeds", fed, "shooter")
        tables.append(replace(feeds, tracked_share=jumpers.tracked_share))
    return Side("scoring", "How he scores", tables, shots)


def guarding(scouting: Scouting) -> Side:
    asked = scouting.selection.asked
    him = asked.shooter
    possessions = scouting.plays("possessions", narrowed=f"WHERE {him} IN attackers", shooter=None)
    tracked = possessions.tracked(compared=False)
    tracked_share = possessions.own[{}].mean("tracked") or scouting.selection.tracked_share
    handled = scouting.plays("actions", ("action", "screener"), shooter=None, handler=him)
    screened = scouting.plays("actions", shooter=None, screener=him)

    run = sections.action_lines(handled, tracked)
    run.append(screened.line("Ball screens he sets", SCREENS, tracked))
    screeners = scouting.people(
        handled,
        handled.own.commonest(("screener",), _TEAM_MATES, **SCREENS),
        "screener",
        handled.base(SCREENS, compared=False),
    )
    tables = [
        Section(
            "actions", "What he runs", "Times", run, tracked_share, "per 100 possessions", True
        ),
        sections.coverages("Coverages when he has the ball", handled, tracked_share),
        Section(
            "coverage_shots",
            "His own shots off those screens",
            "Shots",
            _shots_off_screens(scouting, handled),
            tracked_share,
            "of those screens",
        ),
        Section("screeners", "Who screens for him", "Screens", screeners, tracked_share, "of them"),
        replace(
            sections.coverages("Coverages when he screens", screened, tracked_share),
            name="screens_set",
            when="when he screens",
        ),
    ]
    return Side("guarding", "How he is guarded", tables)


def _passes(scouting: Scouting, name: str, title: str, shots: Plays, role: str) -> Section:
    """Only shots straight off the pass, or the inbounder would feed every pull-up."""
    keys = shots.own.commonest((role,), _TEAM_MATES, off_the_pass=True)
    lines = scouting.people(shots, keys, role, shots.base({"off_the_pass": True}, compared=False))
    return sections.of_shots(name, title, shots, lines, "of such shots")


def _shots_off_screens(scouting: Scouting, handled: Plays) -> list[Line]:
    selection = scouting.selection
    aside = dict.fromkeys(name for name, declared in FILTERS.items() if declared.of == "shots")
    used: dict[str, Any] = {"handler": selection.asked.shooter, **SCREENS}
    actions = selection.sql("actions", with_shots=True, **aside, **used)
    screens = f"""JOIN (SELECT DISTINCT game_id, event_id, coverage FROM {actions})
        USING (game_id, event_id)"""
    shots = scouting.plays("shots", ("coverage",), narrowed=screens)
    shots = replace(shots, filters=replace(shots.filters, **used))
    return [
        shots.line(
            kind,
            {"coverage": coverage},
            handled.base(key, compared=False),
            judged=coverage not in sections.WEAK,
        )
        for coverage, kind in sections.COVERAGES.items()
        if handled.own[key := SCREENS | {"coverage": coverage}].games
    ]
