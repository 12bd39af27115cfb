"""Where a `Grid` of arrays lies: by a transform and a reference system, or by its DataArrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _attributes, _coordinates, _native, _notes
from ._layers import Layer


def as_coordinates(transform: Any, crs: Any) -> _native.Coordinates:
    """Coordinates from six numbers or an Affine, and a code, text or object with `to_wkt`."""
    if transform is None:
        raise ValueError("crs needs a transform, which says where the cells lie")
    try:
        numbers = np.array(tuple(transform), np.float64).ravel().tolist()
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != 6 and numbers[6:] != [0, 0, 1]:
        raise ValueError(
            f"transform must be an Affine or its six numbers in rasterio's order, not {transform!r}"
        )
    return _native.Coordinates(numbers[:6], _attributes.crs_text(crs))


def data_arrays(**layers: Any) -> dict[str, Any]:
    """Those of the layers that are DataArrays, with the best placed one first."""
    found = [it for it in layers.items() if _coordinates.is_data_array(it[1])]
    return dict(sorted(found, key=lambda it: _coordinates.georeferencing(it[1]), reverse=True))


def of_data_arrays(arrays: dict[str, Any], crs: Any) -> _native.Coordinates | None:
    """The coordinates of the first of `arrays`, with which the others must line up."""
    (first, template), *others = arrays.items()
    for name, array in others:
        check_lined_up(name, array, first, template)
    if not _attributes.has_cell_size(template):
        return None
    found = _coordinates.coordinates(first, template)
    if found is not None and crs is not None:
        found = as_coordinates(found.transform, crs)
    if found is not None and found.metres_per_unit is None:
        # Steps in degrees are worked out row by row.
        _coordinates.check_y_first(first, template)
    return found


def check_lined_up(name: str, array: Any, first: str, template: Any) -> None:
    """Refuses a DataArray whose cells lie elsewhere than those of another of its shape."""
    if array.dims == template.dims[::-1]:
        raise ValueError(
            f"{name} has the dimensions {array.dims}, but {first} {template.dims}; transpose it"
        )
    if array.shape == template.shape:
        renamed = dict(zip(array.dims, template.dims, strict=True))
        if array.dims == template.dims or not set(template.dims) & {*array.dims, *array.coords}:
            _coordinates.check_same_ground(name, array.rename(renamed), first, template)


def in_metres(heights: Layer, array: Any) -> tuple[Layer, bool]:
    """The layer of a DataArray of heights in metres, and whether it states no unit."""
    metres = _attributes.metres_per_height(array)
    encoding = _attributes.Encoding(scale=heights.scale, offset=heights.offset)
    encoding = encoding.in_metres(metres or 1)
    return heights._replace(scale=encoding.scale, offset=encoding.offset), metres is None


def check_on_grid(
    rasters: dict[str, Any], coordinates: _native.Coordinates | None, crs: Any = None
) -> None:
    """Refuses any DataArray whose cells lie elsewhere than a grid's. `crs` replaces its own."""
    if coordinates is None:
        return
    for name, array in rasters.items():
        own = of_data_arrays({name: array}, crs) if _coordinates.is_data_array(array) else None
        if own is not None and not coordinates.agrees_with(own, array.shape):
            raise ValueError(
                f"{name} and the grid do not line up; match them first, as with rio.reproject_match"
            )


def warn_of_height_unit(array: Any) -> None:
    """Warns of heights that are not in metres, where they are not converted."""
    if (metres := _attributes.metres_per_height(array)) not in (None, 1):
        _notes.warn([
            f"height is in a unit of {metres:g} m, but with spacing Grid converts no units, and "
            "walk needs metres; leave spacing out, or convert it and set units='m'"
        ])  # fmt: skip


def locate(
    layers: dict[str, Layer], arrays: dict[str, Any], transform: Any, crs: Any, rules: Any
) -> _native.Coordinates | None:
    """A new grid's coordinates. Unless `rules` has a spacing, this sets it, and converts heights.

    `arrays` are those of the `layers` that came as DataArrays.
    """
    has_spacing, coordinates, lacks_unit = "spacing" in rules, None, False
    is_labelled = bool(arrays) and transform is None and not has_spacing
    if is_labelled:
        coordinates = of_data_arrays(arrays, crs)
    if coordinates is None and not (transform is crs is None):
        coordinates = as_coordinates(transform, crs)
    if "height" in arrays:
        if has_spacing:
            warn_of_height_unit(arrays["height"])
        else:
            layers["height"], lacks_unit = in_metres(layers["height"], arrays["height"])
    notes: list[str] = []
    if coordinates is not None and not has_spacing and layers:
        rows, cols = next(iter(layers.values())).samples.shape
        found, _, notes = _native.raster_rules((rows, cols), coordinates, lacks_unit, {})
        rules["spacing"] = found["spacing"]
    if is_labelled and crs is None:
        notes = _coordinates.notes(*next(iter(arrays.items())), coordinates, notes)
    # A bare transform is the caller's own frame, as a robot's is, and has lost no reference system.
    _notes.warn([] if transform is not None and crs is None else notes)
    return coordinates
