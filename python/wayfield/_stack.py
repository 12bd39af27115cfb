"""Floors in one layer, one below the other, with blocked rows between them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from operator import index
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Cell, CellLike, as_cell, with_masks
from ._attributes import Encoding


class Stack:
    """The floors that `stack` has put in one layer. They count from 0.

    Attributes:
        layer: The layer of all floors, for `Grid`. What lies between and beside them is masked,
            which blocks it in `passable`, `cost` and `height` alike.
    """

    layer: np.ma.MaskedArray[Any, Any]
    # The first row of each floor, and its shape.
    _tops: list[int]
    _shapes: list[Cell]

    def __init__(self) -> None:
        raise TypeError("a Stack is made by wayfield.stack")

    def cell(self, floor: int, row: int, col: int) -> Cell:
        """Where a row and a column of a floor lie in the layer."""
        floor, row, col = index(floor), index(row), index(col)
        if not 0 <= floor < len(self._tops):
            raise IndexError(f"floor must be 0 to {len(self._tops) - 1}, not {floor}")
        rows, cols = self._shapes[floor]
        if not (0 <= row < rows and 0 <= col < cols):
            raise IndexError(
                f"({row}, {col}) is outside floor {floor}, which has {rows} rows and {cols} columns"
            )
        return self._tops[floor] + row, col

    def locate(self, cell: CellLike) -> tuple[int, int, int] | None:
        """The ``(floor, row, col)`` of a cell of the layer, or None if it lies on no floor."""
        row, col = as_cell("cell", cell)
        floor = max(bisect_right(self._tops, row) - 1, 0)
        row, (rows, cols) = row - self._tops[floor], self._shapes[floor]
        return (floor, row, col) if 0 <= row < rows and 0 <= col < cols else None

    def split(self, values: ArrayLike) -> list[NDArray[Any]]:
        """Each floor's part of a field, or of any array of the layer's shape. They are views."""
        array = np.asanyarray(values)
        if array.shape != self.layer.shape:
            raise ValueError(f"values has shape {array.shape}, but the stack {self.layer.shape}")
        floors = zip(self._tops, self._shapes, strict=True)
        return [array[top : top + rows, :cols] for top, (rows, cols) in floors]

    def __repr__(self) -> str:
        (rows, cols), count = self.layer.shape, len(self._tops)
        return f"<wayfield.Stack {rows} × {cols}, {count} floor{'s' * (count != 1)}>"


def stack(
    floors: Iterable[ArrayLike],
    *,
    hex: Literal["odd-r", "even-r", "odd-q", "even-q", "axial"] | None = None,
) -> Stack:
    """Stacks the same layer of several floors, which links can then join.

    No step leads from one floor to another. Other layers of the same floors stack alike.

    Args:
        floors: A 2-D array for each floor. Their shapes may differ.
        hex: The layout, if the cells are hexagons, so that each floor keeps it.

    >>> floors = wayfield.stack([[[1, 1, 1]], [[1, 5]]])
    >>> stairs = [(floors.cell(0, 0, 2), floors.cell(1, 0, 0), 3)]
    >>> field = wayfield.Grid(cost=floors.layer, links=stairs).field_from(floors.cell(0, 0, 0))
    >>> floors.split(field)
    [array([[0., 1., 2.]]), array([[ 5., 10.]])]
    >>> floors.locate((2, 1))
    (1, 0, 1)
    """
    arrays = [_as_floor(f"floor {number}", floor) for number, floor in enumerate(floors)]
    self = Stack.__new__(Stack)
    self._shapes = [(array.shape[0], array.shape[1]) for array in arrays]
    self._tops = _native.floor_tops(self._shapes, hex)
    shape = self._tops[-1] + self._shapes[-1][0], max(cols for _, cols in self._shapes)
    dtype = np.result_type(*{array.dtype for array in arrays})
    self.layer = np.ma.masked_array(np.zeros(shape, dtype), mask=True)
    for top, (rows, cols), array in zip(self._tops, self._shapes, arrays, strict=True):
        self.layer[top : top + rows, :cols] = array
    return self


def _as_floor(name: str, floor: ArrayLike) -> NDArray[Any]:
    try:
        array = with_masks(floor)
    except ValueError:
        raise ValueError(f"{name} must be an array with rows of one length") from None
    if array.ndim != 2:
        raise ValueError(f"{name} must have 2 dimensions, but its shape is {array.shape}")
    encoding = Encoding.of(name, floor)
    return array if encoding == Encoding() else np.ma.masked_invalid(encoding.decoded(array))
