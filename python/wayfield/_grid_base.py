"""The part of `Grid` that needs no search: its layers, its rules and its coordinates."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _edits, _links, _movement, _notes, _pickles, _placing
from ._arguments import Cell, CellsLike, PathLike, as_array, as_pairs, as_path
from ._axes import Axes
from ._layers import Layer, as_layer, packed
from ._native import DEFAULT_RULES, RULES, Coordinates, Editor
from ._native import Grid as NativeGrid
from ._places import PlacesLike, as_one_cell, as_one_point, as_places, file_shape, from_table
from ._points import as_points, checked_points, flat

# Attributes other than these belong to a subclass or a user, and are pickled as they are.
_OWN = ("_native", "_axes", "_layers", "_more", "_corner_checks", "_editor")
# The arguments that give its other layers.
_MORE = ("steps", "current", "on_foot", "unknown")

# Edits from several threads take turns.
_EDITING = Lock()

G = TypeVar("G", bound="GridBase")


class GridBase:
    """The base of `Grid`."""

    _native: NativeGrid
    # The arrays that the native grid borrows. One that was read from files owns its layers.
    _layers: tuple[Layer | None, ...] = ()
    # The same for its other layers, by name.
    _more: Mapping[str, Layer | float] = {}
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
        named = {name: native.quantity(name) for name in native.more if name not in _movement.MASKS}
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
        native = self._native
        masks = {
            name: native.quantity(name) == 1 for name in native.more if name in _movement.MASKS
        }
        return {name: getattr(native, name)() for name in native.layers} | masks

    def replace(self: G, *, copy: bool = True, **changes: Any) -> G:
        """A new grid with the same coordinates and units, and with some layers or rules changed.

        It takes the layers and the rules as `Grid` does, and None removes one.

        >>> grid = wayfield.Grid([[1, 1], [1, 1]])
        >>> grid.replace(cost=[[1, 2], [3, 4]], moves=8)
        <wayfield.Grid 2 × 2, passable + cost, moves=8>
        """
        state, native = self.__getstate__(), self._native
        for at, name in enumerate(("passable", "cost", "height")):
            if name in changes:
                values = changes.pop(name)
                layer = state["layers"][at] = (
                    None if values is None else as_layer(name, values, copy)
                )
                if layer and (shape := layer.samples.shape) != native.shape:
                    raise ValueError(f"{name} has shape {shape}, but the grid {native.shape}")
                if layer and native.coordinates is not None:
                    state["layers"][at] = _placing.on_grid(name, layer, values, native.coordinates)
        others = {it: changes.pop(it) for it in _MORE if it in changes}
        kept = {it: value for it, value in state["more"].items() if _argument(it) not in others}
        steps, current, on_foot, unknown = map(others.get, _MORE)
        state["more"] = kept | _movement.as_layers(steps, current, on_foot, unknown, copy)
        if "unknown" in others:
            state["unknown"] = None
        if replaces_links := "links" in changes:
            links, state["links"] = changes.pop("links"), None
        for name in changes.keys() - RULES:
            raise TypeError(f"replace takes layers and rules, but not {name!r}")
        defaults = {name: DEFAULT_RULES.get(name) for name, it in changes.items() if it is None}
        if changes.get("moves") == "any":
            # Lines have a charge of their own.
            state["rules"].pop("charge", None)
        state["rules"] |= changes | defaults
        grid = type(self).__new__(type(self))
        grid.__setstate__(state)
        grid._native = grid._native.with_inputs_of(native)
        if grid.shape != native.shape:
            raise ValueError(f"the new layers have shape {grid.shape}, but the grid {native.shape}")
        if replaces_links and links is not None:
            grid._native = _links.with_links(grid._native, links)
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
        cells = as_places("places", places, self._native).cells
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

    def snap(self, cell: PlacesLike, within: float) -> Cell | None:
        """`cell` if it is open, or else the nearest open cell within that length, if any.

        >>> wayfield.Grid([[0, 0, 1]]).snap((0, 0), within=2)
        (0, 2)
        """
        return self._native.snap(*as_one_point("cell", cell, self._native), within)

    def line_of_sight(self, a: PlacesLike, b: PlacesLike) -> Any:
        """Whether the straight line between two cells' centres, or two points, is free.

        One pair gives a bool, and arrays of them give an array. A lone end serves every line. The
        line may touch a blocked cell, and goes the short way round a seam.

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
        is_free = self._native.line_of_sight(flat(starts), flat(ends))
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

    def _warn_of_corners(self, kind: str, does_better: Callable[[NativeGrid], bool]) -> None:
        """Warns if a query that fell short `does_better` on a grid that squeezes past corners."""
        if kind in self._corner_checks:
            self._corner_checks -= {kind}
            with suppress(MemoryError, OverflowError):
                if (found := self._native.squeezing()) and does_better(found[0]):
                    _notes.warn([found[1]])

    def __getstate__(self) -> dict[str, Any]:
        native, layers = self._native, self._layers
        more, unknown = self._more, None
        if not layers or self._editor:
            copies = (copy() for copy in (native.passable, native.cost, native.height))
            layers = tuple(None if values is None else packed(values) for values in copies)
            quantities = {name: native.quantity(name) for name in native.more}
            more = {
                name: it if isinstance(it, float) else packed(it) for name, it in quantities.items()
            }
        if "unknown" not in more and (mask := native.unknown()) is not None:
            unknown = tuple(packed(mask))
        return _pickles.versioned(
            layers=[layer and tuple(layer) for layer in layers],
            more={name: it if isinstance(it, float) else tuple(it) for name, it in more.items()},
            unknown=unknown,
            rules=native.rules(),
            links=native.links(),
            memo=native.metadata(),
            axes=self._axes and self._axes.plain(),
            extra={name: value for name, value in vars(self).items() if name not in _OWN},
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.checked(state)
        passable, cost, height = self._layers = tuple(map(_restored, state["layers"]))
        self._more = {name: _restored(it) for name, it in state.get("more", {}).items()}
        more, unknown = list(self._more.items()), _restored(state.get("unknown"))
        rules, metadata = state["rules"], state["memo"]
        self._native = NativeGrid(passable, cost, height, rules, metadata, more, unknown)
        if (links := state.get("links")) and len(links[1]):
            self._native = self._native.with_links(*(np.array(part) for part in links))
        if axes := state.get("axes"):
            self._axes = Axes(*axes)
        vars(self).update(state["extra"])

    def __repr__(self) -> str:
        (rows, cols), rules = self.shape, self._native.rules()
        words = [f"{rows} × {cols}", " + ".join(self._native.layers + self._native.more)]
        for name, value in rules.items():
            if (name == "moves" and "hex" not in rules) or value != DEFAULT_RULES.get(name):
                words.append(f"{name}={_short(value)}")
        if count := len(self._native.links()[1]):
            words.append(f"{count} link{'s' * (count != 1)}")
        if self.crs is not None and len(self.crs) < 20:
            words.append(self.crs)
        return f"<wayfield.Grid {', '.join(words)}>"


def _argument(layer: str) -> str:
    """The argument of `Grid` that gives one of the other layers."""
    return layer if layer in _movement.MASKS else next(iter(_movement.nested({layer: 1.0})))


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
