"""Fields, and the memory that they are solved into."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import Cell, CellLike, as_cell
from ._route import Route

if TYPE_CHECKING:
    from ._grid import Grid

_DTYPES = (np.dtype(np.float64), np.dtype(np.uint32))


class Query(NamedTuple):
    """What a field is solved from, in the order that the native module takes it."""

    to: bool
    cells: NDArray[np.int64]
    is_mask: bool
    starts: NDArray[np.float64] | None
    limit: float | None
    snap: float
    threads: int


class _Solved(NamedTuple):
    native: _native.Field
    buffer: NDArray[Any]
    distance: NDArray[Any]


class Field:
    """The distance of every cell from, or to, its nearest source.

    `Grid.field_from` and `Grid.field_to` make one. Its arrays are read-only; copy one to change
    it. ``np.asarray(field)`` is `distance`, and Jupyter shows a field as a picture.

    >>> field = wayfield.Grid([[1, 1, 1, 1]]).field_to([(0, 0), (0, 3)])
    >>> field
    <wayfield.Field 1 × 4, float64, to 2 sources>
    >>> field.distance
    array([[0., 1., 1., 0.]])
    >>> field.nearest
    array([[0, 0, 1, 1]], dtype=int32)
    >>> wayfield.STEPS[field.direction[0, 1]]
    (0, -1)
    """

    __slots__ = ("__weakref__", "_grid", "_query", "_solved")
    _grid: Grid
    _query: Query
    _solved: _Solved | None

    @classmethod
    def _solve(
        cls, grid: Grid, query: Query, dtype: DTypeLike | None, out: NDArray[Any] | Field | None
    ) -> Field:
        if out is None:
            # NumPy asks for huge pages, and its allocator reuses the pages of the last field.
            buffer = np.empty(grid.shape, _as_dtype(dtype))
        elif isinstance(out, Field):
            buffer = _checked(out._live().buffer, grid, dtype)
            out._solved = None
        else:
            buffer = _checked(out, grid, dtype)
        native = grid._native.field(*query, buffer)
        distance = buffer.view()
        distance.setflags(write=False)
        field = cls.__new__(cls)
        field._grid, field._query, field._solved = grid, query, _Solved(native, buffer, distance)
        return field

    def __init__(self) -> None:
        raise TypeError("a Field is made by Grid.field_from or Grid.field_to")

    def _live(self) -> _Solved:
        solved = self._solved
        if solved is None:
            raise ValueError("this field is spent: it was given as out=, so use that call's result")
        return solved

    @property
    def grid(self) -> Grid:
        """The grid that the field lies on."""
        return self._grid

    @property
    def distance(self) -> NDArray[Any]:
        """Each cell's distance. Where unreached, it is ``inf``, or ``np.uint32``'s maximum."""
        return self._live().distance

    @property
    def nearest(self) -> NDArray[np.int32]:
        """The index of each cell's source, or -1. It is computed when first asked for."""
        return self._live().native.nearest()

    @property
    def direction(self) -> NDArray[np.uint8]:
        """The code in `STEPS` of each cell's neighbour that is one step nearer to its source.

        It is `AT_SOURCE` (254) at a source whose own start stands, and `UNREACHED` (255) where
        unreached. It is computed when first asked for. Following it never cycles.
        """
        return self._live().native.direction()

    @property
    def snapped(self) -> dict[int, Cell]:
        """The index of each source that `snap` moved, with the cell that it was moved to."""
        return dict(self._live().native.snapped())

    def route(self, cell: CellLike) -> Route | None:
        """The route between `cell` and its source, in the order of travel, or None if unreached.

        >>> wayfield.Grid([[1, 1, 1]]).field_to((0, 0)).route((0, 2)).cells.tolist()
        [[0, 2], [0, 1], [0, 0]]
        """
        return Route._of(self._grid, self._live().native.route(as_cell("cell", cell)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        distance = self.distance
        if dtype is None or dtype == distance.dtype:
            return distance.copy() if copy else distance
        if copy is False:
            raise ValueError(f"distances in {distance.dtype} must be copied to become {dtype}")
        converted = distance.astype(dtype)
        if distance.dtype.kind == "u" and converted.dtype.kind == "f":
            converted[distance == np.iinfo(np.uint32).max] = np.inf
        return converted

    def __reduce__(self) -> tuple[Any, ...]:
        # Solving again gives the same bits, and is about as quick as sending them.
        return _solve_again, (self._grid, tuple(self._query), self.distance.dtype)

    def __repr__(self) -> str:
        if self._solved is None:
            return "<wayfield.Field, spent>"
        (rows, cols), query = self._grid.shape, self._query
        count = len(query.cells)
        sources = str(tuple(query.cells[0].tolist())) if count == 1 else f"{count} sources"
        limit = "" if query.limit is None else f", limit={query.limit:g}"
        return (
            f"<wayfield.Field {rows} × {cols}, {self.distance.dtype}, "
            f"{'to' if query.to else 'from'} {sources}{limit}>"
        )


def _solve_again(grid: Grid, query: tuple[Any, ...], dtype: DTypeLike) -> Field:
    return Field._solve(grid, Query(*query), dtype, None)


def _as_dtype(dtype: DTypeLike | None) -> np.dtype[Any]:
    try:
        known = np.dtype(dtype)
    except TypeError:
        raise ValueError(f"dtype must be np.float64 or np.uint32, not {dtype!r}") from None
    if known not in _DTYPES:
        raise ValueError(f"dtype must be np.float64 or np.uint32, not {known}")
    return known


def _checked(out: object, grid: Grid, dtype: DTypeLike | None) -> NDArray[Any]:
    """`out` as a plain array that a field of `grid` may be written to."""
    if not isinstance(out, np.ndarray):
        raise ValueError(f"out must be an array or a Field, not {type(out).__name__}")
    if out.shape != grid.shape:
        raise ValueError(f"out has shape {out.shape}, but the grid {grid.shape}")
    if out.dtype not in _DTYPES:
        raise ValueError(f"out must hold np.float64 or np.uint32, not {out.dtype}")
    if dtype is not None and _as_dtype(dtype) != out.dtype:
        raise ValueError(f"out holds {out.dtype}, but dtype is {np.dtype(dtype)}")
    if not out.flags.writeable:
        raise ValueError("out is read-only; to reuse a field's memory, pass the Field itself")
    if not (out.flags.c_contiguous and out.flags.aligned):
        raise ValueError("out must be aligned and in C order, as np.empty(grid.shape) is")
    if any(layer and np.may_share_memory(out, layer.samples) for layer in grid._layers):
        raise ValueError("out shares memory with a layer that the grid borrows")
    return out.view(np.ndarray)
