"""Grids from files."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from numpy.typing import DTypeLike

from . import _amounts, _links, _movement, _native, _notes
from ._arguments import PathLike, as_count, as_path
from ._attributes import crs_text
from ._axes import own_axes
from ._grid import Grid
from ._inputs import Inputs, RasterLike, VectorLike, is_plain_frame, walk_rule
from ._outputs import Amount, Unit, native_options
from ._volume import Volume


def read(
    map: RasterLike | None = None,
    *,
    cost: RasterLike | None = None,
    height: RasterLike | None = None,
    image: PathLike | None = None,
    walls: str | float | Iterable[float] | None = None,
    legend: Mapping[Any, float | Literal["wall"]] | PathLike | Any = None,
    nodata: float | None = None,
    header: bool | Literal["yes", "no"] | None = None,
    band: int | None = None,
    z_scale: float | None = None,
    unknown: Literal["blocked", "open", "avoid"] = "blocked",
    steps: Mapping[str, float | RasterLike] | None = None,
    arrows: bool = False,
    links: _links.LinksLike | VectorLike | Iterable[VectorLike] | None = None,
    snap_links: Amount | None = None,
    current: tuple[float | RasterLike, float | RasterLike] | None = None,
    max_cells: int | None = None,
    threads: int | None = None,
    align: Literal["height", "cost", "map"] | RasterLike | None = None,
    barrier: VectorLike | Iterable[VectorLike] | None = None,
    closed: VectorLike | Iterable[VectorLike] | None = None,
    road: Any = None,
    name_field: str | Iterable[str] | None = None,
    start_field: _amounts.StartField = None,
    vector_crs: Any = None,
    unit: Unit | None = None,
    dtype: DTypeLike | None = None,
    bands: Iterable[Amount] | None = None,
    title: str | None = None,
    overlay: VectorLike | Iterable[VectorLike] | None = None,
    **rules: Any,
) -> Grid | Any:
    """Reads a grid from files, as the command does, with their coordinates and default rules.

    A raster may be a DataArray in place of a file, and features anything with `__geo_interface__`.
    A table is a CSV file, an .xlsx or .ods workbook, or a DataFrame. If rasterio and pyogrio are
    installed, they read any other format that GDAL knows.
    What the command would print as a note comes as a `UserWarning`.

    A .npy of three dimensions, a .3dmap or NIfTI gives a `Volume`, which takes only `map`, `cost`,
    `image`, `walls`, `nodata`, `max_cells` and its own rules.

    Args:
        map: What is open: a text map, a Moving AI .map, a ROS .yaml, an image or a boolean .npy.
        cost: Costs, in GeoTIFF, .hgt, .asc, .npy, CSV, a grey image or text.
        height: Heights, likewise.
        image: For a volume, the scan whose differences the rule `contrast` charges for.
        walls: The blocked characters or numbers of `map`, or else of `cost`; or ">=0".
        legend: The cost of each character or class of `cost`, or else of `map`; ``"wall"`` or inf
            blocks it. It may be a table with the columns class and either cost or speed.
        nodata: A value that marks missing cells, besides any that a file declares.
        header: Whether the first row of each CSV grid is a header, such as pandas' 0,1,2.
        band: The band of a GeoTIFF, from 1.
        z_scale: What heights are multiplied by.
        unknown: What the unknown cells of a ROS map are. "avoid" blocks them, but they are no
            walls to `clearance` or `inflate`.
        steps: A factor on the cost of each named step: a number, False, a raster or an array.
        arrows: Whether no step may enter or leave a <, >, ^ or v of a text map against it.
        links: A list of ``(a, b, cost)``, whose ends may be any places of one cell; or a table
            or lines with a cost, as the command takes them.
        snap_links: Moves a blocked end of a link to the nearest open cell within this length.
        current: The velocity toward the map's (east, north), as numbers, rasters or arrays.
        max_cells: The most cells that a file's header may claim; 2**32 by default.
        threads: The most threads that decode and encode files; all cores by default.
        align: The layer, or another raster, whose cells the other layers are resampled onto.
        barrier: Lines and polygons that block the way, or a list of such layers.
        closed: More of those, which no road opens.
        road: Lines to burn in: "FILE:COLUMN", "FILE=CLASS", ``(features, "COLUMN")``,
            ``(features, 12)`` or ``(features, "=track")``; or a list of these.
        name_field: The column that names places and zones, or several to choose from.
        start_field: The column of places' starts, or "none", or several to choose from.
        vector_crs: The reference system of each vector file that states none.
        unit: The unit of what is saved or drawn, and of bare numbers in `limit`, `bands` and
            `turn_cost`. The `distance` and `cost` attributes of results stay in `Grid.unit`.
            With two, as in "h,km", the second is for the lengths of routes.
        dtype: ``np.float32`` halves the distances that are saved.
        bands: The upper ends of the bands, as numbers or as text such as "2h".
        title: The title of pictures.
        overlay: Features to draw on pictures, or a list of such layers.
        rules: Any rule that `Grid` takes, in place of the files' default. `walk` may also be a
            table with the columns slope and speed_kmh.

    >>> _ = Path("marsh.txt").write_text("S~E\\n...\\n")
    >>> wayfield.read("marsh.txt", legend={"~": 2}).route("S", "E").cost
    3.0
    """
    if _is_volume(map, cost, image, rules):
        return _read_volume(dict(locals()))
    # pandas' header=0 means that there is one, so 0 must not pass for False.
    if not isinstance(header, bool) and header not in (None, "yes", "no"):
        raise ValueError(f'header must be True, False, "yes" or "no", not {header!r}')
    inputs = Inputs()
    if isinstance(rules.get("walk"), os.PathLike):
        # With its folder, a file is never taken for the name of a formula.
        rules["walk"] = str(Path(rules["walk"]).absolute())
    elif "walk" in rules:
        rules["walk"] = walk_rule(rules["walk"])
    links = list(links) if isinstance(links, Iterator) else links
    rasters = {"map": map, "cost": cost, "height": height, "align": align}
    paths = {
        name: inputs.raster(name, raster, name == "height" and z_scale is None)
        for name, raster in rasters.items()
        if raster is not None
    }
    output = {"unit": unit, "dtype": dtype, "bands": bands, "title": title, "overlay": overlay}
    counts = {"band": band, "max_cells": max_cells, "threads": threads}
    named = _movement.flattened(steps, current)
    files = {
        **_movement.nested({name: inputs.quantity(name, it) for name, it in named.items()}),
        **paths,
        **{name: as_count(name, count) for name, count in counts.items() if count is not None},
        "walls": None if walls is None else _walls(walls),
        "legend": None if legend is None else _legend(legend, inputs),
        "nodata": nodata,
        "header": None if header is None else header is True or header == "yes",
        "z_scale": z_scale,
        "unknown": str(unknown),
        "arrows": bool(arrows),
        "barrier": inputs.vectors("barrier", barrier),
        "links": inputs.links(None if _links.are_listed(links) else links),
        "closed": inputs.vectors("closed", closed),
        "snap_links": None if _links.are_listed(links) else snap_links,
        "road": inputs.roads(road),
        "name_field": [name_field] if isinstance(name_field, str) else list(name_field or ()),
        "vector_crs": crs_text(vector_crs),
        "output": native_options(output, inputs),
        "supplied": inputs.supplied,
    }
    native, notes = _native.read(files, rules)
    _notes.warn(notes)
    native = _amounts.with_start_field(native, start_field)
    is_listed = _links.are_listed(links)
    grid = Grid._of(_links.with_links(native, links, snap_links) if is_listed else native)
    grid._axes = own_axes(native, inputs.data_arrays)
    return grid


def _is_volume(map: object, cost: object, image: object, rules: dict[str, Any]) -> bool:
    """Whether a file holds a volume, or an argument is one that only volumes take."""
    paths = (os.fsdecode(it) for it in (map, cost) if isinstance(it, (str, bytes, os.PathLike)))
    has_moves = str(rules.get("moves")) in ("6", "18", "26")
    return image is not None or has_moves or any(_native.is_volume(path) for path in paths)


def _read_volume(given: dict[str, Any]) -> Volume:
    """The volume for the arguments of `read`. Those that only grids take are refused."""
    layers = {name: given.pop(name) for name in ("map", "cost", "image")}
    walls, nodata, most, rules = (given.pop(it) for it in ("walls", "nodata", "max_cells", "rules"))
    for name, value in given.items():
        default = (read.__kwdefaults__ or {})[name]
        if type(value) is not type(default) or value != default:
            raise ValueError(f"{name} is not for volumes")
    paths = [None if it is None else as_path(name, it) for name, it in layers.items()]
    walls = None if walls is None else _walls(walls)
    most = None if most is None else as_count("max_cells", most)
    return Volume._of(_native.read_volume(paths, walls, nodata, most, rules))


def _walls(walls: str | float | Iterable[float]) -> str:
    """Walls as the command takes them: characters side by side, or numbers with commas."""
    values = list(walls) if isinstance(walls, Iterable) else [walls]
    is_comparison = any(len(text := str(it)) > 1 and text[0] in "<>!=" for it in values)
    separator = "" if all(isinstance(it, str) for it in values) and not is_comparison else ","
    return separator.join(str(value) for value in values)


def _legend(legend: Any, inputs: Inputs) -> str:
    if isinstance(legend, (str, os.PathLike)):
        return os.fspath(legend)
    if is_plain_frame(legend):
        return inputs.table("legend", legend, infinity="wall")
    if not isinstance(legend, Mapping) or not legend:
        raise ValueError(f"legend must be a dict of costs, a DataFrame or a path, not {legend!r}")
    return ",".join(f"{key}={'wall' if cost == math.inf else cost}" for key, cost in legend.items())
