"""How much stands behind an answer about a player or a team."""

from typing import NamedTuple

from nba_shots_dag.reports.text import counted

FEW_GAMES = 5
# The model's report tests the embeddings on players with this many shots, and no fewer.
FEW_PLAYER_SHOTS = 60
FEW_TEAM_SHOTS = 300


class Sample(NamedTuple):
    """Shots whose release was found, and the games that they come from."""

    shots: int
    games: int

    def __str__(self) -> str:
        return f"{counted(self.shots, 'tracked shot')} in {counted(self.games, 'game')}"

    def is_few(self, few_shots: int) -> bool:
        return self.shots < few_shots or self.games < FEW_GAMES

    def warnings(self, subject: str, few_shots: int) -> list[str]:
        """One sentence if the sample is too small to rely on, otherwise none."""
        if not self.is_few(few_shots):
            return []
        return [
            f"Few shots: {subject} rests on {self}. With fewer than {few_shots} shots or "
            f"{FEW_GAMES} games, much of what you see is chance."
        ]
