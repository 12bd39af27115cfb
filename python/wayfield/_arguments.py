"""What users pass for cells, counts and paths, in the forms that the native module takes."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence, Set, ValuesView
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
CellsLike: TypeAlias = ArrayLike | Iterable[CellLike]
PathLike: TypeAlias = str | os.PathLike[str]

_FAR = 2**63


def is_plain_cell(cell: object) -> TypeGuard[Cell]:
    """Whether it is a tuple of two ints: the usual place, which needs no further look."""
    if type(cell) is not tuple or len(cell) != 2:
        return False
    row, col = cell
    return type(row) is int and type(col) is int and 0 <= row < _FAR and 0 <= col < _FAR


def are_many_cells(given: object) -> bool:
    """Whether it is a list or an array of cells, however many, and not one place."""
    if isinstance(given, (list, tuple)):
        return not given or isinstance(given[0], (tuple, list, np.ndarray))
    return isinstance(given, np.ndarray) and (given.ndim == 2 or given.shape == (0,))


def as_cell(name: str, cell: object) -> Cell:
    """One cell. The native module checks that it lies on the grid."""
    cells = as_pairs(name, as_array(name, cell))
    if len(cells) != 1:
        raise ValueError(f"{name} must be one (row, col), but it has {len(cells)} cells")
    return int(cells[0, 0]), int(cells[0, 1])


def as_count(name: str, count: int) -> int:
    """A whole number from 1 up, such as that of threads."""
    if not isinstance(count, (int, np.integer)) or count < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more, not {count!r}")
    return min(int(count), sys.maxsize)


def as_threads(threads: int | None) -> int:
    """The engine's count of threads, in which 0 means one for each core."""
    return 0 if threads is None else as_count("threads", threads)


def as_limit(limit: float | None) -> float:
    """A limit that has no unit. It is infinite if there is none."""
    if limit is None:
        return math.inf
    most = np.asarray(limit)
    is_number = type(limit) is int or (most.ndim == 0 and most.dtype.kind in "iuf")
    if not is_number or math.isnan(limit):
        raise ValueError(f"limit must be a number, not {limit!r}")
    return float(limit)


def as_path(name: str, path: PathLike) -> str:
    """A file's path as text."""
    if not isinstance(path, (str, bytes, os.PathLike)):
        hint = "; give arrays to wayfield.Grid" if hasattr(path, "__len__") else ""
        raise ValueError(f"{name} must be a file's path, not {type(path).__name__}{hint}")
    return os.fsdecode(path)


def listed(items: object) -> object:
    """`items`, as a list if it is an iterable that NumPy would take for one object."""
    return list(items) if isinstance(items, (Iterator, Set, ValuesView)) else items


def with_masks(values: object) -> NDArray[Any]:
    """``np.asanyarray``, but a list of masked rows keeps their masks."""
    array = np.asanyarray(values)
    if isinstance(values, (list, tuple)) and np.ma.MaskedArray in map(type, values):
        return np.ma.masked_array(array, [np.ma.getmaskarray(row) for row in values])
    return array


def as_array(name: str, cells: object) -> NDArray[Any]:
    """Cells or a mask as a plain array, of any shape and type."""
    if isinstance(cells, tuple) and len(cells) == 2 and all(map(_is_array_of_two, cells)):
        raise ValueError(
            f"{name} is a tuple of two arrays, which may be two cells, or their rows and their "
            "columns; use np.argwhere in place of np.where or np.nonzero, or put cells in a list"
        )
    cells = listed(cells)
    try:
        array = with_masks(cells)
    except ValueError:
        raise ValueError(f"each cell of {name} must be a (row, col)") from None
    if array.dtype.kind == "f" and isinstance(cells, (list, tuple)):
        # NumPy makes floats of a uint64 and a signed integer together.
        objects = np.array(cells, object)
        return objects if _are_integers(objects) else array
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        if array.dtype.kind != "b":
            raise ValueError(f"{name} has masked entries; leave those cells out")
        return np.where(np.ma.getmaskarray(array), False, np.asarray(array))
    return np.asarray(array)


def as_pairs(name: str, array: NDArray[Any]) -> NDArray[np.int64]:
    """The cells in `array`, as a new ``(n, 2)`` array."""
    if array.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int64)
    if array.ndim == 0:
        raise ValueError(
            f"{name} must be a (row, col) or an (n, 2) array of them, "
            f"not {type(array.item()).__name__}"
        )
    if array.ndim not in (1, 2) or array.shape[-1] != 2:
        is_transposed = array.ndim == 2 and len(array) == 2
        hint = "; use np.argwhere in place of np.where or np.nonzero" if is_transposed else ""
        raise ValueError(
            f"{name} must be a (row, col) or an (n, 2) array of them, "
            f"but its shape is {array.shape}{hint}"
        )
    kind = array.dtype.kind
    if kind == "f":
        raise ValueError(
            f"the rows and columns of {name} must be integers, not floats; "
            "grid.cell(x=..., y=...) finds the cell at map coordinates"
        )
    if kind != "i":
        if kind != "u" and not _are_integers(array):
            raise ValueError(f"the rows and columns of {name} must be integers, not {array.dtype}")
        for index in (int(array.min()), int(array.max())):
            if abs(index) >= _FAR:
                raise IndexError(f"{name} has the index {index}, which is outside the grid")
    return array.astype(np.int64, order="C").reshape(-1, 2)


def _is_array_of_two(item: object) -> bool:
    return getattr(item, "shape", None) == (2,)


def _are_integers(objects: NDArray[Any]) -> bool:
    return all(isinstance(item, (int, np.integer)) for item in objects.flat)
