"""What runs on the workers. A task reads one chunk, and gets all else from its arguments."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _movement, _native
from .._arguments import Cell
from .._attributes import Encoding
from .._layers import encoded_layer, plain_samples
from .._places import Places
from ._layout import BorderSamples, Chunk, Extent, Floats, Indices, Layout, Window
from ._raster import Rules, native_grid
from ._sources import Blocks, ChunkSources, ListedSources


class ChunkJob(NamedTuple):
    """All that it takes to solve a chunk, with a halo of `depth`, besides its own blocks."""

    layout: Layout
    chunk: Chunk
    depth: Extent
    # How far a step leads, which is the depth of the borders and halos that hold distances.
    reach: Extent
    # How much further the layers are needed, to tell which cells are open and what they cost.
    margin: Extent
    # Each layer's samples on each patch of the halo and the margin.
    patches: dict[str, list[NDArray[Any]]]
    encodings: dict[str, Encoding]
    # The factors and the parts of the current that are the same everywhere.
    uniform: dict[str, float]
    rules: Rules
    sources: ChunkSources
    to: bool
    limit: float
    threads: int

    @property
    def inputs(self) -> tuple[str, ...]:
        return (*self.encodings, *self.sources.inputs)

    def window(self) -> Window:
        return Window(self.layout, self.chunk, self.depth)

    def border_cells(self, window: Window) -> Indices:
        return self.layout.border(self.chunk, self.reach).cells() + window.inset

    def wide_window(self) -> Window:
        (rows, cols), (more_rows, more_cols) = self.depth, self.margin
        return Window(self.layout, self.chunk, (rows + more_rows, cols + more_cols))


class Halo(NamedTuple):
    """The final distances on a halo, and how many steps each cell has to go on its flat."""

    distances: Floats
    depths: Floats


class VisitResult(NamedTuple):
    border: Floats
    halo: Floats
    # The distance, the number and the cell of the chunk's nearest goal.
    goal: tuple[float, int, Cell] | None
    reached_any: bool


class BorderLinks(NamedTuple):
    """Where the directions from a chunk's border lead."""

    # The number of a source; or -1, where unreached; or -2 less the index of a halo cell.
    ends: Indices
    depths: Floats
    # For each halo cell, the depth below which it would change a direction.
    matters_below: Floats


class RoutePart(NamedTuple):
    """The part of a route that lies in one window, in the order of travel."""

    cells: Indices
    # The direction of each cell but the first.
    codes: NDArray[np.uint8]
    costs: Floats
    length: float
    # The source where it starts, unless it comes in from the halo.
    source: int | None
    # Whether it may depend on how deep the halo lies in a flat.
    needs_depths: bool


def read_borders(
    blocks: Blocks, layout: Layout, chunk: Chunk, depth: Extent, encodings: dict[str, Encoding]
) -> dict[str, BorderSamples]:
    """Checks a chunk's layers, and gives their samples on its border."""
    samples = _samples(blocks, encodings)
    with _errors_in_raster(Window(layout, chunk, (0, 0))):
        # These rules go with any of the layers.
        rules = {"moves": 16, "max_climb": 0 if "height" in samples else None}
        missing = {name: 0.0 for name in _movement.CURRENT if name not in samples}
        if len(missing) < 2:
            _grid(samples, encodings, missing, rules | {"speed": 1})
        else:
            _grid(samples, encodings, {}, rules)
    return {name: BorderSamples.of(values, depth) for name, values in samples.items()}


def visit(
    blocks: Blocks, job: ChunkJob, slots: Indices, starts: Floats, goals: ChunkSources | None
) -> VisitResult:
    """Spreads distances from some border cells and the job's sources to the border and halo."""
    window, near = job.window(), Window(job.layout, job.chunk, job.reach)
    border, halo = job.border_cells(window), near.halo_cells() - near.inset + window.inset
    distance = _solve(blocks, job, window, border[slots], starts)
    goal = None
    if goals is not None:
        cells, _, numbers, _ = goals.listed(blocks)
        found = distance[window.own][tuple(cells.T)]
        best = np.lexsort((numbers, found))[0]
        row, col = (cells[best] + job.layout.corner(job.chunk)).tolist()
        goal = float(found[best]), int(numbers[best]), (row, col)
    reached_any = len(slots) > 0 or bool(distance.min() < np.inf)
    return VisitResult(distance[tuple(border.T)], distance[tuple(halo.T)], goal, reached_any)


def distance_block(blocks: Blocks, job: ChunkJob, border: Floats) -> Floats:
    """A chunk's distances, from the final ones on its border. The job has no halo."""
    window, is_reached = job.window(), np.isfinite(border)
    return _solve(blocks, job, window, job.border_cells(window)[is_reached], border[is_reached])


def link_border(blocks: Blocks, job: ChunkJob, halo: Halo) -> BorderLinks:
    solved = _SolvedWindow(blocks, job, halo)
    border = tuple(job.border_cells(solved.window).T)
    ends = np.concatenate([solved.numbers, -2 - solved.reached, [-1]])[
        solved.native.nearest()[border]
    ]
    matters_below = np.zeros(len(halo.distances))
    matters_below[solved.reached] = solved.halo_matters_below()
    return BorderLinks(ends, solved.native.depths()[border], matters_below)


def labelled_block(
    blocks: Blocks, job: ChunkJob, halo: Halo, labels: NDArray[np.int32]
) -> tuple[Floats, NDArray[np.int32]]:
    """A chunk's distances and nearest sources, from the final ones on its halo."""
    solved = _SolvedWindow(blocks, job, halo)
    of_seed = np.concatenate([solved.numbers, labels[solved.reached], [-1]]).astype(np.int32)
    own = solved.window.own
    return np.ascontiguousarray(solved.distance[own]), of_seed[solved.native.nearest()[own]]


def trace(blocks: Blocks, job: ChunkJob, halo: Halo, end: Cell) -> RoutePart | None:
    """The route to the raster's cell `end`, from a source or from where it enters the chunk."""
    solved = _SolvedWindow(blocks, job, halo)
    window = solved.window
    route = solved.native.route((end[0] - window.corner[0], end[1] - window.corner[1]))
    if route is None:
        return None
    cells = route.cells()
    along = tuple(cells.T)
    seed = solved.native.nearest()[tuple(cells[0])]
    return RoutePart(
        window.in_raster(cells),
        solved.native.direction()[along][1:],
        solved.distance[along],
        route.facts()[1],
        int(solved.numbers[seed]) if seed < len(solved.numbers) else None,
        bool(solved.native.depths()[along][1:].any() and solved.halo_matters_below().any()),
    )


class _SolvedWindow:
    """A window that is solved from its sources and its halo, with the whole raster's directions."""

    def __init__(self, blocks: Blocks, job: ChunkJob, halo: Halo) -> None:
        window = self.window = job.window()
        sources = job.sources.listed(blocks)
        self.numbers = sources.numbers
        self.reached = np.flatnonzero(np.isfinite(halo.distances))
        cells, starts = window.halo_cells()[self.reached], halo.distances[self.reached]
        depths = np.broadcast_to(halo.depths, halo.distances.shape)[self.reached]
        depths = np.concatenate([np.zeros(len(self.numbers)), depths])
        grid, seeds = _window_grid(blocks, job, window), _seeds(window, sources, cells, starts)
        self.distance = np.empty(window.shape)
        with _errors_in_raster(window):
            self.native = _native.Piece(
                grid, job.to, seeds, job.limit, job.threads, self.distance, depths
            )

    def halo_matters_below(self) -> Floats:
        return self.native.matters_below()[len(self.numbers) :]


def _solve(blocks: Blocks, job: ChunkJob, window: Window, cells: Indices, starts: Floats) -> Floats:
    grid = _window_grid(blocks, job, window)
    seeds = _seeds(window, job.sources.listed(blocks), cells, starts)
    distance = np.empty(window.shape)
    with _errors_in_raster(window):
        _native.solve_field(grid, job.to, seeds, job.limit, 0, job.threads, distance)
    return distance


def _seeds(window: Window, sources: ListedSources, cells: Indices, starts: Floats) -> Places:
    """The chunk's own sources, and then some cells of the window."""
    cells = np.ascontiguousarray(np.concatenate([sources.cells + window.inset, cells]))
    return Places(cells, sources.is_area, np.concatenate([sources.starts, starts]))


def _window_grid(blocks: Blocks, job: ChunkJob, window: Window) -> _native.Grid:
    wide, encodings, rules = job.wide_window(), job.encodings, job.rules
    samples = _samples(blocks, encodings)
    samples = {name: wide.assemble(block, job.patches[name]) for name, block in samples.items()}
    if isinstance(rules["spacing"], np.ndarray):
        rules = rules | {"spacing": rules["spacing"].tolist()}
    with _errors_in_raster(wide):
        grid = _grid(samples, encodings, job.uniform, _rules_from(wide.corner, rules))
    if wide.shape == window.shape:
        return grid
    # The margin itself has walls missing, so no route may pass through it.
    inside = wide.around(window.shape, window.corner)
    samples = {name: values[inside] for name, values in samples.items()}
    samples["passable"] = grid.open_cells()[inside]
    encodings = encodings | {"passable": Encoding()}
    if (costs := grid.inflated_costs()) is not None:
        samples["cost"], encodings["cost"] = costs[inside], Encoding()
    rules = rules | {"clearance": 0, "inflate": None, "footprint": None}
    if isinstance(rules["spacing"], list):
        rules["spacing"] = rules["spacing"][inside[0]]
    return _grid(samples, encodings, job.uniform, _rules_from(window.corner, rules))


def _rules_from(corner: Cell, rules: Rules) -> Rules:
    """The rules of a window. If it starts in an odd line of hexagons, the other lines are shifted."""
    parity, _, line = (rules.get("hex") or "").partition("-")
    if line and corner[line == "q"] % 2:
        return rules | {"hex": f"{'even' if parity == 'odd' else 'odd'}-{line}"}
    return rules


def _samples(blocks: Blocks, encodings: dict[str, Encoding]) -> Blocks:
    """The layers as plain arrays, whose type does not depend on what a block holds."""
    samples = {}
    for name in encodings:
        block = blocks[name]
        if name in ("passable", *_movement.MASKS):
            block = np.ma.filled(block, 0)
            block = np.where(np.isnan(block), 0, block) if block.dtype.kind == "f" else block
        elif block.dtype == np.bool_ and _movement.is_step(name):
            block = np.ma.filled(block, False).astype(np.uint8)
        elif np.ma.isMaskedArray(block):
            block = np.ma.filled(block.astype(np.promote_types(block.dtype, np.float32)), np.nan)
        samples[name] = np.asarray(block)
    return samples


def _grid(
    samples: Blocks, encodings: dict[str, Encoding], uniform: dict[str, float], rules: Rules
) -> _native.Grid:
    layers = {
        name: encoded_layer(plain_samples(name, values, copy=False), encodings[name])
        for name, values in samples.items()
    }
    return native_grid({**layers, **uniform}, rules)


@contextmanager
def _errors_in_raster(window: Window) -> Iterator[None]:
    """Raises the engine's errors with their cells counted in the whole raster."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        if (cause := getattr(error, "_cause", None)) is None:
            raise
        raise cause.in_raster(lambda *cell: tuple(window.in_raster(np.array(cell)))) from None
