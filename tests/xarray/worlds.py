"""Seeded rasters with every rule, and their comparison with the same grid in memory."""

from dataclasses import dataclass

import numpy as np
import pytest
import xarray as xr

import wayfield
import wayfield.xarray

GEOTIFF = {"moves": 8, "charge": "mean"}

# For a test of worlds among which some have no open source.
may_reach_nothing = pytest.mark.filterwarnings(
    "ignore:the mask of sources gives no place", "ignore:no cell is reached"
)


def raster(values, chunks=None, **attrs):
    array = xr.DataArray(np.asarray(values), dims=("y", "x"), attrs=attrs)
    return array if chunks is None else array.chunk(dict(zip("yx", chunks, strict=True)))


def assert_same_bits(found, expected):
    found = np.asarray(found)
    assert found.dtype == expected.dtype
    np.testing.assert_array_equal(found, expected)
    assert found.tobytes() == expected.tobytes()


def _drawn(cells, hex):
    """The cells, with the half cell that an offset layout of hexagons shifts them by."""
    drawn = cells.astype(float)
    if hex not in (None, "axial"):
        axis = int(hex.endswith("q"))
        drawn[:, 1 - axis] += (cells[:, axis] % 2 == hex.startswith("odd")) / 2
    return drawn


def assert_follows_directions(found, field, goal):
    assert (found is None) == np.isinf(field.distance[goal])
    if found is not None:
        cells, along = found.cells, tuple(found.cells.T)
        codes = field.direction[along]
        assert tuple(cells[-1]) == tuple(goal)
        assert codes[0] == wayfield.AT_SOURCE
        back = np.array(wayfield.STEPS)[codes[1:]]
        assert_same_bits((cells[1:] + back) % field.distance.shape, cells[:-1])
        hex = field.grid.rules.get("hex")
        drawn = _drawn(cells[1:] + back, hex) - _drawn(cells[1:], hex)
        bends = cells[1:-1][(drawn[:-1] != drawn[1:]).any(axis=1)]
        assert_same_bits(found.turns[1:-1], bends)
        assert_same_bits(found.costs, field.distance[along])
        assert found.cost == field.distance[goal]
        straight = field.route(goal)
        if np.array_equal(straight.cells, cells):
            np.testing.assert_allclose(found.length, straight.length, rtol=1e-12)


@dataclass
class World:
    layers: dict
    rules: dict
    chunks: tuple
    sources: np.ndarray
    start: object = None
    limit: float | None = None
    way: str = "field_from"

    def grid(self):
        return wayfield.Grid(**self.layers, **(GEOTIFF | self.rules))

    def arguments(self):
        def labelled(value):
            if isinstance(value, dict):
                return {name: labelled(it) for name, it in value.items()}
            if isinstance(value, tuple):
                return tuple(map(labelled, value))
            return raster(value, self.chunks) if isinstance(value, np.ndarray) else value

        return labelled(self.layers) | self.rules

    def _sources(self):
        is_mask = np.asarray(self.sources).dtype == bool
        return raster(self.sources, self.chunks) if is_mask else self.sources

    def check_field(self, nearest=True, **more):
        query = {"start": self.start, "limit": self.limit}
        expected = getattr(self.grid(), self.way)(self.sources, **query)
        solve = getattr(wayfield.xarray, self.way)
        found = solve(self._sources(), nearest=nearest, **query, **self.arguments(), **more)
        assert found.distance.chunks is not None
        found = found.compute()
        assert_same_bits(found.distance, expected.distance)
        if nearest:
            assert_same_bits(found.nearest, expected.nearest)

    def check_route(self, goal=None):
        """The goal is by default the furthest cell that is reached."""
        field = self.grid().field_from(self.sources)
        if goal is None:
            distance = np.where(np.isfinite(field.distance), field.distance, -1)
            goal = np.unravel_index(distance.argmax(), distance.shape)
        found = wayfield.xarray.route(self._sources(), goal, **self.arguments())
        assert_follows_directions(found, field, goal)
        assert found is None or found.start_index == field.nearest[goal]


def random_world(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    shape = tuple(int(pick(1, 2, 3, 5, 9, 14, 23, 23, 40)) for _ in range(2))
    layers, rules = {}, {"moves": pick(4, 8, 8, 16, 16)}
    if cost := pick(None, "real", "digits", "flats", "flats", "free", "vanishing"):
        layers["cost"] = {
            "real": (100 ** rng.random(shape)).astype(np.float32),
            "digits": rng.integers(1, 4, shape, np.uint8),
            "flats": (rng.random(shape) < 0.2).astype(np.int16),
            "free": np.where(rng.random(shape) < 0.1, np.nan, 0.0),
            "vanishing": np.where(rng.random(shape) < 0.2, 1e18, 1.0),
        }[cost]
    if cost is None or pick(True, False):
        layers["passable"] = rng.random(shape) >= pick(0, 0.02, 0.1, 0.3)
    if pick(True, False, False):
        layers["height"] = np.where(rng.random(shape) < 0.02, np.nan, rng.normal(size=shape))
        rules |= pick(
            {"max_climb": 1.0},
            {"max_drop": 1.5, "max_climb": 2.0},
            {"max_slope": 55},
            {"walk": "tobler"},
            {"walk": "langmuir", "max_climb": 2.0},
        )
    rules["corners"] = pick("avoid", "cut", "squeeze")
    rules["charge"] = pick("enter", "mean")
    rules["wrap"] = pick(None, "x", "y", "xy")
    rules["spacing"] = pick(1, 1, 0.7, (1.3, 0.6), (0.5 + rng.random((shape[0], 2))).tolist())
    if rules["moves"] == 8 and np.ndim(rules["spacing"]) == 0:
        rules["diagonal"] = pick(None, 1, 1.5)
    if np.ndim(rules["spacing"]) < 2:
        rules["clearance"] = pick(0, 0, 0, 1.5, 2.0, 3.3)
        if rules["clearance"] and "passable" in layers:
            layers["passable"] = rng.random(shape) >= 0.01

    if pick(True, False):
        _add_movement(layers, rules, shape, rng, pick)

    chunks = tuple(_cuts(rng, size, pick(1, 2, 3, 4)) for size in shape)
    world = World(layers, rules, chunks, None, way=pick("field_from", "field_to"))
    is_open = np.argwhere(world.grid().open_cells())
    if len(is_open) and pick(True, True, False):
        world.sources = is_open[rng.integers(len(is_open), size=pick(1, 2, 5))]
        count = len(world.sources)
    else:
        world.sources = rng.random(shape) < 0.03
        count = world.sources.sum()
    world.start = pick(None, None, -2.5, rng.integers(-3, 3, count), rng.integers(0, 3, shape))
    world.limit = pick(None, None, None, 4, 15.5)
    return world


def _add_movement(layers, rules, shape, rng, pick):
    if pick(True, False, False):
        rules |= {"hex": pick("odd-r", "even-r", "odd-q", "even-q", "axial"), "moves": 4}
        rules |= {"spacing": pick(1, 0.7), "diagonal": None}
        if rules["hex"] == "axial" or shape[rules["hex"][-1] == "q"] % 2:
            rules["wrap"] = None
    elif pick(True, False):
        rules["footprint"] = pick((2, 2), (1, 3), (3, 1))
    if np.ndim(rules["spacing"]) < 2:
        rules["inflate"] = pick(None, (2.5, 3), (6, 0.5))
    if "walk" not in rules and pick(True, False):
        rules["speed"] = 1.5
        layers["current"] = (rng.normal(size=shape), pick(-0.5, rng.normal(size=shape)))
    names = ("SE", "NW") if "hex" in rules else ("S", "W")
    factors = (2, rng.random(shape) < 0.8, rng.integers(0, 3, shape))
    layers["steps"] = {name: pick(*factors) for name in names if pick(True, False)}
    layers["unknown"] = pick(None, rng.random(shape) < 0.05)


def _cuts(rng, size, count):
    """Uneven chunks, often only one cell thick."""
    edges = {0, size, *rng.integers(0, size, count - 1).tolist()}
    if count > 2:
        edges.add(min(size, sorted(edges)[1] + 1))
    return tuple(np.diff(sorted(edges)).tolist())


def spiral(side):
    """A corridor one cell wide that winds from (0, 0) to the middle."""
    is_open = np.zeros((side, side), bool)
    cell, step = np.array([0, 0]), np.array([0, 1])
    is_open[0, 0] = True
    for length in [side - 1, *np.repeat(np.arange(side - 1, 0, -2), 2)]:
        for _ in range(length):
            cell += step
            is_open[tuple(cell)] = True
        step = np.array([step[1], -step[0]])
    return is_open
