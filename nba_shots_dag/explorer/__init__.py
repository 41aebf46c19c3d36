"""The local web app behind `nba-shots explore`."""
