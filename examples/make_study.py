#!/usr/bin/env python3
"""Invent the island's land cover, rivers, roads, clinics, people, districts and reserves.

Each file in `island/` has its own reference system, as such files do. It reads `island.tif`, which
`make.py` draws. Needs scipy, scikit-image, rasterio and GeoPandas.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import rasterio
import shapely
from numpy.typing import NDArray
from rasterio.warp import Resampling, calculate_default_transform, reproject
from scipy import ndimage
from skimage.graph import MCP_Geometric

HERE = Path(__file__).parent
FOLDER = HERE / "island"

FARMLAND, SCRUB, FOREST, ROCK, MARSH, TRACK, ROAD = 1, 2, 3, 4, 5, 11, 12
SPEEDS = f"""\
class,label,speed,mode
{FARMLAND},farmland,4,walking
{SCRUB},scrub,3,walking
{FOREST},forest,1.5,walking
{ROCK},bare rock,1,walking
{MARSH},marsh,0,walking
{TRACK},track,5,walking
{ROAD},road,12,motorized
"""
RESISTANCE = f"""\
class,label,cost
{FARMLAND},farmland,8
{SCRUB},scrub,2
{FOREST},forest,1
{ROCK},bare rock,15
{MARSH},marsh,4
"""
# Places are (row, col) on the elevation model.
VILLAGES = {
    "Cove": (205, 170),
    "Highfold": (120, 225),
    "Landing": (105, 385),
    "Terrace": (85, 140),
    "Southey": (225, 290),
}
CLINICS = {"West clinic": (150, 80), "North clinic": (46, 270), "East clinic": (192, 370)}
ROADS = [
    ("West clinic", "Terrace", ROAD),
    ("Terrace", "North clinic", ROAD),
    ("North clinic", "Landing", TRACK),
    ("Landing", "East clinic", ROAD),
    ("West clinic", "Cove", TRACK),
    ("East clinic", "Southey", TRACK),
]
SPRINGS = {"Long Water": (135, 135), "Mill Brook": (150, 300), "Cold Beck": (190, 232)}
DISTRICTS = {"Westside": (150, 110), "Uplands": (90, 250), "Eastmouth": (170, 360)}
RESERVES = {
    "Alder Carr": (178, 56),
    "Birch Wood": (72, 165),
    "Crow Hill": (128, 128),
    "Deer Park": (196, 140),
    "Elm Dale": (70, 268),
    "Fern Slope": (188, 235),
    "Gorse Bank": (135, 305),
    "Hazel Point": (125, 385),
    "Ivy Cliff": (205, 330),
}

with rasterio.open(HERE / "island.tif") as dem:
    HEIGHT, TRANSFORM, CRS, BOUNDS = dem.read(1, masked=True), dem.transform, dem.crs, dem.bounds
IS_SEA = np.ma.getmaskarray(HEIGHT)
LAND = HEIGHT.filled(0).astype(np.float64)
SLOPE = np.hypot(*np.gradient(ndimage.gaussian_filter(LAND, 1), 30))


def noise(seed: int, size: float) -> NDArray[np.float64]:
    smooth = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=LAND.shape), size)
    return np.asarray(smooth / smooth.std())


def xy(cells: Any) -> NDArray[np.float64]:
    rows, cols = np.transpose(cells) + 0.5
    return np.stack([TRANSFORM.c + TRANSFORM.a * cols, TRANSFORM.f + TRANSFORM.e * rows], axis=-1)


def cheapest_line(cost: NDArray[np.float64], start: Any, goals: Any) -> Any:
    """A smooth line along the cheapest route from a cell to the nearest of some others."""
    search = MCP_Geometric(cost)
    totals, _ = search.find_costs([start])
    cells = np.array(search.traceback(min(goals, key=lambda goal: totals[tuple(goal)])), float)
    cells[1:-1] = ndimage.gaussian_filter1d(cells, 2, axis=0, mode="nearest")[1:-1]
    return shapely.LineString(xy(cells)).simplify(8)


def save_raster(name: str, values: NDArray[Any], crs: str, size: float, **how: Any) -> None:
    """Warps values from the elevation model's cells onto cells of another system and size."""
    rows, cols = LAND.shape
    to, width, height = calculate_default_transform(CRS, crs, cols, rows, *BOUNDS, resolution=size)
    out = np.zeros((height, width), values.dtype)
    reproject(values, out, TRANSFORM, src_crs=CRS, dst_transform=to, dst_crs=crs, **how)
    shape = {"width": width, "height": height, "count": 1, "dtype": out.dtype, "nodata": 0}
    with rasterio.open(FOLDER / name, "w", crs=crs, transform=to, compress="deflate", **shape) as f:
        f.write(out.round(), 1)


def save_vector(name: str, columns: dict[str, Any], shapes: Any, crs: str) -> None:
    (FOLDER / name).unlink(missing_ok=True)
    frame = gpd.GeoDataFrame(columns, geometry=list(shapes), crs=CRS).to_crs(crs)
    frame.to_file(FOLDER / name, spatial_index=False)


def land_cover() -> NDArray[np.uint8]:
    level = LAND + 60 * noise(1, 5)
    is_marsh = (LAND < 25) & (noise(2, 7) > 1.5)
    conditions = [is_marsh, (level > 620) | (SLOPE > 0.8), level > 260, level > 130]
    return np.select(conditions, [MARSH, ROCK, FOREST, SCRUB], FARMLAND).astype(np.uint8)


def people(cover: NDArray[np.uint8]) -> NDArray[np.float32]:
    """People in each cell: most in the villages, and a few on the farms."""
    centres = np.zeros(LAND.shape)
    centres[tuple(np.transpose([*VILLAGES.values(), *CLINICS.values()]))] = 900
    farms = 0.12 * np.exp(noise(3, 3)) * (cover == FARMLAND)
    farms[:10] = farms[-10:] = 0
    return np.asarray((ndimage.gaussian_filter(centres, 5) + farms) * ~IS_SEA, np.float32)


def save_reserves() -> None:
    """Each reserve has a wavy outline round its centre."""
    rng, angles = np.random.default_rng(5), np.linspace(0, 2 * np.pi, 24, endpoint=False)

    def outline(centre: tuple[int, int]) -> Any:
        waves = sum(0.17 * np.sin(turns * angles + 7 * rng.random()) for turns in (2, 3, 5))
        radii = rng.uniform(7, 13) * (1 + waves)
        return shapely.Polygon(
            xy(np.add(centre, (radii * np.stack([np.sin(angles), np.cos(angles)])).T))
        )

    shapes = [outline(centre) for centre in RESERVES.values()]
    frame = gpd.GeoDataFrame({"name": [*RESERVES]}, geometry=shapes, crs=CRS).to_crs("EPSG:4326")
    frame.to_file(FOLDER / "reserves.geojson", RFC7946=True, COORDINATE_PRECISION=5)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "speeds.csv").write_text(SPEEDS)
    (FOLDER / "resistance.csv").write_text(RESISTANCE)
    save_reserves()
    cover = land_cover()
    save_raster("landcover.tif", cover, "EPSG:4326", 0.0005)
    save_raster("people.tif", people(cover), "EPSG:3857", 150, resampling=Resampling.sum)

    offshore = np.argwhere(ndimage.distance_transform_edt(IS_SEA).round() == 3)
    valleys = (LAND + 20) ** 2 * np.exp(noise(4, 2))
    rivers = [cheapest_line(valleys, spring, offshore) for spring in SPRINGS.values()]
    save_vector("rivers.gpkg", {"name": [*SPRINGS]}, rivers, "EPSG:4326")

    stops = VILLAGES | CLINICS
    effort = 1 + 60 * SLOPE**2 + 50 * ndimage.binary_dilation(IS_SEA | (cover == MARSH), None, 4)
    roads = [cheapest_line(effort, stops[start], [stops[end]]) for start, end, _ in ROADS]
    save_vector("roads.shp", {"class": [road[2] for road in ROADS]}, roads, "EPSG:3857")

    # One clinic was recorded on a jetty, as some always are.
    jetty = min(offshore, key=lambda cell: np.hypot(*(cell - CLINICS["North clinic"])))
    points = shapely.points(xy([*(CLINICS | {"North clinic": tuple(jetty)}).values()]))
    save_vector("clinics.gpkg", {"name": [*CLINICS], "beds": [12, 30, 8]}, points, "EPSG:4326")

    seats, extent = shapely.multipoints(xy([*DISTRICTS.values()])), shapely.box(*BOUNDS).buffer(99)
    cells = shapely.voronoi_polygons(seats, extend_to=extent, ordered=True).geoms
    districts = [cell.intersection(extent).simplify(50) for cell in cells]
    save_vector("districts.shp", {"name": [*DISTRICTS]}, districts, "EPSG:32625")


if __name__ == "__main__":
    main()
