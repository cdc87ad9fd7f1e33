"""The grid, and the questions that it answers."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _features
from ._answers import Route, Routes, Verdict
from ._corridor import Corridor, read_slack
from ._features import Areas, Features
from ._field import Field, Sources, check_out
from ._frames import Flow, PendingRoute
from ._map import Map, read_file
from ._options import (
    Action,
    BatchOptions,
    Cell,
    Cells,
    FieldOptions,
    Floats,
    Hex,
    Integers,
    NetworkOptions,
    Path,
    Places,
    ReadOptions,
    RouteOptions,
    Rules,
    _SearchOptions,
)
from ._tree import Tree

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Grid(Map):
    """A map of floor, walls, solid cells and special floor. Many threads may search and edit it at once.

    Arrays may have any real type and layout, or be nested lists. They are neither changed nor kept. A masked
    cell is solid. An xarray ``DataArray`` brings its coordinates and their system, and its missing cells are
    solid. Arrays of three dimensions make a volume, in which every cell is ``(layer, row, col)``.

    Args:
        cost: The cost of entering each cell, from 0 up; ``inf`` is solid. 1 by default.
        walls: True for a wall, which can be entered only by breaking it.
        walkable: The opposite of ``walls``.
        hardness: The breaks that each wall takes, or one number for all. Without ``walls``, every cell whose
            hardness is not 0 is a wall.
        gates: Each gate's pattern, such as ``"10"``, with ``""`` elsewhere; or a mask for each pattern. A
            gate is floor of cost 1, whatever the other arrays hold there.
        nodata: A cost, or NaN, that stands for solid. It is a missing height too if there is no ``cost``, or
            it is -9999 or less.
        transform: An ``Affine``, or its six terms. Results then have ``xy`` and ``__geo_interface__``.
        hex: Read the cells as hexagons. It, ``fence`` and ``link`` are as for `load`.
        elevation: Each cell's height, for ``max_slope`` and ``slope_cost``. NaN is solid. With a transform,
            it implies ``map_units``.
        direction_costs: Of shape ``(rows, cols, 4 or 8)``: the factors on the cost of leaving each cell
            toward n, e, s, w, and then ne, se, sw, nw. ``inf`` forbids the move.
        crs: The transform's coordinate system: an EPSG code, well-known text, or a ``CRS``.

    >>> Grid(cost=[[1, 9, 1], [1, 1, np.inf]], walls=[[False, True, False], [False, False, False]])
    <Grid 2 x 3: floor of cost 1, 1 wall, 1 solid cell>
    >>> Grid(walls=[[[0, 0]], [[1, 1]], [[0, 0]]]).route((0, 0, 0), (2, 0, 0), breaks=1).broken.tolist()
    [[1, 0, 0]]
    """

    __module__ = "wallbreak"

    def route(
        self, start: Places | None = None, goal: Places | None = None, **options: Unpack[RouteOptions]
    ) -> Route:
        """Finds the cheapest way from any start to any goal. It takes the `Rules` as keywords too.

        Args:
            start: A cell of floor, several, or features as for `draw`; by default, the map's marks.
            goal: The same; by default, the map's marks, unless ``outside`` is set.
            within: End on any cell within this distance of a goal, which may then be blocked.
            closest: Where no goal can be reached, end at the reachable cell nearest to one.
            via: Stops, in this order. With no goal, the route ends on its last stop.
            visit: Up to 64 stops, in whatever order is best.
            tradeoff: Allow breaking, and also list the least cost for each number of breaks that lowers it.
            smooth: Also straighten the path into a line of few waypoints, which is no dearer.
            outside: Make every cell of the map's edge a goal too.
            max_cost: Consider only routes that cost at most this much.
            start_tick: The tick of the first move, for a unit that is on its way. By default, 0.
            heading: The direction of the last move before the start.
            run: How many moves were just made in that direction. By default, 0.
            block: Cells that are solid for this question alone.
            max_work: Stop with the status ``out_of_work`` after about this many cells are visited.
            max_memory: Raise ``MemoryError`` rather than use more bytes than this. By default, 16 GiB.

        >>> grid = Grid(cost=[[1, 9, 1], [1, 1, 1]])
        >>> grid.route((0, 0), (0, 2)).cost
        4.0
        >>> grid.route((0, 0), (0, 2), diagonal="strict", diagonal_cost=1.5).path.tolist()
        [[0, 0], [1, 1], [0, 2]]
        """
        starts, goals, notes = self._ends(start, goal, options)
        return Route(self._cells.route(starts, goals, options), self._place, notes)

    def begin_route(
        self, start: Places | None = None, goal: Places | None = None, **options: Unpack[RouteOptions]
    ) -> PendingRoute:
        """Checks the arguments of `route`, and sets up its search to be spread over frames."""
        starts, goals, notes = self._ends(start, goal, options)
        return PendingRoute(self._cells.begin_route(starts, goals, options), self._place, notes)

    def connected(self, start: Cell, goal: Cell, **rules: Unpack[Rules]) -> bool:
        """Whether there is a route from one cell to another under some `Rules`. From a wall there is none.

        The first call labels the map's regions, which are then kept up through edits, and later ones take
        about constant time. It takes a search under a budget, gates, keys or limits on runs and turns, and
        between cells that only one-way moves join.

        >>> Grid.from_text("S#E").connected((0, 0), (0, 2))
        False
        """
        return self._cells.connected(start, goal, rules)

    def would_cut(
        self, cells: Any, starts: Cells | None = None, goals: Cells | None = None, **rules: Unpack[Rules]
    ) -> list[tuple[int, ...]]:
        """Those of the ``starts`` that would lose their last route to a goal if ``cells`` were solid.

        It edits nothing, and is about as quick as `connected`. ``cells`` may be slices or a mask too. The
        starts and the goals are by default the map's marks.

        >>> Grid.from_text("S.E.S").would_cut((0, 1))
        [(0, 0)]
        """
        picked = self._selected(cells) if not isinstance(cells, list) else None
        ends = self.starts if starts is None else starts, self.goals if goals is None else goals
        cut = self._cells.would_cut(cells if picked is None else picked[0], *ends, rules)
        return list(map(tuple, cut.tolist()))

    def flow(
        self,
        goals: Places | None = None,
        *,
        start_costs: ArrayLike | str | None = None,
        **options: Unpack[FieldOptions],
    ) -> Flow:
        """Finds a `field` ``toward`` goals that is repaired after edits: what a crowd needs.

        Edits do not copy the map for it, and any number of flows can follow one grid.
        """
        cells, own = self._sources(
            self._marked_goals(options) if goals is None else goals, "goals", start_costs, None, options
        )
        return Flow(self._cells.flow(cells, options, own["start_costs"]), self.shape)

    def explain(
        self, start: Places | None = None, goal: Places | None = None, **options: Unpack[RouteOptions]
    ) -> str | None:
        """Says why `route` finds nothing with these arguments, or returns ``None`` if it does.

        >>> Grid.from_text("S##E").explain(breaks=1)
        '2 breaks would do it'
        """
        return self._cells.explain(*self._ends(start, goal, options)[:2], options)

    def field(
        self,
        sources: Places | None = None,
        *,
        toward: bool = False,
        out: Floats | None = None,
        start_costs: ArrayLike | str | None = None,
        id_field: str | None = None,
        **options: Unpack[FieldOptions],
    ) -> Field:
        """Finds every cell's least cost from the nearest of ``sources``.

        It takes the other keywords of `route`, but for stops, ``within``, ``closest``, ``tradeoff`` and
        ``smooth``.

        Args:
            sources: A start, several, or features as for `draw`; by default, the map's marks.
            toward: Take ``sources`` as goals, and find the cost of a route from each floor cell: what a crowd
                with one goal needs.
            out: A float64 array of the grid's shape to hold the costs, which saves making one.
            start_costs: A cost for each source to start from, or the name of the features' property that has
                it.
            id_field: The name of the property that has each feature's id, for `Field.allocation`.
            threads: Use at most this many threads. By default, one for each core, on a large map.

        >>> np.asarray(Grid(cost=[[1, 2], [3, 4]]).field((0, 0), max_cost=5)).tolist()
        [[0.0, 2.0], [3.0, inf]]
        """
        if out is not None:
            check_out(out, self.shape)
        if sources is None:
            sources = self._marked_goals(options) if toward else self.starts
        cells, own = self._sources(sources, "sources", start_costs, id_field, options)
        found = self._cells.field(cells, toward, options, own["start_costs"])
        return Field(found, toward, options, self._place, own, out)

    def corridor(
        self,
        start: Places | None = None,
        goal: Places | None = None,
        *,
        slack: float | str | None = None,
        **options: Unpack[FieldOptions],
    ) -> Corridor:
        """Finds each cell's least cost of a route through it, from a start to a goal. It is as `field`.

        ``slack``, a cost or a share such as ``"5%"``, leaves out the cells that pass the best cost by more.
        With 0, what is left is every cell of every best route.

        >>> Grid(cost=[[1, 1, 1], [1, 1, 1], [1, 1, 1]]).corridor((0, 0), (0, 2), slack=2).costs.tolist()
        [[2.0, 2.0, 2.0], [4.0, 4.0, 4.0], [inf, inf, inf]]
        """
        starts, goals, notes = self._ends(start, goal, options, "field")
        found = self._cells.corridor(starts, goals, read_slack(slack), options)
        return Corridor(found, self._place, notes, self.shape)

    def connect(
        self,
        terminals: Places | None = None,
        *,
        outside: bool = False,
        break_cost: float | None = None,
        zone: Mapping[str, float | str] | str | None = None,
        hex: Hex | None = None,
        **others: Unpack[NetworkOptions],
    ) -> Tree:
        """Finds the cheapest set of cells that joins all terminals through shared sides: a Steiner tree.

        Each chosen cell is paid once, whatever its size, and terminals are free; or ``by_length``, each move
        is. A feature of many cells is one terminal. ``max_work`` and ``max_memory`` are as for `route`.

        Args:
            terminals: Cells of floor, or features; by default, the map's marks.
            outside: Make the ground all round the map one more terminal.
            break_cost: Let the tree take walls, each at its cost plus this much times its hardness.
            by_length: Pay for moves and not for cells: each costs its length times the mean of its two cells.
            diagonal: Pay by length, with diagonal moves by this rule.
            connectivity: In a volume with diagonals: 18 leaves out the moves along all three axes. By
                default, 26.
            cell_size: Pay by length, in cells of this height and width, after their depth in a volume.
            map_units: Pay by length, in the map's own units.
            gis: Pay by length, with any diagonal move, in the map's units if it has any.
            zone: What the cells of each zone are to this unit: a cost, a wall or solid. A zone left out is
                solid.
            hex: Read the cells as hexagons, with the odd or even rows shoved right, or columns down.

        >>> Grid(cost=[[2, 1, 2], [1, 3, 1]]).connect([(0, 1), (1, 0), (1, 2)])
        <Tree found: cost 3, 4 cells, optimal>
        """
        options = {"outside": outside, "break_cost": break_cost, "zone": zone, "hex": hex, **others}
        given = self.terminals if terminals is None else terminals
        areas, found = self._areas(given, "terminals", ("connect", options))
        if found and 0 in found.counts:
            raise ValueError(
                f"feature {found.ids[found.counts.index(0)]} has no floor, so it cannot be joined"
            )
        return Tree(self._cells.connect(areas, options), self._place, found.notes if found else ())

    @overload
    def batch(
        self, starts: Cells, goals: Cells, *, paths: Literal[False] = False, **options: Unpack[BatchOptions]
    ) -> Floats: ...

    @overload
    def batch(
        self, starts: Cells, goals: Cells, *, paths: Literal[True], **options: Unpack[BatchOptions]
    ) -> list[Route]: ...

    def batch(
        self, starts: Cells, goals: Cells, *, paths: bool = False, **options: Unpack[BatchOptions]
    ) -> Floats | list[Route]:
        """The cost from each start to its goal, or with ``paths`` the `Route`, found on every core.

        A single start or goal serves all of the other side. An unreachable or blocked end gives ``inf``, and
        a search stopped by ``max_work`` gives NaN. It takes the `Rules`, ``max_work`` and ``max_memory``
        as `route` does.

        Args:
            threads: Use at most this many threads. By default, one for each core.
            prepare: Whether to work out first what makes many routes faster. ``auto`` does if the batch will
                repay it. By default, auto.
            max_cost: Give inf for any route that costs more than this.

        >>> Grid.from_text("...#.").batch((0, 0), [(0, 2), (0, 4)]).tolist()
        [2.0, inf]
        """
        pairs = self._pairs(starts, goals)
        if paths:
            return [Route(found, self._place) for found in self._cells.batch_routes(*pairs, options)]
        return self._cells.batch(*pairs, options)

    def cost_matrix(
        self, points: Places, goals: Places | None = None, **options: Unpack[BatchOptions]
    ) -> Floats:
        """The cost from each point, in a row, to each of ``goals``, or else to each point. It is as `batch`.

        Either may be features as for `draw`, whose nearest cells count.

        >>> Grid(cost=[[1, 1, 5]]).cost_matrix([(0, 0), (0, 2)]).tolist()
        [[0.0, 6.0], [2.0, 0.0]]
        """
        return self._cells.cost_matrix(*self._sides(points, goals, options)[0], options)

    def route_matrix(
        self,
        points: Places,
        goals: Places | None = None,
        *,
        id_field: str | None = None,
        **options: Unpack[BatchOptions],
    ) -> Routes:
        """As `cost_matrix`, with the routes themselves. ``id_field`` is as for `field`."""
        sides, ids = self._sides(points, goals, options, id_field)
        routes = [Route(found, self._place) for found in self._cells.route_matrix(*sides, options)]
        return Routes(routes, ids, goals is None, self._place)

    def prepare(self, **rules: Unpack[Rules]) -> None:
        """Works out ahead what makes many routes under these `Rules` faster, until an edit."""
        self._cells.prepare(rules)

    def verify(
        self,
        path: Cells,
        start: Places | None = None,
        goal: Places | None = None,
        *,
        cost: float | None = None,
        actions: Sequence[Action] | None = None,
        **options: Unpack[RouteOptions],
    ) -> Verdict:
        """Judges anyone's answer to `route` with the same arguments. Any optimal path is right.

        An empty ``path`` claims that there is no route. ``cost`` and ``actions`` are checked too, if they are
        given. Without ``actions``, a step that may be a link or a move takes the cheapest legal reading.

        >>> Grid(cost=[[1, 5], [1, 1]]).verify([(0, 0), (0, 1), (1, 1)], (0, 0), (1, 1)).reason
        'a cheaper route exists: it costs 2, not 6'
        """
        ends = self._ends(start, goal, options)[:2]
        right, reason, best = self._cells.verify(path, (cost, actions), *ends, options)
        return Verdict(right, reason, best and Route(best, self._place))

    def _areas(
        self,
        places: Any,
        name: str,
        call: tuple[str, Mapping[str, object]],
        fields: tuple[str | None, str | None] = (None, None),
    ) -> tuple[Areas, Features | None]:
        """An argument for the engine, and its features unless it is plain cells."""
        if _features.are_features(places, self.shape):
            found = _features.read(self._cells, self._place, places, name, call, fields)
            return (found.cells, found.counts), found
        if fields != (None, None):
            raise TypeError(f"{name} are cells, which have no property {fields[0] or fields[1]!r}")
        # An iterator can be read only once.
        return (places if hasattr(places, "__len__") else self._cells.cells(places, name), None), None

    def _sources(
        self,
        sources: Places,
        name: str,
        start_costs: ArrayLike | str | None,
        id_field: str | None,
        options: FieldOptions,
    ) -> tuple[Cells, Sources]:
        cost_field = start_costs if isinstance(start_costs, str) else None
        (cells, counts), found = self._areas(sources, name, ("field", options), (id_field, cost_field))
        costs = None
        if start_costs is not None:
            each = found.start_costs if found and cost_field else np.asarray(start_costs, np.float64).ravel()
            count = len(counts or self._cells.cells(cells, name))
            if len(each) != count:
                raise ValueError(f"start_costs has {len(each)} costs, but there are {count} {name}")
            costs = np.repeat(each, counts or 1).tolist()
        return cells, Sources(
            counts=counts,
            ids=found.ids if found else None,
            start_costs=costs,
            notes=found.notes if found else [],
        )

    def _ends(
        self, start: Places | None, goal: Places | None, options: _SearchOptions, call: str = "route"
    ) -> tuple[Cells, Cells, list[str]]:
        """The starts, the goals, and any notes on their features."""
        if type(start) is type(goal) is tuple and start and goal and type(start[0]) is type(goal[0]) is int:
            return cast(Cells, start), cast(Cells, goal), []
        (starts, _), one = self._areas(self.starts if start is None else start, "start", (call, options))
        goal = self._marked_goals(options) if goal is None else goal
        (goals, _), other = self._areas(goal, "goal", (call, options))
        return starts, goals, [note for found in (one, other) if found for note in found.notes]

    def _marked_goals(self, options: _SearchOptions) -> Cells:
        # As on the command line, a goal that is asked for takes the place of the map's own.
        return () if options.get("outside") else self.goals

    def _pairs(self, starts: Cells, goals: Cells) -> tuple[Integers, Integers]:
        starts, goals = self._cells.cells(starts, "starts"), self._cells.cells(goals, "goals")
        if len(starts) != len(goals) and 1 not in (len(starts), len(goals)):
            raise ValueError(f"starts has {len(starts)} cells, but goals has {len(goals)}")
        pairs = np.array(np.broadcast_arrays(starts, goals), np.int64)
        return pairs[0], pairs[1]

    def _sides(
        self, points: Places, goals: Places | None, options: BatchOptions, id_field: str | None = None
    ) -> tuple[tuple[Areas, Areas], list[list[int | str]]]:
        """The rows and the columns of a matrix, and their ids."""
        sides, ids = list[Areas](), list[list[int | str]]()
        for name, places in [("points", points)] + ([] if goals is None else [("goals", goals)]):
            (given, counts), found = self._areas(places, name, ("batch", options), (id_field, None))
            sides.append((cells := self._cells.cells(given, name), counts))
            ids.append(list(range(1, len(cells) + 1)) if found is None else _features.typed(found.ids))
            for note in found.notes if found else ():
                warnings.warn(note, stacklevel=3)
        return (sides[0], sides[-1]), [ids[0], ids[-1]]


def load(
    path: Path,
    *,
    elevation: ArrayLike | Path | None = None,
    direction_costs: ArrayLike | Path | None = None,
    **options: Unpack[ReadOptions],
) -> Grid:
    """Reads a map file of any format, with its marks, its transform and its coordinate system.

    It reads text and tables, JSON, Moving AI maps, PNG and PGM pictures, ROS maps, ``.npy`` arrays, ESRI
    ASCII and GeoTIFF rasters, and Tiled maps. A file that cannot be opened raises `OSError`, and a faulty one
    `ValueError`. ``elevation`` and ``direction_costs`` are as for `Grid`, or files that line up with this
    one.

    Args:
        path: The file.
        format: Read it as chars, table, json, movingai, 3dmap, png, pgm, bmp, ros, npy, asc, grass, xyz,
            geotiff or tiled.
        legend: What symbols or numbers mean, as in legend='~=5,D=gate:10'. A dict will do too.
        volume: Read layers: text parted by blank lines, the pages of a TIFF, or an array with an axis of
            length 1.
        as_elevation: The map holds heights, and all floor costs 1.
        skip_lines: Text: the map starts after exactly this many lines.
        skip_columns: Table: leave out this many cells at the start of each row.
        decimal: Table: whether a point or a comma starts the fraction of a number.
        threshold: Picture: grey levels below this, from 0 to 255, are wall. By default, 128.
        invert: Picture: swap dark and light.
        grey_cost: Picture: each pixel is floor, and costs its grey level.
        unknown: ROS map: what unknown cells are, such as floor, wall or a cost. By default, solid.
        layer: Tiled map: the tiles of these layers are walls, or with a wall property, the ones read.
        wall_property: Tiled map: tiles, objects and layers on which this property is true are walls.
        cost_property: Tiled map: tiles, objects and layers that have this property cost its value.
        meaning_property: Tiled map: tiles, objects and layers that have this property mean what it would in a
            legend.
        collision_shapes: Tiled map: the collision shapes of tiles are walls.
        hex: Read the cells as hexagons, with the odd or even rows shoved right, or columns down.
        fence: Thin walls, each as two cells that share a side.
        link: One-way links, each as two cells and perhaps a cost, which is otherwise 0.
    """
    if elevation is not None and options.get("as_elevation"):
        raise TypeError("give elevation= or as_elevation=, not both")
    grid = Grid._of(*read_file(path, options))
    if elevation is not None:
        grid.elevation = elevation
    if direction_costs is not None:
        grid.direction_costs = direction_costs
    return grid
