"""Every provider of games. A new one is named here, and nowhere else."""

from nba_shots_dag.sources import skillcorner, sportvu

# The first to recognise a file has it.
PROVIDERS = [
    skillcorner.PROVIDER,
    sportvu.PROVIDER,
]
