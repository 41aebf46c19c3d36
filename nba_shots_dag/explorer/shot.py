"""One shot's page, and the data that it asks for."""

import io
from typing import Any

from flask import Blueprint, Response, g, render_template, request, send_file

from nba_shots_dag.answers import names
from nba_shots_dag.answers.clips import clip_list
from nba_shots_dag.answers.plays import SimilarPlays, similar_plays
from nba_shots_dag.answers.replay import replay
from nba_shots_dag.answers.shots import ShotId, competition_of, find_attempt, records
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.reports.court_svg import court_drawing

pages = Blueprint("shot", __name__, url_prefix="/shot/<path:shot>")

LISTED_PLAYS = 20
_COURT_MARGIN_FT = 2
_FILTERS = ("opponent", "team", "shooter", "outcome", "points")


@pages.get("")
def page(shot: str) -> str:
    attempt = find_attempt(g.warehouse, shot)
    if attempt["status"] != "ok":
        return render_template("untracked.html", shot=attempt)
    try:
        plays, why_none = records(_similar(shot).plays), "No other play passes these filters."
    except NbaShotsError as error:
        plays, why_none = [], str(error)
    chosen = (play for play in plays if play["shot"] == request.args.get("beside"))
    return render_template(
        "shot.html",
        shot=attempt,
        court=court_drawing(competition_of(attempt).court, _COURT_MARGIN_FT),
        plays=plays,
        why_none=why_none,
        beside=next(chosen, plays[0] if plays else None),
        filters=_filters(),
        teams=names.teams(g.warehouse),
    )


@pages.get("/replay.json")
def replay_frames(shot: str) -> dict[str, Any]:
    court = competition_of(find_attempt(g.warehouse, shot)).court
    return replay(g.warehouse, shot) | {"court": court_drawing(court, _COURT_MARGIN_FT)}


@pages.get("/attention.json")
def attention(shot: str) -> list[dict[str, Any]]:
    from nba_shots_dag.answers.explain import shot_attention

    return records(shot_attention(g.warehouse, shot))


@pages.get("/explain")
def explanation(shot: str) -> str:
    from nba_shots_dag.answers.explain import explain

    return explain(g.warehouse, shot).page


@pages.get("/clips.csv")
def clips(shot: str) -> Response:
    name = "plays-like-{}-{}.csv".format(*ShotId.parse(shot))
    listed = io.BytesIO(clip_list(_similar(shot).plays))
    return send_file(listed, "text/csv", as_attachment=True, download_name=name)


def _filters() -> dict[str, str]:
    return {name: value for name in _FILTERS if (value := request.args.get(name, "").strip())}


def _similar(shot: str) -> SimilarPlays:
    filters = _filters()
    return similar_plays(
        g.warehouse,
        shot,
        count=LISTED_PLAYS,
        opponent=filters.get("opponent"),
        team=filters.get("team"),
        shooter=filters.get("shooter"),
        made={"made": True, "missed": False}.get(filters.get("outcome", "")),
        points={"2": 2, "3": 3}.get(filters.get("points", "")),
    )
