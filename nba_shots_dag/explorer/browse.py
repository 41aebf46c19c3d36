"""The pages that lead to a shot: the front page, search, and each game, player and team."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from nba_shots_dag.answers import charts, names
from nba_shots_dag.answers.credit import ratings_of
from nba_shots_dag.answers.players import similar_players
from nba_shots_dag.answers.samples import FEW_PLAYER_SHOTS, FEW_TEAM_SHOTS
from nba_shots_dag.answers.scout import scout
from nba_shots_dag.answers.seasons import choose_season, seasons_where
from nba_shots_dag.answers.shots import ShotId, records
from nba_shots_dag.basketball.season import Season
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.ratings.definitions import PLAYER, TEAM

pages = Blueprint("browse", __name__)


@pages.get("/")
def front() -> str:
    reports = {path.name: _report_title(path) for path in _reports()}
    seasons = charts.list_seasons(g.warehouse)
    if not seasons:
        return render_template("front.html", games=[], reports=reports)
    season = choose_season(seasons, request.args.get("season"), "any team")
    return render_template(
        "front.html",
        season=season,
        seasons=seasons,
        games=charts.list_games(g.warehouse, season),
        teams=charts.list_teams(g.warehouse, season),
        shooters=charts.list_shooters(g.warehouse, season),
        reports=reports,
    )


@pages.get("/search")
def search() -> ResponseReturnValue:
    typed = request.args.get("q", "").strip()
    with suppress(names.NotFoundError):
        return redirect(url_for(".game", game_id=charts.find_game(g.warehouse, typed)["game_id"]))
    if ":" in typed:
        return redirect(url_for("shot.page", shot=ShotId.parse(typed)))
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


@pages.get("/game/<path:game_id>")
def game(game_id: str) -> str:
    found = charts.find_game(g.warehouse, game_id)
    context = _chart("game_id", found["game_id"], Season.of(found))
    return render_template("game.html", game=found, **context)


@pages.get("/player/<int:player_id>")
def player(player_id: int) -> str:
    found = names.find_player(g.warehouse, player_id)
    context = _season_chart("shooter_id", found)
    context["ratings"] = ratings_of(g.warehouse, context["season"], PLAYER, player_id)
    try:
        similar = similar_players(g.warehouse, player_id, season=context["season"])
        context |= {"similar": similar, "neighbours": records(similar.neighbours)}
    except NbaShotsError as error:
        context |= {"similar": None, "why_none": str(error)}
    warnings = context["chart"].sample.warnings("this page", FEW_PLAYER_SHOTS)
    return render_template("player.html", player=found, warnings=warnings, **context)


@pages.get("/team/<int:team_id>", defaults={"side": "attack"})
@pages.get("/team/<int:team_id>/<any(attack, defence):side>")
def team(team_id: int, side: str) -> str:
    found = names.find_team(g.warehouse, team_id)
    context = _season_chart("team_id" if side == "attack" else "opponent_id", found)
    context["ratings"] = ratings_of(g.warehouse, context["season"], TEAM, team_id, side)
    games = charts.list_games(g.warehouse, context["season"])
    games = [game for game in games if team_id in (game["home_id"], game["away_id"])]
    warnings = context["chart"].sample.warnings("this page", FEW_TEAM_SHOTS)
    return render_template(
        "team.html", team=found, side=side, games=games, warnings=warnings, **context
    )


@pages.get("/team/<int:team_id>/scout")
def scouting_report(team_id: int) -> str:
    return scout(g.warehouse, team_id, season=request.args.get("season")).page


@pages.get("/reports/<name>")
def report(name: str) -> ResponseReturnValue:
    return send_from_directory(g.warehouse.home.reports, name, max_age=0)


def _season_chart(column: str, owner: names.Named) -> dict[str, Any]:
    """For the season in the address. Someone who never shot gets an empty chart of the latest."""
    seasons = seasons_where(g.warehouse, f"{column} = $id", id=owner.id)
    seasons = seasons or charts.list_seasons(g.warehouse)
    season = choose_season(seasons, request.args.get("season"), owner.name)
    return _chart(column, owner.id, season) | {"seasons": seasons}


def _chart(column: str, value: str | int, season: Season) -> dict[str, Any]:
    chart = charts.shot_chart(g.warehouse, column, value, season)
    return {"chart": chart, "attempts": records(chart.attempts), "season": season}


def _reports() -> list[Path]:
    """The pipeline's pages. Those of `explain` and `scout` are made afresh here, so never stale."""
    found = sorted(g.warehouse.home.reports.glob("*.html"))
    return [path for path in found if not path.name.startswith((".", "explain-", "scout-"))]


def _report_title(path: Path) -> str:
    return "Shot model" if path == g.warehouse.home.model_report else path.stem.replace("-", " ", 1)
