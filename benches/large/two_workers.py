"""Times a field on two Dask workers against one thread in memory, and against xarray-spatial.

    python benches/large/two_workers.py --size 4096 --chunk 1024 --peer
    python benches/large/two_workers.py --size 8192 --chunk 2048

The source is the middle cell, where four chunks meet. Each time runs from the call until every
block of the result is in the workers' memory, and each result is checked.
"""

from __future__ import annotations

import argparse
import runpy
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from friction import cluster, distributed, on_coordinates

import wayfield
import wayfield.xarray


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    begun = time.perf_counter()
    result = work()
    return time.perf_counter() - begun, result


def finished(array: xr.DataArray) -> xr.DataArray:
    array = array.persist()
    distributed.wait(array.data)
    return array


def peer(cost: xr.DataArray, source: tuple[int, int]) -> tuple[float, xr.DataArray]:
    cost_distance = import_module("xrspatial").cost_distance

    def solve(cost: xr.DataArray, source: tuple[int, int]) -> tuple[float, xr.DataArray]:
        marks = np.zeros(cost.shape, np.float32)
        marks[source] = 1
        sources = finished(cost.copy(data=marks).chunk(cost.chunksizes))
        return timed(lambda: finished(cost_distance(sources, cost)))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Numba compiles on the first call.
        solve(cost[:64, :64].chunk(32), (0, 0))
        return solve(cost, source)


def compare(cost: xr.DataArray, values: Any, repeats: int, with_peer: bool) -> None:
    source = cost.shape[0] // 2, cost.shape[1] // 2

    def in_memory() -> Any:
        grid = wayfield.Grid(cost=values, moves=8, charge="mean", copy=False)
        return grid.field_from(source, threads=1).distance

    def on_dask() -> xr.DataArray:
        return finished(
            wayfield.xarray.field_from(source, cost=cost, progress=told.append).distance
        )

    times: dict[str, list[float]] = {"in memory, one thread": [], "wayfield.xarray": []}
    tasks = []
    # The first round imports wayfield on the workers, and is left out.
    for _ in range(repeats + 1):
        told: list[wayfield.xarray.Progress] = []
        (alone, expected), (chunked, found) = timed(in_memory), timed(on_dask)
        times["in memory, one thread"].append(alone)
        times["wayfield.xarray"].append(chunked)
        tasks.append(told[-1].tasks / told[-1].chunks)
        if not np.array_equal(found.values, expected):
            raise SystemExit("the field on Dask differs from the one in memory")
        del found
    times = {name: seconds[1:] for name, seconds in times.items()}
    if with_peer:
        seconds, found = peer(cost, source)
        times["xarray-spatial"] = [seconds]
        np.testing.assert_allclose(found.values, expected, rtol=1e-4)

    ours = statistics.median(times["wayfield.xarray"])
    print(
        "| | median, s | range, s | ns per cell | against wayfield.xarray |\n" + "| --- " * 5 + "|"
    )
    for name, all_seconds in times.items():
        median = statistics.median(all_seconds)
        print(
            f"| {name} | {median:.2f} | {min(all_seconds):.2f}–{max(all_seconds):.2f} "
            f"| {median / cost.size * 1e9:.1f} | {median / ours:.2f} |"
        )
    print(f"\n{statistics.median(tasks):.1f} visits to a chunk")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--size", type=int, default=4096)
    parser.add_argument("--chunk", type=int, default=1024)
    parser.add_argument("--zarr", action="store_true", help="read Zarr, not the workers' memory")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--peer", action="store_true", help="run xarray-spatial too, once")
    args = parser.parse_args()
    # The grid of every other benchmark.
    workloads = runpy.run_path(str(Path(__file__).parents[1] / "peers" / "workloads.py"))
    values = workloads["Workload"].make("friction", args.size, seed=1).grid
    cost = on_coordinates(values).chunk(args.chunk)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        if args.zarr:
            cost.to_zarr(folder, mode="w", consolidated=False)
        with cluster("4GiB"):
            cost = xr.open_zarr(folder, consolidated=False).cost if args.zarr else finished(cost)
            compare(cost, values, args.repeats, args.peer)


if __name__ == "__main__":
    main()
