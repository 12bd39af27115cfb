"""Lets rasters and features in memory stand wherever the native module takes a file."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _attributes, _coordinates, _movement, _native, _notes, _tables
from ._amounts import as_text
from ._arguments import PathLike
from ._layers import encoded_layer, plain_samples

# A path, or a DataArray. xarray is optional, so its type cannot be named here.
RasterLike: TypeAlias = PathLike | Any
# A path, anything with `__geo_interface__`, GeoJSON as a dict, or a list of geometries.
VectorLike: TypeAlias = PathLike | Any

_PATHS = (str, os.PathLike)
_GEOJSON_MEMBERS = {"features", "geometry", "geometries", "coordinates"}


class Inputs:
    """Gives each object a name that no file has, under which the native module will find it."""

    def __init__(self) -> None:
        self.supplied: dict[str, Any] = {}
        # The rasters among them, each with its argument's name and with y first.
        self.data_arrays: list[tuple[str, Any]] = []

    def raster(self, name: str, value: RasterLike, converts_to_metres: bool = False) -> str:
        """The path of the argument called `name`, or the name that stands for its DataArray."""
        if isinstance(value, _PATHS):
            return os.fspath(value)
        if not _coordinates.is_data_array(value):
            hint = "; wayfield.Grid takes plain arrays" if hasattr(value, "__len__") else ""
            kind = type(value).__name__
            raise ValueError(f"{name} must be a path or a DataArray, not {kind}{hint}")
        array = _coordinates.as_2d(name, value)
        if _coordinates.has_x_first(array):
            array = array.transpose()
        self.data_arrays.append((name, array))
        coordinates = _coordinates.coordinates(name, array)
        _notes.warn(_coordinates.notes(name, array, coordinates, []))
        encoding = _attributes.Encoding.of(name, array)
        metres = _attributes.metres_per_height(array) if converts_to_metres else None
        encoding = encoding if metres is None else encoding.in_metres(metres)
        layer = encoded_layer(plain_samples(name, np.asarray(array), copy=False), encoding)
        return self._add(name, (layer, coordinates, array.dtype.kind == "b", metres is not None))

    def quantity(self, name: str, value: Any) -> str | float:
        """The same for a number, which stays as it is, a raster, or an array on the map's cells."""
        if isinstance(value, float):
            return value
        if isinstance(value, _PATHS):
            return os.fspath(value)
        if _coordinates.is_data_array(value):
            key = self.raster(name, value)
            _movement.check_factors(name, value.dtype, self.supplied[key][0])
            return key
        return self._add(name, (_movement.as_quantity(name, value, copy=True), None, False, False))

    def vector(self, name: str, value: VectorLike) -> str:
        """The path of the argument called `name`, or the name that stands for its features."""
        if isinstance(value, _PATHS):
            return os.fspath(value)
        if not is_vector(value):
            kind = type(value).__name__
            raise ValueError(f"{name} must be a path or have __geo_interface__, not {kind}")
        return self._add(name, _geojson(value))

    def table(self, name: str, frame: Any, infinity: str = "inf") -> str:
        """The name that stands for a data frame."""
        return self._add(name, _tables.as_csv(frame, infinity))

    def links(self, links: Any) -> list[str]:
        """The same for files, features and data frames of links."""
        return [
            self.table("links", it) if is_plain_frame(it) else self.vector("links", it)
            for it in _each(links)
        ]

    def vectors(self, name: str, values: VectorLike | Iterable[VectorLike] | None) -> list[str]:
        """The same for one such argument, a list of them, or None."""
        return [self.vector(name, value) for value in _each(values)]

    def roads(self, roads: Any) -> list[str]:
        """Roads as the command takes them. A pair is a layer with a column, or with one class."""
        if isinstance(roads, tuple) and len(roads) == 2 and _is_class_or_column(roads):
            roads = [roads]
        found = []
        for road in _each(roads):
            layer, key = road if isinstance(road, tuple) and len(road) == 2 else (road, None)
            is_column = isinstance(key, str) and not key.startswith("=")
            ending = "" if key is None else f":{key}" if is_column else f"={str(key).lstrip('=')}"
            found.append(self.vector("road", layer) + ending)
        return found

    def _add(self, name: str, content: Any) -> str:
        count = sum(known.split()[0].strip("<>") == name for known in self.supplied)
        key = f"<{name} {count}>" if count else f"<{name}>"
        self.supplied[key] = content
        return key


def is_vector(value: object) -> bool:
    """Whether a value has `__geo_interface__`, is GeoJSON, or is a list of such things."""
    if isinstance(value, np.ndarray):
        return False
    if isinstance(value, (list, tuple)):
        return bool(value) and all(_is_one_shape(item) for item in value)
    if hasattr(value, "iloc"):
        return is_row(value) or (
            hasattr(type(value), "__geo_interface__") and hasattr(value, "geometry")
        )
    return hasattr(type(value), "__geo_interface__") or _is_one_shape(value)


def is_plain_frame(value: object) -> bool:
    """Whether a value is a data frame with no geometry."""
    return not isinstance(value, _PATHS) and not is_vector(value) and _tables.is_frame(value)


def is_row(value: Any) -> bool:
    """Whether a value is one row of a GeoDataFrame, which is a plain Series with no `crs`."""
    is_series = hasattr(value, "iloc") and value.ndim == 1 and not hasattr(type(value), "crs")
    return is_series and value.dtype.name in ("object", "geometry") and len(_shapes_in(value)) == 1


def _shapes_in(row: Any) -> list[Any]:
    """The labels of a row's geometries. Of several, the one called geometry is the active one."""
    found = [key for key, it in row.items() if hasattr(it, "__geo_interface__")]
    return ["geometry"] if "geometry" in found else found


def row_as_feature(row: Any, crs: str | None = None) -> dict[str, Any]:
    """One row of a GeoDataFrame as GeoJSON. It is in `crs`, unless it has kept its frame's."""
    crs = getattr(row.values, "crs", None) or crs
    (key,) = _shapes_in(row)
    properties = {str(name): it for name, it in row.drop(key).dropna().items()}
    feature = {"type": "Feature", "geometry": _mapping(row[key]), "properties": properties}
    return feature | ({"id": row.name} if isinstance(row.name, str) else {}) | _crs_member(crs)


def _crs_member(crs: Any) -> dict[str, Any]:
    text = _attributes.crs_text(crs)
    return {"crs": {"type": "name", "properties": {"name": text}}} if text else {}


def _is_one_shape(value: object) -> bool:
    if isinstance(value, Mapping):
        return "type" in value and not _GEOJSON_MEMBERS.isdisjoint(value)
    return not hasattr(value, "crs") and hasattr(value, "__geo_interface__")


def _each(values: Any) -> list[Any]:
    if values is None:
        return []
    return list(values) if isinstance(values, (list, tuple)) and not is_vector(values) else [values]


def _is_class_or_column(pair: tuple[Any, Any]) -> bool:
    """Whether a tuple is a layer with its key, and not two layers such as "a.shp:class"."""
    layer, key = pair
    if isinstance(key, str) and isinstance(layer, _PATHS):
        return key.startswith("=") or not {":", "="} & set(key)
    return isinstance(key, (str, int, float, np.number))


def _geojson(value: Any) -> bytes:
    """Features as GeoJSON, with their `crs` in the member that the 2008 standard has for it."""
    if is_row(value):
        value = row_as_feature(value)
    if isinstance(value, (list, tuple)):
        shapes = [_mapping(item) for item in value]
        features = [
            it if it["type"] == "Feature" else {"type": "Feature", "geometry": it} for it in shapes
        ]
        root: dict[str, Any] = {"type": "FeatureCollection", "features": features}
    else:
        root = _mapping(value)
    if hasattr(value, "iloc") and hasattr(value, "index"):
        _drop_row_numbers(root)
    root |= _crs_member(getattr(value, "crs", None))
    try:
        return json.dumps(root, default=_plain, allow_nan=False).encode()
    except ValueError:
        # JSON has no NaN and no infinity, so they become null.
        text = json.dumps(root, default=_plain)
        return json.dumps(json.loads(text, parse_constant=lambda _: None)).encode()


def _mapping(value: Any) -> dict[str, Any]:
    return dict(getattr(value, "__geo_interface__", value))


def _drop_row_numbers(root: dict[str, Any]) -> None:
    """GeoPandas gives each feature its index as an id, which would be taken for a name."""
    features = root.get("features", ())
    if all(str(feature.get("id")).isdigit() for feature in features):
        for feature in features:
            feature.pop("id", None)


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's, and anything else, such as a date, as text."""
    return (
        value.tolist() if isinstance(value, (np.number, np.bool_, np.ndarray)) else as_text(value)
    )


def walk_rule(walk: Any) -> Any:
    """The rule `walk`, with a data frame turned into rows of slope and speed."""
    if not is_plain_frame(walk):
        return walk
    inputs = Inputs()
    return _native.read_walk(inputs.table("walk", walk), inputs.supplied)
