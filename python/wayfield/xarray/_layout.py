"""The geometry of chunks.

A chunk's *border* is its own outermost cells, and its *halo* the cells just outside, which lie on
other chunks' borders. The chunk with its halo is a *window*. A window is unrolled across seams, so
it may show one cell twice. Along an axis with a single chunk there is no halo, and the engine
wraps.

    h h h h h h
    h b b b b h
    h b . . b h
    h b b b b h
    h h h h h h
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._arguments import Cell

Chunk: TypeAlias = tuple[int, int]
# So many rows, and so many columns.
Extent: TypeAlias = tuple[int, int]
Indices: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


class Span(NamedTuple):
    """The rows or the columns that a window takes from one chunk."""

    owner: int
    first: int
    place: slice

    def indices(self) -> Indices:
        """Their indices in the owner."""
        return np.arange(self.first, self.first + self.place.stop - self.place.start)


@dataclass(frozen=True)
class Axis:
    """Where chunks begin along an axis, with the axis's length last."""

    edges: tuple[int, ...]
    wraps: bool

    @property
    def count(self) -> int:
        return len(self.edges) - 1

    def bounds(self, index: int, depth: int) -> tuple[int, int]:
        """The ends of a chunk with a halo. Across a seam, they lie off the axis."""
        low, high = self.edges[index] - depth, self.edges[index + 1] + depth
        return (low, high) if self.wraps else (max(low, 0), min(high, self.edges[-1]))

    def spans(self, low: int, high: int) -> Iterator[Span]:
        at = low
        while at < high:
            position = at % self.edges[-1]
            owner = bisect_right(self.edges, position) - 1
            size = min(self.edges[owner + 1] - position, high - at)
            yield Span(owner, position - self.edges[owner], slice(at - low, at - low + size))
            at += size


class Border(NamedTuple):
    """The order of a border's cells in a flat array: the outer rows, then the others' ends."""

    shape: Extent
    depth: Extent

    def _outer(self, axis: int) -> int:
        return min(2 * self.depth[axis], self.shape[axis])

    @property
    def size(self) -> int:
        rows, cols = self.shape
        return rows * cols - (rows - self._outer(0)) * (cols - self._outer(1))

    def cells(self) -> Indices:
        rows, cols = np.arange(self.shape[0]), np.arange(self.shape[1])
        is_top, is_side = self.is_outer(0, rows), self.is_outer(1, cols)
        return np.concatenate([_pairs(rows[is_top], cols), _pairs(rows[~is_top], cols[is_side])])

    def slots(self, rows: Indices, cols: Indices) -> Indices:
        """Where the cells of a rectangle on the border stand in the flat array."""
        rows, width = rows[:, None], self.shape[1]
        in_top = self.rank(0, rows) * width + cols
        first_side = self._outer(0) * width + (rows - self.depth[0]) * self._outer(1)
        return np.where(self.is_outer(0, rows), in_top, first_side + self.rank(1, cols))

    def is_outer(self, axis: int, at: Indices) -> NDArray[np.bool_]:
        return (at < self.depth[axis]) | (at >= self.shape[axis] - self.depth[axis])

    def rank(self, axis: int, at: Indices) -> Indices:
        """How many outer rows, or columns, come before these outer ones."""
        return np.where(at < self.depth[axis], at, at - self.shape[axis] + self._outer(axis))


@dataclass(frozen=True)
class Layout:
    """How a raster is cut into chunks."""

    axes: tuple[Axis, Axis]

    @property
    def shape(self) -> Extent:
        return self.axes[0].edges[-1], self.axes[1].edges[-1]

    @property
    def count(self) -> int:
        return self.axes[0].count * self.axes[1].count

    def chunks(self) -> list[Chunk]:
        return list(product(range(self.axes[0].count), range(self.axes[1].count)))

    def depth(self, rows: int, cols: int) -> Extent:
        """A halo's depth, which is none along an axis that is not cut."""
        return rows * (self.axes[0].count > 1), cols * (self.axes[1].count > 1)

    def corner(self, chunk: Chunk) -> Cell:
        return self.axes[0].edges[chunk[0]], self.axes[1].edges[chunk[1]]

    def size(self, chunk: Chunk) -> Extent:
        (top, left), (bottom, right) = self.corner(chunk), self.corner((chunk[0] + 1, chunk[1] + 1))
        return bottom - top, right - left

    def border(self, chunk: Chunk, depth: Extent) -> Border:
        return Border(self.size(chunk), depth)

    def owners(self, cells: Indices) -> Indices:
        """The chunk of each of ``(n, 2)`` cells."""
        found = [np.searchsorted(self.axes[at].edges, cells[:, at], "right") - 1 for at in (0, 1)]
        return np.stack(found, axis=1)


class Patch(NamedTuple):
    """A rectangle of a halo that lies in one chunk."""

    rows: Span
    cols: Span

    @property
    def owner(self) -> Chunk:
        return self.rows.owner, self.cols.owner

    @property
    def place(self) -> tuple[slice, slice]:
        return self.rows.place, self.cols.place


class Window:
    """A chunk with a halo of some depth."""

    def __init__(self, layout: Layout, chunk: Chunk, depth: Extent) -> None:
        self.layout, self.chunk, self.depth = layout, chunk, depth
        (top, bottom), (left, right) = self._bounds = [
            layout.axes[at].bounds(chunk[at], depth[at]) for at in (0, 1)
        ]
        self.corner, self.shape = (top, left), (bottom - top, right - left)
        row, col = layout.corner(chunk)
        # Where the chunk's first cell lies in the window.
        self.inset = row - top, col - left
        self.own = self.around(layout.size(chunk), (row, col))

    def around(self, shape: Extent, corner: Cell) -> tuple[slice, slice]:
        """Where a rectangle of the raster lies in the window."""
        top, left = corner[0] - self.corner[0], corner[1] - self.corner[1]
        return slice(top, top + shape[0]), slice(left, left + shape[1])

    @cached_property
    def patches(self) -> list[Patch]:
        spans = [
            axis.spans(*ends) for axis, ends in zip(self.layout.axes, self._bounds, strict=True)
        ]
        patches = (Patch(rows, cols) for rows, cols in product(*spans))
        return [patch for patch in patches if patch.place != self.own]

    @property
    def neighbours(self) -> set[Chunk]:
        return {patch.owner for patch in self.patches}

    def in_raster(self, cells: Indices) -> Indices:
        """The raster's own names for ``(n, 2)`` cells of the window."""
        named: Indices = (cells + self.corner) % np.array(self.layout.shape)
        return named

    def halo_cells(self) -> Indices:
        """The halo's cells in the window, in the order that all its flat arrays have."""
        parts = [_pairs(np.r_[rows.place], np.r_[cols.place]) for rows, cols in self.patches]
        return np.concatenate([np.empty((0, 2), np.int64), *parts])

    def halo_slots(self, depth: Extent) -> Iterator[tuple[Chunk, Indices, slice]]:
        """For each patch: its owner, its slots on the owner's border, and its slice of the halo."""
        start = 0
        for patch in self.patches:
            border = self.layout.border(patch.owner, depth)
            slots = border.slots(patch.rows.indices(), patch.cols.indices()).ravel()
            yield patch.owner, slots, slice(start, start + len(slots))
            start += len(slots)

    def gather(
        self, borders: Mapping[Chunk, NDArray[Any]], depth: Extent, missing: np.generic
    ) -> NDArray[Any]:
        """The halo's values, from borders of `depth`."""
        parts = [
            borders[owner][slots] if owner in borders else np.full(len(slots), missing)
            for owner, slots, _ in self.halo_slots(depth)
        ]
        return np.concatenate([np.empty(0, missing.dtype), *parts])

    def assemble(self, block: NDArray[Any], parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """The window's values, from the chunk's and those of each patch."""
        if not self.patches:
            return block
        values = np.empty(self.shape, block.dtype)
        values[self.own] = block
        for patch, part in zip(self.patches, parts, strict=True):
            values[patch.place] = part
        return values


class BorderSamples(NamedTuple):
    """A layer's samples on a deep border: the outer rows in full, and the outer columns in full."""

    border: Border
    rows: NDArray[Any]
    cols: NDArray[Any]

    @classmethod
    def of(cls, block: NDArray[Any], depth: Extent) -> BorderSamples:
        border = Border((block.shape[0], block.shape[1]), depth)
        rows, cols = (
            np.flatnonzero(border.is_outer(at, np.arange(border.shape[at]))) for at in (0, 1)
        )
        return cls(border, block.take(rows, 0), block.take(cols, 1))

    def part(self, patch: Patch) -> NDArray[Any]:
        """The samples of a patch that lies on the border."""
        rows, cols = patch.rows.indices(), patch.cols.indices()
        if self.border.is_outer(0, rows).all():
            values, rows = self.rows, self.border.rank(0, rows)
        else:
            values, cols = self.cols, self.border.rank(1, cols)
        return values[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1].copy()


def _pairs(rows: Indices, cols: Indices) -> Indices:
    """The cells of a rectangle, in row-major order."""
    cells = np.empty((len(rows), len(cols), 2), np.int64)
    cells[..., 0], cells[..., 1] = rows[:, None], cols
    return cells.reshape(-1, 2)
