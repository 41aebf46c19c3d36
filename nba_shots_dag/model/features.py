"""What the network reads off each node.

Everything here is a function of the graph's own node features, computed inside the network, so
a mirror image, a moved defender or an explainer's mask carries through to all of it.
"""

import torch
from torch import Tensor

from nba_shots_dag.graphs.shot_graphs import NODE_FEATURES
from nba_shots_dag.shots.windows import BALL, SHOOTER

# Typical sizes, fixed rather than fitted so that no statistic crosses from one fold to another.
_TYPICAL = {"x_ft": 15, "y_ft": 15, "z_ft": 5, "shot_clock_s": 12} | dict.fromkeys(
    ("vx_ft_s", "vy_ft_s", "vz_ft_s"), 8
)
SCALE = [1 / _TYPICAL.get(name, 1) for name in NODE_FEATURES]
GEOMETRY_FEATURES = 18


def geometry(nodes: Tensor) -> Tensor:
    """Each node as seen from the basket, the shooter and the ball, [..., GEOMETRY_FEATURES].

    "Along" points from the release spot to the basket, so that a contest looks the same from
    anywhere on the floor.
    """
    x, y, _, vx, vy = nodes[..., :5].movedim(-1, 0).contiguous()
    shooter, ball = slice(SHOOTER, SHOOTER + 1), slice(BALL, BALL + 1)
    basket_ft = _length(x, y)
    cos, sin = x / basket_ft, y / basket_ft
    aim_x, aim_y = -cos[:, -1:, shooter], -sin[:, -1:, shooter]
    dx, dy = x - x[..., shooter], y - y[..., shooter]
    shooter_ft = _length(dx, dy)
    ball_ft = _length(x - x[..., ball], y - y[..., ball])
    near = torch.exp(-shooter_ft / 5)
    closing = -((vx - vx[..., shooter]) * dx + (vy - vy[..., shooter]) * dy) / shooter_ft
    features = [
        2 * torch.exp(-basket_ft / 3),
        2 * torch.exp(-basket_ft / 8),
        basket_ft / 15 - 1,
        cos,
        sin.abs(),
        2 * near,
        2 * torch.exp(-shooter_ft / 2),
        shooter_ft.log() / 2,
        2 * near * (dx * aim_x + dy * aim_y) / shooter_ft,
        2 * near * (dy * aim_x - dx * aim_y) / shooter_ft,
        near * closing / 4,
        (vx * aim_x + vy * aim_y) / 6,
        (vy * aim_x - vx * aim_y) / 6,
        _length(vx, vy) / 6 - 1,
        2 * torch.exp(-ball_ft / 3),
        ball_ft.log() / 2,
        (2 * torch.exp(-basket_ft[:, -1:, shooter] / 5)).expand_as(x),
        (basket_ft[:, -1:, shooter] / 10 - 1).expand_as(x),
    ]
    return torch.stack(features).movedim(0, -1)


def _length(x: Tensor, y: Tensor) -> Tensor:
    # Half a foot of softening keeps directions and gradients finite where two nodes coincide.
    return torch.sqrt(x * x + y * y + 0.25)
