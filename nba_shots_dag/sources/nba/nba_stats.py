"""Player tables and shot charts from stats.nba.com, with the requests that `nba_api` builds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from nba_api.stats.endpoints import (
    LeagueDashPlayerPtShot,
    LeagueDashPlayerStats,
    LeagueDashPtStats,
    PlayerIndex,
    ShotChartDetail,
)
from nba_api.stats.library.http import NBAStatsHTTP
from nba_api.stats.static.teams import get_teams

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.download import (
    Client,
    DownloadError,
    NoAnswerError,
    ShowProgress,
    Tally,
)
from nba_shots_dag.sources.files.read_table import read_table
from nba_shots_dag.sources.nba import shot_chart
from nba_shots_dag.sources.nba.season_columns import TABLE_COLUMNS
from nba_shots_dag.sources.nba.seasons import season_files, season_folder, table_name

STATS_URL = NBAStatsHTTP.base_url.removesuffix("/{endpoint}")
TRACKING_MEASURES = {
    "defense": "Defense",
    "rebounding": "Rebounding",
    "possessions": "Possessions",
    "drives": "Drives",
    "passing": "Passing",
    "speed_distance": "SpeedDistance",
    "elbow_touch": "ElbowTouch",
    "post_touch": "PostTouch",
    "paint_touch": "PaintTouch",
}
DEFENDER_DISTANCES = {
    "shots_defender_0-2": "0-2 Feet - Very Tight",
    "shots_defender_2-4": "2-4 Feet - Tight",
    "shots_defender_4-6": "4-6 Feet - Open",
    "shots_defender_6-plus": "6+ Feet - Wide Open",
}
# Where a reply goes, its unsent request, and the columns that it must have.
_Wanted = tuple[Path, Any, Sequence[str]]


@dataclass
class NbaStats:
    """Once it has met silence, it asks for nothing more: a server that hangs would hang again."""

    client: Client
    url: str = STATS_URL
    _hangs: bool = field(default=False, init=False)

    def fetch_season(
        self, data: Path, season: str, tally: Tally, show: ShowProgress, *, refresh: bool = False
    ) -> None:
        """Fetch the tables that are missing; with `refresh`, also those fetched before."""
        folder = season_folder(data, season)
        present = {table_name(path): path for path in season_files(folder)}
        wanted = []
        for table, request in _requests(season).items():
            path = folder / f"{table}.json"
            if table in present and not (refresh and present[table] == path):
                tally.already_there.append(present[table])
            else:
                wanted.append((path, request, TABLE_COLUMNS[table]))
        self._fetch(season, "tables", wanted, tally, show)

    def fetch_charts(self, data: Path, season: str, tally: Tally, show: ShowProgress) -> None:
        """Fetch the regular season's missing shot charts. One a team keeps each reply small."""
        wanted = []
        for team in get_teams():
            path = data / "shots" / f"{season}-{team['abbreviation']}.json"
            if path.is_file():
                tally.already_there.append(path)
                continue
            # Left to itself, the endpoint lists makes only. Player 0 is every player.
            request = ShotChartDetail(
                team["id"], 0, "FGA", season_nullable=season, get_request=False
            )
            wanted.append((path, request, (*shot_chart.REQUIRED, *shot_chart.OPTIONAL)))
        self._fetch(season, "shot charts", wanted, tally, show)

    def _fetch(
        self, season: str, what: str, wanted: Sequence[_Wanted], tally: Tally, show: ShowProgress
    ) -> None:
        headers = NBAStatsHTTP.headers | {"Host": urlsplit(self.url).netloc}
        for done, (path, request, columns) in enumerate(() if self._hangs else wanted):
            show(f"{season} {what}", done, len(wanted))
            # nba_api finds that some endpoints need their parameters in order.
            parameters = sorted(request.parameters.items())
            try:
                save = partial(_save, path, season, columns)
                self.client.fetch(f"{self.url}/{request.endpoint}", save, parameters, headers)
            except DownloadError as error:
                self._hangs = isinstance(error, NoAnswerError)
                tally.failures.append(
                    f"The {season} {what} stopped at {path.stem}. {error}. stats.nba.com often "
                    "hangs, most of all for cloud and VPN addresses. Try later or from another "
                    "connection, or pass --no-tables: the games do not need it."
                )
                return
            tally.downloaded.append(path)
            show(f"{season} {what}", done + 1, len(wanted))


def _requests(season: str) -> dict[str, Any]:
    """Unsent requests by table. Left to itself, nba_api asks for this season, and for teams."""
    unsent = {"season": season, "get_request": False}
    regular = {**unsent, "season_type_all_star": "Regular Season"}
    totals = {**regular, "per_mode_simple": "Totals"}
    return {
        **{
            measure.lower(): LeagueDashPlayerStats(
                measure_type_detailed_defense=measure, per_mode_detailed="Totals", **regular
            )
            for measure in ("Base", "Advanced")
        },
        # Without this the index leaves out those who have since retired.
        "player_index": PlayerIndex(historical_nullable="1", **unsent),
        **{
            table: LeagueDashPtStats(pt_measure_type=measure, player_or_team="Player", **totals)
            for table, measure in TRACKING_MEASURES.items()
        },
        **{
            table: LeagueDashPlayerPtShot(close_def_dist_range_nullable=distance, **totals)
            for table, distance in DEFENDER_DISTANCES.items()
        },
    }


def _save(path: Path, season: str, columns: Sequence[str], reply: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(reply)
        try:
            table = read_table(scratch, columns)
        except InputError as error:
            raise DownloadError(f"the reply is not the table, as {error.cause}") from error
        if table.empty:
            raise DownloadError("the reply lists no player")
        if (answered := table.attrs.get("parameters", {}).get("Season", season)) != season:
            raise DownloadError(f"the reply is about {answered}")
