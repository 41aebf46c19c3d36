"""The cheapest path through a sequence of states (Viterbi 1967), compiled by numba.

Import this inside the function that needs it: numba takes a third of a second to load.
"""

import numpy as np
from numba import njit


@njit(cache=True)
def cheapest_path(costs: np.ndarray, switch_costs: np.ndarray, afresh: np.ndarray) -> np.ndarray:
    """The state of each frame, [frames], such that the sum of all costs is least.

    `costs` [frames, states] is paid for being in a state, and must not be NaN.
    `switch_costs` [states, states] is paid for going from the row's state to the column's.
    Where `afresh` [frames] is true, nothing ties the frame to the one before it.
    """
    frames, states = costs.shape
    came_from = np.empty((frames, states), np.int16)
    before, total = np.zeros(states), np.zeros(states)
    for frame in range(frames):
        before, total = total, before
        cheapest = before.argmin()
        for state in range(states):
            best, least = cheapest, 0.0
            if frame > 0 and not afresh[frame]:
                least = np.inf
                for earlier in range(states):
                    cost = before[earlier] - before[cheapest] + switch_costs[earlier, state]
                    if cost < least:
                        best, least = earlier, cost
            came_from[frame, state] = best
            total[state] = least + costs[frame, state]
    path = np.empty(frames, np.int64)
    state = total.argmin()
    for frame in range(frames - 1, -1, -1):
        path[frame] = state
        state = came_from[frame, state]
    return path
