"""Turns the xarray coordinates of a raster into an affine transform and a reference system."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr

from .. import _native
from ._layout import Floats

# In cells: how far a coordinate may lie from its place, besides what its type rounds away.
_TOLERANCE = 0.01
_X_NAMES = ("x", "lon", "longitude", "easting")


def is_x(array: xr.DataArray, dim: Hashable) -> bool:
    """Whether a dimension runs east and west, by its name or its CF attributes."""
    attrs = array[dim].attrs
    return str(dim).lower() in _X_NAMES or attrs.get("axis") == "X" or _is_degrees(array, dim, 1)


def coordinates(name: str, array: xr.DataArray) -> _native.Coordinates | None:
    """The coordinates of a two-dimensional array, if it has any."""
    stated = _stated_transform(array)
    centres = [_centres(array, dim) for dim in array.dims]
    if centres[0] is None and centres[1] is None:
        return None if stated is None else _native.Coordinates(stated, crs(array))
    hints = [None, None] if stated is None else [(stated[4], stated[5]), (stated[0], stated[2])]
    found = []
    for dim, values, hint in zip(array.dims, centres, hints, strict=True):
        if values is None:
            raise ValueError(
                f"{name} has no numbers as coordinates along {dim!r}; assign some, or give spacing"
            )
        found.append(_edge_and_step(name, array, dim, values, hint))
    (top, height), (left, width) = found
    return _native.Coordinates([width, 0.0, left, 0.0, height, top], crs(array))


def crs(array: xr.DataArray) -> str | None:
    """The reference system that rioxarray, or else CF attributes or names, give an array."""
    attrs = _grid_mapping(array)
    stated = attrs.get("crs_wkt") or attrs.get("spatial_ref") or array.attrs.get("crs")
    if stated:
        return str(stated)
    in_degrees = all(_is_degrees(array, dim, axis) for axis, dim in enumerate(array.dims))
    return "EPSG:4326" if in_degrees else None


def grid_mapping_name(array: xr.DataArray) -> str | None:
    """The coordinate that holds the reference system."""
    names = [_named_mapping(array), "spatial_ref", "crs"]
    return next((name for name in names if name is not None and name in array.coords), None)


def lost_crs(name: str, array: xr.DataArray, found: _native.Coordinates | None) -> str | None:
    """A warning if an array shows signs of a reference system that xarray has dropped."""
    mapping, so = grid_mapping_name(array), "so lengths are in its own units"
    if crs(array) is not None:
        return None
    if mapping is not None and not _grid_mapping(array):
        return (
            f"{name} has lost its reference system, {so}: its {mapping!r} is empty, as "
            "xr.where leaves it; put it back with rio.write_crs(original.rio.crs)"
        )
    if found is not None and mapping is None and _named_mapping(array):
        return (
            f"{name} has its reference system in {_named_mapping(array)!r}, which is not among "
            f"its coordinates, {so}; open it with decode_coords='all'"
        )
    return None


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
    if _are_other_systems(array, template):
        raise ValueError(
            f"{name} and {first} do not line up: they have different reference systems; "
            "match them first, as with rio.reproject_match"
        )


def _are_other_systems(array: xr.DataArray, template: xr.DataArray) -> bool:
    """Whether two arrays with the same coordinates have reference systems that differ."""
    try:
        theirs = None if crs(array) == crs(template) else coordinates("", template)
    except ValueError:
        # The coordinates are uneven, and the caller may have given spacing in their place.
        return False
    shape = template.shape[0], template.shape[1]
    return bool(
        theirs and not theirs.agrees_with(_native.Coordinates(theirs.transform, crs(array)), shape)
    )


def _named_mapping(array: xr.DataArray) -> str | None:
    name: str | None = array.encoding.get("grid_mapping") or array.attrs.get("grid_mapping")
    return name


def _grid_mapping(array: xr.DataArray) -> dict[Any, Any]:
    name = grid_mapping_name(array)
    return {} if name is None else array.coords[name].attrs


def _stated_transform(array: xr.DataArray) -> list[float] | None:
    """GDAL's six numbers in rasterio's order. Slicing or resampling may have outdated them."""
    try:
        c, a, b, f, d, e = map(float, _grid_mapping(array)["GeoTransform"].split())
    except (AttributeError, KeyError, ValueError):
        return None
    return [a, b, c, d, e, f]


def _is_degrees(array: xr.DataArray, dim: Hashable, axis: int) -> bool:
    names, way = ((("lat", "latitude"), "north"), (("lon", "longitude"), "east"))[axis]
    units = str(array[dim].attrs.get("units", "")).lower()
    return str(dim).lower() in names or units in (f"degrees_{way}", f"degree_{way}")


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
