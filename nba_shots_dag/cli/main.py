"""The `nba-shots` command. Subcommands import what they need when called, to start quickly."""

from collections.abc import Callable

import typer

from nba_shots_dag.cli.clips import clips
from nba_shots_dag.cli.demo import demo
from nba_shots_dag.cli.explain import explain
from nba_shots_dag.cli.explore import explore
from nba_shots_dag.cli.export import export
from nba_shots_dag.cli.fetch import fetch
from nba_shots_dag.cli.game import game
from nba_shots_dag.cli.run import run
from nba_shots_dag.cli.scout import scout
from nba_shots_dag.cli.settings import settings
from nba_shots_dag.cli.shared import reporting_errors
from nba_shots_dag.cli.similar import similar_plays
from nba_shots_dag.cli.similar_players import similar_players
from nba_shots_dag.cli.ui import ui
from nba_shots_dag.threads import collect_garbage_seldom, keep_process_to_one_thread

COMMANDS: list[Callable[..., None]] = [
    *(run, demo, fetch, export, ui, settings),
    *(game, clips, similar_plays, similar_players, explain, scout, explore),
]


def _prepare_process() -> None:
    keep_process_to_one_thread()
    collect_garbage_seldom()


app = typer.Typer(
    help="Shot quality, similar plays and shooter profiles from basketball tracking data.",
    callback=_prepare_process,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in COMMANDS:
    app.command()(reporting_errors(command))
