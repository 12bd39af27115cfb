"""Telling the caller how far the work has come."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

# Seconds before the first line, and between two.
_PAUSE = 0.5


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a stage has come. A `progress` function gets one after each task.

    Attributes:
        stage: "sources", "lines", "layers", "distance", "nearest" or "route".
        chunks: How many chunks the raster has.
        reached: How many of them the stage has worked on.
        tasks: How many tasks of the stage have ended. A chunk may take several.
        waiting: How many chunks are known to need another.
    """

    stage: str
    chunks: int
    reached: int
    tasks: int
    waiting: int

    def __str__(self) -> str:
        return (
            f"{self.stage}: {self.reached} of {self.chunks} chunks, "
            f"{self.tasks} tasks done, {self.waiting} waiting"
        )


ProgressLike: TypeAlias = Callable[[Progress], object] | bool | None


class Reporter:
    """Counts tasks, and passes that on to a function or to one line of standard error."""

    def __init__(self, progress: ProgressLike, chunks: int) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
            self._due = time.monotonic() + _PAUSE
        elif isinstance(progress, bool) or callable(progress):
            self._due = 0.0
        else:
            raise ValueError(f"progress must be True, False or a function, not {progress!r}")
        self._tell = self._draw if progress is True else progress
        self._chunks = chunks
        self._stages: dict[str, tuple[set[object], int]] = {}
        self._last: Progress | None = None
        self._width = 0

    def task_done(self, stage: str, chunk: object, waiting: int) -> None:
        reached, tasks = self._stages.get(stage, (set(), 0))
        reached.add(chunk)
        self._stages[stage] = reached, tasks + 1
        self._last = Progress(
            stage=stage, chunks=self._chunks, reached=len(reached), tasks=tasks + 1, waiting=waiting
        )
        if self._tell:
            self._tell(self._last)

    def __enter__(self) -> Reporter:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(f"\r{self._last!s:{self._width}}", file=sys.stderr, flush=True)

    def _draw(self, progress: Progress) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _PAUSE
            self._width = max(self._width, len(str(progress)))
            print(f"\r{progress!s:{self._width}}", end="", file=sys.stderr, flush=True)
