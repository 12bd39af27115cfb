"""The benchmark grids, each made from its name, its size and a seed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage, sparse


def fractal(n: int, rng: Generator, slope: float) -> NDArray[np.float64]:
    """Power-law noise in 0..1; a larger slope is smoother."""
    frequency = np.hypot(np.fft.fftfreq(n)[:, None], np.fft.rfftfreq(n)[None, :])
    frequency[0, 0] = np.inf
    noise = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(n, n))) / frequency**slope, (n, n))
    return np.asarray((noise - noise.min()) / np.ptp(noise))


def spanning_tree(k: int, rng: Generator) -> NDArray[np.bool_]:
    """A perfect maze of k x k rooms, drawn on (2k + 1) x (2k + 1) cells."""
    room = np.arange(k * k).reshape(k, k)
    a = np.concatenate([room[:, :-1].ravel(), room[:-1, :].ravel()])
    b = np.concatenate([room[:, 1:].ravel(), room[1:, :].ravel()])
    graph = sparse.coo_matrix((rng.random(a.size) + 1, (a, b)), shape=(k * k, k * k))
    a, b = sparse.csgraph.minimum_spanning_tree(graph).nonzero()
    cells = np.zeros((2 * k + 1, 2 * k + 1), bool)
    cells[1::2, 1::2] = True
    cells[a // k + b // k + 1, a % k + b % k + 1] = True
    return cells


def maze(n: int, rng: Generator, corridor: int) -> NDArray[np.bool_]:
    tree = spanning_tree((n - 1) // (corridor + 1), rng)
    widths = np.where(np.arange(len(tree)) % 2, corridor, 1)
    cells = np.repeat(np.repeat(tree, widths, 0), widths, 1)
    return np.pad(cells, (0, n - len(cells)))


def rooms(n: int, rng: Generator, side: int = 32) -> NDArray[np.bool_]:
    cells = np.ones((n, n), bool)
    cells[::side, :] = cells[:, ::side] = False
    corners = np.arange(0, n - side + 1, side)
    row, column = (axis.ravel() for axis in np.meshgrid(corners, corners))
    for view in (cells, cells.T):
        has_door = rng.random(row.size) < 0.8
        view[row[has_door], (column + rng.integers(1, side, row.size))[has_door]] = True
    return cells


def caves(n: int, rng: Generator) -> NDArray[np.bool_]:
    noise = ndimage.gaussian_filter(rng.normal(size=(n, n)), 8, mode="wrap")
    return np.asarray(noise > np.quantile(noise, 0.3))


def terrain(n: int, rng: Generator) -> NDArray[np.float32]:
    """Heights at which about one step in ten climbs by more than 1."""
    height = fractal(n, rng, 1.8)
    return np.asarray(height / np.quantile(np.diff(height), 0.9), np.float32)


GRIDS: dict[str, Callable[[int, Generator], NDArray[Any]]] = {
    "open": lambda n, rng: np.ones((n, n), bool),
    "caves": caves,
    "rooms": rooms,
    "scatter": lambda n, rng: rng.random((n, n)) >= 0.25,
    "maze16": lambda n, rng: maze(n, rng, 16),
    "maze1": lambda n, rng: maze(n, rng, 1),
    "terrain": terrain,
    "digits": lambda n, rng: rng.integers(1, 10, (n, n), dtype=np.uint8),
    "friction": lambda n, rng: (100 ** fractal(n, rng, 1.2)).astype(np.float32),
}


@dataclass(frozen=True)
class Workload:
    """A grid and one source.

    A grid of booleans has unit steps and 4 moves. So has terrain, where a step climbs at most 1.
    digits has 4 moves that pay for the cell entered, and friction 8 that pay their length times
    the mean of both cells.
    """

    name: str
    grid: NDArray[Any]
    source: tuple[int, int]

    @classmethod
    def make(cls, name: str, size: int, seed: int) -> "Workload":
        grid = GRIDS[name](size, np.random.default_rng(seed))
        return cls(name, grid, central_source(grid))

    @property
    def is_maze(self) -> bool:
        return bool(self.grid.dtype == bool)


def central_source(grid: NDArray[Any]) -> tuple[int, int]:
    """The cell of the largest open region that is nearest to the middle."""
    middle = len(grid) // 2
    if grid.dtype != bool:
        return middle, middle
    labels, _ = ndimage.label(grid)
    cells = np.argwhere(labels == np.bincount(labels.ravel())[1:].argmax() + 1)
    row, col = cells[np.abs(cells - middle).sum(1).argmin()].tolist()
    return row, col
