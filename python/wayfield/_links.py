"""Links as users give them, and as the native module takes them."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from . import _amounts, _native, _notes
from ._arguments import Cell
from ._inputs import Inputs, is_plain_frame
from ._places import PlacesLike, as_one_cell

LinksLike: TypeAlias = Iterable[tuple[PlacesLike, PlacesLike, float | str | timedelta]]


def with_links(grid: _native.Grid, links: Any) -> _native.Grid:
    """The same grid with these links, in place of its own."""
    if is_plain_frame(links):
        inputs = Inputs()
        grid, notes = _native.read_links(grid, inputs.table("links", links), inputs.supplied)
        _notes.warn(notes)
        return grid
    if isinstance(links, (str, bytes)) or not isinstance(links, Iterable) or hasattr(links, "keys"):
        raise ValueError(
            f"links must be a list of (a, b, cost), not {type(links).__name__}; "
            "wayfield.read takes them from a file"
        )
    ends: list[Cell] = []
    costs: list[object] = []
    for index, link in enumerate(links):
        try:
            a, b, cost = link
        except (TypeError, ValueError):
            raise ValueError(f"link {index} must be (a, b, cost), not {link!r}") from None
        if not isinstance(cost, (Real, str, timedelta)) or isinstance(cost, bool):
            raise ValueError(f"the cost of link {index} must be a number, not {cost!r}")
        for end in (a, b):
            ends.append(cell := as_one_cell(f"link {index}", end, grid))
            if not (0 <= cell[0] < grid.shape[0] and 0 <= cell[1] < grid.shape[1]):
                raise IndexError(f"link {index} has an end at {cell}, which is outside the grid")
        costs.append(cost)
    are_bare = {int, float, np.int64, np.float64}.issuperset(map(type, costs))
    own = _amounts.distances("cost", np.array(costs, float if are_bare else object), None, grid)
    return grid.with_links(np.array(ends, np.int64).reshape(-1, 2), own)


def of(grid: _native.Grid) -> list[tuple[Cell, Cell, float]]:
    """A grid's links, as `Grid` takes them."""
    ends, costs = grid.links()
    rows = zip(ends.reshape(-1, 4).tolist(), costs.tolist(), strict=True)
    return [((row[0], row[1]), (row[2], row[3]), cost) for row, cost in rows]


def are_listed(links: object) -> bool:
    """Whether `links` are ``(a, b, cost)``, as opposed to files or features."""
    if isinstance(links, (list, tuple)):
        return all(isinstance(link, (list, tuple, np.ndarray)) for link in links)
    return False
