"""Reads what a DataArray's attributes say, as CF and rioxarray define them, without xarray.

wayfield-io decides which samples a nodata value blocks and what a unit is worth, so an array reads
as its file does. xarray keeps attributes through arithmetic that makes them false, so each
conversion that follows from one comes with a warning.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native, _notes

_NODATA = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
_ANY_VALUE = (-math.inf, math.inf)
_DEGREE_AXES = ((("lat", "latitude"), ("north", "n")), (("lon", "longitude"), ("east", "e")))


class Encoding(NamedTuple):
    """A cell's value is ``sample * scale + offset``, unless its sample is missing."""

    nodata: tuple[float, ...] = ()
    # The least and the greatest sample that is not missing.
    valid: tuple[float, float] = _ANY_VALUE
    scale: float = 1.0
    offset: float = 0.0
    # Whether signed samples stand for unsigned ones, as in netCDF 3.
    is_unsigned: bool = False

    @classmethod
    def of(cls, name: str, array: Any) -> Encoding:
        """The encoding of the argument called `name`: that which xarray has not yet undone."""
        attrs = getattr(array, "attrs", None)
        # A comparison inherits attributes that are no longer true.
        if not isinstance(attrs, Mapping) or getattr(array, "dtype", None) == np.bool_:
            return cls()
        nodata = [value for key in _NODATA for value in _numbers(attrs.get(key))]
        encoding = cls(tuple(nodata), _valid_range(array))
        if str(attrs.get("_Unsigned")).lower() == "true" and array.dtype.kind == "i":
            wrap = 2 ** (8 * array.dtype.itemsize)
            low, high = (it + wrap if -wrap < it < 0 else it for it in encoding.valid)
            encoding = cls(tuple(it % wrap for it in nodata), (low, high), is_unsigned=True)
        if encoding.valid != _ANY_VALUE:
            low, high = encoding.valid
            _warn_of(name, f"is blocked outside {low:g} to {high:g}, by its valid range")
        if name not in ("cost", "height", "start", "population") and not name.startswith(
            ("step ", "current ")
        ):
            return encoding
        scale = float(attrs.get("scale_factor", _of_band(array, "scales", 1)))
        offset = float(attrs.get("add_offset", _of_band(array, "offsets", 0)))
        if (scale, offset) != (1, 0):
            how = f"multiplied by {scale:g}" + f", plus {offset:g}" * (offset != 0)
            _warn_of(name, f"was {how}, by its scale_factor and add_offset")
        if name.startswith("current ") and (size := _native.speed_factor(name, unit(array))) != 1:
            warn_of_conversion(name, size, "to turn its stated unit into m/s")
            scale, offset = scale * size, offset * size
        return encoding._replace(scale=scale, offset=offset)

    def in_metres(self, metres: float) -> Encoding:
        """The encoding that gives heights in metres, where their unit is of that size."""
        if metres != 1:
            warn_of_conversion("height", metres, "to turn its stated unit into metres")
        return self._replace(scale=self.scale * metres, offset=self.offset * metres)

    def stored(self, samples: NDArray[Any]) -> NDArray[Any]:
        """`samples` in the type that they stand for."""
        is_cast = self.is_unsigned and samples.dtype.kind == "i"
        return samples.view(samples.dtype.str.replace("i", "u")) if is_cast else samples

    def missing(self, samples: NDArray[Any]) -> NDArray[np.bool_] | None:
        """Where samples are nodata or not valid, or None if the encoding marks none."""
        samples, (least, greatest) = self.stored(samples), self.valid
        found = None if self.valid == _ANY_VALUE else (samples < least) | (samples > greatest)
        for low, high in _native.nodata_ranges(self.nodata, samples.dtype.name):
            inside = samples == low if low == high else (samples >= low) & (samples <= high)
            found = inside if found is None else found | inside
        return found

    def decoded(self, samples: NDArray[Any]) -> NDArray[np.float64]:
        """The values of `samples`, with NaN where they are missing."""
        values = np.ma.filled(self.stored(samples).astype(np.float64), np.nan)
        values, missing = values * self.scale + self.offset, self.missing(samples)
        return values if missing is None else np.where(missing, np.nan, values)


def decoded_starts(samples: NDArray[Any], start: object) -> NDArray[Any]:
    """The sources' starts, from the `samples` that the argument `start` has for them."""
    if type(samples) is not np.ndarray and np.ma.is_masked(samples):
        raise ValueError("start is masked at a source; leave that source out")
    encoding = Encoding.of("start", start)
    return samples if encoding == Encoding() else encoding.decoded(samples)


def metres_per_height(array: Any) -> float | None:
    """The size of the heights' unit, by their `units` or their reference system, if either says."""
    return _native.metres_per_height(unit(array), crs(array))


def warn_of_conversion(name: str, factor: float, why: str) -> None:
    """Warns that `name` was multiplied by `factor` for the reason given."""
    _warn_of(name, f"was multiplied by {factor:g}, {why}")


def _warn_of(name: str, what: str) -> None:
    advice = "xarray keeps attributes through arithmetic, so drop any that is out of date"
    _notes.warn([f"{name} {what}; {advice}"])


def unit(array: Any) -> str | None:
    """The `units` attribute of an array or of a coordinate."""
    return str(_of_band(array, "units", None) or "") or None


def crs(array: Any) -> str | None:
    """The reference system that rioxarray, or else CF attributes or names, give an array."""
    attrs = grid_mapping(array)
    stated = attrs.get("crs_wkt") or attrs.get("spatial_ref") or array.attrs.get("crs")
    if stated := stated or _crs_from_parameters(array, attrs):
        return crs_text(stated)
    in_degrees = all(is_degrees(array, dim, axis) for axis, dim in enumerate(array.dims))
    return "EPSG:4326" if in_degrees else None


def crs_text(crs: Any) -> str | None:
    """A code, text or CRS object as the native module takes it.

    An object's short name may be a near match, or of an authority other than EPSG, so WKT is used.
    """
    if isinstance(crs, (int, np.integer)):
        return f"EPSG:{crs}"
    if hasattr(crs, "to_wkt") and not str(getattr(crs, "srs", "")).upper().startswith("EPSG:"):
        return str(crs.to_wkt()) or None
    return None if crs is None else str(crs)


def _crs_from_parameters(array: Any, attrs: dict[Any, Any]) -> str | None:
    """CF may give a projection by its parameters alone. As in rioxarray, pyproj reads those."""
    if "grid_mapping_name" in attrs:
        # CF has the false origin in the unit of the coordinates, and pyproj in metres.
        metres = metres_per_coordinate(array, array.dims[-1]) or 1
        origin = {
            it: attrs[it] * metres for it in ("false_easting", "false_northing") if it in attrs
        }
        with suppress(ImportError, KeyError, RuntimeError):
            return str(
                import_module("pyproj").CRS.from_cf(attrs | origin).to_wkt("WKT1_GDAL") or ""
            )
    return None


def metres_per_coordinate(array: Any, dim: Hashable) -> float | None:
    """The size of the unit along `dim`, if that is a length. rioxarray may write "0.3048 metre"."""
    text = unit(array[dim]) or ""
    first, _, rest = text.partition(" ")
    factors = _numbers(first)
    metres = _native.metres_per(rest if factors else text)
    return None if metres is None else metres * math.prod(factors)


def is_degrees(array: Any, dim: Hashable, axis: int) -> bool:
    """Whether `dim` holds latitudes, for axis 0, or longitudes, for axis 1."""
    (names, ways), attrs = _DEGREE_AXES[axis], array[dim].attrs
    way = str(attrs.get("units")).lower().removeprefix("degree").removeprefix("s").lstrip("_")
    return str(dim).lower() in names or attrs.get("standard_name") == names[1] or way in ways


def named_mapping(array: Any) -> str | None:
    """The grid mapping that an array refers to, which CF may follow with ": x y"."""
    name = array.encoding.get("grid_mapping") or array.attrs.get("grid_mapping")
    return name and str(name).split(":")[0].strip()


def grid_mapping_name(array: Any) -> str | None:
    """The coordinate that holds the reference system."""
    names = [named_mapping(array), "spatial_ref", "crs"]
    return next((name for name in names if name is not None and name in array.coords), None)


def grid_mapping(array: Any) -> dict[Any, Any]:
    """The attributes of that coordinate."""
    name = grid_mapping_name(array)
    return {} if name is None else array.coords[name].attrs


def has_cell_size(array: Any) -> bool:
    """Whether an array's coordinates do more than number its cells from 0 or 1."""
    axes = [array[dim] for dim in array.dims if array[dim].dtype.kind in "iuf"]
    steps = (np.sort(it.values) - np.arange(it.size) for it in axes)
    is_sized = [*map(unit, axes), *(set(it.tolist()) not in ({0}, {1}) for it in steps)]
    is_sized.append("transform" in array.attrs)
    return any(is_sized) or crs(array) is not None or "GeoTransform" in grid_mapping(array)


def _of_band(array: Any, key: str, default: Any) -> Any:
    """An attribute, which rioxarray makes a list if it differs between the bands of a file."""
    value = array.attrs.get(key, default)
    if not isinstance(value, (tuple, list, np.ndarray)):
        return value
    if len(set(values := np.ravel(value).tolist())) == 1:
        return values[0]
    if "band" not in array.coords or array["band"].size != 1:
        raise ValueError(f"the attribute {key} is {value}, but no band says which applies; set it")
    return values[int(array["band"].values.item()) - 1]


def _valid_range(array: Any) -> tuple[float, float]:
    attrs, packing = array.attrs, getattr(array, "encoding", {})
    ends = [attrs.get("valid_min", -math.inf), attrs.get("valid_max", math.inf)]
    given = attrs.get("valid_range", ends)
    if len(found := _numbers(given)) != 2:
        return _ANY_VALUE
    scale, offset = packing.get("scale_factor", 1), packing.get("add_offset", 0)
    if (scale, offset) != (1, 0) and any(np.asarray(it).dtype.kind in "iu" for it in given):
        # xarray unpacks the values, but not their range. Half a step allows for its rounding.
        found = sorted([(found[0] - 0.5) * scale + offset, (found[1] + 0.5) * scale + offset])
    return float(found[0]), float(found[1])


def _numbers(attribute: Any) -> list[float]:
    """The numbers in an attribute, which may be one, several, or text. NaN is left out."""
    try:
        return [it for it in np.ravel(attribute).astype(float).tolist() if not math.isnan(it)]
    except (TypeError, ValueError):
        return []
