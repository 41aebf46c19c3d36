"""What Dagster loads."""

from nba_shots_dag.defs.environment import resources_for
from nba_shots_dag.defs.jobs import definitions

defs = definitions(resources_for())
