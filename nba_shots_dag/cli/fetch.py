"""`nba-shots fetch`: fill a data folder from the public sources."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

from nba_shots_dag.cli.shared import HomeOption, err, out
from nba_shots_dag.errors import InputError, NbaShotsError
from nba_shots_dag.home import DEFAULT_HOME, Home
from nba_shots_dag.simulation.marker import is_simulated
from nba_shots_dag.sources.nba.game_ids import season_from

if TYPE_CHECKING:
    from nba_shots_dag.sources.files.download import Tally

FIRST_TRACKED_YEAR = 2013
EARLIER_SEASONS = 2
WARNINGS_SHOWN = 10
NBA_SOURCE = "sportvu"
TIMEOUT_S, STATS_TIMEOUT_S = 30.0, 15.0


def _checked_seasons(seasons: list[str] | None) -> list[str] | None:
    for season in seasons or []:
        years = re.fullmatch(r"(20[0-9]{2})-([0-9]{2})", season)
        if not years or (int(years[1]) + 1) % 100 != int(years[2]):
            raise typer.BadParameter(f"write a season like 2015-16, not {season!r}")
        if int(years[1]) < FIRST_TRACKED_YEAR:
            raise typer.BadParameter("the NBA's player-tracking tables begin with 2013-14")
    return seasons


def _network(text: str, **bounds: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Network", **bounds)


def fetch(
    data: Annotated[Path, typer.Argument(file_okay=False, help="The data folder to fill.")],
    source: Annotated[
        str, typer.Option(help="Whose games: sportvu (NBA 2015-16) or skillcorner (Liga ACB).")
    ] = NBA_SOURCE,
    games: Annotated[
        int | None,
        typer.Option(min=0, help="Only the first N games; the NBA's are those of 2015-16."),
    ] = None,
    season: Annotated[
        list[str] | None,
        typer.Option(callback=_checked_seasons, help="In place of 2015-16; may be repeated."),
    ] = None,
    tables: Annotated[bool, typer.Option(help="Fetch the seasons' player tables.")] = True,
    history: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=10,
            help="Shot charts of N seasons before 2015-16, to judge shooters by. "
            f"By default {EARLIER_SEASONS} when both games and tables are fetched.",
        ),
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Fetch player tables again, as during a season.")
    ] = False,
    pause: Annotated[float, _network("Seconds between requests.", min=0, max=600)] = 1.0,
    timeout: Annotated[
        float | None,
        _network(
            f"Seconds to wait: {TIMEOUT_S:g}, or {STATS_TIMEOUT_S:g} for stats.nba.com.",
            min=0.01,
            max=3600,
        ),
    ] = None,
    listing_url: Annotated[str | None, _network("Another GitHub tree of the source.")] = None,
    files_url: Annotated[str | None, _network("Another server of its files.")] = None,
    lfs_url: Annotated[str | None, _network("Another server of its Git LFS files.")] = None,
    stats_url: Annotated[str | None, _network("A stand-in for stats.nba.com/stats.")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Download the public games, shot charts and player tables. Run it again to resume."""
    from nba_shots_dag.sources.files.download import Client, Tally
    from nba_shots_dag.sources.files.github import Addresses, Order
    from nba_shots_dag.sources.nba.nba_stats import STATS_URL, NbaStats
    from nba_shots_dag.sources.providers import PROVIDERS
    from nba_shots_dag.sources.sportvu.mirror import TRACKED_SEASON

    fetchers = {provider.name: provider.fetch for provider in PROVIDERS if provider.fetch}
    if source not in fetchers:
        raise typer.BadParameter(f"choose {' or '.join(fetchers)}", param_hint="--source")
    if source != NBA_SOURCE and (season or history or refresh):
        raise typer.BadParameter("--season, --history and --refresh are for the NBA's data only")
    if is_simulated(data):
        raise InputError(data, "it holds simulated games", "Fetch real ones into another folder")
    if Home(home).simulated:  # The demo's home, which would refuse real games.
        home = Path(f"{home}-real")
    seasons = list(dict.fromkeys(season or [TRACKED_SEASON]))
    tables = tables and source == NBA_SOURCE
    with_games = games or (games is None and TRACKED_SEASON in seasons)
    if history is None:
        history = EARLIER_SEASONS if with_games and tables else 0
    tally = Tally()
    # Beside games the tables are an extra, so a failure to get them is only a warning.
    of_tables = replace(tally, failures=tally.warnings) if with_games else tally
    with _Bars() as bars:
        if with_games:
            client = Client(pause, timeout or TIMEOUT_S, announce=err.print)
            addresses = Addresses(listing_url, files_url, lfs_url)
            fetchers[source](Order(data, games, client, addresses, tally, bars.show))
        client = Client(pause, timeout or STATS_TIMEOUT_S, patient=False, announce=err.print)
        stats = NbaStats(client, stats_url or STATS_URL)
        for name in seasons if tables else []:
            stats.fetch_season(data, name, of_tables, bars.show, refresh=refresh)
        tracked_year = int(TRACKED_SEASON[:4])
        for year in range(tracked_year - 1, tracked_year - 1 - history, -1):
            stats.fetch_charts(data, season_from(year), of_tables, bars.show)
    _summarise(tally, data, home)


class _Bars(Progress):
    """One bar for each kind of thing that is fetched."""

    def __init__(self) -> None:
        columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        super().__init__("{task.description}", *columns, console=err)
        self._bars: dict[str, TaskID] = {}

    def show(self, what: str, done: int, total: int) -> None:
        if what not in self._bars:
            self._bars[what] = self.add_task(what, total=total)
        self.update(self._bars[what], completed=done)


def _summarise(tally: "Tally", data: Path, home: Path) -> None:
    for warning in tally.warnings[-WARNINGS_SHOWN:]:  # The tables' come last, and must show.
        err.print(warning, style="yellow", soft_wrap=True)
    if (unshown := len(tally.warnings) - WARNINGS_SHOWN) > 0:
        err.print(f"There are {unshown} more warnings like these.", style="yellow")
    megabytes = sum(path.stat().st_size for path in tally.downloaded) / 1e6
    out.print(
        f"Files downloaded: {len(tally.downloaded)} ({megabytes:,.1f} MB). "
        f"Already there: {len(tally.already_there)}."
    )
    for credit in tally.credits:
        out.print(credit, soft_wrap=True)
    if tally.downloaded or tally.already_there:
        elsewhere = [] if home == DEFAULT_HOME else ["--home", str(home)]
        out.print("Next:", shlex.join(["nba-shots", "run", str(data), *elsewhere]), soft_wrap=True)
    if tally.failures:
        lines = ["not everything arrived.", *tally.failures, "Run the same command to resume."]
        raise NbaShotsError("\n".join(lines))
