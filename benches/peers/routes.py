"""Times routes from Python beside their peers, and checks that the costs agree.

Usage: python benches/peers/routes.py [short] [matrix] [via] [--seeds N] [--size N]

short   routes of 3, 10 and 30 cells on 48 x 48 costs, against pyastar2d
matrix  100 stops with a turn cost, against SciPy's Dijkstra on the graph of cells and headings
via     a route by 20 places with a turn cost, against its 21 legs one by one

Each figure is the median over the seeds of the best of a few calls, on one thread. Grids and
SciPy's graph are built beforehand.
"""

import argparse
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from workloads import Workload

import wayfield

TURN = 3.0
Cell = tuple[int, int]


def best(call: Callable[[], object], repeat: int) -> float:
    return min(timeit.repeat(call, number=1, repeat=repeat))


def stops(work: Workload, count: int, seed: int) -> list[Cell]:
    """Random cells that are connected to each other."""
    labels, _ = ndimage.label(work.grid)
    cells = np.argwhere(labels == labels[work.source])
    return [(row, col) for row, col in np.random.default_rng(seed).choice(cells, count).tolist()]


def grid_of(work: Workload) -> wayfield.Grid:
    """The work's layer with 4 moves, which pay for the cell entered."""
    return wayfield.Grid(work.grid) if work.is_maze else wayfield.Grid(cost=work.grid)


def short_routes(name: str, moves: int, span: int, seed: int) -> list[float]:
    """µs for each route and its cells. pyastar2d takes a diagonal step to have length 1."""
    import pyastar2d

    cost, rng = Workload.make(name, 48, seed).grid.astype(np.float32), np.random.default_rng(seed)
    grid = wayfield.Grid(cost=cost, moves=moves, diagonal=1 if moves == 8 else None)
    ends = rng.integers(0, 48, (20_000, 2, 2))
    ends = ends[np.abs(ends[:, 0] - ends[:, 1]).max(1) == span][:100]
    pairs = [(tuple(start), tuple(goal)) for start, goal in ends.tolist()]

    def ours() -> list[NDArray[Any]]:
        return [route.cells for pair in pairs if (route := grid.route(*pair, threads=1))]

    def theirs() -> list[NDArray[Any]]:
        return [pyastar2d.astar_path(cost, *pair, allow_diagonal=moves == 8) for pair in pairs]

    costs = [[cost[tuple(cells[1:].T)].sum() for cells in solve()] for solve in (ours, theirs)]
    np.testing.assert_allclose(costs[0], costs[1], rtol=1e-5)
    return [best(solve, 10) * 1e6 / len(pairs) for solve in (ours, theirs)]


def graph_of_headings(cost: NDArray[np.float64], places: list[Cell]) -> Any:
    """A node for each cell and heading, and then one for each place to set out from."""
    node = np.arange(4 * cost.size).reshape(*cost.shape, 4)
    padded = np.pad(cost, 1, constant_values=np.inf)
    edges = []
    for heading, (down, across) in enumerate([(0, 1), (1, 0), (0, -1), (-1, 0)]):
        entered = np.roll(padded, (-down, -across), (0, 1))[1:-1, 1:-1]
        rows, cols = np.nonzero(np.isfinite(cost + entered))
        for before in range(4):
            weights = entered[rows, cols] + TURN * (before != heading)
            edges.append(
                (weights, node[rows, cols, before], node[rows + down, cols + across, heading])
            )
    for index, place in enumerate(places):
        edges.append((np.zeros(4), np.full(4, node.size + index), node[place]))
    weights, tails, heads = (np.concatenate(part) for part in zip(*edges, strict=True))
    return sparse.csr_array((weights, (tails, heads)), shape=(node.size + len(places),) * 2)


def matrix(name: str, size: int, seed: int) -> list[float]:
    """ms for the whole matrix."""
    work = Workload.make(name, size, seed)
    grid, places = grid_of(work), stops(work, 100, seed)
    cost = np.where(work.grid, work.grid, np.inf).astype(np.float64)
    graph, results = graph_of_headings(cost, places), []
    nodes = 4 * np.ravel_multi_index(tuple(np.transpose(places)), cost.shape)[:, None] + range(4)

    def ours() -> None:
        results.append(grid.matrix(places, turn_cost=TURN, threads=1))

    def theirs() -> None:
        fields = sparse.csgraph.dijkstra(graph, indices=4 * cost.size + np.arange(len(places)))
        results.append(fields[:, nodes].min(2))

    times = [best(ours, 2) * 1e3, best(theirs, 1) * 1e3]
    np.testing.assert_allclose(results[0], results[-1], rtol=1e-9)
    return times


def megabytes(name: str) -> float:
    """One of the sizes that Linux reports for this process."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name)) * 1024 / 1e6


def by_places(work: Workload, places: list[Cell]) -> list[float]:
    """ms for the route and for its legs, and the MB that the route adds to the peak on Linux."""
    grid, (start, *via, goal) = grid_of(work), places
    costs = []

    def cost(start: Cell, goal: Cell, via: list[Cell]) -> float:
        route = grid.route(start, goal, via=via or (), turn_cost=TURN, threads=1)
        return route.cost if route else np.inf

    before = megabytes("VmRSS")
    whole = best(lambda: costs.append(cost(start, goal, via)), 2)
    peak = megabytes("VmHWM")
    legs = best(lambda: costs.append(sum(cost(*leg, []) for leg in pairwise(places))), 2)
    # The route may have to turn at each place, where its legs set out as they like.
    assert costs[-1] * (1 - 1e-9) <= costs[0] <= (costs[-1] + TURN * len(via)) * (1 + 1e-9)
    return [whole * 1e3, legs * 1e3, peak - before]


def via(name: str, size: int, seed: int) -> list[float]:
    """Runs in a process of its own, whose peak memory is then the route's."""
    work = Workload.make(name, size, seed)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(by_places, work, stops(work, 22, seed)).result()


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n| --- |{' ---: |' * (len(columns) - 1)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", metavar="TABLE", help="short, matrix or via (all)")
    parser.add_argument("--seeds", type=int, default=3, help="how many of each grid (3)")
    parser.add_argument("--size", type=int, help="rows and columns for matrix (128) and via (1024)")
    args = parser.parse_args()
    tables = args.tables or ["short", "matrix", "via"]
    for name in set(tables) - {"short", "matrix", "via"}:
        parser.error(f"there is no table named {name}")

    def medians(job: Callable[..., list[float]], *given: object) -> Any:
        return np.median([job(*given, seed) for seed in range(1, args.seeds + 1)], axis=0)

    if "short" in tables:
        heading("grid, moves", "cells apart", "wayfield, µs", "pyastar2d", "lead")
        for name, moves in [("digits", 4), ("digits", 8), ("friction", 4), ("friction", 8)]:
            for span in (3, 10, 30):
                ours, peer = medians(short_routes, name, moves, span)
                print(
                    f"| {name}, {moves} | {span} | {ours:.1f} | {peer:.1f} | {peer / ours:.1f}× |"
                )
    if "matrix" in tables:
        heading("grid", "wayfield, ms", "SciPy", "lead")
        for name in ("open", "rooms", "scatter", "digits", "friction"):
            ours, peer = medians(matrix, name, args.size or 128)
            print(f"| {name} | {ours:.1f} | {peer:.0f} | {peer / ours:.1f}× |", flush=True)
    if "via" in tables:
        heading("grid", "route, ms", "its legs", "ratio", "memory, MB")
        for name in ("open", "rooms", "scatter", "digits"):
            whole, legs, memory = medians(via, name, args.size or 1024)
            print(f"| {name} | {whole:.1f} | {legs:.1f} | {whole / legs:.1f}× | {memory:.0f} |")


if __name__ == "__main__":
    main()
