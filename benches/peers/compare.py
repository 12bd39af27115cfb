"""Times wayfield beside its Python peers, and prints a Markdown table.

    python benches/peers/compare.py                              every grid, at 2048 x 2048
    python benches/peers/compare.py maze1 --size 30 --per-call   one whole call on a small maze

A call turns a NumPy grid and one source into a whole field, on one thread. A figure is the median
over the seeds of the best call of those made in --seconds, and of at least --repeat. The lead is
over the fastest peer whose field matches SciPy's. The exit status is 1 if wayfield's does not.

`pip install . --group peers` installs what it needs, on Python 3.12 or later.
"""

import argparse
import sys
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from solvers import PEERS, Solver, with_scipy, with_wayfield
from workloads import GRIDS, Workload


def matches(field: NDArray[Any], reference: NDArray[Any]) -> bool:
    """Whether it reaches the same cells, and is as near as the peers that sum in float32 come."""
    reached = field < 2**31 - 1
    same_cells = np.array_equal(reached, np.isfinite(reference))
    return same_cells and np.allclose(field[reached], reference[reached], rtol=1e-5, atol=0)


def best_time(solver: Solver, repeat: int, seconds: float) -> tuple[float, NDArray[Any]]:
    times: list[float] = []
    spent = 0.0
    while True:
        began = perf_counter()
        field = solver()
        times.append(perf_counter() - began)
        spent += times[-1]
        if len(times) >= repeat and spent >= seconds:
            # Whitebox gives a raster of its own, whose conversion is not counted.
            return min(times), getattr(field, "to_numpy", lambda it=field: it)()


def measure(work: Workload, peers: list[str], args: argparse.Namespace) -> dict[str, float]:
    """Seconds for each library that can do this work; NaN where its field is not SciPy's."""
    repeat, seconds, floats = args.repeat, args.seconds, np.float32 if args.float32 else np.float64
    scipy_time, reference = best_time(with_scipy(work), repeat, seconds)
    timings = {"scipy": scipy_time}
    solvers = {name: PEERS[name](work) for name in peers if name != "scipy"}
    for name, solver in {**solvers, "wayfield": with_wayfield(work, floats)}.items():
        if solver is not None:
            took, field = best_time(solver, repeat, seconds)
            timings[name] = took if matches(field, reference) else np.nan
    return timings


def installed(name: str) -> bool:
    try:
        PEERS[name](Workload.make("open", 4, seed=1))
    except ImportError as error:
        print(f"{name} is left out: {error}", file=sys.stderr)
        return False
    return True


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(f"{cell:>14}" for cell in cells), "|", flush=True)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="GRID", help=", ".join(GRIDS))
    parser.add_argument("--size", type=int, default=2048, help="rows and columns (2048)")
    parser.add_argument("--seed", type=int, default=1, help="of the first grids (1)")
    parser.add_argument("--seeds", type=int, default=3, help="how many of each grid (3)")
    parser.add_argument("--repeat", type=int, default=3, help="the fewest calls (3)")
    parser.add_argument("--seconds", type=float, default=0.2, help="the least time (0.2)")
    parser.add_argument("--peer", action="append", choices=PEERS, help="only these, and scipy")
    parser.add_argument("--per-call", action="store_true", help="µs per call, not ns per cell")
    parser.add_argument("--float32", action="store_true", help="solve friction in 32-bit floats")
    args = parser.parse_intermixed_args()
    for name in set(args.names) - set(GRIDS):
        parser.error(f"there is no grid named {name}; choose from {', '.join(GRIDS)}")
    if args.size < 20:
        parser.error("--size must be 20 or more, so that every maze has a room")
    return args


def main() -> int:
    args = arguments()
    peers = [name for name in PEERS if name in ("scipy", *(args.peer or PEERS)) and installed(name)]
    unit, scale = ("µs per call", 1e6) if args.per_call else ("ns per cell", 1e9 / args.size**2)
    columns = [*peers, "wayfield"]
    print_row([unit, *columns, "lead"])
    print_row(["---", *["---:"] * (len(columns) + 1)])
    is_wrong = False
    for name in args.names or GRIDS:
        works = (Workload.make(name, args.size, args.seed + it) for it in range(args.seeds))
        runs = [measure(work, peers, args) for work in works]
        timings = {it: float(np.median([run[it] for run in runs])) for it in runs[0]}
        texts = {it: "wrong" if np.isnan(t) else f"{t * scale:.1f}" for it, t in timings.items()}
        ours = timings.pop("wayfield")
        is_wrong |= bool(np.isnan(ours))
        lead = np.nanmin(list(timings.values())) / ours
        print_row([name, *(texts.get(column, "") for column in columns), f"{lead:.1f}×"])
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
