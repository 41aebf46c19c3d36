"""What a user may choose about the 3-point rating and the models of it."""

import math
from dataclasses import dataclass, field

from nba_shots_dag.errors import require_setting

SHORT_SEASONS = ("2019-20", "2020-21")
SAMPLERS = ("gibbs", "nuts")
MAX_QUANTILES = 25
MAX_FOLDS = 20
MAX_TARGET_ESS = 20_000


@dataclass(frozen=True)
class ShooterSettings:
    """The rating, the players who qualify for it, and how the models are fitted and judged."""

    rating_weights: tuple[float, ...] = field(
        default=(0.4, 0.3, 0.2, 0.1),
        metadata={"help": "Worth of a made three with the defender at 0-2, 2-4, 4-6 and 6+ ft."},
    )
    min_games: int = field(default=41, metadata={"help": "Games that a player needs to qualify."})
    min_games_short_season: int = field(
        default=36, metadata={"help": "Games needed in the shortened 2019-20 and 2020-21 seasons."}
    )
    min_made_threes: int = field(
        default=1, metadata={"help": "Made threes that a player needs to qualify."}
    )
    quantiles: tuple[float, ...] = field(
        default=(0.05, 0.25, 0.5, 0.75, 0.95),
        metadata={"help": "Quantiles of the rating to model, in rising order."},
    )
    interval: float = field(
        default=0.9, metadata={"help": "How often `lower` to `upper` should hold the true effect."}
    )
    sampler: str = field(
        default="gibbs", metadata={"help": "gibbs, or nuts as a much slower cross-check."}
    )
    target_ess: int = field(
        default=1000, metadata={"help": "Effective sample size that every coefficient must reach."}
    )
    max_r_hat: float = field(
        default=1.01, metadata={"help": "Largest R-hat that counts as converged."}
    )
    folds: int = field(default=10, metadata={"help": "Folds of the cross-validation by player."})
    seed: int = field(default=0, metadata={"help": "Seed of the chains and the folds."})

    def __post_init__(self) -> None:
        weights, quantiles = self.rating_weights, self.quantiles
        require_setting(
            len(weights) == 4
            and all(0 <= weight < math.inf for weight in weights)
            and any(weights),
            f"rating_weights must be four numbers, none negative and not all zero, not {weights}",
        )
        require_setting(
            0 < len(quantiles) <= MAX_QUANTILES
            and all(0.01 <= tau <= 0.99 for tau in quantiles)
            and list(quantiles) == sorted(set(quantiles)),
            f"quantiles must be 1 to {MAX_QUANTILES} different numbers from 0.01 to 0.99 in rising"
            f" order, not {quantiles}",
        )
        require_setting(
            self.sampler in SAMPLERS,
            f"sampler must be {' or '.join(SAMPLERS)}, not {self.sampler!r}",
        )
        for name, lowest, highest in (
            ("min_games", 1, 82),
            ("min_games_short_season", 1, 82),
            ("min_made_threes", 0, 500),
            ("interval", 0.5, 0.999),
            ("target_ess", 100, MAX_TARGET_ESS),
            ("max_r_hat", 1.001, 1.2),
            ("folds", 3, MAX_FOLDS),
            ("seed", 0, 2**32 - 1),
        ):
            value = getattr(self, name)
            require_setting(
                lowest <= value <= highest,
                f"{name} must be from {lowest} to {highest}, not {value}",
            )

    def games_needed(self, season: str) -> int:
        """The games that qualify a player in `season`."""
        return self.min_games_short_season if season in SHORT_SEASONS else self.min_games
