"""The look that every figure shares, without touching Matplotlib's global state for good."""

import functools
import io
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator, PercentFormatter

from nba_shots_dag.atomic import replacing

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = PALETTE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
)
INK, GREY, PALE = "#1c2430", "#7b8594", "#dfe3e9"
PAGE_WIDTH_IN = 9.6
# Two of these fill a page's width, and one can be read on a phone.
PANEL_WIDTH_IN = 4.4

_STYLE: dict[Any, Any] = {
    # Names come from users' files, and a dollar sign in one must not start a formula.
    "text.parse_math": False,
    "svg.hashsalt": "nba-shots",
    "font.size": 9,
    "text.color": INK,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler("color", PALETTE),
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.04,
    "grid.color": PALE,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
}
# The style is swapped into one global table, so a server's threads must take turns.
_DRAWING = threading.RLock()

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")


def styled(draw: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """Run a function that makes or saves a figure under the shared style."""

    @functools.wraps(draw)
    def draw_in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawn:
        with _DRAWING, mpl.rc_context(_STYLE):
            return draw(*args, **kwargs)

    return draw_in_style


def new_figure(height_in: float, width_in: float = PAGE_WIDTH_IN) -> Figure:
    """An empty figure, by default as wide as a page. Call it from a `styled` function."""
    return Figure(figsize=(width_in, height_in), layout="constrained")


def as_percent(axis: Axis) -> None:
    """Label an axis of shares in whole percentages."""
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(PercentFormatter(1, decimals=0))


@styled
def figure_bytes(figure: Figure, image_format: str = "png") -> bytes:
    """The figure as PNG or SVG; the same figure always gives the same bytes."""
    image = io.BytesIO()
    metadata = dict.fromkeys(("Date", "Creator")) if image_format == "svg" else {"Software": None}
    figure.savefig(image, format=image_format, dpi=160, metadata=metadata)
    return image.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    """Write the figure to a `.png` or `.svg` file."""
    with replacing(path) as scratch:
        scratch.write_bytes(figure_bytes(figure, path.suffix.removeprefix(".").lower()))
