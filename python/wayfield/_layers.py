"""Any array-like as a layer that the engine can borrow: C order, native bytes, a plain type."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _notes
from ._arguments import with_masks
from ._attributes import Encoding
from ._native import MASKS


class Layer(NamedTuple):
    """A cell's value is ``sample * scale + offset``, unless the sample is `nodata`."""

    samples: NDArray[Any]
    nodata: float | None = None
    scale: float = 1.0
    offset: float = 0.0


def as_layer(name: str, values: ArrayLike, copy: bool, origin: object = None) -> Layer:
    """`values` in their own type, copied if `copy` is set or their layout demands it.

    If they were reshaped from an `origin`, that has their nodata and their scale.
    """
    origin = values if origin is None else origin
    array = values if type(values) is np.ndarray else as_any_array(name, values)
    if array.ndim != 2:
        hint = "; use wayfield.Volume, or pick one band, as with [0]" if array.ndim == 3 else ""
        if array.dtype.kind == "U":
            hint = "; for rows of text, give [[c != '#' for c in row] for row in rows]"
        raise ValueError(f"{name} must have 2 dimensions, but its shape is {array.shape}{hint}")
    if name == "cost":
        warn_of_boolean_cost(array)
    if type(origin) is np.ndarray:
        return Layer(plain_samples(name, array, copy))
    if np.ma.is_masked(array):
        return _blocked_where(np.ma.getmaskarray(array), name, np.asarray(array))
    return encoded_layer(plain_samples(name, np.asarray(array), copy), Encoding.of(name, origin))


def encoded_layer(samples: NDArray[Any], encoding: Encoding) -> Layer:
    """The layer of `samples`. The engine takes one nodata value, so several need a copy."""
    samples, missing, nodata = encoding.stored(samples), encoding.missing(samples), None
    if missing is not None and missing.any():
        nodata = samples.flat[missing.argmax()]
        if np.count_nonzero(samples == nodata) != np.count_nonzero(missing):
            samples = np.where(missing, nodata, samples)
    return Layer(
        samples, None if nodata is None else float(nodata), encoding.scale, encoding.offset
    )


def warn_of_boolean_cost(cost: object) -> None:
    """Warns of a mask that is given as costs, where its walls are free."""
    if getattr(cost, "dtype", None) == np.bool_:
        _notes.warn(["cost is boolean, so False costs 0; if it marks walls, give it as passable"])


def as_any_array(name: str, values: ArrayLike) -> NDArray[Any]:
    if isinstance(values, (str, os.PathLike)):
        raise ValueError(f"{name} must be an array; to read a file, use wayfield.read")
    try:
        return with_masks(values)
    except ValueError as error:
        raise ValueError(f"{name} must be an array with rows of one length: {error}") from None


def plain_samples(name: str, array: NDArray[Any], copy: bool) -> NDArray[Any]:
    """`array` in C order and native byte order, in a type that the engine has."""
    dtype = array.dtype
    if dtype.kind == "b":
        # NumPy takes any byte but 0 as true, and the engine only 1.
        raw = array.view(np.uint8)
        if not copy and raw.flags.c_contiguous and raw.max(initial=0) <= 1:
            return raw
        return np.not_equal(raw, 0, order="C").view(np.uint8)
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
    samples = plain_samples(name, array, copy=True)
    if name in MASKS:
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
