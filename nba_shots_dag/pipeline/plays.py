"""The stages that follow the ball and the players through each possession."""

import numpy as np

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.pipeline.game_files import game_log, game_stage, given, raw_tracking, tracking_of
from nba_shots_dag.pipeline.games import corrected_shots, possessions
from nba_shots_dag.pipeline.stage import Task
from nba_shots_dag.possessions.actions import complete_actions, find_actions
from nba_shots_dag.possessions.attacks import STEP_S, find_attacks
from nba_shots_dag.possessions.matchups import GUARDS_FILE, count_matchups, find_guards
from nba_shots_dag.possessions.tie import Tie, tie_frames
from nba_shots_dag.possessions.touches import find_touches
from nba_shots_dag.storage.store import Facts
from nba_shots_dag.warehouse.tables.actions import ACTIONS, MATCHUPS
from nba_shots_dag.warehouse.tables.possessions import EVENTS, POSSESSIONS
from nba_shots_dag.warehouse.tables.shots import SHOTS
from nba_shots_dag.warehouse.tables.touches import TOUCHES


def _tied(task: Task) -> tuple[Tracking, Tie]:
    tracking, rows = tracking_of(task), task.read(POSSESSIONS)
    return tracking, tie_frames(tracking, rows if len(rows) else None)


@game_stage(
    version=1, inputs=(raw_tracking, game_log, possessions, corrected_shots), tables=(TOUCHES,)
)
def touches(task: Task) -> Facts:
    """One row per spell in which a player has the ball, with its dribbles and who passed to him."""
    if (rows := given(task, "touches")) is None:
        rows = find_touches(*_tied(task), task.read(SHOTS))
    task.write(TOUCHES, rows)
    return {"touches": len(rows), "passes": int(rows["from_player_id"].notna().sum())}


@game_stage(version=1, inputs=(raw_tracking, possessions, touches), tables=(MATCHUPS,))
def matchups(task: Task) -> Facts:
    """One row per possession, defender and the attacker he guarded, with the seconds."""
    attacks = find_attacks(*_tied(task), task.read(TOUCHES))
    guards = find_guards(attacks)
    np.save(task.folder / GUARDS_FILE, guards.astype(np.int8))
    task.write(MATCHUPS, count_matchups(attacks, guards))
    return {"front_court_seconds": round(len(attacks) * STEP_S)}


@game_stage(
    version=2, inputs=(raw_tracking, game_log, possessions, touches, matchups), tables=(ACTIONS,)
)
def actions(task: Task) -> Facts:
    """One row per ball screen, hand-off, drive, post-up and isolation."""
    (tracking, tie), touch_rows, events = _tied(task), task.read(TOUCHES), task.read(EVENTS)
    if (rows := given(task, "actions")) is not None:
        rows = complete_actions(rows, tracking, tie, touch_rows, events)
    else:
        attacks = find_attacks(tracking, tie, touch_rows)
        guards = np.load(task.input(matchups).folder / GUARDS_FILE)
        rows = find_actions(tracking, attacks, guards, touch_rows, events if len(events) else None)
    task.write(ACTIONS, rows)
    return rows["kind"].value_counts().to_dict()
