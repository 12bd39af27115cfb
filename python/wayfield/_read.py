"""Grids from files."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from . import _native, _notes
from ._arguments import PathLike, as_count, as_path
from ._grid import Grid


def read(
    map: PathLike | None = None,
    *,
    cost: PathLike | None = None,
    height: PathLike | None = None,
    walls: str | float | Iterable[float] | None = None,
    legend: Mapping[Any, float | Literal["wall"]] | PathLike | None = None,
    nodata: float | None = None,
    band: int | None = None,
    z_scale: float | None = None,
    unknown: Literal["blocked", "open"] = "blocked",
    max_cells: int | None = None,
    threads: int | None = None,
    **rules: Any,
) -> Grid:
    """Reads a grid from files, as the command does, with their coordinates and default rules.

    What the command would print as a note comes as a `UserWarning`.

    Args:
        map: What is open: a text map, a Moving AI .map, a ROS .yaml, an image or a boolean .npy.
        cost: Costs, in GeoTIFF, .asc, .npy, CSV, a grey image or text.
        height: Heights, likewise.
        walls: The blocked characters or numbers of `map`, or else of `cost`.
        legend: The cost of each character or class of `cost`, or else of `map`; ``"wall"`` or inf
            blocks it. It may be a CSV file with the columns value and either cost or speed_kmh.
        nodata: A value that marks missing cells, besides any that a file declares.
        band: The band of a GeoTIFF, from 1.
        z_scale: What heights are multiplied by.
        unknown: What the unknown cells of a ROS map are.
        max_cells: The most cells that a file's header may claim; 2**32 by default.
        threads: The most threads that decode and encode files; all cores by default.
        rules: Any rule that `Grid` takes, in place of the files' default.

    >>> _ = Path("marsh.txt").write_text("S~E\\n...\\n")
    >>> wayfield.read("marsh.txt", legend={"~": 2}).route("S", "E").cost
    3.0
    """
    if unknown not in ("blocked", "open"):
        raise ValueError(f"unknown must be one of blocked, open, not {unknown!r}")
    paths = {"map": map, "cost": cost, "height": height}
    counts = {"band": band, "max_cells": max_cells, "threads": threads}
    files = {
        **{name: as_path(name, path) for name, path in paths.items() if path is not None},
        **{name: as_count(name, count) for name, count in counts.items() if count is not None},
        "walls": None if walls is None else _walls(walls),
        "legend": None if legend is None else _legend(legend),
        "nodata": nodata,
        "z_scale": z_scale,
        "unknown_open": unknown == "open",
    }
    native, notes = _native.read(files, rules)
    _notes.warn(notes)
    return Grid._of(native)


def _walls(walls: str | float | Iterable[float]) -> str:
    """Walls as the command takes them: characters side by side, or numbers with commas."""
    values = list(walls) if isinstance(walls, Iterable) else [walls]
    separator = "" if all(isinstance(value, str) for value in values) else ","
    return separator.join(str(value) for value in values)


def _legend(legend: Mapping[Any, float | Literal["wall"]] | PathLike) -> str:
    if isinstance(legend, (str, os.PathLike)):
        return os.fspath(legend)
    if not isinstance(legend, Mapping) or not legend:
        raise ValueError(f"legend must be a dict of costs or a CSV file's path, not {legend!r}")
    return ",".join(f"{key}={'wall' if cost == math.inf else cost}" for key, cost in legend.items())
