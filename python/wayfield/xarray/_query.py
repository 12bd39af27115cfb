"""What the stages of one query share, and the jobs that they make of it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _tasks
from ._dask import Runner, Task, Work
from ._layout import Chunk, Extent, Window
from ._progress import Reporter
from ._raster import Raster
from ._sources import NO_SOURCES, Sources


class Query:
    """A raster with its sources, and the rims of the layers that have been read."""

    def __init__(
        self,
        raster: Raster,
        sources: Sources,
        reporter: Reporter,
        *,
        goals: Sources | None = None,
        to: bool = False,
        limit: float = math.inf,
    ) -> None:
        self.raster, self.layout, self.reach = raster, raster.layout, raster.reach
        self.sources, self.goals, self.reporter = sources, goals, reporter
        self.to, self.limit = to, limit
        inputs = raster.layers | sources.inputs | (goals.inputs if goals else {})
        self.runner = Runner(inputs, raster.is_lazy)
        self._depth = self._with_margin(self.reach)
        self._rims: dict[str, dict[Chunk, NDArray[Any]]] = {name: {} for name in raster.layers}
        self._read: set[Chunk] = set()
        for places in filter(None, (sources, goals)):
            places.share_out(self.runner, reporter)

    def window(self, chunk: Chunk) -> Window:
        """A chunk with the cells that its steps lead to."""
        return Window(self.layout, chunk, self.reach)

    def read(self, chunks: Iterable[Chunk]) -> None:
        """Checks the layers in some chunks and keeps their rims, unless that has been done."""
        encodings = self.raster.encodings
        tasks = [
            Task(it, Work(_tasks.read_rims, [*encodings], self.layout, it, self._depth, encodings))
            for it in sorted(set(chunks) - self._read)
        ]
        for done, (chunk, rims) in enumerate(self.runner.each(tasks), 1):
            self._read.add(chunk)
            for name, rim in rims.items():
                self._rims[name][chunk] = rim
            self.reporter.note("layers", chunk, len(tasks) - done)

    def read_around(self, chunks: Iterable[Chunk]) -> None:
        """Reads what the jobs of some chunks need."""
        if len(self._read) < self.layout.count:
            windows = (Window(self.layout, chunk, self._depth) for chunk in chunks)
            self.read(neighbour for window in windows for neighbour in window.neighbours)

    def job(self, chunk: Chunk, *, has_halo: bool = True, has_sources: bool = True) -> _tasks.Job:
        raster, depth = self.raster, self.reach if has_halo else (0, 0)
        wide = Window(self.layout, chunk, self._with_margin(depth))
        halos = {
            name: wide.gather(rims, self._depth, raster.layers[name].dtype.type(0))
            for name, rims in self._rims.items()
        }
        # A window is unrolled across a seam, except along an axis that is not cut.
        axes = zip("xy", self.layout.axes[::-1], strict=True)
        wrap = "".join(name for name, axis in axes if axis.wraps and axis.count == 1)
        rules = raster.rules | {"wrap": wrap or None}
        if raster.by_row is not None:
            rows = np.arange(wide.shape[0]) + wide.corner[0]
            rules["spacing"] = raster.by_row[rows % len(raster.by_row)]
        return _tasks.Job(
            layout=self.layout,
            chunk=chunk,
            depth=depth,
            margin=raster.margin,
            halos=halos,
            encodings=raster.encodings,
            rules=rules,
            sources=self.sources.shares.get(chunk, NO_SOURCES) if has_sources else NO_SOURCES,
            to=self.to,
            limit=self.limit,
            # Where there are chunks, Dask has the threads. Otherwise the engine takes every core.
            threads=int(self.layout.count > 1),
        )

    def _with_margin(self, depth: Extent) -> Extent:
        return depth[0] + self.raster.margin[0], depth[1] + self.raster.margin[1]
