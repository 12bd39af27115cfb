"""Crowds: units that move one tick at a time, while goals, units and the map change."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Number
from threading import RLock
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import is_plain_cell, listed
from ._field import FieldBase
from ._grid_base import GridBase
from ._native import Crowd as NativeCrowd
from ._native import Field as NativeField
from ._places import Places, PlacesLike, as_sources
from ._plan import as_seed, unit_cells

GoalLike: TypeAlias = PlacesLike | FieldBase
GoalsLike: TypeAlias = GoalLike | Iterable[GoalLike]
# A unit's number, several of those, or a mask with a flag for each unit.
UnitsLike: TypeAlias = ArrayLike | Iterable[int]


class Crowd:
    """Units that step toward their goals, and are never in one cell, swap cells or cross.

    `Grid.crowd` makes one. It follows `Grid.set`. Units that have arrived make way, and one whose
    goal is full or out of reach waits. Units with one goal share one field.

    >>> crowd = wayfield.Grid([[1, 1, 1, 1]]).crowd([(0, 0), (0, 2)], (0, 3))
    >>> crowd.step().tolist()
    [[0, 1], [0, 3]]
    >>> crowd.remove(crowd.arrived)
    >>> crowd
    <wayfield.Crowd of 1, 0 arrived>
    """

    _grid: GridBase
    _native: NativeCrowd
    # Calls from several threads take turns.
    _lock: RLock

    @classmethod
    def _of(cls, grid: GridBase, cells: PlacesLike, goals: GoalsLike, seed: int) -> Crowd:
        self = cls.__new__(cls)
        self._grid, self._lock = grid, RLock()
        self._native = NativeCrowd(grid._native, as_seed(seed))
        self.add(cells, goals)
        return self

    def __init__(self) -> None:
        raise TypeError("a Crowd is made by Grid.crowd")

    @property
    def cells(self) -> NDArray[np.int64]:
        """Where each unit is, as a new ``(units, 2)`` array."""
        with self._lock:
            return self._native.cells()

    @property
    def arrived(self) -> NDArray[np.bool_]:
        """Whether each unit has been on its goal since that was set, as a new array."""
        with self._lock:
            return self._native.arrived()

    def step(self) -> NDArray[np.int64]:
        """Moves all units one tick, and returns `cells`. After an error, none has moved."""
        with self._lock:
            self._native.step(self._grid._native)
            return self._native.cells()

    def add(self, cells: PlacesLike, goals: GoalsLike) -> None:
        """Adds units, which take the next numbers. The arguments are those of `Grid.crowd`."""
        places, each = unit_cells("cells", cells, self._grid), _listed_goals(goals)
        if len(each) not in (1, len(places.cells)):
            raise ValueError(
                f"goals must be one for all units, or one for each of the {len(places.cells)}, not "
                f"{len(each)}; for the nearest of several cells, put them in a list of their own"
            )
        # A goal that many units have is read once.
        keys = [goal if is_plain_cell(goal) or isinstance(goal, str) else id(goal) for goal in each]
        distinct = dict(zip(keys, each, strict=True))
        numbers = {key: number for number, key in enumerate(distinct)}
        found, choices = [*map(self._goal, distinct.values())], [numbers[key] for key in keys]
        with self._lock:
            self._native.add(self._grid._native, places.cells, found, choices)

    def set_goal(self, units: UnitsLike, goal: GoalLike) -> None:
        """Gives one new goal to a unit, or to several: by number, or by a mask like `arrived`."""
        found = self._goal(goal)
        with self._lock:
            self._native.set_goal(self._grid._native, self._numbers(units), found)

    def remove(self, units: UnitsLike) -> None:
        """Takes units off the map. The others keep their order, and are numbered anew from 0."""
        with self._lock:
            self._native.remove(self._numbers(units))

    def _goal(self, goal: object) -> Places | NativeField:
        if isinstance(goal, FieldBase):
            return goal._current().native
        return as_sources(goal, self._grid._native, None, None)

    def _numbers(self, units: UnitsLike) -> NDArray[np.uintp]:
        array, count = np.asarray(listed(units)), len(self._native)
        if array.dtype.kind == "b":
            if array.shape != (count,):
                raise ValueError(f"a mask of units needs shape ({count},), not {array.shape}")
            array = np.flatnonzero(array)
        if array.size and (array.dtype.kind not in "iu" or array.ndim > 1 or array.min() < 0):
            raise ValueError(f"units must be numbers from 0, or a mask of them, not {units!r}")
        return array.astype(np.uintp).reshape(-1)

    def __len__(self) -> int:
        with self._lock:
            return len(self._native)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Crowd cannot be pickled or copied; keep its cells and its goals")

    def __repr__(self) -> str:
        arrived = self.arrived
        return f"<wayfield.Crowd of {len(arrived)}, {arrived.sum()} arrived>"


def _listed_goals(goals: object) -> list[Any]:
    """The goals as a list, which has one for each unit or one for all."""
    goals = listed(goals)
    if isinstance(goals, np.ndarray):
        is_list = goals.dtype.kind != "b" and goals.ndim > 1 and goals.shape[-1] == 2
        return list(goals) if is_list else [goals]
    if not isinstance(goals, (list, tuple)):
        return [goals]
    # A cell is a list of numbers, and a mask may be a list of rows of booleans.
    first = goals[0] if goals else None
    is_row = isinstance(first, (list, tuple)) and any(isinstance(it, bool) for it in first[:1])
    return [goals] if isinstance(first, Number) or is_row else list(goals)
