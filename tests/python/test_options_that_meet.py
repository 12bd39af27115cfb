"""Options and rules that meet in one query, and results that are read after an edit."""

import pickle

import numpy as np
import pytest

from wayfield import Grid


def outline(route):
    return route.cells[[0, -1]].tolist(), route.cost, route.arrived


def test_closest_with_a_limit_comes_up_to_a_blocked_goal():
    route = Grid([[1, 1, 1, 1, 0]]).route((0, 0), (0, 4), closest=True, limit=10)
    assert outline(route) == ([[0, 0], [0, 3]], 3, False)


@pytest.mark.parametrize(("row", "start", "goal"), [([0, 0, 1], 0, 2), ([1, 0, 0, 1], 1, 3)])
def test_a_blocked_start_is_itself_the_closest_cell(row, start, goal):
    route = Grid([row]).route((0, start), (0, goal), closest=True, blocked_ends=True)
    assert (route.cells.tolist(), route.cost, route.arrived) == ([[0, start]], 0, False)


def test_a_footprint_comes_up_to_a_blocked_goal():
    grid = Grid([[1] * 5, [1, 1, 1, 1, 0], [1] * 5], footprint=(2, 2))
    assert outline(grid.route((0, 0), (1, 4), blocked_ends=True)) == ([[0, 0], [0, 3]], 3, True)


def test_a_blocked_place_names_the_rule_that_blocks_it():
    grid, why = Grid(np.ones((3, 3), bool), footprint=(2, 2)), "because the footprint does not fit"
    assert grid.explain((2, 0), (0, 0)) == f"the start at (2, 0) is blocked {why} there"
    with pytest.raises(ValueError, match=why):
        grid.field_from((2, 0))
    near_wall = Grid([[0, 1, 1]], clearance=1.5).explain((0, 2), (0, 1))
    assert near_wall == "the goal at (0, 1) is blocked by the clearance of a wall"


@pytest.mark.parametrize("moves", [4, "any"])
@pytest.mark.parametrize("change", [{"passable": True}, {"passable": False}, {"cost": 9}])
def test_a_route_is_not_read_against_a_changed_map(tmp_path, moves, change):
    grid = Grid([[1, 0, 1], [1, 1, 1], [1, 1, 1]], moves=moves)
    ends = (0, 0), (0, 2)
    routes = [grid.route(*ends), *grid.routes(*ends), grid.field_to(ends[1]).route(ends[0])]
    grid.set([(0, 1), (1, 1)], **change)
    for route in routes:
        with pytest.raises(ValueError, match="its grid has changed"):
            route.waypoints()
        for name, options in [("a.png", {}), ("a.txt", {}), ("a.csv", {"waypoints": True})]:
            with pytest.raises(ValueError, match="its grid has changed"):
                route.save(tmp_path / name, **options)
        assert route._repr_png_() is None
        assert pickle.loads(pickle.dumps(route)).cells.tolist() == route.cells.tolist()
    assert not list(tmp_path.iterdir())


def test_the_cells_of_a_route_are_still_saved_after_an_edit(tmp_path):
    grid = Grid([[1, 1]])
    route = grid.route((0, 0), (0, 1))
    grid.set((0, 1), cost=7)
    route.save(tmp_path / "route.csv")
    assert (tmp_path / "route.csv").read_text().endswith("0,0,1,,,1\n")


def test_a_corridor_keeps_its_own_map(tmp_path):
    grid = Grid([[1, 1, 0]])
    corridor = grid.corridor((0, 0), (0, 1))
    grid.set((0, 2), passable=True)
    for it in (corridor, pickle.loads(pickle.dumps(corridor))):
        it.save(tmp_path / "corridor.txt")
        assert (tmp_path / "corridor.txt").read_text().split() == ["1", "1", "#"]


def test_polygons_do_not_follow_their_field_through_an_update():
    grid = Grid([[1, 1, 1]])
    field = grid.field_from((0, 0))
    made = [field.bands([1, 5]), field.catchments()]
    grid.set((0, 2), passable=False)
    field.update()
    for polygons in made:
        with pytest.raises(ValueError, match="grid has changed"):
            polygons.__geo_interface__  # noqa: B018
    assert len(field.bands([1, 5]).__geo_interface__["features"]) == 1


@pytest.mark.parametrize("moves", [4, "any"])
@pytest.mark.parametrize("name", ["routes.csv", "routes.json"])
@pytest.mark.parametrize("waypoints", [False, True])
def test_any_grid_saves_a_route_as_its_own_grid_does(tmp_path, moves, name, waypoints):
    walled = Grid([[1, 0, 1], [1, 1, 1]], cost=[[1, 1, 1], [2, 3, 4]], moves=moves)
    ends, path = [(0, 0), (0, 2)], tmp_path / name
    routes = [walled.route(*ends), walled.field_to(ends[1]).route(ends[0])]
    routes += walled.network(ends).routes if moves == 4 else []

    def saved_by(grid):
        grid.save_routes(path, routes, waypoints=waypoints)
        return path.read_text()

    for other in [pickle.loads(pickle.dumps(walled)), Grid(np.ones((2, 3), bool))]:
        assert saved_by(other) == saved_by(walled)
