"""Plans for many units on Moving AI's benchmarks, beside SciPy's time for their fields alone.

    WAYFIELD_DATA=FOLDER python benches/units/plans.py [first] [many] [improve]

Every plan is checked here, with no help from the engine. Times are on one thread.
"""

from __future__ import annotations

import os
import resource
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import wayfield

WAREHOUSE = "fleets/warehouse-20-40-10-2-2", "-10000agents-1.scen"
RANDOM = "movingai/random-32-32-10", "-random-1.scen"
SEEDS = range(3)


class Task(NamedTuple):
    """A map of 4 moves, and the first units of its scenario."""

    name: str
    passable: NDArray[np.bool_]
    starts: NDArray[np.int64]
    goals: NDArray[np.int64]


def load(source: tuple[str, str], units: int) -> Task:
    stem = str(Path(os.environ["WAYFIELD_DATA"], source[0]))
    rows = Path(f"{stem}.map").read_text().splitlines()[4:]
    ends = np.loadtxt(stem + source[1], np.int64, skiprows=1, usecols=(5, 4, 7, 6), max_rows=units)
    passable = np.array([[tile == "." for tile in row] for row in rows])
    return Task(Path(stem).name, passable, ends[:, :2], ends[:, 2:])


def check(task: Task, plan: wayfield.Plan) -> None:
    """Raises unless the plan keeps the rules of 4 moves, and has the cost that it states."""
    cells, size = plan.cells, task.passable.size
    assert np.array_equal(cells[:, 0], task.starts) and np.array_equal(cells[:, -1], task.goals)
    assert task.passable[cells[..., 0], cells[..., 1]].all(), "a unit is in a wall"
    assert np.abs(np.diff(cells, axis=1)).sum(axis=2).max(initial=0) <= 1, "a unit jumps"
    nodes = cells @ (task.passable.shape[1], 1)
    assert np.diff(np.sort(nodes, axis=0), axis=0).all(), "two units meet"
    for before, after in zip(nodes.T, nodes.T[1:], strict=False):
        moves = (np.minimum(before, after) * size + np.maximum(before, after))[before != after]
        assert len(np.unique(moves)) == len(moves), "two units swap"
    is_away = nodes != nodes[:, -1:]
    assert plan.cost == (is_away * np.arange(1, nodes.shape[1] + 1)).max(axis=1).sum()


def scipy_fields(task: Task) -> tuple[float, int]:
    """The seconds that SciPy takes for a field to each goal, given its graph, and the bound."""
    nodes = np.cumsum(task.passable).reshape(task.passable.shape) - 1
    across, down = (it[:, :-1] & it[:, 1:] for it in (task.passable, task.passable.T))
    first = np.concatenate([nodes[:, :-1][across], nodes.T[:, :-1][down]])
    second = np.concatenate([nodes[:, 1:][across], nodes.T[:, 1:][down]])
    graph = sparse.csr_matrix(
        (np.ones(2 * len(first)), (np.r_[first, second], np.r_[second, first]))
    )
    began = time.perf_counter()
    fields = sparse.csgraph.dijkstra(graph, indices=nodes[tuple(task.goals.T)])
    seconds = time.perf_counter() - began
    return seconds, int(fields[np.arange(len(fields)), nodes[tuple(task.starts.T)]].sum())


def timed(task: Task, improve: float = 0) -> tuple[float, int]:
    """Prints a row of medians over the seeds. Returns its seconds, and the lower bound."""
    seconds, costs, peaks = [], [], []
    for seed in SEEDS:
        began = time.perf_counter()
        grid = wayfield.Grid(task.passable)
        plan = grid.plan(task.starts, task.goals, improve=improve, seed=seed, threads=1)
        seconds.append(time.perf_counter() - began)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
        assert plan is not None
        check(task, plan)
        costs.append(plan.cost / plan.lower_bound)
        bound = plan.lower_bound
        del plan
    figures = f"{statistics.median(seconds):.3f} s | {statistics.median(costs):.3f}"
    peak = f"{max(peaks) / 1e9:.2f} GB"
    print(f"| {task.name} | {len(task.starts)} | {improve:g} | {figures} | {peak} |")
    return statistics.median(seconds), bound


def main() -> None:
    parts = sys.argv[1:] or ["first", "many", "improve"]
    print("| Map | Units | Improve | Time | Cost over the bound | The process's peak so far |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    warehouse, small = load(WAREHOUSE, 1000), load(RANDOM, 400)
    timed(small)
    seconds, bound = timed(warehouse)
    if "improve" in parts:
        timed(small, improve=5)
        timed(warehouse, improve=5)
    if "many" in parts:
        timed(load(WAREHOUSE, 10_000))
    if "first" in parts:
        theirs, their_bound = scipy_fields(warehouse)
        assert bound == their_bound
        print(f"\nSciPy's 1000 fields take {theirs:.2f} s: {theirs / seconds:.0f}× the first plan.")


if __name__ == "__main__":
    main()
