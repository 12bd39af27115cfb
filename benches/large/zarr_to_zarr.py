"""Solves friction that is larger than memory, from Zarr to Zarr, on two workers of 2 GiB each.

    python benches/large/zarr_to_zarr.py --size 32768 --chunk 2048 --folder /some/large/disk

It needs 12 bytes of disk for each cell, and deletes its data. Sampled chunks are checked against
their halos in plain NumPy: each distance must be the least of its neighbours' plus the step.
"""

from __future__ import annotations

import argparse
import itertools
import math
import os
import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from friction import cluster, friction

import wayfield.xarray


def peak_mib() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20


def cpu_seconds(client: Any) -> tuple[float, float]:
    """Those of all the workers, and those of this process, which holds the scheduler."""
    return sum(client.run(time.process_time).values()), time.process_time()


def faults(
    cost: xr.DataArray, distance: xr.DataArray, corner: list[int], side: int, source: int
) -> int:
    """How many cells of a chunk do not follow from their neighbours, bit for bit."""
    own = [range(first, min(first + side, len(cost))) for first in corner]
    window = tuple(slice(max(it.start - 1, 0), it.stop + 1) for it in own)
    beyond = [(int(it.start == 0), int(it.stop == len(cost))) for it in own]
    costs, found = (
        np.pad(it[window].values.astype(np.float64), beyond, constant_values=np.inf)
        for it in (cost, distance)
    )
    inside = np.s_[1:-1, 1:-1]
    least = np.full_like(found[inside], np.inf)
    for down, across in itertools.product(range(3), repeat=2):
        if length := math.hypot(down - 1, across - 1):
            beside = np.s_[down : down + len(own[0]), across : across + len(own[1])]
            step = (costs[beside] + costs[inside]) * (0.5 * length)
            np.minimum(least, found[beside] + step, out=least)
    if source in own[0] and source in own[1]:
        least[source - corner[0], source - corner[1]] = 0
    return int(np.count_nonzero((least != found[inside]) | np.isinf(least)))


def run(size: int, side: int, samples: int, folder: Path) -> None:
    source, told = size // 2, dict[str, wayfield.xarray.Progress]()
    ended = {"start": time.perf_counter()}

    def note(progress: wayfield.xarray.Progress) -> None:
        told[progress.stage], ended[progress.stage] = progress, time.perf_counter()

    with cluster("2GiB") as client:
        workers = client.run(os.getpid)
        friction(size, side).to_zarr(folder / "cost", consolidated=False)
        cost = xr.open_zarr(folder / "cost", consolidated=False).cost
        ended["generate"], before = time.perf_counter(), peak_mib()
        used = [cpu_seconds(client)]
        field = wayfield.xarray.field_from((source, source), cost=cost, progress=note)
        used.append(cpu_seconds(client))
        field.to_zarr(folder / "field", consolidated=False)
        ended["write"] = time.perf_counter()
        used.append(cpu_seconds(client))
        peaks = ", ".join(f"{peak:.0f}" for peak in client.run(peak_mib).values())
        if client.run(os.getpid) != workers:
            raise SystemExit("a worker was restarted")

    print("| stage | tasks | seconds | ns per cell |\n| --- | --- | --- | --- |")
    for (_, begun), (stage, end) in itertools.pairwise(ended.items()):
        tasks = told[stage].tasks if stage in told else told["distance"].chunks
        print(f"| {stage} | {tasks} | {end - begun:.1f} | {(end - begun) / size**2 * 1e9:.1f} |")
    print(f"\nZarr to Zarr: {ended['write'] - ended['generate']:.1f} s")
    for stage, (theirs, ours) in zip(("call", "write"), np.diff(used, axis=0), strict=True):
        print(f"CPU seconds of the {stage}: workers {theirs:.1f}; caller and scheduler {ours:.1f}")
    print(f"Peak MiB: workers {peaks}; caller and scheduler {peak_mib():.0f} ({before:.0f} before)")

    distance = xr.open_zarr(folder / "field", consolidated=False).distance
    count = math.ceil(size / side)
    drawn = np.random.default_rng(1).integers(count, size=(samples, 2)).tolist()
    chunks = {(0, 0), (count - 1, count - 1), (source // side,) * 2, *map(tuple, drawn)}
    wrong = sum(faults(cost, distance, [at * side for at in it], side, source) for it in chunks)
    print(f"Checked {len(chunks)} chunks against their halos: {wrong} cells are wrong")
    if wrong:
        raise SystemExit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--size", type=int, default=32768)
    parser.add_argument("--chunk", type=int, default=2048)
    parser.add_argument("--samples", type=int, default=12, help="chunks to check, besides three")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()))
    args = parser.parse_args()
    if shutil.disk_usage(args.folder).free < 12 * args.size**2:
        parser.error(f"{args.folder} needs {12 * args.size**2 / 1e9:.0f} GB free")
    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        run(args.size, args.chunk, args.samples, Path(folder))


if __name__ == "__main__":
    main()
