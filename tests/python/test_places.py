"""Places keep where in their cell they lie, and several blocked ones are told at once."""

import pickle

import pytest

import wayfield


@pytest.fixture
def river(tmp_path):
    """A row of 100 m cells, of which the one from x = 500000 to 500100 is blocked."""
    header = "ncols 7\nnrows 1\nxllcorner 499700\nyllcorner 0\ncellsize 100\nNODATA_value -1\n"
    (tmp_path / "river.asc").write_text(header + "1 1 1 -1 1 1 1\n")
    (tmp_path / "river.prj").write_text("EPSG:32633")
    return wayfield.read(cost=tmp_path / "river.asc")


@pytest.mark.parametrize(
    "place",
    [
        "xy:500095,50",
        "lonlat:15.00085,0.00045",
        {"x": [500095], "y": [50]},
        {"POINT_X": [500095], "POINT_Y": [50], "name": ["clinic"]},
    ],
)
def test_a_point_is_snapped_from_where_it_is(river, place):
    assert river.snap(place, 70) == (0, 4)
    assert river.snap(place, 50) is None
    assert river.route(place, (0, 6), snap=100).cost == 200
    field = river.field_from(place, snap=100)
    assert field.snapped == pickle.loads(pickle.dumps(field)).snapped == {(0, 3): (0, 4)}


def test_several_blocked_sources_are_counted():
    grid = wayfield.Grid([[0, 1, 0, 0, 0, 0, 0]])
    sources = [(0, col) for col in range(7)]
    with pytest.raises(ValueError, match=r"6 sources are blocked: \(0, 0\), .* and 3 more"):
        grid.field_from(sources)
    with pytest.raises(ValueError, match=r"4 sources are blocked: \(0, 3\)"):
        grid.field_from(sources, snap=1)


def test_a_ros_maps_edges_survive_pickling(tmp_path):
    (tmp_path / "m.pgm").write_text("P2 1 3 255 254 254 0\n")
    yaml = "image: m.pgm\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\n"
    (tmp_path / "m.yaml").write_text(yaml + "occupied_thresh: 0.65\nfree_thresh: 0.196\n")
    grid = wayfield.read(tmp_path / "m.yaml")
    assert grid.cell(x=0, y=0.5) == pickle.loads(pickle.dumps(grid)).cell(x=0, y=0.5) == (1, 0)
