"""One page on a team or a player, in which every count leads to exactly its clips."""

from collections import Counter
from dataclasses import replace
from typing import Any

from nba_shots_dag.answers import names
from nba_shots_dag.answers.filters import FILTERS, Filters
from nba_shots_dag.answers.samples import FEW_PLAYER_SHOTS, FEW_TEAM_SHOTS, Sample
from nba_shots_dag.answers.scout import player as of_player
from nba_shots_dag.answers.scout import team as of_team
from nba_shots_dag.answers.scout.lines import FEW_PLAYS
from nba_shots_dag.answers.scout.report import ScoutingReport, Side
from nba_shots_dag.answers.scout.sections import Scouting
from nba_shots_dag.answers.selection import Selection, select
from nba_shots_dag.errors import require_setting
from nba_shots_dag.reports.court_svg import court_drawing
from nba_shots_dag.reports.page import render_page
from nba_shots_dag.reports.text import counted
from nba_shots_dag.warehouse.reader import Warehouse

__all__ = ["ScoutingReport", "scout", "scout_player", "scout_team"]

_PICTURED_DEPTH_FT = 29
_NO_FILTERS = Filters()


def scout(
    warehouse: Warehouse,
    team: str | int,
    filters: Filters = _NO_FILTERS,
    *,
    season: str | None = None,
) -> ScoutingReport:
    """The report on the team or the player whom this name fits best. A tie goes to the team."""
    filters = replace(filters, season=season or filters.season)
    typed, teams = str(team), names.teams(warehouse)
    known = [*teams, *names.players(warehouse)]
    fitting = names.matching(typed, known) or [names.single(typed, known, "team or player")]
    report_on = scout_team if set(fitting) & set(teams) else scout_player
    return report_on(warehouse, team, filters)


def scout_team(
    warehouse: Warehouse, team: str | int, filters: Filters = _NO_FILTERS
) -> ScoutingReport:
    """What a team runs and concedes. `filters.opponent` is the other team at both ends."""
    found = names.find_team(warehouse, team)
    scouting = Scouting(select(warehouse, _about(found, filters, "team")))
    sides = [of_team.attack(scouting), of_team.defence(scouting)]
    return _report(scouting, found, "team", sides, FEW_TEAM_SHOTS)


def scout_player(
    warehouse: Warehouse, player: str | int, filters: Filters = _NO_FILTERS
) -> ScoutingReport:
    """Where and how a player scores, who feeds him, and what each coverage has cost."""
    found = names.find_player(warehouse, player)
    filters = _about(found, filters, "shooter", "handler", "screener")
    selection = select(warehouse, replace(filters, last=None))
    games = selection.games
    if filters.team or filters.opponent:  # The games are then theirs, and he may have missed some.
        his = select(warehouse, Filters(shooter=found.id), every_season=True).games
        games = [game for game in games if game in his]
    asked = replace(selection.asked, last=filters.last)
    scouting = Scouting(replace(selection, asked=asked, games=games[: filters.last]))
    sides = [of_player.scoring(scouting), of_player.guarding(scouting)]
    return _report(scouting, found, "shooter", sides, FEW_PLAYER_SHOTS)


def _about(subject: names.Named, filters: Filters, role: str, *other_roles: str) -> Filters:
    for name in (role, *other_roles):
        require_setting(
            getattr(filters, name) is None,
            f"{FILTERS[name].name} cannot be given, as this report is on {subject.name}. "
            "Narrow it with opponent, with or without.",
        )
    return _with(filters, role, subject.id)


def _with(filters: Filters, role: str, subject_id: int | None) -> Filters:
    changes: dict[str, Any] = {"show": None, role: subject_id}
    return replace(filters, **changes)


def _report(
    scouting: Scouting, subject: names.Named, role: str, sides: list[Side], few_shots: int
) -> ScoutingReport:
    selection, shots = scouting.selection, sides[0].shots
    assert selection.season
    assert shots
    sample = Sample(shots.own[{}].total("tracked"), len(shots.own[{}].games))
    warnings = [*selection.warnings, *_missing(selection, sides)]
    if any(side.sections for side in sides):
        warnings = [*sample.warnings("this report", few_shots), *warnings]
    selected = str(replace(selection, asked=_with(selection.asked, role, None)))
    report = ScoutingReport(
        subject, selection.season, sample, selected, _league(scouting.league), sides, warnings
    )
    context = {
        "report": report,
        "is_team": role == "team",
        "filters": selection.filters,
        "home": selection.warehouse.home.root,
        "court": court_drawing(selection.season.court, 0.5, _PICTURED_DEPTH_FT),
        "with_free_throws": any(game["logged"] for game in selection.games),
        "few_plays": FEW_PLAYS,
    }
    page = render_page("scout.html", context, **selection.warehouse.provenance.banners)
    return replace(report, page=page)


def _missing(selection: Selection, sides: list[Side]) -> list[str]:
    if not any(side.sections for side in sides):
        return ["No play passes these filters."]
    (held,) = selection.warehouse.rows(
        "SELECT EXISTS (FROM touches) AS touches, EXISTS (FROM shot_quality) AS model"
    )
    unlogged = sum(not game["logged"] for game in selection.games)
    missing = []
    if not held["touches"]:
        missing.append(
            "This home has no possessions, passes or actions yet, and no free throws. "
            "`nba-shots run DATA` adds them."
        )
    elif unlogged:
        missing.append(
            f"{counted(unlogged, 'game')} had no play-by-play, and so no possessions, free throws "
            "or points after actions."
        )
    if not held["model"]:
        missing.append("There is no shot model here yet, so there are no expected points.")
    return missing


def _league(league: Selection) -> str:
    """Names the teams that play in most of the games, if those are few."""
    rows = league.warehouse.rows(
        """SELECT game_id, abbreviation FROM games
        JOIN teams ON team_id IN (home_team_id, away_team_id) WHERE status = 'ok' ORDER BY ALL"""
    )
    held = {game["game_id"] for game in league.games}
    games = Counter(row["abbreviation"] for row in rows if row["game_id"] in held)
    words = f"both teams in the season's {counted(len(held), 'game')} loaded here"
    if conditions := league.phrases[:-2]:
        words += f" ({', '.join(conditions)})"
    typical = games.total() / max(len(games), 1)
    many = sorted(team for team, played in games.items() if played > 2 * typical)
    if not many:
        return f"{words}, {len(games)} teams in all"
    share = sum(games[team] for team in many) / games.total()
    return f"{words}, not of the whole league: {', '.join(many)} make up {share:.0%} of it"
