"""The grid and its queries."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Cell, CellLike, CellsLike, as_cell, as_places, as_starts, as_threads
from ._field import Field, Query
from ._layers import Layer, as_layer


class Grid:
    """A map with its rules of movement."""

    def __init__(
        self,
        passable: ArrayLike | None = None,
        *,
        cost: ArrayLike | None = None,
        height: ArrayLike | None = None,
        moves: int = 4,
        corners: Literal["avoid", "cut", "squeeze"] = "avoid",
        diagonal: float | None = None,
        wrap: Literal["x", "y", "xy"] | None = None,
        spacing: ArrayLike = 1,
        charge: Literal["enter", "mean"] = "enter",
        max_climb: float | None = None,
        max_drop: float | None = None,
        max_slope: float | None = None,
        walk: Literal["tobler", "langmuir"] | None = None,
        clearance: float = 0,
        copy: bool = True,
    ) -> None:
        self._layers: tuple[Layer | None, Layer | None, Layer | None] = (
            None if passable is None else as_layer("passable", passable, copy),
            None if cost is None else as_layer("cost", cost, copy),
            None if height is None else as_layer("height", height, copy),
        )
        rules = {
            "moves": moves,
            "corners": corners,
            "diagonal": diagonal,
            "wrap": wrap,
            "spacing": spacing,
            "charge": charge,
            "max_climb": max_climb,
            "max_drop": max_drop,
            "max_slope": max_slope,
            "walk": walk,
            "clearance": clearance,
        }
        self._native = _native.Grid(*self._layers, rules)

    @property
    def shape(self) -> Cell:
        """``(rows, cols)``."""
        return self._native.shape

    def is_open(self, cell: CellLike) -> bool:
        """Whether neither a layer nor clearance blocks `cell`."""
        return self._native.is_open(as_cell("cell", cell))

    def field_from(
        self,
        sources: CellsLike,
        *,
        start: ArrayLike | None = None,
        limit: float | None = None,
        snap: float = 0,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | Field | None = None,
        threads: int | None = None,
    ) -> Field:
        """The cost of travelling from the nearest source to each cell."""
        return Field._solve(self, self._query(False, sources, start, limit, snap, threads), dtype, out)

    def field_to(
        self,
        sources: CellsLike,
        *,
        start: ArrayLike | None = None,
        limit: float | None = None,
        snap: float = 0,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | Field | None = None,
        threads: int | None = None,
    ) -> Field:
        """The cost of travelling from each cell to the nearest source."""
        return Field._solve(self, self._query(True, sources, start, limit, snap, threads), dtype, out)

    def _query(
        self,
        to: bool,
        sources: CellsLike,
        start: ArrayLike | None,
        limit: float | None,
        snap: float,
        threads: int | None,
    ) -> Query:
        shape = self._native.shape
        cells, is_mask = as_places("sources", sources, shape)
        starts = None if start is None else as_starts(start, cells, shape)
        return Query(to, cells, is_mask, starts, limit, snap, as_threads(threads))

    def __getstate__(self) -> dict[str, Any]:
        layers = [layer and tuple(layer) for layer in self._layers]
        return {"layers": layers, "rules": self._native.rules()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Buffers that were sent out of band may arrive unaligned.
        passable, cost, height = (
            layer and Layer(np.require(layer[0], requirements="CA"), *layer[1:])
            for layer in state["layers"]
        )
        self._layers = passable, cost, height
        self._native = _native.Grid(*self._layers, state["rules"])
