"""Checks the layers and the rules of a query, and cuts the layers into the same chunks."""

from __future__ import annotations

import uuid
from itertools import accumulate, compress
from typing import Any, TypeAlias

import numpy as np
import xarray as xr

from .. import _amounts, _attributes, _coordinates, _movement, _native, _notes
from .._attributes import Encoding
from .._axes import Axes
from .._coordinates import as_2d
from .._layers import Layer, warn_of_boolean_cost
from ._dask import Array, arrays
from ._layout import Axis, Extent, Floats, Layout

Rules: TypeAlias = dict[str, Any]


class Raster:
    """Layers that line up, with their rules, their coordinates and their chunks."""

    def __init__(
        self, layers: dict[str, xr.DataArray | None], others: dict[str, Any], given: Rules
    ) -> None:
        """`others` are the query's other arguments. Those that are rasters must line up too."""
        given = dict(given)
        for name in ("links", "via", "avoid", "stop_at", *_native.OPTIONS):
            if given.pop(name, None) is not None:
                raise ValueError(f"wayfield.xarray does not take {name}; use a wayfield.Grid")
        # The column of a table's starts.
        self.start_field: _amounts.StartField = given.pop("start_field", None)
        arguments = {it: given.pop(it) for it in given.keys() & _movement.ARGUMENTS}
        optional_layers = _movement.by_name(arguments)
        # The layers that are the same everywhere.
        self.uniform = {name: it for name, it in optional_layers.items() if isinstance(it, float)}
        layers = {k: it for k, it in (layers | optional_layers).items() if k not in self.uniform}
        named = {name: as_2d(name, array) for name, array in layers.items() if array is not None}
        if not named:
            raise ValueError("a grid needs a layer: give passable, cost or height")
        self._first = max(named, key=lambda name: _coordinates.georeferencing(named[name]))
        self.template = named[self._first]
        self._check_template()
        named = {name: self._lined_up(name, array) for name, array in named.items()}
        self.encodings = {name: Encoding.of(name, array) for name, array in named.items()}
        warn_of_boolean_cost(named.get("cost"))
        metres = _attributes.metres_per_height(named["height"]) if "height" in named else 1.0
        if "height" in named:
            self.encodings["height"] = self.encodings["height"].in_metres(metres or 1.0)
        for name, array in named.items():
            if _movement.is_step(name) and array.dtype == np.bool_:
                self.encodings[name] = Encoding(nodata=(0,))
        if _native.CURRENT[0] in optional_layers:
            self._turn_current_to_rows()
        # What turns the x and the y of the coordinates into the unit of the reference system.
        self.xy_scales = _coordinates.xy_scales(self.template)

        rasters = {name: it for name, it in others.items() if is_raster(it)}
        self.others = {name: self._lined_up(name, as_2d(name, it)) for name, it in rasters.items()}
        chunked = [it.chunks for it in (*named.values(), *self.others.values()) if it.chunks]
        self.is_lazy = bool(chunked)
        whole = [(size,) for size in self.template.shape]
        # The chunks of the caller's arrays, which include any repeated column.
        self.chunks = tuple(tuple(filter(None, axis)) for axis in (*chunked, whole)[0])

        self.rules, self.repeats_first_column = self._rules(given, metres is None)
        if self.rules["moves"] == "any":
            self._join_short_wrapped_axes()
        # The (row step, column step) of each row, where that varies.
        self.by_row: Floats | None = None
        if isinstance(self.rules["spacing"], list):
            self.by_row = np.array(self.rules.pop("spacing"))
        self.layers = {name: self.cropped(self.chunked(array)) for name, array in named.items()}
        sizes, wrap = self.layers[self._first].chunks, self.rules["wrap"] or ""
        rows, cols = (Axis((0, *accumulate(sizes[at])), "yx"[at] in wrap) for at in (0, 1))
        self.layout = Layout((rows, cols))
        steps, walls = self.strip.reach(self.layout.shape)
        # How far a step leads out of a chunk, and how much further a wall can matter.
        self.reach, self.margin = self.layout.depth(steps, steps), self.layout.depth(*walls)

    @property
    def shape(self) -> Extent:
        """The shape as the caller has it."""
        return self.template.shape[0], self.template.shape[1]

    def coordinates(self) -> _native.Coordinates | None:
        return _coordinates.coordinates(self._first, self.template)

    def chunked(self, array: xr.DataArray) -> Array:
        if array.chunks:
            return array.data.rechunk(self.chunks)
        # With a token, xarray does not read the whole array to hash it.
        sizes = dict(zip(array.dims, self.chunks, strict=True))
        return array.reset_coords(drop=True).chunk(sizes, token=uuid.uuid4().hex).data

    def cropped(self, array: Array) -> Array:
        """Drops the last column of a global raster, if that repeats its first."""
        if not self.repeats_first_column:
            return array
        *others, last = self.chunks[1]
        return array[:, :-1].rechunk((self.chunks[0], tuple(filter(None, (*others, last - 1)))))

    def labelled(self, array: Array) -> xr.DataArray:
        """A result, with the layers' columns, coordinates and reference system."""
        if self.repeats_first_column:
            array = arrays.concatenate([array, array[:, :1]], axis=1).rechunk(self.chunks)
        result: xr.DataArray = Axes.of(self.template).label(array)
        return result

    def _turn_current_to_rows(self) -> None:
        """Makes the current's north point toward row 0, and its east away from column 0."""
        flips = _native.current_flips(self.coordinates())
        for name in compress(_native.CURRENT, flips):
            if name in self.uniform:
                self.uniform[name] *= -1
            else:
                old = self.encodings[name]
                self.encodings[name] = old._replace(scale=-old.scale, offset=-old.offset)

    def _join_short_wrapped_axes(self) -> None:
        """Makes one chunk of each axis so short that a source would meet itself across the seam."""
        wrap, most = self.rules["wrap"] or "", _native.LINE_REACH + 1
        self.chunks = tuple(
            (size,) if name in wrap and size <= most else cuts
            for name, size, cuts in zip("yx", self.shape, self.chunks, strict=True)
        )

    def _check_template(self) -> None:
        if 0 in self.shape:
            raise ValueError(f"{self._first} has no cells: its shape is {self.shape}")
        _coordinates.check_y_first(self._first, self.template)

    def _lined_up(self, name: str, array: xr.DataArray) -> xr.DataArray:
        first, template = self._first, self.template
        if name == first:
            return template
        if set(array.dims) != set(template.dims):
            raise ValueError(
                f"{name} has the dimensions {array.dims}, but {first} {template.dims}; rename them"
            )
        array = array.transpose(*template.dims)
        if array.shape != template.shape:
            raise ValueError(
                f"{name} and {first} do not line up: {name} has shape {array.shape}, "
                f"but {first} {template.shape}"
            )
        _coordinates.check_same_ground(name, array, first, template)
        return array

    def _rules(self, given: Rules, heights_lack_unit: bool) -> tuple[Rules, bool]:
        """Every rule in force, and whether the last column repeats the first."""
        # None is the raster's own default, but for `wrap`, where it is a value.
        given = {name: it for name, it in given.items() if it is not None or name == "wrap"}
        try:
            coordinates = self.coordinates()
        except ValueError:
            if given.get("spacing") is None:
                raise
            coordinates = None
        rules, repeats, notes = _native.raster_rules(
            self.shape, coordinates, heights_lack_unit, given
        )
        # The engine checks the rules on a strip of the raster's height, and of its width's parity.
        strip = Layer(np.ones((self.shape[0], 2 - (self.shape[1] - repeats) % 2), np.uint8))
        grid = _native.Grid(dict.fromkeys(self.encodings, strip) | self.uniform, rules | given)
        # Its distances have the raster's unit, so it converts the starts.
        self.strip = grid if coordinates is None else grid.with_coordinates(coordinates)
        if given.get("spacing") is None:
            notes = _coordinates.notes(self._first, self.template, coordinates, notes)
        _notes.warn(notes)
        return rules, repeats


def is_raster(value: object) -> bool:
    """Whether an argument is a raster, as opposed to cells or one value for each source."""
    return isinstance(value, xr.DataArray) and value.ndim >= 2
