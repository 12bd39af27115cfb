"""Links as users give them, and as the native module takes them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import timedelta
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from . import _amounts, _native, _notes, _tables
from ._arguments import Cell
from ._inputs import Inputs, is_plain_frame, is_vector
from ._places import PlacesLike, as_one_point

_Cost: TypeAlias = float | str | timedelta
LinksLike: TypeAlias = Iterable[
    tuple[PlacesLike, PlacesLike, _Cost] | tuple[PlacesLike, PlacesLike, _Cost, float | str]
]
_BY_COORDINATES = re.compile(r"\s*(xy|lonlat)\s*:", re.IGNORECASE)


def with_links(grid: _native.Grid, links: Any, snap: float | str | None = None) -> _native.Grid:
    """The same grid with these links in place of its own. Blocked ends move within `snap`."""
    if links is None:
        raise ValueError("snap_links needs links")
    within = None if snap is None else grid.length("snap_links", snap)
    if is_plain_frame(links):
        inputs = Inputs()
        grid, notes = _native.read_links(
            grid, inputs.table("links", links), inputs.supplied, within
        )
        _notes.warn(notes)
        return grid
    if isinstance(links, (str, bytes)) or not isinstance(links, Iterable) or hasattr(links, "keys"):
        raise ValueError(
            f"links must be a list of (a, b, cost), not {type(links).__name__}; "
            "wayfield.read takes them from a file"
        )
    ends: list[Cell] = []
    points: list[tuple[float, float]] = []
    costs: list[object] = []
    lengths: list[float] = []
    for index, link in enumerate(links):
        try:
            a, b, cost, *rest = link
            (length,) = rest or (None,)
        except (TypeError, ValueError):
            raise ValueError(f"link {index} must be (a, b, cost), not {link!r}") from None
        if not isinstance(cost, (Real, str, timedelta)) or isinstance(cost, bool):
            raise ValueError(f"the cost of link {index} must be a number, not {cost!r}")
        for end in (a, b):
            cell, offset = as_one_point(f"link {index}", end, grid)
            if not (0 <= cell[0] < grid.shape[0] and 0 <= cell[1] < grid.shape[1]):
                raise IndexError(f"link {index} has an end at {cell}, which is outside the grid")
            ends.append(cell)
            points.append((cell[0] + offset[0], cell[1] + offset[1]))
        if length is None and _has_coordinates(a) and _has_coordinates(b):
            length = grid.length_between(*points[-2:])
        lengths.append(0 if length is None else grid.length(f"the length of link {index}", length))
        costs.append(cost)
    are_bare = {int, float, np.int64, np.float64}.issuperset(map(type, costs))
    own = _amounts.distances("cost", np.array(costs, float if are_bare else object), None, grid)
    cells = np.array(ends, np.int64).reshape(-1, 2)
    snapping = None if within is None else (within, np.array(points, float).reshape(-1, 2))
    grid, notes = grid.with_links(cells, own, np.array(lengths, float), snapping)
    _notes.warn(notes)
    return grid


def _has_coordinates(end: Any) -> bool:
    """Whether an end is given by coordinates, and not as a cell."""
    if isinstance(end, tuple):
        return False
    if isinstance(end, str):
        return bool(_BY_COORDINATES.match(end))
    is_table = _tables.column_names(end) is not None
    return (is_table or is_vector(end)) and not _tables.has_cell_columns(end)


def of(grid: _native.Grid) -> list[tuple[Any, ...]]:
    """A grid's links, as `Grid` takes them."""
    ends, costs, lengths = grid.links()
    rows = zip(ends.reshape(-1, 4).tolist(), costs.tolist(), lengths.tolist(), strict=True)
    links = (((row[0], row[1]), (row[2], row[3]), cost, length) for row, cost, length in rows)
    return [link if link[3] else link[:3] for link in links]


def are_listed(links: object) -> bool:
    """Whether `links` are ``(a, b, cost)``, as opposed to files or features."""
    if isinstance(links, (list, tuple)):
        return all(isinstance(link, (list, tuple, np.ndarray)) for link in links)
    return False
