"""Invents the files of an accessibility study, at any size, each in its own reference system."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import rasterio
import shapely
from numpy.typing import NDArray
from rasterio.transform import from_origin
from rasterio.warp import transform_bounds

CRS, CELL, LEFT, TOP = "EPSG:32736", 30, 350_000, 8_900_000
# The class, speed in km/h and mode of five kinds of land and three kinds of road.
SPEEDS = [
    *((kind, speed, "walking") for kind, speed in enumerate((5, 4, 3, 2, 1.5), 1)),
    *((kind, speed, "motorized") for kind, speed in enumerate((15, 30, 60), 11)),
]


def write(folder: Path, scale: int, seed: int) -> None:
    """Writes a country of `scale` times 4096² cells."""
    rng, side = np.random.default_rng(seed), round(4096 * math.sqrt(scale))
    bounds = (LEFT, TOP - side * CELL, LEFT + side * CELL, TOP)
    heights = (1000 + 300 * noise(rng, side, side, growth=1.9)).astype(np.int16)
    save_raster(folder / "dem.tif", heights, CRS, from_origin(LEFT, TOP, CELL, CELL))

    west, south, east, north = transform_bounds(CRS, "EPSG:4326", *bounds)
    for name, size in (("landcover", 1 / 3600), ("people", 3 / 3600)):
        values = noise(rng, int((north - south) / size) + 2, int((east - west) / size) + 2, 1.4)
        if name == "landcover":
            values = np.clip(3.5 + 1.3 * values, 1, 5).astype(np.uint8)
        else:
            values = np.exp(1.5 * values - 1)
        place = from_origin(west, north, size, size)
        save_raster(folder / f"{name}.tif", values, "EPSG:4326", place)
    rows = "".join(f"{kind},{speed},{mode}\n" for kind, speed, mode in SPEEDS)
    (folder / "speeds.csv").write_text("class,speed,mode\n" + rows)

    def anywhere(count: int) -> NDArray[np.float64]:
        return rng.uniform(bounds[:2], bounds[2:], (count, 2))

    def winding(count: int, step: float, bend: float) -> NDArray[np.float64]:
        """Lines of 100 segments, as an array of (line, vertex, x or y)."""
        headings = rng.uniform(0, 7, (count, 1)) + rng.normal(0, bend, (count, 101)).cumsum(1)
        steps = step * np.stack([np.cos(headings), np.sin(headings)], axis=-1)
        return np.asarray(anywhere(count)[:, None] + steps.cumsum(1))

    def save_vector(file: str, crs: str, shapes: Any, **columns: Any) -> None:
        gpd.GeoDataFrame(columns, geometry=list(shapes), crs=CRS).to_crs(crs).to_file(folder / file)

    # Each segment of a road is a feature of its own.
    roads = winding(1000 * scale, 150, 0.15)
    segments = shapely.linestrings(np.stack([roads[:, :-1], roads[:, 1:]], 2).reshape(-1, 2, 2))
    kinds = rng.choice([11, 12, 13], len(roads), p=[0.7, 0.2, 0.1]).repeat(100)
    save_vector("roads.shp", "EPSG:3857", segments, kind=kinds)
    save_vector("rivers.gpkg", "EPSG:4326", shapely.linestrings(winding(100 * scale, 300, 0.3)))
    names = [f"clinic {number}" for number in range(100 * scale)]
    save_vector("clinics.gpkg", "EPSG:4326", shapely.points(anywhere(len(names))), name=names)
    names = [f"district {number}" for number in range(30 * scale)]
    cells = shapely.voronoi_polygons(shapely.multipoints(anywhere(len(names)))).geoms
    districts = shapely.intersection(list(cells), shapely.box(*bounds).buffer(500))
    save_vector("districts.shp", "EPSG:4326", shapely.segmentize(districts, 500), name=names)


def noise(rng: np.random.Generator, rows: int, cols: int, growth: float) -> NDArray[np.float32]:
    """Fractal noise of spread 1, whose features are up to 512 cells wide at any size."""
    values = np.zeros((rows // 512 + 3, cols // 512 + 3), np.float32)
    for octave in range(9):
        values += rng.standard_normal(values.shape, np.float32) / np.float32(growth**octave)
        for _ in range(2):
            doubled = np.empty((2 * len(values) - 1, values.shape[1]), np.float32)
            doubled[::2], doubled[1::2] = values, (values[1:] + values[:-1]) / 2
            values = doubled.T
    values = values[:rows, :cols]
    return np.asarray((values - values.mean()) / values.std())


def save_raster(path: Path, values: NDArray[Any], crs: str, transform: Any) -> None:
    shape = {"height": len(values), "width": values.shape[1], "count": 1, "dtype": values.dtype}
    packing = {"compress": "deflate", "tiled": True, "zlevel": 1}
    with rasterio.open(path, "w", crs=crs, transform=transform, **shape, **packing) as file:
        file.write(values, 1)
