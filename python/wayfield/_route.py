"""Routes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import _native

if TYPE_CHECKING:
    from ._grid import Grid


class Route:
    """One shortest path."""

    _grid: Grid
    _native: _native.Route

    @classmethod
    def _of(cls, grid: Grid, native: _native.Route | None) -> Route | None:
        if native is None:
            return None
        route = cls.__new__(cls)
        route._grid, route._native = grid, native
        return route

    @property
    def cells(self) -> NDArray[np.int64]:
        """Every cell, as an ``(n, 2)`` array."""
        return self._native.cells()

    @property
    def turns(self) -> NDArray[np.int64]:
        """Only the two ends and the bends, as an ``(n, 2)`` array."""
        return self._native.turns()

    @property
    def cost(self) -> float:
        """The sum of the steps' costs."""
        return self._native.cost

    @property
    def length(self) -> float:
        """The sum of the steps' lengths."""
        return self._native.length

    @property
    def arrived(self) -> bool:
        """Whether the route ends at its goal."""
        return self._native.arrived
