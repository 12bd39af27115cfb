"""Times fields of volumes beside dijkstra3d, and prints a Markdown table.

    python benches/peers/volumes.py                        every volume, at 256 x 256 x 256
    python benches/peers/volumes.py --size 512 --alone     without dijkstra3d

A call turns a NumPy array and one source into a whole field. A figure is the median over the seeds
of the best of --repeat calls; dijkstra3d, which takes seconds, is called once. It sums in 32 bits.
The gain of two threads is that of the field alone, in 32 bits: a volume is built on one.
The exit status is 1 if a field differs from its.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from compare import best_time, print_row
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, ndimage
from solvers import Solver

import wayfield

Cell = tuple[int, int, int]


def noise(n: int, rng: Generator, gain: Callable[[NDArray[Any]], NDArray[Any]]) -> NDArray[Any]:
    """White noise, in which each frequency is multiplied by its gain."""
    i, j, k = np.meshgrid(
        fft.fftfreq(n), fft.fftfreq(n), fft.rfftfreq(n), sparse=True, indexing="ij"
    )
    frequency = np.sqrt(i * i + j * j + k * k, dtype=np.float32)
    frequency[0, 0, 0] = np.inf
    spectrum = fft.rfftn(rng.standard_normal((n, n, n), np.float32)) * gain(frequency)
    return np.asarray(fft.irfftn(spectrum, (n, n, n)))


def blobs(n: int, rng: Generator) -> NDArray[Any]:
    """Noise under a Gaussian blur of 6 cells."""
    return noise(n, rng, lambda frequency: np.exp(-2 * (np.pi * 6 * frequency) ** 2))


def above(values: NDArray[Any], share: float) -> NDArray[np.bool_]:
    """True but for this share of the cells, whose values are the lowest."""
    return np.asarray(values > np.quantile(values.ravel()[::97], share))


def friction(n: int, rng: Generator) -> NDArray[np.float32]:
    """Costs from 1 to 100, with the same spectrum along a line as those of the grids."""
    values = noise(n, rng, lambda frequency: frequency**-1.7)
    return np.asarray(100 ** ((values - values.min()) / np.ptp(values)), np.float32)


def tubes(n: int, rng: Generator) -> NDArray[np.bool_]:
    """A network round the lines where two noises are both 0, which fills 7% of the volume."""
    return above(-np.hypot(blobs(n, rng), blobs(n, rng)), 0.93)


VOLUMES: dict[str, Callable[[int, Generator], NDArray[Any]]] = {
    "open": lambda n, rng: np.ones((n, n, n), bool),
    "caves": lambda n, rng: above(blobs(n, rng), 0.5),
    "scatter": lambda n, rng: rng.random((n, n, n), np.float32) >= 0.25,
    "digits": lambda n, rng: rng.integers(1, 10, (n, n, n), dtype=np.uint8),
    "friction": friction,
    "tubes": tubes,
}


def central_source(layer: NDArray[Any]) -> Cell:
    """The cell of the largest open region that is nearest to the middle."""
    middle = len(layer) // 2
    if layer.dtype != bool:
        return middle, middle, middle
    labels, _ = ndimage.label(layer)
    largest = np.bincount(labels.ravel()[::7])[1:].argmax() + 1
    first = max(middle - 32, 0)
    cells = first + np.argwhere(labels[(slice(first, middle + 32),) * 3] == largest)
    i, j, k = cells[np.abs(cells - middle).sum(1).argmin()].tolist()
    return i, j, k


def volume_of(layer: NDArray[Any], moves: Any) -> wayfield.Volume:
    if layer.dtype == bool:
        return wayfield.Volume(layer, moves=moves, corners="squeeze")
    return wayfield.Volume(cost=layer, moves=moves, diagonal=1 if moves > 6 else None)


def field_of(volume: wayfield.Volume, source: Cell, dtype: Any, threads: int) -> Any:
    return volume.field_from(source, dtype=dtype, threads=threads).distance


def with_dijkstra3d(layer: NDArray[Any], source: Cell, moves: int) -> Any:
    import dijkstra3d

    # Its Euclidean fields have 26 moves only. With 6, it is given weights of 1 and infinity.
    if layer.dtype == bool:
        return dijkstra3d.euclidean_distance_field(layer, source)
    return dijkstra3d.distance_field(layer, source, connectivity=moves)


def measure(layer: NDArray[Any], moves: int, args: argparse.Namespace) -> list[float]:
    """Seconds for dijkstra3d; ours in 32 and 64 bits; and the field alone on 1 and 2 threads."""
    source, theirs, right = central_source(layer), np.nan, None
    if not args.alone:
        weights = layer
        if layer.dtype == bool and moves == 6:
            weights = np.where(layer, np.float32(1), np.float32(np.inf))
        theirs, right = best_time(partial(with_dijkstra3d, weights, source, moves), 1, 0)
    times, built = [theirs], volume_of(layer, moves)
    solvers: list[Solver] = [
        lambda: field_of(volume_of(layer, moves), source, np.float32, 1),
        lambda: field_of(volume_of(layer, moves), source, np.float64, 1),
        lambda: field_of(built, source, np.float32, 1),
        lambda: field_of(built, source, np.float32, 2),
    ]
    for solver in solvers:
        took, field = best_time(solver, args.repeat, 0)
        times.append(took if right is None or np.allclose(field, right, 1e-5, 0) else np.nan)
    return times


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="VOLUME", help=", ".join(VOLUMES))
    parser.add_argument("--size", type=int, default=256, help="cells along each axis (256)")
    parser.add_argument("--seed", type=int, default=1, help="of the first volumes (1)")
    parser.add_argument("--seeds", type=int, default=3, help="how many of each volume (3)")
    parser.add_argument("--repeat", type=int, default=3, help="calls of wayfield (3)")
    parser.add_argument("--alone", action="store_true", help="leave dijkstra3d out")
    args = parser.parse_intermixed_args()
    for name in set(args.names) - set(VOLUMES):
        parser.error(f"there is no volume named {name}; choose from {', '.join(VOLUMES)}")
    return args


def without_peer(cells: list[str], args: argparse.Namespace) -> list[str]:
    """A row's cells, but for those that need dijkstra3d if it is left out."""
    return [cells[1], cells[2], cells[5]] if args.alone else cells


def main() -> int:
    args = arguments()
    columns = ["dijkstra3d", "32 bits", "64 bits", "lead in 32", "lead in 64", "two threads"]
    columns = without_peer(columns, args)
    print_row(["ns per cell", *columns])
    print_row(["---", *["---:"] * len(columns)])
    is_wrong, bulk = False, []
    for name in args.names or VOLUMES:
        runs = []
        for seed in range(args.seed, args.seed + args.seeds):
            # dijkstra3d would copy an array in any other order.
            layer = VOLUMES[name](args.size, np.random.default_rng(seed)).T
            runs.append([measure(layer, moves, args) for moves in (6, 26)])
        for moves, times in zip((6, 26), np.median(runs, 0) * 1e9 / args.size**3, strict=True):
            is_wrong |= bool(np.isnan(times[1:]).any())
            ratios = [times[0] / times[1], times[0] / times[2], times[3] / times[4]]
            bulk += [] if name == "tubes" else [ratios]
            cells = [*(f"{it:.1f}" for it in times[:3]), *(f"{it:.2f}×" for it in ratios)]
            print_row([f"{name}, {moves}", *without_peer(cells, args)])
    if bulk:
        cells = ["", "", "", *(f"{it:.2f}×" for it in np.exp(np.log(bulk).mean(0)))]
        print_row(["geometric mean, but for tubes", *without_peer(cells, args)])
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
