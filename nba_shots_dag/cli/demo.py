"""`nba-shots demo`."""

from pathlib import Path

from nba_shots_dag.cli.run import run_project
from nba_shots_dag.cli.shared import HomeOption, err, out
from nba_shots_dag.home import DEFAULT_HOME, Home

SIMULATOR_VERSION = 2  # Raise it when the simulator's games change.
GAMES = 24
SEASONS = ("2014-15", "2015-16")
SETTINGS = {"preset": "demo", "shooters": {"folds": 5, "target_ess": 400}}


def demo(home: HomeOption = DEFAULT_HOME) -> None:
    """Simulate a small league, in the real file formats, and run everything on it."""
    from nba_shots_dag.pipeline.project import Project
    from nba_shots_dag.pipeline.stages import all_stages
    from nba_shots_dag.pipeline.workers import map_locally
    from nba_shots_dag.settings import Settings
    from nba_shots_dag.storage.store import Facts, Store, fingerprint

    chosen = Home(home)
    data = chosen.root / "simulated-data"

    def simulate(_: Path) -> Facts:
        from nba_shots_dag.simulation.league import league_roster, simulate_league
        from nba_shots_dag.simulation.season import simulate_season

        err.print(f"Simulating {GAMES} games and {len(SEASONS)} seasons in {data}", soft_wrap=True)
        simulate_league(data, GAMES, map_jobs=map_locally)
        for season in SEASONS:
            simulate_season(data, season, roster=league_roster())
        return {}

    wanted = fingerprint(SIMULATOR_VERSION, GAMES, SEASONS)
    chosen.create()
    chosen.remember(data, simulated=True)
    with chosen.lock("simulation"):
        Store(data / ".simulation").ensure(wanted, simulate)
    settings = Settings().with_changes(SETTINGS)
    if not chosen.settings_file.exists():  # A newcomer has changed nothing, so needs no warning.
        settings.save(chosen.settings_file)
    run_project(Project(chosen, data, settings), all_stages())
    out.print(
        "\nOpen a report in a browser, or try `nba-shots explore` and `nba-shots ui`. "
        "Real games need a home of their own: `nba-shots run DATA --home FOLDER`.",
        soft_wrap=True,
    )
