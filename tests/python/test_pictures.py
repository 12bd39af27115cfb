"""What pictures show: arrows, the sources of a flee map, and the known part of a robot's map."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import wayfield

EXAMPLES = Path(__file__).parents[2] / "examples"
RED, WALL, UNKNOWN = (220, 38, 38), (38, 40, 46), (196, 206, 204)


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
