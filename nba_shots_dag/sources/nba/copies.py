"""One play-by-play and one shot chart for a game, out of however many files list it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import chain, combinations
from pathlib import Path

import pandas as pd

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.nba.play_by_play import PlayByPlay

# A scorer's correction can renumber an attempt, so its number is no part of what it is.
FACTS = ["period", "logged_clock", "shooter_id", "made", "points"]
_Attempt = tuple[int, ...]


def one_play_by_play(
    versions: list[PlayByPlay], charted_ids: Collection[int]
) -> tuple[PlayByPlay, list[str]]:
    """Files of separate periods are joined. Of copies that agree, the fullest is taken."""
    for version in versions:
        numbers = [event.event_id for event in version.log if event.kind == "shot"]
        if len(numbers) > len(set(numbers)):
            _refuse_repeated_numbers(version.attempts.assign(path=version.path))
    periods = [period for version in versions for period in {e.period for e in version.log}]
    if len(periods) == len(set(periods)):
        first, *later = sorted(versions, key=lambda version: version.log[0].period)
        log = list(chain(first.log, *(version.log for version in later)))
        places = first.places.append([version.places for version in later])
        return replace(first, log=log, places=places) if later else first, []

    def fullness(version: PlayByPlay) -> tuple[int, int, int]:
        numbers = version.attempts["event_id"]
        return len(numbers), len(version.log), numbers.isin(charted_ids).sum()

    best, *others = sorted(versions, key=fullness, reverse=True)
    ours = _counted(best.attempts)
    for other in others:
        theirs = _counted(other.attempts)
        start, end = ((e.period, -(e.logged_clock // 1)) for e in (other.log[0], other.log[-1]))
        # A copy that was saved during the game lacks its end, and still agrees.
        lacking = [shot for shot in ours - theirs if start < (shot[0], -shot[1]) < end]
        if differing := [*(theirs - ours), *lacking]:
            raise _disagreement(other.path, best.path, differing[0])
    return best, [
        f"{other.path.name} is another copy of the play-by-play, and {best.path.name} was used"
        for other in others
    ]


def one_chart(charts: dict[Path, pd.DataFrame]) -> pd.DataFrame:
    """The attempts of all the files, each once and with the `path` of the first that lists it."""
    (path, rows), *others = charts.items()
    if not others and rows["event_id"].is_unique:
        return rows.assign(path=path)
    charts = {path: rows.drop_duplicates(["event_id", *FACTS]) for path, rows in charts.items()}
    counted = {path: _counted(rows) for path, rows in charts.items()}
    for (path, ours), (other, theirs) in combinations(counted.items(), 2):
        # Files may divide a game by player, by period or by kind of shot. Two that overlap are
        # versions of one chart, so one must hold all that the other has of their common shooters.
        in_both = {shot[2] for shot in ours} & {shot[2] for shot in theirs}
        only_ours = [shot for shot in ours - theirs if shot[2] in in_both]
        if ours & theirs and only_ours and any(shot[2] in in_both for shot in theirs - ours):
            raise _disagreement(other, path, only_ours[0])
    pooled = pd.concat(
        rows.assign(path=path, repeat=rows.groupby(FACTS).cumcount())
        for path, rows in charts.items()
    ).drop_duplicates([*FACTS, "repeat"])
    _refuse_repeated_numbers(pooled)
    return pooled.drop(columns="repeat")


def whole_rows(attempts: pd.DataFrame, columns: list[str]) -> list[tuple[int, ...]]:
    """Those columns as whole numbers, since one layout logs tenths of a second and others don't."""
    return list(zip(*(attempts[name].to_numpy(int).tolist() for name in columns), strict=True))


def _counted(attempts: pd.DataFrame) -> Counter[_Attempt]:
    return Counter(whole_rows(attempts, FACTS))


def _disagreement(path: Path, other: Path, attempt: _Attempt) -> InputError:
    period, clock, shooter, *_ = attempt
    return InputError(
        path,
        f"it disagrees with {other.name} about the attempt of player {shooter} at "
        f"{clock // 60}:{clock % 60:02} of period {period}",
        "Delete the older of the two files",
    )


def _refuse_repeated_numbers(attempts: pd.DataFrame) -> None:
    distinct = attempts.drop_duplicates(["event_id", *FACTS])
    repeats = distinct[distinct["event_id"].duplicated()]
    if not repeats.empty:
        number, path = repeats["event_id"].iloc[0], repeats["path"].iloc[0]
        first = distinct["path"][distinct["event_id"] == number].iloc[0]
        raise InputError(
            path,
            f"{repeats.index.name or 'row'} {repeats.index[0]} contradicts another row about "
            f"event {number} of the same game, in {first.name}",
            "Delete the wrong row, or the older file",
        )
