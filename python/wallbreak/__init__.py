"""Exact shortest paths on grids where walls can be broken, ridden along or opened.

>>> import wallbreak as wb
>>> grid = wb.Grid(walls=[[0, 1, 0], [0, 1, 0]])
>>> grid.route((0, 0), (0, 2)).status
'unreachable'
>>> grid.route((0, 0), (0, 2), breaks=1).path.tolist()
[[0, 0], [0, 1], [0, 2]]

A cell is ``(row, col)``, counted from 0 with row 0 on top. Start at `Grid`.
"""

from . import _core
from ._answers import Route, Routes, Verdict
from ._corridor import Corridor
from ._field import Field
from ._frames import Flow, PendingRoute
from ._grid import Grid, load
from ._judge import judge
from ._options import Rules
from ._tree import Branch, Tree

__all__ = [
    "Branch",
    "Corridor",
    "Field",
    "Flow",
    "Grid",
    "PendingRoute",
    "Route",
    "Routes",
    "Rules",
    "Tree",
    "Verdict",
    "__version__",
    "instruction_set",
    "judge",
    "load",
]

__version__: str = _core.VERSION


def instruction_set() -> str:
    """The vector instructions that searches run on here, such as ``avx2``. No answer depends on them."""
    return _core.instruction_set()
