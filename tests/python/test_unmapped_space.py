"""Grey 205 in a ROS map is unknown, even under a threshold that would free it."""

import pytest

import wayfield

YAML = """image: m.pgm
resolution: 1
origin: [0, 0, 0]
negate: {}
occupied_thresh: 0.65
free_thresh: 0.25
"""


def write(folder, greys, negate=0):
    pixels = bytes(255 - grey if negate else grey for grey in greys)
    (folder / "m.pgm").write_bytes(b"P5 %d 1 255\n" % len(greys) + pixels)
    (folder / "m.yaml").write_text(YAML.format(negate))
    return folder / "m.yaml"


@pytest.mark.parametrize("negate", [0, 1])
@pytest.mark.parametrize("greys", [[0, 205, 254], [0, 205, 254, 255], [0, 230, 254] + [205] * 20])
def test_a_saved_map_keeps_its_unmapped_space(greys, negate, tmp_path):
    path = write(tmp_path, greys, negate)
    with pytest.warns(UserWarning, match="grey 205 is unmapped space"):
        grid = wayfield.read(path)
    assert grid.unknown.tolist() == [[grey == 205 for grey in greys]]
    assert grid.open_cells().tolist() == [[grey > 205 for grey in greys]]
    assert wayfield.read(path, unknown="open").open_cells().tolist() == [[it > 0 for it in greys]]


def test_an_image_of_many_greys_obeys_its_threshold(tmp_path):
    with pytest.warns(UserWarning, match="one of many greys"):
        assert wayfield.read(write(tmp_path, range(200, 255))).open_cells().all()
