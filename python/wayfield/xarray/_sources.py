"""Sources and goals, grouped by chunk. A mask is read by the tasks, never held."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from .. import _amounts, _tables
from .._arguments import Cell, CellsLike, as_array, as_pairs, listed
from .._attributes import Encoding
from .._inputs import is_row, is_vector
from ._dask import Array, BlockCall, Runner, Task, arrays
from ._layout import Chunk, Floats, Indices
from ._progress import Reporter
from ._raster import Raster, is_raster

SourcesLike: TypeAlias = xr.DataArray | CellsLike | Mapping[str, ArrayLike]
Blocks: TypeAlias = dict[str, NDArray[Any]]

MAX_LABEL = np.iinfo(np.int32).max


class ListedSources(NamedTuple):
    """Sources in one chunk, counted from its corner, with their starts and their numbers."""

    cells: Indices
    starts: Floats
    numbers: Indices
    # Whether a blocked one is left out, and not an error.
    is_area: bool

    @property
    def inputs(self) -> tuple[str, ...]:
        return ()

    def listed(self, blocks: Blocks) -> ListedSources:
        return self


NO_SOURCES = ListedSources(np.empty((0, 2), np.int64), np.empty(0), np.empty(0, np.int64), True)


class MaskSources(NamedTuple):
    """Sources that a task finds in its block of the mask called `name`."""

    name: str
    corner: Cell
    # One start for all, one for each, or how to read them from the block of starts.
    starts: float | Floats | Encoding
    # The number of each row's first source, where sources are counted and not given values.
    firsts: Indices | None = None

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.name, "start") if isinstance(self.starts, Encoding) else (self.name,)

    def listed(self, blocks: Blocks) -> ListedSources:
        mask = np.ma.filled(blocks[self.name], 0)
        cells = np.stack(np.divmod(np.flatnonzero(mask), mask.shape[1]), axis=1)
        rows, cols = cells.T
        if isinstance(self.starts, Encoding):
            starts = self.starts.decoded(blocks["start"][rows, cols])
        else:
            starts = np.full(len(cells), self.starts)
        _check_starts(cells + self.corner, starts)
        if self.firsts is not None:
            numbers = self.firsts[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
            return ListedSources(cells, starts, numbers, True)
        values = mask[rows, cols].astype(np.float64)
        for at in np.flatnonzero((values < 0) | (values > MAX_LABEL) | (values != values.round())):
            raise ValueError(
                f"the mask of {self.name} has {values[at]:g} at {_name(cells[at] + self.corner)}; "
                "a mask marks places with whole numbers from 1, and all else with 0 or nodata"
            )
        return ListedSources(cells, starts, values.astype(np.int64), True)


ChunkSources: TypeAlias = ListedSources | MaskSources


class Sources:
    """The argument called `name`, with its starts."""

    def __init__(
        self, raster: Raster, name: str, given: SourcesLike, start: Any = None, *, strict: bool
    ) -> None:
        """With `strict`, for a field, a listed source on a blocked cell is an error."""
        self._raster, self._name, self._strict = raster, name, strict
        # The arrays that tasks read.
        self.inputs: dict[str, Array] = {}
        # Each chunk that has sources, with those and with their least start.
        self.by_chunk: dict[Chunk, ChunkSources] = {}
        self.least: dict[Chunk, float] = {}
        self.count = 0

        mask = raster.others.get(name)
        if mask is None:
            cells, starts = _cells_and_starts(raster, name, given, start is None)
            if starts is not None and not strict and starts.any():
                raise ValueError(f"a route across chunks takes no starts; drop them from {name}")
            start = starts if start is None else start
            array = as_array(name, cells)
            if array.dtype.kind == "b":
                mask = _like(raster, f"the mask of {name}", array)
            else:
                self._cells = _checked_cells(raster, name, array)
        if mask is not None:
            self.inputs[name] = _marks(raster, name, mask)
        self._start = self._as_start(start)

    def assign_to_chunks(self, runner: Runner, reporter: Reporter) -> None:
        if self._name in self.inputs:
            self._count_mask(runner, reporter)
        else:
            self._group_listed(runner)

    def _as_start(self, start: Any) -> Floats | Encoding:
        raster, grid = self._raster, self._raster.strip
        start, unit = _amounts.split_unit(start, grid)
        if "start" in raster.others and is_raster(start):
            layer = raster.others["start"]
        else:
            values = np.asanyarray(0.0 if start is None else start)
            if values.ndim < 2:
                return _amounts.distances("start", values, unit, grid)
            if values.dtype.kind not in "biuf":
                raise ValueError(f"start must hold real numbers, not {values.dtype}")
            layer = _like(raster, "start", values)
        self.inputs["start"] = raster.cropped(raster.chunked(layer))
        encoding, size = Encoding.of("start", layer), _amounts.unit_size("start", unit, grid)
        return encoding._replace(scale=encoding.scale * size, offset=encoding.offset * size)

    def _check_start_count(self) -> None:
        if not isinstance(self._start, Encoding) and self._start.shape not in ((), (self.count,)):
            raise ValueError(
                f"start has shape {self._start.shape}; give one number, one for each of the "
                f"{self.count} sources, or a raster"
            )

    def _group_listed(self, runner: Runner) -> None:
        """Groups listed cells by chunk."""
        layout, cells, self.count = self._raster.layout, self._cells, len(self._cells)
        self._check_start_count()
        owners = layout.owners(cells)
        order = np.lexsort(owners.T)
        cuts = np.flatnonzero(np.diff(owners[order], axis=0).any(axis=1)) + 1
        groups = {_name(owners[it[0]]): it for it in np.split(order, cuts) if len(it)}
        local = {chunk: cells[it] - layout.corner(chunk) for chunk, it in groups.items()}
        if isinstance(self._start, Encoding):
            starts = np.empty(self.count)
            tasks = [Task(it, BlockCall(_pick, ["start"], local[it], self._start)) for it in groups]
            for chunk, picked in runner.each(tasks):
                starts[groups[chunk]] = picked
        else:
            starts = np.full(self.count, self._start)
        _check_starts(cells, starts)
        for chunk, numbers in groups.items():
            self.by_chunk[chunk] = ListedSources(
                local[chunk], starts[numbers], numbers, not self._strict
            )
            self.least[chunk] = float(starts[numbers].min())

    def _count_mask(self, runner: Runner, reporter: Reporter) -> None:
        """Counts a mask's sources, which are numbered along the whole raster's rows."""
        layout, start = self._raster.layout, self._start
        is_counted = self.inputs[self._name].dtype == bool
        is_each = not isinstance(start, Encoding) and start.ndim == 1
        if is_each and not is_counted:
            raise ValueError(f"with numbers in the mask of {self._name}, start is one or a raster")
        common = start if isinstance(start, Encoding) else 0.0 if is_each else float(start)
        by_chunk = {
            it: MaskSources(self._name, layout.corner(it), common) for it in layout.chunks()
        }
        tasks = [Task(chunk, BlockCall(_count, it.inputs, it)) for chunk, it in by_chunk.items()]
        counts = np.zeros((layout.shape[0], layout.axes[1].count), np.int64)
        for done, (chunk, (by_row, least)) in enumerate(runner.each(tasks), 1):
            if by_row.any():
                counts[layout.corner(chunk)[0] :][: len(by_row), chunk[1]] = by_row
                self.by_chunk[chunk], self.least[chunk] = by_chunk[chunk], least
            reporter.task_done("sources", chunk, len(tasks) - done)
        if not is_counted:
            return
        self.count = int(counts.sum())
        self._check_start_count()
        firsts = counts.cumsum().reshape(counts.shape) - counts
        for chunk in self.by_chunk:
            top = layout.corner(chunk)[0]
            part = slice(top, top + layout.size(chunk)[0]), chunk[1]
            sources = by_chunk[chunk]._replace(firsts=firsts[part].copy())
            if is_each:
                runs = zip(firsts[part], counts[part], strict=True)
                starts = np.concatenate([start[first : first + count] for first, count in runs])
                sources = sources._replace(starts=starts)
                # A start that is not finite is refused by the first task, which knows its cell.
                self.least[chunk] = float(np.where(np.isfinite(starts), starts, -np.inf).min())
            self.by_chunk[chunk] = sources


def _count(blocks: Blocks, sources: MaskSources) -> tuple[Indices, float]:
    found = sources.listed(blocks)
    by_row = np.bincount(found.cells[:, 0], minlength=len(blocks[sources.name]))
    return by_row, float(found.starts.min(initial=np.inf))


def _pick(blocks: Blocks, cells: Indices, encoding: Encoding) -> Floats:
    return encoding.decoded(blocks["start"][cells[:, 0], cells[:, 1]])


def _check_starts(cells: Indices, starts: Floats) -> None:
    for at in np.flatnonzero(~np.isfinite(starts)):
        raise ValueError(
            f"the source at {_name(cells[at])} starts at {starts[at]}, "
            "but a start must be a finite number"
        )


def _name(pair: Indices) -> tuple[int, int]:
    return int(pair[0]), int(pair[1])


def _like(raster: Raster, name: str, values: NDArray[Any]) -> xr.DataArray:
    if values.shape != raster.shape:
        raise ValueError(f"{name} has shape {values.shape}, but the layers {raster.shape}")
    return xr.DataArray(values, dims=raster.template.dims)


def _marks(raster: Raster, name: str, mask: xr.DataArray) -> Array:
    """A mask that is 0 wherever it has no source."""
    marks, encoding = raster.chunked(mask), Encoding.of(name, mask)
    if marks.dtype.kind == "f":
        marks = arrays.where(arrays.isnan(marks), 0, marks)
    if (missing := encoding.missing(marks)) is not None:
        marks = arrays.where(missing, 0, marks)
    marks = encoding.stored(marks)
    if raster.repeats_first_column:
        first, last = marks[:, :1], marks[:, -1:]
        both = arrays.where((first == 0) | ((last != 0) & (last < first)), last, first)
        marks = arrays.concatenate([both, marks[:, 1:]], axis=1)
    return raster.cropped(marks)


def _checked_cells(raster: Raster, name: str, array: NDArray[Any]) -> Indices:
    rows, cols = raster.shape
    if array.shape == raster.shape and cols != 2:
        raise ValueError(f"a mask of {name} must be boolean, or a DataArray; try {name} != 0")
    if array.dtype.kind == "f" and array.size:
        raise ValueError(
            f"the rows and columns of {name} must be integers, not floats; "
            "give map coordinates as {'x': ..., 'y': ...} or {'lon': ..., 'lat': ...}"
        )
    cells = as_pairs(name, array)
    for cell in cells[((cells < 0) | (cells >= raster.shape)).any(axis=1)]:
        raise IndexError(
            f"{_name(cell)} is outside the grid, which has {rows} rows and {cols} columns"
        )
    # A repeated last column is the first.
    cells[:, 1] %= raster.layout.shape[1]
    return cells


def _geometry_as_columns(raster: Raster, name: str, frame: Any) -> Any:
    """A GeoDataFrame's points as a table of the raster's own x and y."""
    if (coordinates := raster.coordinates()) is None:
        return frame
    if is_row(frame) or (frame.crs is None and coordinates.crs is not None):
        hint = "give frame.iloc[[i]]" if is_row(frame) else "give it one with set_crs"
        raise ValueError(f"{name} has a geometry, but no crs; {hint}")
    points = frame.geometry.to_crs(coordinates.crs) if coordinates.crs else frame.geometry
    if not (points.geom_type == "Point").all():
        raise ValueError(f"each geometry of {name} must be a point here; give areas as a mask")
    return {"x": points.x / raster.xy_scales[0], "y": points.y / raster.xy_scales[1]}


def _cells_and_starts(
    raster: Raster, name: str, given: Any, needs_starts: bool
) -> tuple[Any, Floats | None]:
    """The cells and the starts of a dict or a table. Any other thing is passed on."""
    has_geometry = is_vector(given) and hasattr(given, "iloc")
    table = _geometry_as_columns(raster, name, given) if has_geometry else given
    if (keys := _tables.column_names(table)) is not None:
        try:
            coordinates = raster.coordinates()
        except ValueError:
            # With spacing they may be uneven, and rows and columns still name cells.
            if "row" not in keys:
                raise
            coordinates = None
        dims, scales = raster.template.dims, raster.xy_scales
        cells, _, kept = _tables.points(name, table, keys, coordinates, raster.shape, dims, scales)
        field = raster.start_field if needs_starts else "none"
        grid = _amounts.with_start_field(raster.strip, field, needed=True)
        columns = list(getattr(given, "columns", ())) if has_geometry else keys
        return cells, _tables.starts(name, given, columns, kept, grid, has_geometry)
    given = listed(given)
    first = given[0] if isinstance(given, (list, tuple)) and given else given
    if isinstance(first, (str, os.PathLike)):
        raise ValueError(
            f"{name} cannot be text or a path here; give a table, as from pandas.read_csv, "
            "a mask, as from rioxarray.open_rasterio, or {'lon': ..., 'lat': ...}"
        )
    return given, None
