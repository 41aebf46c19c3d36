"""Figures of players and teams: ratings and their reliability, mean embeddings, shot locations."""

# A shot that comes later than this after a pass is the shooter's own work.
# It stands here because the answers' filters share it, and they load no pandas.
OFF_THE_PASS_S = 2
