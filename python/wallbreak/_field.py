"""Every cell's least cost."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _core, _pickles
from ._answers import Route
from ._arrays import read_only
from ._drawing import Medium
from ._options import Cell, Floats, Integers, Status
from ._place import Place
from ._surface import Surface

if TYPE_CHECKING:
    from ._plot import Canvas


def check_out(out: object, shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != np.float64:
        raise TypeError(f"out must be an array of float64, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, but the grid has {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only; np.empty(grid.shape) makes an array for it")


def _plain(value: Any) -> object:
    """An option that the engine has taken, in Python's own types."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Mapping):
        return {_plain(name): _plain(item) for name, item in value.items()}
    if hasattr(value, "__len__"):
        return [_plain(item) for item in value]
    return int(value) if hasattr(value, "__index__") else float(value)


class Sources(TypedDict):
    """What the engine is not told of a field's sources, in plain values."""

    # For features, the count of each one's cells and its id.
    counts: list[int] | None
    ids: list[str] | None
    # For each cell.
    start_costs: list[float] | None
    notes: list[str]


class Field(Surface):
    """Every cell's least cost, from `Grid.field`. ``np.asarray(field)`` gives its `costs`.

    >>> field = Grid(cost=[[1, 2, 3, 1]]).field([(0, 0), (0, 3)])
    >>> field.costs.tolist(), field.source.tolist()
    ([[0.0, 2.0, 3.0, 0.0]], [[0, 0, 1, 1]])
    >>> field.route((0, 2)).path.tolist()
    [[0, 3], [0, 2]]
    """

    __module__ = "wallbreak"

    def __init__(
        self,
        found: _core.Field,
        toward: bool,
        options: Mapping[str, object],
        place: Place,
        sources: Sources,
        out: Floats | None,
    ) -> None:
        self._found, self._status, self._search = found, found.status, found.search
        self._toward, self._place, self._sources = bool(toward), place, sources
        # Plain values, which the caller cannot change. The native field has the blocked cells.
        self._options = {name: _plain(value) for name, value in options.items() if name != "block"}
        if out is not None:
            self._costs = self._write(out)

    @cached_property
    def _found(self) -> _core.Field:
        """An unpickled field has its costs, and searches again only if it is asked for more."""
        saved = self._saved
        grid = _pickles.unpack_grid(saved["grid"]).placed(self._place.world)
        options = {**self._options, "block": saved["block"]}
        return grid.field(saved["sources"], self._toward, options, self._sources["start_costs"])

    def _write(self, out: Floats) -> Floats:
        if out.flags.c_contiguous and out.flags.aligned:
            self._found.write_to(out)
        else:
            out[...] = self._write(np.empty(out.shape))
        return out

    @property
    def status(self) -> Status:
        """``found``; or ``out_of_work`` under ``max_work=``, and every cost is then ``inf``."""
        return self._status

    @property
    def search(self) -> str:
        """The name of the search that ran, for people to read. It may change between releases."""
        return self._search

    @property
    def costs(self) -> Floats:
        """Each cell's cost, or ``inf`` where there is no route: ``out`` if given, or else read-only."""
        return self._costs

    @cached_property
    def _costs(self) -> Floats:
        view = self._found.view()
        return read_only(self._write(np.empty(self._found.shape))) if view is None else view

    @property
    def source(self) -> Integers:
        """For each cell, the index of the nearest of the field's ``sources``, or -1 where there is none.

        Under ``outside=True`` the map's edge counts as one more source, after the others.
        """
        return self._source

    @cached_property
    def _source(self) -> Integers:
        places = self._found.source()
        return read_only(places if self._sources["counts"] is None else np.append(self._owners(), -1)[places])

    def _owners(self) -> Integers:
        """For each source cell and then the outside, the index of its feature."""
        counts = [*(self._sources["counts"] or [1] * len(self._found.sources)), 1]
        return np.repeat(np.arange(len(counts)), counts)

    @property
    def allocation(self) -> NDArray[Any]:
        """For each cell, the id of its nearest source: its ``id_field``, its label, or its number from 1.

        Ids that are all numbers give floats, with NaN for none. Others give text, with ``""`` for none.

        >>> Grid(cost=[[1, 1, 1, 1]]).field(np.array([[7, 0, 0, 3]])).allocation.tolist()
        [[7.0, 7.0, 3.0, 3.0]]
        """
        ids = self._ids()
        return read_only(np.append(ids, "" if ids.dtype.kind == "U" else np.nan)[self.source])

    def _ids(self) -> NDArray[Any]:
        """For each source, and then the outside."""
        if (own := self._sources["ids"]) is None:
            return np.arange(1.0, len(self._found.sources) + 2)
        ids = np.array([*own, str(max((int(id) for id in own if id.isdecimal()), default=0) + 1)])
        try:
            numbers = ids.astype(np.float64)
        except ValueError:
            return ids
        return numbers if (np.abs(numbers) < 2**53).all() else ids

    @property
    def angles(self) -> Floats:
        """As `directions`, each step's degrees anticlockwise from east, which is 360; or NaN for none."""
        return read_only(self._found.angles())

    def _layer(self, layer: str) -> NDArray[Any]:
        if layer not in ("costs", "allocation", "angles"):
            raise ValueError(f"layer must be 'costs', 'allocation' or 'angles', not {layer!r}")
        return np.asarray(getattr(self, layer))

    def _image(self, layer: str, format: Any) -> bytes:
        if layer != "allocation":
            return super()._image(layer, format)
        ids = self._ids()
        numbers = np.unique(ids, return_inverse=True)[1] + 1.0 if ids.dtype.kind == "U" else ids
        return self._found.draw(format, self._points(), numbers[self._owners()].tolist())

    def _points(self) -> Integers:
        """A cell of each source. To mark every cell of a polygon would hide it."""
        cells = self._found.sources
        counts = np.array(self._sources["counts"] or [1] * len(cells), np.int64)
        return np.asarray(cells[(np.cumsum(counts) - (counts + 1) // 2)[counts > 0]])

    @property
    def directions(self) -> NDArray[np.int8]:
        """For a field ``toward`` goals, what each cell's next step adds to its row and column.

        The shape is ``(rows, cols, 2)``, with zeros at a goal, where there is no route, and where the step is
        a link, for which see `next`. Following the steps never cycles. They are refused where the best step
        depends on more than the cell, as under a budget, a pattern or a turn cost. In a volume, the shape is
        ``(layers, rows, cols, 3)``.

        >>> Grid(cost=[[1, 1, 1]]).field((0, 1), toward=True).directions.tolist()
        [[[0, 1], [0, 0], [0, -1]]]
        """
        return self._directions

    @cached_property
    def _directions(self) -> NDArray[np.int8]:
        return read_only(self._found.directions())

    @property
    def next(self) -> Integers:
        """As `directions`, the cell that each next step or link leads to, or else the cell itself.

        >>> Grid(cost=[[1, np.inf, 1]], link=[((0, 0), (0, 2))]).field((0, 2), toward=True).next.tolist()
        [[[0, 2], [0, 1], [0, 2]]]
        """
        return self._next

    @cached_property
    def _next(self) -> Integers:
        return read_only(self._found.next())

    @property
    def notes(self) -> tuple[str, ...]:
        """Which cells of features were left out, and which starts ``snap_start`` has moved."""
        return (*self._sources["notes"], *self._found.notes)

    def step(self, cell: Cell) -> tuple[int, ...] | None:
        """One cell's `next` cell, or ``None`` at a goal and where there is no route."""
        return self._found.step(cell)

    def route(self, cell: Cell) -> Route:
        """The route that gives a cell its cost: from its start, or toward its goal."""
        return Route(self._found.route(cell), self._place)

    def _draw(self, medium: Medium) -> bytes:
        return self._found.draw(medium, self._points(), None)

    def _is_volume(self) -> bool:
        return self.costs.ndim > 2

    def _plot(self, canvas: Canvas) -> None:
        canvas.background(self._found.moment, self._found.hex)
        canvas.heat(self.costs)
        canvas.marks("goal" if self._toward else "start", self._points())

    def __repr__(self) -> str:
        reached = self.costs[np.isfinite(self.costs)]
        shape = " x ".join(map(str, self.costs.shape))
        dearest = f", at costs up to {reached.max():.12g}" if reached.size else ""
        return f"<Field {self.status}: {reached.size} of {shape} cells reached{dearest}>"

    def __getstate__(self) -> _pickles.State:
        if "_saved" in vars(self):
            return _pickles.pack(self._saved)
        return _pickles.pack(
            {
                "status": self._status,
                "search": self._search,
                # Not `costs`, which may be an `out` that has been used again.
                "costs": self._write(np.empty(self._found.shape)),
                "grid": _pickles.pack_grid(_core.Grid.at(self._found.moment)),
                "sources": self._found.sources,
                "block": self._found.block,
                "toward": self._toward,
                "options": self._options,
                "features": self._sources,
                **self._place.pack(),
            }
        )

    def __setstate__(self, state: _pickles.State) -> None:
        self._saved = saved = _pickles.unpack(state)
        self._status, self._search, self._costs = saved["status"], saved["search"], saved["costs"]
        self._toward, self._options, self._place = saved["toward"], saved["options"], Place.unpack(saved)
        self._sources = saved.get("features") or Sources(counts=None, ids=None, start_costs=None, notes=[])
