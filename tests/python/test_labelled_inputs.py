"""Tables, DataArrays and arrays of a file's shape mean what their labels say."""

import pickle

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal
from test_files import write_tif

import wayfield

OPEN = wayfield.Grid(np.ones((3, 4)))


@pytest.mark.parametrize(
    "table",
    [
        {"col": [2], "row": [0]},
        {"Column": 2, "ROW": 0},
        pd.DataFrame({"col": [2], "row": [0]}),
        pd.DataFrame({"name": ["well"], "col": [2], "row": [0]}),
        pd.DataFrame({"col": [2], "row": [0], "depth": [0.5]}).iloc[0],
        pd.DataFrame([[0, 2]]),
        np.array([(2, 0)], [("col", int), ("row", int)]),
        xr.Dataset({"col": ("at", [2]), "row": ("at", [0])}),
    ],
)
def test_columns_go_by_name(table):
    assert OPEN.field_from(table).distance[0].tolist() == [2, 1, 0, 1]
    assert OPEN.route(table, (0, 0)).cells[0].tolist() == [0, 2]
    assert OPEN.field_from((0, 0)).route(table).cells[-1].tolist() == [0, 2]


def test_a_frame_of_booleans_is_a_mask():
    mask = pd.DataFrame(np.eye(3, 4, dtype=bool), columns=list("abcd"))
    assert OPEN.field_from(mask).distance[2].tolist() == [2, 1, 0, 1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"x": [2], "y": [0]}), "no coordinates; name the columns row and col"),
        ({"x": [2], "y": [0]}, "no coordinates; name the columns row and col"),
        (pd.DataFrame({"j": [2], "i": [0]}), r"must name .* has \['j', 'i'\]"),
        ({"row": [0.5], "col": [0]}, "whole numbers"),
        ({"row": ["top"], "col": [0]}, "row of sources must hold numbers"),
        ({"row": 0, "col": 1, "column": 2}, "both 'col' and 'column'"),
        ({"row": 0, "col": 1, "start": None}, "finite"),
    ],
)
def test_a_table_in_doubt_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        OPEN.field_from(table)


def test_a_table_of_coordinates_gives_what_its_file_gives(tmp_path):
    write_tif(tmp_path / "cost.tif", np.ones((3, 4), np.uint8))
    grid = wayfield.read(cost=tmp_path / "cost.tif")
    x, y = grid.xy([(0, 3), (2, 0)]).T
    table = pd.DataFrame({"y": y, "x": x, "start": [7, 0]})
    table.to_csv(tmp_path / "places.csv", index=False)
    assert grid.field_from(table).distance[0, 3] == 7
    assert grid.field_from(table, start=2).distance[0, 3] == 2
    assert_array_equal(grid.field_from(table), grid.field_from(tmp_path / "places.csv"))
    lon, lat = grid.lonlat({"col": 1, "row": 2}).T
    with pytest.warns(UserWarning, match="from the columns lon and lat"):
        assert grid.field_from({"row": 0, "col": 0, "lat": lat, "lon": lon}).distance[2, 1] == 0


def test_the_rows_and_columns_of_two_cells_are_refused_everywhere():
    two = np.where([[0, 1, 1]])
    for query in (OPEN.route, OPEN.routes, OPEN.matrix, OPEN.corridor):
        for ends in ((two, (0, 0)), ((0, 0), two)):
            with pytest.raises(ValueError, match="argwhere"):
                query(*ends)
    with pytest.raises(ValueError, match="argwhere"):
        OPEN.route((0, 0), (1, 1), via=two)
    assert OPEN.matrix(list(two), (0, 0)).tolist() == [[0], [3]]


@pytest.mark.parametrize("key", ["_FillValue", "missing_value", "nodata", "nodatavals"])
@pytest.mark.parametrize("layer", ["passable", "cost", "height"])
@pytest.mark.parametrize(("dtype", "nodata"), [(np.int16, -9999), (np.float32, -3.4e38)])
def test_the_nodata_of_a_data_array_is_blocked(key, layer, dtype, nodata):
    array = xr.DataArray(np.array([[1, nodata, 1]], dtype), attrs={key: nodata})
    grid = wayfield.Grid(**{layer: array}, **({"max_climb": 1} if layer == "height" else {}))
    for each in (grid, pickle.loads(pickle.dumps(grid))):
        assert each.open_cells().tolist() == [[True, False, True]]


def test_a_data_array_is_scaled_but_a_comparison_is_not():
    attrs = {"scale_factor": 0.5, "add_offset": 1, "_FillValue": 1}
    array = xr.DataArray([[2, 4, 1]], attrs=attrs)
    with pytest.warns(UserWarning, match="multiplied by 0.5, plus 1"):
        grid = wayfield.Grid(cost=array)
        assert grid.field_from((0, 0), start=array).distance.tolist() == [[2, 5, np.inf]]
    assert wayfield.Grid((array > 0).assign_attrs(attrs)).open_cells().all()


def test_a_repeated_last_column_is_the_first(tmp_path):
    path = tmp_path / "globe.tif"
    write_tif(path, np.ones((3, 37), np.uint8), (10, 0, -185, 0, -10, 15), "EPSG:4326")
    grid, mask = wayfield.read(cost=path), np.zeros((3, 37), bool)
    assert grid.shape == (3, 36)
    mask[1, 36] = True
    expected = grid.field_from((1, 0), start=5)
    for sources in (mask, (1, 36), np.argwhere(mask), {"row": 1, "col": 36}, {"x": 180, "y": 0}):
        assert_array_equal(grid.field_from(sources, start=np.full(mask.shape, 5)), expected)
    assert expected.route((1, 36)).cells.tolist() == [[1, 0]]
    assert grid.xy((1, 36)).tolist() == [180, 0]
    with pytest.raises(IndexError):
        grid.field_from((1, 37))
