"""What the stages of one query share, and the jobs that they make of it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _movement, _native
from .._buffers import GRID_BUFFERS
from .._grid import Grid
from . import _tasks
from ._dask import BlockCall, Runner, Task, dask
from ._layout import BorderSamples, Chunk, Extent, Floats, Indices, Window
from ._progress import Reporter
from ._raster import Raster
from ._sources import NO_SOURCES, Sources

# A route that weaves along a border costs a visit for each crossing, unless the visit can see a
# little way into the next chunk. On friction in chunks of 2048², an overlap of 1 cell took 3.8
# visits to a chunk, 8 took 2.6 and 32 took 1.8.
_CELLS_PER_OVERLAP = 64
_OVERLAP_MEMORY = "256 MiB"


class ChunkedQuery:
    """A raster with its sources, and the borders of the layers that have been read."""

    def __init__(
        self,
        raster: Raster,
        sources: Sources,
        reporter: Reporter,
        *,
        goals: Sources | None = None,
        to: bool = False,
        limit: float = math.inf,
        dtype: DTypeLike = np.float64,
    ) -> None:
        self.raster, self.layout, self.reach = raster, raster.layout, raster.reach
        self.sources, self.goals, self.reporter = sources, goals, reporter
        self.to, self.limit, self.dtype = to, limit, np.dtype(dtype)
        inputs = raster.layers | sources.inputs | (goals.inputs if goals else {})
        self.runner = Runner(inputs, raster.is_lazy)
        self._check_factors()
        self.overlap = _overlap(raster)
        self._depth = self.with_margin(self.overlap)
        self._border_samples: dict[Chunk, dict[str, BorderSamples]] = {}
        # Whether the moves are at any angle and cross chunks. The chunks then need line starts.
        self.has_lines = raster.rules["moves"] == "any" and self.layout.count > 1
        self.line_starts: dict[Chunk, tuple[Indices, Floats]] = {}
        for places in filter(None, (sources, goals)):
            places.assign_to_chunks(self.runner, reporter)
        self._least_start = min(sources.least.values(), default=0.0)

    def _check_factors(self) -> None:
        """Judges each step's layer of integers as a whole. It stops at the first other value."""
        for name, encoding in self.raster.encodings.items():
            if _movement.may_be_mask(name, self.raster.layers[name].dtype, encoding):
                call = BlockCall(_tasks.telling_values, [name], name, encoding)
                found = self.runner.each([Task(chunk, call) for chunk in self.layout.chunks()])
                _native.check_integer_layer(name, (values for _, values in found))

    def window(self, chunk: Chunk) -> Window:
        """A chunk with the cells that its steps lead to."""
        return Window(self.layout, chunk, self.reach)

    def read(self, chunks: Iterable[Chunk]) -> None:
        """Checks the layers in some chunks and keeps their borders, unless that has been done."""
        encodings = self.raster.encodings
        tasks = [
            Task(
                it,
                BlockCall(
                    _tasks.read_borders, [*encodings], self.layout, it, self._depth, encodings
                ),
            )
            for it in sorted(set(chunks) - self._border_samples.keys())
        ]
        for done, (chunk, samples) in enumerate(self.runner.each(tasks), 1):
            self._border_samples[chunk] = samples
            self.reporter.task_done("layers", chunk, len(tasks) - done)

    def read_around(self, chunks: Iterable[Chunk]) -> None:
        """Reads what the jobs of some chunks need."""
        if len(self._border_samples) < self.layout.count:
            windows = (Window(self.layout, chunk, self._depth) for chunk in chunks)
            self.read(neighbour for window in windows for neighbour in window.neighbours)

    def job(
        self,
        chunk: Chunk,
        depth: Extent,
        *,
        has_sources: bool = True,
        borders: dict[Chunk, dict[str, BorderSamples]] | None = None,
    ) -> _tasks.ChunkJob:
        """A chunk's job with a halo of `depth`. Beyond the overlap, it needs deeper `borders`."""
        borders = borders or self._border_samples
        raster, wide = self.raster, Window(self.layout, chunk, self.with_margin(depth))
        patches = {
            name: [borders[patch.owner][name].part(patch) for patch in wide.patches]
            for name in raster.layers
        }
        # A window is unrolled across a seam, except along an axis that is not cut.
        axes = zip("xy", self.layout.axes[::-1], strict=True)
        wrap = "".join(name for name, axis in axes if axis.wraps and axis.count == 1)
        rules: dict[str, Any] = raster.rules | {"wrap": wrap or None}
        if "footprint" in rules:
            # Across a seam, a block that is longer than the raster covers no further cell.
            sizes = zip(rules["footprint"], self.layout.shape, strict=True)
            rules["footprint"] = tuple(min(block, size + 1) for block, size in sizes)
        if raster.by_row is not None:
            rows = np.arange(wide.shape[0]) + wide.corner[0]
            rules["spacing"] = raster.by_row[rows % len(raster.by_row)]
        cells, distances = self.line_starts.get(chunk, (NO_SOURCES.cells, NO_SOURCES.starts))
        return _tasks.ChunkJob(
            layout=self.layout,
            chunk=chunk,
            depth=depth,
            reach=self.reach,
            margin=raster.margin,
            patches=patches,
            encodings=raster.encodings,
            uniform=raster.uniform,
            rules=rules,
            sources=self.sources.by_chunk.get(chunk, NO_SOURCES) if has_sources else NO_SOURCES,
            lines=_tasks.LineStarts(cells, distances, self._least_start)
            if self.has_lines
            else None,
            to=self.to,
            limit=self.limit,
            dtype=self.dtype,
            # Where there are chunks, Dask has the threads. Otherwise the engine takes every core.
            threads=int(self.layout.count > 1),
        )

    def with_margin(self, depth: Extent) -> Extent:
        """How deep the layers are needed for a halo of `depth`."""
        return depth[0] + self.raster.margin[0], depth[1] + self.raster.margin[1]


def as_float_type(dtype: DTypeLike | None, raster: Raster) -> np.dtype[Any]:
    """The argument `dtype`, if the raster's rules can be solved in it."""
    known = GRID_BUFFERS.as_dtype(dtype)
    if known.kind != "f":
        raise ValueError(f"dtype must be np.float64 or np.float32 on xarray rasters, not {known}")
    if known != np.float64 and raster.rules["moves"] == "any":
        # The engine words the refusal, before any chunk is read.
        Grid([[1]], moves="any").field_from((0, 0), dtype=known)
    return known


def _overlap(raster: Raster) -> Extent:
    """How far a visit sees beyond its chunk: no further than the caller has memory for."""
    layout = raster.layout
    budget = dask.utils.parse_bytes(dask.config.get("wayfield.overlap-memory", _OVERLAP_MEMORY))
    cuts = layout.depth(layout.axes[0].count, layout.axes[1].count)
    border_cells = 2 * (cuts[0] * layout.shape[1] + cuts[1] * layout.shape[0])
    most = budget // max(1, border_cells * sum(it.dtype.itemsize for it in raster.layers.values()))
    depths = []
    for axis, reach, margin in zip(layout.axes, raster.reach, raster.margin, strict=True):
        sizes = np.diff(axis.edges)
        # Only neighbours are read, but a window may run over a thin chunk at the raster's edge.
        room = int((sizes if axis.wraps else sizes[1:-1]).min(initial=sizes.max())) - margin
        depths.append(max(reach, min(int(sizes.max()) // _CELLS_PER_OVERLAP, most, room)))
    return layout.depth(*depths)
