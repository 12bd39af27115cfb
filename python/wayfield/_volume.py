"""Fields and routes in three dimensions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native, _notes, _pickles
from ._arguments import PathLike, as_limit, as_path, as_threads
from ._buffers import VOLUME_BUFFERS
from ._layers import Layer, packed
from ._volume_arguments import (
    Places,
    Shape,
    Voxel,
    as_layers,
    as_places,
    as_row,
    as_starts,
)


class Volume:
    """A map in three dimensions, with its rules of movement. A cell is its index in the array.

    Args:
        passable: True where a cell is open.
        cost: The cost for each unit of length. Infinity, NaN and masked cells block.
        image: With `contrast`, a step also costs that much for each unit by which this differs
            at its two ends. NaN and masked cells block.
        moves: Steps to the cells that share a face (6), an edge too (18), or a corner too (26).
        corners: With "avoid", every cell of the box that a step spans must be open. With
            "squeeze", only its ends must.
        spacing: The size of a cell: one number, or one for each axis.
        diagonal: With 1, every step is as long as a straight one.
        wrap: The axes that are periodic, such as ``(0, 2)``.
        charge: Whether a step pays for the cell entered, or the mean of both.
        clearance: Blocks each cell whose centre is nearer than this to a blocked cell's.
        copy: With False, layers in C or Fortran order are borrowed, and must be left unchanged.

    >>> volume = wayfield.Volume(np.ones((4, 5, 6), bool), spacing=(4, 1, 1))
    >>> volume.field_from((0, 0, 0)).farthest
    ((3, 4, 5), 21.0)
    """

    def __init__(
        self,
        passable: ArrayLike | None = None,
        *,
        cost: ArrayLike | None = None,
        image: ArrayLike | None = None,
        contrast: float | None = None,
        moves: Literal[6, 18, 26] = 6,
        corners: Literal["avoid", "squeeze"] = "avoid",
        spacing: ArrayLike = 1,
        diagonal: float | None = None,
        wrap: int | Sequence[int] = (),
        charge: Literal["enter", "mean"] = "enter",
        clearance: float = 0,
        copy: bool = True,
    ) -> None:
        given = {"passable": passable, "cost": cost, "image": image}
        shape, is_fortran, layers = as_layers(given, copy)
        rules = {"moves": moves, "corners": corners, "spacing": spacing, "diagonal": diagonal}
        others = {"wrap": wrap, "charge": charge, "contrast": contrast, "clearance": clearance}
        self._layers: list[Layer | None] | None = layers
        self._native = _native.Volume(shape, is_fortran, layers, {**rules, **others}, None)

    @classmethod
    def _of(cls, native: _native.Volume) -> Volume:
        volume = cls.__new__(cls)
        volume._native, volume._layers = native, None
        return volume

    @property
    def shape(self) -> Shape:
        """How many cells lie along each axis."""
        return self._native.shape

    @property
    def rules(self) -> dict[str, Any]:
        """The rules in force, as `Volume` takes them."""
        return self._native.rules

    def open_cells(self) -> NDArray[np.bool_]:
        """A mask of the cells that neither a layer nor the clearance blocks."""
        return self._shaped(self._native.open_cells())

    def field_from(
        self,
        sources: ArrayLike,
        *,
        start: ArrayLike | None = None,
        limit: float | None = None,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | VolumeField | None = None,
        threads: int | None = None,
    ) -> VolumeField:
        """The cost of travelling from the nearest source to each cell.

        Args:
            sources: A cell, an ``(n, 3)`` array of them, or a boolean mask, whose cells count as
                ``np.argwhere`` lists them. A source on a blocked cell is an error, but the blocked
                cells of a mask are left out.
            start: The sources' own distances: one number, one for each source, or an array of
                the volume's shape.
            limit: Leaves cells beyond this distance unreached, and does not search them.
            dtype: ``np.float64``, or ``np.float32`` to solve in 32 bits.
            out: An array in the volume's order to solve into, or a field, which is then spent.
            threads: The most threads to use; all cores by default.
        """
        return VolumeField._solve(
            self, self._query(False, sources, start, limit), dtype, out, threads
        )

    def field_to(
        self,
        sources: ArrayLike,
        *,
        start: ArrayLike | None = None,
        limit: float | None = None,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | VolumeField | None = None,
        threads: int | None = None,
    ) -> VolumeField:
        """The cost of travelling from each cell to the nearest source. See `field_from`."""
        return VolumeField._solve(
            self, self._query(True, sources, start, limit), dtype, out, threads
        )

    def route(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        limit: float | None = None,
        threads: int | None = None,
    ) -> VolumeRoute | None:
        """The cheapest route, or None if an end is blocked or no route is within the `limit`.

        Given several starts or goals, or masks, it joins the best pair.

        >>> wayfield.Volume(np.ones((3, 3, 3), bool), moves=26).route((0, 0, 0), (2, 2, 2)).cells
        array([[0, 0, 0],
               [1, 1, 1],
               [2, 2, 2]])
        """
        ends = as_places("start", start, self.shape), as_places("goal", goal, self.shape)
        return self._route(self._native.route(*ends, (as_limit(limit), as_threads(threads))))

    def routes(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        limit: float | None = None,
        threads: int | None = None,
    ) -> list[VolumeRoute | None]:
        """The route from each start to the goal of the same index. A lone one serves every pair."""
        ends = as_places("starts", starts, self.shape), as_places("goals", goals, self.shape)
        counts = [len(end.cells) for end in ends]
        if counts[0] != counts[1] and 1 not in counts:
            raise ValueError(f"there are {counts[0]} starts, but {counts[1]} goals")
        first, last = (
            Places(it.flatten(), False) for it in np.broadcast_arrays(*(end.cells for end in ends))
        )
        found = self._native.routes(first, last, (as_limit(limit), as_threads(threads)))
        return [self._route(route) for route in found]

    def matrix(
        self,
        sources: ArrayLike,
        targets: ArrayLike | None = None,
        *,
        limit: float | None = None,
        threads: int | None = None,
    ) -> NDArray[np.float64]:
        """The cost from each source (a row) to each target (a column), or inf with no route.

        Without `targets`, the sources serve as both.
        """
        rows = as_places("sources", sources, self.shape)
        cols = rows if targets is None else as_places("targets", targets, self.shape)
        costs = self._native.matrix(rows, cols, (as_limit(limit), as_threads(threads)))
        return costs.reshape(len(rows.cells), len(cols.cells))

    def _query(
        self, to: bool, sources: ArrayLike, start: ArrayLike | None, limit: float | None
    ) -> _Query:
        places = as_places("sources", sources, self.shape)
        return _Query(to, places, as_starts(start, places, self.shape), as_limit(limit))

    def _route(self, native: _native.VolumeRoute | None) -> VolumeRoute | None:
        return None if native is None else VolumeRoute._of(self, native)

    def _shaped(self, row: NDArray[Any]) -> NDArray[Any]:
        return row.ravel().reshape(self.shape, order="F" if self._native.is_fortran else "C")

    def __repr__(self) -> str:
        return f"<wayfield.Volume {' x '.join(map(str, self.shape))}, moves={self.rules['moves']}>"

    def __getstate__(self) -> dict[str, Any]:
        read = (self._native.values(number) for number in range(3))
        layers = self._layers or [None if it is None else packed(it[None]) for it in read]
        return _pickles.versioned(
            shape=self.shape,
            is_fortran=self._native.is_fortran,
            layers=[layer and tuple(layer) for layer in layers],
            rules=self.rules,
            header=self._native.header,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.checked(state)
        self._layers = [layer and Layer(*layer) for layer in state["layers"]]
        self._native = _native.Volume(**{**state, "layers": self._layers})


class _Query(NamedTuple):
    to: bool
    sources: Places
    starts: NDArray[np.float64]
    limit: float


class VolumeField:
    """The distance of every cell of a `Volume` from, or to, the nearest source.

    `Volume.field_from` and `Volume.field_to` make one. Its arrays are read-only, and have the
    shape and the order of the volume's.
    """

    _volume: Volume
    _query: _Query
    _solved: tuple[_native.VolumeField, NDArray[np.floating[Any]]] | None

    def __init__(self) -> None:
        raise TypeError("a VolumeField is made by Volume.field_from or Volume.field_to")

    @classmethod
    def _solve(
        cls,
        volume: Volume,
        query: _Query,
        dtype: DTypeLike | None,
        out: object,
        threads: int | None,
    ) -> VolumeField:
        is_fortran, options = volume._native.is_fortran, (query.limit, as_threads(threads))
        order: Literal["C", "F"] = "F" if is_fortran else "C"
        if out is None:
            buffer = np.empty(volume.shape, VOLUME_BUFFERS.as_dtype(dtype), order)
        else:
            given = out._unspent()[1] if isinstance(out, VolumeField) else out
            buffer = VOLUME_BUFFERS.checked(given, dtype, volume.shape, volume._layers or (), order)
        if isinstance(out, VolumeField):
            out._solved = None
        native = volume._native.field(
            query.to, query.sources, query.starts, options, as_row(buffer, is_fortran)
        )
        field = cls.__new__(cls)
        field._volume, field._query, field._solved = volume, query, (native, buffer)
        should_reach = query.sources.is_mask and (query.starts <= query.limit).all()
        if should_reach and not np.isfinite(buffer[tuple(query.sources.cells.T)]).any():
            _notes.warn(["the mask of sources gives no place: it marks no open cell"])
        return field

    def _unspent(self) -> tuple[_native.VolumeField, NDArray[np.floating[Any]]]:
        if self._solved is None:
            raise ValueError("this field is spent: it was given as out=, so use that call's result")
        return self._solved

    @property
    def volume(self) -> Volume:
        """The volume that it was solved on."""
        return self._volume

    @property
    def distance(self) -> NDArray[np.floating[Any]]:
        """Each cell's distance, which is inf where it is unreached."""
        distance = self._unspent()[1].view()
        distance.setflags(write=False)
        return distance

    @property
    def nearest(self) -> NDArray[np.int32]:
        """The number of each cell's nearest source, or -1. It is worked out on first use."""
        return self._volume._shaped(self._unspent()[0].nearest())

    @property
    def farthest(self) -> tuple[Voxel, float] | None:
        """The reached cell with the greatest distance, and that distance, if any is reached."""
        return self._unspent()[0].farthest()

    def route(self, cell: ArrayLike) -> VolumeRoute | None:
        """The route between a cell and its source, in the order of travel; None if unreached."""
        return self._volume._route(self._unspent()[0].route(self._one_cell("cell", cell)))

    def save(
        self,
        path: PathLike,
        values: Literal["distance", "nearest"] = "distance",
        *,
        through: ArrayLike | None = None,
    ) -> None:
        """Writes a .npy, or a .nii or .nii.gz with the affine of the scan that was read.

        A .png shows the distances in three slices `through` a cell, which by default is a source.
        """
        if values not in ("distance", "nearest"):
            raise ValueError(f'values must be "distance" or "nearest", not {values!r}')
        if through is not None and not as_path("path", path).lower().endswith(".png"):
            raise ValueError("through chooses the slices of a picture, so it needs a .png")
        if through is None:
            cells = self._query.sources.cells
            through = cells[len(cells) // 2] if len(cells) else (0, 0, 0)
        self._unspent()[0].save(
            as_path("path", path), values == "nearest", self._one_cell("through", through)
        )

    def _one_cell(self, name: str, cell: ArrayLike) -> Voxel:
        cells = as_places(name, cell, self._volume.shape).cells
        if len(cells) != 1:
            raise ValueError(f"{name} must be one (i, j, k), but it has {len(cells)} cells")
        i, j, k = cells[0].tolist()
        return i, j, k

    def __repr__(self) -> str:
        return f"<wayfield.VolumeField {' x '.join(map(str, self._volume.shape))}>"

    def __getstate__(self) -> dict[str, Any]:
        # Solving is faster than storing, and gives the same bits.
        to, sources, starts, limit = self._query
        query = {"to": to, "sources": tuple(sources), "starts": starts, "limit": limit}
        return _pickles.versioned(volume=self._volume, dtype=self.distance.dtype.name, **query)

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.checked(state)
        query = _Query(state["to"], Places(*state["sources"]), state["starts"], state["limit"])
        vars(self).update(vars(self._solve(state["volume"], query, state["dtype"], None, None)))


class VolumeRoute:
    """One shortest path through a `Volume`. Its arrays are read-only."""

    _volume: Volume
    _path: _native.VolumeRoute

    def __init__(self) -> None:
        raise TypeError("a VolumeRoute is made by Volume.route or VolumeField.route")

    @classmethod
    def _of(cls, volume: Volume, native: _native.VolumeRoute) -> VolumeRoute:
        route = cls.__new__(cls)
        route._volume, route._path = volume, native
        return route

    @cached_property
    def cells(self) -> NDArray[np.int64]:
        """Its cells in the order of travel, with both ends, as an ``(n, 3)`` array."""
        return _read_only(self._path.cells)

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        """The cost so far at each cell, from 0."""
        return _read_only(self._path.costs)

    @property
    def cost(self) -> float:
        """The sum of its steps' costs."""
        return float(self.costs[-1])

    @property
    def length(self) -> float:
        """The sum of its steps' lengths."""
        return self._path.length

    def save(self, path: PathLike) -> None:
        """Writes a .csv, .json or .txt, or a .png of the route over three slices."""
        self._volume._native.save_route(as_path("path", path), self._path)

    def __repr__(self) -> str:
        start, goal = map(tuple, self.cells[[0, -1]].tolist())
        return f"<wayfield.VolumeRoute from {start} to {goal}, cost={self.cost:g}>"

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.versioned(
            volume=self._volume, cells=self.cells, costs=self.costs, length=self.length
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _pickles.checked(state)
        self._volume = state["volume"]
        cells = as_places("cells", state["cells"], self._volume.shape)
        self._path = _native.VolumeRoute(cells, state["costs"], state["length"])


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array
