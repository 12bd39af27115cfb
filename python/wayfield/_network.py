"""Networks of links between places."""

from __future__ import annotations

from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _notes, _pickles
from ._arguments import Cell, PathLike, as_path, as_threads
from ._corridor import Corridor
from ._grid_base import GridBase, Request
from ._native import Grid as NativeGrid
from ._native import Network as NativeNetwork
from ._outputs import Amount, OutputOptions, Target, presenting
from ._places import Places
from ._route import Route

if TYPE_CHECKING:
    from typing_extensions import Unpack

Join: TypeAlias = Literal["neighbours", "tree", "all"]


class Network:
    """Links between places, each along the cheapest route from edge to edge.

    `Grid.network` makes one. Jupyter shows it on its map.

    >>> network = wayfield.Grid([[1, 1, 1, 1, 0, 1]]).network([(0, 0), (0, 1), (0, 3), (0, 5)])
    >>> network
    <wayfield.Network 2 links among 4 places, in 2 groups>
    >>> network.pairs.tolist(), network.costs.tolist(), network.groups
    ([[0, 1], [1, 2]], [1.0, 2.0], [[0, 1, 2], [3]])

    Attributes:
        pairs: The indices of the two places of each link, as a sorted ``(n, 2)`` array. A pair
            comes once, unless steps are one-way; then each direction is a link.
        costs: The cost of each link.
        groups: The sets of places that links connect. A place with no link is a set by itself.
        snapped: Each blocked place that `snap` moved, with the cell that it was moved to.
    """

    pairs: NDArray[np.int64]
    costs: NDArray[np.float64]
    groups: list[list[int]]
    snapped: dict[Cell, Cell]
    _grid: GridBase
    _places: Places
    # The request's options, and the arguments `join` and `keep`.
    _options: dict[str, Any]
    _choice: tuple[Join, int | None]

    @classmethod
    def _solve(cls, grid: GridBase, request: Request, join: Join, keep: int | None) -> Network:
        if request[0].is_mask:
            raise ValueError(
                "a boolean mask does not tell its areas apart; give places an array with a "
                "whole number for each area, as scipy.ndimage.label makes"
            )
        if keep is not None and not (isinstance(keep, Integral) and 1 <= keep < 2**32):
            raise ValueError(f"keep must be a whole number from 1, not {keep!r}")
        self = cls.__new__(cls)
        self._grid, self._places, self._options = grid._as_it_is_now(), request[0], request[-1]
        self._choice = join, None if keep is None else int(keep)
        self._native = native = NativeNetwork(self._grid._native, request, *self._choice)
        self.pairs, self.costs, self.groups = native.pairs(), native.costs(), native.groups()
        self.snapped = dict(native.snapped())
        _notes.warn(native.blocked_notes(self._grid._native, self._places))
        return self

    def __init__(self) -> None:
        raise TypeError("a Network is made by Grid.network")

    @cached_property
    def _native(self) -> NativeNetwork:
        """The engine's network, which a pickle leaves out."""
        request = self._places, None, None, as_threads(None), self._options
        return NativeNetwork(self._grid._native, request, *self._choice)

    @cached_property
    def routes(self) -> list[Route]:
        """The route of each link."""
        ends = self._places, self._places
        return [Route._of(self._grid, native, ends) for native in self._native.routes()]

    def mosaic(self, within: Amount | None = None, *, threads: int | None = None) -> Corridor:
        """One map of all the links' corridors. Its `distance` is each cell's least detour.

        That is the least, over the links, of the cost of the best route through the cell less the
        link's own cost. It is ``inf`` beyond `within`, such as 500 or "10min".

        >>> wayfield.Grid(np.ones((3, 2), bool)).network([(0, 0), (0, 1)]).mosaic(2).distance
        array([[ 0.,  0.],
               [ 2.,  2.],
               [inf, inf]])
        """
        margin = None if within is None or within == np.inf else str(within)
        detours, most = self._native.mosaic(self._grid._native, margin, as_threads(threads))
        mosaic = Corridor._of(self._grid, detours, 0.0, [self._places], self.snapped)
        mosaic._within = most
        return mosaic

    def save(self, path: PathLike, **options: Unpack[OutputOptions]) -> None:
        """Writes the links as the command does: .gpkg, .geojson, .json, .csv, .txt or .png."""
        self._write(presenting(self._grid._native, options), (as_path("path", path), ""))

    def _write(self, grid: NativeGrid, target: Target) -> bytes:
        return self._native.write(grid, target, self._places.moved(self.snapped))

    def _repr_png_(self) -> bytes:
        return self._write(self._grid._native, (None, "png"))

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"routes": self.routes, "_places": tuple(self._places)}
        return _pickles.versioned(**{name: it for name, it in state.items() if name != "_native"})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_pickles.checked(state), _places=Places(*state["_places"]))

    def __repr__(self) -> str:
        return f"<wayfield.Network {self._native.summary()}>"
