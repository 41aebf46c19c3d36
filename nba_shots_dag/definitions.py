"""What Dagster loads."""

from nba_shots_dag.threads import keep_process_to_one_thread

keep_process_to_one_thread()

from nba_shots_dag.defs.environment import resources_for  # noqa: E402
from nba_shots_dag.defs.jobs import definitions  # noqa: E402

defs = definitions(resources_for())
