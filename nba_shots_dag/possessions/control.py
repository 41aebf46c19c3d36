"""Who has the ball: the cheapest story of holds, passes, shots and rebounds that fits its motion.

Each side has ten states: one of its five players has the ball, or it has passed or shot, and the
ball is on its way, at the rim, loose or through the net. A second in a state costs more the worse
the motion fits, and each change of state has a price. The story is told from the tracking alone.
The numbers below were chosen on half of the real games that `benchmarks.touches` scores.
"""

import numpy as np

from nba_shots_dag.basketball.tracking import PLAYERS_A_SIDE
from nba_shots_dag.possessions.ball_motion import Ball, Reach, Samples, measure

NOBODY = 0
HELD = slice(PLAYERS_A_SIDE)
PASS, SHOT, AT_RIM, LOOSE, IN_NET, STATES_A_SIDE = range(PLAYERS_A_SIDE, PLAYERS_A_SIDE + 6)
_FAR_FETCHED = 50.0
# From, to, and the price if the ball stays with the side and if it goes to the other.
_CHANGES = (
    (HELD, HELD, 2.6, 7.0),
    (HELD, PASS, 0.5, _FAR_FETCHED),
    (HELD, SHOT, 0.2, _FAR_FETCHED),
    (HELD, AT_RIM, 0.2, _FAR_FETCHED),
    (HELD, LOOSE, 4.0, 4.0),
    (PASS, HELD, 0.5, 4.0),
    (PASS, SHOT, 5.0, _FAR_FETCHED),
    (PASS, LOOSE, 4.0, 4.0),
    (SHOT, AT_RIM, 0.0, _FAR_FETCHED),
    (SHOT, LOOSE, 2.4, _FAR_FETCHED),
    (AT_RIM, HELD, 1.4, 1.1),
    (AT_RIM, LOOSE, 0.0, _FAR_FETCHED),
    (AT_RIM, IN_NET, 0.3, _FAR_FETCHED),
    (LOOSE, HELD, 1.0, 0.7),
    (LOOSE, SHOT, 1.8, _FAR_FETCHED),
    (LOOSE, AT_RIM, 1.8, _FAR_FETCHED),
    (LOOSE, LOOSE, 0.0, 0.0),
    (IN_NET, HELD, 7.0, 1.5),
    (IN_NET, PASS, _FAR_FETCHED, 1.5),
)


def state_costs(samples: Samples, home_basket: np.ndarray) -> np.ndarray:
    """[samples, 2 sides, states]. `home_basket` is the one that the home team attacks in each."""
    ball, reach = measure(samples)
    attacking = ball.basket ^ home_basket
    side, player = np.divmod(reach.place, PLAYERS_A_SIDE)
    costs = np.full((len(attacking), 2, STATES_A_SIDE), np.inf)
    costs[reach.sample, side, player] = _held(ball, reach, side != attacking[reach.sample])
    costs[:, :, PASS] = _passed(ball)[:, None]
    for state, cost in _after_a_shot(ball).items():
        costs[np.arange(len(attacking)), attacking, state] = cost
    costs *= ball.step_s[:, None, None]
    return costs


def follow_ball(samples: Samples, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's state, whichever side it is of, and the id of its holder or `NOBODY`."""
    from nba_shots_dag.possessions.viterbi import cheapest_path

    prices = np.full((2, STATES_A_SIDE, STATES_A_SIDE), _FAR_FETCHED)
    for before, after, kept, lost in _CHANGES:
        prices[0, before, after], prices[1, before, after] = kept, lost
    np.fill_diagonal(prices[0], 0)
    switch_costs = np.block([[prices[0], prices[1]], [prices[1], prices[0]]])
    path = cheapest_path(costs.reshape(-1, 2 * STATES_A_SIDE), switch_costs, samples.afresh)
    side, state = np.divmod(path, STATES_A_SIDE)
    held = np.flatnonzero(state < PLAYERS_A_SIDE)
    holder = np.full(len(path), NOBODY, np.int64)
    holder[held] = samples.tracking.player_ids[held, (PLAYERS_A_SIDE * side + state)[held]]
    return state, holder


def _ramp(values: np.ndarray, none_at: float, all_at: float) -> np.ndarray:
    """From 0 to 1 along a straight line, and level beyond its ends."""
    return ((values - none_at) / (all_at - none_at)).clip(0, 1)


def _held(ball: Ball, reach: Reach, defends: np.ndarray) -> np.ndarray:
    too_high = 10 * _ramp(ball.height_ft, 6.75, 12)
    on_the_rim = 10 * _ramp(ball.rim_ft, 2.1, 0.8)
    tipped = 3 * _ramp(ball.knock, 4, 12) * _ramp(ball.height_ft, 7, 9)
    out_of_reach = 16 * _ramp(reach.ball_ft, 1.2, 6.3)
    only_guards_it = 1.2 * defends * _ramp(ball.basket_ft, 40, 20)[reach.sample]
    anybody = (too_high + on_the_rim - tipped)[reach.sample]
    return np.asarray(anybody + out_of_reach + only_guards_it)


def _passed(ball: Ball) -> np.ndarray:
    slow = 9.5 * _ramp(ball.speed, 18.5, 3)
    turns = 8 * _ramp(ball.turn, 7, 20)
    at_the_rim = 20 * _ramp(ball.rim_ft, 5.5, 1.6)
    return np.asarray(5 + slow + turns + at_the_rim)


def _after_a_shot(ball: Ball) -> dict[int, np.ndarray]:
    height_ft, off_the_rim = ball.height_ft, _ramp(ball.basket_ft, 1.5, 3)
    lifted = 8 * _ramp(ball.lift, 0, 6) * _ramp(height_ft, 6, 7.7)

    low = 15 * _ramp(height_ft, 13.75, 6)
    heads_away = 12 * _ramp(ball.closing, 2.8, -4)

    away_from_the_rim = 60 * _ramp(ball.rim_ft, 1.3, 3.3)
    # Beside the rim, a ball right over a player is more likely being tipped than rolling.
    over_a_player = 19 * _ramp(ball.player_ft, 1.9, 1.6)

    heads_back = 5.3 * _ramp(ball.closing, 1.3, 5) * _ramp(height_ft, 7, 9)
    climbs = 4.3 * _ramp(ball.rising, 0, 5) * _ramp(height_ft, 5, 8) * off_the_rim
    turns = 3.2 * _ramp(ball.turn, 4, 15) * off_the_rim
    on_the_rim = 30 * _ramp(ball.rim_ft, 1.5, 0.8)
    within_grasp = 4 * _ramp(height_ft, 9.2, 2.4) * _ramp(ball.player_ft, 3, 2.3)

    beside_the_net = 20 * _ramp(ball.basket_ft, 1.25, 2.7) * _ramp(height_ft, 6, 8)
    above_the_net = 20 * _ramp(height_ft, 9.2, 10.5)
    gone = 10 * _ramp(ball.basket_ft, 5, 12) + 2 * _ramp(height_ft, 5.4, 4)
    return {
        SHOT: 4 + low + heads_away + lifted,
        AT_RIM: 2.4 + away_from_the_rim + over_a_player,
        LOOSE: 5 + lifted + heads_back + climbs + turns + on_the_rim + within_grasp,
        IN_NET: 3 + beside_the_net + above_the_net + gone,
    }
