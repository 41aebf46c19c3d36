"""`nba-shots similar-players`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nba_shots_dag.answers.limits import MIN_SHOTS
from nba_shots_dag.cli.rows import Cell, JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.home import DEFAULT_HOME


def similar_players(
    name: Annotated[str, typer.Argument(help="A player's name, part of it, or his id.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many players.")] = 10,
    min_shots: Annotated[
        int, typer.Option(min=0, help="Leave out players with fewer tracked shots.")
    ] = MIN_SHOTS,
    by: Annotated[
        Literal["embedding", "nmf", "stats"],
        typer.Option(case_sensitive=False, help="The measure that picks and orders the players."),
    ] = "embedding",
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
    """List the shooters most like a player."""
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
    say(f"Shooters like {answer.player.name}, {answer.season} ({answer.sample})", "bold")
    columns: dict[str, Cell] = {
        "Player": lambda row: f"{row['player_name']}{' (few)' * row['few_shots']}",
        "Team": "{team}",
        "Shots": "{shots:d}",
        "Games": "{games:d}",
        "Embedding": "{distance:.2f} #{embedding_rank:<3}",
        "Stability": "{stability:.0%}",
        "NMF": "{nmf_correlation:.2f} #{nmf_rank:<3}",
        "Statistics": "{stats_distance:.1f} #{stats_rank:<3}",
    }
    for place, column in enumerate(answer.rating_columns):
        # A heading such as 2016 cannot name a field of a format string.
        rows = [row | {f"own{place}": row[column]} for row in rows]
        is_number = answer.neighbours[column].dtype.kind == "f"
        columns[column] = f"{{own{place}{':.7g' * is_number}}}"
    print_table(rows, columns)
    say(f"# is the rank among {answer.candidates} players with {min_shots} shots or more.", "dim")
    say(f"Stability is how often he stays in the nearest {count} when games are resampled.", "dim")
