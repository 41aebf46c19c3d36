"""Every stage. A new file of stages is named here, and nowhere else."""

from nba_shots_dag.pipeline import games, league, plays, ratings, registry, scores, seasons, values  # noqa: F401
from nba_shots_dag.pipeline.publish import warehouse_stage
from nba_shots_dag.pipeline.stage import STAGES, Stage


def all_stages() -> list[Stage]:
    """Each comes after its inputs."""
    return [*STAGES.values(), warehouse_stage()]


def branches() -> list[str]:
    """The parts of the pipeline that can be run apart."""
    return list(dict.fromkeys(stage.branch for stage in STAGES.values()))
