"""What the network says beside the make: a foul, the rebound, and the lead-up's actions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from nba_shots_dag.model import targets
from nba_shots_dag.model.networks.features import (
    BOXING_OUT_FEATURES,
    MATCH_UP_FEATURES,
    PLANES,
    before_contact,
    boxing_out,
    frames_before_contact,
    match_up,
    planes,
)
from nba_shots_dag.shots.windows import DEFENDERS, PLAYERS, SHOOTER

# The match-up counts for little, and at the full learning rate its weights would be noise.
MATCH_UP_PACE = 0.25
_YES_OR_NO = [*targets.HEADS, *targets.ACTIONS]
_CHUNK, _NEWTON_STEPS = 256, 3

_log_loss = partial(nn.functional.binary_cross_entropy_with_logits, reduction="none")


class HeadOutput(NamedTuple):
    match_up: Tensor  # [B]: what size, the touch and the hurry add to the log odds of a make
    fouls: Tensor  # [B, 2]: log odds of a fouled miss, and of a foul given a make
    rebounder: Tensor  # [B, 10]: each player's log chance, given that a player gets it
    actions: Tensor  # [B, kinds]: log odds that the lead-up held each

    @property
    def offensive_rebound(self) -> Tensor:
        """Log odds."""
        attack, defence = self.rebounder[:, : DEFENDERS.start], self.rebounder[:, DEFENDERS]
        return attack.logsumexp(dim=1) - defence.logsumexp(dim=1)

    def chances(self) -> list[Tensor]:
        """In the order of `targets.HEADS`."""
        return [*self.fouls.sigmoid().unbind(1), self.offensive_rebound.sigmoid()]


class Heads(nn.Module):
    """With s the read-out, and x(p) a player's planes with the roster's among them:

        actions   = W s
        rebounder = log softmax over p of MLP([x(p), boxing_out(p)]), at the release
        fouls     = MLP([g(shooter), sum over p of softmax_p(a . g(p)) g(p)]),  g = MLP(x)

    The fouls take x from the last frame `before_contact`, and so can't use s, which knows the rest.
    The rebound does no better with s, and would draw the layers away from the make.
    """

    usual: Tensor

    def __init__(self, width: int, situation_width: int, offsets_s: Sequence[float]) -> None:
        super().__init__()
        self.early_frames = frames_before_contact(offsets_s)
        self.match_up = nn.Linear(MATCH_UP_FEATURES, 1, bias=False)
        self.actions = nn.Linear(situation_width, len(targets.ACTIONS))
        self.rebounder = nn.Sequential(
            _mlp(len(PLANES) + BOXING_OUT_FEATURES, width, width),
            nn.SiLU(),
            nn.Linear(width, 1, bias=False),
        )
        self.before_contact = _mlp(len(PLANES), width, width)
        self.contact = nn.Linear(width, 1, bias=False)
        self.fouls = _mlp(2 * width, width, 2)
        nn.init.zeros_(self.match_up.weight)
        self.register_buffer("usual", torch.zeros(len(_YES_OR_NO)))

    def start_from(self, rows: pd.DataFrame) -> None:
        """Start at the log odds of these targets, which a short run would not reach by itself."""
        shares = (rows[_YES_OR_NO].sum() + 1) / (rows[_YES_OR_NO].count() + 2)
        self.usual.copy_(torch.tensor(shares.to_numpy(float)).logit())

    @torch.no_grad()
    def settle(self, features: Tensor, rows: Tensor, labels: "Labels") -> None:
        """Shift the log odds until these training `rows` get the right share of fouls and rebounds.

        Averaging weights averages log odds, and that makes rare outcomes rarer.
        """
        said = []
        for chunk in (features[some] for some in rows.split(_CHUNK)):
            no_situation = chunk.new_zeros(len(chunk), self.actions.in_features)
            heads = self(chunk, planes(chunk), no_situation)
            said.append(torch.column_stack([heads.fouls, heads.offensive_rebound]))
        happened = torch.column_stack([labels.fouls, labels.offensive_rebound])
        logits, shift = torch.cat(said), torch.zeros_like(happened[0])
        for _ in range(_NEWTON_STEPS):
            p = (logits + shift).sigmoid()
            shift += (happened - p).nansum(0) / (1 + (p * (1 - p) * ~happened.isnan()).sum(0))
        self.usual[: len(shift)] += shift

    def forward(self, features: Tensor, named: dict[str, Tensor], situation: Tensor) -> HeadOutput:
        scores = self.rebounder(_players(named | boxing_out(features))).squeeze(-1)
        early = planes(before_contact(features, self.early_frames)[:, -1:])
        each = self.before_contact(_players(early))
        focus = self.contact(each) + early["near_shooter"][:, -1, :PLAYERS, None].log1p()
        around = (focus.softmax(dim=1).to(each.dtype) * each).sum(dim=1)
        fouls, offensive, actions = self.usual.split([2, 1, len(targets.ACTIONS)])
        is_attacker = 1 - named["is_defender"][:, -1, :PLAYERS]
        return HeadOutput(
            self.match_up(match_up(named)).squeeze(-1).to(features.dtype) * MATCH_UP_PACE,
            fouls + self.fouls(torch.cat([each[:, SHOOTER], around], dim=-1)),
            (offensive * is_attacker + scores).log_softmax(dim=1),
            actions + self.actions(situation),
        )


class Labels(NamedTuple):
    """The rows of `targets` as tensors. NaN is where a head has nothing to learn."""

    make: Tensor
    fouls: Tensor
    offensive_rebound: Tensor
    rebounder: Tensor
    actions: Tensor

    @classmethod
    def of(cls, rows: pd.DataFrame, device: torch.device) -> Self:
        columns = (
            targets.MAKE,
            [targets.FOULED_MISS, targets.AND_ONE],
            targets.OFFENSIVE_REBOUND,
            targets.REBOUNDER,
            list(targets.ACTIONS),
        )
        return cls(*(torch.tensor(rows[c].to_numpy(np.float32), device=device) for c in columns))


def head_loss(heads: HeadOutput, labels: Labels, action_weight: float) -> Tensor:
    def missed_rebounder(log_chances: Tensor, entity: Tensor) -> Tensor:
        is_him = entity.unsqueeze(1) == torch.arange(PLAYERS, device=entity.device)
        return -(log_chances * is_him).sum(dim=1)

    return (
        known_mean(_log_loss, heads.fouls, labels.fouls)
        + known_mean(missed_rebounder, heads.rebounder, labels.rebounder)
        + known_mean(_log_loss, heads.offensive_rebound, labels.offensive_rebound)
        + action_weight * known_mean(_log_loss, heads.actions, labels.actions)
    )


def known_mean(loss: Callable[[Tensor, Tensor], Tensor], said: Tensor, label: Tensor) -> Tensor:
    """The mean loss where there is a label. It masks, since a GPU replays only fixed shapes."""
    known = ~label.isnan()
    return (loss(said, label.nan_to_num()) * known).sum() / known.sum().clamp(min=1)


def _players(named: dict[str, Tensor]) -> Tensor:
    """The last frame's players, [B, 10, planes]."""
    return torch.stack([plane[:, -1, :PLAYERS] for plane in named.values()], dim=-1)


def _mlp(inputs: int, width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.SiLU(), nn.Linear(width, outputs))
