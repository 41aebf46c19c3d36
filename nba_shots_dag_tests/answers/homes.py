"""Copies of the built home, changed as a test needs."""

import dataclasses
import shutil

import duckdb

from nba_shots_dag.home import Home
from nba_shots_dag.storage.games import TRACKING_FILE, game_store, load_tracking
from nba_shots_dag.warehouse.reader import Warehouse

MARKUP = '=<img src=x onerror="window.ran=1"> [bold]O\'Neal $x^{ \x1b[31m"'


def changed_home(home, folder, sql, **parameters):
    """A home in `folder` on whose warehouse the statements in `sql` have run."""
    for part in (home.games, home.models, home.reports):
        shutil.copytree(part, folder / part.name)
    copy = Home(folder)
    shutil.copy(home.warehouse, copy.warehouse)
    with duckdb.connect(copy.warehouse) as database:
        for statement in sql.split(";"):
            used = {name: value for name, value in parameters.items() if f"${name}" in statement}
            database.execute(statement, used)
    return copy


def home_full_of_markup(home, folder):
    """Every name and description starts with `MARKUP`."""
    copy = changed_home(
        home,
        folder,
        """UPDATE players SET player_name = $markup || player_id;
        UPDATE shooter_embeddings SET player_name = $markup || player_id;
        UPDATE teams SET name = $markup || team_id, abbreviation = '../<b>' || abbreviation;
        UPDATE shots SET description = $markup, action_type = $markup;
        UPDATE provenance SET simulated = false""",
        markup=MARKUP,
    )
    for game in copy.games.glob("0*"):
        _rename_players(copy, game.name)
    return copy


def _rename_players(home, game_id):
    tracking, store = load_tracking(home, game_id), game_store(home, game_id, "raw_tracking")
    renamed = dataclasses.replace(tracking, roster=tracking.roster.assign(player_name=MARKUP))
    store.replace("renamed", lambda folder: renamed.save(folder / TRACKING_FILE) or {})


def a_shot(home):
    """A tracked shot from the middle of the first game."""
    with Warehouse(home) as warehouse:
        rows = warehouse.rows("FROM shot_quality ORDER BY game_id, event_id LIMIT 1 OFFSET 20")
    return "{game_id}:{event_id}".format_map(rows[0])


def losing_tracking(shot):
    """The SQL after which `shot` is one whose release was not found."""
    where = f"WHERE game_id || ':' || event_id = '{shot}'"
    return f"""UPDATE shots SET status = 'ball not tracked', x_ft = NULL, y_ft = NULL {where};
        DELETE FROM shot_quality {where}; DELETE FROM situation_embeddings {where}"""


def doubting(shot, values="closest_defender_ft = NULL, shot_clock = NULL"):
    """The SQL after which `shot` has the doubts in the parameter `doubts`."""
    where = f"WHERE game_id || ':' || event_id = '{shot}'"
    return f"""UPDATE shots SET doubts = $doubts, {values} {where};
        DELETE FROM shot_quality {where}; DELETE FROM situation_embeddings {where}"""


def without_play_by_play(game_id):
    """The SQL after which a game has only a shot chart."""
    where = f"WHERE game_id = '{game_id}'"
    tables = ("events", "possessions", "fouled_misses")
    return f"""{";".join(f"DELETE FROM {table} {where}" for table in tables)};
        UPDATE games SET home_points = NULL, away_points = NULL {where};
        UPDATE shots SET possession_id = NULL, fouled = NULL, free_throws_made = NULL {where}"""


def home_of_other_games(home, folder, game_ids, **season):
    """The games in `game_ids` renamed as it says, and moved to another season."""
    changes = ", ".join(f"{name} = ${name}" for name in season)
    ids = {"old": list(game_ids), "new": list(game_ids.values())}
    statements = [
        f"UPDATE {t} SET {changes} WHERE game_id IN $old"
        for t in ("games", "shots", "fouled_misses", "shot_values")
    ]
    statements += [
        f"UPDATE {table} SET game_id = $new[list_position($old, game_id)] WHERE game_id IN $old"
        for table in (
            "games",
            "shots",
            "fouled_misses",
            "shot_quality",
            "shot_values",
            "situation_embeddings",
            "shooter_game_embeddings",
        )
    ]
    copy = changed_home(home, folder, ";".join(statements), **ids, **season)
    for old, new in game_ids.items():
        copy.folder_of("games", old).rename(copy.folder_of("games", new))
    return copy


# As in a home of format 1, until its next run.
WITHOUT_VALUES = """DELETE FROM shot_values; DELETE FROM fouled_misses; DELETE FROM player_ratings;
    DELETE FROM team_ratings; DELETE FROM rating_reliability"""
WITHOUT_MODEL = f"""{WITHOUT_VALUES};
    UPDATE provenance SET quality_model_id = NULL, embedding_model_id = NULL;
    DELETE FROM shot_quality; DELETE FROM situation_embeddings; DELETE FROM shooter_embeddings;
    DELETE FROM shooter_game_embeddings; DELETE FROM player_scoring; DELETE FROM team_scoring"""
