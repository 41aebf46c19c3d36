"""The pages that lead to a shot: the front page, search, and each game, player and team."""

from pathlib import Path
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from nba_shots_dag.answers import charts, names
from nba_shots_dag.answers.players import similar_players
from nba_shots_dag.answers.samples import FEW_PLAYER_SHOTS, FEW_TEAM_SHOTS
from nba_shots_dag.answers.scout import SIDES, scout
from nba_shots_dag.answers.shots import ShotId, records
from nba_shots_dag.errors import NbaShotsError

pages = Blueprint("browse", __name__)


@pages.get("/")
def front() -> str:
    return render_template(
        "front.html",
        games=charts.list_games(g.warehouse),
        teams=charts.list_teams(g.warehouse),
        shooters=charts.list_shooters(g.warehouse),
        reports={path.name: _report_title(path) for path in _reports()},
    )


@pages.get("/search")
def search() -> ResponseReturnValue:
    typed = request.args.get("q", "").strip()
    if ":" in typed:
        return redirect(url_for("shot.page", shot=ShotId.parse(typed)))
    if any(typed.zfill(10) == game["game_id"] for game in charts.list_games(g.warehouse)):
        return redirect(url_for(".game", game_id=typed.zfill(10)))
    addresses = {each: url_for(".team", team_id=each.id) for each in names.teams(g.warehouse)}
    addresses |= {
        each: url_for(".player", player_id=each.id) for each in names.players(g.warehouse)
    }
    found = names.matching(typed, list(addresses))
    if len(found) == 1:
        return redirect(addresses[found[0]])
    offered = found or names.resembling(typed, list(addresses))
    links = [(each.name, addresses[each]) for each in offered]
    return render_template("search.html", typed=typed, found=bool(found), links=links)


@pages.get("/game/<game_id>")
def game(game_id: str) -> str:
    found = charts.find_game(g.warehouse, game_id)
    return render_template("game.html", game=found, **_chart("game_id", found["game_id"]))


@pages.get("/player/<int:player_id>")
def player(player_id: int) -> str:
    found = names.find_player(g.warehouse, player_id)
    context = _chart("shooter_id", player_id)
    context["scoring"] = charts.scoring_of(g.warehouse, player_id)
    try:
        similar = similar_players(g.warehouse, player_id)
        context |= {"similar": similar, "neighbours": records(similar.neighbours)}
    except NbaShotsError as error:
        context |= {"similar": None, "why_none": str(error)}
    warnings = context["chart"].sample.warnings("this page", FEW_PLAYER_SHOTS)
    return render_template("player.html", player=found, warnings=warnings, **context)


@pages.get("/team/<int:team_id>", defaults={"side": "attack"})
@pages.get("/team/<int:team_id>/<any(attack, defence):side>")
def team(team_id: int, side: str) -> str:
    found = names.find_team(g.warehouse, team_id)
    context = _chart(SIDES[side], team_id)
    context["scoring"] = charts.scoring_of(g.warehouse, team_id, side)
    games = [x for x in charts.list_games(g.warehouse) if team_id in (x["home_id"], x["away_id"])]
    warnings = context["chart"].sample.warnings("this page", FEW_TEAM_SHOTS)
    return render_template(
        "team.html", team=found, side=side, games=games, warnings=warnings, **context
    )


@pages.get("/team/<int:team_id>/scout")
def scouting_report(team_id: int) -> str:
    return scout(g.warehouse, team_id, replays_at="/shot/").page


@pages.get("/reports/<name>")
def report(name: str) -> ResponseReturnValue:
    return send_from_directory(g.warehouse.home.reports, name, max_age=0)


def _chart(column: str, value: str | int) -> dict[str, Any]:
    chart = charts.shot_chart(g.warehouse, column, value)
    return {"chart": chart, "attempts": records(chart.attempts)}


def _reports() -> list[Path]:
    """The pipeline's pages. Those of `explain` and `scout` are made afresh here, so never stale."""
    found = sorted(g.warehouse.home.reports.glob("*.html"))
    return [path for path in found if not path.name.startswith((".", "explain-", "scout-"))]


def _report_title(path: Path) -> str:
    return "Shot model" if path == g.warehouse.home.model_report else path.stem.replace("-", " ", 1)
