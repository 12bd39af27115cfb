"""The values that `Grid.set` takes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import as_array


def for_each(name: str, values: ArrayLike | None, count: int) -> NDArray[Any] | None:
    """One value for each of so many cells, as `bool` for ``passable`` and as floats otherwise."""
    if values is None:
        return None
    array = as_array(name, values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a number or numbers, not {values!r}")
    if array.ndim and array.size != count:
        raise ValueError(
            f"{name} needs one value, or one for each of {count} cells, not {array.size}"
        )
    if name == "passable":
        if array.dtype != bool and (wrong := array[(array != 0) & (array != 1)]).size:
            raise ValueError(f"passable must be True or False, not {wrong[0]}")
        array = array.astype(bool)
    elif np.ma.is_masked(values):
        array = np.ma.filled(np.ma.asarray(values, np.float64), np.nan)
    else:
        array = array.astype(np.float64)
    return array.ravel() if array.ndim else array.repeat(count)
