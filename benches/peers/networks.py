"""A network of many areas with its mosaic, timed in whole fields of the same grid.

python benches/peers/networks.py [--size 4096] [--areas 500 5000] [--threads 1] [--within 0.2]
"""

from __future__ import annotations

import argparse
import multiprocessing
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from workloads import GRIDS

import wayfield

T = TypeVar("T")
# The share of the map that the areas cover, however many they are.
COVER = 0.05


class Figures(NamedTuple):
    links: float
    field_seconds: float
    links_seconds: float
    mosaic_seconds: float
    bytes_per_cell: float


def discs(size: int, count: int, rng: np.random.Generator) -> NDArray[np.uint16]:
    """Round areas of various sizes, numbered from 1. A later one may cover an earlier one."""
    labels = np.zeros((size, size), np.uint16)
    radii = size * np.sqrt(COVER / count / np.pi) * rng.uniform(0.4, 1.5, count)
    for number, (radius, centre) in enumerate(zip(radii, rng.random((count, 2)), strict=True), 1):
        reach = int(radius)
        row, col = (reach + centre * (size - 2 * reach - 1)).astype(int)
        down, across = np.ogrid[-reach : reach + 1, -reach : reach + 1]
        square = labels[row - reach : row + reach + 1, col - reach : col + reach + 1]
        square[np.hypot(down, across) <= radius] = number
    return labels


def timed(call: Callable[[], T]) -> tuple[float, T]:
    """The seconds of the best of three calls, and the last one's result."""
    seconds = min(timeit.repeat(call, number=1, repeat=2))
    began = time.perf_counter()
    result = call()
    return min(seconds, time.perf_counter() - began), result


def peak_bytes() -> int:
    """The most memory that this program has held, on Linux."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def measure(folder: Path, threads: int | None, within: float | None) -> Figures:
    """Runs in a process of its own, whose peak memory includes Python and the inputs."""
    grid = wayfield.Grid(cost=np.load(folder / "cost.npy"), moves=8, charge="mean")
    labels = np.load(folder / "labels.npy")
    centre = np.floor_divide(grid.shape, 2)
    field = timed(lambda: grid.field_from(centre, threads=threads))[0]
    links_seconds, network = timed(lambda: grid.network(labels, threads=threads))
    margin = None if within is None else within * float(np.median(network.costs))
    mosaic_seconds, mosaic = timed(lambda: network.mosaic(margin, threads=threads))
    per_cell = peak_bytes() / labels.size

    # Whole fields check one link: its cost, and that its detours are in the mosaic.
    numbers, link = np.unique(labels)[1:], len(network.pairs) // 2
    corridor = grid.corridor(*(labels == numbers[place] for place in network.pairs[link]))
    assert corridor is not None and np.isclose(corridor.cost, network.costs[link], rtol=1e-9)
    detours = corridor.distance - corridor.cost
    is_wanted = detours < (np.inf if margin is None else margin)
    assert np.all(mosaic.distance[is_wanted] <= detours[is_wanted] + 1e-9 * corridor.cost)
    return Figures(len(network.pairs), field, links_seconds, mosaic_seconds, per_cell)


def run(options: argparse.Namespace, areas: int, seed: int) -> Figures:
    rng = np.random.default_rng(seed)
    with (
        tempfile.TemporaryDirectory() as name,
        multiprocessing.get_context("spawn").Pool(1) as pool,
    ):
        np.save(Path(name, "cost.npy"), GRIDS[options.grid](options.size, rng))
        np.save(Path(name, "labels.npy"), discs(options.size, areas, rng))
        return pool.apply(measure, (Path(name), options.threads, options.within))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grid", choices=["friction", "digits"], default="friction")
    parser.add_argument("--size", type=int, default=4096)
    parser.add_argument("--areas", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, help="for fields and networks alike; all by default")
    parser.add_argument("--within", type=float, help="as a share of the median link's cost")
    options = parser.parse_args()
    print("| Areas | Links | A field | Links | Mosaic | Both, in fields | Bytes per cell |")
    print("| ---: " * 7 + "|")
    for areas in options.areas:
        runs = [run(options, areas, seed) for seed in range(options.seeds)]
        links, *seconds, memory = map(statistics.median, zip(*runs, strict=True))
        fields = statistics.median(
            (it.links_seconds + it.mosaic_seconds) / it.field_seconds for it in runs
        )
        times = " | ".join(f"{it:.2f} s" for it in seconds)
        print(f"| {areas} | {links:.0f} | {times} | {fields:.0f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
