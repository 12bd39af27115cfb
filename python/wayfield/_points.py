"""Points: rows and columns with fractions, with the centres of cells at whole numbers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import listed
from ._places import as_places


def as_points(name: str, given: object, grid: _native.Grid) -> NDArray[np.float64]:
    """An array whose last axis is (row, col). Other places give the centres of their cells."""
    given = listed(given)
    if isinstance(given, (np.ndarray, list, tuple)) or hasattr(given, "dims"):
        try:
            array = np.asarray(given)
        except ValueError:
            raise ValueError(f"each point of {name} must be a (row, col)") from None
        if array.dtype.kind == "f" or (array.dtype.kind in "iu" and array.ndim > 2):
            return checked_points(name, array)
    cells = as_places(name, given, grid).cells.astype(np.float64)
    is_one = isinstance(given, (str, tuple, list, np.ndarray)) and np.shape(given) in ((), (2,))
    return cells[0] if is_one and len(cells) == 1 else cells


def checked_points(name: str, array: NDArray[np.generic]) -> NDArray[np.float64]:
    """Numbers as points, in the type and the order that the native module takes."""
    array = array.reshape(0, 2) if array.shape == (0,) else array
    if array.shape[-1:] != (2,):
        raise ValueError(
            f"{name} must be a (row, col) or an (n, 2) array of them, but has shape {array.shape}"
        )
    return np.require(array, np.float64, ["C", "A"])


def flat(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The points as an ``(n, 2)`` array in C order."""
    return np.ascontiguousarray(points.reshape(-1, 2))
