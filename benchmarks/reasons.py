"""How much of the ratings the reasons cover, and whether the grades of similar plays mean anything.

    python -m benchmarks.reasons HOME

The grades never read the scorer's kind of shot, so it can test them.
"""

import argparse
from pathlib import Path

import pandas as pd

from nba_shots_dag.answers.explain_reasons import MOST_REASONS, SMALLEST_CHANGE
from nba_shots_dag.answers.likeness import CLOSE, FAIR, POOR
from nba_shots_dag.answers.plays import similar_plays
from nba_shots_dag.model.explaining.reasons import REASONS
from nba_shots_dag.warehouse.reader import Warehouse

ASKED_PLAYS, LISTED = 200, 100


def print_remainders(shots: pd.DataFrame) -> None:
    changes, beyond_the_spot = shots[list(REASONS)], shots["p_make"] - shots["usual_p_make"]
    ranks = changes.abs().rank(axis=1, ascending=False)
    named = changes.where((ranks <= MOST_REASONS) & (changes.abs() >= SMALLEST_CHANGE))
    all_else, is_near = beyond_the_spot - named.sum(axis=1), shots["shot_distance_ft"] < 8
    sizes = {
        "from the usual rating": beyond_the_spot,
        "the stored rest": shots["rest"],
        '"All else"': all_else,
        "the same inside 8 ft": all_else[is_near],
        "the same beyond": all_else[~is_near],
    }
    for name, size in sizes.items():
        median, most = 100 * size.abs().quantile([0.5, 0.9])
        print(f"{name}: median {median:.1f} percentage points, nine in ten under {most:.1f}")
    print(f"Named reasons cover {1 - all_else.var() / beyond_the_spot.var():.1%} of the variance.")
    by_range = shots.groupby(pd.cut(shots["shot_distance_ft"], [0, 4, 8, 16, 22, 26, 100]))
    print(by_range[["usual_p_make", "made"]].mean().round(3))


def print_grades(warehouse: Warehouse, shots: pd.DataFrame) -> None:
    """Grades are compared within a list, as some kinds of shot are far commoner than others."""
    shares = []
    for shot in shots.sample(min(ASKED_PLAYS, len(shots)), random_state=0).itertuples():
        plays = similar_plays(warehouse, f"{shot.game_id}:{shot.event_id}", count=LISTED).plays
        shares.append((plays["action_type"] == shot.action_type).groupby(plays["match"]).mean())
    for better, worse in ((CLOSE, FAIR), (FAIR, POOR), (CLOSE, POOR)):
        both = pd.DataFrame(shares).reindex(columns=[better, worse]).dropna()
        lead = both[better] - both[worse]
        print(
            f"In {len(both)} lists, {better} matches are of the shot's kind more often than "
            f"{worse} ones by {lead.mean():.1%} ± {2 * lead.sem():.1%}."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    with Warehouse(parser.parse_args().home) as opened:
        rated = opened.table(
            """FROM shot_reasons JOIN shot_quality USING (game_id, event_id)
            JOIN shots USING (game_id, event_id) ORDER BY game_id, event_id"""
        )
        print_remainders(rated)
        print_grades(opened, rated)
