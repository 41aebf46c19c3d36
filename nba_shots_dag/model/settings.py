"""How the shot model is shaped and trained."""

from dataclasses import dataclass, field

from nba_shots_dag.errors import require_setting

ARCHITECTURES = ("tuned", "paper")
LOSSES = ("brier", "log_loss")


@dataclass(frozen=True)
class ModelSettings:
    architecture: str = field(
        default="tuned",
        metadata={"help": "'paper' is the network as published; 'tuned' adds to it."},
    )
    losses: tuple[str, ...] = field(
        default=LOSSES, metadata={"help": "A network is trained with each: brier, log_loss."}
    )
    width: int = field(default=32, metadata={"help": "Numbers per node and per edge."})
    layers: int = field(default=2, metadata={"help": "Spatio-temporal layers."})
    members: int = field(default=2, metadata={"help": "Networks averaged for each fold and loss."})
    epochs: int = field(default=12, metadata={"help": "Passes over the training shots."})
    batch_size: int = field(default=128, metadata={"help": "Shots per step."})
    learning_rate: float = field(default=3e-3, metadata={"help": "AdamW's peak rate."})
    weight_decay: float = field(default=0.05, metadata={"help": "AdamW's decay."})
    seed: int = field(default=0, metadata={"help": "The same seed repeats a run exactly."})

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


_RANGES = {
    "width": (4, 512),
    "layers": (1, 8),
    "members": (1, 64),
    "epochs": (1, 1000),
    "batch_size": (8, 8192),
    "learning_rate": (1e-6, 1),
    "weight_decay": (0, 10),
    "seed": (0, 2**31 - 1),
}

PRESETS = {
    "quick": ModelSettings(width=16, layers=1, members=1, epochs=2),
    "demo": ModelSettings(width=16, layers=1, members=1, epochs=8),
    "standard": ModelSettings(),
    "thorough": ModelSettings(members=8),
    "paper": ModelSettings(architecture="paper", members=1),
}
