from dataclasses import replace

import numpy as np

from nba_shots_dag.basketball.competition import NBA

to_half_court = NBA.court.to_half_court


def test_the_far_end_is_turned_and_not_folded():
    near_corner, same_corner_at_the_far_end = [7.25, 3.0], [86.75, 47.0]
    assert to_half_court(np.array(near_corner), 0).tolist() == [2, -22]
    assert to_half_court(np.array(same_corner_at_the_far_end), 1).tolist() == [2, -22]


def test_the_half_court_frame_follows_the_dimensions():
    court = replace(NBA.court, length_ft=80.0, three_point_radius_ft=25.0, corner_three_ft=24.0)
    assert (court.baseline_x_ft, court.mid_court_x_ft, court.corner_depth_ft) == (-5.25, 34.75, 7)
    assert court.to_half_court(np.array([40.0, 0]), 1).tolist() == [34.75, court.sideline_y_ft]


def test_the_three_point_line_is_straight_in_the_corners():
    assert NBA.court.behind_line_ft([0, 24.75, 20], [-23, 0, 0]).tolist() == [1, 1, -3.75]


def test_a_point_is_out_of_bounds_beyond_any_line():
    points = np.array([[-2, 25], [96, 25], [47, 52], [-1, 51], [np.nan, np.nan]])
    assert NBA.court.is_out_of_bounds(points, by_ft=1).tolist() == [True] * 3 + [False] * 2


def test_a_player_beyond_half_court_stays_beyond_it():
    scenes = np.array([[[10.0, 25], [60, 25]]] * 2)
    turned = to_half_court(scenes, np.array([0, 1]))
    assert turned[..., 0].tolist() == [[4.75, 54.75], [78.75, 28.75]]
