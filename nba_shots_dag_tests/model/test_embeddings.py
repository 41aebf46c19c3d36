import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_equal

from nba_shots_dag.model.explaining.embeddings import ShotEmbeddings, embedding_tables
from nba_shots_dag.shots.doubts import is_sound
from nba_shots_dag.warehouse.tables import declared_tables
from nba_shots_dag_tests.model.known_shots import known_shots

SHOTS = known_shots(games=4, per_game=60, teams=2).assign(
    playoffs=lambda shots: shots.index >= 180,
    doubts=lambda shots: [["frozen"] * (row % 7 == 0) for row in shots.index],
    x_ft=lambda shots: shots["shot_distance_ft"],
    y_ft=0.0,
)
SOUND = SHOTS[is_sound(SHOTS)]
EMBEDDINGS = ShotEmbeddings(
    *np.random.default_rng(0).random((4, len(SOUND), 3), np.float32),
    SOUND["game_id"].to_numpy(str),
    SOUND["event_id"].to_numpy(),
)
PLAYERS = pd.DataFrame({"player_id": [10], "player_name": ["On the roster"]})


@pytest.fixture(scope="module")
def tables():
    return embedding_tables(SHOTS[::-1], EMBEDDINGS, PLAYERS)


@pytest.mark.parametrize(
    ("table", "rows", "shots", "vectors"),
    [
        ("shooter_embeddings", "player_id == 10", "shooter_id == 10", EMBEDDINGS.shooter),
        ("team_embeddings", "team_id == 1 & side == 'attack'", "team_id == 1", EMBEDDINGS.attack),
        ("team_embeddings", "team_id == 1 & side != 'attack'", "team_id == 2", EMBEDDINGS.defence),
    ],
)
@pytest.mark.parametrize("part", ["playoffs", "not playoffs"])
def test_embeddings_average_the_sound_shots_of_one_season(
    tables, table, rows, shots, vectors, part
):
    (row,) = tables[table].query(f"{rows} & {part}").itertuples()
    own = SOUND.eval(f"{shots} & {part}")
    assert row.shots == own.sum()
    assert_allclose(row.embedding, vectors[own].mean(axis=0), atol=1e-6)


def test_the_tables_match_their_declarations(tables, tmp_path):
    declared = {table.name: table for table in declared_tables()}
    for name, rows in tables.items():
        declared[name].write(tmp_path, rows)
        assert not rows.duplicated(declared[name].key).any()
    situations = declared["situation_embeddings"].read(tmp_path)
    assert situations["event_id"].tolist() == SOUND["event_id"].tolist()
    assert_allclose(np.stack(situations["embedding"]), EMBEDDINGS.situation)
    names = tables["shooter_embeddings"].groupby("player_id")["player_name"].first()
    assert names[[10, 11]].tolist() == ["On the roster", "Player 11"]


def test_files_are_read_back_in_their_order(tmp_path):
    paths = tmp_path / "b.npz", tmp_path / "a.npz"
    for path, rows in zip(paths, (slice(5), slice(5, None)), strict=True):
        ShotEmbeddings(*(vectors[rows] for vectors in EMBEDDINGS)).save(path)
    assert_equal(ShotEmbeddings.load(paths), EMBEDDINGS)
