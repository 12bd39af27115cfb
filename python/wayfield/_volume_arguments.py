"""What users pass for the layers and places of a volume, in the forms of the native module."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import listed, with_masks
from ._attributes import decoded_starts
from ._layers import Layer, as_any_array, as_layer

Voxel: TypeAlias = tuple[int, int, int]
Shape: TypeAlias = tuple[int, int, int]


class Places(NamedTuple):
    """The indexes of some cells in one row, and whether they are those of a mask."""

    indexes: NDArray[np.uintp]
    is_mask: bool

    @property
    def cells(self) -> NDArray[np.uintp]:
        return self.indexes.reshape(-1, 3)


def as_layers(
    given: dict[str, ArrayLike | None], copy: bool
) -> tuple[Shape, bool, list[Layer | None]]:
    """The layers' shape, whether they are in Fortran order, and each as one row in that order."""
    arrays = {name: as_any_array(name, it) for name, it in given.items() if it is not None}
    if not arrays:
        raise ValueError("a volume needs a layer: give passable, cost or image")
    first, shape = next((name, array.shape) for name, array in arrays.items())
    for name, array in arrays.items():
        if array.ndim != 3:
            hint = "; wayfield.Grid takes 2" if array.ndim == 2 else ""
            raise ValueError(f"{name} must have 3 dimensions, but its shape is {array.shape}{hint}")
        if array.shape != shape:
            raise ValueError(
                f"{first} is {shape}, but {name} is {array.shape}; layers need one shape"
            )
    axes = {name: it.dims for name, it in given.items() if it is not None and hasattr(it, "dims")}
    if len(set(axes.values())) > 1:
        raise ValueError(f"the layers differ in their dimensions, {axes}; transpose them alike")
    # If the layers differ in their order, the largest is not moved. A broadcast one has no order.
    ordered = [array for array in arrays.values() if 0 not in array.strides]
    strides = max(ordered, key=lambda array: array.nbytes).strides if ordered else (1, 1, 1)
    long_axes = [abs(stride) for stride, side in zip(strides, shape, strict=True) if side > 1]
    is_fortran = len(long_axes) > 1 and long_axes[0] < long_axes[-1]
    rows = {name: as_row(array, is_fortran) for name, array in arrays.items()}
    layers = {name: as_layer(name, row, copy, given[name]) for name, row in rows.items()}
    return (shape[0], shape[1], shape[2]), is_fortran, [layers.get(name) for name in given]


def as_row(array: NDArray[Any], is_fortran: bool) -> NDArray[Any]:
    """All cells as one row. It is a view if the array lies in that order."""
    return (array.T if is_fortran else array).reshape(1, array.size)


def as_places(name: str, places: object, shape: Shape) -> Places:
    """A cell, an ``(n, 3)`` array of them, or a boolean mask."""
    wanted = f"{name} must be a cell (i, j, k), an (n, 3) array of them, or a boolean mask"
    if isinstance(places, tuple) and any(getattr(it, "ndim", 0) == 1 for it in places):
        raise ValueError(f"{wanted}; use np.argwhere in place of np.where, or put cells in a list")
    try:
        array = np.asanyarray(listed(places))
    except ValueError:
        raise ValueError(wanted) from None
    if array.dtype.kind == "b":
        if array.shape != shape:
            raise ValueError(f"the mask of {name} has shape {array.shape}, but the volume {shape}")
        cells = np.argwhere(np.ma.filled(array, False))
        return Places(cells.astype(np.uintp, order="C").ravel(), True)
    if array.shape == (0,):
        array = np.empty((0, 3), int)
    if array.ndim not in (1, 2) or array.shape[-1] != 3:
        raise ValueError(f"{wanted}, but it has shape {array.shape} and holds {array.dtype}")
    if array.dtype.kind not in "iu" or np.ma.is_masked(array):
        raise ValueError(f"the indexes of {name} must be integers, and none may be masked")
    cells = np.asarray(array).reshape(-1, 3)
    if (outside := ((cells < 0) | (cells >= shape)).any(1)).any():
        cell = tuple(cells[outside.argmax()].tolist())
        raise IndexError(f"{cell} is outside the volume, whose shape is {shape}")
    return Places(cells.astype(np.uintp, order="C").ravel(), False)


def as_starts(start: ArrayLike | None, sources: Places, shape: Shape) -> NDArray[np.float64]:
    """One start for each source."""
    starts, count = with_masks(0.0 if start is None else start), len(sources.cells)
    if starts.dtype.kind not in "iuf" or starts.shape not in ((), (count,), shape):
        raise ValueError(
            f"start must be a number, one for each of the {count} sources, or an array of the "
            f"volume's shape, but it has shape {starts.shape} and holds {starts.dtype}"
        )
    if starts.ndim == 3:
        starts = starts[tuple(sources.cells.T)]
    return np.full(count, decoded_starts(starts, start), np.float64)
