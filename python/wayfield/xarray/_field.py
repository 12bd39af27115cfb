"""Fields: the exchanges of borders, and then a lazy result that follows from those."""

from __future__ import annotations

import math
from collections.abc import Iterator
from operator import getitem
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _notes
from .._arguments import as_limit
from . import _tasks
from ._dask import Array, BlockCall, Task
from ._directions import Directions
from ._distances import Distances
from ._layout import Chunk, Extent, Floats
from ._progress import ProgressLike, Reporter
from ._query import ChunkedQuery, as_float_type
from ._raster import Raster
from ._sources import MAX_LABEL, Blocks, Sources, SourcesLike

_NEAREST = np.empty((0, 0), np.int32)


def field_from(
    sources: SourcesLike,
    *,
    passable: xr.DataArray | None = None,
    cost: xr.DataArray | None = None,
    height: xr.DataArray | None = None,
    start: ArrayLike | None = None,
    limit: float | None = None,
    nearest: bool = False,
    dtype: DTypeLike | None = None,
    progress: ProgressLike = None,
    **rules: Any,
) -> xr.Dataset:
    """The cost of travelling from the nearest source to each cell.

    With Dask-backed layers, the call runs until the distances on the chunks' borders are final.
    The result is then lazy, and each of its blocks takes one more task.

    Args:
        sources: A mask `DataArray`; a ``(row, col)`` or several; or a dict or a table of x and
            y, lon and lat, or row and col, with `start` if wanted. A listed source on a blocked
            cell is an error, but the blocked cells of a mask are left out.
        passable: True or 1 where a cell is open.
        cost: The cost per unit of length. 0 is free, and inf, NaN or nodata blocks a cell.
        height: Heights, for `max_climb`, `max_drop`, `max_slope` and `walk`.
        start: The sources' own distances: one number, one for each source, or a raster.
        limit: Cells beyond this distance are left unreached, and chunks far from it unread.
        nearest: Whether to find each cell's source too.
        dtype: ``np.float64`` by default, or ``np.float32`` to solve in 32-bit floats.
        progress: True for a line on standard error, or a function that takes a `Progress`. By
            default the line is shown on a terminal and in Jupyter.
        rules: Any rule that `wayfield.Grid` takes. The defaults are those of a GeoTIFF: 8 moves,
            the mean cost, the coordinates' spacing, and wrapping if the raster spans 360°.
            The layers of `steps` and `current` are DataArrays, and north is the coordinates'.

    Returns:
        `distance`, which is inf where unreached, on the layers' coordinates. If asked for,
        `nearest` is the index of each cell's source, or its value in a mask of numbers, or -1.

    >>> import xarray as xr
    >>> cost = xr.DataArray(np.ones((2, 4)), {"y": [15, 5], "x": [5, 15, 25, 35]}).chunk(2)
    >>> cost.attrs["crs"] = "EPSG:32633"
    >>> wells = {"x": [5, 35], "y": [15, 15]}
    >>> field = wayfield.xarray.field_from(wells, cost=cost, nearest=True, moves=4)
    >>> field.distance.values
    array([[ 0., 10., 10.,  0.],
           [10., 20., 20., 10.]])
    >>> field.nearest.values[0]
    array([0, 0, 1, 1], dtype=int32)
    """
    layers = {"passable": passable, "cost": cost, "height": height}
    return _field(layers, rules, False, sources, start, limit, nearest, dtype, progress)


def field_to(
    sources: SourcesLike,
    *,
    passable: xr.DataArray | None = None,
    cost: xr.DataArray | None = None,
    height: xr.DataArray | None = None,
    start: ArrayLike | None = None,
    limit: float | None = None,
    nearest: bool = False,
    dtype: DTypeLike | None = None,
    progress: ProgressLike = None,
    **rules: Any,
) -> xr.Dataset:
    """The cost of travelling from each cell to the nearest source.

    It takes the arguments of `field_from`, and differs where a step's cost has a direction.
    """
    layers = {"passable": passable, "cost": cost, "height": height}
    return _field(layers, rules, True, sources, start, limit, nearest, dtype, progress)


def _field(
    layers: dict[str, xr.DataArray | None],
    rules: dict[str, Any],
    to: bool,
    given: SourcesLike,
    start: ArrayLike | None,
    limit: float | None,
    nearest: bool,
    dtype: DTypeLike | None,
    progress: ProgressLike,
) -> xr.Dataset:
    raster = Raster(layers, {"sources": given, "start": start}, rules)
    most, floats = as_limit(limit), as_float_type(dtype, raster)
    sources = Sources(raster, "sources", given, start, strict=True)
    with Reporter(progress, raster.layout.count) as reporter:
        query = ChunkedQuery(raster, sources, reporter, to=to, limit=most, dtype=floats)
        if nearest and sources.count > MAX_LABEL:
            raise ValueError(f"nearest cannot number more than {MAX_LABEL} sources")
        distances = Distances(query)
        directions = Directions(query, distances)
        if raster.is_lazy:
            if most == math.inf:
                # Any chunk may be reached, and a fault in one should not be found hours from now.
                query.read(raster.layout.chunks())
            distances.exchange()
            if nearest:
                directions.exchange("nearest")
        else:
            # One chunk has no borders.
            distances.borders[0, 0] = np.empty(0)
            distances.visited.add((0, 0))
    arrays = _labelled(query, distances, directions) if nearest else _plain(query, distances)
    field = xr.Dataset({name: raster.labelled(array) for name, array in arrays.items()})
    if not raster.is_lazy:
        field = field.compute(scheduler="synchronous")
    if not (distances.reached_any if raster.is_lazy else field.distance.values.min() < np.inf):
        _notes.warn(["no cell is reached: sources has no open cell that starts within any limit"])
    return field


def _plain(query: ChunkedQuery, distances: Distances) -> dict[str, Array]:
    tasks = [
        Task(it, BlockCall(_empty_block, (), query.layout.size(it), query.dtype))
        for it in _unreached(query, distances)
    ]
    for chunk in distances.visited:
        job, border = query.job(chunk, (0, 0)), distances.borders[chunk]
        tasks.append(Task(chunk, BlockCall(_tasks.distance_block, job.inputs, job, border)))
    meta = np.empty((0, 0), query.dtype)
    return {"distance": query.runner.lazy("wayfield-distance", query.layout, tasks, meta)}


def _labelled(
    query: ChunkedQuery, distances: Distances, directions: Directions
) -> dict[str, Array]:
    size, labels, meta = query.layout.size, directions.labels(), np.empty((0, 0), query.dtype)
    tasks = [
        Task(it, BlockCall(_empty_pair, (), size(it), query.dtype))
        for it in _unreached(query, distances)
    ]
    for chunk in distances.visited:
        job, halo = query.job(chunk, query.reach), directions.halo(chunk)
        around = query.window(chunk).gather(labels, query.reach, np.int32(-1))
        tasks.append(Task(chunk, BlockCall(_tasks.labelled_block, job.inputs, job, halo, around)))
    # Each block of this one is a pair of arrays.
    pairs = query.runner.lazy("wayfield-field", query.layout, tasks, meta)
    return {
        "distance": pairs.map_blocks(getitem, 0, meta=meta),
        "nearest": pairs.map_blocks(getitem, 1, meta=_NEAREST),
    }


def _unreached(query: ChunkedQuery, distances: Distances) -> Iterator[Chunk]:
    return (chunk for chunk in query.layout.chunks() if chunk not in distances.visited)


def _empty_block(_: Blocks, shape: Extent, dtype: DTypeLike) -> Floats:
    return np.full(shape, np.inf, dtype)


def _empty_pair(
    blocks: Blocks, shape: Extent, dtype: DTypeLike
) -> tuple[Floats, NDArray[np.int32]]:
    return _empty_block(blocks, shape, dtype), np.full(shape, -1, np.int32)
