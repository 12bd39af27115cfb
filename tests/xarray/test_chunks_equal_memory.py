"""On the default scheduler, chunks give what one grid in memory gives, bit for bit."""

import os

import dask
import numpy as np
import pytest
import xarray as xr
from worlds import World, assert_same_bits, may_reach_nothing, random_world, raster, spiral

import wayfield
import wayfield.xarray

# More of them make a longer search for faults.
SEEDS = range(int(os.environ.get("WAYFIELD_SEEDS", 60)))


@pytest.mark.parametrize("seed", SEEDS)
@may_reach_nothing
def test_random_worlds_with_every_rule(seed, monkeypatch):
    if seed % 4 < 2:
        # Visits then overlap their neighbours, as they do where chunks are large.
        monkeypatch.setattr("wayfield.xarray._query._CELLS_PER_OVERLAP", 3)
    world = random_world(seed)
    world.check_field(nearest=seed % 3 > 0)
    if seed % 2:
        world.check_route()


@pytest.mark.parametrize("cost", [0.1, 0.0], ids=["sloping", "flat"])
def test_a_spiral_crosses_each_chunk_many_times(cost):
    layers = {"passable": spiral(25), "cost": np.full((25, 25), cost)}
    world = World(layers, {}, ((11, 14), (13, 12)), [(0, 0), (12, 12)])
    told = []
    world.check_field(progress=told.append)
    assert max(it.tasks for it in told if it.stage == "distance") > 4 * 4
    world.sources = [(0, 0)]
    world.check_route((12, 12))


@pytest.mark.parametrize("moves", [4, 8, 16])
@pytest.mark.parametrize("wrap", [None, "xy"])
def test_a_flat_across_chunks_is_shared_out_by_the_fewest_steps(moves, wrap):
    sources = [(1, 2), (17, 20), (9, 3), (2, 22)]
    rules = {"moves": moves, "wrap": wrap}
    world = World({"cost": np.zeros((20, 24))}, rules, ((7, 1, 12), (8, 8, 8)), sources)
    world.check_field()
    world.check_route((14, 12))


@pytest.mark.parametrize("chunks", [((5,), (6,)), ((5,), (1, 5)), ((1,) * 5, (1,) * 6)])
def test_knights_cross_seams_and_chunks_thinner_than_their_halo(chunks):
    cost = np.random.default_rng(1).random((5, 6))
    world = World({"cost": cost}, {"moves": 16, "wrap": "xy"}, chunks, [(0, 0), (3, 5)])
    world.check_field()
    world.check_route()


@may_reach_nothing
def test_most_random_worlds_reach_more_than_their_sources():
    fields = (world.grid().field_from(world.sources) for world in map(random_world, range(60)))
    assert sum(len(np.unique(field.distance)) > 2 for field in fields) >= 30


@pytest.mark.parametrize("wrap", [None, "xy"])
@pytest.mark.parametrize("clearance", [7.5, 1e6])
@may_reach_nothing
def test_clearance_reaches_past_the_next_chunk(wrap, clearance):
    passable = np.ones((20, 22), bool)
    passable[2, 3] = False
    sources = np.zeros_like(passable)
    sources[12, 14] = True
    rules = {"clearance": clearance, "wrap": wrap}
    World({"passable": passable}, rules, ((5, 3, 12), (4, 3, 15)), sources).check_field()


def test_a_limit_keeps_its_slack_across_a_border():
    world = World({"cost": np.ones((1, 6))}, {"spacing": 0.05}, ((1,), (3, 3)), [(0, 0)])
    world.limit = 0.15
    assert np.isfinite(world.grid().field_from((0, 0), limit=0.15).distance[0, 3])
    world.check_field()


def test_chunks_as_large_as_many_tiles():
    cost = (100 ** np.random.default_rng(2).random((300, 280))).astype(np.float32)
    world = World({"cost": cost}, {}, ((130, 170), (100, 90, 90)), [(130, 100), (5, 270)])
    world.check_field()
    world.check_field(nearest=False)
    world.check_route()


@pytest.mark.parametrize("seed", range(8))
@may_reach_nothing
def test_layers_in_memory_give_a_result_in_memory(seed):
    world = random_world(seed)
    world.chunks = None
    found = wayfield.xarray.field_from(world.sources, nearest=seed % 2, **world.arguments())
    expected = world.grid().field_from(world.sources)
    for name, array in found.items():
        assert array.chunks is None
        assert_same_bits(array, getattr(expected, name))


def test_layers_may_be_chunked_differently_transposed_or_in_memory():
    rng = np.random.default_rng(3)
    cost, height, passable = rng.random((9, 11)), rng.random((9, 11)), rng.random((9, 11)) > 0.1
    passable[0, 0] = True
    layers = {"cost": raster(cost, (4, 5)), "height": raster(height, (3, 7)).T}
    found = wayfield.xarray.field_to((0, 0), passable=raster(passable), walk="tobler", **layers)
    grid = wayfield.Grid(passable, cost=cost, height=height, walk="tobler", moves=8, charge="mean")
    assert found.distance.chunks == ((4, 4, 1), (5, 5, 1))
    assert_same_bits(found.distance, grid.field_to((0, 0)).distance)


@pytest.mark.parametrize("config", [{"scheduler": "synchronous"}, {"num_workers": 7}])
def test_the_order_of_visits_does_not_matter(config):
    cost = np.random.default_rng(4).integers(0, 3, (24, 24))
    with dask.config.set(config):
        World({"cost": cost}, {}, (6, 8), [(0, 0), (23, 5), (11, 20)]).check_field()


def test_a_route_joins_the_best_pair():
    cost = raster(np.ones((6, 12)), (3, 4))
    goals = np.zeros((6, 12), bool)
    goals[[0, 4, 5], [5, 8, 0]] = True
    found = wayfield.xarray.route([(0, 0), (4, 11)], raster(goals, (3, 4)), cost=cost)
    assert (found.start_index, found.goal_index, found.cost) == (1, 1, 3)
    assert isinstance(found, wayfield.Route)
    assert repr(found) == "<wayfield.Route from (4, 11) to (4, 8), 3 steps, cost=3>"


@pytest.mark.parametrize("chunks", [None, (1, 2)])
def test_routes_with_blocked_unreachable_and_equal_ends(chunks):
    passable = raster([[1, 1, 1, 0, 1]], chunks)
    for start, goal in [((0, 3), (0, 0)), ((0, 0), (0, 3)), ((0, 0), (0, 4))]:
        assert wayfield.xarray.route(start, goal, passable=passable) is None
    found = wayfield.xarray.route((0, 1), (0, 1), passable=passable)
    assert (found.cells.tolist(), found.turns.tolist(), found.cost) == ([[0, 1]], [[0, 1]], 0)


@pytest.mark.filterwarnings("ignore:the map has no reference system")
def test_a_rule_of_none_leaves_the_margin_that_clearance_needs():
    passable, along = np.ones((20, 40), bool), np.arange(40) * 0.1
    passable[10, 24] = False
    layer = xr.DataArray(passable, {"y": along[19::-1], "x": along}, ("y", "x"))
    whole, chunked = (
        wayfield.xarray.field_from((0, 0), passable=it, clearance=0.8, spacing=None).distance
        for it in (layer, layer.chunk(x=20))
    )
    assert np.isinf(whole[10, 18])
    np.testing.assert_array_equal(chunked, whole)
