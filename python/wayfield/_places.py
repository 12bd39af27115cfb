"""The places of a query: cells, a mask, a table, or text that the command would take as a PLACE."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from . import _amounts, _coordinates, _native, _notes, _placing, _tables
from ._arguments import (
    Cell,
    CellsLike,
    PathLike,
    as_array,
    as_cell,
    as_pairs,
    is_plain_cell,
    listed,
    with_masks,
)
from ._attributes import decoded_starts
from ._inputs import Inputs, is_row, is_vector, row_as_feature
from ._layers import as_layer


class GeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...


PlacesLike: TypeAlias = (
    CellsLike | Mapping[str, Any] | PathLike | GeoInterface | Iterable[PathLike | GeoInterface]
)
# The attributes of one place, each with its name.
Attributes: TypeAlias = Sequence[tuple[str, bool | int | float | str]]

# What a mask should mark: an open cell, any cell, or nothing.
_Needs: TypeAlias = Literal["open", "cell"] | None

_TEXT = (str, os.PathLike)


class Places(NamedTuple):
    """Places, in the form that the native module takes.

    Each cell is a place, unless there are `features`. Those divide the cells in order, and
    each is ``(how many cells, whether it is an area, its name, its value in a mask raster)``.
    `offsets` tell how far each place is from the centre of its cell, in rows and columns.
    """

    cells: NDArray[np.int64]
    is_mask: bool = False
    starts: NDArray[np.float64] | None = None
    features: Sequence[tuple[int, bool, str | None, int | None]] | None = None
    offsets: NDArray[np.float64] | None = None
    # Those of each feature, if any has some.
    attributes: Sequence[Attributes] | None = None

    @property
    def total(self) -> int:
        """How many places there are."""
        return len(self.cells if self.features is None else self.features)

    def starting_at(self, start: _amounts.StartLike, grid: _native.Grid) -> Places:
        """These places with starts: one number, one for each, or one for every cell of the grid."""
        start, unit = _amounts.split_unit(start, grid)
        values, shape = with_masks(start), grid.shape
        if values.shape in (shape, file_shape(grid)) and self.total == len(self.cells):
            _check_raster("start", start, values.shape, grid)
            # Cells outside the grid are refused later, by name.
            inside = self.cells if self.is_mask else self.cells.clip(0, np.subtract(shape, 1))
            values = values[inside[:, 0], inside[:, 1]]
        elif values.shape not in ((), (self.total,)):
            raise ValueError(
                f"start has shape {values.shape}; give one number, one for each of the "
                f"{self.total} sources, or, if none is an area, an array of the grid's shape"
            )
        values = decoded_starts(values, start)
        return self._replace(starts=np.full(self.total, _amounts.starts(values, unit, grid)))

    def moved(self, snapped: dict[Cell, Cell]) -> Places:
        """These places, once snapped."""
        if not snapped:
            return self
        cells = [snapped.get((row, col), (row, col)) for row, col in self.cells.tolist()]
        return self._replace(cells=np.array(cells, np.int64), offsets=None)

    def labelled(self, nearest: NDArray[np.int32]) -> NDArray[np.int32]:
        """`nearest`, with a mask raster's own values in place of its places' indices."""
        values = [feature[3] for feature in self.features or ()]
        if all(value is None for value in values):
            return nearest
        labels = [index if value is None else value for index, value in enumerate(values)]
        labelled = np.array([*labels, -1], np.int32)[nearest]
        labelled.setflags(write=False)
        return labelled


class PlaceIndex:
    """Finds each of some places by its number, at once however many they are."""

    def __init__(self, places: Places) -> None:
        self._places = places
        # Where the cells of each place begin, and where the last one's end.
        self._firsts: Sequence[int] = range(len(places.cells) + 1)
        if places.features is not None:
            self._firsts = list(accumulate((it[0] for it in places.features), initial=0))

    def cells_of(self, index: int) -> NDArray[np.int64]:
        """The cells of a place."""
        return self._places.cells[self._firsts[index] : self._firsts[index + 1]]

    def label(self, index: int) -> str:
        """What the command calls a place: its name, or else its first cell."""
        features = self._places.features
        if features is not None and (name := features[index][2]) is not None:
            return name
        row, col = self.cells_of(index)[0]
        return f"cell:{row},{col}"

    def described(self, index: int) -> tuple[str, Attributes]:
        """The label and the attributes of a place."""
        attributes = self._places.attributes
        return self.label(index), attributes[index] if attributes else ()


def as_places(
    name: str,
    places: object,
    grid: _native.Grid,
    needs: _Needs = "open",
    takes_labels: bool = False,
) -> Places:
    """The places in the argument `name`. A mask that lacks what it `needs` is warned of.

    With `takes_labels`, a grid of whole numbers is an area for each, as a mask raster is.
    """
    if is_plain_cell(places):
        return Places(_on_grid(np.array((places,), np.int64), grid))
    if isinstance(places, _TEXT):
        return _found([places], grid)
    if (table := from_table(name, places, grid)) is not None:
        return table
    places = listed(places)
    if isinstance(places, (list, tuple)) and places and isinstance(places[0], _TEXT):
        if not all(isinstance(place, _TEXT) for place in places):
            raise ValueError(f"{name} mixes text and cells; write a cell as 'cell:ROW,COL'")
        return _found(places, grid)
    if _coordinates.is_data_array(places) and np.ndim(raster := cast("Any", places)) > 2:
        places = _coordinates.as_2d(name, raster)
    if takes_labels and isinstance(places, np.ma.MaskedArray) and places.shape[-1:] != (2,):
        places = places.filled(0)
    array = as_array(name, places)
    if array.dtype.kind == "b":
        _check_raster(f"the mask of {name}", places, array.shape, grid)
        return _from_mask(name, array, grid, needs)
    is_raster = array.ndim == 2 and array.shape[1] != 2
    fits = array.shape in (grid.shape, file_shape(grid))
    # Two rows may be the result of np.where, of which `as_pairs` tells.
    if is_raster and takes_labels and (fits or len(array) > 2):
        _check_raster(name, places, array.shape, grid)
        labels = as_layer(name, array, copy=False, origin=places)
        cells, _, areas, *_ = _native.labelled_areas(grid, name, labels)
        _notes.warn([] if areas else [f"{name} marks no area; number the areas from 1"])
        return Places(cells, features=areas)
    if is_raster and fits:
        raise ValueError(f"a mask of {name} must be boolean, not {array.dtype}; try {name} != 0")
    return Places(_on_grid(as_pairs(name, array), grid))


def _check_raster(name: str, given: object, shape: tuple[int, ...], grid: _native.Grid) -> None:
    """Refuses a raster of this `shape` that is not on the cells of the grid."""
    if shape not in (grid.shape, file_shape(grid)):
        raise ValueError(f"{name} has shape {shape}, but the grid {grid.shape}")
    # A mask that is made from a layer keeps any reference system that the grid's `crs` replaced.
    if (coordinates := grid.coordinates) is not None:
        _placing.check_on_grid({name: given}, coordinates, coordinates.crs)


def _from_mask(name: str, mask: NDArray[np.bool_], grid: _native.Grid, needs: _Needs) -> Places:
    if mask.shape != grid.shape:
        mask = np.column_stack([mask[:, 0] | mask[:, -1], mask[:, 1:-1]])
    indices = np.flatnonzero(mask)
    cells = np.empty((len(indices), 2), np.int64)
    np.divmod(indices, grid.shape[1], out=(cells[:, 0], cells[:, 1]))
    if needs and not (grid.is_any_open(cells) if needs == "open" else len(cells)):
        why = "every cell that it marks is blocked" if len(cells) else "it marks no cell"
        _notes.warn([f"the mask of {name} gives no place: {why}"])
    return Places(cells, is_mask=True)


def as_cells(name: str, places: object, grid: _native.Grid) -> NDArray[np.int64] | None:
    """Every cell of some places, of which there may be none, in a new array. None stays None."""
    if places is None:
        return None
    cells = grid.plain_cells(places)
    return as_places(name, places, grid, needs=None).cells if cells is None else cells


def as_sources(
    sources: object,
    grid: _native.Grid,
    start: _amounts.StartLike | None,
    field: _amounts.StartField,
) -> Places:
    """The sources of a field, with the starts that `start` gives, or else a column."""
    if not is_plain_cell(sources):
        grid = _amounts.with_start_field(grid, field if start is None else "none", needed=True)
    places = as_places("sources", sources, grid)
    return places if start is None else places.starting_at(start, grid)


def without_blocked(sources: Places, grid: _native.Grid, snap: float) -> Places:
    """The sources, with the blocked ones as areas: a field leaves those out, but counts them."""
    label = PlaceIndex(sources).label
    blocked, note = _native.blocked_sources(grid, sources, snap, lambda at: repr(label(at)))
    if not blocked:
        return sources
    if len(blocked) == sources.total:
        raise ValueError("every source is blocked; move them, or let snap find open cells nearby")
    _notes.warn([note])
    features = list(sources.features or [(1, False, None, None)] * sources.total)
    for index in blocked:
        features[index] = (1, True, *features[index][2:])
    return sources._replace(features=features)


def as_one_cell(name: str, place: PlacesLike, grid: _native.Grid) -> Cell:
    """The cell that the argument called `name` stands for."""
    return as_one_point(name, place, grid)[0]


def as_one_point(
    name: str, place: PlacesLike, grid: _native.Grid
) -> tuple[Cell, tuple[float, float]]:
    """The same cell, and how far the place is from its centre."""
    found = None
    if is_plain_cell(place):
        cell = place
    else:
        found = _found([place], grid) if isinstance(place, _TEXT) else from_table(name, place, grid)
        cell = as_cell(name, place if found is None else found.cells)
    if grid.repeats_first_column and cell[1] == grid.shape[1]:
        cell = cell[0], 0
    down, across = (0, 0) if found is None or found.offsets is None else found.offsets[0]
    return cell, (down, across)


def from_table(name: str, table: object, grid: _native.Grid) -> Places | None:
    """The places in a dict, a table or features, or None for any other thing."""
    # With no coordinates, a geometry could only be taken for columns and rows.
    if is_vector(table) and (grid.coordinates or not _tables.has_cell_columns(table)):
        return _from_row(name, table, grid) if is_row(table) else _from_features(name, table, grid)
    if (keys := _tables.column_names(table)) is None:
        return None
    cells, offsets, kept = _tables.points(name, table, keys, grid.coordinates, file_shape(grid))
    starts = _tables.starts(name, table, keys, kept, grid, is_vector(table))
    names = _tables.place_names(table, keys, kept)
    features = None if names is None else [(1, False, it, None) for it in names]
    return Places(_on_grid(cells, grid), starts=starts, features=features, offsets=offsets)


def _from_features(name: str, features: object, grid: _native.Grid) -> Places:
    inputs = Inputs()
    key = inputs.vector(name, features)
    return _found([key], grid.with_options({}, inputs.supplied)[0])


def _from_row(name: str, row: object, grid: _native.Grid) -> Places:
    """A row has lost its frame's `crs`. If it cannot be in degrees, it is in the map's system."""
    try:
        return _from_features(name, row, grid)
    except (IndexError, ValueError):
        if grid.coordinates is None or (crs := grid.coordinates.crs) is None:
            raise
    places = _from_features(name, row_as_feature(row, crs), grid)
    _notes.warn([
        f"{name} is one row, which has no crs, so it is taken to be in the map's system; "
        "frame.iloc[[i]] keeps the crs"
    ])  # fmt: skip
    return places


def file_shape(grid: _native.Grid) -> Cell:
    """The grid's shape, with any last column of its files that repeats the first."""
    rows, cols = grid.shape
    return rows, cols + grid.repeats_first_column


def _on_grid(cells: NDArray[np.int64], grid: _native.Grid) -> NDArray[np.int64]:
    """Moves any cells of a repeated column to the first, in place."""
    if grid.repeats_first_column:
        cells[cells[:, 1] == grid.shape[1], 1] = 0
    return cells


def _found(texts: Sequence[PathLike], grid: _native.Grid) -> Places:
    found = [_native.find_places(grid, os.fspath(text)) for text in texts]
    cells, starts, features, offsets, attributes, notes = zip(*found, strict=True)
    _notes.warn(note for part in notes for note in part)
    features_in_order = [feature for part in features for feature in part]
    for text, own_cells, own_features in zip(texts, cells, features, strict=True):
        if any(feature[1] for feature in own_features) and not grid.is_any_open(own_cells):
            _notes.warn([f"every cell that {os.fspath(text)} marks is blocked"])
    # One file's cells may be a large area, which is not worth copying.
    all_cells = cells[0] if len(cells) == 1 else np.concatenate(cells)
    all_starts, all_offsets = np.concatenate(starts), np.concatenate(offsets)
    parts = (own or [()] * len(part) for own, part in zip(attributes, features, strict=True))
    in_order = [each for part in parts for each in part] if any(attributes) else None
    return Places(all_cells, False, all_starts, features_in_order, all_offsets, in_order)
