"""What a shot's graph is made of."""

from dataclasses import dataclass, field
from itertools import pairwise

from nba_shots_dag.errors import require_setting

MOST_FRAMES = 32
LONGEST_OFFSET_S = 24.0


@dataclass(frozen=True)
class GraphSettings:
    frame_offsets_s: tuple[float, ...] = field(
        default=(3.0, 2.0, 1.2, 0.72, 0.36, 0.12, 0.0),
        metadata={"help": "Seconds before the release of each frame, oldest first, ending in 0."},
    )
    neighbours: int = field(
        default=3,
        metadata={"help": "The paper's k: how many nearest nodes send to each node of a frame."},
    )
    ball_hidden_s: float = field(
        default=0.2,
        metadata={"help": "The ball's last seconds before the release, which no model sees."},
    )

    def __post_init__(self) -> None:
        offsets = self.frame_offsets_s
        require_setting(
            2 <= len(offsets) <= MOST_FRAMES
            and all(earlier > later for earlier, later in pairwise(offsets))
            and offsets[0] <= LONGEST_OFFSET_S
            and offsets[-1] == 0,
            f"frame_offsets_s is {list(offsets)}; give 2 to {MOST_FRAMES} falling times of at most "
            f"{LONGEST_OFFSET_S:g} s that end in 0, such as [2, 1, 0.4, 0].",
        )
        require_setting(
            1 <= self.neighbours <= 10, f"neighbours is {self.neighbours}; give 1 to 10."
        )
        require_setting(
            0 <= self.ball_hidden_s <= offsets[0],
            f"ball_hidden_s is {self.ball_hidden_s}; give 0 to {offsets[0]:g} s, the oldest frame.",
        )
