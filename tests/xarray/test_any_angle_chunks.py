"""At any angle, chunks give what one grid in memory gives, to nine digits."""

import os

import numpy as np
import pytest
from worlds import World, may_reach_nothing, random_world, raster

import wayfield
import wayfield.xarray

SEEDS = range(int(os.environ.get("WAYFIELD_SEEDS", 40)))


def check_field(world, nearest=True):
    query = {"start": world.start, "limit": world.limit}
    expected = getattr(world.grid(), world.way)(world.sources, **query)
    solve = getattr(wayfield.xarray, world.way)
    found = solve(world._sources(), nearest=nearest, **query, **world.arguments()).compute()
    np.testing.assert_allclose(found.distance, expected.distance, rtol=1e-9, atol=1e-12)
    if nearest:
        np.testing.assert_array_equal(found.nearest, expected.nearest)


def check_route(world):
    """Checks the route to the furthest cell, and returns its cost over that in memory."""
    grid = world.grid()
    field = grid.field_from(world.sources)
    distance = np.where(np.isfinite(field.distance), field.distance, -1)
    goal = np.unravel_index(distance.argmax(), distance.shape)
    route = wayfield.xarray.route(world._sources(), goal, **world.arguments())
    assert (route is None) == np.isinf(field.distance[goal])
    if route is None:
        return None
    assert field.distance[tuple(route.cells[0])] == 0
    assert grid.open_cells()[tuple(route.cells.T)].all()
    for line in (route.points, route.waypoints()):
        assert np.array_equal(line[[0, -1]], [route.cells[0], goal])
        assert grid.line_of_sight(line[:-1], line[1:]).all()
    return route.cost / max(field.route(goal).cost, 1e-300)


def at_any_angle(world):
    for name in ("diagonal", "charge", "hex", "max_climb", "max_drop"):
        world.rules.pop(name, None)
    world.layers.pop("steps", None)
    if not world.rules.keys() & {"walk", "max_slope"}:
        world.layers.pop("height", None)
    world.rules["moves"] = "any"
    return world


def hills(shape, seed):
    rows, cols = np.indices(shape)
    waves = np.random.default_rng(seed).normal(size=(6, 3))
    return sum(np.sin(a * rows / 12 + b * cols / 12 + 3 * c) for a, b, c in waves)


@pytest.mark.parametrize("seed", SEEDS)
@may_reach_nothing
def test_random_worlds_with_every_rule(seed):
    world = at_any_angle(random_world(seed))
    check_field(world, nearest=seed % 3 > 0)
    if seed % 2:
        check_route(world)


@pytest.mark.parametrize("wrap", [None, "xy"])
@pytest.mark.parametrize("as_mask", [False, True])
def test_the_lines_around_sources_cross_chunks_and_mind_the_sources_there(wrap, as_mask):
    cost, sources = (
        np.exp(hills((90, 130), 1) / 4),
        np.array([(2, 3), (38, 62), (45, 100), (70, 66)]),
    )
    if as_mask:
        sources = np.zeros(cost.shape, bool)
        sources[[2, 38, 45, 70, 36], [3, 62, 100, 66, 70]] = sources[80:84, 10:14] = True
        cost[36, 70] = np.nan
    chunks = (40, 3, 47), (64, 66)
    check_field(World({"cost": cost}, {"moves": "any", "wrap": wrap}, chunks, sources))


@pytest.mark.parametrize("way", ["field_from", "field_to"])
@pytest.mark.parametrize("rule", ["walk", "current"])
def test_a_limit_holds_where_a_cell_depends_on_a_further_one(way, rule):
    layers, rules = {"height": 3 * hills((100, 100), 2)}, {"walk": "langmuir"}
    if rule == "current":
        current = hills((100, 100), 3) / 7, hills((100, 100), 4) / 7
        layers, rules = {"passable": np.ones((100, 100), bool), "current": current}, {"speed": 1}
    world = World(layers, rules | {"moves": "any"}, (34, 34), [(45, 50)], way=way)
    world.limit = np.median(getattr(world.grid(), way)(world.sources).distance)
    check_field(world, nearest=way == "field_to")


@pytest.mark.parametrize("wrap", [None, "x"])
@pytest.mark.parametrize("roughness", [0, 0.3])
def test_a_route_across_chunks_is_nearly_as_cheap_as_the_one_in_memory(wrap, roughness):
    cost = np.exp(roughness * hills((110, 260), 5))
    world = World({"cost": cost}, {"moves": "any", "wrap": wrap}, (60, 70), [(3, 20)])
    assert check_route(world) == pytest.approx(1, abs=0.005)


def test_layers_in_memory_give_the_route_of_their_field():
    cost = np.exp(hills((40, 60), 6) / 3)
    route = wayfield.xarray.route((1, 2), (38, 55), cost=raster(cost), moves="any")
    expected = wayfield.Grid(cost=cost, moves="any").field_from((1, 2)).route((38, 55))
    assert route.cost == pytest.approx(expected.cost, rel=1e-9)


def test_a_route_across_chunks_says_why_it_cannot_be_saved(tmp_path):
    route = wayfield.xarray.route((0, 0), (9, 29), cost=raster(np.ones((10, 30)), (10, 15)))
    with pytest.raises(ValueError, match="has no grid to be saved with"):
        route.save(tmp_path / "route.geojson")


def test_a_route_of_steps_across_chunks_has_waypoints():
    route = wayfield.xarray.route((0, 0), (9, 29), cost=raster(np.ones((10, 30)), (10, 15)))
    assert len(route.waypoints()) == 3
    assert np.array_equal(route.points, route.cells)


@pytest.mark.parametrize("seed", range(6))
def test_a_route_across_chunks_of_cliffs_is_no_dearer_than_eight_moves(seed):
    height = np.random.default_rng(seed).choice([0, 0.3, 1, 6], (24, 30))
    ends, rules = [(2, 3), (20, 27)], {"height": raster(height, (12, 10)), "walk": "tobler"}
    free, steps = (wayfield.xarray.route(*ends, moves=it, **rules) for it in ("any", 8))
    assert free.cost <= steps.cost
