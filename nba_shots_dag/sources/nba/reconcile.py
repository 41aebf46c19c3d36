"""One list of a game's attempts from its play-by-play and its shot chart, and the doubts in it."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE
from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.game_log import MOST_OF_ONE_OUTCOME
from nba_shots_dag.sources.nba.copies import whole_rows
from nba_shots_dag.sources.nba.play_by_play import PlayByPlay

MOST_STRAY_SHARE = 0.2
CORRECTION_S = 5  # How far a scorer's correction may move an attempt on the clock.


def without_strays(logged: PlayByPlay) -> tuple[PlayByPlay, list[str]]:
    """The play-by-play without the shots that can't belong to the game."""
    attempts = logged.attempts
    is_stray = _strays(attempts, attempts)
    if not is_stray.any():
        return logged, []
    doubts = _refuse_or_doubt_strays(logged.path, attempts, is_stray)
    numbers = set(attempts["event_id"][is_stray])
    stays = [event.kind != "shot" or event.event_id not in numbers for event in logged.log]
    log = [event for event, kept in zip(logged.log, stays, strict=True) if kept]
    return replace(logged, log=log, places=logged.places[stays]), doubts


def chart_alone(charted: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The attempts of a game that has no play-by-play."""
    one_sided = _from_filtered_charts(charted)
    if one_sided.any() or charted["made"].nunique() == 1:
        first = charted.iloc[one_sided.argmax()]
        raise InputError(
            first["path"],
            f"this shot chart lists {'made' if first['made'] else 'missed'} shots only",
            "Ask stats.nba.com for it again with ContextMeasure=FGA, or add play-by-play",
        )
    is_stray = _strays(charted, charted)
    doubts = _refuse_or_doubt_strays(charted["path"].iloc[is_stray.argmax()], charted, is_stray)
    attempts = charted[~is_stray]
    shooters = attempts.groupby("team_id")["shooter_id"].nunique()
    if len(shooters) < 2 or shooters.min() < PLAYERS_A_SIDE:
        doubts.append("the shot chart lists only some players' attempts")
    if lacking := set(range(1, NBA.periods + 1)) - set(attempts["period"]):
        doubts.append(f"the shot chart lists no attempt in period {min(lacking)}")
    return attempts, doubts


def with_chart(
    logged: PlayByPlay, charted: pd.DataFrame, *, is_whole: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The play-by-play decides; the chart adds spots, fuller names and attempts that it lacks.

    A play-by-play that `is_whole` adds up to its final score, so it can lack only misses.
    """
    attempts, charted = logged.attempts.reset_index(drop=True), charted.reset_index(drop=True)
    partners = _partners(attempts, charted)
    if len(partners) < min(len(attempts), len(charted)) / 2:
        name = charted["path"].iloc[0].name
        return attempts, [f"{name} lists other attempts than the play-by-play, and was left out"]
    same = charted.reindex([partners.get(row) for row in attempts.index]).set_axis(attempts.index)
    differs = (same["made"].astype("boolean") != attempts["made"]).fillna(False)
    doubts = _about(attempts[differs], "the shot chart has another outcome for {}")
    names = {name: same[name].fillna(attempts[name]) for name in ("shooter_name", "action_type")}
    attempts = attempts.assign(**names, chart_x_ft=same.chart_x_ft, chart_y_ft=same.chart_y_ft)
    if len(partners) == len(charted):
        return attempts, doubts

    extra, unmatched = charted.drop(list(partners.values())), attempts.drop(list(partners))
    extra = extra[~extra["event_id"].isin(attempts["event_id"]) & ~_corrected(extra, unmatched)]
    refused = _strays(extra, pd.concat([attempts, extra]))
    refused |= _from_filtered_charts(charted)[extra.index]
    if is_whole:
        players = {event.player_id for event in logged.log}
        refused |= extra["made"] | ~extra["shooter_id"].isin(players)
        refused |= extra["period"] > logged.log[-1].period
    doubts += _about(extra[refused], "left out {} that only the shot chart lists")
    doubts += _about(extra[~refused], "added {} that only the shot chart lists")
    return pd.concat([attempts, extra[~refused]]), doubts


def _partners(attempts: pd.DataFrame, charted: pd.DataFrame) -> dict[int, int]:
    """For each attempt that the chart has too, by number or else by second, its row there."""
    partners: dict[int, int] = {}
    for known_by in ("event_id", "logged_clock"):
        ours, theirs = (
            whole_rows(side, [known_by, "period", "shooter_id"]) for side in (attempts, charted)
        )
        free = defaultdict(list)
        for row in sorted(set(charted.index) - set(partners.values())):
            free[theirs[row]].append(row)
        for row, key in enumerate(ours):
            if row not in partners and free[key]:
                partners[row] = free[key].pop(0)
    return partners


def _corrected(extra: pd.DataFrame, unmatched: pd.DataFrame) -> pd.Series:
    """Charted attempts that the play-by-play has at another second, or under a team-mate."""
    pairs = extra.reset_index(names="row").merge(unmatched, on=["period", "team_id"])
    is_near = (pairs["logged_clock_x"] - pairs["logged_clock_y"]).abs() <= CORRECTION_S
    return extra.index.to_series().isin(pairs["row"][is_near])


def _from_filtered_charts(charted: pd.DataFrame) -> pd.Series:
    """Attempts from files that hold more rows of a single outcome than chance explains."""
    files = charted[charted["rows_of_one_outcome"] > 0].drop_duplicates("path")
    rows = files.groupby("made")["rows_of_one_outcome"].transform("sum")
    return charted["path"].isin(files["path"][rows > MOST_OF_ONE_OUTCOME])


def _strays(attempts: pd.DataFrame, game: pd.DataFrame) -> pd.Series:
    """Attempts by a third team, for the shooter's opponents, or at a time that `game` lacks."""
    playing = [team for team, _ in Counter(game["team_id"].tolist()).most_common(2)]
    listed = Counter(whole_rows(game, ["shooter_id", "team_id"]))
    own_team = {shooter: team for (shooter, team), _ in reversed(listed.most_common())}
    last_period, periods = NBA.periods, set(game["period"].tolist())
    while last_period + 1 in periods:
        last_period += 1
    rows = whole_rows(attempts, ["shooter_id", "team_id", "period", "logged_clock"])
    belongs = [
        team in playing
        and team == own_team[shooter]
        and period <= last_period
        and clock <= NBA.length_of(period)
        for shooter, team, period, clock in rows
    ]
    return ~pd.Series(belongs, attempts.index, bool)


def _refuse_or_doubt_strays(path: Path, attempts: pd.DataFrame, is_stray: pd.Series) -> list[str]:
    if is_stray.mean() > MOST_STRAY_SHARE:
        raise InputError(
            path,
            f"{is_stray.sum()} of the game's {len(attempts)} attempts in it are by a third team, "
            "or at times that the game can't have",
            "Check that no two games in it share a GAME_ID",
        )
    return _about(attempts[is_stray], "left out {} whose team or time can't be this game's")


def _about(attempts: pd.DataFrame, doubt: str) -> list[str]:
    """The doubt, with the attempts named in it; none if there are none."""
    if attempts.empty:
        return []
    first = f"event {attempts['event_id'].iloc[0]}"
    many = f"{len(attempts)} attempts (from {first} on)"
    return [doubt.format(many if len(attempts) > 1 else f"an attempt ({first})")]
