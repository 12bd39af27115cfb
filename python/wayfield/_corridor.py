"""Corridors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native, _pickles
from ._arguments import Cell, PathLike
from ._axes import as_data_array
from ._field import as_type
from ._grid_base import GridBase, Request
from ._outputs import Amount, OutputOptions, Polygons, Target, Unit, presenting
from ._places import Places

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Corridor:
    """For each cell, the cost of the best route from a start to a goal that passes through it.

    `Grid.corridor` makes one, and `Network.mosaic` one of the detours from all its links.
    ``np.asarray(corridor)`` is `distance`, and Jupyter shows a picture.

    >>> corridor = wayfield.Grid(np.ones((2, 3), bool)).corridor((0, 0), (0, 2))
    >>> corridor.distance
    array([[2., 2., 2.],
           [4., 4., 4.]])
    >>> corridor.cost
    2.0
    """

    _grid: GridBase
    _marks: list[Places]
    _distance: NDArray[np.float64]
    _cost: float
    _snapped: dict[Cell, Cell]
    # For a mosaic, the greatest detour that was solved.
    _within: float | None = None

    @classmethod
    def _solve(cls, grid: GridBase, request: Request) -> Corridor | None:
        grid = grid._as_it_is_now()
        found = _native.corridor(grid._native, request)
        if found is None:
            return None
        return cls._of(grid, found[0], found[1], request[:2], dict(found[2]))

    @classmethod
    def _of(
        cls,
        grid: GridBase,
        distance: NDArray[np.float64],
        cost: float,
        places: Iterable[Places | None],
        snapped: dict[Cell, Cell],
    ) -> Corridor:
        self = cls.__new__(cls)
        self._grid, self._distance, self._cost, self._snapped = grid, distance, cost, snapped
        self._marks = [it.moved(snapped) for it in places if it is not None]
        return self

    def __init__(self) -> None:
        raise TypeError("a Corridor is made by Grid.corridor")

    @property
    def distance(self) -> NDArray[np.float64]:
        """The cost of the best route through each cell, or ``inf``. It is read-only."""
        return self._distance

    @property
    def cost(self) -> float:
        """The least of `distance`: the cost of the best route of all."""
        return self._cost

    @property
    def snapped(self) -> dict[Cell, Cell]:
        """Each blocked place that `snap` moved, with the cell that it was moved to."""
        return dict(self._snapped)

    def save(self, path: PathLike, **options: Unpack[OutputOptions]) -> None:
        """Writes `distance`, in any format and with any option that `Field.save` takes.

        ``within="5%"``, or a distance, keeps only the cells within that margin of `cost`.
        """
        if self._within is not None and self._within < np.inf and options.get("within") is None:
            # A mosaic's own margin serves for its outline.
            _, size = presenting(self._grid._native, {"unit": options.get("unit")}).output_unit()
            options["within"] = self._within / size
        self._write(presenting(self._grid._native, options), self._grid._raster_target(path))

    def to_xarray(self, *, unit: Unit | None = None) -> Any:
        """`distance` as a DataArray, as `Field.to_xarray` gives a field's."""
        grid = presenting(self._grid._native, {"unit": unit})
        name, size = grid.output_unit()
        array = as_data_array(grid, self._grid._axes, "distance", self._distance / size)
        return array.assign_attrs(units=name)

    def polygons(self, within: Amount) -> Polygons:
        """The cells within a margin of `cost`, such as "5%" or "10min", as one multipolygon."""
        grid = presenting(self._grid._native, {"within": within, "bands": []})
        return Polygons._of(lambda target: self._write(grid, target))

    def _write(self, grid: _native.Grid, target: Target) -> bytes:
        return _native.write_corridor(grid, target, self._distance, self._marks, self._within)

    def _repr_png_(self) -> bytes:
        return self._write(self._grid._native, (None, "png"))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return as_type(self._distance, dtype, copy)

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.versioned(**vars(self) | {"_marks": [*map(tuple, self._marks)]})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_pickles.checked(state), _marks=[Places(*it) for it in state["_marks"]])
        self._distance.setflags(write=False)

    def __repr__(self) -> str:
        rows, cols = self._grid.shape
        return f"<wayfield.Corridor {rows} × {cols}, cost={self._cost:g}>"
