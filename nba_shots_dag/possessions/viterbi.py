"""The cheapest path through a sequence of states (Viterbi 1967), compiled by numba.

Import this inside the function that needs it: numba is slow to load.
"""

import numpy as np
from numba import njit


@njit(cache=True)
def cheapest_path(costs: np.ndarray, switch_costs: np.ndarray, afresh: np.ndarray) -> np.ndarray:
    """The state of each frame, [frames], such that the sum of all costs is least.

    `costs` [frames, states] is paid for being in a state, infinite where it is ruled out.
    `switch_costs` [states, states] is paid for going from the row's state to the column's.
    These must be finite and not negative.
    Where `afresh` [frames] is true, nothing ties the frame to the one before it.
    """
    frames, states = costs.shape
    came_from = np.empty((frames, states), np.int16)
    before, total = np.zeros(states), np.zeros(states)
    dearest_switch = switch_costs.max()
    for frame in range(frames):
        before, total = total, before
        cheapest = before.argmin()
        tied = frame > 0 and not afresh[frame]
        for state in range(states):
            came_from[frame, state] = cheapest
            total[state] = switch_costs[cheapest, state] if tied else 0.0
        for earlier in range(states if tied else 0):
            behind = before[earlier] - before[cheapest]
            # From further behind, no switch beats the one from the cheapest state.
            if behind < dearest_switch:
                for state in range(states):
                    if behind + switch_costs[earlier, state] < total[state]:
                        total[state] = behind + switch_costs[earlier, state]
                        came_from[frame, state] = earlier
        for state in range(states):
            total[state] += costs[frame, state]
    path = np.empty(frames, np.int64)
    state = int(total.argmin())
    for frame in range(frames - 1, -1, -1):
        path[frame] = state
        state = came_from[frame, state]
    return path
