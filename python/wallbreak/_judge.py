"""Problems of the Baekjoon Online Judge."""

from dataclasses import dataclass, field

from . import _core
from ._answers import Record, Route, Tree
from ._arrays import read_only
from ._grid import Grid
from ._options import Integers


@dataclass(frozen=True, eq=False)
class Case(Record):
    """One solved map of a judge's input, from `judge_cases`.

    Attributes:
        answer: The number that the judge expects.
        summary: The solution in a line, with cells numbered from 1 as the statements do.
        broken: The walls to break or the doors to open, as an ``(N, 2)`` array of cells.
        grid: The map. The doors of 9376 are its walls, and that problem's walls are solid.
        solution: The route, or for 9376 the tree of cells that the prisoners use.
    """

    __module__ = "wallbreak"
    answer: int
    summary: str
    broken: Integers = field(repr=False)
    grid: Grid = field(repr=False)
    solution: Route | Tree = field(repr=False)


def _bytes(text: str | bytes) -> bytes:
    if not isinstance(text, str | bytes):
        raise TypeError(f"text must be the input itself, as str or bytes, not {type(text).__name__}")
    return text.encode() if isinstance(text, str) else text


def judge(problem: int | str, text: str | bytes) -> list[int]:
    r"""The judge's answer to each case of an input, with -1 where there is none.

    The problems are 16933, 14442, 2206, 2178, 1261, 23563 and 9376. Only 9376 has more than one case.

    >>> judge(16933, "1 5 2\n01100\n")
    [6]
    """
    return _core.judge(str(problem), _bytes(text))


def judge_cases(problem: int | str, text: str | bytes) -> list[Case]:
    r"""As `judge`, with each case's map and solution.

    >>> judge_cases(9376, "1\n2 4\n*#**\n*$$*\n")[0].answer
    0
    >>> judge_cases(16933, "1 4 1\n0010\n")
    [Case(answer=5, summary='3 moves and 1 wait. Walls broken: (1,3).')]
    """
    cases = []
    for answer, summary, broken, cells, found in _core.judge_cases(str(problem), _bytes(text)):
        solution = Route(found, None) if isinstance(found, _core.Route) else Tree(found, None)
        cases.append(Case(answer, summary, read_only(broken), Grid._of(cells), solution))
    return cases
