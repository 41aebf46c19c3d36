"""Defaults and limits that the command shows in its help, before it has imported anything heavy."""

MOST_PLAYS = 1000
MIN_SHOTS = 30
