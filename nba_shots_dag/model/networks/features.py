"""The court geometry that the tuned network and the baselines both read off each node.

All of it is a function of the graph's own node features, computed inside the network, so a mirror
image, a moved defender or an explainer's mask carries through to everything.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES, POSITION, ROSTER, VELOCITY
from nba_shots_dag.shots.windows import BALL, DEFENDERS, ENTITIES, PLAYERS, SHOOTER

# Typical sizes, fixed rather than fitted so that no statistic crosses from one fold to another.
_TYPICAL = {
    **dict.fromkeys(("x_ft", "y_ft"), 15),
    **dict.fromkeys(("vx_ft_s", "vy_ft_s", "vz_ft_s"), 8),
    **dict.fromkeys(("shot_clock_s", "possession_s"), 12),
    **{"z_ft": 5, "touch_s": 6, "dribbles": 6, "pass_ft": 20, "extra_height_in": 4},
}

BASKET_RINGS_FT = (2, 4, 6, 9, 14, 22.5)
SHOOTER_RINGS_FT = (2, 3.5, 5, 7)
# Where a node is heading: its place this much later, if it kept its velocity.
HEADING_S = 0.3
# A shot is contested this far in front of the shooter, or half way to the basket if that is less.
CONTEST_FT = 3.0
# Where a player is going for the rebound: his place this much later.
CRASH_S = 0.8
# A foul is judged on the play up to this long before the release. After that the contact has come,
# and a ball that is knocked loose or players who let up would give it away. Boosting's AUC for a
# fouled miss levels off here: .75 at 0.72 s, .79 at this cut, and .80 with all up to the release.
BEFORE_CONTACT_S = 0.36

# The planes of how the shooter came by the ball, and of how long he has left.
HISTORY = ("possession_s", "early", "touch_s", "quick", "dribbles", "pass_ft", "hurried")

_SHOOTER, _BALL = slice(SHOOTER, SHOOTER + 1), slice(BALL, BALL + 1)


def planes(nodes: Tensor) -> dict[str, Tensor]:
    """Every node feature, scaled, and all that is worked out from them: [shots, frames, 11]."""
    raw = dict(zip(NODE_FEATURES, nodes.unbind(-1), strict=True))
    return {
        **{name: plane / _TYPICAL.get(name, 1) for name, plane in raw.items()},
        **geometry(nodes),
        "hurried": hurried(raw["shot_clock_s"]),
        "early": _near(raw["possession_s"], 3),
        "quick": _near(raw["touch_s"], 1) * raw["is_shooter"],
    }


def hurried(shot_clock_s: Tensor) -> Tensor:
    """2 with no time left to shoot, and next to nothing from 10 s."""
    return _near(shot_clock_s, 3)


def geometry(nodes: Tensor) -> dict[str, Tensor]:
    """Each node as seen from the basket, the shooter and the ball: [shots, frames, 11] by name.

    "Along" points from the release spot to the basket, so that a contest looks the same from
    anywhere on the floor. Every feature is scaled to vary by about 1.
    """
    planes = nodes[..., :5].movedim(-1, 0).contiguous()
    place, velocity = planes[:2], planes[3:]
    basket_ft = _length(place)
    spot, shot_ft = place[..., -1:, _SHOOTER], basket_ft[..., -1:, _SHOOTER]
    along = -spot / shot_ft
    across = torch.stack([-along[1], along[0]])
    offset = place - place[..., _SHOOTER]
    shooter_ft, ball_ft = _length(offset), _length(place - place[..., _BALL])
    near_shooter = _near(shooter_ft, 5)
    bearing = offset * (near_shooter / shooter_ft)
    heading = place + HEADING_S * velocity
    contest = spot + along * (shot_ft / 2).clamp(max=CONTEST_FT)
    return {
        "at_basket": _near(basket_ft, 3),
        "near_basket": _near(basket_ft, 8),
        "from_basket": basket_ft / 15 - 1,
        "out_front": place[0] / basket_ft,
        "out_wide": place[1].abs() / basket_ft,
        "at_shooter": _near(shooter_ft, 2),
        "near_shooter": near_shooter,
        "from_shooter": shooter_ft.log() / 2,
        "in_front": _dot(bearing, along),
        "beside": _dot(bearing, across),
        "closing": _dot(bearing, velocity[..., _SHOOTER] - velocity) / 8,
        "speed_along": _dot(velocity, along) / 6,
        "speed_across": _dot(velocity, across) / 6,
        "speed": _length(velocity) / 6 - 1,
        "at_ball": _near(ball_ft, 3),
        "from_ball": ball_ft.log() / 2,
        "at_spot": _near(_length(place - spot), 4),
        "at_contest": _near(_length(place - contest), 3),
        "behind_shooter": torch.tanh((basket_ft - basket_ft[..., _SHOOTER]) / 2),
        "heading_to_basket": _near(_length(heading), 3),
        "heading_to_shooter": _near(_length(heading - heading[..., _SHOOTER]), 3),
        "heading_to_contest": _near(_length(heading - contest), 3),
        "close_shot": _near(shot_ft, 5).expand_as(basket_ft),
        "shot_length": (shot_ft / 10 - 1).expand_as(basket_ft),
        **{f"beyond_{ft}_ft": torch.tanh((basket_ft - ft) / 1.5) for ft in BASKET_RINGS_FT},
        **{f"within_{ft}_ft": torch.sigmoid((ft - shooter_ft) * 1.5) for ft in SHOOTER_RINGS_FT},
    }


def match_up(named: dict[str, Tensor]) -> Tensor:
    """[shots, MATCH_UP_FEATURES]: the shooter's and his defenders' size, and the `HISTORY`.

    Each is there once for every shot, and once more for those near the basket.
    """
    now = {name: plane[:, -1] for name, plane in named.items()}
    guarding = now["near_shooter"][:, DEFENDERS]
    own = [now[name][:, SHOOTER] for name in (*ROSTER, *HISTORY)]
    facts = torch.stack([*own, (now["extra_height_in"][:, DEFENDERS] * guarding).sum(1)], dim=1)
    return torch.cat([facts, facts * now["close_shot"][:, _SHOOTER]], dim=1)


def boxing_out(nodes: Tensor) -> dict[str, Tensor]:
    """Each player's place for the rebound, at the release: [shots, 1, 10] by name."""
    now = nodes[:, -1:, :PLAYERS]
    place, velocity = now[..., :2].movedim(-1, 0), now[..., 3:5].movedim(-1, 0)
    basket_ft, later = _length(place), place + CRASH_S * velocity
    along = -place[..., _SHOOTER] / basket_ft[..., _SHOOTER]
    defends, height = (now[..., NODE_FEATURES.index(n)] for n in ("is_defender", "extra_height_in"))

    def between(plane: Tensor) -> Tensor:
        return plane.unsqueeze(-2) - plane.unsqueeze(-1)  # The other's less his own.

    rivals = between(defends).abs()
    near_rival = rivals * _near(_length(between(place)), 4)
    inside = torch.tanh(between(basket_ft) / 2)
    return {
        "crashing": -_dot(place, velocity) / basket_ft / 4,
        "soon_at_basket": _near(_length(later), 6),
        "soon_from_basket": _length(later) / 15 - 1,
        "far_side": torch.tanh(_dot(place, along) / 8),
        "crowded": near_rival.sum(-1),
        "inside_position": (near_rival * inside).sum(-1),
        "soon_inside": (near_rival * torch.tanh(between(_length(later)) / 2)).sum(-1),
        "taller": -(near_rival * between(height)).sum(-1) / 4,
        "rivals_behind": (rivals * inside).sum(-1) / 3,
        "team_mates_behind": ((1 - rivals) * inside).sum(-1) / 3,
    }


def frames_before_contact(offsets_s: Sequence[float]) -> int:
    """How many frames a foul is judged on. The oldest is always among them."""
    return max(sum(offset >= BEFORE_CONTACT_S for offset in offsets_s), 1)


def before_contact(nodes: Tensor, frames: int) -> Tensor:
    """The first `frames`, with the ball put on the floor where the shooter is."""
    early = nodes[:, :frames].clone()
    for state in (POSITION, VELOCITY):
        early[:, :, BALL, state] = early[:, :, SHOOTER, state]
    return early


def feet_from_shooter(nodes: Tensor) -> Tensor:
    place = nodes[..., :2].movedim(-1, 0)
    return _length(place - place[..., _SHOOTER])


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return torch.addcmul(a[0] * b[0], a[1], b[1])


def _length(vector: Tensor) -> Tensor:
    # Half a foot of softening keeps directions and gradients finite where two nodes coincide.
    return torch.sqrt(_dot(vector, vector) + 0.25)


def _near(distance_ft: Tensor, reach_ft: float) -> Tensor:
    return 2 * torch.exp(distance_ft / -reach_ft)


_BLANK = torch.zeros(1, 1, ENTITIES, len(NODE_FEATURES))
PLANES, GEOMETRY = tuple(planes(_BLANK)), tuple(geometry(_BLANK))
MATCH_UP_FEATURES = match_up(planes(_BLANK)).shape[1]
BOXING_OUT_FEATURES = len(boxing_out(_BLANK))
