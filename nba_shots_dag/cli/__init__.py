"""The `nba-shots` command."""
