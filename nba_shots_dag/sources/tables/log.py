"""A game's shots and, if it has them, all its events."""

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.events import (
    DETAILS,
    DETAILS_OF,
    KINDS,
    from_frame,
    score_doubts,
    to_frame,
)
from nba_shots_dag.basketball.tracking import DECIMALS
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.game_log import (
    MOST_OF_ONE_OUTCOME,
    NO_PLAY_BY_PLAY,
    GameLog,
    as_attempts,
)
from nba_shots_dag.sources.provider import EVENTS_ROLE, GameFiles
from nba_shots_dag.sources.tables.statement import GAME_FILE, SEE_THE_MANUAL, statement_of
from nba_shots_dag.sources.tables.table import Table, number_for
from nba_shots_dag.sources.tables.tracking import MOST_PERIODS, read_roster, teams_in

_WHEN = ("event_id", "period", "logged_clock")
SHOT_COLUMNS = (
    (*_WHEN, "shooter_id", "team_id", "made", "points"),
    ("shooter_name", "action_type", "description", "assisted", "blocked", "chart_x", "chart_y",
     "release_unix_ms", "rival_p_make"),
)  # fmt: skip
EVENT_COLUMNS = (
    (*_WHEN, "kind"),
    ("detail", "team_id", "player_id", "player_name", "other_team_id", "other_player_id",
     "tipped_to_team_id", "tipped_to_id", "made", "points", "free_throws_left", "home_score",
     "away_score", "action_type", "description", "release_unix_ms"),
)  # fmt: skip
# The columns of an event, and those of its shot that must say the same.
_OF_ITS_SHOT = {"player_id": "shooter_id"} | {n: n for n in ("period", "team_id", "made", "points")}


def read_log(files: GameFiles) -> GameLog:
    stated, roster = statement_of(files), read_roster(files).set_index("player_id")
    path = files.path("shots", f"Add shots.csv or shots.parquet; {SEE_THE_MANUAL}")
    shots = _shots(Table(path, stated, *SHOT_COLUMNS), roster)
    releases, events, doubts = [shots], None, [NO_PLAY_BY_PLAY]
    if EVENTS_ROLE in files.paths:
        rows = _events(Table(files.paths[EVENTS_ROLE], stated, *EVENT_COLUMNS), shots, roster)
        log = from_frame(rows)
        events, doubts = to_frame(stated.id, log), score_doubts(log, stated.league)
        releases.append(rows[rows["detail"].isin(["shooting"])])
        details = rows[rows["kind"] == "shot"].groupby("event_id")["detail"].first()
        is_logged = shots["event_id"].isin(details.index)
        for detail in ("assisted", "blocked"):
            as_logged = shots["event_id"].map(details).isin([detail]).astype("boolean")
            shots[detail] = shots[detail].fillna(as_logged.where(is_logged))
        if not is_logged.all():
            doubts.append(f"the events lack {(~is_logged).sum()} of the shots")
    given = pd.concat(rows[["event_id", "release_unix_ms"]] for rows in releases).dropna()
    return GameLog(
        as_attempts(shots, stated.id),
        events,
        list(dict.fromkeys([*stated.doubts, *doubts])),
        given.drop_duplicates("event_id").round().astype(np.int64) if len(given) else None,
    )


def _common(table: Table) -> pd.DataFrame:
    """The columns that shots and events share."""
    rules, period = table.stated.league, table.wholes("period", 1, MOST_PERIODS)
    clock = table.numbers("logged_clock")
    table.refuse(
        "logged_clock",
        (clock < 0) | (clock > period.map(rules.length_of).astype(float)),
        f"the seconds left in the period (under {rules.name} rules, which {GAME_FILE} states, "
        f"{rules.periods} periods last {rules.period_s:g} s and overtimes {rules.overtime_s:g} s)",
    )
    return pd.DataFrame(
        {
            "event_id": table.wholes("event_id", 0, 2**31 - 1),
            "period": period,
            "logged_clock": clock,
            "team_id": teams_in(table, "team_id"),
            "made": table.flags("made"),
            "action_type": table.text("action_type"),
            "description": table.text("description"),
            "release_unix_ms": table.stamps("release_unix_ms"),
        }
    )


def _shots(table: Table, roster: pd.DataFrame) -> pd.DataFrame:
    shooter_id = table.ids("shooter_id")
    names = table.text("shooter_name").fillna(
        shooter_id.map(roster["player_name"]).astype("string")
    )
    x_ft, y_ft = table.stated.in_feet(table.numbers("chart_x"), table.numbers("chart_y"))
    shots = _common(table).assign(
        shooter_id=shooter_id,
        shooter_name=names.fillna(table.text("shooter_id").str.removesuffix(".0")),
        points=table.wholes("points", 0, 3),
        assisted=table.flags("assisted"),
        blocked=table.flags("blocked"),
        chart_x_ft=x_ft.round(DECIMALS),
        chart_y_ft=y_ft.round(DECIMALS),
        rival_p_make=table.between("rival_p_make", 0, 1, "a chance from 0 to 1"),
    )
    table.refuse("points", shots["points"] < 2, "what the shot is worth, made or missed: 2 or 3")
    repeated = shots.duplicated("event_id") & ~shots.duplicated()
    table.refuse("event_id", repeated, "a number that no other shot has")
    if len(shots) > MOST_OF_ONE_OUTCOME and shots["made"].nunique() == 1:
        cause = f"all its {len(shots)} shots have the same outcome"
        raise InputError(table.path, cause, "List makes and misses alike")
    return shots.drop_duplicates()


def _events(table: Table, shots: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    events = _common(table).assign(
        kind=table.one_of("kind", KINDS),
        detail=table.one_of("detail", DETAILS),
        player_name=table.text("player_name"),
        points=table.wholes("points", 0, 3),
        free_throws_left=table.wholes("free_throws_left", 0, 2),
        **{name: table.ids(name) for name in ("player_id", "other_player_id", "tipped_to_id")},
        **{name: teams_in(table, name) for name in ("other_team_id", "tipped_to_team_id")},
        **{name: table.wholes(name, 0, 400) for name in ("home_score", "away_score")},
    )
    # A detail is read without its kind, so `shooting` on a free throw would count as a foul.
    for kind, details in events["detail"].dropna().groupby(events["kind"]):
        allowed = DETAILS_OF.get(str(kind), ())
        wrong = events.index.isin(details.index[~details.isin(allowed)])
        table.refuse("detail", wrong, f"a {kind}'s own detail ({' or '.join(['empty', *allowed])})")
    # Within one second only the rows' order tells a rebound from its put-back.
    elapsed_s = 1e4 * events["period"].astype(float) - events["logged_clock"]
    in_order = "the seconds left, with the rows in order of play,"
    table.refuse("logged_clock", elapsed_s.diff() < 0, in_order)
    is_shot, is_free_throw = (events["kind"].isin([kind]) for kind in ("shot", "free_throw"))
    if not is_shot.any():
        raise InputError(table.path, "it has no event of the kind shot", "List the shots here too")
    unknown = is_shot & ~events["event_id"].isin(shots["event_id"])
    table.refuse("event_id", unknown, "the event_id of a row of the shots table")
    own = shots.set_index("event_id").reindex(events["event_id"].where(is_shot))
    for name, of_shot in _OF_ITS_SHOT.items():
        told = own[of_shot].set_axis(events.index)
        table.refuse(name, (events[name] != told).fillna(False), "what the shots table has")
        events[name] = events[name].fillna(told)
    for name in ("made", "team_id"):
        table.refuse(name, is_free_throw & events[name].isna(), f"the free throw's {name}")
    is_ordinary = is_free_throw & events["detail"].isna()
    uncounted = is_ordinary & events["free_throws_left"].isna()
    table.refuse("free_throws_left", uncounted, "how many of this trip are still to come")
    events["points"] = events["points"].where(is_shot).mask(is_free_throw, 1)
    teams = {"other_player_id": "other_team_id", "tipped_to_id": "tipped_to_team_id"}
    for player, team in teams.items():
        if team not in table:
            events[team] = events[player].map(roster["team_id"]).astype("Int64")
    home_id = number_for(table.stated.home.team_id, table.stated)
    return events.assign(at_home=events["team_id"] == home_id)
