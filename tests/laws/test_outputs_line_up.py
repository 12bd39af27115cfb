"""What goes out lines up with what came in, at awkward origins and cell sizes."""

import csv
import json
import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple

import geopandas as gpd
import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import shapely
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from shapely.geometry import shape

import wayfield
import wayfield.xarray

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", "600"))
RULES = {"moves": 8, "charge": "mean"}
# Each system, a point in it, and the least and the greatest size of a cell.
SYSTEMS = [
    (32633, 500_000, 5_000_000, 0.3, 900),
    (3035, 4_300_000, 3_000_000, 5, 2000),
    (2263, 1_000_000, 200_000, 1, 300),
    (3857, -9_000_000, 4_000_000, 5, 2000),
    (4326, -113, 37, 1e-4, 0.1),
    (4326, 151, -33, 1e-4, 0.1),
]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


class World(NamedTuple):
    code: int
    transform: tuple
    cost: np.ndarray
    start: tuple
    goal: tuple

    @classmethod
    def random(cls, rng):
        code, x, y, least, most = rng.choice(SYSTEMS)
        width = least * (most / least) ** rng.random()
        height = rng.choice([-1, -1, 1]) * width * rng.choice([1, rng.uniform(0.5, 2)])
        turn = rng.choice([0, 0, 0, rng.uniform(0.1, 1.4)]) * (code not in (3857, 4326))
        cos, sin = float(np.cos(turn)), float(np.sin(turn))
        x, y = (it + most * rng.uniform(-9, 9) for it in (x, y))
        transform = (width * cos, -height * sin, x, width * sin, height * cos, y)
        rows, cols = rng.randint(2, 5), rng.randint(2, 5)
        cost = np.array([rng.uniform(1, 9) for _ in range(rows * cols)]).reshape(rows, cols)
        ends = (divmod(it, cols) for it in rng.sample(range(rows * cols), 2))
        return cls(code, transform, cost, *ends)

    @property
    def is_turned(self):
        return self.transform[1] != 0

    def centres(self, cells=None):
        a, b, c, d, e, f = self.transform
        rows, cols = (np.indices(self.cost.shape) if cells is None else np.transpose(cells)) + 0.5
        return a * cols + b * rows + c, d * cols + e * rows + f

    def cells_at(self, x, y):
        a, b, c, d, e, f = self.transform
        found = np.linalg.solve([[b, a], [e, d]], [np.subtract(x, c), np.subtract(y, f)])
        return found.T - 0.5

    def grid(self):
        return wayfield.Grid(cost=self.cost, transform=self.transform, crs=self.code, **RULES)


@cache
def to_lonlat(code):
    return pyproj.Transformer.from_crs(code, 4326, always_xy=True)


def assert_line(world, line, cells, in_degrees):
    """The line starts and ends on the route's cells, and has no point beside the route."""
    x, y = np.transpose(line.coords)
    x, y = to_lonlat(world.code).transform(x, y, direction="INVERSE") if in_degrees else (x, y)
    found = world.cells_at(x, y)
    assert abs(found[[0, -1]] - cells[[0, -1]]).max() < 0.05
    assert shapely.distance(shapely.linestrings(cells), shapely.points(found)).max() < 0.05


def assert_areas(world, areas, labels, in_degrees):
    """Each area holds the centres of the cells that have its label, and no others."""
    x, y = to_lonlat(world.code).transform(*world.centres()) if in_degrees else world.centres()
    for label, area in zip(np.unique(labels), areas, strict=True):
        assert_array_equal(shapely.contains_xy(area, x, y), labels == label)


def assert_same_axes(output, given, values):
    assert output.dims == given.dims
    for name in set(given.coords) & {*given.dims, "xc", "yc"}:
        assert output[name].dtype == given[name].dtype
        assert output[name].values.tobytes() == given[name].values.tobytes(), name
    assert_allclose(output.values, values, rtol=1e-2)


def places(world, rng, folder):
    grid, (x, y) = world.grid(), world.centres([world.goal])
    lon, lat = to_lonlat(world.code).transform(x[0], y[0])
    assert grid.cell(x=x[0], y=y[0]) == grid.cell(lon=lon, lat=lat) == world.goal
    assert abs(world.cells_at(*grid.xy([world.goal]).T) - world.goal).max() < 1e-6


def features(world, rng, folder):
    grid, kind = world.grid(), rng.choice(["route", "bands", "catchments"])
    if kind == "route":
        route = grid.route(world.start, world.goal)
        return assert_line(world, shape(route.__geo_interface__["geometry"]), route.cells, True)
    field = grid.field_from([world.start, world.goal])
    end = field.distance.max() * rng.uniform(0.2, 0.9)
    found = field.bands([end, 9 * end]) if kind == "bands" else field.catchments()
    areas = [shape(it["geometry"]) for it in found.__geo_interface__["features"]]
    assert_areas(world, areas, field.distance > end if kind == "bands" else field.nearest, True)


def data_arrays(world, rng, folder):
    """Coordinates that no formula of ours gives: summed, spread evenly, or a little off."""
    a, _, c, _, e, f = world.transform
    world = world._replace(transform=(a, 0, c, 0, e, f))
    x, y = world.centres()
    noise = rng.choice([
        lambda it: np.linspace(it[0], it[-1], len(it)),
        lambda it: np.cumsum([it[0], *[it[1] - it[0]] * (len(it) - 1)]),
        lambda it: it + (it[1] - it[0]) * 1e-4 * np.array([rng.random() for _ in it]),
    ])  # fmt: skip
    dims = rng.choice([("y", "x"), ("northing", "easting"), ("j", "i")])
    coords = dict(zip(dims, (noise(y[:, 0]), noise(x[0])), strict=True))
    given = xr.DataArray(world.cost, coords, dims, attrs={"crs": f"EPSG:{world.code}"})
    way = rng.choice(["Grid", "read", "read", "Grid", "chunks"])
    expected = world.grid().field_from(world.start).distance
    if way == "chunks":
        output = wayfield.xarray.field_from([world.start], cost=given).distance
        return assert_same_axes(output, given, expected)
    grid = wayfield.Grid(cost=given, **RULES) if way == "Grid" else wayfield.read(cost=given)
    grid = grid.replace(cost=world.cost) if rng.random() < 0.2 else grid
    result = grid.field_from(world.start)
    if rng.random() < 0.3:
        result = grid.corridor(world.start, world.goal)
        expected = world.grid().corridor(world.start, world.goal).distance
    result = pickle.loads(pickle.dumps(result)) if rng.random() < 0.5 else result
    assert_same_axes(result.to_xarray(), given, expected)


def write_input(world, rng, folder):
    """The costs as GDAL writes them: a GeoTIFF of areas, of points or with a world file; .asc."""
    for old in folder.iterdir():
        old.unlink()
    kind = rng.choice(["area", "point", "world file", "asc"])
    is_asc = kind == "asc" and not world.is_turned and world.transform[4] < 0
    path, (rows, cols) = folder / ("in.asc" if is_asc else "in.tif"), world.cost.shape
    profile = {"width": cols, "height": rows, "count": 1, "dtype": "float64", "crs": world.code}
    if kind == "world file":
        a, b, _, d, e, _ = world.transform
        terms = (a, d, b, e, *(float(it[0]) for it in world.centres([(0, 0)])))
        path.with_suffix(".tfw").write_text("".join(f"{it!r}\n" for it in terms))
    else:
        profile["transform"] = rasterio.Affine(*world.transform)
    with rasterio.open(path, "w", **profile) as file:
        if kind == "point":
            file.update_tags(AREA_OR_POINT="Point")
        file.write(world.cost, 1)
    return path


def assert_raster(world, path, source, values):
    """GDAL finds each value at its cell's centre, and a GeoTIFF has its source's very transform."""
    with rasterio.open(path) as file, rasterio.open(source) as given:
        crs = pyproj.CRS(file.crs)
        assert any(crs.equals(it, ignore_axis_order=True) for it in (world.code, given.crs))
        assert path.suffix == ".asc" or file.transform == given.transform
        written = world._replace(transform=file.transform[:6])
        cells = written.cells_at(*(it.ravel() for it in world.centres()))
        assert abs(cells - cells.round()).max() < 1e-5
        assert_allclose(file.read(1)[tuple(cells.round().astype(int).T)], values.ravel(), rtol=1e-6)


def files(world, rng, folder):
    source = write_input(world, rng, folder)
    grid = wayfield.read(cost=source)
    field, route = grid.field_from([world.start, world.goal]), grid.route(world.start, world.goal)
    corridor = grid.corridor(world.start, world.goal)
    raster = folder / ("out.tif" if world.is_turned else rng.choice(["out.tif", "out.asc"]))
    match rng.choice(["xarray", "xarray", "field", "corridor", "density", "areas", "line"]):
        case "xarray":
            result = pickle.loads(pickle.dumps(rng.choice([field, corridor])))
            with rioxarray.open_rasterio(source) as given:
                assert_same_axes(result.to_xarray(), given[0], result.distance)
        case "field":
            field.save(raster, values=(values := rng.choice(["distance", "nearest"])))
            assert_raster(world, raster, source, getattr(field, values))
        case "corridor":
            corridor.save(raster)
            assert_raster(world, raster, source, corridor.distance)
        case "density":
            route.save(folder / "out.tif")
            assert_raster(world, folder / "out.tif", source, grid.density([route]))
        case "areas":
            assert_areas(world, field.catchments().to_geopandas().geometry, field.nearest, False)
            within = corridor.polygons("10%").to_geopandas().geometry[0]
            inside = shapely.contains_xy(within, *world.centres())
            assert_array_equal(inside, corridor.distance <= 1.1 * corridor.cost)
        case "line":
            for name in ("out.gpkg", "out.json", "out.csv"):
                route.save(folder / name)
            assert_route_files(world, folder, route.cells)


def assert_route_files(world, folder, cells):
    rows = csv.DictReader((folder / "out.csv").read_text().splitlines())
    for line in (
        shapely.get_geometry(gpd.read_file(folder / "out.gpkg").geometry[0], 0),
        shapely.LineString(json.loads((folder / "out.json").read_text())["xy"]),
        shapely.LineString([(float(row["x"]), float(row["y"])) for row in rows]),
    ):
        assert_line(world, line, cells, False)


def command(world, rng, folder):
    source = write_input(world, rng, folder)
    grid = wayfield.read(cost=source)
    start, goal = np.transpose(world.centres([world.start, world.goal])).tolist()
    start, goal = (
        "xy:{},{}".format(*start),
        "lonlat:{},{}".format(*to_lonlat(world.code).transform(*goal)),
    )
    field = grid.field_from(world.start)
    end = field.distance.max() / 1.9
    for line in (
        f"route --to {goal} -o out.gpkg -o out.json -o out.csv",
        f"field -o out.tif -o bands.gpkg --bands {end},{9 * end}",
    ):
        words = [sys.executable, "-m", "wayfield", *line.split(), "--cost", source, "--from", start]
        subprocess.run(words, cwd=folder, capture_output=True, check=True)
    assert_route_files(world, folder, grid.route(world.start, world.goal).cells)
    assert_raster(world, folder / "out.tif", source, field.distance)
    assert_areas(world, gpd.read_file(folder / "bands.gpkg").geometry, field.distance > end, False)


# A seed takes the first check whose period divides it, so the slow ones are rare.
CHECKS = [(command, 599), (files, 29), (data_arrays, 11), (features, 2), (places, 1)]


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_outputs_line_up_with_their_input(tmp_path):
    counts = Counter()
    for seed in range(SEEDS):
        rng = random.Random(seed)
        check = next(check for check, period in CHECKS if seed % period == 0)
        try:
            check(World.random(rng), rng, tmp_path)
        except Exception as error:
            raise AssertionError(f"seed {seed} fails in {check.__name__}") from error
        counts[check] += 1
    assert all(counts[check] >= SEEDS // (3 * period) for check, period in CHECKS)
