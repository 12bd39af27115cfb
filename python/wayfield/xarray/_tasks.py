"""What runs on the workers. A task reads one chunk, and gets all else from its arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arguments import Cell
from .._layers import Encoding, Layer, as_layer
from .._places import Places
from ._layout import Chunk, Extent, Floats, Frame, Indices, Layout, Window
from ._raster import LAYERS, Rules
from ._sources import Blocks, Listed, Share

_PLACE = re.compile(r" at \((\d+), (\d+)\)")
# The engine's advice that does not apply here, and what does.
_ADVICE = [
    (re.compile(r"np\.ma\.masked_less\(cost, 0\)"), "cost.where(cost >= 0)"),
    (re.compile(r", or let snap.*"), ""),
]


class Job(NamedTuple):
    """All that it takes to solve a chunk, with a halo of `depth`, besides its own blocks."""

    layout: Layout
    chunk: Chunk
    depth: Extent
    # How far a step leads, which is the depth of the rims and halos that hold distances.
    reach: Extent
    # How much further the layers are needed, to tell which cells clearance blocks.
    margin: Extent
    # Each layer's samples on each patch of the halo and the margin.
    patches: dict[str, list[NDArray[Any]]]
    encodings: dict[str, Encoding]
    rules: Rules
    sources: Share
    to: bool
    limit: float
    threads: int

    @property
    def inputs(self) -> tuple[str, ...]:
        return (*self.encodings, *self.sources.inputs)

    def window(self) -> Window:
        return Window(self.layout, self.chunk, self.depth)

    def rim_cells(self, window: Window) -> Indices:
        return self.layout.rim(self.chunk, self.reach).cells() + window.inset

    def wide_window(self) -> Window:
        (rows, cols), (more_rows, more_cols) = self.depth, self.margin
        return Window(self.layout, self.chunk, (rows + more_rows, cols + more_cols))


class Halo(NamedTuple):
    """The final distances on a halo, and how many steps each cell has to go on its flat."""

    distances: Floats
    depths: Floats


class Visited(NamedTuple):
    rim: Floats
    halo: Floats
    # The distance, the number and the cell of the chunk's nearest goal.
    goal: tuple[float, int, Cell] | None


class Pointed(NamedTuple):
    """Where the directions from a chunk's rim lead."""

    # The number of a source; or -1, where unreached; or -2 less the index of a halo cell.
    ends: Indices
    depths: Floats
    # For each halo cell, the depth below which it would change a direction.
    matters_below: Floats


class Leg(NamedTuple):
    """The part of a route that lies in one window, in the order of travel."""

    cells: Indices
    # The direction of each cell but the first.
    codes: NDArray[np.uint8]
    costs: Floats
    length: float
    # The source where it starts, unless it comes in from the halo.
    source: int | None
    # Whether it may hang on how deep the halo lies in a flat.
    needs_depths: bool


def read_frames(
    blocks: Blocks, layout: Layout, chunk: Chunk, depth: Extent, encodings: dict[str, Encoding]
) -> dict[str, Frame]:
    """Checks a chunk's layers, and gives their samples on its rim."""
    samples = _samples(blocks, encodings)
    with _placed(Window(layout, chunk, (0, 0))):
        _grid(samples, encodings, {"max_climb": 0} if "height" in samples else {})
    return {name: Frame.of(values, depth) for name, values in samples.items()}


def visit(blocks: Blocks, job: Job, slots: Indices, starts: Floats, goals: Share | None) -> Visited:
    """Spreads distances from some rim cells, and the job's sources, to the rim and the halo."""
    window, near = job.window(), Window(job.layout, job.chunk, job.reach)
    rim, halo = job.rim_cells(window), near.halo_cells() - near.inset + window.inset
    distance = _solve(blocks, job, window, rim[slots], starts)
    goal = None
    if goals is not None:
        cells, _, numbers, _ = goals.listed(blocks)
        found = distance[window.own][tuple(cells.T)]
        best = np.lexsort((numbers, found))[0]
        row, col = (cells[best] + job.layout.corner(job.chunk)).tolist()
        goal = float(found[best]), int(numbers[best]), (row, col)
    return Visited(distance[tuple(rim.T)], distance[tuple(halo.T)], goal)


def distance_block(blocks: Blocks, job: Job, rim: Floats) -> Floats:
    """A chunk's distances, from the final ones on its rim. The job has no halo."""
    window, is_reached = job.window(), np.isfinite(rim)
    return _solve(blocks, job, window, job.rim_cells(window)[is_reached], rim[is_reached])


def point(blocks: Blocks, job: Job, halo: Halo) -> Pointed:
    piece = _Piece(blocks, job, halo)
    rim = tuple(job.rim_cells(piece.window).T)
    ends = np.concatenate([piece.numbers, -2 - piece.reached, [-1]])[piece.native.nearest()[rim]]
    matters_below = np.zeros(len(halo.distances))
    matters_below[piece.reached] = piece.halo_matters_below()
    return Pointed(ends, piece.native.depths()[rim], matters_below)


def labelled_block(
    blocks: Blocks, job: Job, halo: Halo, labels: NDArray[np.int32]
) -> tuple[Floats, NDArray[np.int32]]:
    """A chunk's distances and nearest sources, from the final ones on its halo."""
    piece = _Piece(blocks, job, halo)
    of_seed = np.concatenate([piece.numbers, labels[piece.reached], [-1]]).astype(np.int32)
    own = piece.window.own
    return np.ascontiguousarray(piece.distance[own]), of_seed[piece.native.nearest()[own]]


def trace(blocks: Blocks, job: Job, halo: Halo, end: Cell) -> Leg | None:
    """The route to the raster's cell `end`, from a source or from where it enters the chunk."""
    piece = _Piece(blocks, job, halo)
    window = piece.window
    route = piece.native.route((end[0] - window.corner[0], end[1] - window.corner[1]))
    if route is None:
        return None
    cells = route.cells()
    along = tuple(cells.T)
    seed = piece.native.nearest()[tuple(cells[0])]
    return Leg(
        window.in_raster(cells),
        piece.native.direction()[along][1:],
        piece.distance[along],
        route.facts()[1],
        int(piece.numbers[seed]) if seed < len(piece.numbers) else None,
        bool(piece.native.depths()[along][1:].any() and piece.halo_matters_below().any()),
    )


class _Piece:
    """A window that is solved from its sources and its halo, with the whole raster's directions."""

    def __init__(self, blocks: Blocks, job: Job, halo: Halo) -> None:
        window = self.window = job.window()
        sources = job.sources.listed(blocks)
        self.numbers = sources.numbers
        self.reached = np.flatnonzero(np.isfinite(halo.distances))
        cells, starts = window.halo_cells()[self.reached], halo.distances[self.reached]
        depths = np.broadcast_to(halo.depths, halo.distances.shape)[self.reached]
        depths = np.concatenate([np.zeros(len(self.numbers)), depths])
        grid, seeds = _window_grid(blocks, job, window), _seeds(window, sources, cells, starts)
        self.distance = np.empty(window.shape)
        with _placed(window):
            self.native = _native.Piece(
                grid, job.to, seeds, job.limit, job.threads, self.distance, depths
            )

    def halo_matters_below(self) -> Floats:
        return self.native.matters_below()[len(self.numbers) :]


def _solve(blocks: Blocks, job: Job, window: Window, cells: Indices, starts: Floats) -> Floats:
    grid = _window_grid(blocks, job, window)
    seeds = _seeds(window, job.sources.listed(blocks), cells, starts)
    distance = np.empty(window.shape)
    with _placed(window):
        _native.solve_field(grid, job.to, seeds, job.limit, 0, job.threads, distance)
    return distance


def _seeds(window: Window, sources: Listed, cells: Indices, starts: Floats) -> Places:
    """The chunk's own sources, and then some cells of the window."""
    cells = np.ascontiguousarray(np.concatenate([sources.cells + window.inset, cells]))
    return Places(cells, sources.is_area, np.concatenate([sources.starts, starts]))


def _window_grid(blocks: Blocks, job: Job, window: Window) -> _native.Grid:
    wide, encodings, rules = job.wide_window(), job.encodings, job.rules
    samples = _samples(blocks, encodings)
    samples = {name: wide.assemble(block, job.patches[name]) for name, block in samples.items()}
    if isinstance(rules["spacing"], np.ndarray):
        rules = rules | {"spacing": rules["spacing"].tolist()}
    with _placed(wide):
        grid = _grid(samples, encodings, rules)
    if wide.shape == window.shape:
        return grid
    # The margin itself has walls missing, so no route may pass through it.
    inside = wide.around(window.shape, window.corner)
    samples = {name: values[inside] for name, values in samples.items()}
    samples["passable"] = grid.open_cells()[inside]
    return _grid(samples, encodings | {"passable": Encoding()}, rules | {"clearance": 0})


def _samples(blocks: Blocks, encodings: dict[str, Encoding]) -> Blocks:
    """The layers as plain arrays, whose type does not depend on what a block holds."""
    samples = {}
    for name in encodings:
        block = blocks[name]
        if name == "passable":
            block = np.ma.filled(block, 0)
            block = np.where(np.isnan(block), 0, block) if block.dtype.kind == "f" else block
        elif np.ma.isMaskedArray(block):
            block = np.ma.filled(block.astype(np.promote_types(block.dtype, np.float32)), np.nan)
        samples[name] = np.asarray(block)
    return samples


def _grid(samples: Blocks, encodings: dict[str, Encoding], rules: Rules) -> _native.Grid:
    passable, cost, height = (
        Layer(as_layer(name, samples[name], copy=False).samples, *encodings[name])
        if name in samples
        else None
        for name in LAYERS
    )
    return _native.Grid(passable, cost, height, rules)


@contextmanager
def _placed(window: Window) -> Iterator[None]:
    """Makes the engine's errors name cells of the whole raster."""

    def in_raster(place: re.Match[str]) -> str:
        row, col = window.in_raster(np.array(place.groups(), np.int64))
        return f" at ({row}, {col})"

    try:
        yield
    except (ValueError, OverflowError) as error:
        message = _PLACE.sub(in_raster, str(error))
        for advice, better in _ADVICE:
            message = advice.sub(better, message)
        raise type(error)(message) from None
