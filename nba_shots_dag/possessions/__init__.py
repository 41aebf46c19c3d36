"""The possession around every shot: line-ups, touches, matchups and actions."""
