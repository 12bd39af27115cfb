"""Turns the xarray coordinates of a raster into an affine transform and a reference system."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._attributes import (
    crs,
    grid_mapping,
    grid_mapping_name,
    is_degrees,
    metres_per_coordinate,
    named_mapping,
    warn_of_conversion,
)

if TYPE_CHECKING:
    import xarray as xr

Floats: TypeAlias = NDArray[np.float64]

# In cells: how far a coordinate may lie from its place, besides what its type rounds away.
_TOLERANCE = 0.01
_X_NAMES = ("x", "lon", "longitude", "easting")


def is_data_array(value: object) -> bool:
    """Whether a value is a DataArray, found without importing xarray."""
    return all(hasattr(type(value), name) for name in ("dims", "coords", "attrs", "dtype"))


def as_2d(name: str, array: xr.DataArray) -> xr.DataArray:
    """`array` without its dimensions of one band."""
    if not is_data_array(array):
        hint = "pick a variable" if hasattr(array, "data_vars") else "wayfield.Grid takes arrays"
        raise ValueError(f"{name} must be a DataArray, not {type(array).__name__}; {hint}")
    while array.ndim > 2 and 1 in array.shape:
        array = array.squeeze(array.dims[array.shape.index(1)])
    if array.ndim != 2:
        hint = f"; pick one, as with isel({array.dims[0]}=0)" if array.ndim > 2 else ""
        raise ValueError(f"{name} must have 2 dimensions, but it has {dict(array.sizes)}{hint}")
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers or booleans, not {array.dtype}")
    return array


def is_x(array: xr.DataArray, dim: Hashable) -> bool:
    """Whether a dimension runs east and west, by its name or its CF attributes."""
    attrs = array[dim].attrs
    return str(dim).lower() in _X_NAMES or attrs.get("axis") == "X" or is_degrees(array, dim, 1)


def has_x_first(array: xr.DataArray) -> bool:
    """Whether its rows run north and south."""
    return is_x(array, array.dims[0]) and not is_x(array, array.dims[1])


def check_y_first(name: str, array: xr.DataArray) -> None:
    """Refuses an array whose rows run north and south."""
    if has_x_first(array):
        down, across = array.dims
        raise ValueError(
            f"{name} has {down!r} first, but rows must run along {across!r}; "
            f"use {name}.transpose({across!r}, {down!r})"
        )


def georeferencing(array: xr.DataArray) -> tuple[bool, int]:
    """How fully an array is placed. The fullest of several layers is the template for the rest."""
    return crs(array) is not None, sum(dim in array.coords for dim in array.dims)


def coordinates(name: str, array: xr.DataArray) -> _native.Coordinates | None:
    """The coordinates of a two-dimensional array, if it has any."""
    if has_x_first(array) and (found := coordinates(name, array.transpose())):
        a, b, c, d, e, f = found.transform
        return _native.Coordinates([b, a, c, e, d, f], found.crs)
    stated = _stated_transform(array)
    centres = [_centres(array, dim) for dim in array.dims]
    if centres[0] is None and centres[1] is None:
        if stated is not None and {"xc", "yc"} <= array.coords.keys():
            stated = _turned_transform(name, array, stated)
        return None if stated is None else _native.Coordinates(stated, crs(array))
    hints = [None, None] if stated is None else [(stated[4], stated[5]), (stated[0], stated[2])]
    axes = []
    for dim, values, hint in zip(array.dims, centres, hints, strict=True):
        if values is None:
            raise ValueError(
                f"{name} has no numbers as coordinates along {dim!r}; assign some, or give spacing"
            )
        axes.append(_edge_and_step(name, array, dim, values, hint))
    ((top, height), (left, width)), (x, y) = axes, xy_scales(array)
    return _native.Coordinates([width * x, 0, left * x, 0, height * y, top * y], crs(array))


def xy_scales(array: xr.DataArray) -> tuple[float, float]:
    """What turns x and y from their stated units into that of the reference system, or metres."""
    system = _native.Coordinates([1, 0, 0, 0, 1, 0], crs(array)).metres_per_unit
    stated = (metres_per_coordinate(array, dim) for dim in array.dims)
    ratios = (metres / system if metres and system else 1.0 for metres in stated)
    # "ft" on a system in US survey feet is loose wording, and not another unit.
    y, x = (1.0 if abs(ratio - 1) < 1e-5 else ratio for ratio in ratios)
    return x, y


def notes(
    name: str, array: xr.DataArray, found: _native.Coordinates | None, usual: list[str]
) -> list[str]:
    """The warnings on an array's lengths: the `usual` ones of a GeoTIFF, unless it tells more."""
    mapping, so = grid_mapping_name(array), "so lengths are in its own units"
    if (scale := max(xy_scales(array), key=lambda it: it != 1)) != 1:
        warn_of_conversion(f"each coordinate of {name}", scale, "by its units")
    if found is None and any(it.ndim == 2 and it.dtype.kind == "f" for it in array.coords.values()):
        usual = [f"{name} has no coordinates along its axes, so cells are 1 apart; give spacing"]
    if crs(array) is not None:
        return usual
    if mapping is not None and "grid_mapping_name" in grid_mapping(array):
        return [f"{name} has its reference system as CF parameters, which need pyproj, {so}"]
    if mapping is not None and not grid_mapping(array):
        return [
            f"{name} has lost its reference system, {so}: its {mapping!r} is empty, as "
            "xr.where leaves it; put it back with rio.write_crs(original.rio.crs)"
        ]
    if found is not None and mapping is None and named_mapping(array):
        return [
            f"{name} has its reference system in {named_mapping(array)!r}, which is not among "
            f"its coordinates, {so}; open it with decode_coords='all'"
        ]
    return [] if all(metres_per_coordinate(array, dim) for dim in array.dims) else usual


def check_same_ground(name: str, array: xr.DataArray, first: str, template: xr.DataArray) -> None:
    """Refuses an array whose cells lie elsewhere than those of `template`, which has its shape."""
    for axis, dim in enumerate(template.dims):
        ours, theirs = _centres(array, dim), _centres(template, dim)
        if ours is None or theirs is None:
            continue
        step = np.abs(np.diff(theirs)).min() if len(theirs) > 1 else 0.0
        slack = _slack(array, dim, step) + _slack(template, dim, 0.0)
        for at in np.flatnonzero(~(np.abs(ours - theirs) <= slack))[:1]:
            raise ValueError(
                f"{name} and {first} do not line up: {('row', 'column')[axis]} {at} lies at "
                f"{dim} = {ours[at]:.10g} in {name}, but {theirs[at]:.10g} in {first}; nothing is "
                "resampled, so match them first, as with rio.reproject_match or sortby"
            )
    _check_same_placement(name, array, first, template)


def _check_same_placement(
    name: str, array: xr.DataArray, first: str, template: xr.DataArray
) -> None:
    """Refuses an array in another reference system, or another slice of a turned raster."""
    are_turned = "xc" in array.coords and "xc" in template.coords
    try:
        is_same = crs(array) == crs(template) and not are_turned
        theirs = None if is_same else coordinates(first, template)
        ours = coordinates(name, array) if are_turned else theirs
    except ValueError:
        # The coordinates are uneven, and the caller may have given spacing in their place.
        return
    if ours is None or theirs is None:
        return
    shape = template.shape[0], template.shape[1]
    if not theirs.agrees_with(_native.Coordinates(ours.transform, crs(array)), shape):
        why = "lie in different places" if are_turned else "have different reference systems"
        raise ValueError(
            f"{name} and {first} do not line up: they {why}; "
            "match them first, as with rio.reproject_match"
        )


def _stated_transform(array: xr.DataArray) -> list[float] | None:
    """The six numbers in rasterio's order. Slicing or resampling may have outdated them."""
    try:
        if (text := grid_mapping(array).get("GeoTransform")) is None:
            a, b, c, d, e, f = map(float, array.attrs["transform"][:6])
        else:
            c, a, b, f, d, e = map(float, text.split())
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return [a, b, c, d, e, f]


def _turned_transform(name: str, array: xr.DataArray, stated: list[float]) -> list[float]:
    """The transform of a turned raster, whose centres rioxarray keeps in `xc` and `yc`.

    A slice keeps the transform of its file, so this finds which of the file's cells it has.
    """
    a, b, c, d, e, f = stated
    matrix, origin = np.array([[a, b], [d, e]]), np.array([c, f])
    strides = np.eye(2)
    for axis, line in enumerate((array[0], array[:, 0])):
        points = np.stack([line["xc"].values, line["yc"].values]) - origin[:, None]
        # The file's column and row of each cell in the slice's first row, or first column.
        cells = np.linalg.solve(matrix, points) - 0.5
        cells = np.where(abs(cells - cells.round()) < 1e-6, cells.round(), cells)
        if line.size > 1:
            strides[:, axis] = (cells[:, -1] - cells[:, 0]) / (line.size - 1)
        if not np.all(abs(np.diff(cells) - strides[:, [axis]]) <= _TOLERANCE):
            raise ValueError(f"the coordinates xc and yc of {name} are uneven; give spacing")
    (a, b), (d, e) = (matrix @ strides).tolist()
    c, f = (origin + matrix @ (cells[:, 0] + 0.5 - strides.sum(axis=1) / 2)).tolist()
    return [a, b, c, d, e, f]


def _centres(array: xr.DataArray, dim: Hashable) -> Floats | None:
    if dim not in array.coords or array[dim].dtype.kind not in "iuf":
        return None
    return np.asarray(array[dim].values, np.float64)


def _slack(array: xr.DataArray, dim: Hashable, step: float) -> float:
    values = array[dim].values
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    rounding = np.spacing(largest) if values.dtype.kind == "f" else 0.0
    return float(_TOLERANCE * abs(step) + 2 * rounding)


def _edge_and_step(
    name: str, array: xr.DataArray, dim: Hashable, centres: Floats, hint: tuple[float, float] | None
) -> tuple[float, float]:
    """The outer edge of an axis's first cell, and the signed size of its cells.

    A step worked out from centres is off in its last bits, so the file's own are preferred.
    """
    index = np.arange(len(centres))
    if hint is not None and hint[0] != 0:
        step, edge = hint
        noise = 1e-6 * abs(step) + _slack(array, dim, 0.0)
        for first in (edge, centres[0] - step / 2):
            if np.all(np.abs(first + (index + 0.5) * step - centres) <= noise):
                return float(first), step
    if len(centres) == 1:
        raise ValueError(f"{name} has one cell along {dim!r}, which tells no size; give spacing")
    step = float(centres[-1] - centres[0]) / (len(centres) - 1)
    errors = np.abs(centres[0] + index * step - centres)
    if step == 0 or not np.all(errors <= _slack(array, dim, step)):
        gaps = np.diff(centres)
        usual = np.median(gaps[np.isfinite(gaps)]) if np.isfinite(gaps).any() else np.nan
        at = int(np.argmax(np.abs(gaps - usual)))
        raise ValueError(
            f"the coordinates of {name} are uneven: {dim} goes from {centres[at]:.10g} to "
            f"{centres[at + 1]:.10g} between {('rows', 'columns')[array.dims.index(dim)]} {at} and "
            f"{at + 1}, where the usual step is {usual:.10g}; resample it, or give spacing"
        )
    return float(centres[0] - step / 2), step
