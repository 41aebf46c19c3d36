"""Figures of players and teams: ratings and their reliability, mean embeddings, shot locations."""
