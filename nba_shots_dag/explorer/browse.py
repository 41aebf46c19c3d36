"""The pages that lead to all others: the front page and search."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from nba_shots_dag.answers import charts, names
from nba_shots_dag.answers.games import find_game_id, games_described
from nba_shots_dag.answers.seasons import choose_season
from nba_shots_dag.answers.shots import ShotId
from nba_shots_dag.explorer.reports import stored_pages

pages = Blueprint("browse", __name__)


@pages.get("/")
def front() -> str:
    reports = _reports()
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
    addresses = {
        each: url_for("charts.team", team_id=each.id) for each in names.teams(g.warehouse)
    } | {each: url_for("charts.player", player_id=each.id) for each in names.players(g.warehouse)}
    links = [(each.name, addresses[each]) for each in names.matching(typed, list(addresses))]
    links = links or _games(typed)
    if len(links) == 1:
        return redirect(links[0][1])
    if not links and ":" in typed:
        return redirect(url_for("replays.shot", shot=ShotId.parse(typed)))
    alike = [(each.name, addresses[each]) for each in names.resembling(typed, list(addresses))]
    return render_template("search.html", typed=typed, found=bool(links), links=links or alike)


def _games(typed: str) -> list[tuple[str, str]]:
    """The name and address of the game with this id, or of each with these teams or this date."""
    try:
        found = {find_game_id(g.warehouse, typed): ""}
    except names.NotFoundError:
        described = games_described(g.warehouse, typed) if typed else []
        found = {game["game_id"]: f"{game['teams']}, {game['date']}" for game in described}
    return [(name, url_for("reports.game", game_id=game_id)) for game_id, name in found.items()]


def _reports() -> dict[str, str]:
    """The titles of the pipeline's pages. Those of the command are made afresh here instead."""
    return {
        path.name: "Shot model"
        if path == g.warehouse.home.model_report
        else path.stem.replace("-", " ", 1)
        for path in stored_pages()
        if not path.name.startswith(("explain-", "scout-", "game-"))
    }
