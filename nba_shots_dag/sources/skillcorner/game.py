"""A game's teams and events, read and checked against each other."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
import pandas as pd

from nba_shots_dag.basketball.competition import FIBA, RULE_BOOKS, Competition, split_name
from nba_shots_dag.basketball.tracking import Team
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.archive import unpack
from nba_shots_dag.sources.files.columns import as_ids
from nba_shots_dag.sources.files.read_table import as_text, read_table
from nba_shots_dag.sources.provider import EVENTS_ROLE, GameFiles
from nba_shots_dag.sources.skillcorner.records import DynamicEvents, GameData, Side, Spot

Decoded = TypeVar("Decoded")

GAME_DATA, TRACKING, ALIASES = "game_data", "tracking_data", "aliases"
ROLES = {GAME_DATA: GAME_DATA, "dynamic_events": EVENTS_ROLE, TRACKING: TRACKING}
"""By the words that end a file's name."""
ALIASES_FILE = "player_id_aliases.csv"
FETCH_COMMAND = "`nba-shots fetch DATA --source skillcorner`"
KEEP_TOGETHER = f"Keep a game's three files in one folder, as {FETCH_COMMAND} does"
AS_PUBLISHED = "Use the file as SkillCorner publishes it"
_SAME_BASKET_FT = 0.25
_LEAGUES = {"Liga ACB": FIBA}


@dataclass(frozen=True)
class Game:
    data: GameData
    competition: Competition
    roster: pd.DataFrame
    """By the ids in this game's files: the `player_id` and `player_name` that he always goes by,
    and his `team_id`."""
    events: DynamicEvents
    events_path: Path

    @property
    def game_id(self) -> str:
        return str(self.data.game_id)

    @property
    def teams(self) -> tuple[Team, Team]:
        return _team(self.data.home_team), _team(self.data.away_team)

    @property
    def season(self) -> str:
        return re.sub("-[0-9]{2}", "-", self.data.season_name)

    @property
    def start_ms(self) -> int:
        """The files count from the video's start, which we take to be the scheduled tip-off."""
        return round(1000 * self.data.date.timestamp())

    def player(self, file_id: int | None) -> int | None:
        """His one id. None for nobody, or for someone who is on neither roster, such as a coach."""
        return self._player_ids.get(file_id)

    def team_of(self, file_id: int) -> int:
        if file_id not in self._player_ids:
            raise self.refusal(f"it names player {file_id}, who is on neither team's roster")
        return int(self.roster.at[file_id, "team_id"])

    def team(self, team_id: int) -> int:
        """The id itself, if that team plays in this game."""
        if team_id not in (self.data.home_team.team_id, self.data.away_team.team_id):
            raise self.refusal(f"it names team {team_id}, which does not play in this game")
        return team_id

    def place_of(self, possession_id: str) -> int:
        """Among the game's possessions, counted from 0."""
        if possession_id not in self._places:
            raise self.refusal(f"an event belongs to {possession_id!r}, which it does not list")
        return self._places[possession_id]

    def from_basket(self, spots: list[Spot | None]) -> np.ndarray:
        """Events' locations in the half-court frame, [spots, 2]. Both have the left at +y."""
        court = self.competition.court
        xy = np.array([spot or (np.nan, np.nan) for spot in spots]).reshape(-1, 2)
        return np.asarray(np.add(xy, (court.mid_court_x_ft, 0)))

    def refusal(self, cause: str) -> InputError:
        return InputError(self.events_path, cause, f"{AS_PUBLISHED}, beside its own game's files")

    @cached_property
    def _player_ids(self) -> dict[int | None, int]:
        return dict(zip(self.roster.index.tolist(), self.roster["player_id"].tolist(), strict=True))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {possession.id: place for place, possession in enumerate(self.events.possessions)}


def read_game(files: GameFiles) -> Game:
    data_path, events_path = (files.path(role, KEEP_TOGETHER) for role in (GAME_DATA, EVENTS_ROLE))
    data, events = _decode(data_path, GameData), _decode(events_path, DynamicEvents)
    for path, stated in ((data_path, [data]), (events_path, events.possessions)):
        for game_id in {str(record.game_id) for record in stated} - {path.name.split("_")[0]}:
            raise InputError(path, f"it holds game {game_id}", "Give it that game's name again")
    events.possessions.sort(key=lambda possession: (possession.period, possession.start_wall_clock))
    roster = _roster(data_path, data, files.paths.get(ALIASES))
    game = Game(data, _competition(data_path, data), roster, events, events_path)
    _check_court(data_path, game)
    return game


def _check_court(path: Path, game: Game) -> None:
    """A shot's location and its distance together show where SkillCorner has the basket."""
    shots = [shot for shot in game.events.shots if shot.location and shot.distance]
    ours_ft = np.linalg.norm(game.from_basket([shot.location for shot in shots]), axis=1)
    off_ft = np.abs(ours_ft - [shot.distance for shot in shots])
    if shots and np.median(off_ft) > _SAME_BASKET_FT:
        raise InputError(
            path,
            f"its shots' distances are {np.median(off_ft):.1f} ft off those on the court of "
            f"{game.competition.name}",
            "Check competitionName, and that the files are in feet",
        )


def _decode(path: Path, layout: type[Decoded]) -> Decoded:
    try:
        return msgspec.json.decode(as_text(unpack(path)), type=layout)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            path, f"it is not in SkillCorner's layout ({error})", AS_PUBLISHED
        ) from None


def _competition(path: Path, data: GameData) -> Competition:
    league, rule_book = split_name(data.competition_name)
    if not (rules := (RULE_BOOKS | _LEAGUES).get(rule_book)):
        raise InputError(
            path,
            f"the court and clocks of {league!r} are not known",
            f'Add its rule book to competitionName, as in "{league} (FIBA)"; '
            f"there are {', '.join(RULE_BOOKS)}",
        )
    return rules.for_league(league)


def _roster(path: Path, data: GameData, aliases: Path | None) -> pd.DataFrame:
    rows = [
        (player.player_id, f"{player.first_name} {player.last_name}".strip(), side.team_id)
        for side in (data.home_team, data.away_team)
        for player in side.players
    ]
    roster = pd.DataFrame(rows, columns=["player_id", "player_name", "team_id"])
    roster = roster.set_axis(roster["player_id"].tolist()).assign(position="")
    if aliases and roster.index.is_unique:
        roster.update(_read_aliases(aliases))
    if roster["team_id"].nunique() != 2 or not roster["player_id"].is_unique:
        cause = "it does not list two teams with each player once"
        raise InputError(path, cause, f"{AS_PUBLISHED}, and check {ALIASES_FILE}")
    return roster


def _read_aliases(path: Path) -> pd.DataFrame:
    """A few players have one id in some games and another in the rest."""
    cells = read_table(path, ["PLAYER_ID", "CANONICAL_PLAYER_ID", "CANONICAL_PLAYER_NAME"])
    aliases = pd.DataFrame(
        {
            "player_id": as_ids(path, cells["CANONICAL_PLAYER_ID"]),
            "player_name": cells["CANONICAL_PLAYER_NAME"],
        }
    ).set_axis(as_ids(path, cells["PLAYER_ID"]).to_numpy())
    if not aliases.index.is_unique:
        raise InputError(path, "it lists a player_id twice", "Keep one row for each")
    return aliases


def _team(side: Side) -> Team:
    """The files have no abbreviations. A club's name ends in its town, after the sponsor's."""
    words = re.findall(r"\w+", side.team_name)
    towns = [word for word in words if len(word) > 3 and not word.startswith("Basket")]
    return Team(side.team_id, side.team_name, (towns or words)[-1][:3].upper())
