"""The grid and its searches."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _amounts, _links, _movement, _native, _notes, _placing
from ._arguments import PathLike, as_path, as_threads, is_plain_cell
from ._axes import own_axes
from ._corridor import Corridor
from ._crowd import Crowd, GoalsLike
from ._field import FieldBase, FieldRequest
from ._grid_base import GridBase, Request
from ._inputs import walk_rule
from ._layers import as_layer
from ._network import Join, Network
from ._outputs import Amount, OutputOptions, presenting
from ._places import Places, PlacesLike, as_cells, as_places, as_sources, without_blocked
from ._plan import Plan, as_seed
from ._route import Route, described

if TYPE_CHECKING:
    from typing_extensions import Unpack


class RouteOptions(TypedDict, total=False):
    """The options of `Grid.route`, which describes them."""

    avoid: PlacesLike | None
    stop_at: PlacesLike | None
    closest: bool
    turn_cost: Amount | Mapping[int, Amount]
    facing: str | None
    arrive_facing: str | None
    ties: Literal["straight", "fewest_turns"]
    blocked_ends: bool
    limit: Amount | None
    snap: Amount


_ALL_IN_PLACE = (
    "every start is also a goal, so each route has length 0; matrix gives the costs between places"
)
_CORNER_CHECKS = frozenset(("field", "route"))
_UNLABELLED = frozenset((np.ndarray, type(None)))


class Field(FieldBase):
    """The distance of every cell from, or to, its nearest source.

    `Grid.field_from` and `Grid.field_to` make one. Its arrays are read-only; copy one to change
    it. ``np.asarray(field)`` is `distance`, and Jupyter shows a field as a picture.

    >>> field = wayfield.Grid([[1, 1, 1, 1]]).field_to([(0, 0), (0, 3)])
    >>> field
    <wayfield.Field 1 × 4, float64, to 2 sources>
    >>> field.distance
    array([[0., 1., 1., 0.]])
    >>> field.nearest
    array([[0, 0, 1, 1]], dtype=int32)
    >>> wayfield.STEPS[field.direction[0, 1]]
    (0, -1)
    """

    _grid: Grid

    @property
    def grid(self) -> Grid:
        """The grid that the field lies on."""
        return self._grid


class Grid(GridBase):
    """A map with its rules of movement. Only `set` changes it. Threads may share it; it pickles.

    It needs at least one layer. A layer is any 2-D array-like of real numbers, and a masked
    array's masked cells are blocked, as is a DataArray's nodata. A step costs its length times
    its charge, or with `walk` its seconds times its charge.

    A rule that is None takes its default: 4 moves on cells of size 1, which avoid corners and pay
    for the cell entered. Unless `spacing` is given, a DataArray's coordinates set it and
    `transform`, and its `units` turn heights into metres.

    Args:
        passable: True or 1 where a cell is open, False or 0 where it is blocked.
        cost: The cost per unit of length; 1 if absent. 0 is free, and inf or NaN blocks a cell.
        height: Heights, for `max_climb`, `max_drop`, `max_slope` and `walk`. NaN blocks a cell.
        moves: 4, 8 (diagonals too), 16 (knight's steps too), or "any" for travel at any angle.
        corners: A diagonal step needs both cells beside it to be open (avoid), one (cut) or
            neither (squeeze).
        diagonal: A diagonal's length in straight steps, from 1 to 2; √2 by default.
        wrap: "x" joins the left and right edges, and "y" the top and bottom.
        spacing: The cell size: a number, a (row step, column step), or such a pair for each row.
        charge: A step pays the cost of the cell entered, or the mean of both cells. With
            any-angle moves it is always the mean.
        max_climb: The most that one step may rise.
        max_drop: The most that one step may fall.
        max_slope: The steepest step, up or down, in degrees.
        walk: Counts seconds on foot, from lengths and heights in metres: by a formula, or by rows
            of a slope and a speed in km/h, or by a DataFrame of those.
        clearance: Also blocks each cell whose centre is nearer than this to a blocked cell's.
            With a `crs`, it may be text such as "30cm".
        knight: Whether a knight's step feels the heights that it crosses (the default), or only its
            ends.
        steps: A factor on the cost of each named step, as in ``{"E": 2, "NW": layer}``. False, inf
            and NaN forbid the step, True is 1, and 0 is free.
        speed: Counts seconds at this speed: lengths per second, or text such as "12kn".
        current: The (east, north) velocity of the water or air, as numbers or layers. North is
            toward row 0, and NaN blocks a cell.
        hex: Makes the cells hexagons, in this layout.
        inflate: With (radius, weight), cells within that radius of a wall cost up to 1 + weight
            times as much.
        footprint: A cell is open if the block of (rows, cols) with it at the top left is open.
        unknown: A mask of cells that are blocked, but are no walls to `clearance` or `inflate`.
        on_foot: A mask of the cells whose cost grows with the slope, by Tobler's formula.
        by_bicycle: A mask of the cells that are cycled. Their cost is in seconds a metre on level
            ground, and the rider keeps the power that this takes.
        links: One-way jumps, each ``(a, b, cost)``: two cells, and the whole cost of the jump. A
            fourth item is its length; one between coordinates has theirs.
            A DataFrame may give them, with the columns of a CSV file of links.
        snap_links: Moves a blocked end of a link to the nearest open cell within this length.
        start_field: The column of places' starts, or "none", or several to choose from.
        transform: Where the cells lie: an Affine, or its six numbers in rasterio's order. It sets
            the default `spacing`.
        crs: The transform's reference system: an EPSG code, WKT, PROJ text or a CRS.
        copy: With False, C-order layers are borrowed, and must then be left unchanged.

    >>> grid = wayfield.Grid(cost=[[1, 2, 4], [3, 5, 1]], moves=8, charge="mean")
    >>> grid
    <wayfield.Grid 2 × 3, cost, moves=8, charge='mean'>
    >>> grid.field_from((0, 0)).distance.round(2)
    array([[0.  , 1.5 , 4.5 ],
           [2.  , 4.24, 3.62]])
    """

    def __init__(
        self,
        passable: ArrayLike | None = None,
        *,
        cost: ArrayLike | None = None,
        height: ArrayLike | None = None,
        moves: int | Literal["any"] | None = None,
        corners: Literal["avoid", "cut", "squeeze"] | None = None,
        diagonal: float | None = None,
        wrap: Literal["x", "y", "xy"] | None = None,
        spacing: ArrayLike | None = None,
        charge: Literal["enter", "mean"] | None = None,
        max_climb: float | None = None,
        max_drop: float | None = None,
        max_slope: float | None = None,
        walk: Literal["tobler", "langmuir"] | ArrayLike | None = None,
        clearance: Amount | None = None,
        knight: Literal["halves", "ends"] | None = None,
        steps: Mapping[str, ArrayLike] | None = None,
        speed: float | str | None = None,
        current: tuple[ArrayLike, ArrayLike] | None = None,
        hex: Literal["odd-r", "even-r", "odd-q", "even-q", "axial"] | None = None,
        inflate: tuple[float, float] | None = None,
        footprint: tuple[int, int] | None = None,
        unknown: ArrayLike | None = None,
        on_foot: ArrayLike | None = None,
        by_bicycle: ArrayLike | None = None,
        links: _links.LinksLike | None = None,
        snap_links: Amount | None = None,
        start_field: _amounts.StartField = None,
        transform: Any = None,
        crs: Any = None,
        copy: bool = True,
    ) -> None:
        if walk is not None:
            walk = walk_rule(walk)
        values = (
            moves, corners, diagonal, wrap, spacing, charge, max_climb, max_drop, max_slope, walk,
            clearance, knight, speed, hex, inflate, footprint,
        )  # fmt: skip
        if corners is None and moves is not None and moves != 4:
            self._corner_checks = _CORNER_CHECKS
        has_more_layers = not (
            steps is None and current is None and unknown is on_foot is by_bicycle is None
        )
        is_placed = not (transform is crs is None)
        is_plain = (
            copy and not (has_more_layers or is_placed) and links is None and snap_links is None
        )
        if (
            is_plain
            and start_field is None
            and type(clearance) is not str
            and (small := _native.small_grid(passable, cost, height, values))
        ):
            self._native = small
            return
        given = zip(_native.RULES, values, strict=True)
        rules = {name: value for name, value in given if value is not None}
        layers: dict[str, Any] = {}
        if passable is not None:
            layers["passable"] = as_layer("passable", passable, copy)
        if cost is not None:
            layers["cost"] = as_layer("cost", cost, copy)
        if height is not None:
            layers["height"] = as_layer("height", height, copy)
        arrays, coordinates = {}, None
        if not _UNLABELLED.issuperset((type(passable), type(cost), type(height))):
            arrays = _placing.data_arrays(passable=passable, cost=cost, height=height)
        if arrays or is_placed:
            coordinates = _placing.locate(layers, arrays, transform, crs, rules)
        if isinstance(clearance, str):
            in_metres = coordinates is not None and coordinates.in_metres
            rules["clearance"] = _native.length("clearance", clearance, in_metres)
        if has_more_layers:
            others = {"steps": steps, "current": current, "unknown": unknown, "on_foot": on_foot}
            others["by_bicycle"] = by_bicycle
            layers |= _movement.as_layers(others, copy)
            if transform is None:
                _placing.check_on_grid(_movement.by_name(others), coordinates, crs)
        self._layers, self._native = layers, _native.Grid(layers, rules)
        if coordinates is not None:
            self._native = self._native.with_coordinates(coordinates)
        if start_field is not None:
            self._native = _amounts.with_start_field(self._native, start_field)
        if links is not None or snap_links is not None:
            self._native = _links.with_links(self._native, links, snap_links)
        if arrays:
            self._axes = own_axes(self._native, arrays.items())

    @classmethod
    def _of(cls, native: _native.Grid) -> Grid:
        self = cls.__new__(cls)
        self._native, self._corner_checks = native, _CORNER_CHECKS
        return self

    def field_from(
        self,
        sources: PlacesLike,
        *,
        start: _amounts.StartLike | None = None,
        start_field: _amounts.StartField = None,
        limit: Amount | None = None,
        avoid: PlacesLike | None = None,
        stop_at: PlacesLike | None = None,
        snap: Amount = 0,
        skip_blocked: bool = False,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | Field | None = None,
        threads: int | None = None,
    ) -> Field:
        """The cost of travelling from the nearest source to each cell.

        Args:
            sources: A ``(row, col)``, a sequence or ``(n, 2)`` array of them, or a boolean mask,
                whose cells count in row-major order. A dict or a table names row and col, x and y,
                or lon and lat, and may have start. Text is a place as the command takes it:
                "S", "xy:X,Y", "lonlat:LON,LAT" or a file. Anything else with `__geo_interface__`
                gives its features, in its `crs`. A source on a blocked cell is an error, but the
                blocked cells of a mask or an area are left out.
            start: The sources' own distances: one number, one for each source, or an array of
                the grid's shape. A unit is given as in "15min" or ``(values, "min")``.
            start_field: The column of their starts, or "none", in place of the grid's.
            limit: Cells beyond this distance are left unreached, and take no time. It may be text
                such as "2h". A number is in any `unit` that `wayfield.read` was given.
            avoid: Places that are blocked for this field alone, but for its sources. They count
                for corners, and not for clearance.
            stop_at: Places that travel may begin or end at, but not pass: zones of control.
            snap: Moves a blocked source to the nearest open cell within this length, such as 500
                or "2km".
            skip_blocked: Leaves out the sources that stay blocked, with a warning that names them.
                The others keep their numbers.
            dtype: ``np.float64``; ``np.float32``, which is faster and rounds more; or ``np.uint32``
                where every step is a whole number. The default is that of `out`, or else the first.
            out: An array to write the distances to, or a `Field` whose memory is reused. That
                field is then spent, and raises if it is used.
            threads: The most threads to use; all cores by default. The result is the same.

        >>> grid = wayfield.Grid([[1, 1, 1, 1, 1]])
        >>> grid.field_from([(0, 0), (0, 4)], start=[0, 1], limit=1).distance
        array([[ 0.,  1., inf, inf,  1.]])
        """
        if start is start_field is out is None and type(snap) is int and not snap:
            field = Field._solve_small(
                self, (False, sources, limit, threads), dtype, avoid, stop_at
            )
            if field is not None:
                return field
        places, within = self._sources(sources, start, start_field, snap, skip_blocked)
        overlay = as_cells("avoid", avoid, self._native), as_cells("stop_at", stop_at, self._native)
        query = FieldRequest(
            False, places, self._limit(limit), within, as_threads(threads), *overlay
        )
        return Field._solve(self, query, dtype, out)

    def field_to(
        self,
        sources: PlacesLike,
        *,
        start: _amounts.StartLike | None = None,
        start_field: _amounts.StartField = None,
        limit: Amount | None = None,
        avoid: PlacesLike | None = None,
        stop_at: PlacesLike | None = None,
        snap: Amount = 0,
        skip_blocked: bool = False,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | Field | None = None,
        threads: int | None = None,
    ) -> Field:
        """The cost of travelling from each cell to the nearest source.

        It takes the arguments of `field_from`, and differs where a step's cost has a direction.

        >>> wayfield.Grid(cost=[[5, 1]]).field_to((0, 0)).distance
        array([[0., 5.]])
        """
        if start is start_field is out is None and type(snap) is int and not snap:
            field = Field._solve_small(self, (True, sources, limit, threads), dtype, avoid, stop_at)
            if field is not None:
                return field
        places, within = self._sources(sources, start, start_field, snap, skip_blocked)
        overlay = as_cells("avoid", avoid, self._native), as_cells("stop_at", stop_at, self._native)
        query = FieldRequest(
            True, places, self._limit(limit), within, as_threads(threads), *overlay
        )
        return Field._solve(self, query, dtype, out)

    def route(
        self,
        start: PlacesLike,
        goal: PlacesLike,
        *,
        via: PlacesLike = (),
        threads: int | None = None,
        **options: Unpack[RouteOptions],
    ) -> Route | None:
        """The cheapest route, or None if there is none or an end is blocked.

        Args:
            start: A place, in any form that `field_from` takes.
            goal: Likewise. Given several starts or goals, the route joins the best pair.
            via: Places to pass through, in order.
            avoid: Places that are blocked for this route alone, but for its start. They count for
                corners, and not for clearance.
            stop_at: Places that the route may begin or end at, but not pass.
            closest: If the goal is blocked or out of reach, ends at the reachable cell nearest
                to it, and marks the route as not arrived.
            turn_cost: What each change of direction adds, such as "10s". A number is in any
                `unit` that `wayfield.read` was given. A dict such as ``{45: 1, 90: 3}`` has a cost
                for each angle, and forbids those that it leaves out.
            facing: The heading before the first step, such as "E" or "NW", for `turn_cost`.
            arrive_facing: The heading after the last step, likewise.
            ties: Among the cheapest routes, "straight" (the default) follows the straight line, and
                "fewest_turns" has the fewest bends.
            blocked_ends: Lets the start and the goal be blocked. Such a cell costs 1.
            limit: Gives no route that costs more, and searches no further. It is given as to
                `field_from`.
            snap: First moves a blocked place to the nearest open cell within this length.
            threads: The most threads to use; all cores by default.

        >>> grid = wayfield.Grid([[1, 1, 0, 1]])
        >>> grid.route((0, 0), (0, 3)) is None
        True
        >>> grid.route((0, 0), (0, 3), closest=True)
        <wayfield.Route from (0, 0) to (0, 1), 1 step, cost=1, not arrived>
        """
        is_bare = not options and type(via) is tuple and not via
        if is_bare and is_plain_cell(start) and is_plain_cell(goal):
            native = _native.route_between(self._native, start, goal, as_threads(threads))
            if native is None and self._corner_checks:
                ends = (
                    as_places("start", start, self._native),
                    as_places("goal", goal, self._native),
                )
                self._warn_of_corners("route", self._request(ends, options, threads), 0)
            return None if native is None else Route._of(self, native)
        ends = as_places("start", start, self._native), as_places("goal", goal, self._native)
        request = self._request(ends, options, threads, via)
        native = _native.best_route(self._native, request)
        if native is None and options.get("limit") is None:
            self._warn_of_corners("route", request, 0)
        return None if native is None else Route._of(self, native, ends)

    def explain(
        self,
        start: PlacesLike,
        goal: PlacesLike,
        *,
        via: PlacesLike = (),
        **options: Unpack[RouteOptions],
    ) -> str | None:
        """Why `route` gives no route with these arguments, or None if it gives one.

        >>> grid = wayfield.Grid([[1, 1, 0, 1]])
        >>> grid.explain((0, 0), (0, 2))
        'the goal at (0, 2) is blocked'
        >>> grid.explain((0, 0), (0, 3))
        '(0, 0) and (0, 3) are not connected'
        """
        ends = as_places("start", start, self._native), as_places("goal", goal, self._native)
        return _native.explain(self._native, self._request(ends, options, None, via))

    def routes(
        self,
        starts: PlacesLike,
        goals: PlacesLike,
        *,
        each: bool = False,
        via: PlacesLike = (),
        threads: int | None = None,
        **options: Unpack[RouteOptions],
    ) -> list[Route | None]:
        """The route from each start to the goal of the same index, on all cores.

        A lone start or goal serves every pair. With `each`, every start is joined to the best of
        all the goals. The other arguments are those of `route`.

        >>> grid = wayfield.Grid([[1, 1, 1, 1]])
        >>> [route.cost for route in grid.routes([(0, 0), (0, 1)], [(0, 3), (0, 2)])]
        [3.0, 1.0]
        """
        ends = as_places("starts", starts, self._native), as_places("goals", goals, self._native)
        request = self._request(ends, options, threads, via)
        request[-1]["each"] = each
        found, first, last = _native.routes(self._native, request), ends[0].total, ends[1].total
        routes = [None if native is None else Route._of(self, native, ends) for native in found]
        if options.get("limit") is None and None in found:
            self._warn_of_corners("routes", request, sum(it.arrived for it in routes if it))
        for index, route in enumerate(routes):
            if route is not None:
                route.start_index = index % first
                route.goal_index = route.goal_index if each else index % last
        lengths = (route.length + route.cost for route in routes if route and route.arrived)
        if each and first > 1 and max(lengths, default=None) == 0:
            _notes.warn([_ALL_IN_PLACE])
        return routes

    def all_routes(
        self,
        places: PlacesLike,
        goals: PlacesLike | None = None,
        *,
        avoid: PlacesLike | None = None,
        stop_at: PlacesLike | None = None,
        snap: Amount = 0,
        threads: int | None = None,
    ) -> list[Route | None]:
        """The route from each place to each of the others, or else to each of `goals`.

        Those from the first place come first. It solves one field for each place.

        >>> routes = wayfield.Grid([[1, 1, 1, 1]]).all_routes([(0, 0), (0, 1), (0, 3)])
        >>> [(route.start_index, route.goal_index, route.cost) for route in routes[:3]]
        [(0, 1, 1.0), (0, 2, 3.0), (1, 0, 1.0)]
        """
        starts = as_places("places", places, self._native)
        others = None if goals is None else as_places("goals", goals, self._native)
        options = {"avoid": avoid, "stop_at": stop_at, "snap": snap}
        request = self._request((starts, others), options, threads)
        found, ends = _native.all_routes(self._native, request), (starts, others or starts)
        return [None if native is None else Route._of(self, native, ends) for native in found]

    def density(self, routes: Iterable[Route | None]) -> NDArray[np.uint32]:
        """How many of the routes pass each cell. A knight's step counts in the cells it crosses.

        >>> grid = wayfield.Grid([[1, 1, 1]])
        >>> grid.density(grid.routes((0, 0), [(0, 1), (0, 2)])).tolist()
        [[2, 2, 1]]
        """
        return _native.density(self._native, [it[0] for it in described(routes)])

    def save_routes(
        self, path: PathLike, routes: Iterable[Route | None], **options: Unpack[OutputOptions]
    ) -> None:
        """Writes routes to one file, as `Route.save` writes one. A .tif holds their density."""
        grid, found = presenting(self._native, options), described(routes)
        _native.write_routes(grid, (as_path("path", path), ""), found, True)

    def matrix(
        self,
        sources: PlacesLike,
        targets: PlacesLike | None = None,
        *,
        avoid: PlacesLike | None = None,
        stop_at: PlacesLike | None = None,
        turn_cost: Amount | Mapping[int, Amount] | None = None,
        limit: Amount | None = None,
        snap: Amount = 0,
        threads: int | None = None,
    ) -> NDArray[np.float64]:
        """The cost from each source (a row) to each target (a column), or inf with no route.

        Without `targets`, the sources serve as both. A `turn_cost` is as in `route`. Costs above
        `limit` are inf, and no time is spent on them.

        >>> wayfield.Grid(cost=[[5, 1, 1]]).matrix([(0, 0), (0, 2)])
        array([[0., 2.],
               [6., 0.]])
        """
        rows = as_places("sources", sources, self._native)
        cols = None if targets is None else as_places("targets", targets, self._native)
        options = {"avoid": avoid, "stop_at": stop_at, "turn_cost": turn_cost, "snap": snap}
        request = self._request((rows, cols), options | {"limit": limit}, threads)
        costs = _native.matrix(self._native, request)
        if (
            limit is None
            and self._corner_checks
            and (joined := int(np.isfinite(costs).sum())) < costs.size
        ):
            self._warn_of_corners("matrix", request, joined)
        return costs

    def corridor(
        self,
        starts: PlacesLike,
        goals: PlacesLike,
        *,
        avoid: PlacesLike | None = None,
        stop_at: PlacesLike | None = None,
        snap: Amount = 0,
        threads: int | None = None,
    ) -> Corridor | None:
        """The cost of the best route that passes through each cell, or None if there is none."""
        ends = as_places("starts", starts, self._native), as_places("goals", goals, self._native)
        _native.check_corridor(self._native, *ends)
        request = self._request(ends, {"avoid": avoid, "stop_at": stop_at, "snap": snap}, threads)
        if (corridor := Corridor._solve(self, request)) is None:
            self._warn_of_corners("route", request, 0)
        return corridor

    def network(
        self,
        places: PlacesLike,
        *,
        join: Join = "neighbours",
        limit: Amount | None = None,
        keep: int | None = None,
        snap: Amount = 0,
        threads: int | None = None,
    ) -> Network:
        """Links points or areas, by the cheapest routes from edge to edge.

        Args:
            places: In any form that `field_from` takes but a boolean mask; or an array of the
                grid's shape, in which each whole number from 1 is an area.
            join: "neighbours" links those whose catchments touch, unless their route passes
                through a third area. "tree" is the cheapest set that joins them all. "all" is
                every pair.
            limit: Leaves out the links that cost more.
            keep: Keeps only so many of each place's links, the cheapest.
            snap: Moves a blocked point to the nearest open cell within this length.
            threads: The most threads to use; all cores by default.
        """
        found = as_places("places", places, self._native, takes_labels=True)
        request = self._request((found, None), {"limit": limit, "snap": snap}, threads)
        network = Network._solve(self, request, join, keep)
        if limit is None and keep is None and network._native.is_split():
            self._warn_of_corners("network", request, found.total - len(network.groups))
        return network

    def plan(
        self,
        starts: PlacesLike,
        goals: PlacesLike,
        improve: float = 0,
        timeout: float = _native.PLAN_TIMEOUT,
        seed: int = 0,
        *,
        threads: int | None = None,
    ) -> Plan | None:
        """Brings each unit to its own goal, or gives None if it is proved that they cannot pass.

        In a tick each unit takes one step or link, or waits. Costs steer the units, but every move
        takes one tick. A start or a goal that is blocked or shared is an error, and so is a goal
        that its unit could not reach alone.

        Args:
            starts: The cell of each unit, in any form that `field_from` takes.
            goals: Likewise, in the same order.
            improve: The seconds to spend on a better plan. Without it, the same input gives the
                same plan.
            timeout: Raises TimeoutError if so many seconds bring neither a plan nor that proof.
            seed: Chooses how ties fall.
            threads: The most threads to use; all cores by default.
        """
        options = improve, timeout, as_seed(seed), as_threads(threads)
        return Plan._solve(self, starts, goals, *options)

    def crowd(self, cells: PlacesLike, goals: GoalsLike, *, seed: int = 0) -> Crowd:
        """Units that move one tick at a time without colliding, as in a game.

        Args:
            cells: The cell of each unit.
            goals: One goal for all, or a list or an ``(n, 2)`` array with one for each. A goal is
                any places, or a field of this grid. So cells that make one goal go in a list of
                their own.
            seed: Chooses how ties fall. The same calls with the same seed give the same moves.
        """
        return Crowd._of(self, cells, goals, seed)

    def prepare(self, memory: int | None = None, *, threads: int | None = None) -> None:
        """Spends the time of a few dozen fields now, to make later routes faster.

        Costs stay the same, though ties may fall otherwise. It stays right after `set`.

        Args:
            memory: The most bytes to keep, of which it can use 16 to 128 for each cell. The default
                is 32 or 48 for each cell, as suits the rules.
            threads: The most threads to use. The default is one for each core.
        """
        if memory is not None and not (isinstance(memory, Real) and 0 <= memory < 2**63):
            raise ValueError(f"memory must be a number of bytes, not {memory!r}")
        _native.prepare(self._native, None if memory is None else int(memory), as_threads(threads))

    def _sources(
        self,
        sources: PlacesLike,
        start: _amounts.StartLike | None,
        field: _amounts.StartField,
        snap: Amount,
        skip_blocked: bool,
    ) -> tuple[Places, float]:
        """The sources of a field, and the length to snap them within."""
        native = self._native
        places, within = as_sources(sources, native, start, field), native.length("snap", snap)
        return without_blocked(places, native, within) if skip_blocked else places, within

    def _limit(self, limit: Amount | None) -> float | None:
        """A limit in the grid's own unit."""
        return None if limit is None else self._native.distance("limit", limit)

    def _request(
        self,
        ends: tuple[Places, Places | None],
        options: Any,
        threads: int | None,
        via: PlacesLike = (),
    ) -> Request:
        if options and (others := options.keys() - RouteOptions.__optional_keys__):
            raise TypeError(f"a route has no option {min(others)!r}")
        for name in ("avoid", "stop_at") if options else ():
            if name in options:
                options[name] = as_cells(name, options[name], self._native)
        stops = None
        if not (via is None or (type(via) is tuple and not via)):
            stops = as_places("via", via, self._native)
            if stops.is_mask:
                raise ValueError("via needs places in order, which a mask does not give; list them")
        return ends[0], ends[1], stops, as_threads(threads), options
