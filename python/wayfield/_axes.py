"""Places an output on its input as a DataArray.

xarray aligns arrays by equal coordinates, and drops the rows that differ in their last bit. So an
output has its input's own coordinates, or for a file those that rioxarray computes.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _attributes, _coordinates, _native

_MAPPING = "spatial_ref"


class Axes(NamedTuple):
    """The dimensions and the coordinates of a raster, and where it keeps its reference system."""

    dims: tuple[Hashable, ...]
    # Anything that a DataArray takes as its `coords`.
    coords: Any
    grid_mapping: str | None = None
    attrs: dict[str, Any] | None = None

    @classmethod
    def of(cls, array: Any) -> Axes:
        """Those of a two-dimensional DataArray. They do not keep its values alive."""
        attrs = {key: array.attrs[key] for key in ("crs", "transform") if key in array.attrs}
        coords = array.coords.to_dataset().coords
        return cls(array.dims, coords, _attributes.grid_mapping_name(array), attrs)

    @classmethod
    def computed(cls, coordinates: _native.Coordinates | None, shape: tuple[int, ...]) -> Axes:
        """Those that rioxarray gives a file, by the same operations in the same order."""
        if coordinates is None:
            return cls(("y", "x"), {})
        a, b, c, d, e, f = coordinates.transform
        mapping = {"GeoTransform": " ".join(map(repr, (c, a, b, f, d, e)))} | _system(coordinates)
        x, y = a * 0.5 + b * 0.5 + c, d * 0.5 + e * 0.5 + f
        rows, cols = map(np.arange, shape)
        coords: dict[str, Any]
        # Unequal terms that are mere noise are no turn to rioxarray.
        if b == d == 0 or (b != d and max(abs(b), abs(d)) < 1e-9 * min(abs(a), abs(e))):
            coords = {"y": ("y", rows * e + y), "x": ("x", cols * a + x)}
        else:
            xs, ys = cols * a + rows[:, None] * b + x, cols * d + rows[:, None] * e + y
            coords = {"xc": (("y", "x"), xs), "yc": (("y", "x"), ys)}
        return cls(("y", "x"), coords | {_MAPPING: ((), 0, mapping)}, _MAPPING)

    def label(self, values: Any, name: str | None = None) -> Any:
        """An array of the raster's shape as a DataArray."""
        xr = import_module("xarray")
        array = xr.DataArray(values, self.coords, self.dims, name, self.attrs)
        if self.grid_mapping is not None:
            array.encoding["grid_mapping"] = self.grid_mapping
        return array

    def plain(self) -> tuple[Any, ...]:
        """The same in plain data and NumPy arrays, for a pickle."""
        coords = {
            name: it if isinstance(it, tuple) else (it.dims, it.values, dict(it.attrs))
            for name, it in self.coords.items()
        }
        return tuple(self._replace(coords=coords))


def own_axes(grid: _native.Grid, arrays: Iterable[tuple[str, Any]]) -> Axes | None:
    """The axes of the best placed among these named DataArrays that lie on the grid's cells."""
    coordinates, (rows, cols) = grid.coordinates, grid.shape
    shape = rows, cols + grid.repeats_first_column

    def lies_on_grid(name: str, array: Any) -> bool:
        if array.shape != shape or coordinates is None:
            return bool(array.shape == shape)
        try:
            own = _coordinates.coordinates(name, array)
        except ValueError:
            return False
        return own is not None and coordinates.agrees_with(own, shape)

    found = [array for name, array in arrays if lies_on_grid(name, array)]
    return Axes.of(max(found, key=_coordinates.georeferencing)) if found else None


def as_data_array(grid: _native.Grid, own: Axes | None, name: str, values: NDArray[Any]) -> Any:
    """An array of the grid's shape, on the `own` axes of its layers or else on computed ones."""
    if grid.repeats_first_column:
        values = np.column_stack([values, values[:, 0]])
    coordinates = grid.coordinates
    array = (own or Axes.computed(coordinates, values.shape)).label(values, name)
    # A file or an argument may have given the system that the layers lack.
    if coordinates and _attributes.crs(array) is None and (system := _system(coordinates)):
        array = array.assign_coords({_MAPPING: ((), 0, system)})
        array.encoding["grid_mapping"] = _MAPPING
    return array


def _system(coordinates: _native.Coordinates) -> dict[str, str]:
    wkt = coordinates.wkt
    return {} if wkt is None else {"crs_wkt": wkt, "spatial_ref": wkt}
