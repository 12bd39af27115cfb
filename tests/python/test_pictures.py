"""What pictures show: scales, places and their names, arrows, and the known part of a map."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import wayfield

EXAMPLES = Path(__file__).parents[2] / "examples"
RED, WALL, UNKNOWN = (220, 38, 38), (38, 40, 46), (196, 206, 204)
BLUE, PURPLE, LABEL = (30, 100, 220), (140, 50, 190), (252, 252, 251)


@pytest.fixture
def drawn(tmp_path):
    def draw(result, **options):
        """The pixels inside the picture's frame."""
        result.save(tmp_path / "picture.png", **options)
        pixels = np.asarray(Image.open(tmp_path / "picture.png"))
        parts, _ = ndimage.label((pixels != 255).any(axis=2))
        return pixels[ndimage.find_objects(parts)[0]][1:-1, 1:-1]

    return draw


def having(pixels, colour):
    return (pixels == colour).all(axis=2)


def arrows(pixels):
    """The angle of each arrow, in radians from the east toward the north, by its centre."""
    parts, count = ndimage.label(pixels.max(axis=2) < 90, np.ones((3, 3)))
    found = {}
    for part in range(1, count + 1):
        dots = np.argwhere(parts == part) @ [-1j, 1]
        # The tail is the end that lies furthest from the bulk of the arrow.
        tail = dots[np.abs(dots - dots.mean()).argmax()]
        found[dots.mean()] = np.angle(dots.mean() - tail)
    return found


@pytest.mark.parametrize(
    ("rules", "count"), [({"moves": 8}, 8), ({"hex": "odd-r"}, 6), ({"hex": "even-q"}, 6)]
)
def test_the_arrows_round_a_source_point_at_it(drawn, rules, count):
    field = wayfield.Grid(np.ones((3, 3), bool), **rules).field_to((1, 1), limit=1.5)
    pixels = drawn(field, values="direction")
    source = (np.argwhere(having(pixels, RED)) @ [-1j, 1]).mean()
    found = {at: angle for at, angle in arrows(pixels).items() if abs(at - source) > 15}
    assert len(found) == count
    for at, angle in found.items():
        assert abs(np.angle((source - at) / np.exp(1j * angle))) < 0.15


def test_a_large_map_has_no_arrows(drawn):
    field = wayfield.Grid(np.ones((150, 150), bool)).field_to((0, 0))
    assert (drawn(field, values="direction")[20:, 20:].max(axis=2) > 150).all()


@pytest.mark.parametrize("values", ["distance", "direction", "nearest"])
def test_a_flee_map_marks_only_its_refuges(drawn, values):
    grid = wayfield.Grid(np.ones((9, 9), bool))
    chase = grid.field_to((4, 4)).distance
    flee = grid.field_to(np.isfinite(chase), start=-1.2 * chase)
    assert ndimage.label(having(drawn(flee, values=values), RED))[1] == 4


def test_sources_on_most_cells_are_not_marked(drawn):
    grid = wayfield.Grid(np.ones((9, 9), bool))
    cells = np.argwhere(grid.open_cells())
    assert not having(drawn(grid.field_to(cells)), RED).any()
    assert ndimage.label(having(drawn(grid.field_to(cells[:9])), RED))[1] == 9


@pytest.mark.parametrize("unknown", ["blocked", "avoid"])
def test_a_robot_map_is_cropped_and_its_unknown_space_is_no_wall(drawn, unknown):
    grid = wayfield.read(EXAMPLES / "explored.yaml", unknown=unknown)
    pixels = drawn(grid.route("xy:1.5,1.5", "xy:8,7"))
    known = ~having(pixels, UNKNOWN)
    assert known.any(axis=0).mean() > 0.9 and known.any(axis=1).mean() > 0.9
    assert 0.01 < having(pixels, WALL).mean() < 0.1 < 1 - known.mean()


def test_a_cropped_picture_equals_that_of_the_known_part(drawn):
    unknown = np.ones((40, 60), bool)
    unknown[20:26, 30:38] = False
    whole, part = (wayfield.Grid(~it, unknown=it) for it in (unknown, unknown[18:28, 28:40]))
    for values in ("distance", "direction"):
        expected = drawn(part.field_to((3, 4)), values=values)
        assert np.array_equal(drawn(whole.field_to((21, 32)), values=values), expected)


def test_unknown_space_that_is_open_is_not_cropped(drawn):
    grid = wayfield.read(EXAMPLES / "explored.yaml", unknown="open")
    assert drawn(grid.field_to("xy:-5,-5")).shape[:2] == grid.shape


def test_a_route_that_falls_short_marks_its_goal_apart_from_its_end(drawn):
    pixels = drawn(wayfield.Grid([[1, 1, 0, 1, 1]] * 2).route((0, 0), (0, 4), closest=True))

    def columns(colour):
        return set(np.nonzero(having(pixels, colour))[1] * 5 // pixels.shape[1])

    assert columns((245, 170, 20)) == {1}
    assert columns(RED) == {0, 1, 4}


def count(pixels, colour):
    return ndimage.label(having(pixels, colour))[1]


def labels(pixels, colour=LABEL):
    """The box of each label on plain ground, which must be a whole rectangle."""
    parts, _ = ndimage.label(ndimage.binary_fill_holes(having(pixels, colour)))
    boxes = [box for box in ndimage.find_objects(parts) if box[0].stop - box[0].start > 12]
    assert all(box[0].stop - box[0].start == 18 and (parts[box] > 0).mean() > 0.9 for box in boxes)
    return boxes


def named(tmp_path, cells, names, file="places.csv"):
    rows = [f"{name},{row},{col}\n" for name, (row, col) in zip(names, cells, strict=True)]
    (tmp_path / file).write_text("name,row,col\n" + "".join(rows))
    return tmp_path / file


class Routes:
    """Several routes, which can be saved as one is."""

    def __init__(self, grid, routes):
        self.save = lambda path: grid.save_routes(path, routes)


def test_costs_over_powers_of_ten_get_evenly_spaced_colours(drawn):
    grid = wayfield.Grid(cost=np.tile([1, 10, 100, 1000, 10_000], (4, 1)))
    row = drawn(grid.route((0, 0), (0, 1)))[-16, 16::32].astype(float)
    steps = np.linalg.norm(np.diff(row, axis=0), axis=1)
    assert len(steps) == 4 and steps.min() > steps.max() / 2


def test_a_few_far_cells_do_not_flatten_a_field(drawn):
    costs = np.ones((60, 60))
    costs[-1, -1] = 1e5
    pixels = drawn(wayfield.Grid(cost=costs).field_from((0, 0)))[:900, :900]
    assert np.ptp(pixels[40:, 40:, 0]) > 80


def test_an_even_field_keeps_a_linear_scale(drawn):
    pixels = drawn(wayfield.Grid(np.ones((9, 1001), bool)).field_from((0, 0)))
    contours = np.flatnonzero(np.diff(pixels[-1].astype(int).sum(axis=1)) > 100)
    assert np.ptp(np.diff(contours[contours > 20])) == 0


@pytest.mark.parametrize(("least", "most"), [(0, 1e3), (5e-324, 1e300), (1e-300, 1e3), (0.3, 1e9)])
def test_any_range_of_costs_can_be_drawn(drawn, least, most):
    grid = wayfield.Grid(cost=[[least, 1, 1, 1, most]] * 2)
    row = drawn(grid.route((0, 1), (0, 2)))[-8, 16::32]
    assert tuple(row[3]) != tuple(row[4])


def test_all_pairs_mark_every_place_alike(drawn):
    grid, cells = wayfield.Grid(np.ones((20, 20), bool)), [(3, 3), (3, 16), (16, 9)]
    pixels = drawn(Routes(grid, grid.all_routes(cells)))
    assert (count(pixels, PURPLE), count(pixels, BLUE)) == (3, 0)
    pixels = drawn(Routes(grid, grid.all_routes(cells[:2], cells[2:])))
    assert (count(pixels, PURPLE), count(pixels, BLUE)) == (0, 2)


def test_an_area_is_named_once(drawn, tmp_path):
    areas = np.zeros((30, 30), np.int32)
    areas[4:9, 4:9], areas[4:9, 20:26], areas[20:26, 4:9] = 1, 2, 3
    np.save(tmp_path / "areas.npy", areas)
    grid = wayfield.Grid(np.ones(areas.shape, bool))
    assert len(labels(drawn(Routes(grid, grid.all_routes(tmp_path / "areas.npy"))))) == 3


def test_the_command_shades_the_areas_of_all_pairs(tmp_path):
    (tmp_path / "areas.txt").write_text("11....22\n11....22\n")
    (tmp_path / "map.txt").write_text("........\n" * 2)
    line = "-m wayfield route map.txt --from areas.txt --all-pairs -o routes.png"
    subprocess.run([sys.executable, *line.split()], cwd=tmp_path, check=True)
    shaded = having(np.asarray(Image.open(tmp_path / "routes.png")), (198, 153, 223))
    assert ndimage.label(ndimage.binary_dilation(shaded, iterations=8))[1] == 2


def test_places_with_no_names_show_the_numbers_of_their_catchments(drawn, tmp_path):
    grid, cells = wayfield.Grid(np.ones((20, 20), bool)), [(16, 9), (3, 16), (3, 3)]
    numbers = [grid.field_to(cells).nearest[cell] for cell in cells]
    places = named(tmp_path, cells, numbers)
    grid.network(cells, join="all").save(tmp_path / "links.csv")
    assert [it[:3] for it in (tmp_path / "links.csv").read_text().split()[1:]] == [
        "0,1",
        "0,2",
        "1,2",
    ]
    for result in (grid.field_to, grid.network, lambda it: Routes(grid, grid.all_routes(it))):
        assert np.array_equal(drawn(result(cells)), drawn(result(places)))
    assert len(labels(drawn(Routes(grid, grid.all_routes(cells))))) == 3


def test_routes_from_separate_searches_get_no_numbers(drawn):
    grid = wayfield.Grid(np.ones((20, 20), bool))
    assert not labels(drawn(Routes(grid, [grid.route((row, 3), (row, 16)) for row in (5, 12)])))


@pytest.mark.parametrize("seed", range(3))
def test_crowded_names_cover_no_other_name_dot_or_leader(drawn, tmp_path, seed):
    grid = wayfield.Grid(np.ones((250, 250), bool))
    spots = np.random.default_rng(seed).choice(64, 12, replace=False)
    cells = np.column_stack(np.divmod(spots, 8)) * 4 + 110
    places = named(tmp_path, cells, [f"Town {it}" for it in range(12)])
    pixels, on_unreached = drawn(grid.field_to(places, limit=0)), (245, 243, 244)
    boxes = labels(pixels, on_unreached)
    assert len(boxes) == count(pixels, RED) == 12
    for box in boxes:
        # Whatever lay under a label would show in the margin round its text.
        is_clear = having(pixels[box], on_unreached)[1:-1, 1:-1]
        assert is_clear[[0, -1]].all() and is_clear[:, [0, -1]].all()


def test_a_name_keeps_off_the_route(drawn, tmp_path):
    grid = wayfield.Grid(np.ones((9, 30), bool))
    start = named(tmp_path, [(4, 10)], ["Harbour"])
    pixels = drawn(grid.route(start, (4, 25)))
    assert len(labels(pixels)) == 1
    assert having(pixels, RED)[4 * 32 + 16, 11 * 32 : 25 * 32].all()
