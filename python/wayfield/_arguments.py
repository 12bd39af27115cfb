"""What users pass for cells, starts and threads, in the forms that the native module takes."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
CellsLike: TypeAlias = ArrayLike | Iterable[CellLike]

_FAR = 2**63


def as_cell(name: str, cell: CellLike) -> Cell:
    """One cell. The native module checks that it lies on the grid."""
    if type(cell) is tuple and len(cell) == 2:
        row, col = cell
        if type(row) is int and type(col) is int and abs(row) < _FAR and abs(col) < _FAR:
            return row, col
    cells = as_cells(name, cell)
    if len(cells) != 1:
        raise ValueError(f"{name} must be one (row, col), but it has {len(cells)} cells")
    return int(cells[0, 0]), int(cells[0, 1])


def as_cells(name: str, cells: CellsLike) -> NDArray[np.int64]:
    """One cell or many, as a new ``(n, 2)`` array."""
    return _pairs(name, _as_array(name, cells))


def as_places(name: str, places: CellsLike, shape: Cell) -> tuple[NDArray[np.int64], bool]:
    """Cells or a mask, as a new ``(n, 2)`` array, and whether it was a mask."""
    array = _as_array(name, places)
    if array.dtype.kind == "b":
        if array.shape != shape:
            raise ValueError(f"the mask of {name} has shape {array.shape}, but the grid {shape}")
        cells = np.stack(np.divmod(np.flatnonzero(array), shape[1]), axis=1)
        return cells.astype(np.int64, copy=False), True
    if array.shape == shape and shape[1] != 2:
        raise ValueError(f"a mask of {name} must be boolean, not {array.dtype}; try {name} != 0")
    return _pairs(name, array), False


def as_starts(start: ArrayLike, cells: NDArray[np.int64], shape: Cell) -> NDArray[np.float64]:
    """A start for each of `cells`, from one number, one for each, or one for every grid cell."""
    values = np.asanyarray(start)
    if values.dtype.kind not in "biuf":
        raise ValueError(f"start must hold real numbers, not {values.dtype}")
    if values.shape == shape:
        # Cells outside the grid are refused later, by name.
        values = values[tuple(cells.clip(0, np.subtract(shape, 1)).T)]
    elif values.shape not in ((), (len(cells),)):
        raise ValueError(
            f"start has shape {values.shape}; give one number, one for each of the "
            f"{len(cells)} sources, or an array of the grid's shape {shape}"
        )
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        raise ValueError("start is masked at a source; leave that source out")
    return np.full(len(cells), values, np.float64)


def as_threads(threads: int | None) -> int:
    """The engine's count of threads, in which 0 means one for each core."""
    if threads is None:
        return 0
    if not hasattr(threads, "__index__") or threads < 1:
        raise ValueError(f"threads must be 1 or more, or None for all cores, not {threads!r}")
    return min(operator.index(threads), 1 << 16)


def _as_array(name: str, cells: CellsLike) -> NDArray[Any]:
    if type(cells) is not tuple and isinstance(cells, (Iterator, Set)):
        cells = list(cells)
    try:
        array = np.asanyarray(cells)
    except ValueError:
        raise ValueError(f"each cell of {name} must be a (row, col)") from None
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        if array.dtype.kind != "b":
            raise ValueError(f"{name} has masked entries; leave those cells out")
        return np.asarray(array) & ~np.ma.getmaskarray(array)
    return np.asarray(array)


def _pairs(name: str, array: NDArray[Any]) -> NDArray[np.int64]:
    if array.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int64)
    if array.ndim not in (1, 2) or array.shape[-1] != 2:
        is_transposed = array.ndim == 2 and len(array) == 2
        hint = "; use np.argwhere in place of np.nonzero" if is_transposed else ""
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
        if kind != "u" and not all(isinstance(n, (int, np.integer)) for n in array.flat):
            raise ValueError(f"the rows and columns of {name} must be integers, not {array.dtype}")
        for index in (int(array.min()), int(array.max())):
            if abs(index) >= _FAR:
                raise IndexError(f"{name} has the index {index}, which is outside the grid")
    return array.astype(np.int64, order="C").reshape(-1, 2)
