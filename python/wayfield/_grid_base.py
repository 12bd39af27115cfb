"""The part of `Grid` that needs no search: its layers, its rules and its coordinates."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _movement, _notes, _pickles
from ._arguments import Cell, CellsLike, PathLike, as_array, as_pairs, as_path
from ._layers import Layer, packed
from ._native import DEFAULT_RULES, Coordinates
from ._native import Grid as NativeGrid
from ._places import PlacesLike, as_one_cell, as_one_point, file_shape, from_table
from ._points import as_points, checked_points, flat

# Attributes other than these belong to a subclass or a user, and are pickled as they are.
_OWN = ("_native", "_layers", "_more", "_corner_checks")


class GridBase:
    """The base of `Grid`."""

    _native: NativeGrid
    # The arrays that the native grid borrows. One that was read from files owns its layers.
    _layers: tuple[Layer | None, ...] = ()
    # The same for its other layers, by name.
    _more: Mapping[str, Layer | float] = {}
    # The kinds of query that may still warn of the corner rule. Each kind is checked only once.
    _corner_checks: frozenset[str] = frozenset()

    @property
    def shape(self) -> Cell:
        """``(rows, cols)``."""
        return self._native.shape

    @property
    def rules(self) -> dict[str, Any]:
        """The rules in force, as the keyword arguments of `Grid`. Any layers are copies."""
        native = self._native
        named = {name: native.quantity(name) for name in native.more if name not in _movement.MASKS}
        return native.rules() | _movement.nested(named)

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
        """The six numbers of the affine transform, in rasterio's order, if the files gave one."""
        coordinates = self._native.coordinates
        return None if coordinates is None else tuple(coordinates.transform)

    @property
    def crs(self) -> str | None:
        """The reference system, as "EPSG:n", WKT or PROJ text, if the files gave one."""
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
        points = checked_points("cells", array if array.dtype.kind == "f" else as_pairs("cells", array))
        found = self._coordinates().positions(shape, flat(points), lonlat)
        return found.reshape(2 if array.shape == (2,) else points.shape)

    def _coordinates(self) -> Coordinates:
        coordinates = self._native.coordinates
        if coordinates is None:
            raise ValueError(
                "this grid has no coordinates; give cells as (row, col), "
                "or use wayfield.read on a GeoTIFF, an .asc or a ROS map"
            )
        return coordinates

    def _raster_target(self, path: PathLike) -> tuple[str, str]:
        """Where to save a raster. Warns if the file will lose something, or be misread."""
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
        if not layers:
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
            memo=native.metadata(),
            extra={name: value for name, value in vars(self).items() if name not in _OWN},
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.checked(state)
        passable, cost, height = self._layers = tuple(map(_restored, state["layers"]))
        self._more = {name: _restored(it) for name, it in state.get("more", {}).items()}
        more, unknown = list(self._more.items()), _restored(state.get("unknown"))
        rules, metadata = state["rules"], state["memo"]
        self._native = NativeGrid(passable, cost, height, rules, metadata, more, unknown)
        vars(self).update(state["extra"])

    def __repr__(self) -> str:
        (rows, cols), rules = self.shape, self._native.rules()
        words = [f"{rows} × {cols}", " + ".join(self._native.layers + self._native.more)]
        for name, value in rules.items():
            if (name == "moves" and "hex" not in rules) or value != DEFAULT_RULES.get(name):
                words.append(f"{name}={_short(value)}")
        if self.crs is not None and len(self.crs) < 20:
            words.append(self.crs)
        return f"<wayfield.Grid {', '.join(words)}>"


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
