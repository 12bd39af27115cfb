"""Runs jobs that are prone to grow faster than their input, at one size and at ten times that.

    python benches/growth/growth.py [--repeat 3] [WORD ...]

A WORD picks the jobs whose names have it. Each run has a process of its own, on one thread, and
its result is checked. Memory is how far the process's peak rose during the job, as Linux reports.
"""

from __future__ import annotations

import argparse
import json
import math
import multiprocessing
import re
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray

import wayfield

# A job makes its input, from a scale, a folder and a random generator. It returns the work to
# time, which tells whether its result is right.
Work = Callable[[], Any]
Random = np.random.Generator


def side(largest: int, scale: int) -> int:
    """The side of a square grid whose cells grow with the scale, up to `largest` at 10."""
    return round(largest * math.sqrt(scale / 10))


def write_tif(path: Path, values: NDArray[Any], **profile: Any) -> Path:
    """A raster in degrees that covers the square from (0, 0) to (1, 1)."""
    size = len(values)
    transform = rasterio.Affine(1 / size, 0, 0, 0, -1 / size, 1)
    layout = size, size, 1, "EPSG:4326", transform, values.dtype
    with rasterio.open(path, "w", "GTiff", *layout, **profile) as file:
        file.write(values, 1)
    return path


def each_over_free_cells(scale: int, _: Path, random: Random) -> Work:
    size = side(950, scale)
    cost = np.ones((size, size), np.uint8)
    cost[:, : size // 2] = 0
    grid, goals = wayfield.Grid(cost=cost, moves=8), [(0, size - 1), (size - 1, size - 1)]
    starts = random.integers(0, size // 2, (50, 2))
    expected = grid.field_to(goals).distance[tuple(starts.T)]
    routes = partial(grid.routes, starts, goals, each=True, threads=1)
    return lambda: np.allclose([it.cost if it else np.inf for it in routes()], expected)


def each_with(option: str, scale: int, _: Path, random: Random) -> Work:
    """The starts lie left of the middle and the goals right of it, behind a wall for `closest`."""
    cost = random.integers(1, 10, (300, 300)).astype(np.float32)
    cost[:, 150] = np.inf if option == "closest" else 1
    starts, goals = random.integers(0, 150, (2, 100 * scale, 2))
    options: dict[str, Any] = {"closest": True} if option == "closest" else {"via": [(290, 150)]}
    grid = wayfield.Grid(cost=cost)
    routes = partial(grid.routes, starts, goals + 150, each=True, threads=1, **options)
    return lambda: all(it and it.arrived == (option == "via") for it in routes())


def snap_far(scale: int, _: Path, random: Random) -> Work:
    size = side(2000, scale)
    passable = np.zeros((size, size), bool)
    passable[-1, -1] = True
    grid, sources = wayfield.Grid(passable), random.integers(0, size // 2, (100 * scale, 2))
    field = partial(grid.field_from, sources, snap=2 * size, threads=1)
    return lambda: set(field().snapped.values()) == {(size - 1, size - 1)}


def closest_to_mask(scale: int, _: Path, random: Random) -> Work:
    size = side(1000, scale)
    passable = np.ones((size, size), bool)
    passable[:, size // 2] = False
    goals = (random.random((size, size)) < 0.01) & (np.arange(size) > size // 2)
    route = partial(wayfield.Grid(passable).route, (0, 0), goals, closest=True, threads=1)
    return lambda: (found := route()) and found.cells[-1, 1] == size // 2 - 1


def legend(scale: int, folder: Path, random: Random) -> Work:
    classes = random.integers(0, 500 * scale, (1000, 1000), np.uint16)
    np.save(path := folder / "classes.npy", classes)
    costs = {key: 1 + key % 7 for key in range(500 * scale)}
    read = partial(wayfield.read, cost=path, legend=costs, threads=1)
    return lambda: read().matrix((0, 0), (0, 1), threads=1)[0, 0] == costs[classes[0, 1]]


def points(suffix: str, scale: int, folder: Path, random: Random) -> Work:
    grid = wayfield.read(cost=write_tif(folder / "cost.tif", np.ones((1000, 1000), np.uint8)))
    places = random.uniform(0.001, 0.999, (100_000 * scale, 2)).round(7).tolist()
    point = '{"type":"Feature","properties":{},"geometry":{"type":"Point","coordinates":%s}}'
    if suffix == "csv":
        text = "lon,lat\n" + "\n".join(f"{lon},{lat}" for lon, lat in places)
    else:
        features = ",\n".join(point % it for it in map(str, places))
        text = f'{{"type":"FeatureCollection","features":[{features}]}}'
    (path := folder / f"points.{suffix}").write_text(text)
    last = grid.cell(lon=places[-1][0], lat=places[-1][1])
    return lambda: grid.field_from(path, threads=1).distance[last] == 0


def polygon(scale: int, folder: Path, _: Random) -> Work:
    size = side(4096, scale)
    grid = wayfield.read(cost=write_tif(folder / "cost.tif", np.ones((size, size), np.uint8)))
    ring = [[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95], [0.05, 0.05]]
    area = {"type": "Polygon", "coordinates": [ring]}
    (path := folder / "area.geojson").write_text(json.dumps(area))
    return lambda: abs((grid.field_from(path, threads=1).distance == 0).mean() - 0.81) < 0.01


def one_strip(scale: int, folder: Path, random: Random) -> Work:
    size = side(4096, scale)
    values = random.integers(1, 10, (size, size), np.uint8).astype(np.float32)
    path = write_tif(folder / "strip.tif", values, blockysize=size, compress="deflate", zlevel=1)
    return lambda: wayfield.read(cost=path, threads=1).is_open((size - 1, size - 1))


JOBS: dict[str, tuple[str, Callable[[int, Path, Random], Work]]] = {
    "`each`, 50 starts, half the cells free": ("950² cells", each_over_free_cells),
    "`each` with `closest`": ("1,000 starts and goals", partial(each_with, "closest")),
    "`each` with `via`": ("1,000 starts and goals", partial(each_with, "via")),
    "`snap` across the grid": ("1,000 places, 2000² cells", snap_far),
    "`closest` to a scattered mask": ("1000² cells", closest_to_mask),
    "a legend, on 1000²": ("5,000 classes", legend),
    "a field from points in CSV": ("10⁶ points", partial(points, "csv")),
    "a field from points in GeoJSON": ("10⁶ points", partial(points, "geojson")),
    "a field from a polygon over 81% of the grid": ("4096² cells", polygon),
    "reading a float32 TIFF of one strip": ("4096² cells", one_strip),
}


def resident(key: str) -> int:
    """The bytes of VmRSS, the memory in use, or of VmHWM, its peak."""
    return 1024 * int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(name: str, scale: int, seed: int) -> tuple[float, int]:
    """The seconds and the bytes of one run."""
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        work = JOBS[name][1](scale, Path(folder), np.random.default_rng(seed))
        # This resets the peak, which making the input has raised.
        Path("/proc/self/clear_refs").write_text("5")
        before, begun = resident("VmRSS"), time.perf_counter()
        if not work():
            raise AssertionError(f"{name} gave a wrong result")
        return time.perf_counter() - begun, resident("VmHWM") - before


def median_run(name: str, scale: int, repeat: int) -> tuple[float, float]:
    runs = []
    for seed in range(repeat):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            runs.append(process.submit(measure, name, scale, seed).result())
    return statistics.median(it[0] for it in runs), statistics.median(it[1] for it in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--repeat", type=int, default=3, help="seeds to take the median of")
    args = parser.parse_args()
    print("| Job | Input at 10× | ms at 1× | ms at 10× | Ratio | MB at 1× | MB at 10× |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    for name in (it for it in JOBS if any(word in it for word in args.words)):
        small, large = (median_run(name, scale, args.repeat) for scale in (1, 10))
        times = f"{small[0] * 1e3:,.1f} | {large[0] * 1e3:,.1f} | {large[0] / small[0]:.1f}"
        memory = f"{small[1] / 1e6:,.0f} | {large[1] / 1e6:,.0f}"
        print(f"| {name} | {JOBS[name][0]} | {times} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
