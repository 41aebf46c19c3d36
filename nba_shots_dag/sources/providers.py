"""Every provider of games. A new one is named here, and nowhere else."""

from nba_shots_dag.sources import skillcorner, sportvu, tables

# The first to recognise a file has it.
PROVIDERS = [
    tables.PROVIDER,
    skillcorner.PROVIDER,
    sportvu.PROVIDER,
]
