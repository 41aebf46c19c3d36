"""Charts that take the width that they are given while their text keeps its size.

`templates/fluid_chart.html` shows them. On a phone, a picture would shrink past reading.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

MARGIN = 0.05


@dataclass(frozen=True)
class Axis:
    """From left to right, or from top to bottom."""

    start: float
    end: float
    labels: Mapping[float, str]

    @classmethod
    def around(cls, *values: ArrayLike, upward: bool = False) -> Self:
        """An axis that holds these values, labelled at round numbers."""
        everything = np.concatenate([np.ravel(each) for each in values])
        margin = MARGIN * np.ptp(everything) or 1
        low, high = everything.min() - margin, everything.max() + margin
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        labels = {tick: f"{tick:zg}".replace("-", "−") for tick in ticks if low <= tick <= high}
        return cls(high, low, labels) if upward else cls(low, high, labels)

    @classmethod
    def of_rows(cls, names: Iterable[str]) -> Self:
        """Row 0 is at the top."""
        labels: dict[float, str] = dict(enumerate(names))
        return cls(-0.5, len(labels) - 0.5, labels)

    def percent(self, values: ArrayLike) -> np.ndarray:
        return (100 * (np.asarray(values) - self.start) / (self.end - self.start)).round(1)


@dataclass(frozen=True)
class Chart:
    """Each mark has a `style`: classes of `fluid_chart.html`, such as "thick orange"."""

    x: Axis
    y: Axis
    title: str = ""
    paths: list[tuple[str, str]] = field(default_factory=list)

    def line(self, style: str, x: ArrayLike, y: ArrayLike) -> None:
        self.paths.append((style, "M" + "L".join(self._points(x, y))))

    def band(self, style: str, x: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> None:
        outline = self._points(x, lower) + self._points(x, upper)[::-1]
        self.paths.append((f"band {style}", "M" + "L".join(outline)))

    def dots(self, style: str, x: ArrayLike, y: ArrayLike) -> None:
        self.paths.append((f"dot {style}", "".join(f"M{at}h0" for at in self._points(x, y))))

    def columns(self, style: str, x: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> None:
        self._segments(style, self._points(x, lower), self._points(x, upper))

    def bars(self, style: str, y: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> None:
        self._segments(style, self._points(lower, y), self._points(upper, y))

    def _segments(self, style: str, starts: list[str], ends: list[str]) -> None:
        pairs = zip(starts, ends, strict=True)
        self.paths.append((style, "".join(f"M{start}L{end}" for start, end in pairs)))

    def _points(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        return [f"{a:g} {b:g}" for a, b in np.broadcast(self.x.percent(x), self.y.percent(y))]
