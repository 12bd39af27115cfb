"""Routes: a field from the start that stops at the goal, traced back from chunk to chunk."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .._arguments import Cell, as_limit
from .._native import STEPS
from .._route import Route
from . import _tasks
from ._dask import BlockCall, Task
from ._directions import CHANGED, Directions
from ._distances import Distances
from ._layout import Floats, Layout
from ._progress import ProgressLike, Reporter
from ._query import ChunkedQuery
from ._raster import Raster
from ._sources import Sources, SourcesLike


def route(
    start: SourcesLike,
    goal: SourcesLike,
    *,
    passable: xr.DataArray | None = None,
    cost: xr.DataArray | None = None,
    height: xr.DataArray | None = None,
    limit: float | None = None,
    progress: ProgressLike = None,
    **rules: Any,
) -> Route | None:
    """The cheapest route, or None if there is none or an end is blocked.

    It follows the ``direction`` of ``grid.field_from(start)``, so it costs what that field's
    ``route(goal)`` does, but may settle ties otherwise. With any-angle moves it follows the
    field's lines within each chunk, unless the route of 8 moves is cheaper. Layers are read only
    in the chunks that are no further from the start than the goal, and in their neighbours.

    Args:
        start: A place, in any form that `field_from` takes.
        goal: Likewise. Given several starts or goals, the route joins the best pair.
        passable: A layer, as for `field_from`. So are `cost` and `height`.
        limit: Gives no route that costs more, and reads no chunk far beyond it.
        progress: As for `field_from`. So are the rules.

    >>> import xarray as xr
    >>> cost = xr.DataArray([[1, 9, 1], [1, 2, 1]], dims=("y", "x")).chunk(2)
    >>> wayfield.xarray.route((0, 0), (0, 2), cost=cost, moves=4).turns.tolist()
    [[0, 0], [1, 0], [1, 2], [0, 2]]
    """
    layers = {"passable": passable, "cost": cost, "height": height}
    most = as_limit(limit)
    found = [_traced(start, goal, layers, most, progress, rules)]
    if rules.get("moves") == "any" and (found[0] is not None or most < math.inf):
        by_steps = rules | {"moves": 8, "charge": "mean"}
        found.append(_traced(start, goal, layers, most, progress, by_steps))
    # A line may cost more than the field says. Like other thresholds, this has slack for rounding.
    within = (it for it in found if it is not None and it.cost <= most * (1 + 1e-9))
    return min(within, key=lambda it: it.cost, default=None)


def _traced(
    start: SourcesLike,
    goal: SourcesLike,
    layers: dict[str, xr.DataArray | None],
    limit: float,
    progress: ProgressLike,
    rules: dict[str, Any],
) -> Route | None:
    raster = Raster(layers, {"start": start, "goal": goal}, rules)
    starts = Sources(raster, "start", start, strict=False)
    goals = Sources(raster, "goal", goal, strict=False)
    with Reporter(progress, raster.layout.count) as reporter:
        query = ChunkedQuery(raster, starts, reporter, goals=goals, limit=limit)
        distances = Distances(query)
        distances.exchange()
        if distances.goal is None:
            return None
        _, goal_index, end = distances.goal
        parts = _trace_parts(query, distances, end)[::-1]
        return _Traced.joining(parts, goal_index, raster)


def _trace_parts(query: ChunkedQuery, distances: Distances, end: Cell) -> list[_tasks.RoutePart]:
    """The route's parts, from the last to the first."""
    directions, has_depths = Directions(query, distances), False
    parts: list[_tasks.RoutePart] = []
    ends = set()
    while not parts or parts[-1].source is None:
        row, col = query.layout.owners(np.array([end]))[0].tolist()
        job, halo = query.job((row, col), query.reach), directions.halo((row, col))
        if parts and not query.has_lines:
            # Cells further than the part's end cannot change it.
            job = job._replace(limit=float(parts[-1].costs[0]))
        task = Task(job.chunk, BlockCall(_tasks.trace, job.inputs, job, halo, end))
        ((_, part),) = query.runner.each([task])
        query.reporter.task_done("route", job.chunk, int(part is not None and part.source is None))
        if part is None or end in ends:
            raise ValueError(CHANGED)
        if part.needs_depths and not has_depths:
            directions.exchange("route")
            has_depths = True
            continue
        parts.append(part)
        ends.add(end)
        end = int(part.cells[0, 0]), int(part.cells[0, 1])
    return parts


def _drawn(codes: NDArray[Any], cells: NDArray[Any], layout: str) -> NDArray[Any]:
    """For directions out of hexagons, numbers that are equal where those are drawn parallel."""
    parity, _, line = layout.partition("-")
    if not line:
        return codes
    axis, steps = int(line == "q"), np.array(STEPS)[codes]
    is_shifted = cells[:, axis] % 2 == (parity == "odd")
    # A step to the next line from one that is not shifted goes half a cell further than it says.
    halves = 2 * steps[:, 1 - axis] + abs(steps[:, axis]) * np.where(is_shifted, -1, 1)
    return np.asarray(3 * halves + steps[:, axis])


def _joined_line(lines: list[Floats], layout: Layout) -> Floats:
    """Joins the lines of a route's parts, on the raster and with each leg the short way round."""
    shape = np.array(layout.shape)
    # Along an axis that is not cut, the engine has dealt with the seam.
    is_unrolled = np.array([axis.wraps and axis.count > 1 for axis in layout.axes])
    points = [lines[0][:1]]
    for line in lines:
        spans = np.diff(line, axis=0)
        counts = (2 * abs(spans) * is_unrolled / shape + 1e-6).max(axis=1).astype(int) + 1
        if counts.max(initial=1) == 1:
            points.append(line[1:])
            continue
        wraps = np.array([axis.wraps for axis in layout.axes]) & ~is_unrolled
        spans -= np.round(spans / shape) * shape * wraps
        legs = zip(line[1:], spans, counts, strict=True)
        points += [np.linspace(end - span, end, count + 1)[1:] for end, span, count in legs]
    whole = np.concatenate(points)
    return np.where((whole < -0.5) | (whole > shape - 0.5), (whole + 0.5) % shape - 0.5, whole)


class _Traced(Route):
    """A route across chunks, which has no grid in memory. Pickles refer to it by this name."""

    @classmethod
    def joining(cls, parts: list[_tasks.RoutePart], goal_index: int, raster: Raster) -> Route:
        self = cls.__new__(cls)
        first, others = parts[0], parts[1:]
        cells = np.concatenate([first.cells, *(part.cells[1:] for part in others)])
        costs = np.concatenate([first.costs, *(part.costs[1:] for part in others)])
        codes = np.concatenate([part.codes for part in parts])
        if (hex := raster.rules.get("hex")) is not None:
            codes = _drawn(codes, cells[1:], hex)
        if raster.rules["moves"] == "any":
            # The cells lie along the line, not the directions, and each part counts from 0.
            codes = np.diff(cells, axis=0) % raster.layout.shape @ (raster.layout.shape[1], 1)
            before = np.cumsum([part.costs[-1] for part in parts])
            later = (part.costs[1:] + cost for part, cost in zip(others, before, strict=False))
            costs = np.concatenate([first.costs, *later])
            self.points = _joined_line([part.points for part in parts], raster.layout)
        self._waypoints = _joined_line([part.waypoints for part in parts], raster.layout)
        is_turn = np.ones(len(cells), bool)
        is_turn[1:-1] = codes[1:] != codes[:-1]
        vars(self).update(cells=cells, costs=costs, turns=cells[is_turn], snapped={})
        self.facing = next((part.facing for part in reversed(parts) if part.facing), None)
        self.cost, self.length = float(costs[-1]), math.fsum(part.length for part in parts)
        self.arrived, self.start_index, self.goal_index = True, first.source or 0, goal_index
        return self

    def _write(self, target: object, options: object = None) -> bytes:
        raise ValueError(
            "a route across chunks has no grid to be saved with; "
            "its coordinates are layer.x[route.cells[:, 1]] and layer.y[route.cells[:, 0]]"
        )
