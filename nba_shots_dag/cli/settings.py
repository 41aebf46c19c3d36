"""`nba-shots settings`."""

import dataclasses
import json

from nba_shots_dag.cli.shared import HomeOption
from nba_shots_dag.home import DEFAULT_HOME, Home
from nba_shots_dag.model.settings import PRESETS


def settings(home: HomeOption = DEFAULT_HOME) -> None:
    """Print a settings file for `run --config`, with the values of the home's last run."""
    from nba_shots_dag.pipeline.project import last_settings

    last = last_settings(Home(home))
    recipe = last.recipe("cpu")
    print("# Remove the # before a setting to choose it. Model settings are the preset's.")
    print(f"\n# One of {', '.join(PRESETS)}.")
    print(f"{'' if last.preset else '# '}preset: {last.preset_on('cpu')}")
    stages = {"graphs": recipe.graphs, "model": recipe.model, "shooters": last.shooters}
    for section, stage in stages.items():
        print(f"\n{section}:")
        for setting in dataclasses.fields(stage):  # type: ignore[arg-type]
            off = "" if setting.name in last.chosen.get(section, {}) else "# "
            print(f"  # {setting.metadata['help']}")
            print(f"  {off}{setting.name}: {json.dumps(getattr(stage, setting.name))}")
    print("\nsweep:\n  # Values to try for any setting of graphs or model, in every combination.")
    print("  # neighbours: [3, 4, 6]")
