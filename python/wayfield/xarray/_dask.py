"""Handing tasks to Dask: to a distributed client as threads become free, or else in rounds."""

from __future__ import annotations

import sys
import time
import uuid
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from importlib import import_module
from queue import SimpleQueue
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from ._layout import Chunk, Layout

# Most of Dask has no annotations, so it is imported only here, as Any.
dask: Any = import_module("dask")
arrays: Any = import_module("dask.array")
_spec: Any = import_module("dask.task_spec")
Array: TypeAlias = Any
Graph: TypeAlias = dict[Hashable, Any]

T = TypeVar("T")

# Tasks for each thread in one graph, where none waits for another. More would only hide progress.
_BATCH = 16
# Seconds between two counts of a cluster's threads, which may come and go.
_RECOUNT = 2.0


class BlockCall(Generic[T]):
    """A call that takes one chunk's blocks of some arrays, by name."""

    def __init__(self, call: Callable[..., T], inputs: Sequence[str], *arguments: Any) -> None:
        self._call, self.inputs, self._arguments = call, inputs, arguments

    def __call__(self, *blocks: Any) -> T:
        return self._call(dict(zip(self.inputs, blocks, strict=True)), *self._arguments)

    def node(self, key: Hashable, blocks: Sequence[Hashable]) -> Any:
        """The call as a node of a Dask graph, given the keys of its blocks."""
        return _spec.Task(key, self, *map(_spec.TaskRef, blocks))


class Task(NamedTuple):
    chunk: Chunk
    work: BlockCall[Any]


class Runner:
    """Runs work on blocks of `inputs`, on whichever scheduler Dask would use."""

    def __init__(self, inputs: Mapping[str, Array], is_lazy: bool) -> None:
        self._inputs = inputs
        # Optimised and spelled out once, so that a task's graph takes no longer than its size.
        self._keys: dict[str, list[list[Hashable]]] = {}
        self._graph: Graph = {}
        for name, array in inputs.items():
            blocks = array.to_delayed()
            self._keys[name] = [[block.key for block in row] for row in blocks]
            self._graph.update(blocks[0, 0].dask)
        self._get = dask.get
        if is_lazy:
            self._get = dask.base.get_scheduler(collections=list(inputs.values()))
        owner = getattr(self._get, "__self__", None)
        distributed = sys.modules.get("distributed")
        self._client: Any = owner if distributed and isinstance(owner, distributed.Client) else None
        self._counted = (-_RECOUNT, 1)

    def each(self, tasks: Sequence[Task]) -> Iterator[tuple[Chunk, Any]]:
        """The results of tasks that do not wait for each other."""
        size = _BATCH * self._threads()
        for first in range(0, len(tasks), size):
            batch = tasks[first : first + size]
            results = self._get(*self._graph_of(batch))
            yield from zip((task.chunk for task in batch), results, strict=True)

    def stream(self, take: Callable[[int], list[Task]]) -> Iterator[tuple[Chunk, Any]]:
        """The results of the tasks that ``take(most)`` gives, until it has none and none runs."""
        if self._client is None:
            while tasks := take(self._threads()):
                yield from self.each(tasks)
            return
        running: dict[Any, Chunk] = {}
        finished: SimpleQueue[Any] = SimpleQueue()
        try:
            while True:
                for task in take(self._threads() - len(running)):
                    (future,) = self._get(*self._graph_of([task]), sync=False)
                    running[future] = task.chunk
                    future.add_done_callback(finished.put)
                if not running:
                    return
                futures = [finished.get()]
                futures += [finished.get() for _ in range(finished.qsize())]
                for future, result in zip(futures, self._client.gather(futures), strict=True):
                    yield running.pop(future), result
                    future.release()
        finally:
            for future in running:
                future.release()

    def lazy(self, label: str, layout: Layout, tasks: Sequence[Task], meta: Any) -> Array:
        """The array whose blocks the tasks give."""
        name = _unique_name(label)
        layer = {}
        for chunk, work in tasks:
            blocks = [(self._inputs[it].name, *chunk) for it in work.inputs]
            layer[(name, *chunk)] = work.node((name, *chunk), blocks)
        used = {it for task in tasks for it in task.work.inputs}
        graph = dask.highlevelgraph.HighLevelGraph.from_collections(
            name, layer, dependencies=[self._inputs[it] for it in sorted(used)]
        )
        sizes = [
            [b - a for a, b in zip(it.edges, it.edges[1:], strict=False)] for it in layout.axes
        ]
        return arrays.Array(graph, name, tuple(map(tuple, sizes)), meta=meta)

    def _threads(self) -> int:
        if self._client is None:
            if self._get is dask.get:
                return 1
            pool = getattr(dask.config.get("pool", None), "_max_workers", None)
            return int(pool or dask.config.get("num_workers", None) or dask.system.CPU_COUNT)
        if time.monotonic() - self._counted[0] >= _RECOUNT:
            self._counted = time.monotonic(), max(1, sum(self._client.nthreads().values()))
        return self._counted[1]

    def _graph_of(self, tasks: Sequence[Task]) -> tuple[Graph, list[Hashable]]:
        graph: Graph = {}
        name = _unique_name("wayfield-chunk")
        for (row, col), work in tasks:
            needed = [self._keys[it][row][col] for it in work.inputs]
            graph[name, row, col] = work.node((name, row, col), needed)
            while needed:
                key = needed.pop()
                if key not in graph and key in self._graph:
                    graph[key] = self._graph[key]
                    needed.extend(dask.core.get_dependencies(self._graph, key))
        return graph, [(name, *task.chunk) for task in tasks]


def _unique_name(label: str) -> str:
    return f"{label}-{uuid.uuid4().hex}"
