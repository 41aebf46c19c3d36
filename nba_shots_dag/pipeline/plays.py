"""The stages that follow the ball and the players through each possession."""

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.pipeline.game_files import game_stage, raw_tracking, tracking_of
from nba_shots_dag.pipeline.games import corrected_shots, possessions
from nba_shots_dag.pipeline.stage import Task
from nba_shots_dag.possessions.actions import read_half_court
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


@game_stage(version=1, inputs=(raw_tracking, possessions, corrected_shots), tables=(TOUCHES,))
def touches(task: Task) -> Facts:
    """One row per spell in which a player has the ball, with its dribbles and who passed to him."""
    rows = find_touches(*_tied(task), task.read(SHOTS))
    task.write(TOUCHES, rows)
    return {"touches": len(rows), "passes": int(rows["from_player_id"].notna().sum())}


@game_stage(version=1, inputs=(raw_tracking, possessions, touches), tables=(ACTIONS, MATCHUPS))
def actions(task: Task) -> Facts:
    """One row per screen, hand-off, drive, post-up and isolation; and who guarded whom."""
    events = task.read(EVENTS)
    play = read_half_court(*_tied(task), task.read(TOUCHES), events if len(events) else None)
    task.write(MATCHUPS, play.matchups)
    task.write(ACTIONS, play.actions)
    return play.actions["kind"].value_counts().to_dict()
