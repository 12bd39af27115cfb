"""The second exchange of borders, which finds where the directions from every rim cell end.

With the final distances on its halo, a chunk knows its directions, and tells for each rim cell the
source or the halo cell that they lead to. The caller joins those links, however often they cross.

Only flats, where steps add nothing, need more. Directions there take the fewest steps to a way
down, so rim cells also tell their *depth*: how many steps that is. Depths fall to their final
values as distances do, and a chunk runs again only if one falls that has a say in its directions.
"""

from __future__ import annotations

import math
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from . import _tasks
from ._agenda import Agenda
from ._dask import Task, Work
from ._distances import Distances
from ._layout import Chunk, Floats, Indices
from ._query import Query

CHANGED = "the layers gave other values when they were read again; persist them, or write them out"


class Directions:
    """The links and the depths on the rims of the chunks that are reached."""

    def __init__(self, query: Query, distances: Distances) -> None:
        self._query, self._distances, self._agenda = query, distances, Agenda()
        self._ends: dict[Chunk, Indices] = {}
        self._depths: dict[Chunk, Floats] = {}
        # For each cell of a chunk's halo, the depth below which the chunk is due again. A chunk
        # that no flat enters has none.
        self._bars: dict[Chunk, Floats] = {}

    def exchange(self, stage: str) -> None:
        query = self._query
        for chunk in self._distances.visited:
            least = self._distances.rims[chunk].min(initial=math.inf)
            self._agenda.wake(chunk, float(least), math.inf)
        for chunk, pointed in query.runner.stream(self._take):
            self._hand_in(chunk, pointed)
            query.reporter.note(stage, chunk, len(self._agenda))

    def halo(self, chunk: Chunk) -> _tasks.Halo:
        query, distances = self._query, self._distances.halo(chunk)
        if chunk in self._ends and chunk not in self._bars:
            # Its depths have no say, so one number stands for all.
            return _tasks.Halo(distances, np.zeros(1))
        depths = query.window(chunk).gather(self._depths, query.reach, np.float64(np.inf))
        return _tasks.Halo(distances, depths)

    def labels(self) -> dict[Chunk, NDArray[np.int32]]:
        """The nearest source of each rim cell. It uses up the links."""
        query, chunks = self._query, list(self._ends)
        offsets = [0, *accumulate(len(self._ends[chunk]) for chunk in chunks)]
        places = {it: slice(a, b) for it, a, b in zip(chunks, offsets, offsets[1:], strict=False)}
        # As in `Pointed.ends`, but a link is to a place in this array.
        links = np.empty(offsets[-1], np.int64)
        for chunk in chunks:
            ends = self._ends[chunk]
            targets = [
                -2 - (places[owner].start + slots) if owner in places else np.full(len(slots), -1)
                for owner, slots, _ in query.window(chunk).halo_slots(query.reach)
            ]
            leaves = ends < -1
            if leaves.any():
                ends[leaves] = np.concatenate(targets)[-2 - ends[leaves]]
            links[places[chunk]] = ends
            self._ends[chunk] = ends[:0].copy()
        # Each pass at least doubles the length of every link.
        for _ in range(len(links).bit_length() + 1):
            chunks = [chunk for chunk in chunks if _shorten(links, links[places[chunk]])]
        if chunks:
            raise ValueError(CHANGED)
        return {chunk: links[place].astype(np.int32) for chunk, place in places.items()}

    def _take(self, most: int) -> list[Task]:
        tasks = []
        for chunk in self._agenda.take(most):
            job, halo = self._query.job(chunk, self._query.reach), self.halo(chunk)
            self._bars[chunk] = halo.depths
            tasks.append(Task(chunk, Work(_tasks.point, job.inputs, job, halo)))
        return tasks

    def _hand_in(self, chunk: Chunk, pointed: _tasks.Pointed) -> None:
        self._agenda.hand_in(chunk)
        self._ends[chunk] = pointed.ends
        # Most rims lie off the flats, and their zeros need no memory.
        is_flat = pointed.depths.any()
        zeros = np.broadcast_to(0.0, pointed.depths.shape)
        self._depths[chunk] = pointed.depths if is_flat else zeros
        if pointed.matters_below.any():
            self._bars[chunk] = np.minimum(self._bars[chunk], pointed.matters_below)
        else:
            del self._bars[chunk]
        for other in (self._query.window(chunk).neighbours | {chunk}) & self._bars.keys():
            distances, depths = self.halo(other)
            due = depths < self._bars[other]
            if due.any():
                self._agenda.wake(other, float(distances[due].min()), float(depths[due].min()))


def _shorten(links: Indices, part: Indices) -> bool:
    """Follows the links in `part` of `links` one further, and tells whether there were any."""
    is_link = part < -1
    part[is_link] = links[-2 - part[is_link]]
    return bool(is_link.any())
