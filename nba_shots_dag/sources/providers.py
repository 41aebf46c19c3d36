"""Every provider of games. A new one is named here, and nowhere else."""

from nba_shots_dag.sources import sportvu

# The first to recognise a file has it.
PROVIDERS = [
    sportvu.PROVIDER,
]
