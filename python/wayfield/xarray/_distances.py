"""The first exchange of borders, which finds the final distance of every cell on a rim.

A visit to a chunk takes every step that leaves one of its cells, so it gives distances for its rim
and its halo. Where it lowers a halo cell, that cell is *fresh*, and its own chunk is due for a
visit. Once no cell is fresh, no step lowers any. Floating-point addition is monotone, so these are
the very values of a search over the whole raster, in whatever order the visits ran.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from .._arguments import Cell
from . import _tasks
from ._agenda import Agenda
from ._dask import Task, Work
from ._layout import Chunk, Floats
from ._query import Query

# Wider than the slack that the engine gives a limit, so that the engine has the last word.
_SLACK = 1e-6


class Distances:
    """The distances on the rims of the chunks that are reached."""

    def __init__(self, query: Query) -> None:
        self._query, self._agenda = query, Agenda()
        self._fresh: dict[Chunk, NDArray[np.bool_]] = {}
        self.rims: dict[Chunk, Floats] = {}
        self.visited: set[Chunk] = set()
        # The distance, the number and the cell of the nearest goal.
        self.goal: tuple[float, int, Cell] | None = None

    def exchange(self) -> None:
        """Runs until all is quiet. A goal that is found becomes the query's limit."""
        query = self._query
        for chunk, least in query.sources.least.items():
            self._agenda.wake(chunk, least)
        for chunk, visited in query.runner.stream(self._take):
            self._hand_in(chunk, visited)
            query.reporter.note("distance", chunk, len(self._agenda))

    def halo(self, chunk: Chunk) -> Floats:
        return self._query.window(chunk).gather(self.rims, self._query.reach, np.float64(np.inf))

    def _take(self, most: int) -> list[Task]:
        limit = self._query.limit
        chunks = self._agenda.take(most, limit + abs(limit) * _SLACK)
        self._query.read_around(chunks)
        return [self._task(chunk) for chunk in chunks]

    def _task(self, chunk: Chunk) -> Task:
        """What older cells and the chunk's sources can give is on the rims already."""
        query, rim = self._query, self._rim(chunk)
        job = query.job(chunk, query.overlap, has_sources=chunk not in self.visited)
        slots = np.flatnonzero(self._fresh[chunk])
        self._fresh[chunk][:] = False
        goals = query.goals.shares.get(chunk) if query.goals else None
        inputs = (*job.inputs, *(goals.inputs if goals else ()))
        return Task(chunk, Work(_tasks.visit, inputs, job, slots, rim[slots], goals))

    def _hand_in(self, chunk: Chunk, visited: _tasks.Visited) -> None:
        query, rim, fresh = self._query, self.rims[chunk], self._fresh[chunk]
        self._agenda.hand_in(chunk)
        self.visited.add(chunk)
        # A cell that fell during the visit is no news if the visit got it as low.
        fresh &= rim < visited.rim
        np.minimum(rim, visited.rim, out=rim)
        if fresh.any():
            self._agenda.wake(chunk, float(rim[fresh].min()))

        for owner, slots, part in query.window(chunk).halo_slots(query.reach):
            offered = visited.halo[part]
            if np.isfinite(offered).any():
                theirs = self._rim(owner)
                falls = offered < theirs[slots]
                if falls.any():
                    theirs[slots[falls]] = offered[falls]
                    self._fresh[owner][slots[falls]] = True
                    self._agenda.wake(owner, float(offered[falls].min()))

        if visited.goal is not None and math.isfinite(visited.goal[0]):
            self.goal = min(visited.goal, self.goal or visited.goal)
            query.limit = self.goal[0]

    def _rim(self, chunk: Chunk) -> Floats:
        if chunk not in self.rims:
            size = self._query.layout.rim(chunk, self._query.reach).size
            self.rims[chunk], self._fresh[chunk] = np.full(size, np.inf), np.zeros(size, bool)
        return self.rims[chunk]
