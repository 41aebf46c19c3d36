"""Figures of players and teams: shrunk means, mean embeddings and shot locations."""
