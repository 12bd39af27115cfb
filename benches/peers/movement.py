"""Times hexagons against tcod, and `wall_distance` against SciPy, and checks that they agree.

Usage: python benches/peers/movement.py [SIZE] [SEEDS]. Each time is in ns per cell, on one thread,
with the grid's set-up included. It is the median over the seeds of the best of two calls.
"""

import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import tcod.path
from numpy.typing import NDArray
from scipy import ndimage
from workloads import Workload

import wayfield

Solver = Callable[[], NDArray[Any]]
# From a size and a seed, our solver and the peer's.
Job = Callable[[int, int], tuple[Solver, Solver]]


def hexagons(size: int, seed: int) -> tuple[Solver, Solver]:
    """Axial hexagons on friction, which is rounded since tcod takes only whole costs."""
    work = Workload.make("friction", size, seed)
    cost = work.grid.round().astype(np.uint8)

    def ours() -> NDArray[Any]:
        grid = wayfield.Grid(cost=cost, hex="axial")
        return grid.field_from(work.source, dtype=np.uint32, threads=1).distance

    def theirs() -> NDArray[Any]:
        distance = tcod.path.maxarray(cost.shape)
        distance[work.source] = 0
        edges = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
        return tcod.path.dijkstra2d(distance, cost, edge_map=edges, out=distance)

    return ours, theirs


def walls(name: str) -> Job:
    def solvers(size: int, seed: int) -> tuple[Solver, Solver]:
        cells = Workload.make(name, size, seed).grid
        return (
            lambda: wayfield.Grid(cells).wall_distance(),
            lambda: ndimage.distance_transform_edt(cells),
        )

    return solvers


def main(size: int = 2048, seeds: int = 3) -> None:
    jobs: dict[str, Job] = {"`hex`, against tcod's `edge_map`": hexagons}
    for name in ("caves", "rooms", "scatter"):
        jobs[f"`wall_distance` on {name}, against SciPy"] = walls(name)
    print("| job | wayfield | peer | lead |\n| --- | ---: | ---: | ---: |")
    for job, make in jobs.items():
        times = []
        for seed in range(1, seeds + 1):
            solvers = make(size, seed)
            np.testing.assert_array_equal(solvers[0](), solvers[1]())
            times.append([min(timeit.repeat(it, number=1, repeat=2)) for it in solvers])
        ours, theirs = np.median(times, axis=0) * 1e9 / size**2
        print(f"| {job} | {ours:.1f} | {theirs:.0f} | {theirs / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
