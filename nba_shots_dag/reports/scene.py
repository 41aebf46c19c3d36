"""One shot's graph on its court, in feet, for the template `explain/scene.html` to draw."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nba_shots_dag.basketball.court import Court
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.explaining.attention import Attention
from nba_shots_dag.reports.court_svg import court_drawing, line_path
from nba_shots_dag.reports.text import short_names
from nba_shots_dag.shots.windows import ENTITIES, PLAYERS, SHOOTER

_ROLES = ("shooter", *["attack"] * 4, *["defence"] * 5, "ball")
_MARGIN_FT = 3.0
# A name's box, at the font size that the template gives it, and where it may stand.
_LETTER_FT, _LINE_FT, _DOT_FT = 1.0, 1.9, 1.2
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])


def scene_drawing(
    graph: ShotGraphs, attention: Attention, court: Court, names: Mapping[int, str]
) -> dict[str, Any]:
    """The paper's Figure 6. Each `weight` is scaled to the largest of its kind in this shot."""
    xy_ft = graph.nodes[0, ..., :2].astype(float)
    now = xy_ft[-1]
    whole_court = now[SHOOTER, 0] > court.mid_court_x_ft - _MARGIN_FT
    far_end_ft = court.baseline_x_ft + court.length_ft
    drawing = court_drawing(court, _MARGIN_FT, far_end_ft if whole_court else None)
    player_ids = graph.player_ids[0].tolist()
    labels = list(short_names(dict(enumerate(names.get(each, "") for each in player_ids))).values())
    places = _name_places(now, labels, drawing["view"])
    node_weights = _scaled(attention.nodes[0].sum(axis=0))
    # All frames' spatial edges at once would black out the court, so each pair of entities gets
    # one line, at the release, with its attention over all frames and both directions.
    by_pair = np.zeros((ENTITIES, ENTITIES))
    np.add.at(by_pair, (np.arange(ENTITIES)[:, None], graph.neighbours[0]), attention.spatial[0])
    one, other = np.triu_indices(ENTITIES, 1)
    both_ways = attention.temporal[0, 1:, :, 0] + attention.temporal[0, :-1, :, 1]
    return {
        "court": drawing,
        "whole_court": whole_court,
        "seconds": graph.offsets_s[0],
        "entities": [
            {"role": role, "at": now[n], "path": line_path(xy_ft[:, n]), "weight": node_weights[n]}
            for n, role in enumerate(_ROLES)
        ],
        "names": list(zip(labels, places, strict=True)),
        "spatial": _lines(now[one], now[other], (by_pair + by_pair.T)[one, other]),
        "temporal": _lines(xy_ft[:-1], xy_ft[1:], both_ways),
    }


def _scaled(weights: np.ndarray) -> np.ndarray:
    # A trained network gives a few edges nearly all its attention; the root keeps the rest in view.
    return np.sqrt(weights / weights.max()).astype(float).round(2)


def _lines(starts: np.ndarray, ends: np.ndarray, weights: np.ndarray) -> list[tuple[str, float]]:
    segments = np.stack([starts, ends], axis=-2).reshape(-1, 2, 2)
    return list(zip(map(line_path, segments), _scaled(weights.ravel()), strict=True))


def _name_places(xy_ft: np.ndarray, labels: list[str], view: list[float]) -> np.ndarray:
    """Each name's centre: beside its dot, where it covers least of the dots and earlier names."""
    centres, halves = list(xy_ft), [np.full(2, _DOT_FT)] * ENTITIES
    corner, size = np.array(view[:2]), np.array(view[2:])
    for dot, label in zip(xy_ft[:PLAYERS], labels, strict=True):
        half = np.array([_LETTER_FT * len(label), _LINE_FT]) / 2
        tried = dot + _SIDES * (half + _DOT_FT)
        overlaps = (half + halves - np.abs(tried[:, None] - centres)).clip(0).prod(axis=2)
        outside = (np.abs(tried - corner - size / 2) + half - size / 2).clip(0).sum(axis=1)
        centres.append(tried[(overlaps.sum(axis=1) + _LINE_FT * outside).round(3).argmin()])
        halves.append(half)
    return np.array(centres[ENTITIES:])
