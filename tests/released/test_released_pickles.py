"""Released pickles open whole, and the objects in them answer as they did when they were made."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from pickles.make import facts

FOLDER = Path(__file__).parent / "pickles"
NAMES = sorted(path.stem for path in FOLDER.glob("*.json"))


def load(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


def assert_answers_as_recorded(thing, name):
    np.testing.assert_equal(facts(thing), json.loads((FOLDER / f"{name}.json").read_text()))


@pytest.mark.parametrize("name", NAMES)
def test_a_pickle_opens_whole(name):
    assert_answers_as_recorded(load(name), name)


@pytest.mark.parametrize("name", NAMES)
def test_what_was_opened_can_be_pickled_again(name):
    assert_answers_as_recorded(pickle.loads(pickle.dumps(load(name))), name)


@pytest.mark.parametrize("name", NAMES)
def test_what_was_opened_names_its_kind(name):
    assert repr(load(name)).startswith(f"<wayfield.{name.split('_')[0].title()} ")


def test_a_grid_keeps_the_users_attributes():
    assert load("grid_from_arrays").title == "an attribute of the user's"


def test_a_grid_from_text_keeps_its_characters(tmp_path):
    route = load("grid_from_text").route("@", "g")
    assert route.cells[[0, -1]].tolist() == [[1, 1], [5, 1]]
    route.save(tmp_path / "route.txt")
    assert "~~~" in (tmp_path / "route.txt").read_text()


def test_a_grid_from_a_geotiff_keeps_its_place_on_earth():
    grid = load("grid_from_geotiff")
    assert grid.cell(x=500075, y=5599955) == (1, 2)
    assert grid.cell(lon=15.0011, lat=50.5515) == (1, 2)
    assert grid.route((0, 0), (4, 5)).__geo_interface__["geometry"]["type"] == "LineString"


def test_a_field_gives_routes():
    field = load("field_to_named_places")
    route = field.route((1, 1))
    assert route.cells[-1].tolist() == [0, 0]
    assert route.cost == pytest.approx(field.distance[1, 1])


@pytest.mark.parametrize("name", ["field_to_named_places", "corridor"])
def test_a_result_is_saved_with_its_coordinates(name, tmp_path):
    rasterio = pytest.importorskip("rasterio")
    result = load(name)
    result.save(tmp_path / "out.tif")
    with rasterio.open(tmp_path / "out.tif") as file:
        assert (file.crs.to_epsg(), file.bounds.left) == (32633, 500000)
        np.testing.assert_equal(file.read(1, masked=True).filled(np.inf), result.distance)
    assert result._repr_png_().startswith(b"\x89PNG")


def test_bare_link_costs_and_starts_stay_seconds_under_a_unit_of_minutes():
    field = load("field_with_starts_in_minutes")
    assert field.to_xarray().values[0, [0, 5]].tolist() == [15 / 60, 27 / 60]
    assert field.grid.replace(clearance=0).route((0, 0), (0, 5)).cost == 12
