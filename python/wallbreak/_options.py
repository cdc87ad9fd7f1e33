"""The types of arguments. A keyword that is ``None`` keeps its default."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

Cell: TypeAlias = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
Cells: TypeAlias = Cell | Iterable[Cell]
Goals: TypeAlias = Cells | Literal["outside"]
Status: TypeAlias = Literal["found", "partial", "unreachable", "out_of_work"]
Transform: TypeAlias = tuple[float, ...]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]


class Limits(TypedDict, total=False):
    """The keywords that bound each search.

    Attributes:
        max_work: Stop with the status ``out_of_work`` after about this many cells are visited.
        max_memory: Raise `MemoryError` rather than use more bytes than this; 16 GiB by default.
    """

    max_work: int | None
    max_memory: int | None


class Rules(Limits, total=False):
    """The keywords that say how one may move, with `Limits`.

    By default there are four neighbours, a move pays for the cell that it enters, and no wall is broken.

    Attributes:
        diagonal: Allow diagonal moves where both side cells are floor (``strict``), at least one is
            (``cut``), or anywhere (``squeeze``).
        diagonal_cost: The length of a diagonal move; √2 by default.
        cell_size: A cell's height and width. Lengths, radii and reaches are in these units.
        step_cost: ``mean`` charges the mean of the two cells' costs, as GIS tools do.
        ride_walls: A move has no length when both its cells have a wall or solid on one of their four sides.
        turn_cost: Added whenever a move's direction differs from the last move's.
        radius: Floor within this distance of a wall or solid becomes solid.
        avoid_walls: ``(reach, extra)``: floor at ``d < reach`` from a wall or solid costs
            ``extra * (1 - d / reach)`` more.
        breaks: Allow at most this many breaks. Each move into a wall uses its hardness.
        break_cost: Allow breaking, at this cost for each break.
        fewest_breaks: Allow breaking, and ask for the fewest breaks first, then the least cost.
        break_when: Allow breaking at the ticks where this pattern has a 1. Day and night is ``"10"``.
        wait_cost: The cost of waiting for a tick, which a pattern or a gate allows; 1 by default.
    """

    diagonal: Literal["never", "strict", "cut", "squeeze"] | None
    diagonal_cost: float | None
    cell_size: Sequence[float] | None
    step_cost: Literal["entered", "mean"] | None
    ride_walls: bool | None
    turn_cost: float | None
    radius: float | None
    avoid_walls: Sequence[float] | None
    breaks: int | None
    break_cost: float | None
    fewest_breaks: bool | None
    break_when: str | None
    wait_cost: float | None


class FieldOptions(Rules, total=False):
    """The keywords of `Grid.field`: `Rules`, and these.

    Attributes:
        max_cost: Consider only routes that cost at most this much.
        start_tick: The tick of the first move.
        heading: The direction of the last move before the start, so that the first may be a turn.
        block: Cells that are solid for this question alone.
    """

    max_cost: float | None
    start_tick: int | None
    heading: Literal["n", "ne", "e", "se", "s", "sw", "w", "nw"] | None
    block: Cells | None


class RouteOptions(FieldOptions, total=False):
    """The keywords of `Grid.route`: `Rules`, `FieldOptions`, and these.

    Attributes:
        within: End on any cell within this distance of a goal.
        closest: Where no goal can be reached, end as near to one as possible.
        tradeoff: Allow breaking, and also list the least cost for each number of breaks that lowers it.
    """

    within: float | None
    closest: bool | None
    tradeoff: bool | None


class BatchOptions(Rules, total=False):
    """The keywords of `Grid.batch` and `Grid.cost_matrix`: `Rules`, and these.

    Attributes:
        max_cost: Consider only routes that cost at most this much.
        prepare: Whether to call `Grid.prepare` first; by default, if the batch will repay it.
        threads: Use at most this many threads; by default, one for each core.
    """

    max_cost: float | None
    prepare: Literal["auto", "always", "never"] | None
    threads: int | None


class ReadOptions(TypedDict, total=False):
    """The keywords of `load` and `Grid.from_text`.

    Attributes:
        format: Read it as this format, such as ``chars``, ``table`` or ``png``, whatever it looks like.
        legend: Meanings of symbols or numbers, as ``{"~": 5, "D": "gate:10"}`` or ``"~=5,D=gate:10"``.
        skip_lines: A text map starts after exactly this many lines.
        skip_columns: Leave out this many cells at the start of each row of a table.
        decimal: The mark before a number's fraction.
        threshold: In a picture, grey levels below this are wall; 128 by default.
        invert: Swap dark and light in a picture.
        grey_cost: Take each pixel's grey level as a cost.
        unknown: What the unknown cells of a ROS map are; ``solid`` by default.
        layer: The layer or layers of a Tiled map to read.
        wall_property: In a Tiled map, tiles on which this property is true are walls.
        cost_property: In a Tiled map, tiles that have this property cost its value.
    """

    format: str | None
    legend: dict[Any, Any] | str | None
    skip_lines: int | None
    skip_columns: int | None
    decimal: Literal["point", "comma"] | None
    threshold: float | None
    invert: bool | None
    grey_cost: bool | None
    unknown: float | str | None
    layer: Sequence[str] | str | None
    wall_property: str | None
    cost_property: str | None
