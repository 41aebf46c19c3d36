"""The games and seasons that assets are partitioned by."""

import warnings

import dagster as dg

# Backfill policies are in beta, which no user of the command can do anything about.
warnings.filterwarnings("ignore", ".*backfill_policy", dg.BetaWarning)

# A run costs seconds to start, so one run takes a range of games and spreads them over workers.
GAMES_PER_RUN = 64

games = dg.DynamicPartitionsDefinition(name="games")
seasons = dg.DynamicPartitionsDefinition(name="seasons")
game_ranges = dg.BackfillPolicy.multi_run(GAMES_PER_RUN)
season_ranges = dg.BackfillPolicy.single_run()
