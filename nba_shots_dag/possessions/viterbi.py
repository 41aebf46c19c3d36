"""The cheapest path through a sequence of states (Viterbi 1967), compiled by numba.

Import this inside the function that needs it: numba is slow to load.
"""

import numpy as np
from numba import njit


def cheapest_path(costs: np.ndarray, switch_costs: np.ndarray, afresh: np.ndarray) -> np.ndarray:
    """The state of each frame, [frames], such that the sum of all costs is least.

    `costs` [frames, states] is paid for being in a state, infinite where it is ruled out.
    `switch_costs` [states, states] is paid for going from the row's state to the column's.
    These must be finite and not negative.
    Where `afresh` [frames] is true, nothing ties the frame to the one before it.
    """
    came_from, path = np.empty(costs.shape, np.int16), np.empty(len(costs), np.int64)
    totals = np.zeros((2, costs.shape[1]))
    _search(costs, switch_costs, switch_costs.max(), afresh, totals, came_from, path)
    return path


@njit(cache=True)
def _search(
    costs: np.ndarray,
    switch_costs: np.ndarray,
    dearest_switch: float,
    afresh: np.ndarray,
    totals: np.ndarray,
    came_from: np.ndarray,
    path: np.ndarray,
) -> None:
    """Fill `path`. It calls nothing of NumPy's, which would take most of the time to compile."""
    frames, states = costs.shape
    cheapest = 0
    for frame in range(frames):
        before, total = totals[frame % 2], totals[1 - frame % 2]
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
        cheapest, least = 0, np.inf
        for state in range(states):
            total[state] += costs[frame, state]
            if total[state] < least:
                cheapest, least = state, total[state]
    for frame in range(frames - 1, -1, -1):
        path[frame] = cheapest
        cheapest = came_from[frame, cheapest]
