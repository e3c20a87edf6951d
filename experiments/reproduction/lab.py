"""Where the simulations behind the tables run: each once, on as many cores as allowed."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from experiments.executor import Executor
from experiments.progress import progress_bar

Point = TypeVar("Point", bound=Hashable)
Outcome = TypeVar("Outcome")


class Lab:
    """`core` is the timing table for every simulated Thumb core."""

    def __init__(self, executor: Executor, core: str) -> None:
        self.core = core
        self._executor = executor
        self._known: dict[tuple[Callable[[Any], Any], Hashable], Any] = {}

    def map(
        self, title: str, function: Callable[[Point], Outcome], points: Iterable[Point]
    ) -> dict[Point, Outcome]:
        """Return `function` at each point. Worker processes must be able to pickle all three."""
        wanted = list(dict.fromkeys(points))
        if missing := [point for point in wanted if (function, point) not in self._known]:
            with progress_bar(title, len(missing)) as show:
                finished = self._executor.map_unordered(function, missing)
                for done, (point, outcome) in enumerate(finished, 1):
                    self._known[function, point] = outcome
                    show(done)
        return {point: self._known[function, point] for point in wanted}
