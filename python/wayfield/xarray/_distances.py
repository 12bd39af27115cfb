"""The first exchange of borders, which finds the final distance of every cell on a border.

A visit to a chunk takes every step that leaves one of its cells, so it gives distances for its
border and its halo. Where it lowers a halo cell, that cell is *improved*, and its own chunk is due
for a visit. Once no cell is improved, no step lowers any. Floating-point addition is monotone, so
these are the very values of a search over the whole raster, in whatever order the visits ran.

At any angle, a distance comes from two neighbours at once, which may lie in different chunks. So a
visit starts from all that is known on its border and its halo, and a chunk is also due when its
halo has fallen below what its last visit left there.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from .._arguments import Cell
from . import _tasks
from ._dask import BlockCall, Task
from ._layout import Chunk, Floats
from ._lines import find_line_starts
from ._query import ChunkedQuery
from ._queue import ChunkQueue

# Wider than the slack that the engine gives a limit, so that the engine decides at the limit.
_SLACK = 1e-6


class Distances:
    """The distances on the borders of the chunks that are reached."""

    def __init__(self, query: ChunkedQuery) -> None:
        self._query, self._queue = query, ChunkQueue()
        self._improved: dict[Chunk, NDArray[np.bool_]] = {}
        # At any angle, the distances that each chunk's last visit had on its halo.
        self._last_halos: dict[Chunk, Floats] = {}
        self._overshoot = 0.0
        self.borders: dict[Chunk, Floats] = {}
        self.visited: set[Chunk] = set()
        self.reached_any = False
        # The distance, the number and the cell of the nearest goal.
        self.goal: tuple[float, int, Cell] | None = None

    def exchange(self) -> None:
        """Visits chunks until none is due. A goal that is found becomes the query's limit."""
        query = self._query
        if query.has_lines:
            query.line_starts = find_line_starts(query)
        for chunk, (_, distances) in query.line_starts.items():
            self._queue.push(chunk, float(distances.min()))
        for chunk, least in query.sources.least.items():
            self._queue.push(chunk, least)
        for chunk, visited in query.runner.stream(self._take):
            self._merge_result(chunk, visited)
            query.reporter.task_done("distance", chunk, len(self._queue))

    def halo(self, chunk: Chunk) -> Floats:
        return self._query.window(chunk).gather(self.borders, self._query.reach, np.float64(np.inf))

    def _take(self, most: int) -> list[Task]:
        limit = self._query.limit
        chunks = self._queue.take(most, limit + abs(limit) * _SLACK + self._overshoot)
        self._query.read_around(chunks)
        return [self._task(chunk) for chunk in chunks]

    def _task(self, chunk: Chunk) -> Task:
        """A visit. With whole steps it starts from improved cells alone: the rest have spread."""
        query, known = self._query, self._border(chunk)
        has_sources = query.has_lines or chunk not in self.visited
        job = query.job(chunk, query.overlap, has_sources=has_sources)
        slots = np.flatnonzero(self._improved[chunk])
        if query.has_lines:
            self._last_halos[chunk] = self.halo(chunk)
            known = np.concatenate([known, self._last_halos[chunk]])
            slots = np.flatnonzero(np.isfinite(known))
        self._improved[chunk][:] = False
        goals = query.goals.by_chunk.get(chunk) if query.goals else None
        inputs = (*job.inputs, *(goals.inputs if goals else ()))
        return Task(chunk, BlockCall(_tasks.visit, inputs, job, slots, known[slots], goals))

    def _merge_result(self, chunk: Chunk, visited: _tasks.VisitResult) -> None:
        query, border, improved = self._query, self.borders[chunk], self._improved[chunk]
        self._queue.finish(chunk)
        self.visited.add(chunk)
        self.reached_any |= visited.reached_any
        # A cell that was lowered during the visit needs no other if this one got it as low.
        improved &= border < visited.border
        np.minimum(border, visited.border, out=border)
        if improved.any():
            self._queue.push(chunk, float(border[improved].min()))

        for owner, slots, part in query.window(chunk).halo_slots(query.reach):
            offered = visited.halo[part]
            if np.isfinite(offered).any():
                theirs = self._border(owner)
                falls = offered < theirs[slots]
                if falls.any():
                    theirs[slots[falls]] = offered[falls]
                    self._improved[owner][slots[falls]] = True
                    self._queue.push(owner, float(offered[falls].min()))

        self._overshoot = max(self._overshoot, visited.overshoot)
        if query.has_lines:
            self._last_halos[chunk] = np.minimum(self._last_halos[chunk], visited.halo)
            for other in (query.window(chunk).neighbours | {chunk}) & self._last_halos.keys():
                halo = self.halo(other)
                if (falls := halo < self._last_halos[other]).any():
                    self._queue.push(other, float(halo[falls].min()))

        if visited.goal is not None and math.isfinite(visited.goal[0]):
            self.goal = min(visited.goal, self.goal or visited.goal)
            query.limit = self.goal[0]

    def _border(self, chunk: Chunk) -> Floats:
        if chunk not in self.borders:
            size = self._query.layout.border(chunk, self._query.reach).size
            self.borders[chunk], self._improved[chunk] = np.full(size, np.inf), np.zeros(size, bool)
        return self.borders[chunk]
