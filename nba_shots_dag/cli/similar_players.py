"""`nba-shots similar-players`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nba_shots_dag.answers.limits import MIN_SHOTS
from nba_shots_dag.cli.rows import Cell, JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.home import DEFAULT_HOME

_KEYS = {
    "style": "Style is how much of their mix of shots and actions two players share.",
    "embedding": "Stability is how often he stays on this list when the games are resampled.",
    "nmf": "NMF is the correlation between the spots that two players shoot from.",
    "stats": "Statistics is the distance between two players' season tables.",
}


def similar_players(
    name: Annotated[str, typer.Argument(help="A player's name, part of it, or his id.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many players.")] = 10,
    min_shots: Annotated[
        int | None,
        typer.Option(
            min=0,
            help=f"Leave out players with fewer tracked shots: {MIN_SHOTS} by default, "
            "and nobody with --by stats.",
        ),
    ] = None,
    by: Annotated[
        Literal["style", "embedding", "nmf", "stats"] | None,
        typer.Option(
            case_sensitive=False, help="The measure that picks the players; style by default."
        ),
    ] = None,
    season: Annotated[
        str | None,
        typer.Option(help='Such as 2015-16 or "2015-16 playoffs". By default, his latest.'),
    ] = None,
    ratings: Annotated[
        Path | None, typer.Option(help="A CSV of your own ratings, joined on as further columns.")
    ] = None,
    ratings_season: Annotated[
        str | None, typer.Option(help="The season to take from that file, as it is written there.")
    ] = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """List the players most like a player."""
    from nba_shots_dag.answers import players
    from nba_shots_dag.answers.shots import records
    from nba_shots_dag.warehouse.reader import Warehouse

    if ratings_season and not ratings:
        raise typer.BadParameter("it needs --ratings", param_hint="--ratings-season")
    with Warehouse(home) as warehouse:
        answer = players.similar_players(
            warehouse,
            name,
            count=count,
            min_shots=min_shots,
            by=by,
            season=season,
            ratings=ratings,
            ratings_season=ratings_season,
        )
        warn(warehouse.provenance, answer.warnings)
    rows = records(answer.neighbours)
    if as_json:
        own = {"query_name": answer.player.name, "query_shots": answer.sample.shots}
        print_json([row | own | {"query_games": answer.sample.games} for row in rows])
        return
    say(f"Players like {answer.player.name}, {answer.season} ({answer.sample})", "bold")
    marks_few = answer.by != "stats"
    columns: dict[str, Cell] = {
        "Player": lambda row: row["player_name"] + " (few)" * (marks_few and row["few_shots"]),
        "Team": "{team}",
        "Tracked shots": "{shots:d}",
        "Games": "{games:d}",
        "Style": "{style_overlap:.0%} #{style_rank:<3}",
        "Embedding": "{distance:.2f} #{embedding_rank:<3}",
        "NMF": "{nmf_correlation:.2f} #{nmf_rank:<3}",
        "Statistics": "{stats_distance:.1f} #{stats_rank:<3}",
    }
    if answer.by == "style":
        columns["Main difference"] = "{differs}"
    if answer.by == "embedding":
        columns["Stability"] = "{stability:.0%}"
    for place, column in enumerate(answer.rating_columns):
        # A heading such as 2016 cannot name a field of a format string.
        rows = [row | {f"own{place}": row[column]} for row in rows]
        is_number = answer.neighbours[column].dtype.kind == "f"
        columns[column] = f"{{own{place}{':.7g' * is_number}}}"
    print_table(rows, columns)
    say(f"# is the rank among {answer.candidates} players. {_KEYS[answer.by]}", "dim")
