"""How the shot model is shaped and trained."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

from nba_shots_dag.errors import require_setting

ARCHITECTURES = ("tuned", "paper")
LOSSES = ("brier", "log_loss")
SHAPE = ("architecture", "width", "layers")  # What the sizes of the weights follow from.

_RANGES = {
    "width": (4, 512),
    "layers": (0, 8),
    "members": (0, 64),
    "epochs": (0, 1000),
    "batch_size": (8, 8192),
    "learning_rate": (1e-6, 1),
    "weight_decay": (0, 10),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True)
class ModelSettings:
    architecture: str = field(
        default="tuned",
        metadata={"help": "'paper' is the network as published; 'tuned' adds to it."},
    )
    losses: tuple[str, ...] = field(
        default=LOSSES, metadata={"help": "Networks are trained with each: brier, log_loss."}
    )
    width: int = field(default=32, metadata={"help": "Numbers per node and per edge."})
    layers: int = field(
        default=0, metadata={"help": "Spatio-temporal layers; 0 is the default, one."}
    )
    members: int = field(
        default=0,
        metadata={"help": "Networks averaged for each fold and loss; 0 is the default, one."},
    )
    epochs: int = field(
        default=0, metadata={"help": "Passes over the training shots; 0 suits them to the data."}
    )
    batch_size: int = field(default=128, metadata={"help": "Shots per step."})
    learning_rate: float = field(default=6e-3, metadata={"help": "AdamW's peak rate."})
    weight_decay: float = field(default=0.1, metadata={"help": "AdamW's decay."})
    bfloat16: bool = field(
        default=True, metadata={"help": "Train in bfloat16 on devices that have it built in."}
    )
    seed: int = field(default=0, metadata={"help": "The same seed repeats a run exactly."})
    competitions: tuple[str, ...] = field(
        default=(),
        metadata={"help": "Those to train on together; [] takes the one with most shots."},
    )

    def __post_init__(self) -> None:
        require_setting(
            self.architecture in ARCHITECTURES,
            f"architecture is {self.architecture!r}; choose from {', '.join(ARCHITECTURES)}.",
        )
        require_setting(
            0 < len(self.losses) == len(set(self.losses) & set(LOSSES)),
            f"losses is {list(self.losses)}; name one or both of {', '.join(LOSSES)}, once each.",
        )
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            require_setting(least <= value <= most, f"{name} is {value}; give {least} to {most}.")

    def adapting(self, earlier: "ModelSettings") -> Self:
        """These settings, for networks that go on from those of `earlier`."""
        return replace(self, **{name: getattr(earlier, name) for name in SHAPE})

    def sized_for(self, shots: int) -> Self:
        """These settings with every 0 filled in.

        Passes fall with the root of the shots, so ten times the games take three times as long.
        A second layer or network has not shown in the score on any number of games that we had.
        """
        return replace(
            self,
            layers=self.layers or 1,
            members=self.members or 1,
            epochs=self.epochs or min(math.ceil(11.5 * (10_000 / shots) ** 0.5), 14),
        )


PRESETS = {
    "quick": ModelSettings(width=16, members=1, epochs=2),
    # At this width, converting to bfloat16 costs more than it saves.
    "demo": ModelSettings(
        width=16, losses=("brier",), epochs=4, learning_rate=0.015, bfloat16=False
    ),
    # The two losses tie, and a second network adds next to nothing to the blend.
    "standard": ModelSettings(losses=("brier",)),
    "thorough": ModelSettings(members=16),
    "paper": ModelSettings(architecture="paper", layers=2, members=1),
}
