"""The shot charts of a game, a player and a team."""

from typing import Any

from flask import Blueprint, g, render_template, request

from nba_shots_dag.answers import charts, names
from nba_shots_dag.answers.credit import ratings_of
from nba_shots_dag.answers.players import similar_players
from nba_shots_dag.answers.samples import FEW_PLAYER_SHOTS, FEW_TEAM_SHOTS
from nba_shots_dag.answers.seasons import seasons_where
from nba_shots_dag.answers.selection import select
from nba_shots_dag.answers.shots import records
from nba_shots_dag.errors import NbaShotsError, require_setting
from nba_shots_dag.explorer.address import asked_filters, paged
from nba_shots_dag.explorer.filter_form import filter_form
from nba_shots_dag.ratings.definitions import PLAYER, TEAM

pages = Blueprint("charts", __name__)

_SORTS = {
    "distance": "shot_distance_ft",
    "defender": "closest_defender_ft",
    "expected": "full_expected_points",
}


@pages.get("/game/<path:game_id>/shots")
def game(game_id: str) -> str:
    found = charts.find_game(g.warehouse, game_id)
    return render_template("game.html", game=found, **_chart(games=(found["game_id"],)))


@pages.get("/player/<int:player_id>")
def player(player_id: int) -> str:
    found = names.find_player(g.warehouse, player_id)
    context = _chart(shooter=player_id)
    context["seasons"] = seasons_where(g.warehouse, "shooter_id = $id", id=player_id)
    context["ratings"] = ratings_of(g.warehouse, context["season"], PLAYER, player_id)
    context["warnings"] += context["chart"].sample.warnings("this chart", FEW_PLAYER_SHOTS)
    return render_template("player.html", player=found, **context)


@pages.get("/player/<int:player_id>/similar")
def similar(player_id: int) -> str:
    """A part of his page. It compares the whole league, so the chart does not wait for it."""
    season = request.args.get("season")
    try:
        answer = similar_players(g.warehouse, player_id, season=season)
        neighbours, notes = records(answer.neighbours), answer.warnings
    except NbaShotsError as error:
        neighbours, notes = [], [str(error)]
    return render_template(
        "similar_players.html", neighbours=neighbours, notes=notes, season=season
    )


@pages.get("/team/<int:team_id>", defaults={"side": "attack"})
@pages.get("/team/<int:team_id>/<any(attack, defence):side>")
def team(team_id: int, side: str) -> str:
    found = names.find_team(g.warehouse, team_id)
    context = _chart(**{"team" if side == "attack" else "opponent": team_id})
    context["seasons"] = seasons_where(g.warehouse, "team_id = $id", id=team_id)
    context["ratings"] = ratings_of(g.warehouse, context["season"], TEAM, team_id, side)
    context["warnings"] += context["chart"].sample.warnings("this chart", FEW_TEAM_SHOTS)
    games = charts.list_games(g.warehouse, context["season"])
    games = [game for game in games if team_id in (game["home_id"], game["away_id"])]
    return render_template("team.html", team=found, side=side, games=games, **context)


def _chart(**fixed: Any) -> dict[str, Any]:
    """The shots that pass the `fixed` filters and those in the address, and a page of them."""
    selection = select(g.warehouse, asked_filters(show=None, **fixed))
    chart = charts.shot_chart(selection)
    attempts = chart.attempts
    page, last_page, listed = paged(len(attempts))
    sort = request.args.get("sort") or "when"
    return {
        "chart": chart,
        "listed": _sorted(attempts, sort)[listed],
        "sort": sort,
        "page": page,
        "last_page": last_page,
        "selection": selection,
        "season": selection.season,
        "warnings": selection.warnings,
        "form": filter_form(selection, {"show", *fixed}),
    }


def _sorted(attempts: list[dict[str, Any]], sort: str) -> list[dict[str, Any]]:
    """A minus turns the order round. Shots that the tracking did not measure come last."""
    name, sign = sort.removeprefix("-"), -1 if sort.startswith("-") else 1
    if name == "when":
        return attempts[::sign]
    require_setting(name in _SORTS, f"sort must be one of: when, {', '.join(_SORTS)}.")

    def rank(shot: dict[str, Any]) -> tuple[bool, float]:
        value = shot[_SORTS[name]]
        return value is None or shot["status"] != "ok" or bool(shot["doubts"]), sign * (value or 0)

    return sorted(attempts, key=rank)
