"""The queue of chunks that have work to do."""

from __future__ import annotations

import heapq
import math
from typing import TypeAlias

from ._layout import Chunk

# A distance, and a depth in a flat.
Key: TypeAlias = tuple[float, float]


class Agenda:
    """Gives out the chunks with the lowest keys, but never one that is out already."""

    def __init__(self) -> None:
        self._keys: dict[Chunk, Key] = {}
        # An entry is stale if its key is no longer its chunk's.
        self._heap: list[tuple[Key, Chunk]] = []
        self._out: set[Chunk] = set()

    def __len__(self) -> int:
        return len(self._keys) + len(self._out)

    def wake(self, chunk: Chunk, distance: float, depth: float = 0.0) -> None:
        """Queues a chunk. One that is out is passed over: look at it again when it is handed in."""
        key = distance, depth
        if chunk not in self._out and (chunk not in self._keys or key < self._keys[chunk]):
            self._keys[chunk] = key
            heapq.heappush(self._heap, (key, chunk))

    def take(self, most: int, horizon: float = math.inf) -> list[Chunk]:
        """The lowest chunks whose distance is within `horizon`."""
        taken: list[Chunk] = []
        while self._heap and len(taken) < most and self._heap[0][0][0] <= horizon:
            key, chunk = heapq.heappop(self._heap)
            if self._keys.get(chunk) == key:
                del self._keys[chunk]
                self._out.add(chunk)
                taken.append(chunk)
        return taken

    def hand_in(self, chunk: Chunk) -> None:
        self._out.remove(chunk)
