"""Routes."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _pickles
from ._arguments import Cell, PathLike, as_path
from ._cached import cached_property
from ._grid_base import GridBase
from ._native import Grid as NativeGrid
from ._native import Route as NativeRoute
from ._native import write_routes
from ._outputs import OutputOptions, Target, presenting
from ._places import Attributes, PlaceIndex, Places

if TYPE_CHECKING:
    from typing_extensions import Unpack

_FACTS = ("cost", "length", "arrived", "start_index", "goal_index")


class Route:
    """One shortest path. Its cells run in the order of travel, and include both ends.

    `Grid.route`, `Grid.routes` and `Field.route` make one. Jupyter shows it on its map.

    >>> route = wayfield.Grid(cost=[[1, 9, 1], [1, 2, 1]]).route((0, 0), (0, 2))
    >>> route
    <wayfield.Route from (0, 0) to (0, 2), 4 steps, cost=5>
    >>> route.turns.tolist()
    [[0, 0], [1, 0], [1, 2], [0, 2]]
    >>> route.costs
    array([0., 1., 3., 4., 5.])

    Attributes:
        cost: The sum of the steps' costs, or with any-angle moves the cost along `points`.
        length: The length on the map, likewise, whatever the route rises or costs.
        arrived: False if `closest` ended the route short of its goal.
        start_index: Which of several starts the route joins; 0 for a route read from a field.
        goal_index: Which of several goals the route joins, likewise.
    """

    cost: float
    length: float
    arrived: bool
    start_index: int
    goal_index: int
    _native: NativeRoute
    # None once pickled, so that a worker does not send the layers back with every route.
    _grid: GridBase | None = None
    # The starts and the goals that it was chosen from. Without them, its own end cells serve.
    _ends: tuple[Places, Places] | None = None
    # The waypoints of a route that has no grid to work them out on.
    _waypoints: NDArray[np.float64] | None = None

    @classmethod
    def _of(
        cls, grid: GridBase, native: NativeRoute, ends: tuple[Places, Places] | None = None
    ) -> Route:
        self = cls.__new__(cls)
        self._grid, self._native, self._ends = grid, native, ends
        self.cost, self.length, self.arrived, self.start_index, self.goal_index = native.facts()
        return self

    def __init__(self) -> None:
        raise TypeError("a Route is made by Grid.route, Grid.routes or Field.route")

    @cached_property
    def cells(self) -> NDArray[np.int64]:
        """Every cell, as an ``(n, 2)`` array. ``array[tuple(route.cells.T)]`` reads along it."""
        return self._native.cells()

    @cached_property
    def turns(self) -> NDArray[np.int64]:
        """Only the two ends and the cells where the route bends, as an ``(n, 2)`` array."""
        return self._native.turns()

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """The line that the route follows, as ``(n, 2)`` floats of (row, col).

        With any-angle moves it is a polyline, and otherwise the centres of `cells`. Where the grid
        wraps, each leg goes the short way round.
        """
        return self.cells.astype(np.float64) if self._grid is None else self._native.points()

    def waypoints(self) -> NDArray[np.float64]:
        """Few points, in the form of `points`, to travel straight between.

        The legs cross no blocked cell and no forbidden slope, and cost no more than the line
        through the centres of `cells`. Under rules about whole steps, such as `max_climb`, they
        are `turns`. After `Grid.set` the route is out of date, and this raises ValueError.

        >>> wayfield.Grid([[1, 1, 1], [0, 0, 1]]).route((0, 0), (1, 2)).waypoints().tolist()
        [[0.0, 0.0], [0.5, 1.5], [1.0, 2.0]]
        """
        if self._grid is not None:
            return self._native.waypoints(self._grid._native)
        return np.array(self.turns if self._waypoints is None else self._waypoints, np.float64)

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        """The cost so far at each of `cells`, starting at 0."""
        return self._native.costs()

    @cached_property
    def jumps(self) -> NDArray[np.int64]:
        """Each ``n`` such that the route takes a link from ``cells[n]`` to the next cell."""
        # A route across chunks has no links, nor has one from a pickle without this.
        return self._native.jumps() if self._grid is not None else np.empty(0, np.int64)

    @cached_property
    def facing(self) -> str | None:
        """The heading that it ends with, such as "NE", to give to the next route.

        That is `arrive_facing`, or else its last step's, or with no step its own `facing`. It is
        None after a link, and with any-angle moves.
        """
        # A pickle from before this attribute has none.
        return self._native.facing() if self._grid is not None else None

    @cached_property
    def snapped(self) -> dict[Cell, Cell]:
        """Each blocked place that `snap` moved, with the cell that it was moved to."""
        return dict(self._native.snapped())

    def save(self, path: PathLike, **options: Unpack[OutputOptions]) -> None:
        """Writes the route as the command does, with any option that `Field.save` takes.

        The extension gives the format: .gpkg, .geojson, .json, .csv, .txt, .png or .tif. With
        ``waypoints=True``, the file gets the line through the route's `waypoints`.
        """
        self._write((as_path("path", path), ""), options)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON Feature, in longitude and latitude where the map has a reference system."""
        if self._grid is None or self._grid.transform is None:
            raise AttributeError("only a route on a map with coordinates has __geo_interface__")
        feature: dict[str, Any] = json.loads(self._write((None, "geojson")))["features"][0]
        return feature

    def _write(self, target: Target, options: OutputOptions | None = None) -> bytes:
        grid = presenting(self._own_grid()._native, options or {})
        return write_routes(grid, target, described([self]), False)

    def _own_grid(self) -> GridBase:
        if self._grid is None:
            raise ValueError("a pickled route leaves its grid behind; save it before pickling")
        return self._grid

    def _repr_png_(self) -> bytes | None:
        # A route that is pickled or out of date has no map to be shown on.
        with suppress(ValueError):
            return self._write((None, "png"))
        return None

    def __getstate__(self) -> dict[str, Any]:
        names = (*_FACTS, "cells", "turns", "costs", "jumps", "snapped", "facing")
        state = {name: getattr(self, name) for name in names}
        if not np.array_equal(self.points, self.cells):
            state["points"] = self.points
        # If the grid has changed under the route, its turns must serve.
        with suppress(RuntimeError, ValueError):
            state["_waypoints"] = self.waypoints()
        return _pickles.versioned(**state)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_pickles.checked(state))

    def __repr__(self) -> str:
        start, end = (tuple(self.cells[at].tolist()) for at in (0, -1))
        steps = len(self.cells) - 1
        return (
            f"<wayfield.Route from {start} to {end}, {steps} step{'s' * (steps != 1)}, "
            f"cost={self.cost:g}{'' if self.arrived else ', not arrived'}>"
        )


def described(
    routes: Iterable[Route | None],
) -> list[tuple[NativeRoute, NativeGrid, list[tuple[str, Attributes]], NDArray[np.int64] | None]]:
    """Each native route and its grid, each end's label and attributes, and any goal it misses."""
    # The routes of one query share their places. An index holds its own, so no id is used twice.
    indexes: dict[int, PlaceIndex] = {}

    def index_of(places: Places) -> PlaceIndex:
        if id(places) not in indexes:
            indexes[id(places)] = PlaceIndex(places)
        return indexes[id(places)]

    found = []
    for route in filter(None, routes):
        grid = route._own_grid()._native
        own = route._ends or (Places(route.cells[:1]), Places(route.cells[-1:]))
        starts, goals = map(index_of, own)
        ends = [starts.described(route.start_index), goals.described(route.goal_index)]
        missed = None if route.arrived else goals.cells_of(route.goal_index)
        found.append((route._native, grid, ends, missed))
    return found
