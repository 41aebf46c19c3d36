"""The pages that the command and the pipeline write too, served with a way back."""

import re
from pathlib import Path

from flask import Blueprint, abort, g, render_template, request, url_for

from nba_shots_dag.answers import scout
from nba_shots_dag.answers.explain import explain
from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.game import game_report
from nba_shots_dag.answers.selection import select
from nba_shots_dag.explorer.address import asked_filters, with_filters
from nba_shots_dag.explorer.filter_form import filter_form
from nba_shots_dag.reports.page import as_served

pages = Blueprint("reports", __name__)

_OWN_POLICY = re.compile('<meta http-equiv="Content-Security-Policy"[^>]*>')


@pages.get("/game/<path:game_id>")
def game(game_id: str) -> str:
    return as_served(game_report(g.warehouse, game_id).page)


@pages.get("/team/<int:team_id>/scout")
@pages.get("/scout/team/<int:team_id>")
def scout_team(team_id: int) -> str:
    page = scout.scout_team(g.warehouse, team_id, asked_filters()).page
    chart = url_for("charts.team", team_id=team_id)
    return _with_filters(page, chart, asked_filters(team=team_id), {"team"})


@pages.get("/scout/player/<int:player_id>")
def scout_player(player_id: int) -> str:
    page = scout.scout_player(g.warehouse, player_id, asked_filters()).page
    chart = url_for("charts.player", player_id=player_id)
    return _with_filters(
        page, chart, asked_filters(shooter=player_id), {"shooter", "handler", "screener"}
    )


@pages.get("/shot/<path:shot>/explain")
def explanation(shot: str) -> str:
    return as_served(explain(g.warehouse, shot, full="full" in request.args).page)


@pages.get("/reports/<name>")
def report(name: str) -> str:
    path = g.warehouse.home.reports / name
    if path not in stored_pages():
        abort(404)
    return as_served(path.read_text(encoding="utf-8"))


def stored_pages() -> list[Path]:
    return sorted(g.warehouse.home.reports.glob("[!.]*.html"))


def _with_filters(page: str, chart: str, filters: Filters, fixed: set[str]) -> str:
    """The report under the form of filters, whose script only the explorer's own policy allows."""
    form = filter_form(select(g.warehouse, filters), {"show", *fixed})
    bar = render_template("report_filters.html", form=form, chart=with_filters(chart))
    return _OWN_POLICY.sub("", as_served(page), count=1).replace("<main>", f"{bar}<main>", 1)
