"""Compares any-angle fields with those of scikit-fmm and eikonalfm, both of order 2, in Markdown.

    python benches/peers/any_angle.py                  all three tables, at 2048 x 2048
    python benches/peers/any_angle.py speed --grid open --seeds 1

speed   A call turns a NumPy grid and one source into a whole field, on one thread. A figure is the
        median over the seeds, of wayfield's best of three calls and of each peer's one call. The
        last column is the median over cells of wayfield's distance over scikit-fmm's. The exit
        status is 1 if the two do not reach the same cells. nan marks a grid that eikonalfm
        cannot solve.
error   The worst error against a closed form, around a point source.
globe   The worst error against the geodesic on WGS 84, among the cells up to 70° of latitude that
        are 500 km away or more.

`pip install . --group peers` installs what it needs.
"""

import argparse
import sys
from functools import partial
from typing import Any

import eikonalfm
import numpy as np
import pyproj
import skfmm
import xarray as xr
from compare import best_time, print_row
from numpy.typing import NDArray
from workloads import Workload

import wayfield
import wayfield.xarray

TABLES = ("speed", "error", "globe")
GRIDS = ("open", "caves", "rooms", "maze16", "friction", "scatter", "digits")


def with_wayfield(work: Workload) -> NDArray[Any]:
    layers: dict[str, Any] = {"passable" if work.is_maze else "cost": work.grid}
    return wayfield.Grid(**layers, moves="any").field_from(work.source, threads=1).distance


def fast_marching(work: Workload) -> partial[Any]:
    """scikit-fmm's call, with its input in the form that it prefers. The source is the zero set."""
    level = np.ones(work.grid.shape)
    level[work.source] = 0
    if not work.is_maze:
        return partial(skfmm.travel_time, level, 1 / work.grid.astype(np.float64), order=2)
    masked = level if work.grid.all() else np.ma.MaskedArray(level, ~work.grid)
    return partial(skfmm.distance, masked, order=2)


def with_eikonalfm(work: Workload) -> partial[Any]:
    """eikonalfm's call, with its input in the form that it prefers. It takes no walls."""
    speed = 1 / work.grid.astype(np.float64)
    return partial(eikonalfm.fast_marching, speed, work.source, (1, 1), 2)


def eikonalfm_time(work: Workload) -> float:
    """Its seconds, or NaN if the grid has walls, or costs that jump too much for its order 2."""
    try:
        return best_time(with_eikonalfm(work), 1, 0)[0] if work.grid.all() else np.nan
    except RuntimeError:
        return np.nan


def print_head(*names: str) -> None:
    print()
    print_row(list(names))
    print_row(["---", *["---:"] * (len(names) - 1)])


def speed_table(names: list[str], size: int, seeds: int) -> bool:
    """Returns whether both libraries reached the same cells on every grid."""
    print_head("ns per cell", "scikit-fmm", "eikonalfm", "wayfield", "leads", "distances")
    do_agree = True
    for name in names:
        rows = []
        for seed in range(1, seeds + 1):
            work = Workload.make(name, size, seed)
            their_time, theirs = best_time(fast_marching(work), 1, 0)
            other_time = eikonalfm_time(work)
            our_time, ours = best_time(partial(with_wayfield, work), 3, 0)
            theirs = np.ma.filled(theirs, np.inf)
            do_agree &= np.array_equal(np.isfinite(ours), np.isfinite(theirs))
            both = np.isfinite(ours + theirs) & (theirs > 0)
            ratio = np.median(ours[both] / theirs[both])
            leads = their_time / our_time, other_time / our_time
            rows.append((their_time, other_time, our_time, *leads, ratio))
        *times, lead, other_lead, ratio = np.median(rows, axis=0)
        per_cell = (f"{time * 1e9 / size**2:.1f}" for time in times)
        print_row([name, *per_cell, f"{lead:.1f}×, {other_lead:.1f}×", f"{ratio:.3f}"])
    return do_agree


def error_table(size: int) -> None:
    print_head("worst error", "beyond", "scikit-fmm", "eikonalfm", "wayfield")
    middle, (rows, cols) = size // 2, np.indices((size, size))
    away = np.hypot(rows - middle, cols - middle)
    # The speed doubles from the first row to the last, and so the fastest lines are arcs.
    gradient = 1 / size
    speed = 1 + gradient * rows
    times = np.arccosh(1 + (gradient * away) ** 2 / (2 * speed * speed[middle, middle])) / gradient
    for name, grid, exact in [("open", rows >= 0, away), ("speed gradient", 1 / speed, times)]:
        work = Workload(name, grid, (middle, middle))
        fields = fast_marching(work)(), with_eikonalfm(work)(), with_wayfield(work)
        for least in (10, 100):
            # Nearer to the edges, an arc might have to leave the grid.
            counts = (away > least) & (away < 0.45 * size)
            errors = (np.abs(field[counts] / exact[counts] - 1).max() for field in fields)
            print_row([name, f"{least} cells", *(f"{error:.3%}" for error in errors)])


def globe_table(degrees: float) -> None:
    print_head("source at", "8 moves", "any angle", "mean, any angle")
    lat, lon = np.arange(90 - degrees / 2, -90, -degrees), np.arange(degrees / 2, 360, degrees)
    is_open = xr.DataArray(np.ones((len(lat), len(lon)), bool), {"lat": lat, "lon": lon})
    # Geodesics are slow to work out, so every third row and column is compared.
    rows, cols = np.flatnonzero(abs(lat) <= 70)[::3], np.arange(0, len(lon), 3)
    lons, lats = np.meshgrid(lon[cols], lat[rows])
    for latitude in (0, 35, 55, 70):
        row = int(np.argmax(lat <= latitude))
        start = np.full_like(lons, lon[0]), np.full_like(lats, lat[row])
        exact = pyproj.Geod(ellps="WGS84").inv(*start, lons, lats)[2]
        errors = []
        for moves in (8, "any"):
            field = wayfield.xarray.field_from((row, 0), passable=is_open, moves=moves)
            found = field.distance.values[np.ix_(rows, cols)]
            errors.append(np.abs(found[exact >= 5e5] / exact[exact >= 5e5] - 1))
        figures = errors[0].max(), errors[1].max(), errors[1].mean()
        print_row([f"{latitude}° north", *(f"{error:.2%}" for error in figures)])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--grid", action="append", choices=GRIDS, help="time only these")
    parser.add_argument("--size", type=int, default=2048, help="rows and columns (2048)")
    parser.add_argument("--seeds", type=int, default=3, help="how many of each grid (3)")
    parser.add_argument("--degrees", type=float, default=0.1, help="the globe's cells (0.1)")
    args = parser.parse_intermixed_args()
    tables = args.tables or TABLES
    if set(tables) - set(TABLES):
        parser.error(f"choose the tables from {', '.join(TABLES)}")
    if args.size < 230:
        parser.error("--size must be 230 or more, so that some cells are 100 from the middle")
    do_agree = "speed" not in tables or speed_table(args.grid or list(GRIDS), args.size, args.seeds)
    if "error" in tables:
        error_table(args.size)
    if "globe" in tables:
        globe_table(args.degrees)
    if not do_agree:
        print("the two libraries did not reach the same cells", file=sys.stderr)
    return int(not do_agree)


if __name__ == "__main__":
    sys.exit(main())
