"""Searches grids whose borrowed arrays change, and prints how many queries ended.

It is a process of its own, so that a test can tell a crash or a hang.
"""

import itertools
import threading
from contextlib import suppress

import numpy as np

from wayfield import Grid

SHAPES = [(2, 300), (70, 90)]
SPOILT = {
    np.uint8: [0, 2, 255],
    np.int32: [-1, 0, -(2**31), 2**31 - 1],
    np.float64: [-1, -1e-9, 0, 0.5, 1e308, -1e308, np.inf, -np.inf, np.nan],
}
RULES = [{}, {"moves": 8}, {"moves": 16, "charge": "mean", "wrap": "xy"}]


def queries(grid, earlier, out):
    far = (grid.shape[0] - 1, grid.shape[1] - 1)
    yield lambda: earlier.route(far)
    yield lambda: earlier.nearest
    yield lambda: grid.field_from((0, 0), out=out).nearest
    yield lambda: grid.field_to((0, 0), dtype=np.uint32).route(far)
    yield lambda: grid.route((0, 0), far, closest=True, snap=3)
    yield lambda: grid.matrix([(0, 0), far])
    yield lambda: grid.corridor((0, 0), far)


def spoil(array, values, rng):
    where = rng.random(array.shape) < rng.choice([0.01, 0.2])
    array[where] = rng.choice(values)


def main():
    rng, ended = np.random.default_rng(5), 0
    for shape, dtype, rules, layer, meanwhile in itertools.product(
        SHAPES, SPOILT, RULES, ["passable", "cost", "height"], [False, True]
    ):
        array, out = np.ones(shape, dtype), np.empty(shape)
        array[1, 1] = 2 if layer == "cost" and meanwhile else 0
        walk = {"walk": "langmuir"} if layer == "height" else {}
        grid = Grid(**{layer: array}, **rules, **walk, copy=False)
        earlier = grid.field_from((0, 0))

        def meddle(times, array=array, out=out, values=SPOILT[dtype]):
            for _ in range(times):
                spoil(array, values, rng)
                array[0, 0] = 1
                spoil(out, SPOILT[np.float64], rng)

        meddler = threading.Thread(target=meddle, args=[30 if meanwhile else 2])
        meddler.start()
        if not meanwhile:
            meddler.join()
        for query in queries(grid, earlier, out):
            with suppress(ValueError, OverflowError):
                query()
            ended += 1
        meddler.join()
    print(ended)


if __name__ == "__main__":
    main()
