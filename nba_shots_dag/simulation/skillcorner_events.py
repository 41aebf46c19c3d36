"""Any game's events as SkillCorner's Dynamic Events, with the fields that we read."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.events import Event, from_frame
from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.reconcile import reconcile
from nba_shots_dag.possessions.tie import home_baskets

FRAME_MS = 40
# The video begins an hour early, which leaves room for the events before the first tracked frame.
_FIRST_FRAME = 90_000
_FAMILIES = (
    "chances", "possessions", "shots", "rebounds", "turnovers", "free_throws", "fouls", "timeouts",
    "touches", "picks", "handoffs", "drives", "posts", "isolations",
)  # fmt: skip
_OUTCOMES = {
    "made_shot": "FGM", "free_throw": "FOU", "rebound": "FGX", "steal": "TO", "turnover": "TO",
    "jump_ball": "JMP", "period_end": "EPD", "unknown": "Out of Bounds",
}  # fmt: skip
_HANDLER = {"player_id": "ballhandlerId", "defender_id": "ballhandlerDefId"}
_ACTIONS = {
    "ball_screen": (
        "picks",
        {**_HANDLER, "partner_id": "screenerId", "partner_defender_id": "screenerDefId"},
    ),
    "hand_off": (
        "handoffs",
        {
            "player_id": "receiverId",
            "defender_id": "receiverDefId",
            "partner_id": "setterId",
            "partner_defender_id": "setterDefId",
        },
    ),
    "drive": ("drives", _HANDLER),
    "post_up": ("posts", _HANDLER),
    "isolation": ("isolations", _HANDLER),
}
Record = dict[str, Any]


def frame_numbers(tracking: Tracking, unix_ms: Any = None) -> np.ndarray:
    """The `frameIdx` of these time stamps, or of every frame."""
    since_ms = (tracking.unix_ms if unix_ms is None else unix_ms) - tracking.unix_ms[0]
    return np.asarray(_FIRST_FRAME + (since_ms + FRAME_MS // 2) // FRAME_MS)


def dynamic_events(
    tracking: Tracking,
    events: pd.DataFrame,
    shots: pd.DataFrame,
    touches: pd.DataFrame | None,
    actions: pd.DataFrame | None,
) -> dict[str, list[Record]]:
    """Each possession is one chance. Shots keep their frames, and other events their order."""
    log, game = from_frame(events), reconcile(events, tracking.competition, tracking)
    attempts = {shot["event_id"]: shot for shot in _records(shots)}
    frames = _event_frames(tracking, log, attempts)
    basket = pd.Series(home_baskets(tracking)).groupby(tracking.period).first().to_dict()
    families: dict[str, list[Record]] = defaultdict(list, {name: [] for name in _FAMILIES})
    left_hoop = {}
    for row in _records(game.rows):
        at_home = row["team_id"] == tracking.home.team_id
        left_hoop[row["possession_id"]] = basket.get(row["period"], 0) != at_home
        first = int(np.argmax(game.of_events == row["possession_id"]))
        start = _when(row["possession_id"], frames[first], row["start_clock"], "start")
        earlier = [e for e in log[:first] if e.made]
        families["possessions"].append(
            start
            | {
                "id": start["possessionId"],
                "gameId": int(tracking.game_id),
                "period": row["period"],
                "endGameClock": row["end_clock"],
                "offTeamId": row["team_id"],
                "outcome": _OUTCOMES[row["ended_by"]],
                "homeStartScore": sum(e.points_scored for e in earlier if e.at_home),
                "awayStartScore": sum(e.points_scored for e in earlier if not e.at_home),
                "ptsScored": row["points"],
                "leftHoop": left_hoop[row["possession_id"]],
            }
        )
        sides = {"offPlayerIds": row["attackers"], "defPlayerIds": row["defenders"]}
        families["chances"].append(start | sides)

    foul_ids: dict[bool, str] = {}
    for event, frame, possession_id in zip(log, frames, game.of_events, strict=True):
        if shot := attempts.get(event.event_id):
            place = _shooters_spot(tracking, shot, left_hoop[possession_id])
            families["shots"].append(_shot(event, shot, frame, possession_id) | place)
        if event.kind == "foul":
            foul_ids[event.detail == "technical"] = f"foul-{event.event_id}"
        for family, facts in _facts(event, foul_ids.get(event.detail == "technical"), bool(shot)):
            families[family].append(_when(possession_id, frame, event.logged_clock) | facts)
    for family, record in _plays(tracking, touches, actions):
        families[family].append(record)
    return families


def _records(rows: pd.DataFrame | None) -> list[Any]:
    return [] if rows is None else rows.astype(object).where(rows.notna(), None).to_dict("records")


def _when(possession_id: int, frame: Any, clock: float, edge: str = "") -> Record:
    names = [
        f"{edge}{n}" if edge else n[0].lower() + n[1:] for n in ("Frame", "WallClock", "GameClock")
    ]
    times = dict(zip(names, (int(frame), int(frame) * FRAME_MS, max(clock, 0.0)), strict=True))
    return {"possessionId": f"possession-{possession_id}", **times}


def _event_frames(tracking: Tracking, log: list[Event], attempts: dict[int, Record]) -> np.ndarray:
    """Spread evenly between the releases."""
    places, frames = [-1], [0]
    for place, event in enumerate(log):
        if release_ms := attempts.get(event.event_id, {}).get("release_unix_ms"):
            places.append(place)
            frames.append(int(frame_numbers(tracking, release_ms)))
    ends = [*places, len(log)], [*frames, frames[-1] + _FIRST_FRAME]
    return np.interp(np.arange(len(log)), *ends).astype(int)


def _shooters_spot(tracking: Tracking, shot: Record, left_hoop: bool) -> Record:
    if not shot["release_unix_ms"]:
        return {"location": None, "distance": None}
    frame = np.searchsorted(tracking.unix_ms, shot["release_unix_ms"])
    xy = tracking.positions[frame, tracking.player_ids[frame] == shot["shooter_id"]][0]
    baskets = tracking.competition.court.baskets
    return {
        "location": ((xy - baskets.mean(axis=0)) * (1 if left_hoop else -1)).tolist(),
        "distance": np.linalg.norm(xy - baskets[int(not left_hoop)]),
    }


def _shot(event: Event, shot: Record, frame: int, possession_id: int) -> Record:
    quality = shot.get("rival_p_make")
    return _when(possession_id, frame, shot["release_clock"] or event.logged_clock, "start") | {
        "id": f"shot-{event.event_id}",
        "touchId": f"touch-{event.event_id}",
        "endGameClock": event.logged_clock,
        "shooterId": shot["shooter_id"],
        "offTeamId": shot["team_id"],
        "three": shot["points"] == 3,
        "outcome": shot["made"],
        "fouled": event.kind == "foul" or bool(shot.get("fouled")),
        "assisted": event.detail == "assisted",
        "passerId": event.other_player_id if event.detail == "assisted" else None,
        "blocked": event.detail == "blocked",
        "blockerId": event.other_player_id if event.detail == "blocked" else None,
        "contestLevel": "blocked" if event.detail == "blocked" else "average",
        "complexShotType": event.action_type,
        "shotQuality": None if quality is None else 100 * quality,
    }


def _facts(event: Event, foul_id: str | None, on_a_miss: bool) -> Iterator[tuple[str, Record]]:
    who, other, team_id = event.player_id, event.other_player_id, event.team_id
    if event.kind == "timeout":
        yield "timeouts", {"teamId": team_id}
    elif not team_id or event.detail == "dead_ball":
        return
    elif event.kind == "rebound":
        yield "rebounds", {"teamId": team_id, "rebounderId": who}
    elif event.kind == "turnover":
        yield "turnovers", {"teamId": team_id, "turnedOverId": who, "stealerId": other}
    elif event.kind == "free_throw":
        throw = {"shooterId": who, "offTeamId": team_id, "outcome": event.made}
        yield "free_throws", throw | {"foulId": foul_id}
    elif event.kind == "foul":
        foul = {
            "id": foul_id,
            "foulerId": who,
            "fouledId": other,
            "foulerTeamId": team_id,
            "foulType": event.detail if event.detail in ("shooting", "offensive") else "other",
            "shooting": event.detail == "shooting",
            "isTechnical": event.detail == "technical",
            "shotId": f"shot-{event.event_id}" if on_a_miss else None,
        }
        yield "fouls", foul


def _plays(
    tracking: Tracking, touches: pd.DataFrame | None, actions: pd.DataFrame | None
) -> Iterator[tuple[str, Record]]:
    def when(row: Record, prefix: str, edge: str) -> Record:
        frame = frame_numbers(tracking, row[f"{prefix}unix_ms"])
        return _when(row["possession_id"], frame, row[f"{prefix}clock"], edge)

    for touch in _records(touches):
        facts = {
            "playerId": touch["player_id"],
            "location": [touch["x_ft"] - tracking.competition.court.mid_court_x_ft, touch["y_ft"]],
            "endLoc": None,
            "numDribbles": touch["dribbles"] or 0,
            "ledToShot": touch["ended_by"] == "shot",
            "outcomes": {"pass": ["PASS"], "lost": ["TO"]}.get(touch["ended_by"], []),
        }
        yield "touches", when(touch, "start_", "start") | when(touch, "end_", "end") | facts
    for action in _records(actions):
        family, names = _ACTIONS[action["kind"]]
        facts = {theirs: action[ours] for ours, theirs in names.items()}
        if family == "picks":
            facts["bhrDefType"] = (action["coverage"] or "none").replace("trap", "blitz")
        yield family, when(action, "", "" if action["partner_id"] else "start") | facts
