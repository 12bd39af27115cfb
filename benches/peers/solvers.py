"""Each library's way from a NumPy grid and one source to a whole field, on one thread.

A library is given its input in the form that it prefers, and its own set-up is timed, except that
SciPy gets its graph for free.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse
from workloads import Workload

import wayfield

Solver = Callable[[], NDArray[Any]]

STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def with_wayfield(work: Workload, floats: DTypeLike = np.float64) -> Solver:
    by_name: dict[str, dict[str, Any]] = {
        "terrain": {"height": work.grid, "max_climb": 1},
        "digits": {"cost": work.grid},
        "friction": {"cost": work.grid, "moves": 8, "charge": "mean"},
    }
    rules = by_name.get(work.name, {"passable": work.grid})
    dtype = floats if work.name == "friction" else np.uint32
    return lambda: wayfield.Grid(**rules).field_from(work.source, dtype=dtype, threads=1).distance


def with_scipy(work: Workload) -> Solver:
    values = work.grid.astype(np.float64)
    rows, cols = values.shape
    index = np.arange(values.size, dtype=np.int32).reshape(rows, cols)
    edges = []
    for dr, dc in STRAIGHT + (DIAGONAL if work.name == "friction" else []):
        here = np.s_[max(-dr, 0) : rows - max(dr, 0), max(-dc, 0) : cols - max(dc, 0)]
        there = np.s_[max(dr, 0) : rows - max(-dr, 0), max(dc, 0) : cols - max(-dc, 0)]
        cost = step_cost(work.name, values[here], values[there], float(np.hypot(dr, dc)))
        keep = np.isfinite(cost)
        edges.append((cost[keep], index[here][keep], index[there][keep]))
    cost, tail, head = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_array((cost, (tail, head)), shape=(values.size, values.size))
    return lambda: sparse.csgraph.dijkstra(graph, indices=index[work.source]).reshape(rows, cols)


def step_cost(name: str, here: NDArray[Any], there: NDArray[Any], length: float) -> NDArray[Any]:
    if name == "friction":
        return np.asarray(length * (here + there) / 2)
    if name == "digits":
        return there
    allowed = there - here <= 1 if name == "terrain" else (here > 0) & (there > 0)
    return np.where(allowed, 1.0, np.inf)


def with_tcod(work: Workload) -> Solver | None:
    import tcod.path

    cost = work.grid.view(np.uint8)

    def solve() -> NDArray[Any]:
        distance = tcod.path.maxarray(cost.shape, np.int32)
        distance[work.source] = 0
        return np.asarray(tcod.path.dijkstra2d(distance, cost, 1, None, out=distance))

    return solve if pays_on_entry(work) else None


def with_scikit_image(work: Workload) -> Solver | None:
    from skimage import graph

    if work.name == "friction":
        return lambda: graph.MCP_Geometric(work.grid).find_costs([work.source])[0]
    if not pays_on_entry(work):
        return None
    cost, at = walled(work), work.source
    # It charges for the source too.
    return lambda: graph.MCP(cost, fully_connected=False).find_costs([at])[0] - cost[at]


def with_dijkstra3d(work: Workload) -> Solver | None:
    import dijkstra3d

    if not pays_on_entry(work):
        return None
    volume = np.asfortranarray(walled(work).T, np.float32)[..., None]
    voxel = (*work.source[::-1], 0)
    return lambda: dijkstra3d.distance_field(volume, voxel, 6).squeeze().T


def with_xarray_spatial(work: Workload) -> Solver | None:
    import xarray
    from xrspatial import cost_distance

    if not (work.is_maze or work.name == "friction"):
        return None
    rows, cols = work.grid.shape
    axes = {"y": np.arange(rows, 0.0, -1), "x": np.arange(0.0, cols)}
    friction = xarray.DataArray(work.grid.astype(np.float64), axes, ("y", "x"))
    targets = xarray.zeros_like(friction)
    targets[work.source] = 1
    moves = 4 if work.is_maze else 8
    return lambda: cost_distance(targets, friction, connectivity=moves).data


def with_whitebox(work: Workload) -> Solver | None:
    import whitebox_workflows as whitebox

    if work.name != "friction":
        return None
    environment, (rows, cols) = whitebox.WbEnvironment(), work.grid.shape
    environment.max_procs, environment.verbose = 1, False
    header = f"ncols {cols}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\nnodata_value -9"

    def in_memory(values: NDArray[Any]) -> Any:
        """Only a raster that was read from a file stays in memory."""
        with TemporaryDirectory() as folder:
            path = Path(folder, "layer.asc")
            np.savetxt(path, values, "%.9g", header=header, comments="")
            return environment.read_raster(str(path), file_mode="m")

    marks = np.zeros(work.grid.shape)
    marks[work.source] = 1
    source, cost = in_memory(marks), in_memory(work.grid)
    return lambda: environment.cost_distance(source=source, cost=cost)[0]


def pays_on_entry(work: Workload) -> bool:
    """Whether a step costs the value of the cell entered, with 0 as a wall."""
    return work.is_maze or work.name == "digits"


def walled(work: Workload) -> NDArray[Any]:
    return np.where(work.grid > 0, work.grid, np.inf)


# Each gives None for a workload whose rules it cannot express. SciPy's field is the reference.
PEERS: dict[str, Callable[[Workload], Solver | None]] = {
    "scipy": with_scipy,
    "tcod": with_tcod,
    "scikit-image": with_scikit_image,
    "dijkstra3d": with_dijkstra3d,
    "xarray-spatial": with_xarray_spatial,
    "whitebox": with_whitebox,
}
