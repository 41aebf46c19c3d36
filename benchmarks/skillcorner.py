"""What SkillCorner's stated noise costs, on a home's games rewritten in its layout.

    python -m benchmarks.skillcorner HOME [--games N] [--noise stated|none|anywhere]

Releases, possessions and events are written as SkillCorner gives them. Touches and actions are left
to our detectors, and compared with what those found without noise. Each game is scored by the fold
of the home's champion that never saw it.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import print_table
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.pipeline.stage import Grain, Machine
from nba_shots_dag.pipeline.stages import all_stages
from nba_shots_dag.possessions.touches import handlers_at
from nba_shots_dag.settings import Settings
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.simulation.broadcast import Noise, as_broadcast
from nba_shots_dag.simulation.skillcorner_files import write_game
from nba_shots_dag.storage.games import game_store, load_graphs, load_tracking
from nba_shots_dag.storage.models import champion
from nba_shots_dag.warehouse.tables.actions import ACTIONS, KINDS, MATCHUPS
from nba_shots_dag.warehouse.tables.possessions import EVENTS, POSSESSIONS
from nba_shots_dag.warehouse.tables.shots import FOULED_MISSES, SHOTS
from nba_shots_dag.warehouse.tables.touches import TOUCHES

NOISES = {"stated": Noise(), "none": Noise(0, 0, 0, 0), "anywhere": Noise(hiding_ft=1000)}
_STAGES = {
    EVENTS: "possessions",
    POSSESSIONS: "possessions",
    SHOTS: "corrected_shots",
    FOULED_MISSES: "corrected_shots",
    TOUCHES: "touches",
    MATCHUPS: "matchups",
    ACTIONS: "actions",
}
_SAME_ACTION_S = 1.0


def tables_of(home: Home, game_id: str) -> dict[str, pd.DataFrame]:
    """Empty if the game was refused."""
    tables = {}
    for table, stage in _STAGES.items():
        if (output := game_store(home, game_id, stage).current()) is None or output.unusable:
            print(game_id, "was refused:", output and output.facts)
            return {}
        tables[table.name] = table.read(*table.among([output.folder]))
    return tables


def run_games(home: Home, data: Path) -> None:
    project = Project(home, data, Settings())
    project.begin()
    progress = Progress(project, {Grain.GAME: project.adopt(Grain.GAME).origins})
    for stage in all_stages():
        if stage.grain is Grain.GAME:
            progress.refresh(stage, progress.keys(Grain.GAME), Machine(map), False)


def compare(old: dict[str, pd.DataFrame], new: dict[str, pd.DataFrame]) -> Counter[str]:
    """Counts to add up over games. The attempts of both are in order of play."""
    was, now = old["shots"], new["shots"]
    found, sound = was["status"] == "ok", is_sound(was)
    both = sound & is_sound(now)
    passed = both & was["passer_id"].notna()
    counts: dict[str, float] = {
        "found": found.sum(),
        "still found": (found & (now["status"] == "ok")).sum(),
        "newly found": (~found & (now["status"] == "ok")).sum(),
        "sound": sound.sum(),
        "still sound": both.sum(),
        "same defender": (was["defender_id"] == now["defender_id"])[both].sum(),
        "passes": passed.sum(),
        "same passer": (was["passer_id"] == now["passer_id"])[passed].sum(),
        "possessions": len(old["possessions"]),
        "same possessions": len(
            old["possessions"].merge(new["possessions"], on=["possession_id", "team_id", "points"])
        ),
    }
    counts |= Counter(f"doubt: {doubt}" for doubts in now["doubts"][sound] for doubt in doubts)

    later_ms = int((now["release_unix_ms"] - was["release_unix_ms"]).median())
    spans = old["touches"][["start_unix_ms", "end_unix_ms"]].to_numpy(int)
    held_ms = np.concatenate([np.arange(start, end, 100) for start, end in spans])
    handlers = handlers_at(old["touches"], held_ms), handlers_at(new["touches"], held_ms + later_ms)
    counts |= {"held": len(held_ms), "same handler": np.equal(*handlers).sum()}
    counts |= {"touches": len(old["touches"]), "noisy touches": len(new["touches"])}

    key = ["possession_id", "defender_id", "attacker_id"]
    pairs = old["matchups"].merge(new["matchups"], on=key)
    counts["guarded"] = old["matchups"]["seconds"].sum()
    counts["same matchup"] = pairs[["seconds_x", "seconds_y"]].min(axis=1).sum()

    pairs = old["actions"].merge(new["actions"], on=["kind", "period", "player_id"])
    pairs = pairs[(pairs["clock_x"] - pairs["clock_y"]).abs() <= _SAME_ACTION_S]
    pairs = pairs.drop_duplicates("action_id_x").drop_duplicates("action_id_y")
    for name, rows in (("", old["actions"]), ("noisy ", new["actions"]), ("same ", pairs)):
        counts |= {name + kind: (rows["kind"] == kind).sum() for kind in KINDS}
    return Counter(counts)


def print_brier_scores(predictions: pd.DataFrame) -> None:
    rows = []
    for model, shots in predictions.groupby("model"):
        old, new = ((shots[column] - shots["made"]) ** 2 for column in ("p_make", "p_make_noisy"))
        by_game = (new - old - (new - old).mean()).groupby(shots["game_id"]).sum()
        margin = 1.96 * np.sqrt((by_game**2).sum()) / len(shots)
        cost = f"{(new - old).mean():+.4f} ± {margin:.4f}"
        moved = (shots["p_make"] - shots["p_make_noisy"]).abs().mean()
        rows.append(
            [model, len(shots), f"{old.mean():.4f}", f"{new.mean():.4f}", cost, f"{moved:.3f}"]
        )
    print_table(["model", "shots", "Brier", "rewritten", "cost (95%)", "mean change"], rows)


def print_shares(counts: Counter[str]) -> None:
    shares = [
        ("still found", "found"),
        ("newly found", "found"),
        ("still sound", "sound"),
        *((name, "sound") for name in counts if name.startswith("doubt")),
        ("same possessions", "possessions"),
        ("same defender", "still sound"),
        ("same passer", "passes"),
        ("same handler", "held"),
        ("noisy touches", "touches"),
        ("same matchup", "guarded"),
        *((f"same {kind}", of + kind) for kind in KINDS for of in ("", "noisy ")),
    ]
    rows = [(a, b, f"{counts[b]:,.0f}", f"{counts[a] / max(counts[b], 1):.1%}") for a, b in shares]
    print_table(["what", "of", "cases", "share"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=lambda text: Home(Path(text)))
    parser.add_argument("--games", type=int)
    parser.add_argument("--noise", choices=NOISES, default="stated")
    arguments = parser.parse_args()
    home = arguments.home
    if not (stored := champion(home)):
        parser.error("that home has no model")
    model, counts, predictions = stored.load(), Counter[str](), []
    for game_id in sorted(model.training_games)[: arguments.games]:
        old, new_id = tables_of(home, game_id), str(int(game_id))
        tracking = as_broadcast(load_tracking(home, game_id), NOISES[arguments.noise], int(game_id))
        with tempfile.TemporaryDirectory() as folder:
            data, new_home = Path(folder, "data"), Home(Path(folder, "home"))
            attempts = pd.concat([old["shots"], old["fouled_misses"]])
            write_game(data, tracking, old["events"], attempts)
            run_games(new_home, data)
            if not (new := tables_of(new_home, new_id)):
                counts.update(found=(old["shots"]["status"] == "ok").sum())
                counts.update(sound=is_sound(old["shots"]).sum())
                continue
            noisy = load_graphs(new_home, new_id, stored.graph_settings)
        # A shot that only the shot chart lists is in no play-by-play to rewrite.
        logged = old["events"].query("kind == 'shot'")["event_id"]
        old["shots"] = old["shots"].set_index("event_id").loc[logged].reset_index()
        new["shots"] = new["shots"].sort_values("event_id", ignore_index=True)
        counts.update(compare(old, new))
        old_ids = dict(zip(new["shots"]["event_id"], logged, strict=True))
        shots = noisy.shots.assign(game_id=game_id, event_id=noisy.shots["event_id"].map(old_ids))
        clean = model.predict(load_graphs(home, game_id, stored.graph_settings))
        key = ["game_id", "event_id", "model"]
        paired = clean.merge(
            model.predict(replace(noisy, shots=shots)), on=key, suffixes=("", "_noisy")
        )
        predictions.append(paired.merge(old["shots"][["event_id", "made"]]))
    print_shares(counts)
    print_brier_scores(pd.concat(predictions, ignore_index=True))


if __name__ == "__main__":
    main()
