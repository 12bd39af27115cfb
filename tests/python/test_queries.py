"""The arguments of fields, routes, matrices and corridors."""

from math import inf

import numpy as np
import pytest
from drawing import drawn, open_grid
from numpy.testing import assert_array_equal

from wayfield import UNREACHED, Field, Grid

CORNERS = np.array([[1, 0, 0], [0, 0, 0], [0, 0, 1]], bool)


@pytest.mark.parametrize(
    "make",
    [
        lambda: [(0, 0), (2, 2)],
        lambda: ([0, 0], [2, 2]),
        lambda: np.argwhere(CORNERS),
        lambda: np.array([[0, 0], [2, 2]], ">u2"),
        lambda: [(np.int32(0), np.uint8(0)), np.array([2, 2])],
        lambda: [(np.uint64(0), 0), (np.int64(2), np.uint64(2))],
        lambda: zip([0, 2], [0, 2], strict=True),
        lambda: {(0, 0): "well", (2, 2): "spring"}.keys(),
        lambda: {"well": (0, 0), "spring": (2, 2)}.values(),
        lambda: CORNERS,
        lambda: np.asfortranarray(CORNERS),
        lambda: CORNERS.tolist(),
        lambda: np.ma.masked_array(np.ones((3, 3), bool), ~CORNERS),
        lambda: list(np.ma.masked_array(np.ones((3, 3), bool), ~CORNERS)),
        lambda: ["cell:0,0", "2,2"],
        lambda: (f"cell:{at},{at}" for at in (0, 2)),
    ],
)
def test_sources_in_every_form(make):
    field = open_grid(3, 3).field_from(make())
    assert_array_equal(field.distance, [[0, 1, 2], [1, 2, 1], [2, 1, 0]])
    assert (field.nearest[0, 0], field.nearest[2, 2]) == (0, 1)


@pytest.mark.parametrize(
    ("sources", "error", "message"),
    [
        ((0.0, 1.0), ValueError, r"grid\.cell"),
        ((0, 1, 2), ValueError, r"\(row, col\)"),
        (3, ValueError, r"\(row, col\)"),
        (None, ValueError, r"\(row, col\)"),
        ((0, None), ValueError, "integers"),
        ((True, False), ValueError, "mask"),
        ([(0, 0), (1,)], ValueError, "sources"),
        (np.nonzero(np.eye(3)), ValueError, "argwhere"),
        (np.nonzero(CORNERS), ValueError, "argwhere"),
        (np.nonzero([[0, 1]]), ValueError, "argwhere"),
        (np.eye(3, dtype=int), ValueError, "boolean"),
        (np.eye(4, dtype=bool), ValueError, r"\(4, 4\).*\(3, 3\)"),
        (["cell:0,0", (1, 1)], ValueError, "mixes"),
        ((3, 0), IndexError, "outside"),
        ((2**63, 0), IndexError, "outside"),
        ((0, -(2**70)), IndexError, "outside"),
        (np.array([2**64 - 1, 0], np.uint64), IndexError, "outside"),
    ],
)
def test_bad_sources_are_refused(sources, error, message):
    with pytest.raises(error, match=message):
        open_grid(3, 3).field_from(sources)


@pytest.mark.parametrize("nothing", [[], np.empty((0, 2), int), np.zeros((1, 3), bool)])
@pytest.mark.filterwarnings("ignore:the mask of sources gives no place")
def test_no_sources_reach_nothing(nothing):
    field = open_grid(1, 3).field_from(nothing)
    assert_array_equal(field.distance, [[inf] * 3])
    assert_array_equal(field.nearest, [[-1] * 3])
    assert_array_equal(field.direction, [[UNREACHED] * 3])


def test_the_blocked_cells_of_a_mask_are_left_out_but_counted():
    field = drawn("#..").field_from(np.array([[True, False, True]]))
    assert_array_equal(field.nearest, [[-1, 1, 1]])


@pytest.mark.parametrize(
    ("start", "expected"), [(2, [2, 3, 2]), ([4, 1], [3, 2, 1]), ([[-1, inf, 0.5]], [-1, 0, 0.5])]
)
def test_starts_in_every_form(start, expected):
    for sources in ([(0, 0), (0, 2)], [[True, False, True]]):
        assert_array_equal(open_grid(1, 3).field_from(sources, start=start), [expected])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": [1, 2]}, "one for each of the 1 sources"),
        ({"start": inf}, "finite"),
        ({"start": "soon"}, "is not a number"),
        ({"start": np.ma.masked_all((3, 3))}, "masked"),
        ({"limit": np.nan}, "limit"),
        ({"limit": "far"}, "is not a number"),
        ({"snap": None}, "snap must be a number"),
        ({"snap": True}, "snap must be a number"),
        ({"threads": 0}, "threads"),
        ({"threads": 1.5}, "threads"),
        ({"dtype": np.float16}, "float32 or np.uint32"),
        ({"dtype": "nonsense"}, "float32 or np.uint32"),
        ({"dtype": np.uint32, "start": 0.5}, "use dtype=np.float64"),
        ({"out": np.empty((3, 4))}, "shape"),
        ({"out": np.empty((3, 3), np.int64)}, "int64"),
        ({"out": np.empty((3, 3), order="F")}, "C order"),
        ({"out": np.empty((3, 3)), "dtype": np.uint32}, "but dtype is uint32"),
        ({"out": [[0.0] * 3] * 3}, "array or a Field"),
    ],
)
def test_bad_arguments_of_a_field_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        open_grid(3, 3).field_from((0, 0), **arguments)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"moves": 6}, "4, 8, 16"),
        ({"corners": "round"}, "avoid, cut, squeeze"),
        ({"wrap": True}, "x, y, xy"),
        ({"spacing": 0}, "positive"),
        ({"spacing": (1, 2, 3)}, "row step"),
        ({"diagonal": 1.5}, "8 moves"),
        ({"moves": 8, "diagonal": True}, "diagonal must be a number"),
        ({"max_climb": 1}, "add a height layer"),
        ({"height": [[1]]}, "add max_climb"),
        ({"height": [[1]], "max_slope": "steep"}, "max_slope must be a number"),
        ({"clearance": -1}, "clearance"),
    ],
)
def test_bad_rules_are_refused(rules, message):
    with pytest.raises(ValueError, match=message):
        Grid([[1]], **rules)


def test_whole_distances_and_their_conversion():
    field = drawn("..#").field_from((0, 0), dtype=np.uint32)
    assert np.asarray(field) is field.distance
    assert field.distance.tolist() == [[0, 1, 2**32 - 1]]
    assert_array_equal(np.asarray(field, float), [[0, 1, inf]])
    assert np.array(field).flags.writeable


@pytest.mark.parametrize("dtype", [np.float64, np.uint32])
def test_out_takes_an_array(dtype):
    out = np.full((1, 3), 99, dtype)
    field = open_grid(1, 3).field_to((0, 2), out=out)
    assert_array_equal(out, [[2, 1, 0]])
    assert np.shares_memory(field.distance, out)
    assert out.flags.writeable


def test_out_spends_a_field():
    grid = open_grid(1, 3)
    first = grid.field_from((0, 0))
    memory, _ = first.distance, first.nearest
    with pytest.raises(ValueError, match="pass the Field itself"):
        grid.field_from((0, 2), out=memory)
    second = grid.field_from((0, 2), out=first)
    assert np.shares_memory(second.distance, memory)
    assert_array_equal(second, [[2, 1, 0]])
    for use in (
        lambda: first.distance,
        lambda: first.nearest,
        lambda: first.route((0, 0)),
        lambda: grid.field_from((0, 0), out=first),
    ):
        with pytest.raises(ValueError, match="spent"):
            use()
    assert "spent" in repr(first)


def test_out_may_not_be_a_borrowed_layer():
    cost = np.ones((2, 2))
    with pytest.raises(ValueError, match="shares memory"):
        Grid(cost=cost, copy=False).field_from((0, 0), out=cost)
    assert (cost == 1).all()


def test_a_field_cannot_be_made_by_hand():
    with pytest.raises(TypeError, match="field_from"):
        Field()


def test_snapping_is_reported():
    grid, moved = drawn("#...#"), {(0, 0): (0, 1), (0, 4): (0, 3)}
    assert grid.field_from([(0, 0), (0, 2), (0, 4)], snap=1).snapped == moved
    assert grid.route((0, 0), (0, 4), snap=1).snapped == moved
    assert grid.corridor((0, 0), (0, 4), snap=1).snapped == moved
    assert grid.matrix((0, 0), (0, 4), snap=1).tolist() == [[2]]
    assert grid.snap((0, 0), 0.5) is None
    assert [grid.is_open((0, 0)), grid.is_open((0, 1))] == [False, True]


def test_a_field_gives_routes_in_the_order_of_travel():
    grid = drawn("..#.")
    assert grid.field_from((0, 0)).route((0, 1)).cells.tolist() == [[0, 0], [0, 1]]
    assert grid.field_to((0, 0)).route(np.array([0, 1])).cells.tolist() == [[0, 1], [0, 0]]
    assert grid.field_from((0, 0)).route((0, 3)) is None
    with pytest.raises(ValueError, match="one"):
        grid.field_from((0, 0)).route([(0, 0), (0, 1)])


def test_a_route_by_way_of_other_places():
    route = open_grid(3, 3, spacing=2).route((0, 0), (0, 2), via=[(2, 0), (2, 2)])
    assert route.turns.tolist() == [[0, 0], [2, 0], [2, 2], [0, 2]]
    assert (route.cost, route.length, len(route.cells)) == (12, 12, 7)
    with pytest.raises(ValueError, match="in order"):
        open_grid(3, 3).route((0, 0), (0, 2), via=CORNERS)


def test_a_route_joins_the_best_pair():
    route = open_grid(1, 9).route([(0, 0), (0, 7)], [(0, 8), (0, 3), (0, 4)])
    assert (route.start_index, route.goal_index, route.cost) == (1, 0, 1)


def test_routes_in_pairs_to_one_goal_and_to_the_best_goal():
    grid, starts = drawn("....#."), [(0, 0), (0, 3), (0, 5)]

    def summary(routes):
        return [route and (route.start_index, route.goal_index, route.cost) for route in routes]

    goals = [(0, 2), (0, 0), (0, 1)]
    assert summary(grid.routes(starts, goals)) == [(0, 0, 2), (1, 1, 3), None]
    assert summary(grid.routes(starts, (0, 1))) == [(0, 0, 1), (1, 0, 2), None]
    assert summary(grid.routes((0, 1), starts)) == [(0, 0, 1), (0, 1, 2), None]
    assert summary(grid.routes(starts, goals, each=True)) == [(0, 1, 0), (1, 0, 1), None]
    assert grid.routes([], []) == grid.routes((0, 0), []) == []
    with pytest.raises(ValueError, match="3 starts but 2 goals"):
        grid.routes(starts, goals[:2])


def test_a_matrix_has_a_row_for_each_source():
    grid = drawn("...#.")
    assert grid.matrix([(0, 0), (0, 2)], [(0, 0), (0, 3), (0, 4)]).tolist() == [
        [0, inf, inf],
        [2, inf, inf],
    ]
    assert grid.matrix(iter([(0, 0), (0, 2)])).tolist() == [[0, 2], [2, 0]]
    assert grid.matrix([], (0, 0)).shape == (0, 1)


def test_a_corridor_is_the_sum_of_two_fields():
    grid = Grid(cost=np.random.default_rng(2).integers(1, 9, (20, 30)))
    corridor = grid.corridor((1, 2), (17, 25))
    both = grid.field_from((1, 2)).distance + grid.field_to((17, 25)).distance
    assert_array_equal(corridor, both)
    assert corridor.cost == grid.route((1, 2), (17, 25)).cost
    assert drawn(".#.").corridor((0, 0), (0, 2)) is None
