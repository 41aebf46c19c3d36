"""The stages that list all games, and check them together."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.pipeline.game_files import game_log, raw_tracking
from nba_shots_dag.pipeline.games import corrected_shots, possessions
from nba_shots_dag.pipeline.plays import actions, touches
from nba_shots_dag.pipeline.stage import Grain, Source, Task, stage
from nba_shots_dag.possessions.checks import CHECKS, possession_checks
from nba_shots_dag.shots.release_checks import SHARES, release_checks
from nba_shots_dag.shots.release_traces import release_traces
from nba_shots_dag.storage.game_copies import UNREADABLE, printable
from nba_shots_dag.storage.games import load_tracking
from nba_shots_dag.storage.origins import unused_files
from nba_shots_dag.storage.store import Facts, Output
from nba_shots_dag.warehouse.tables.actions import ACTIONS
from nba_shots_dag.warehouse.tables.games import GAMES, PLAYERS, TEAMS, UNUSED_FILES
from nba_shots_dag.warehouse.tables.possessions import EVENTS, POSSESSIONS
from nba_shots_dag.warehouse.tables.shots import SHOTS
from nba_shots_dag.warehouse.tables.touches import TOUCHES

league_stage = partial(stage, branch="shots", grain=Grain.HOME)


@league_stage(
    version=1,
    inputs=(raw_tracking, game_log, possessions, corrected_shots),
    reads_facts=True,
    source=lambda progress, _: Source(*[unused_files(progress.project.home)] * 2),
    tables=(GAMES, UNUSED_FILES),
    checks={
        "no_rejected_games": "No game file is left out.",
        "no_doubtful_games": "No game has doubts.",
        "all_files_used": "Every file of the data folder was used.",
    },
    kinds=("parquet",),
)
def game_list(task: Task) -> Facts:
    """Every game file with its status and doubts, and the files that were not used."""
    by_game = {
        game_id: [results[game_id] for results in task.inputs.values()]
        for game_id in task.inputs[raw_tracking]
    }
    rows = [row for game_id, outputs in by_game.items() for row in _rows(game_id, outputs)]
    unused = {name: printable(reason) for name, reason in task.source.items()}
    task.write(GAMES, pd.DataFrame(rows, columns=GAMES.column_names))
    task.write(UNUSED_FILES, pd.DataFrame(unused.items(), columns=UNUSED_FILES.column_names))
    faults = {
        "no_rejected_games": [
            f"Rejected {r['source_file']}: {r['reason']}" for r in rows if r["reason"]
        ],
        "no_doubtful_games": [
            f"Game {r['game_id']} is in doubt: {'; '.join(r['doubts'])}"
            for r in rows
            if r["doubts"]
        ],
        "all_files_used": [f"Not used: {name}: {reason}" for name, reason in unused.items()],
    }
    return {"games": sum(not row["reason"] for row in rows), "faults": faults}


@league_stage(
    version=1, inputs=(raw_tracking, corrected_shots), reads_facts=True, tables=(PLAYERS, TEAMS)
)
def rosters(task: Task) -> Facts:
    """Each player and team, as their latest game lists them."""
    ready = (key for key, shots in task.inputs[corrected_shots].items() if not shots.unusable)
    games = [task.inputs[raw_tracking][game_id].facts for game_id in ready]
    games.sort(key=lambda facts: facts["game"]["game_date"])
    for table, listed in ((PLAYERS, "_players"), (TEAMS, "_teams")):
        rows = [r | {"competition": g["game"]["competition"]} for g in games for r in g[listed]]
        everyone = pd.DataFrame(rows, columns=[*table.column_names, "competition"])
        _require_one_meaning(everyone, *table.column_names[:2])
        task.write(table, everyone.drop_duplicates(table.key, keep="last"))
    return {}


def _require_one_meaning(everyone: pd.DataFrame, id_column: str, name_column: str) -> None:
    """An id that two competitions use for different names would put one's shots under the other."""
    latest = everyone.drop_duplicates([id_column, "competition"], keep="last")
    named = latest[
        ~latest.assign(name=latest[name_column].str.casefold()).duplicated([id_column, "name"])
    ]
    for number, rows in named[named.duplicated(id_column, keep=False)].groupby(id_column):
        meanings = " and ".join(rows[name_column] + " in " + rows["competition"])
        raise NbaShotsError(
            f"{id_column} {number} is {meanings}. Keep the competitions in separate homes, or "
            f"write the ids in one's tables as text, such as acb-{number}."
        )


def _rows(game_id: str, outputs: list[Output]) -> Iterator[dict]:
    """A row for each of a game's files."""
    facts = [output.facts for output in outputs]
    game = {name: value for some in facts for name, value in some.get("game", {}).items()}
    doubts = list(dict.fromkeys(doubt for some in facts for doubt in some.get("doubts", ())))
    doubts += [
        f"these are its last good results. {some['kept']}" for some in facts if "kept" in some
    ]
    for name, own_reason in facts[0].get("_files", {game_id: None}).items():
        reason = own_reason or _reason(outputs)
        yield ({} if own_reason else game) | {
            "game_id": None if game_id.startswith(UNREADABLE) else game_id,
            "source_file": printable(name),
            "status": "rejected" if reason else "ok",
            "reason": reason and printable(reason),
            "doubts": [] if reason else list(map(printable, doubts)),
        }


def _reason(outputs: list[Output]) -> str | None:
    return next((output.unusable for output in outputs if output.unusable), None)


@league_stage(
    version=3,
    inputs=(raw_tracking, corrected_shots),
    checks={name: f"{floor:.0%} of {meaning}." for name, (meaning, floor) in SHARES.items()},
    page="releases.html",
    kinds=("html",),
)
def release_report(task: Task) -> Facts:
    """One page on whether the releases are the right frames, by labels kept from the finder."""
    from nba_shots_dag.reports.releases import write_release_report

    shots = task.read(SHOTS)
    checks, traces = release_checks(shots), release_traces(shots, partial(load_tracking, task.home))
    write_release_report(task.page, shots, checks, traces, simulated=task.home.simulated)
    return {"attempts": len(shots), "faults": _faults(checks)}


@league_stage(
    version=2,
    inputs=(game_list, possessions, corrected_shots, touches, actions),
    checks={
        name: f"{meaning}, in {floor:.0%} of cases." for meaning, (name, floor) in CHECKS.items()
    },
    page="possessions.html",
    kinds=("html",),
)
def possession_report(task: Task) -> Facts:
    """One page on whether possessions, line-ups and touches agree with the score and each other."""
    from nba_shots_dag.reports.possessions import write_possession_report

    logged, tracked = task.read(POSSESSIONS), task.read(TOUCHES)
    checks = possession_checks(logged, task.read(EVENTS), task.read(SHOTS), tracked)
    tables = task.read(GAMES), logged, tracked, task.read(ACTIONS)
    write_possession_report(task.page, checks, *tables, simulated=task.home.simulated)
    return {"possessions": len(logged), "faults": _faults(checks)}


def _faults(checks: pd.DataFrame) -> dict[str, list[str]]:
    return {str(name): [detail] for name, detail in checks["detail"][~checks["passed"]].items()}
