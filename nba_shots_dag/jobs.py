"""How library code hands independent work to whoever runs it."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class MapJobs(Protocol):
    """Like the built-in `map`, which is the default: results come back in the order of the jobs.

    The pipeline passes one that spreads jobs over processes or a cluster, so `work` must be a
    module-level function or a `functools.partial` of one.
    """

    def __call__(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], /
    ) -> Iterable[Result]: ...
