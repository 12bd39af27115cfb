"""The second exchange of borders, which finds where the directions from every border cell end.

With the final distances on its halo, a chunk knows its directions, and tells for each border cell
the source or the halo cell that they lead to. The caller joins those links, however often they
cross.

Only flats, where steps add nothing, need more. Directions there take the fewest steps to a way
down, so border cells also tell their *depth*: how many steps that is. Depths fall to their final
values as distances do, and a chunk runs again only if one falls that could change its directions.
"""

from __future__ import annotations

import math
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from . import _tasks
from ._dask import BlockCall, Task
from ._distances import Distances
from ._layout import Chunk, Floats, Indices
from ._query import ChunkedQuery
from ._queue import ChunkQueue

CHANGED = "the layers gave other values when they were read again; persist them, or write them out"


class Directions:
    """The links and the depths on the borders of the chunks that are reached."""

    def __init__(self, query: ChunkedQuery, distances: Distances) -> None:
        self._query, self._distances, self._queue = query, distances, ChunkQueue()
        self._ends: dict[Chunk, Indices] = {}
        self._depths: dict[Chunk, Floats] = {}
        # For each cell of a chunk's halo, the depth below which the chunk is due again. A chunk
        # that no flat enters has none.
        self._thresholds: dict[Chunk, Floats] = {}

    def exchange(self, stage: str) -> None:
        query = self._query
        for chunk in self._distances.visited:
            least = self._distances.borders[chunk].min(initial=math.inf)
            self._queue.push(chunk, float(least), math.inf)
        for chunk, links in query.runner.stream(self._take):
            self._merge_result(chunk, links)
            query.reporter.task_done(stage, chunk, len(self._queue))

    def halo(self, chunk: Chunk) -> _tasks.Halo:
        query, distances = self._query, self._distances.halo(chunk)
        if chunk in self._ends and chunk not in self._thresholds:
            # No depth can change its directions, so one number stands for all.
            return _tasks.Halo(distances, np.zeros(1))
        depths = query.window(chunk).gather(self._depths, query.reach, np.float64(np.inf))
        return _tasks.Halo(distances, depths)

    def labels(self) -> dict[Chunk, NDArray[np.int32]]:
        """The nearest source of each border cell. It uses up the links."""
        query, chunks = self._query, list(self._ends)
        offsets = [0, *accumulate(len(self._ends[chunk]) for chunk in chunks)]
        places = {it: slice(a, b) for it, a, b in zip(chunks, offsets, offsets[1:], strict=False)}
        # As in `BorderLinks.ends`, but a link is to a place in this array.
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
        for chunk in self._queue.take(most):
            job, halo = self._query.job(chunk, self._query.reach), self.halo(chunk)
            self._thresholds[chunk] = halo.depths
            tasks.append(Task(chunk, BlockCall(_tasks.link_border, job.inputs, job, halo)))
        return tasks

    def _merge_result(self, chunk: Chunk, links: _tasks.BorderLinks) -> None:
        self._queue.finish(chunk)
        self._ends[chunk] = links.ends
        # Most borders lie off the flats, and their zeros need no memory.
        is_flat = links.depths.any()
        zeros = np.broadcast_to(0.0, links.depths.shape)
        self._depths[chunk] = links.depths if is_flat else zeros
        if links.matters_below.any():
            self._thresholds[chunk] = np.minimum(self._thresholds[chunk], links.matters_below)
        else:
            del self._thresholds[chunk]
        for other in (self._query.window(chunk).neighbours | {chunk}) & self._thresholds.keys():
            distances, depths = self.halo(other)
            due = depths < self._thresholds[other]
            if due.any():
                self._queue.push(other, float(distances[due].min()), float(depths[due].min()))


def _shorten(links: Indices, part: Indices) -> bool:
    """Follows the links in `part` of `links` one further, and tells whether there were any."""
    is_link = part < -1
    part[is_link] = links[-2 - part[is_link]]
    return bool(is_link.any())
