"""The pages that play a shot, an action, a possession or a list of clips, and their data."""

import io
from typing import Any

from flask import Blueprint, Response, g, render_template, request, send_file

from nba_shots_dag.answers.clip_rows import clip_rows
from nba_shots_dag.answers.clips import clip_list, clips_csv, find_clips
from nba_shots_dag.answers.explain import shot_attention
from nba_shots_dag.answers.filters import Filters, Grain
from nba_shots_dag.answers.games import find_game_id
from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.plays import SimilarPlays, similar_plays
from nba_shots_dag.answers.replay import replay, replay_action, replay_possession
from nba_shots_dag.answers.selection import select
from nba_shots_dag.answers.shots import ShotId, find_attempt, records
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.explorer.address import PAGE_ROWS, asked_filters, asked_page, paged
from nba_shots_dag.explorer.filter_form import filter_form

pages = Blueprint("replays", __name__)

SIMILAR_PLAYS = 20
_PLAY = "/<any(action, possession):kind>/<path:game_id>:<int(max=999999999):number>"


@pages.get("/shot/<path:shot>")
def shot(shot: str) -> str:
    attempt = find_attempt(g.warehouse, shot)
    if attempt["status"] != "ok":
        return render_template("untracked.html", shot=attempt)
    try:
        similar = _similar(shot)
        selection, plays, notes = similar.selection, records(similar.plays), similar.warnings
    except NbaShotsError as error:
        selection, plays, notes = None, [], [str(error)]
    return render_template(
        "shot.html",
        kind="shot",
        shot=attempt,
        plays=plays,
        notes=notes,
        beside=_chosen(plays, "shot", "beside"),
        form=filter_form(selection, {"show"}),
    )


@pages.get("/shot/<path:shot>/replay.json")
def shot_frames(shot: str) -> dict[str, Any]:
    return replay(g.warehouse, shot)


@pages.get("/shot/<path:shot>/attention.json")
def attention(shot: str) -> list[dict[str, Any]]:
    return records(shot_attention(g.warehouse, shot))


@pages.get("/shot/<path:shot>/clips.csv")
def similar_clips(shot: str) -> Response:
    name = "plays-like-{}-{}.csv".format(*ShotId.parse(shot))
    return _download(clip_list(_similar(shot).plays), name)


@pages.get(_PLAY)
def play(kind: str, game_id: str, number: int) -> str:
    grain: Grain = "actions" if kind == "action" else "possessions"
    for clip in clip_rows(select(g.warehouse, Filters(games=(game_id,))), grain, number=number):
        return render_template("play.html", kind=kind, clip=clip)
    raise NotFoundError(f"Game {game_id} has no {kind} {number}.")


@pages.get(f"{_PLAY}/replay.json")
def play_frames(kind: str, game_id: str, number: int) -> dict[str, Any]:
    replay_play = replay_action if kind == "action" else replay_possession
    return replay_play(g.warehouse, find_game_id(g.warehouse, game_id), number)


@pages.get("/clips")
def clips() -> str:
    found = find_clips(g.warehouse, asked_filters(), limit=asked_page() * PAGE_ROWS)
    page, last_page, shown = paged(found.total)
    rows = [row | {"number": number} for number, row in enumerate(found.rows, 1)][shown]
    plays = [row for row in rows if row["tracked"]]
    return render_template(
        "clips.html",
        kind=found.grain.removesuffix("s"),
        clips=found,
        rows=rows,
        plays=plays,
        showing=_chosen(plays, "clip", "at"),
        page=page,
        last_page=last_page,
        season=found.selection.season,
        warnings=found.selection.warnings,
        form=filter_form(found.selection),
    )


@pages.get("/clips.csv")
def clips_file() -> Response:
    return _download(clips_csv(find_clips(g.warehouse, asked_filters())), "clips.csv")


def _similar(shot: str) -> SimilarPlays:
    return similar_plays(g.warehouse, shot, count=SIMILAR_PLAYS, filters=asked_filters(show=None))


def _chosen(plays: list[dict[str, Any]], column: str, name: str) -> dict[str, Any] | None:
    """The play that the address has under `name`, or else the first."""
    named = [play for play in plays if play[column] == request.args.get(name)]
    return next(iter(named or plays), None)


def _download(csv: bytes, name: str) -> Response:
    return send_file(io.BytesIO(csv), "text/csv", as_attachment=True, download_name=name)
