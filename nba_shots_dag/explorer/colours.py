"""The colour of a shot's quality."""

import numpy as np

# Expected points. Blue to red through a grey that still shows on the floor; 1.1 is about average.
QUALITY_SCALE = {0.7: "#1f5fa8", 0.9: "#5b9bd0", 1.1: "#aeb0b3", 1.3: "#ee8445", 1.5: "#c1272d"}
UNSCORED = "#7b8594"

_POINTS = np.linspace(min(QUALITY_SCALE), max(QUALITY_SCALE), 41)
_CHANNELS = np.array([list(bytes.fromhex(colour[1:])) for colour in QUALITY_SCALE.values()]).T
_BLENDED = np.column_stack([np.interp(_POINTS, list(QUALITY_SCALE), each) for each in _CHANNELS])
_STEPS = ["#" + bytes(colour).hex() for colour in _BLENDED.round().astype(np.uint8)]


def quality_colour(expected_points: float | None) -> str:
    if expected_points is None:
        return UNSCORED
    return _STEPS[min(int(_POINTS.searchsorted(expected_points)), len(_STEPS) - 1)]
