"""The NBA's own tables: play-by-play, shot charts and each season's player tables.

They hold no tracking, and one file may cover a whole league. They are the log of SportVU's games.
Play-by-play v1 names no player by id, and is refused.
"""
