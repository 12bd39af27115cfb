"""Seeded comparisons with SciPy's Dijkstra, scikit-image's MCP_Geometric and tcod."""

import numpy as np
import pytest
import tcod.path
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from skimage.graph import MCP, MCP_Geometric

from wayfield import AT_SOURCE, STEPS, Grid

pytestmark = pytest.mark.parametrize("seed", range(12))


def random_map(seed):
    """A generator, a mask of open cells, and three of those."""
    rng = np.random.default_rng(seed)
    passable = rng.random(rng.integers(5, 100, 2)) > rng.choice([0, 0.1, 0.3])
    return rng, passable, rng.choice(np.argwhere(passable), 3, replace=False)


def graph_of(passable, cost, height, moves, wrap):
    """Steps that pay for the cell entered, climb at most 1, and avoid corners."""
    rows, cols = np.indices(passable.shape)
    index, edges = np.arange(passable.size).reshape(passable.shape), []
    for down, right in [(d, r) for d in (-1, 0, 1) for r in (-1, 0, 1) if d or r]:
        if moves == 4 and down and right:
            continue
        to_row, to_col = (rows + down) % passable.shape[0], (cols + right) % passable.shape[1]
        allowed = passable & passable[to_row, to_col] & passable[to_row, cols]
        allowed &= passable[rows, to_col] & (height[to_row, to_col] - height <= 1)
        if not wrap:
            allowed &= (to_row == rows + down) & (to_col == cols + right)
        weight = np.hypot(down, right) * cost[to_row, to_col]
        edges.append((weight[allowed], index[allowed], index[to_row, to_col][allowed]))
    weight, tail, head = map(np.concatenate, zip(*edges, strict=True))
    return sparse.csr_matrix((weight, (tail, head)), shape=(passable.size, passable.size))


@pytest.mark.parametrize("wrap", [None, "xy"])
@pytest.mark.parametrize("moves", [4, 8])
def test_scipy(seed, moves, wrap):
    rng, passable, sources = random_map(seed)
    cost, height = rng.uniform(0.1, 9, passable.shape), rng.uniform(0, 2, passable.shape)
    rules = {"max_climb": 1, "moves": moves, "wrap": wrap, "corners": "avoid"}
    grid = Grid(passable, cost=cost, height=height, **rules)
    graph = graph_of(passable, cost, height, moves, wrap)
    nodes = np.ravel_multi_index(tuple(sources.T), passable.shape)

    for field, steps in [(grid.field_from(sources), graph), (grid.field_to(sources), graph.T)]:
        each = sparse.csgraph.dijkstra(steps, indices=nodes)
        reached = np.isfinite(each).any(0)
        assert_allclose(field.distance.ravel(), each.min(0), rtol=1e-12)
        assert_array_equal(field.nearest.ravel(), np.where(reached, each.argmin(0), -1))

    expected = sparse.csgraph.dijkstra(graph, indices=nodes)[:, nodes]
    assert_allclose(grid.matrix(sources), expected, rtol=1e-9)
    for route, least in zip(grid.routes(sources[0], sources), expected[0], strict=True):
        assert (route is None) == np.isinf(least)
        if route is not None:
            path = np.ravel_multi_index(tuple(route.cells.T), passable.shape)
            weights = [graph[step] for step in zip(path, path[1:], strict=False)]  # noqa: RUF007
            assert all(weights)
            assert_allclose([route.cost, sum(weights)], least, rtol=1e-9)


@pytest.mark.parametrize("spacing", [(1, 1), (2, 3.5)])
@pytest.mark.parametrize("moves", [4, 8])
def test_scikit_image(seed, moves, spacing):
    rng, passable, sources = random_map(seed)
    cost = np.where(passable, rng.uniform(0.1, 9, passable.shape), np.inf)
    expected, _ = MCP_Geometric(cost, fully_connected=moves == 8, sampling=spacing).find_costs(
        sources.tolist()
    )
    grid = Grid(cost=cost, moves=moves, corners="squeeze", charge="mean", spacing=spacing)
    assert_allclose(grid.field_from(sources), expected, rtol=1e-12)


def test_scikit_image_without_geometry(seed):
    rng, passable, sources = random_map(seed)
    cost = np.where(passable, rng.uniform(0.1, 9, passable.shape), np.inf)
    expected, _ = MCP(cost).find_costs([sources[0]])
    grid = Grid(cost=cost, moves=8, diagonal=1, corners="squeeze")
    assert_allclose(grid.field_from(sources[0], start=cost), expected, rtol=1e-12)


@pytest.mark.parametrize("diagonal", [None, 3])
def test_tcod(seed, diagonal):
    rng, passable, sources = random_map(seed)
    cost = rng.integers(1, 10, passable.shape, np.uint8) * passable
    expected = tcod.path.maxarray(cost.shape, np.int32)
    expected[tuple(sources.T)] = [0, 5, 40]
    tcod.path.dijkstra2d(expected, cost, 2, diagonal, out=expected)
    rules = {"moves": 8, "diagonal": 1.5, "corners": "squeeze"} if diagonal else {}
    grid = Grid(passable, cost=cost, spacing=2, **rules)
    field = grid.field_from(sources, start=[0, 5, 40], dtype=np.uint32)
    assert_array_equal(
        field.distance, np.where(expected < 2**31 - 1, expected, np.uint32(2**32 - 1))
    )

    cell = np.argwhere(field.nearest >= 0)[-1]
    source = sources[field.nearest[tuple(cell)]]
    while (code := field.direction[tuple(cell)]) != AT_SOURCE:
        assert expected[tuple(cell + STEPS[code])] < expected[tuple(cell)]
        cell += STEPS[code]
    assert_array_equal(cell, source)
