"""The part of `Grid` that needs no search: its layers, its rules and its coordinates."""

from __future__ import annotations

from collections.abc import Mapping
from threading import Lock
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _edits, _links, _movement, _notes, _pickles, _placing
from ._arguments import Cell, CellsLike, PathLike, as_array, as_pairs, as_path
from ._axes import Axes
from ._coordinates import is_data_array
from ._layers import Layer, packed
from ._native import DEFAULT_RULES, LAYERS, RULES, Coordinates, Editor, corner_notes
from ._native import Grid as NativeGrid
from ._places import (
    Places,
    PlacesLike,
    as_one_cell,
    as_one_point,
    as_places,
    file_shape,
    from_table,
)
from ._points import as_points, checked_points, flat

# Attributes other than these belong to a subclass or a user, and are pickled as they are.
_OWN = ("_native", "_axes", "_layers", "_corner_checks", "_editor")
# The layers that a pickle lists apart from the others.
_MAIN = ("passable", "cost", "height")

# Edits from several threads take turns.
_EDITING = Lock()

G = TypeVar("G", bound="GridBase")
# The starts, any goals, any stops, the most threads, and the options by name.
Request: TypeAlias = tuple[Places, Any, Places | None, int, dict[str, Any]]


class GridBase:
    """The base of `Grid`."""

    _native: NativeGrid
    # The arrays that the native grid borrows. One that was read from files owns its layers.
    _layers: Mapping[str, Layer | float] = {}
    # The coordinates of its layers, if those were DataArrays.
    _axes: Axes | None = None
    # The kinds of query that may still warn of the corner rule. Each kind is checked only once.
    _corner_checks: frozenset[str] = frozenset()
    # What makes its edits, from the first one on.
    _editor: Editor | None = None

    @property
    def shape(self) -> Cell:
        """``(rows, cols)``."""
        return self._native.shape

    @property
    def rules(self) -> dict[str, Any]:
        """The rules in force, as the keyword arguments of `Grid`. Any layers are copies."""
        native = self._native
        named = {name: native.layer(name) for name in native.layers if name not in LAYERS}
        links = {"links": found} if (found := _links.of(native)) else {}
        return native.rules() | _movement.nested(named) | links

    @property
    def unknown(self) -> NDArray[np.bool_] | None:
        """A mask of the unknown cells, if the grid is a ROS map or was given such a mask."""
        return self._native.unknown()

    @property
    def unit(self) -> str:
        """The unit of a distance, such as "cells", "seconds" or "cost × metres"."""
        return self._native.unit

    @property
    def transform(self) -> tuple[float, ...] | None:
        """The six numbers of the affine transform, in rasterio's order, if the grid has one."""
        coordinates = self._native.coordinates
        return None if coordinates is None else tuple(coordinates.transform)

    @property
    def crs(self) -> str | None:
        """The reference system, as "EPSG:n", WKT or PROJ text, if the grid has one."""
        coordinates = self._native.coordinates
        return None if coordinates is None else coordinates.crs

    def layers(self) -> dict[str, NDArray[Any]]:
        """Copies of the layers, by name: masks in booleans, `cost` and `height` in float64.

        Nodata is NaN. ``Grid(**grid.layers(), **grid.rules)`` gives the same distances.

        >>> wayfield.Grid(cost=np.ma.masked_less([[2, -1]], 0)).layers()
        {'cost': array([[ 2., nan]])}
        """
        return {name: self._native.layer(name) for name in self._native.layers if name in LAYERS}

    def replace(self: G, *, copy: bool = True, **changes: Any) -> G:
        """A new grid with the same coordinates and units, and with some layers or rules changed.

        It takes the layers and the rules as `Grid` does, and None removes one.

        >>> grid = wayfield.Grid([[1, 1], [1, 1]])
        >>> grid.replace(cost=[[1, 2], [3, 4]], moves=8)
        <wayfield.Grid 2 × 2, passable + cost, moves=8>
        """
        state, native = self.__getstate__(), self._native
        given = {name: changes.pop(name) for name in _movement.ARGUMENTS if name in changes}
        new = _movement.as_layers(given, copy)
        for name in _MAIN:
            layer = new.get(name)
            if isinstance(layer, Layer) and (shape := layer.samples.shape) != native.shape:
                raise ValueError(f"{name} has shape {shape}, but the grid {native.shape}")
        _placing.check_on_grid(_movement.by_name(given), native.coordinates)
        is_labelled = native.coordinates is not None and is_data_array(given.get("height"))
        if is_labelled and isinstance(heights := new["height"], Layer):
            new["height"] = _placing.in_metres(heights, given["height"])[0]
        kept = {name: it for name, it in _saved(state) if _movement.argument(name) not in given}
        state["layers"], state["more"] = [], kept | new
        if "unknown" in given:
            state["unknown"] = None
        snap_links = changes.pop("snap_links", None)
        links = None
        if isinstance(clearance := changes.get("clearance"), str):
            changes["clearance"] = native.length("clearance", clearance)
        if "links" in changes:
            links, state["links"] = changes.pop("links"), None
        for name in changes.keys() - RULES:
            raise TypeError(f"replace takes layers and rules, but not {name!r}")
        if changes.get("moves") == "any":
            # Lines have a charge of their own.
            state["rules"].pop("charge", None)
        state["rules"] |= changes
        grid = type(self).__new__(type(self))
        grid.__setstate__(state)
        grid._native = grid._native.with_inputs_of(native)
        if grid.shape != native.shape:
            raise ValueError(f"the new layers have shape {grid.shape}, but the grid {native.shape}")
        if links is not None or snap_links is not None:
            grid._native = _links.with_links(grid._native, links, snap_links)
        return grid

    def set(
        self,
        places: PlacesLike,
        *,
        passable: ArrayLike | None = None,
        cost: ArrayLike | None = None,
        height: ArrayLike | None = None,
    ) -> None:
        """Changes cells in place, each layer to one value or to one for each cell.

        The time grows with the change, not with the grid. Your own arrays are never written to, and
        after an error nothing has changed. Fields are out of date until `Field.update`.

        Args:
            places: Cells, a mask or areas, blocked cells included. A mask's come row by row.
            passable: Opens or blocks the cells. They are then no longer unknown.
            cost: Their cost. inf and NaN block them.
            height: Their height, on a grid that has heights. NaN blocks them.

        >>> grid = wayfield.Grid([[1, 1, 1]])
        >>> grid.set((0, 1), cost=2.5)
        >>> grid.route((0, 0), (0, 2)).cost
        3.5
        """
        given = {"passable": passable, "cost": cost, "height": height}
        if all(values is None for values in given.values()):
            raise TypeError("set needs passable, cost or height")
        cells = as_places("places", places, self._native, needs="cell").cells
        values = [_edits.for_each(name, it, len(cells)) for name, it in given.items()]
        with _EDITING:
            self._editor = self._editor or Editor(self._native)
            self._native = self._editor.set(self._native, cells, *values)

    def _as_it_is_now(self: G) -> G:
        """A copy to read from, which shares the map, and which later edits do not change."""
        copy = type(self).__new__(type(self))
        vars(copy).update(vars(self))
        return copy

    def wall_distance(self) -> NDArray[np.float64]:
        """Each cell's straight-line distance to the nearest wall, or inf if there is none.

        A wall is a cell that a layer blocks, unless it is unknown. The array is read-only.

        >>> wayfield.Grid([[0, 1, 1]], spacing=0.5).wall_distance()
        array([[0. , 0.5, 1. ]])
        """
        return self._native.wall_distance()

    def open_cells(self) -> NDArray[np.bool_]:
        """A mask of the cells that neither a layer nor a rule blocks.

        >>> wayfield.Grid([[0, 1, 1]], clearance=1.5).open_cells()
        array([[False, False,  True]])
        """
        return self._native.open_cells()

    def is_open(self, cell: PlacesLike) -> bool:
        """Whether neither a layer nor a rule blocks `cell`."""
        return self._native.is_open(as_one_cell("cell", cell, self._native))

    def snap(self, cell: PlacesLike, within: float | str) -> Cell | None:
        """`cell` if it is open, or else the nearest open cell within that length, if any.

        >>> wayfield.Grid([[0, 0, 1]]).snap((0, 0), within=2)
        (0, 2)
        """
        return self._native.snap(*as_one_point("cell", cell, self._native), within)

    def neighbours(self, cell: PlacesLike) -> dict[Cell, float]:
        """The cells that one step or link leads to from `cell`, each with the least cost.

        A blocked cell has none.

        >>> wayfield.Grid(cost=[[2, 1, 5]]).neighbours((0, 1))
        {(0, 0): 2.0, (0, 2): 5.0}
        """
        return self._native.neighbours(as_one_cell("cell", cell, self._native))

    def line_of_sight(self, a: PlacesLike, b: PlacesLike, *, blocked_ends: bool = False) -> Any:
        """Whether the straight line between two cells' centres, or two points, is free.

        One pair gives a bool, and arrays of them give an array. A lone end serves every line. The
        line may touch a blocked cell, and goes the short way round a seam. With `blocked_ends`,
        the cells of its two ends may be blocked, so that a wall can be seen.

        >>> wayfield.Grid([[1, 0, 1], [1, 1, 1]]).line_of_sight((0, 0), [(0, 2), (1, 1)])
        array([False,  True])
        """
        starts, ends = as_points("a", a, self._native), as_points("b", b, self._native)
        try:
            starts, ends = np.broadcast_arrays(starts, ends)
        except ValueError:
            raise ValueError(
                f"a has shape {starts.shape}, but b {ends.shape}; give as many of each, or one"
            ) from None
        is_free = self._native.line_of_sight(flat(starts), flat(ends), bool(blocked_ends))
        return bool(is_free[0]) if starts.ndim == 1 else is_free.reshape(starts.shape[:-1])

    @overload
    def cell(self, *, x: float, y: float) -> Cell: ...
    @overload
    def cell(self, *, lon: float, lat: float) -> Cell: ...
    @overload
    def cell(self, *, x: ArrayLike, y: ArrayLike) -> NDArray[np.int64]: ...
    @overload
    def cell(self, *, lon: ArrayLike, lat: ArrayLike) -> NDArray[np.int64]: ...
    def cell(
        self,
        *,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        lon: ArrayLike | None = None,
        lat: ArrayLike | None = None,
    ) -> Cell | NDArray[np.int64]:
        """The cell that holds a point, in the map's coordinates or in degrees on WGS 84.

        Arrays of n coordinates give an ``(n, 2)`` array of cells.
        """
        given = [value is not None for value in (x, y, lon, lat)]
        is_lonlat = given == [False, False, True, True]
        if not is_lonlat and given != [True, True, False, False]:
            raise ValueError("give either x and y, or lon and lat")
        axes = [np.asarray(axis, np.float64) for axis in ((lon, lat) if is_lonlat else (x, y))]
        points = np.ascontiguousarray(np.stack(np.broadcast_arrays(*axes), axis=-1))
        exact = self._coordinates().locate(self.shape, points.reshape(-1, 2), is_lonlat)
        cells = exact.round().astype(np.int64)
        if points.ndim == 1:
            return int(cells[0, 0]), int(cells[0, 1])
        return cells.reshape(points.shape)

    def xy(self, cells: CellsLike) -> NDArray[np.float64]:
        """The map's x and y of a (row, col), or of ``(n, 2)`` of them. They may have fractions."""
        return self._centres(cells, lonlat=False)

    def lonlat(self, cells: CellsLike) -> NDArray[np.float64]:
        """The same as `xy`, in degrees of longitude and latitude on WGS 84."""
        return self._centres(cells, lonlat=True)

    def _centres(self, cells: CellsLike, lonlat: bool) -> NDArray[np.float64]:
        table, shape = from_table("cells", cells, self._native), file_shape(self._native)
        array = as_array("cells", cells) if table is None else table.cells
        points = checked_points(
            "cells", array if array.dtype.kind == "f" else as_pairs("cells", array)
        )
        found = self._coordinates().positions(shape, flat(points), lonlat)
        return found.reshape(2 if array.shape == (2,) else points.shape)

    def _coordinates(self) -> Coordinates:
        coordinates = self._native.coordinates
        if coordinates is None:
            raise ValueError(
                "this grid has no coordinates; give cells as (row, col), "
                "or use wayfield.read on a GeoTIFF, an .asc or a ROS map, or give Grid a transform"
            )
        return coordinates

    def _raster_target(self, path: PathLike) -> tuple[str, str]:
        """Where to save a raster. Warns if the file will lose its reference system."""
        name = as_path("path", path)
        _notes.warn(self._native.output_notes(name))
        return name, ""

    def _warn_of_corners(self, query: str, request: Request, reached: int) -> None:
        """Warns if a query that `reached` too little does better with other corners."""
        if (kind := "field" if query.startswith("field") else "route") in self._corner_checks:
            self._corner_checks -= {kind}
            _notes.warn(corner_notes(self._native, request, query, reached))

    def __getstate__(self) -> dict[str, Any]:
        native, layers, unknown = self._native, self._layers, None
        if not layers or self._editor:
            copies = ((name, native.layer(name)) for name in native.layers)
            layers = {name: it if isinstance(it, float) else packed(it) for name, it in copies}
        if "unknown" not in layers and (mask := native.unknown()) is not None:
            unknown = tuple(packed(mask))
        plain = {name: it if isinstance(it, float) else tuple(it) for name, it in layers.items()}
        *links, link_lengths = native.links()
        return _pickles.versioned(
            layers=[plain.pop(name, None) for name in _MAIN],
            more=plain,
            unknown=unknown,
            rules=native.rules(),
            links=tuple(links),
            link_lengths=link_lengths,
            memo=native.metadata(),
            axes=self._axes and self._axes.plain(),
            extra={name: value for name, value in vars(self).items() if name not in _OWN},
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.checked(state)
        self._layers = layers = {name: _restored(it) for name, it in _saved(state)}
        unknown = _restored(state.get("unknown"))
        self._native = NativeGrid(layers, state["rules"], state["memo"], unknown)
        if (links := state.get("links")) and len(links[1]):
            parts = *links, state.get("link_lengths", np.zeros(len(links[1])))
            ends, costs, lengths = map(np.array, parts)
            self._native, _ = self._native.with_links(ends, costs, lengths)
        if axes := state.get("axes"):
            self._axes = Axes(*axes)
        vars(self).update(state["extra"])

    def __repr__(self) -> str:
        (rows, cols), rules = self.shape, self._native.rules()
        words = [f"{rows} × {cols}", " + ".join(self._native.layers)]
        for name, value in rules.items():
            if (name == "moves" and "hex" not in rules) or value != DEFAULT_RULES.get(name):
                words.append(f"{name}={_short(value)}")
        if count := len(self._native.links()[1]):
            words.append(f"{count} link{'s' * (count != 1)}")
        if self.crs is not None and len(self.crs) < 20:
            words.append(self.crs)
        return f"<wayfield.Grid {', '.join(words)}>"


def _saved(state: dict[str, Any]) -> list[tuple[str, Any]]:
    """The layers in a pickle, with their names."""
    layers = (*zip(_MAIN, state["layers"], strict=False), *state.get("more", {}).items())
    return [(name, it) for name, it in layers if it is not None]


def _restored(saved: Any) -> Any:
    """A pickled layer as a `Layer`, and a float or None as it is."""
    if not isinstance(saved, (tuple, list)):
        return saved
    # Buffers that were sent out of band may arrive unaligned.
    return Layer(np.require(saved[0], requirements=["C", "A"]), *saved[1:])


def _short(rule: object) -> str:
    if isinstance(rule, list):
        return "by row"
    if isinstance(rule, tuple):
        return f"({rule[0]:g}, {rule[1]:g})"
    return f"{rule:g}" if isinstance(rule, float) else repr(rule)
