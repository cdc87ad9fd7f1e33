"""What lasts from frame to frame: flows, and searches that are under way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from . import _core
from ._answers import Route
from ._arrays import read_only
from ._options import Cell, Cells, Floats, Integers, Status
from ._place import Place


class Flow:
    """A field toward goals that follows its grid, from `Grid.flow`.

    After each `update`, its costs and steps are those of a fresh field. Until then they are the old ones.

    >>> grid = Grid(cost=np.ones((2, 3)))
    >>> flow = grid.flow((0, 2))
    >>> grid[0, 1] = "wall"
    >>> flow.update().tolist()
    [[0, 0], [0, 1]]
    >>> flow.cost((0, 0)), flow.step((0, 0))
    (4.0, (1, 0))
    """

    __module__ = "wallbreak"

    def __init__(self, found: _core.Flow, shape: tuple[int, ...]) -> None:
        self._found, self._shape = found, shape
        self._costs: Floats | None = None

    def update(self) -> Integers:
        """Catches up with the grid's edits and with moved `goals`, and returns the cells whose cost changed.

        It repairs what depends on the edits. It finds the field afresh if that is much of it, or under a rule
        with memory, such as a budget or a turn cost. If it raises, no cell has a cost or a step until an
        update succeeds.
        """
        costs, self._costs = self._costs, None
        changed = self._found.update()
        self._costs = None if len(changed) else costs
        return changed

    @property
    def goals(self) -> Integers:
        """They can be set, and count from the next `update` on, with no ``start_costs``."""
        return read_only(self._found.goals)

    @goals.setter
    def goals(self, goals: Cells) -> None:
        self._found.set_goals(goals)

    @property
    def status(self) -> Status:
        """As for a `Field`; or ``unreachable`` after an `update` that raised."""
        return self._found.status

    @property
    def costs(self) -> Floats:
        """A read-only copy of each cell's cost, or ``inf`` where there is no route. No update changes it."""
        if (costs := self._costs) is None:
            self._found.write_to(costs := np.empty(self._shape))
            self._costs = read_only(costs)
        return costs

    def cost(self, cell: Cell) -> float:
        """One cell's cost, with no copy of the rest."""
        return self._found.cost(cell)

    def step(self, cell: Cell) -> tuple[int, ...] | None:
        """As `Field.step`, in a time that does not grow with the map."""
        return self._found.step(cell)

    def advance(self, units: Cells) -> Integers:
        """Where each unit stands after its `step`, as a new array. One with no step stays where it is.

        >>> Grid(cost=[[1, 1, 1]]).flow((0, 2)).advance([(0, 0), (0, 2)]).tolist()
        [[0, 1], [0, 2]]
        """
        return self._found.advance(units)

    def __repr__(self) -> str:
        reached, shape = np.isfinite(self.costs).sum(), " x ".join(map(str, self._shape))
        return f"<Flow {self.status}: {reached} of {shape} cells reached>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Flow cannot be pickled or copied; keep its grid, and ask that for a new one")


class PendingRoute:
    """A search that does so much work at a time, from `Grid.begin_route`. To give it up, drop it.

    It answers for the map as it was at the start, with the route that `Grid.route` would have given.

    >>> pending = Grid(cost=np.ones((50, 50))).begin_route((0, 0), (49, 49), turn_cost=2)
    >>> while (route := pending.resume(100)) is None:
    ...     pass  # Draw a frame.
    >>> route.cost
    100.0
    """

    __module__ = "wallbreak"

    def __init__(self, found: _core.PendingRoute, place: Place, notes: Sequence[str]) -> None:
        self._found, self._place, self._notes = found, place, notes

    def resume(self, work: int) -> Route | None:
        """Visits about so many more cells, and returns the route if that is then known."""
        found = self._found.resume(work)
        return None if found is None else Route(found, self._place, self._notes)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a PendingRoute cannot be pickled or copied")
