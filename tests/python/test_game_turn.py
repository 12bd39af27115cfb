"""A turn of a game: places to avoid and to stop at, steps, neighbours, sight and floors."""

import pickle

import numpy as np
import pytest

import wayfield

INF = np.inf
WALL = [(0, 2), (1, 2)]


def room(rows=3, cols=5, **rules):
    return wayfield.Grid(np.ones((rows, cols), bool), **rules)


def mask_of(cells, shape=(3, 5)):
    mask = np.zeros(shape, bool)
    mask[tuple(np.transpose(cells))] = True
    return mask


COSTS = {
    "field_from": lambda grid, **it: grid.field_from((0, 0), **it).distance[0, 4],
    "field_to": lambda grid, **it: grid.field_to((0, 0), **it).distance[0, 4],
    "many sources": lambda grid, **it: grid.field_from([(0, 0)] * 2, **it).distance[0, 4],
    "route": lambda grid, **it: grid.route((0, 0), (0, 4), **it).cost,
    "routes": lambda grid, **it: grid.routes([(0, 0)], [(0, 4)], **it)[0].cost,
    "all_routes": lambda grid, **it: grid.all_routes([(0, 0), (0, 4)], **it)[0].cost,
    "matrix": lambda grid, **it: grid.matrix([(0, 0), (0, 4)], **it)[0, 1],
    "corridor": lambda grid, **it: grid.corridor((0, 0), (0, 4), **it).cost,
}


@pytest.mark.parametrize("option", ["avoid", "stop_at"])
@pytest.mark.parametrize("query", COSTS)
def test_every_query_goes_round_the_places_but_leaves_its_own_start(query, option):
    grid, cost = room(), COSTS[query]
    assert cost(grid, **{option: [*WALL, (0, 0)]}) == 8
    assert cost(grid) == cost(grid, **{option: []}) == cost(grid, **{option: None}) == 4


@pytest.mark.parametrize(
    "places",
    [
        set(WALL),
        tuple(WALL),
        [list(cell) for cell in WALL],
        [tuple(np.array(cell)) for cell in WALL],
        np.array(WALL),
        np.array(WALL, np.uint8),
        np.asfortranarray(WALL),
        mask_of(WALL),
        {"row": [0, 1], "col": [2, 2]},
        ["cell:0,2", "cell:1,2"],
    ],
    ids=lambda it: type(it).__name__,
)
def test_places_come_in_any_form(places):
    assert room().route((0, 0), (0, 4), avoid=places).cost == 8
    assert room().field_from((0, 0), stop_at=places).distance[0, 4] == 8


def test_an_empty_mask_is_no_mistake(recwarn):
    assert room().route((0, 0), (0, 4), avoid=np.zeros((3, 5), bool)).cost == 4
    assert not recwarn


@pytest.mark.parametrize("places", [[(3, 0)], [(-1, 0)], np.array([[0, -1]]), {(0, 2**40)}])
def test_a_place_outside_the_grid_is_refused(places):
    with pytest.raises(IndexError, match="outside the grid"):
        room().field_from((0, 0), avoid=places)
    with pytest.raises(IndexError, match="outside the grid"):
        room().route((0, 0), (0, 1), stop_at=places)


def test_stops_do_not_go_with_any_angle():
    with pytest.raises(ValueError, match=r"stop_at .* any-angle"):
        room(moves="any").field_from((0, 0), stop_at=WALL)


def test_each_unit_of_a_batch_is_in_the_way_of_the_others():
    units = [(0, 0), (0, 1)]
    assert room(1, 4).matrix(units, (0, 3), avoid=units).tolist() == [[INF], [2]]


def test_a_cut_way_is_explained_and_not_warned_of(recwarn):
    grid, towers = room(2, 2, moves=8), [(0, 1), (1, 0)]
    assert grid.route((0, 0), (1, 1), avoid=towers) is None
    assert np.isfinite(grid.field_from((0, 0), avoid=towers).distance).sum() == 1
    assert not recwarn
    assert grid.explain((0, 0), (1, 1), avoid=towers).endswith("every way is cut by avoid=")
    assert grid.explain((0, 0), (0, 1), avoid=towers).endswith("is one of the places to avoid")
    walled = wayfield.Grid([[1, 0, 1, 1]])
    assert walled.explain((0, 0), (0, 2), stop_at=(0, 3)) == "(0, 0) and (0, 2) are not connected"


def test_a_field_keeps_its_places_through_an_edit_and_a_pickle():
    grid, avoid, stop_at = room(), np.array([(0, 2)]), [(1, 2)]
    field = grid.field_from((0, 0), avoid=avoid, stop_at=stop_at)
    avoid[0], stop_at[0] = (2, 4), (2, 4)
    grid.set((2, 2), cost=3)
    field.update()
    for each in (field, pickle.loads(pickle.dumps(field))):
        assert each.distance[:, 2:].tolist() == [[INF, 9, 10], [3, 8, 9], [6, 7, 8]]


def test_waypoints_keep_off_avoided_cells_even_once_pickled():
    route = room(moves=8).route((0, 0), (0, 4), avoid=WALL)
    right = wayfield.Grid(~mask_of(WALL), moves=8).route((0, 0), (0, 4)).waypoints().tolist()
    assert route.waypoints().tolist() == right
    assert pickle.loads(pickle.dumps(route)).waypoints().tolist() == right


@pytest.mark.parametrize("seed", range(5))
def test_many_units_step_as_each_does_alone(seed):
    rng = np.random.default_rng(seed)
    grid = wayfield.Grid(rng.random((12, 12)) < 0.85, moves=8, diagonal=1, corners="cut")
    field, cells = grid.field_to((6, 6), snap=9), np.argwhere(np.ones(grid.shape))
    for avoid in (None, rng.permutation(cells)[:10], rng.permutation(cells)[:70]):
        right = [field.step(cell, avoid) or tuple(cell) for cell in cells]
        assert np.array_equal(field.step(cells, avoid), right)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_step_begins_the_route_in_either_float(dtype):
    field = room(30, 70, moves=8, spacing=0.1).field_to((3, 4), dtype=dtype)
    cells = np.argwhere(field.distance > 0)
    assert np.array_equal(field.step(cells), [field.route(cell).cells[1] for cell in cells])


def test_a_list_of_cells_gives_an_array_however_short():
    field = room().field_to((0, 0))
    assert field.step([0, 1]) == field.step(np.array([0, 1])) == field.step("cell:0,1") == (0, 0)
    assert field.step([(0, 1)]).tolist() == field.step([[0, 1]]).tolist() == [[0, 0]]
    assert field.step([]).shape == field.step(np.empty((0, 2), int)).shape == (0, 2)


def test_a_chase_runs_straight():
    chase = room(5, 9, moves=8, diagonal=1).field_to((2, 0))
    assert [chase.step((2, col)) for col in range(1, 9)] == [(2, col) for col in range(8)]


def test_neighbours_have_links_and_no_walls():
    grid = wayfield.Grid(cost=[[1, 2, 1], [INF, 1, 1]], links=[((0, 0), (1, 2), 7)])
    assert grid.neighbours((0, 0)) == {(0, 1): 2, (1, 2): 7}
    assert grid.neighbours((1, 0)) == {}


def test_the_first_wall_can_be_seen():
    grid, ends = wayfield.Grid([[1, 1, 0, 0]]), [(0, 1), (0, 2), (0, 3)]
    assert grid.line_of_sight((0, 0), ends).tolist() == [True, False, False]
    assert grid.line_of_sight((0, 0), ends, blocked_ends=True).tolist() == [True, True, False]


def test_a_fields_route_snaps():
    field = wayfield.Grid([[1, 1, 1, 0]]).field_from((0, 0), avoid=(0, 2))
    assert field.route((0, 3)) is field.route((0, 3), snap=1) is None
    assert field.route((0, 3), snap=2).snapped == {(0, 3): (0, 1)}


@pytest.mark.parametrize("layer", ["passable", "cost", "height"])
@pytest.mark.parametrize("hex", [None, "odd-r", "even-r", "odd-q", "even-q", "axial"])
def test_each_floor_of_a_stack_is_as_it_is_alone(hex, layer):
    floors = [np.ones(shape, int) for shape in [(2, 3), (3, 5), (4, 2), (1, 1)]]
    rules = {"hex": hex} if hex else {"moves": 16, "corners": "squeeze"}
    rules |= {"max_climb": 1} if layer == "height" else {}
    stack = wayfield.stack(floors, hex=hex)
    grid = wayfield.Grid(**{layer: stack.layer}, **rules)
    for number, floor in enumerate(floors):
        field = grid.field_from(stack.cell(number, 0, 0))
        alone = wayfield.Grid(**{layer: floor}, **rules).field_from((0, 0))
        assert np.array_equal(stack.split(field)[number], alone.distance)
        reached = [stack.locate(cell) for cell in np.argwhere(field.distance < INF)]
        assert reached == [(number, *cell) for cell in np.ndindex(floor.shape)]


def test_a_stack_keeps_masks_and_refuses_what_is_on_no_floor():
    stack = wayfield.stack([np.ma.masked_less([[1, -1]], 0), [[2.5]]])
    stack = pickle.loads(pickle.dumps(stack))
    assert stack.layer.tolist() == [[1, None], [None, None], [2.5, None]]
    assert [stack.locate(cell) for cell in [(1, 0), (2, 1), (-1, 0), (3, 0)]] == [None] * 4
    with pytest.raises(IndexError, match="outside floor 1"):
        stack.cell(1, 0, 1)
    with pytest.raises(IndexError, match="floor must be 0 to 1, not -1"):
        stack.cell(-1, 0, 0)
    with pytest.raises(ValueError, match="floors must be one or more"):
        wayfield.stack([])
    with pytest.raises(ValueError, match="floor 0 must have 2 dimensions"):
        wayfield.stack([[1, 1], [1, 1]])
    with pytest.raises(ValueError, match="hex must be one of"):
        wayfield.stack([[[1]]], hex="odd")
