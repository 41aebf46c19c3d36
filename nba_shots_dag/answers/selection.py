"""Filters applied to one warehouse: which games they mean, their SQL, and their words."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nba_shots_dag.answers import relations
from nba_shots_dag.answers.filters import FILTERS, Filter, Filters, Grain
from nba_shots_dag.answers.games import find_game_id
from nba_shots_dag.answers.names import Named, NotFoundError, find_player, find_team
from nba_shots_dag.answers.seasons import choose_season
from nba_shots_dag.basketball.competition import competition_named
from nba_shots_dag.basketball.season import Season, latest_first
from nba_shots_dag.reports.text import counted
from nba_shots_dag.warehouse.connection import sql_text
from nba_shots_dag.warehouse.reader import Warehouse

_RELATIONS = {
    "shots": relations.shots, "actions": relations.actions, "possessions": relations.possessions,
}  # fmt: skip
_FINDERS = {"team": find_team, "player": find_player}

# What a filter, a choice or a grain rests on that a whole game may lack; and the rows that show it.
_NEEDS = {
    "possessions": ("play-by-play", "possessions"),
    "actions": ("actions", "actions"),
    "style": ("dribbles", "shots WHERE dribbles IS NOT NULL"),
    "passer": ("passes", "touches"),
    "off-the-pass": ("passes", "touches"),
    "defender": ("defenders", "shots WHERE defender_id IS NOT NULL"),
    "outcome fouled": ("fouls", "shots WHERE fouled IS NOT NULL"),
    "outcome blocked": ("blocks", "shots WHERE blocked IS NOT NULL"),
    "called": ("scorer's names for shots", "shots WHERE action_type IS NOT NULL"),
}


@dataclass(frozen=True)
class Selection:
    warehouse: Warehouse
    asked: Filters
    """As given, but with ids for names. This is what a form shows."""
    names: Mapping[tuple[str, int], Named]
    """By kind, which is team or player, and id."""
    season: Season | None
    """None only if `every_season` was asked for."""
    games: list[dict[str, Any]]
    """Latest first: `game_id`, `game_date`, `tracked_share`, `logged` and the season's columns."""
    other_seasons: list[Season]
    """Those that are left out although the filters name no season."""

    @property
    def filters(self) -> Filters:
        """The same with the season and the last games spelled out, for links to build on.

        They then mean these games whichever filter is added, and after more games have arrived.
        """
        filters = replace(self.asked, season=self.season and str(self.season))
        if self.asked.last and self.games:
            return replace(filters, last=None, games=tuple(g["game_id"] for g in self.games))
        return filters

    def sql(self, grain: Grain, *, with_shots: bool = False, **changes: Any) -> str:
        """The rows of `relations` that pass, as a subquery without parameters.

        `changes` replace filters, with ids for names, and keep the games. A filter on another grain
        asks that the row has such a shot or action, or belongs to such a possession.
        `with_shots` gives actions the `event_id` of their shot, which takes longer.
        """
        conditions: dict[str, list[str]] = {name: [] for name in ("any", *_RELATIONS)}
        for declared, value in replace(self.asked, **changes).given():
            of = "actions" if (declared.name, grain) == ("defender", "actions") else declared.of
            if of != "games" and declared.sql:
                conditions[of].append(_condition(declared, value))
        if grain == "possessions":
            conditions[grain].append("counted")
            if conditions["shots"] and conditions["actions"]:
                # The shot must come off the action, not merely share its possession.
                conditions["shots"].append(self._has("actions", "event_id", conditions["actions"]))
                conditions["actions"] = []
        with_shots = with_shots or bool(conditions["shots"])
        own = conditions.pop("any") + conditions.pop(grain)
        for other, wanted in conditions.items():
            if wanted:
                key = "possession_id" if "possessions" in (grain, other) else "event_id"
                own.append(self._has(other, key, wanted))
        return f"(FROM {self._relation(grain, with_shots)} WHERE {_all(own)})"

    @cached_property
    def tracked_share(self) -> float | None:
        """The share of playing time that has frames, in the possessions that the filters leave.

        Filters on shots and actions are set aside, as most of them can only pass tracked play.
        If a game has no play-by-play, it is the games' own share. None if even that is unknown.
        """
        if not all(game["logged"] for game in self.games):
            shares = [game["tracked_share"] for game in self.games]
            return None if None in shares else sum(shares) / len(shares)
        aside: dict[str, Any] = {
            name: None for name, declared in FILTERS.items() if declared.of in ("shots", "actions")
        }
        (row,) = self.warehouse.rows(
            f"""SELECT sum(tracked_share * seconds) / nullif(sum(seconds), 0) AS share
            FROM {self.sql("possessions", **aside)}"""
        )
        return row["share"]

    @property
    def phrases(self) -> list[str]:
        """Such as "shot by Kyle Lowry" and "threes": one a filter, then the games."""
        phrases = [f.words.format(self._shown(f, v)) for f, v in self.asked.given() if f.words]
        games = counted(len(self.games), "game")
        if self.games:
            first, last = self.games[-1]["game_date"], self.games[0]["game_date"]
            games += f" on {last}" if first == last else f" from {first} to {last}"
            games = f"the last {games.removeprefix('1 ')}" if self.asked.last else games
        return [*phrases, games, str(self.season or "every season")]

    def __str__(self) -> str:
        return ", ".join(self.phrases)

    @cached_property
    def warnings(self) -> list[str]:
        """What the filters could not look at. Ask while the warehouse is open."""
        needs = {
            _NEEDS.get(f"{f.name} {value}") or _NEEDS.get(f.name) or _NEEDS.get(f.of)
            for f, value in self.asked.given()
        }
        needs.add(_NEEDS.get(self.asked.show or "shots"))
        warnings = []
        for what, rows in sorted(need for need in needs if need):
            having = self.warehouse.rows(f"SELECT DISTINCT game_id FROM {rows}")
            lacking = {game["game_id"] for game in self.games} - {row["game_id"] for row in having}
            if lacking:
                warnings.append(
                    f"This home holds no {what} for {counted(len(lacking), 'game')} of these, so "
                    "no play from there can pass."
                )
        if self.other_seasons and (self.asked.from_date or self.asked.games):
            warnings.append(
                f"Seasons are never pooled, so this leaves out the "
                f"{', the '.join(map(str, self.other_seasons))}. Ask for it with --season."
            )
        return warnings

    def _shown(self, declared: Filter, value: Any) -> str:
        if declared.kind == "flag":
            return "" if value else "not "
        if declared.kind in _FINDERS:
            return self.names[declared.kind, int(value)].name
        return declared.choices.get(value, value)

    def _has(self, grain: str, key: str, conditions: list[str]) -> str:
        relation = self._relation(grain, with_shots=key == "event_id")
        rows = f"SELECT game_id, {key} FROM {relation} WHERE {_all(conditions)}"
        return f"{key} IS NOT NULL AND (game_id, {key}) IN ({rows})"

    def _relation(self, grain: str, with_shots: bool) -> str:
        rows = (
            relations.actions_with_shots if grain == "actions" and with_shots else _RELATIONS[grain]
        )
        games: dict[str, list[str]] = {}
        for game in self.games:
            games.setdefault(game["competition"], []).append(game["game_id"])
        parts = [
            rows(competition_named(name), _is_among(ids))
            # With no game, any rule book gives the columns.
            for name, ids in (games or {"FIBA": []}).items()
        ]
        return f"({' UNION ALL '.join(parts)})"


def select(
    warehouse: Warehouse,
    filters: Filters,
    *,
    every_season: bool = False,
    competition: str | None = None,
) -> Selection:
    """Look up the names and games that `filters` mean, in one `competition` if that is given.

    The games are those of the team and opponent, or else of the first player named. Unless the
    filters name a season, it is the latest that has such games, or with `every_season` all.
    """
    names: dict[tuple[str, int], Named] = {}
    ids: dict[str, Any] = {"games": [find_game_id(warehouse, game) for game in filters.games]}
    attributes = {declared.name: attribute for attribute, declared in FILTERS.items()}
    for declared, typed in filters.given():
        if declared.kind in _FINDERS:
            found = _FINDERS[declared.kind](warehouse, typed)
            names[declared.kind, found.id] = found
            ids.setdefault(attributes[declared.name], []).append(found.id)
    asked = replace(filters, **ids)
    games = [g for g in _games_of(warehouse, asked) if competition in (None, g["competition"])]
    if every_season and not asked.season:
        return Selection(warehouse, asked, names, None, games[: asked.last], [])
    seasons = latest_first(set(map(Season.of, games)))
    known = seasons or latest_first(set(map(Season.of, _games_of(warehouse, Filters()))))
    if not known:
        raise NotFoundError("This home has no games. Add some with `nba-shots run DATA`.")
    subject = " and ".join(named.name for named in names.values()) or "any team"
    season = choose_season(known, asked.season, subject)
    games = [game for game in games if Season.of(game) == season][: asked.last]
    others = [other for other in seasons if other != season and not asked.season]
    return Selection(warehouse, asked, names, season, games, others)


def _games_of(warehouse: Warehouse, asked: Filters) -> list[dict[str, Any]]:
    given = list(asked.given())
    conditions = [_condition(f, value) for f, value in given if f.of == "games" and f.sql]
    conditions += [_is_among(asked.games)] if asked.games else []
    teams = [int(value) for f, value in given if f.kind == "team"]
    conditions += [f"{team} IN (home_team_id, away_team_id)" for team in teams]
    players = [int(value) for f, value in given if f.kind == "player" and f.name != "without"]
    if players and not teams:
        conditions.append(
            f"""game_id IN (
                SELECT game_id FROM shots WHERE shooter_id = {players[0]}
                UNION SELECT game_id FROM touches WHERE player_id = {players[0]}
                UNION SELECT game_id FROM possessions
                WHERE {players[0]} IN attackers OR {players[0]} IN defenders)"""
        )
    return warehouse.rows(
        f"""SELECT game_id, game_date, competition, season, playoffs, tracked_share,
            game_id IN (SELECT game_id FROM possessions) AS logged
        FROM games WHERE status = 'ok' AND {_all(conditions)}
        ORDER BY game_date DESC, game_id DESC"""
    )


def _condition(declared: Filter, value: Any) -> str:
    is_number = declared.kind in _FINDERS or isinstance(value, int)
    return declared.sql.format(int(value) if is_number else sql_text(value))


def _is_among(game_ids: Iterable[str]) -> str:
    """One literal for them all, as DuckDB is slow to plan a list of a thousand."""
    return f"game_id IN (SELECT unnest({sql_text(json.dumps(list(game_ids)))}::JSON::TEXT[]))"


def _all(conditions: list[str]) -> str:
    return " AND ".join(conditions) or "true"
