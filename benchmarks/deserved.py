"""Whether the deserved scores of `game` hold true: python -m benchmarks.deserved HOME.

If they do, the true margin rises one for one with the deserved margin, and the stated ranges and
chances come true as often as they say.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import linregress

from benchmarks.timing import print_table
from nba_shots_dag.answers.game import game_report
from nba_shots_dag.answers.game_words import NIGHTS_IN_10, usual_range
from nba_shots_dag.warehouse.reader import Warehouse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    with Warehouse(parser.parse_args().home) as warehouse:
        games = warehouse.rows("SELECT DISTINCT game_id FROM possessions")
        reports = [game_report(warehouse, game["game_id"]) for game in games]
    teams = pd.DataFrame(team for report in reports for team in report.teams)
    away, home = (teams[teams["home"] == side].set_index("game_id") for side in (False, True))
    margin = home["points"] - away["points"]
    low, high = np.array(list(map(usual_range, teams["deserved_points"], teams["deserved_sd"]))).T
    # The plain sum credits a cold night with both its misses and the shots from their rebounds.
    plain = [t["points"] - t["field_points"] + t["expected_field_points"] for t in (home, away)]
    slopes = [linregress(x, margin) for x in (home["deserved_margin"], plain[0] - plain[1])]
    stated = np.maximum(home["win_chance"], away["win_chance"]).mean()
    won = ((home["win_chance"] > 0.5) == (margin > 0)).mean()
    print_table(
        [f"{len(games)} games", "found", "if true"],
        [
            (
                "true less deserved points",
                f"{(teams.points - teams.deserved_points).mean():+.1f}",
                0,
            ),
            (
                "scores within their range",
                f"{teams['points'].between(low, high).mean():.0%}",
                f"{NIGHTS_IN_10 / 10:.0%}",
            ),
            ("wins by the more deserving team", f"{won:.0%}", f"{stated:.0%}"),
            *(
                (f"slope of the true margin on {name}", f"{fit.slope:.2f} ± {fit.stderr:.2f}", 1)
                for name, fit in zip(("the deserved", "a plain sum of shots"), slopes, strict=True)
            ),
        ],
    )


if __name__ == "__main__":
    main()
