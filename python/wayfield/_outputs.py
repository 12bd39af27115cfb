"""The options that say how results are written, and results that are polygons or tables."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from . import _native, _notes
from ._arguments import PathLike, as_path
from ._inputs import Inputs, VectorLike

# "s", "min", "h", "m", "km", "mi" or "nmi"; or one of time and one of length, as in "h,km".
Unit: TypeAlias = str
# A number in the unit of the outputs, or text such as "2h".
Amount: TypeAlias = float | str
# A path, or with no path the extension of the format to return in bytes.
Target: TypeAlias = tuple[str | None, str]


class OutputOptions(TypedDict, total=False):
    """The command's flags of these names. Each replaces what `wayfield.read` was given."""

    unit: Unit | None
    dtype: DTypeLike | None
    bands: Iterable[Amount] | None
    within: Amount | None
    waypoints: bool
    title: str | None
    overlay: VectorLike | Iterable[VectorLike] | None


def native_options(options: Any, inputs: Inputs) -> dict[str, Any]:
    """Those of the output options that are given, in the form that the native module takes."""
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - OutputOptions.__annotations__.keys():
        known = ", ".join(OutputOptions.__annotations__)
        raise TypeError(f"there is no option named {min(unknown)}; there are {known}")
    if "dtype" in given:
        dtype = np.dtype(given.pop("dtype"))
        if dtype not in (np.float32, np.float64):
            raise ValueError(f"dtype must be np.float32 or np.float64, not {dtype}")
        given["float32"] = dtype == np.float32
    if "bands" in given:
        bands = given["bands"].split(",") if isinstance(given["bands"], str) else given["bands"]
        given["bands"] = [str(end) for end in (bands if isinstance(bands, Iterable) else [bands])]
    if "within" in given:
        given["within"] = str(given["within"])
    if "overlay" in given:
        given["overlay"] = inputs.vectors("overlay", given["overlay"])
    return given


def presenting(grid: _native.Grid, options: Any, inputs: Inputs | None = None) -> _native.Grid:
    """The same grid, with its results written by these options, which can also find `inputs`."""
    inputs = inputs or Inputs()
    if not (given := native_options(options, inputs)) and not inputs.supplied:
        return grid
    presented, notes = grid.with_options(given, inputs.supplied)
    _notes.warn(notes)
    return presented


class Polygons:
    """Bands, catchments or a corridor: a valid multipolygon for each, with its attributes.

    `Field.bands`, `Field.catchments` and `Corridor.polygons` make them. Jupyter shows a picture.

    >>> bands = wayfield.Grid([[1, 1, 1]]).field_from((0, 0)).bands([1, 5])
    >>> [feature["properties"] for feature in bands.__geo_interface__["features"]]
    [{'from': 0, 'to': 1}, {'from': 1, 'to': 5}]
    """

    _write: Callable[[Target], bytes]

    @classmethod
    def _of(cls, write: Callable[[Target], bytes]) -> Polygons:
        self = cls.__new__(cls)
        self._write = write
        return self

    def __init__(self) -> None:
        raise TypeError("Polygons are made by Field.bands, Field.catchments or Corridor.polygons")

    @cached_property
    def __geo_interface__(self) -> dict[str, Any]:
        """A FeatureCollection, in longitude and latitude where the map has a reference system."""
        collection: dict[str, Any] = json.loads(self._write((None, "geojson")))
        return collection

    def to_geopandas(self) -> Any:
        """A GeoDataFrame in the map's own reference system. It needs GeoPandas."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "polygons.gpkg")
            self._write((str(path), ""))
            return import_module("geopandas").read_file(path)

    def save(self, path: PathLike) -> None:
        """Writes a layer of a .gpkg, which "FILE:LAYER" names; a .geojson; or a picture as .png."""
        self._write((as_path("path", path), ""))

    def _repr_png_(self) -> bytes:
        return self._write((None, "png"))


class Coverage(dict[str, list[Any]]):
    """The columns source, zone, up_to, area and population, which `pandas.DataFrame` takes.

    `Field.coverage` makes one. `up_to` is the end of a band, "beyond" or "unreached". The source
    of unreached cells, and the zone of those in none, are None.

    >>> coverage = wayfield.Grid([[1, 1, 1, 0]]).field_from((0, 0)).coverage(bands=[1])
    >>> coverage["up_to"], coverage["area"]
    ([1.0, 'beyond', 'unreached'], [2.0, 1.0, 1.0])
    """

    _native: _native.Coverage

    def save(self, path: PathLike) -> None:
        """Writes the table as it was made, as the command's .csv file."""
        self._native.save(as_path("path", path))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
