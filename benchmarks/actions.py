"""Every figure in docs/possessions.md, and a list of randomly drawn ball screens.

python -m benchmarks.actions DATA

DATA holds the folders `league`, `full-rate` and `truth`.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.action_scores import (
    Game,
    analyse,
    calls_at_labels,
    hand_off_scores,
    matchup_scores,
    player_rates,
    rate_scores,
    screen_scores,
    shares_kept,
)
from benchmarks.timing import interleaved, print_table
from nba_shots_dag.possessions.actions import read_half_court
from nba_shots_dag.possessions.attacks import find_attacks
from nba_shots_dag.possessions.tie import tie_frames
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game

DRAWN, SEED = 60, 0


def show(title: str, rows: dict[str, dict[str, float]]) -> None:
    cells = [[name, *(f"{value:.3g}" for value in row.values())] for name, row in rows.items()]
    print_table([title, *next(iter(rows.values()))], cells)


def by_split(rows: pd.DataFrame, score: Callable, name: str = "") -> dict[str, dict[str, float]]:
    held_out = rows["held_out"].astype(bool)
    parts = {"held out": rows[held_out], "chosen on": rows[~held_out], "all": rows}
    return {f"{name} {part}".strip(): score(each) for part, each in parts.items()}


def league(data: Path, games: dict[str, Game]) -> None:
    truth, season, every = data / "truth", data / "league/seasons/2015-16", list(games.values())
    actions = pd.concat(game.play.actions for game in every)
    show("a game", {"calls": (actions["kind"].value_counts() / len(games)).to_dict()})
    show("coverage", {"share": actions["coverage"].value_counts(normalize=True).to_dict()})
    screens = calls_at_labels(truth / "pick_and_rolls.csv", games, "ball_screen")
    show("pick-and-rolls", by_split(screens, screen_scores))
    held_out = screens[screens["held_out"]]
    print(pd.crosstab(held_out["coverage"], held_out["called_coverage"]))
    hand_offs = calls_at_labels(truth / "hand_offs.csv", games, "hand_off")
    show("hand-offs", by_split(hand_offs, hand_off_scores))
    rates = {}
    for measure, rows in player_rates(every, season, truth / "play_types.csv").groupby("measure"):
        rates |= by_split(rows, rate_scores, measure)
    show("players", rates)
    rivals = {"ours": False, "nearest": True}
    show("matchups", {name: matchup_scores(every, season, rivals[name]) for name in rivals})


def full_rate(data: Path) -> None:
    (path,) = data.glob("*.7z")
    labels = LabelSource(data)
    game = analyse(read_game(path), labels)
    actions = game.play.actions
    kept = {"calls": actions["kind"].value_counts().sort_index().to_dict()}
    for first in range(3):
        thinned = analyse(game.tracking.take(slice(first, None, 3)), labels).play.actions
        kept[f"kept from frame {first}"] = shares_kept(actions, thinned).to_dict()
    show("every third frame", kept)

    def both_stages() -> None:
        # Each of the two ties the frames to possessions and takes the steps for itself.
        find_attacks(game.tracking, tie_frames(game.tracking, None), game.touches)
        read_half_court(game.tracking, tie_frames(game.tracking, None), game.touches)

    seconds = interleaved(
        {
            "matchups and actions": both_stages,
            "reading the game's file": lambda: read_game(path),
        }
    )
    show("a 25 Hz game", {name: {"CPU seconds": taken} for name, taken in seconds.items()})


def drawn_screens(games: dict[str, Game]) -> None:
    """The explorer's addresses of the calls that are judged by eye."""
    actions = pd.concat(game.play.actions for game in games.values())
    drawn = actions[actions["kind"] == "ball_screen"].sample(DRAWN, random_state=SEED)
    print(*(f"/action/{call.game_id}:{call.action_id}" for call in drawn.itertuples()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    labels = LabelSource(arguments.data / "league")
    trackings = map(read_game, sorted(arguments.data.glob("league/*.7z")))
    games = {tracking.game_id: analyse(tracking, labels) for tracking in trackings}
    league(arguments.data, games)
    full_rate(arguments.data / "full-rate")
    drawn_screens(games)


if __name__ == "__main__":
    main()
