"""The straight lines that an any-angle field starts from, around each source that stands alone.

A source's lines depend on the layers and the other sources for some way around it, which may lie in
other chunks. They are worked out once, and each chunk is then given those that end in it.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby

import numpy as np

from .._native import LINE_REACH
from . import _tasks
from ._dask import BlockCall, Task
from ._layout import BorderSamples, Chunk, Floats, Indices, Window
from ._query import ChunkedQuery
from ._sources import NO_SOURCES


def find_line_starts(query: ChunkedQuery) -> dict[Chunk, tuple[Indices, Floats]]:
    """The cells that lines end at, counted from their chunk's corner, and their distances."""
    layout, depth = query.layout, query.layout.depth(LINE_REACH, LINE_REACH)
    wide, waiting = query.with_margin(depth), len(query.sources.by_chunk)
    borders: dict[Chunk, dict[str, BorderSamples]] = {}
    found: dict[Chunk, list[tuple[Indices, Floats]]] = defaultdict(list)
    # These borders are deep, so they are kept only for one row of chunks at a time.
    for _, row in groupby(sorted(query.sources.by_chunk), key=lambda chunk: chunk[0]):
        chunks = list(row)
        needed = {it for chunk in chunks for it in Window(layout, chunk, wide).neighbours}
        borders = {it: borders[it] for it in needed & borders.keys()}
        borders.update(query.runner.each([_read(query, it) for it in needed - borders.keys()]))
        tasks = []
        for chunk in chunks:
            job = query.job(chunk, depth, borders=borders)
            marks = [borders[it.owner][_tasks.MARKS].part(it) for it in job.window().patches]
            tasks.append(Task(chunk, BlockCall(_tasks.line_starts, job.inputs, job, marks)))
        for chunk, (cells, distances) in query.runner.each(tasks):
            owners = layout.owners(cells)
            for top, left in np.unique(owners, axis=0).tolist():
                is_own, corner = (owners == (top, left)).all(axis=1), layout.corner((top, left))
                found[top, left].append(((cells[is_own] - corner), distances[is_own]))
            waiting -= 1
            query.reporter.task_done("lines", chunk, waiting)
    return {
        chunk: (np.concatenate([it[0] for it in parts]), np.concatenate([it[1] for it in parts]))
        for chunk, parts in found.items()
    }


def _read(query: ChunkedQuery, chunk: Chunk) -> Task:
    """The task that reads a chunk's layers and sources, as deep as others' lines need them."""
    depth = query.with_margin(query.layout.depth(LINE_REACH, LINE_REACH))
    encodings, sources = query.raster.encodings, query.sources.by_chunk.get(chunk, NO_SOURCES)
    arguments = query.layout, chunk, depth, encodings, sources
    return Task(chunk, BlockCall(_tasks.read_with_marks, [*encodings, *sources.inputs], *arguments))
