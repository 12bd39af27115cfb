"""Any array-like as a layer that the engine can borrow: C order, native bytes, a plain type."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import with_masks

_NODATA = ("_FillValue", "missing_value", "nodata", "nodatavals")


class Encoding(NamedTuple):
    """A cell's value is ``sample * scale + offset``, unless the sample is `nodata`."""

    nodata: float | None = None
    scale: float = 1.0
    offset: float = 0.0

    @classmethod
    def of(cls, name: str, array: Any) -> Encoding:
        """What xarray has not decoded is still in a DataArray's attributes."""
        attrs = getattr(array, "attrs", None)
        # A comparison inherits attributes that are no longer true.
        if not isinstance(attrs, Mapping) or getattr(array, "dtype", None) == np.bool_:
            return cls()
        marks = (np.ravel(attrs[key]) for key in _NODATA if key in attrs)
        nodata = next((float(it[0]) for it in marks if it.size and it.dtype.kind in "iuf"), None)
        if name not in ("cost", "height", "start"):
            return cls(nodata)
        return cls(nodata, float(attrs.get("scale_factor", 1)), float(attrs.get("add_offset", 0)))

    def decoded(self, samples: NDArray[Any]) -> NDArray[np.float64]:
        """The values of `samples`, with NaN for nodata."""
        values = np.ma.filled(samples.astype(np.float64), np.nan) * self.scale + self.offset
        return np.where(samples == self.nodata, np.nan, values)


class Layer(NamedTuple):
    """A cell's value is ``sample * scale + offset``, unless the sample is `nodata`."""

    samples: NDArray[Any]
    nodata: float | None = None
    scale: float = 1.0
    offset: float = 0.0


def as_layer(name: str, values: ArrayLike, copy: bool) -> Layer:
    """`values` in their own type, copied if `copy` is set or their layout demands it."""
    array = values if type(values) is np.ndarray else _as_array(name, values)
    if array.ndim != 2:
        hint = "; pick one band, as with [0]" if array.ndim == 3 else ""
        if array.dtype.kind == "U":
            hint = "; for rows of text, give [[c != '#' for c in row] for row in rows]"
        raise ValueError(f"{name} must have 2 dimensions, but its shape is {array.shape}{hint}")
    if array is values and type(array) is np.ndarray:
        return Layer(_samples(name, array, copy))
    if np.ma.is_masked(array):
        return _blocked_where(np.ma.getmaskarray(array), name, np.asarray(array))
    return Layer(_samples(name, np.asarray(array), copy), *Encoding.of(name, values))


def _as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    if isinstance(values, (str, os.PathLike)):
        raise ValueError(f"{name} must be an array; to read a file, use wayfield.read")
    try:
        return with_masks(values)
    except ValueError as error:
        raise ValueError(f"{name} must be an array with rows of one length: {error}") from None


def _samples(name: str, array: NDArray[Any], copy: bool) -> NDArray[Any]:
    dtype = array.dtype
    if dtype.kind == "b":
        # NumPy takes any byte but 0 as true, and the engine only 1.
        raw = array.view(np.uint8)
        if not copy and raw.flags.c_contiguous and raw.max(initial=0) <= 1:
            return raw
        return raw.astype(np.bool_, order="C").view(np.uint8)
    if dtype.kind == "O":
        try:
            return array.astype(np.float64, order="C")
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} must hold real numbers: {error}") from None
    if dtype.kind not in "iuf":
        raise ValueError(f"{name} must hold real numbers or booleans, not {dtype}")
    if dtype.kind == "f" and dtype.itemsize not in (4, 8):
        dtype = np.dtype(np.float32 if dtype.itemsize < 4 else np.float64)
    elif not dtype.isnative:
        dtype = dtype.newbyteorder("=")
    return array.astype(dtype, order="C", copy=copy or not array.flags.aligned)


def _blocked_where(mask: NDArray[np.bool_], name: str, array: NDArray[Any]) -> Layer:
    """A copy of `array` whose masked cells hold a value that blocks them."""
    samples = _samples(name, array, copy=True)
    if name == "passable":
        samples[mask] = 0
        return Layer(samples)
    if samples.dtype.kind != "f":
        samples[mask] = 0
        marker = np.iinfo(samples.dtype).max
        if samples.max() < marker:
            samples[mask] = marker
            return Layer(samples, nodata=marker)
        samples = samples.astype(np.promote_types(samples.dtype, np.float32))
    samples[mask] = np.nan
    return Layer(samples)


def packed(values: NDArray[Any]) -> Layer:
    """Booleans, or float64 values with NaN where blocked, in the smallest type that is exact."""
    if values.dtype.kind == "b":
        return Layer(values.view(np.uint8))
    gaps = np.isnan(values)
    with np.errstate(invalid="ignore", over="ignore"):
        for dtype, marker in ((np.uint8, 255), (np.int16, -32768)):
            samples = values.astype(dtype)
            if np.all(gaps | ((samples == values) & (samples != marker))):
                samples[gaps] = marker
                return Layer(samples, nodata=marker)
        singles = values.astype(np.float32)
    return Layer(singles if np.all(gaps | (singles == values)) else values)
