from dataclasses import replace

import numpy as np
import pytest

from nba_shots_dag.errors import UnusableGameError
from nba_shots_dag.shots.corrected import correct_shots
from nba_shots_dag.shots.doubts import SHOT_CLOCK_MENDED, is_sound
from nba_shots_dag.shots.game_checks import check_shots
from nba_shots_dag.shots.tracking_checks import check_tracking
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.sources.labels import LabelSource
from nba_shots_dag.sources.sportvu import read_game
from nba_shots_dag.warehouse.tables.shots import SHOTS
from nba_shots_dag_tests.graphs.games import corrected_game
from nba_shots_dag_tests.shots import damage


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A whole game: its tracking, its attempts and its corrected shots."""
    folder = tmp_path_factory.mktemp("whole-game")
    truth = simulate_league(folder, 1, plays_per_game=180, formats=[".json"])
    tracking = read_game(folder / truth["source_file"].iloc[0])
    attempts = LabelSource(folder).attempts(tracking.game_id)
    return tracking, attempts, correct_shots(tracking, attempts)


def read(tracking, attempts):
    doubts = check_tracking(tracking)
    shots = correct_shots(tracking, attempts)
    return shots, doubts + check_shots(tracking, shots)


def at_2_hz(game):
    return game.take(np.unique(game.unix_ms // 500, return_index=True)[1])


def late_clock(game):
    return damage.only_in(2, game, replace(game, game_clock=game.game_clock - 20)).take(
        game.game_clock > 20
    )


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda game: damage.moved(game, lambda xy: xy - (47, 25)), "another origin"),
        (lambda game: damage.moved(game, lambda xy: xy * damage.METRE), "metres"),
        (lambda game: damage.moved(game, lambda xy: xy * 91.86 / 94), "another court"),
        (lambda game: damage.swapped_axes(game, None), "x and y were swapped"),
        (lambda game: damage.moved(game, lambda xy: xy * (1, -1) + (0, 50)), "mirrored"),
        (lambda game: damage.ball_height(game, 0), "has no height"),
        (lambda game: damage.ball_height(game, damage.METRE), "not measured in feet"),
        (lambda game: replace(game, game_clock=720 - game.game_clock), "game clock counts up"),
        (lambda game: replace(game, shot_clock=24 - game.shot_clock), "shot clock counts up"),
        (lambda game: replace(game, unix_ms=game.unix_ms * 1000), "in milliseconds"),
        (lambda game: replace(game, player_ids=game.player_ids + 7_000_000), "player ids"),
        (lambda game: damage.team_ids(game, None), "team ids"),
        (late_clock, r"in period 2 its game clock shows about (19|20|21) s less"),
        (
            lambda game: damage.only_in(3, game, damage.swapped_axes(game, None)),
            "period 3.*swapped",
        ),
        (at_2_hz, "frames a second.*at least 4"),
    ],
)
def test_a_refusal_names_the_cause(game, harm, cause):
    tracking, attempts, _ = game
    with pytest.raises(UnusableGameError, match=cause):
        read(harm(tracking), attempts)


def test_sound_games_and_pieces_of_them_pass_without_a_doubt(game, small_league):
    tracking, attempts, _ = game
    for whole, shots in map(corrected_game, small_league.files.values()):
        assert check_tracking(whole) + check_shots(whole, shots) == []
    assert read(tracking, attempts)[1] == []
    for frames in (1, 60, 400, 3000):
        assert check_tracking(tracking.take(slice(frames))) == []


def test_a_game_that_can_be_used_with_care_says_what_is_wrong(game):
    tracking, attempts, _ = game
    _, doubts = read(replace(tracking, shot_clock=tracking.shot_clock * np.nan), attempts)
    assert "of frames lack the shot clock" in doubts[0]
    no_ball = damage.only_in(3, tracking, damage.ball_height(tracking, np.nan))
    assert "of frames lack the ball" in read(no_ball, attempts)[1][0]
    assert read(tracking.take(slice(3)), attempts)[1] == [
        f"the tracking shows none of its {len(attempts)} attempts"
    ]


def test_a_shooter_whose_shots_are_never_found_is_named(game):
    tracking, attempts, shots = game
    lost = shots.index.isin(shots[shots["covered"]].index[::20])
    attempts = attempts.assign(
        shooter_id=attempts["shooter_id"].mask(lost, 77),
        shooter_name=attempts["shooter_name"].mask(lost, "Al Nobody"),
    )
    assert any(f"0 of Al Nobody's {lost.sum()} covered" in d for d in read(tracking, attempts)[1])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("harm", damage.OF_ANY_FRAMES + damage.OF_WHOLE_GAMES)
def test_a_damaged_game_is_read_rightly_or_refused(game, harm, seed, tmp_path):
    tracking, attempts, clean = game
    rng = np.random.default_rng([seed, *harm.__name__.encode()])
    damaged = harm(tracking, rng)
    if harm in damage.OF_ANY_FRAMES and seed % 2:
        damaged = damage.only_in(rng.integers(1, 5), tracking, damaged)
    try:
        shots, _ = read(damaged, attempts)
    except UnusableGameError:
        return
    SHOTS.write(tmp_path, shots.reindex(columns=SHOTS.column_names))
    both = is_sound(shots) & is_sound(clean)
    worked_out = shots["mended"].map(len) > 0
    within = {"release_clock": 0.35, "x_ft": 4, "y_ft": 4, "closest_defender_ft": 4}
    errors = (shots[list(within)] - clean[list(within)]).abs()[both & ~worked_out]
    assert (errors > list(within.values())).any(axis=1).sum() <= 0.02 * len(shots)
    assert not (errors.median() > 0.5).any()
    clock_error_s = (shots["shot_clock"] - clean["shot_clock"]).abs()
    as_shown = shots["mended"].map(lambda mended: SHOT_CLOCK_MENDED not in mended)
    assert (clock_error_s[both & as_shown] > 3).sum() <= 0.02 * len(shots)
    assert not clock_error_s[both].median() > 1.5


@pytest.mark.real
def test_the_real_full_rate_game_is_neither_refused_nor_doubted(real_data):
    """The test of the league's releases asks the same of its games."""
    [path] = (real_data / "full-rate").glob("*.7z")
    tracking = read_game(path)
    assert read(tracking, LabelSource(path.parent).attempts(tracking.game_id))[1] == []
