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
from ._raster import Rules
from ._sources import Blocks, ChunkSources, ListedSources

# The name under which a mask of a chunk's sources goes with its layers.
MARKS = "sources"


class LineStarts(NamedTuple):
    """The cells of a chunk that start at the cost of a straight line from a source."""

    cells: Indices
    distances: Floats
    # The least start of any source in the raster, which sets how far past a limit to search.
    least_start: float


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
    # Only an any-angle field of several chunks has these.
    lines: LineStarts | None
    to: bool
    limit: float
    dtype: np.dtype[Any]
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
    # How far past its limit, or its goal, distances can affect those within it.
    overshoot: float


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
    # The field's distance at each cell, or at any angle the cost from the first cell.
    costs: Floats
    # The line and the waypoints, which may lie past a seam of the raster.
    points: Floats
    waypoints: Floats
    length: float
    facing: str | None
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
        missing = {name: 0.0 for name in _native.CURRENT if name not in samples}
        if len(missing) < 2:
            _grid(samples, encodings, missing, rules | {"speed": 1})
        else:
            _grid(samples, encodings, {}, rules)
    return {name: BorderSamples.of(values, depth) for name, values in samples.items()}


def telling_values(blocks: Blocks, name: str, encoding: Encoding) -> list[float]:
    """The values in a chunk of a step's layer that tell whether the layer is a mask."""
    samples = plain_samples(name, _samples(blocks, {name: encoding})[name], copy=False)
    return _movement.telling_values(encoded_layer(samples, encoding))


def read_with_marks(
    blocks: Blocks,
    layout: Layout,
    chunk: Chunk,
    depth: Extent,
    encodings: dict[str, Encoding],
    sources: ChunkSources,
) -> dict[str, BorderSamples]:
    """Does the same as `read_borders`, and adds a mask of the sources."""
    marks = np.zeros(layout.size(chunk), bool)
    marks[tuple(sources.listed(blocks).cells.T)] = True
    layers = read_borders(blocks, layout, chunk, depth, encodings)
    return layers | {MARKS: BorderSamples.of(marks, depth)}


def line_starts(blocks: Blocks, job: ChunkJob, marks: list[NDArray[Any]]) -> tuple[Indices, Floats]:
    """The raster's cells that lines from a chunk's sources end at, and their distances.

    `marks` has a mask of the sources in each patch of the halo.
    """
    window, own = job.window(), job.sources.listed(blocks)._replace(is_area=True)
    others = np.argwhere(window.assemble(np.zeros(job.layout.size(job.chunk), bool), marks))
    seeds = _seeds(window, own, others, np.zeros(len(others)))
    request = _window_grid(blocks, job, window), job.to, seeds, np.inf, job.threads
    with _errors_in_raster(window):
        cells, distances = _native.line_starts(request, len(own.cells))
    return window.in_raster(cells), distances


def visit(
    blocks: Blocks, job: ChunkJob, slots: Indices, starts: Floats, goals: ChunkSources | None
) -> VisitResult:
    """Spreads distances from some cells and the job's sources to the border and the halo.

    `slots` are places in the list of the border's cells and then the halo's.
    """
    window, near = job.window(), Window(job.layout, job.chunk, job.reach)
    border, halo = job.border_cells(window), near.halo_cells() - near.inset + window.inset
    grid = _window_grid(blocks, job, window)
    further = job._replace(limit=_search_limit(grid, job, job.limit))
    distance = _solve(blocks, further, grid, np.concatenate([border, halo])[slots], starts)
    goal = None
    if goals is not None:
        cells, _, numbers, _ = goals.listed(blocks)
        found = distance[window.own][tuple(cells.T)]
        best = np.lexsort((numbers, found))[0]
        row, col = (cells[best] + job.layout.corner(job.chunk)).tolist()
        goal = float(found[best]), int(numbers[best]), (row, col)
    reached_any = len(slots) > 0 or bool(distance.min() < np.inf)
    limit = min(job.limit, goal[0] if goal else np.inf)
    overshoot = _search_limit(grid, job, limit) - limit if np.isfinite(limit) else 0.0
    on_border, on_halo = (distance[tuple(it.T)].astype(np.float64) for it in (border, halo))
    return VisitResult(on_border, on_halo, goal, reached_any, overshoot)


def distance_block(blocks: Blocks, job: ChunkJob, border: Floats) -> Floats:
    """A chunk's distances, from the final ones on its border. The job has no halo."""
    window, is_reached = job.window(), np.isfinite(border)
    grid = _window_grid(blocks, job, window)
    return _solve(blocks, job, grid, job.border_cells(window)[is_reached], border[is_reached])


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
        route.costs() if job.rules["moves"] == "any" else solved.distance[along],
        route.points() + window.corner,
        route.waypoints(solved.grid) + window.corner,
        route.facts()[1],
        route.facing(),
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
        grid = self.grid = _window_grid(blocks, job, window)
        request = grid, job.to, _seeds(window, sources, cells, starts), job.limit, job.threads
        lines = _lines(grid, job, first_final=len(self.numbers))
        self.distance = np.empty(window.shape, job.dtype)
        with _errors_in_raster(window):
            self.native = _native.Chunk(request, self.distance, lines, depths)

    def halo_matters_below(self) -> Floats:
        return self.native.matters_below()[len(self.numbers) :]


def _solve(
    blocks: Blocks, job: ChunkJob, grid: _native.Grid, cells: Indices, starts: Floats
) -> Floats:
    window = job.window()
    seeds = _seeds(window, job.sources.listed(blocks), cells, starts)
    distance, lines = (
        np.empty(window.shape, job.dtype),
        _lines(grid, job, first_final=len(seeds.cells)),
    )
    with _errors_in_raster(window):
        _native.solve_chunk((grid, job.to, seeds, job.limit, job.threads), distance, lines)
    return distance


def _search_limit(grid: _native.Grid, job: ChunkJob, limit: float) -> float:
    """How far a search must go to settle the distances up to `limit`."""
    if job.lines is None or limit == np.inf:
        return limit
    return _native.search_limit(grid, limit, job.lines.least_start)


def _lines(
    grid: _native.Grid, job: ChunkJob, first_final: int
) -> tuple[Indices, Floats, float, int] | None:
    """The job's line starts, as the native module takes them."""
    if job.lines is None:
        return None
    cells = np.ascontiguousarray(job.lines.cells + job.window().inset)
    distances = np.require(job.lines.distances, requirements=["C", "A"])
    return cells, distances, _search_limit(grid, job, job.limit), first_final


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
    if (costs := grid.derived_costs()) is not None:
        samples["cost"], encodings["cost"] = costs[inside], Encoding()
    rules = rules | dict.fromkeys(grid.wall_rules()) | {"clearance": _clearance_of_lines(rules)}
    if isinstance(rules["spacing"], list):
        rules["spacing"] = rules["spacing"][inside[0]]
    return _grid(samples, encodings, job.uniform, _rules_from(window.corner, rules))


def _clearance_of_lines(rules: Rules) -> float:
    """A clearance that blocks no more cells, but keeps lines as far from those that are blocked."""
    clearance, cell = rules.get("clearance") or 0.0, np.min(rules["spacing"])
    return float(clearance if clearance <= cell else cell / 2)


def _rules_from(corner: Cell, rules: Rules) -> Rules:
    """A window's rules. If it starts in an odd line of hexagons, the other lines are shifted."""
    parity, _, line = (rules.get("hex") or "").partition("-")
    if line and corner[line == "q"] % 2:
        return rules | {"hex": f"{'even' if parity == 'odd' else 'odd'}-{line}"}
    return rules


def _samples(blocks: Blocks, encodings: dict[str, Encoding]) -> Blocks:
    """The layers as plain arrays, whose type does not depend on what a block holds."""
    samples = {}
    for name in encodings:
        block = blocks[name]
        if name in _native.MASKS:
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
    return _native.Grid({**layers, **uniform}, rules)


@contextmanager
def _errors_in_raster(window: Window) -> Iterator[None]:
    """Raises the engine's errors with their cells counted in the whole raster."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        if (cause := getattr(error, "_cause", None)) is None:
            raise
        raise cause.in_raster(lambda *cell: tuple(window.in_raster(np.array(cell)))) from None
