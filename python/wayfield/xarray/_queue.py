"""The queue of chunks that have work to do."""

from __future__ import annotations

import heapq
import math
from typing import TypeAlias

from ._layout import Chunk

# A distance, and a depth in a flat.
Key: TypeAlias = tuple[float, float]


class ChunkQueue:
    """A priority queue of chunks, which never returns one that is still running."""

    def __init__(self) -> None:
        self._keys: dict[Chunk, Key] = {}
        # An entry is stale if its key is no longer its chunk's.
        self._heap: list[tuple[Key, Chunk]] = []
        self._running: set[Chunk] = set()

    def __len__(self) -> int:
        return len(self._keys) + len(self._running)

    def push(self, chunk: Chunk, distance: float, depth: float = 0.0) -> None:
        """Queues a chunk, unless it is running. The caller checks that one when it finishes."""
        key = distance, depth
        if chunk not in self._running and (chunk not in self._keys or key < self._keys[chunk]):
            self._keys[chunk] = key
            heapq.heappush(self._heap, (key, chunk))

    def take(self, most: int, horizon: float = math.inf) -> list[Chunk]:
        """The lowest chunks whose distance is within `horizon`."""
        taken: list[Chunk] = []
        while self._heap and len(taken) < most and self._heap[0][0][0] <= horizon:
            key, chunk = heapq.heappop(self._heap)
            if self._keys.get(chunk) == key:
                del self._keys[chunk]
                self._running.add(chunk)
                taken.append(chunk)
        return taken

    def finish(self, chunk: Chunk) -> None:
        self._running.remove(chunk)
