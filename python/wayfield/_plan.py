"""Plans for many units."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _pickles
from ._arguments import PathLike, as_path
from ._grid_base import GridBase
from ._native import Plan as NativePlan
from ._native import plan as solve_plan
from ._outputs import OutputOptions, presenting
from ._places import Places, as_places

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Plan:
    """A path for each unit, on which no two are ever in one cell, swap cells or cross on diagonals.

    `Grid.plan` makes one. Jupyter shows it as an animation.

    >>> plan = wayfield.Grid([[1, 1, 1]]).plan([(0, 0), (0, 1)], [(0, 1), (0, 2)])
    >>> plan
    <wayfield.Plan 2 units, 1 tick, cost 2, lower bound 2>
    >>> plan.cells[:, 1].tolist()
    [[0, 1], [0, 2]]

    Attributes:
        ticks: The tick at which the last unit arrives. The units are on their starts at tick 0.
        cost: The sum of the `arrivals`.
        lower_bound: The sum of the fewest ticks that each unit would take alone.
    """

    ticks: int
    cost: int
    lower_bound: int
    _grid: GridBase
    _native: NativePlan
    # The names of the starts, if they have any.
    _names: list[str]

    @classmethod
    def _solve(cls, grid: GridBase, starts: object, goals: object, *options: Any) -> Plan | None:
        grid = grid._as_it_is_now()
        first, last = unit_cells("starts", starts, grid), unit_cells("goals", goals, grid)
        native = solve_plan(grid._native, first.cells, last.cells, *options)
        if native is None:
            return None
        names = [feature[2] for feature in first.features or ()]
        labels = [name or str(unit) for unit, name in enumerate(names)] if any(names) else []
        self = cls.__new__(cls)
        self._set(grid, native, labels)
        return self

    def _set(self, grid: GridBase, native: NativePlan, names: list[str]) -> None:
        self._grid, self._native, self._names = grid, native, names
        self.ticks, self.cost, self.lower_bound = native.facts()

    def __init__(self) -> None:
        raise TypeError("a Plan is made by Grid.plan")

    @cached_property
    def cells(self) -> NDArray[np.int64]:
        """Where each unit is at each tick, as a ``(units, ticks + 1, 2)`` array."""
        return self._native.cells()

    @cached_property
    def arrivals(self) -> NDArray[np.int64]:
        """For each unit, the tick from which it stays on its goal."""
        return self._native.arrivals()

    def save(self, path: PathLike, **options: Unpack[OutputOptions]) -> None:
        """Writes the plan as .csv, .json or .txt, or as an animated .png.

        A picture takes a `title` and an `overlay`.
        """
        for name in options.keys() - {"title", "overlay"}:
            raise TypeError(f"a plan is saved with title and overlay, but not {name}")
        grid = presenting(self._grid._native, options)
        self._native.write(grid, (as_path("path", path), ""), self._names)

    def _repr_png_(self) -> bytes:
        return self._native.write(self._grid._native, (None, "png"), self._names)

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.versioned(
            grid=self._grid,
            paths=self._native.paths(),
            arrivals=self._native.arrivals().tolist(),
            lower_bound=self.lower_bound,
            names=self._names,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.checked(state)
        grid, paths = state["grid"], np.array(state["paths"])
        native = NativePlan(grid._native, paths, state["arrivals"], state["lower_bound"])
        self._set(grid, native, state["names"])

    def __repr__(self) -> str:
        return f"<wayfield.Plan {self._native.summary()}>"


def unit_cells(name: str, given: object, grid: GridBase) -> Places:
    """The places in the argument `name`, each of which must be the one cell of a unit."""
    places = as_places(name, given, grid._native)
    for unit, (count, *_) in enumerate(places.features or ()):
        if count != 1:
            raise ValueError(f"{name} gives unit {unit} an area of {count} cells; it needs one")
    return places


def as_seed(seed: int) -> int:
    """A seed as the engine takes it."""
    if not isinstance(seed, (int, np.integer)) or not 0 <= int(seed) < 2**64:
        raise ValueError(f"seed must be a whole number from 0 to 2**64 - 1, not {seed!r}")
    return int(seed)
