"""Distances that are part of the data, such as starts and the costs of links, with their units.

The native module reads every unit. Here they are only found: in text, in a pair, in a DataArray's
attributes or in the type of a timedelta.
"""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _attributes, _native

# Numbers, text such as "15min", timedeltas, or a pair of numbers and their unit.
StartLike: TypeAlias = ArrayLike | timedelta | tuple[ArrayLike, str]
StartField: TypeAlias = str | Iterable[str] | None


def with_start_field(grid: _native.Grid, field: StartField, needed: bool = False) -> _native.Grid:
    """The same grid, with starts in the column `field`, or else in its own. It may be `needed`."""
    fields = None if field is None else [field] if isinstance(field, str) else list(field)
    return _native.with_start_fields(grid, fields, needed) or grid


def split_unit(given: Any, grid: _native.Grid) -> tuple[Any, str | None]:
    """The values and the unit of a pair such as ``(values, "min")``, or of a DataArray."""
    if isinstance(given, tuple) and len(given) == 2 and _is_unit(given[1]):
        return given
    unit = _attributes.unit(given) if hasattr(given, "coords") else None
    if unit is None or (unit == grid.unit and grid.output_unit()[1] == 1):
        return given, None
    # `Field.to_xarray` writes a unit such as "cost × kilometres".
    return given, unit.removeprefix("cost × ")


def distances(
    name: str, values: NDArray[Any], unit: str | None, grid: _native.Grid
) -> NDArray[np.float64]:
    """`values` in the grid's own unit, with NaN where they are missing. Bare ones are in `unit`."""
    if values.dtype.kind == "m":
        values, unit = values / np.timedelta64(1, "s"), "s"
    if values.dtype.kind in "OUT":
        each = [_distance(name, value, unit, grid) for value in values.ravel().tolist()]
        return np.reshape(each, values.shape)
    if values.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {values.dtype}")
    numbers: NDArray[np.float64] = np.ma.filled(values.astype(np.float64), np.nan)
    return numbers * unit_size(name, unit, grid) if unit or numbers.any() else numbers


def starts(values: NDArray[Any], unit: str | None, grid: _native.Grid) -> NDArray[np.float64]:
    """The same for the argument `start`."""
    try:
        return distances("start", values, unit, grid)
    except ValueError as error:
        if unit or values.dtype.kind not in "biuf":
            raise
        raise ValueError(f'{error}; an array takes one as in start=(values, "min")') from None


def as_text(value: object) -> str:
    """A value as a file would hold it."""
    if isinstance(value, np.timedelta64):
        return f"{value / np.timedelta64(1, 's')}s"
    return f"{value.total_seconds()}s" if isinstance(value, timedelta) else str(value)


def unit_size(name: str, unit: str | None, grid: _native.Grid) -> float:
    """What one of `unit` is in the grid's own unit. With none, it is 1 if that is beyond doubt."""
    return _native.stated_distance(grid, name, "1", unit, [])


def _distance(name: str, value: object, unit: str | None, grid: _native.Grid) -> float:
    if isinstance(value, (Real, np.timedelta64)):
        array = np.asarray(value, None if isinstance(value, np.timedelta64) else np.float64)
        return float(distances(name, array, unit, grid))
    if value is None:
        return np.nan
    return _native.stated_distance(grid, name, as_text(value), unit, [])


def _is_unit(text: object) -> bool:
    return isinstance(text, str) and not any(map(str.isdigit, text))
