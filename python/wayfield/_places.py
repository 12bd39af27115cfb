"""The places of a query: cells, a mask, or text that the command would take as a PLACE."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _notes
from ._arguments import (
    Cell,
    CellsLike,
    PathLike,
    as_array,
    as_cell,
    as_pairs,
    is_plain_cell,
    listed,
    with_masks,
)

PlacesLike: TypeAlias = CellsLike | PathLike | Iterable[PathLike]

_TEXT = (str, os.PathLike)


class Places(NamedTuple):
    """Places, in the form that the native module takes.

    Each cell is a place, unless there are `features`. Those share the cells out in order, and
    each is ``(how many cells, whether it is an area, its name, its value in a mask raster)``.
    """

    cells: NDArray[np.int64]
    is_mask: bool = False
    starts: NDArray[np.float64] | None = None
    features: list[tuple[int, bool, str | None, int | None]] | None = None

    @property
    def total(self) -> int:
        """How many places there are."""
        return len(self.cells if self.features is None else self.features)

    def label(self, index: int) -> str:
        """What the command calls a place: its name, or else its first cell."""
        if self.features is not None:
            if (name := self.features[index][2]) is not None:
                return name
            index = sum(feature[0] for feature in self.features[:index])
        row, col = self.cells[index]
        return f"cell:{row},{col}"

    def starting_at(self, start: ArrayLike, shape: Cell) -> Places:
        """These places with starts: one number, one for each, or one for every cell of the grid."""
        values = with_masks(start)
        if values.dtype.kind not in "biuf":
            raise ValueError(f"start must hold real numbers, not {values.dtype}")
        if values.shape == shape and self.total == len(self.cells):
            # Cells outside the grid are refused later, by name.
            inside = self.cells if self.is_mask else self.cells.clip(0, np.subtract(shape, 1))
            values = values[inside[:, 0], inside[:, 1]]
        elif values.shape not in ((), (self.total,)):
            raise ValueError(
                f"start has shape {values.shape}; give one number, one for each of the "
                f"{self.total} sources, or, if none is an area, an array of the grid's shape"
            )
        if type(values) is not np.ndarray and np.ma.is_masked(values):
            raise ValueError("start is masked at a source; leave that source out")
        return self._replace(starts=np.full(self.total, values, np.float64))

    def moved(self, snapped: dict[Cell, Cell]) -> Places:
        """These places, once snapped."""
        if not snapped:
            return self
        cells = [snapped.get((row, col), (row, col)) for row, col in self.cells.tolist()]
        return self._replace(cells=np.array(cells, np.int64))

    def labelled(self, nearest: NDArray[np.int32]) -> NDArray[np.int32]:
        """`nearest`, with a mask raster's own values in place of its places' indices."""
        values = [feature[3] for feature in self.features or ()]
        if all(value is None for value in values):
            return nearest
        labels = [index if value is None else value for index, value in enumerate(values)]
        labelled = np.array([*labels, -1], np.int32)[nearest]
        labelled.setflags(write=False)
        return labelled


def as_places(name: str, places: object, grid: _native.Grid) -> Places:
    """The places that the argument called `name` stands for."""
    if is_plain_cell(places):
        return Places(np.array((places,), np.int64))
    if isinstance(places, _TEXT):
        return _found([places], grid)
    places = listed(places)
    if isinstance(places, (list, tuple)) and places and isinstance(places[0], _TEXT):
        if not all(isinstance(place, _TEXT) for place in places):
            raise ValueError(f"{name} mixes text and cells; write a cell as 'cell:ROW,COL'")
        return _found(places, grid)
    array, shape = as_array(name, places), grid.shape
    if array.dtype.kind == "b":
        if array.shape != shape:
            raise ValueError(f"the mask of {name} has shape {array.shape}, but the grid {shape}")
        indices = np.flatnonzero(array)
        cells = np.empty((len(indices), 2), np.int64)
        np.divmod(indices, shape[1], out=(cells[:, 0], cells[:, 1]))
        return Places(cells, is_mask=True)
    if array.shape == shape and shape[1] != 2:
        raise ValueError(f"a mask of {name} must be boolean, not {array.dtype}; try {name} != 0")
    return Places(as_pairs(name, array))


def as_one_cell(name: str, place: PlacesLike, grid: _native.Grid) -> Cell:
    """The cell that the argument called `name` stands for."""
    if is_plain_cell(place):
        return place
    return as_cell(name, _found([place], grid).cells if isinstance(place, _TEXT) else place)


def _found(texts: Iterable[PathLike], grid: _native.Grid) -> Places:
    found = [_native.find_places(grid, os.fspath(text)) for text in texts]
    cells, starts, features, notes = zip(*found, strict=True)
    _notes.warn(note for part in notes for note in part)
    features_in_order = [feature for part in features for feature in part]
    return Places(np.concatenate(cells), False, np.concatenate(starts), features_in_order)
