"""`nba-shots similar-plays`."""

from typing import Annotated

import typer

from nba_shots_dag.answers.filters import Filters
from nba_shots_dag.answers.limits import MOST_PLAYS
from nba_shots_dag.cli.filters import with_filters
from nba_shots_dag.cli.pages import CsvOption, write_clip_list
from nba_shots_dag.cli.rows import Cell, JsonOption, print_json, print_table, say, warn
from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.home import DEFAULT_HOME


def _names_a_shot(text: str) -> str:
    from nba_shots_dag.answers.shots import ShotId

    try:
        return str(ShotId.parse(text))
    except NbaShotsError as error:
        raise typer.BadParameter(str(error)) from error


ShotArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME:EVENT", help="A shot, such as 0021500477:60.", callback=_names_a_shot
    ),
]


@with_filters("show")
def similar_plays(
    shot: ShotArgument,
    filters: Filters,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, max=MOST_PLAYS, help="How many plays.")
    ] = 10,
    csv: CsvOption = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """List the plays most like a shot, with links to their video."""
    from nba_shots_dag.answers import plays
    from nba_shots_dag.answers.clips import clip_list
    from nba_shots_dag.answers.shots import headline, moment, records, result
    from nba_shots_dag.warehouse.reader import Warehouse

    with Warehouse(home) as warehouse:
        answer = plays.similar_plays(warehouse, shot, count=count, filters=filters)
        rows = records(answer.plays)
        warn(warehouse.provenance, answer.warnings)
    if csv is not None:
        write_clip_list(clip_list(answer.plays), csv)
    if as_json:
        print_json(rows)
    elif rows:
        say(f"Plays like {answer.shot['shot']} ({headline(answer.shot)})", "bold")
        columns: dict[str, Cell] = {
            "Shot": "{shot}",
            "Date": "{date}",
            "Clock": moment,
            "Shooter": "{shooter}",
            "Team": "{team}",
            "Vs": "{opponent}",
            "Result": lambda row: f"{result(row)} {row['points']}",
            "Chance": "{p_make:.0%}",
            "Expected": "{full_expected_points:.2f}",
            "How alike": "{likeness}",
        }
        if any(row["mended"] for row in rows):
            columns["Mended"] = lambda row: "; ".join(row["mended"])
        print_table(rows, columns)
        for row in rows:
            if row["video_url"]:
                say(f"{row['shot']:<14} {row['video_url']}", "dim")
