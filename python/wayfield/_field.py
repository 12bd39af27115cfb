"""Fields, and the memory that they are solved into."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native, _notes, _pickles
from ._arguments import Cell, PathLike, are_many_cells, as_threads
from ._axes import as_data_array
from ._buffers import GRID_BUFFERS
from ._grid_base import GridBase
from ._inputs import Inputs, RasterLike, VectorLike, is_vector
from ._outputs import (
    Amount,
    Coverage,
    OutputOptions,
    Polygons,
    Target,
    Unit,
    presenting,
)
from ._places import Places, PlacesLike, as_cells, as_one_cell, as_one_point
from ._points import as_points, flat
from ._route import Route

if TYPE_CHECKING:
    from typing_extensions import Unpack

Values = Literal["distance", "nearest", "direction"]
F = TypeVar("F", bound="FieldBase")
# A small field's `to`, its one cell, its limit and its threads, as they were given.
SmallRequest: TypeAlias = tuple[bool, Any, Amount | None, int | None]
_new_tuple = tuple.__new__


class FieldRequest(NamedTuple):
    """What a field is solved from, in the order that the native module takes it."""

    to: bool
    sources: Places
    limit: float | None
    snap: float
    threads: int
    avoid: NDArray[np.int64] | None = None
    stop_at: NDArray[np.int64] | None = None


class _Solved(NamedTuple):
    native: _native.Field
    buffer: NDArray[Any]
    distance: NDArray[Any]


class FieldBase:
    """All of `Field` but its `grid`, whose class is defined in a module that imports this one."""

    _grid: GridBase
    _small_request: SmallRequest
    _solved: _Solved | None
    _labels: NDArray[np.int32] | None = None

    @classmethod
    def _solve(
        cls: type[F], grid: GridBase, query: FieldRequest, dtype: DTypeLike | None, out: object
    ) -> F:
        if out is None:
            # NumPy asks for huge pages, and its allocator reuses the pages of the last field.
            buffer = np.empty(grid.shape, GRID_BUFFERS.as_dtype(dtype))
        else:
            given = out._unspent().buffer if isinstance(out, FieldBase) else out
            buffer = GRID_BUFFERS.checked(given, dtype, grid.shape, grid._layers.values())
            if isinstance(out, FieldBase):
                out._solved = out._labels = None
        native = _native.solve_field(grid._native, query, buffer)
        distance = buffer.view()
        distance.setflags(write=False)
        field = cls.__new__(cls)
        field._grid, field._request = grid, query
        field._solved = _Solved(native, buffer, distance)
        if "field" in grid._corner_checks and query.limit is None:
            field._check_corners()
        return field

    @classmethod
    def _solve_small(
        cls: type[F],
        grid: GridBase,
        query: SmallRequest,
        dtype: object,
        avoid: object,
        stop_at: object,
    ) -> F | None:
        """The field, if the grid is small, the source is an open cell, and places are listed."""
        if (solved := _native.small_field(grid._native, query, dtype, avoid, stop_at)) is None:
            return None
        field = cls.__new__(cls)
        # This is twice as fast as calling the class.
        field._grid, field._small_request, field._solved = grid, query, _new_tuple(_Solved, solved)
        if "field" in grid._corner_checks and query[2] is None:
            field._check_corners()
        return field

    @cached_property
    def _request(self) -> FieldRequest:
        to, cell, limit, threads = self._small_request
        most = None if limit is None else self._grid._native.distance("limit", limit)
        sources, overlay = (
            Places(np.array([cell], np.int64)),
            self._unspent().native.overlay_cells(),
        )
        return FieldRequest(to, sources, most, 0, as_threads(threads), *overlay)

    def _check_corners(self) -> None:
        """Warns if the field would reach far more by squeezing between corners."""
        grid, (native, _, distance) = self._grid, self._unspent()
        if native.is_mostly_unreached(grid._native):
            query = self._request
            options = {"snap": query.snap, "avoid": query.avoid, "stop_at": query.stop_at}
            request = query.sources, None, None, query.threads, options
            reached = int(np.isfinite(as_type(distance, np.float64, None)).sum())
            grid._warn_of_corners("field_to" if query.to else "field_from", request, reached)
        grid._corner_checks -= {"field"}

    def __init__(self) -> None:
        raise TypeError("a Field is made by Grid.field_from or Grid.field_to")

    def _unspent(self) -> _Solved:
        solved = self._solved
        if solved is None:
            raise ValueError("this field is spent: it was given as out=, so use that call's result")
        return solved

    def _current(self) -> _Solved:
        solved = self._unspent()
        if why := solved.native.why_out_of_date(self._grid._native):
            raise ValueError(why)
        return solved

    def update(self) -> int:
        """Brings the field up to date after `Grid.set`, and returns how many distances changed.

        `distance` changes in place, to just what a fresh field would have. Until then it stays as
        it was, and all else raises ValueError. Masks and snaps are resolved afresh. If a listed
        source is now blocked, this raises ValueError, and the field stays out of date.

        >>> grid = wayfield.Grid([[1, 1, 1]])
        >>> field = grid.field_from((0, 0))
        >>> grid.set((0, 2), passable=False)
        >>> field.update(), field.distance.tolist()
        (1, [[0.0, 1.0, inf]])
        """
        native, self._labels = self._unspent().native, None
        return native.update(self._grid._native)

    @property
    def distance(self) -> NDArray[Any]:
        """Each cell's distance. Where unreached, it is ``inf``, or ``np.uint32``'s maximum."""
        return self._unspent().distance

    @property
    def nearest(self) -> NDArray[np.int32]:
        """The index of each cell's source, or -1. It is computed when first asked for.

        A source that was read from a mask raster goes by its value there.
        """
        native = self._current().native
        if self._labels is None:
            self._labels = self._request.sources.labelled(native.nearest())
        return self._labels

    @property
    def direction(self) -> NDArray[np.uint8]:
        """The code in `STEPS` of each cell's neighbour that is one step nearer to its source.

        It is `BY_LINK` (253) where a link leads there, `AT_SOURCE` (254) at a source whose own
        start stands, and `UNREACHED` (255) where unreached. It is computed when first asked for.
        Following it never cycles.
        """
        return self._current().native.direction()

    @property
    def snapped(self) -> dict[Cell, Cell]:
        """Each blocked source that `snap` moved, with the cell that it was moved to."""
        return dict(self._current().native.snapped())

    def route(self, cell: PlacesLike, *, snap: Amount = 0) -> Route | None:
        """The route between `cell` and its source, in the order of travel, or None if unreached.

        `snap` first moves a blocked cell to the nearest open one within that length.

        >>> wayfield.Grid([[1, 1, 1]]).field_to((0, 0)).route((0, 2)).cells.tolist()
        [[0, 2], [0, 1], [0, 0]]
        """
        grid = self._grid._native
        native = self._current().native.route(
            *as_one_point("cell", cell, grid), grid.length("snap", snap)
        )
        return None if native is None else Route._of(self._grid, native)

    def heading(self, points: PlacesLike) -> NDArray[np.float64]:
        """The unit vector (d_row, d_col) towards the source, at a (row, col) or at each of many.

        The points may have fractions. The vector is zero in a source's cell, at a link to take, and
        where unreached. Following it in strides of up to half a cell arrives, and enters no wall.

        >>> wayfield.Grid([[1, 1, 1]], moves="any").field_to((0, 0)).heading([(0, 1.7), (0, 0.2)])
        array([[ 0., -1.],
               [ 0.,  0.]])
        """
        given = as_points("points", points, self._grid._native)
        return self._current().native.heading(flat(given)).reshape(given.shape)

    @overload
    def step(self, cell: Cell | str, avoid: PlacesLike | None = None) -> Cell | None: ...
    @overload
    def step(self, cell: PlacesLike, avoid: PlacesLike | None = None) -> Any: ...
    def step(self, cell: PlacesLike, avoid: PlacesLike | None = None) -> Any:
        """The next cell from `cell` toward its source, by a step or a link, as `route` would begin.

        If that is one of the places to `avoid`, it is the best other cell that is nearer. It is
        None if there is none, at a source, and where the field is not reached.

        A list or an ``(n, 2)`` array of cells gives such an array, in which a unit with no step
        stays where it is. They do not make way for each other, so two may come to the same cell.

        >>> field = wayfield.Grid([[1, 1], [1, 1]]).field_to((1, 1))
        >>> field.step((0, 0)), field.step((0, 0), avoid=[(0, 1)])
        ((0, 1), (1, 0))
        >>> field.step([(0, 0), (1, 0), (1, 1)]).tolist()
        [[0, 1], [1, 1], [1, 1]]
        """
        grid, native = self._grid._native, self._current().native
        avoided = as_cells("avoid", avoid, grid)
        if are_many_cells(cell) and (units := as_cells("cell", cell, grid)) is not None:
            return native.step_all(units, avoided)
        return native.step(as_one_cell("cell", cell, grid), avoided)

    def save(
        self, path: PathLike, *, values: Values = "distance", **options: Unpack[OutputOptions]
    ) -> None:
        """Writes one of the field's arrays, with the grid's coordinates, as the command does.

        The extension gives the format: .tif, .asc, .npy, .csv, .json, .txt or .png. A .gpkg or a
        .geojson holds the bands, or for "nearest" the catchments. The options are `unit`, `dtype`,
        `bands`, `title` and `overlay`, in place of those that `wayfield.read` was given.
        """
        array = self._array(values)
        if array.dtype == np.float32:
            options.setdefault("dtype", "float32")
        self._write(presenting(self._grid._native, options), self._grid._raster_target(path), array)

    def to_xarray(self, values: Values = "distance", *, unit: Unit | None = None) -> Any:
        """One of the field's arrays as a DataArray, with the coordinates of the grid's layers.

        Distances are in `unit`, or else in the one that `wayfield.read` was given, and ``inf``
        where unreached. It needs xarray.

        >>> wayfield.Grid([[1, 1, 0]]).field_from((0, 0)).to_xarray().values
        array([[ 0.,  1., inf]])
        """
        grid, array = presenting(self._grid._native, {"unit": unit}), self._array(values)
        if values != "distance":
            return as_data_array(grid, self._grid._axes, values, array.copy())
        name, size = grid.output_unit()
        distance = as_type(array, np.float64, None) / size
        return as_data_array(grid, self._grid._axes, values, distance).assign_attrs(units=name)

    def bands(self, ends: Iterable[Amount] | None = None, *, unit: Unit | None = None) -> Polygons:
        """The cells of each band as a multipolygon, with the attributes "from" and "to".

        `ends` are the bands' upper ends: numbers in `unit`, or text such as "2h". Both default to
        what `wayfield.read` was given.
        """
        grid = presenting(self._grid._native, {"bands": ends, "unit": unit})
        return self._polygons(grid, "distance")

    def catchments(self) -> Polygons:
        """The cells nearest to each source as a multipolygon, with its name and attributes."""
        return self._polygons(self._grid._native, "nearest")

    def _polygons(self, grid: _native.Grid, values: Values) -> Polygons:
        """Polygons are outlined when they are used, so the field must not have changed by then."""
        self._current()

        def write(target: Target) -> bytes:
            if self._current().native.why_out_of_date(grid):
                raise ValueError("these polygons are out of date: their grid has changed")
            return self._write(grid, target, self._array(values))

        return Polygons._of(write)

    def coverage(
        self,
        population: RasterLike | None = None,
        zones: VectorLike | RasterLike | None = None,
        *,
        bands: Iterable[Amount] | None = None,
        unit: Unit | None = None,
    ) -> Coverage:
        """The area and the people that each source serves, by zone and by band.

        Args:
            population: A raster of the people in each cell, on any grid.
            zones: Polygons, or a raster of whole numbers from 1.
            bands: The upper ends of the bands, as `bands` takes them. With none, the field's
                limit is the only one.
            unit: Their unit.
        """
        inputs = Inputs()
        people = None if population is None else inputs.raster("population", population)
        add_zones = inputs.vector if is_vector(zones) else inputs.raster
        areas = None if zones is None else add_zones("zones", zones)
        grid = self._limited(presenting(self._grid._native, {"bands": bands, "unit": unit}, inputs))
        nearest, sources = self._current().native.nearest(), self._request.sources
        native, notes = _native.coverage(grid, self.distance, nearest, sources, people, areas)
        _notes.warn(notes)
        table = Coverage(native.columns())
        table._native = native
        return table

    def _array(self, values: Values) -> NDArray[Any]:
        if values not in ("distance", "nearest", "direction"):
            raise ValueError(f"values must be one of distance, nearest, direction, not {values!r}")
        self._current()
        array: NDArray[Any] = getattr(self, values)
        return array

    def _limited(self, grid: _native.Grid) -> _native.Grid:
        """The same grid, whose bands end at this field's limit."""
        limit = self._request.limit
        return grid if limit is None else _native.with_limit(grid, limit)

    def _write(self, grid: _native.Grid, target: Target, values: NDArray[Any]) -> bytes:
        marks = self._request.sources.moved(self.snapped)
        if marks.is_mask and marks.starts is not None:
            # Only the cells that keep their own start are marked: in a flee map, the refuges.
            kept = self.distance[tuple(marks.cells.T)] == marks.starts
            marks = marks._replace(cells=marks.cells[kept], starts=None)
        return _native.write_values(self._limited(grid), target, values, [marks])

    def _repr_png_(self) -> bytes | None:
        if self._solved is None or self._solved.native.why_out_of_date(self._grid._native):
            return None
        return self._write(self._grid._native, (None, "png"), self.distance)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return as_type(self.distance, dtype, copy)

    def __getstate__(self) -> dict[str, Any]:
        # Solving again gives the same bits, and is about as quick as sending them.
        self._current()
        to, sources, *rest = self._request
        query = (to, tuple(sources), *rest)
        return _pickles.versioned(grid=self._grid, query=query, dtype=self.distance.dtype)

    def __setstate__(self, state: dict[str, Any]) -> None:
        to, sources, *rest = _pickles.checked(state)["query"]
        query = FieldRequest(to, Places(*sources), *rest)
        vars(self).update(vars(self._solve(state["grid"], query, state["dtype"], None)))

    def __repr__(self) -> str:
        if self._solved is None:
            return "<wayfield.Field, spent>"
        (rows, cols), query = self._grid.shape, self._request
        cells, count = query.sources.cells, query.sources.total
        sources = f"{count} source" + "s" * (count != 1)
        if len(cells) == 1:
            sources = str(tuple(cells[0].tolist()))
        limit = "" if query.limit is None else f", limit={query.limit:g}"
        return (
            f"<wayfield.Field {rows} × {cols}, {self.distance.dtype}, "
            f"{'to' if query.to else 'from'} {sources}{limit}>"
        )


def as_type(distance: NDArray[Any], dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    """Distances as ``__array__`` gives them. In floats, an unreached cell is always ``inf``."""
    if dtype is None or dtype == distance.dtype:
        return distance.copy() if copy else distance
    if copy is False:
        raise ValueError(f"distances in {distance.dtype} must be copied to become {dtype}")
    converted = distance.astype(dtype)
    if distance.dtype.kind == "u" and converted.dtype.kind == "f":
        converted[distance == np.iinfo(np.uint32).max] = np.inf
    return converted
