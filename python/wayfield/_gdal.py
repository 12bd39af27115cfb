"""Converts the formats that only GDAL knows to ours, with rasterio and pyogrio.

The native module calls `convert`, and reads what it returns as it would read a file.
"""

from __future__ import annotations

import io
import os
import warnings
from pathlib import Path
from typing import TypeAlias

from ._gdal_sources import Source, sources
from ._native import choose_layer

# A GeoTIFF or a GeoPackage, and what was read for it.
Converted: TypeAlias = tuple[bytes, list[Source]]


class _UnreadableError(Exception):
    """GDAL cannot open the file."""


def convert(
    path: os.PathLike[str], layer: str | None, is_raster: bool, is_named: bool, max_cells: int
) -> Converted | None:
    """Returns None if the package is missing, or if GDAL too does not know the format."""
    # GDAL would take a relative name such as "PG:roads" for a connection.
    file = Path(path).absolute()
    try:
        # These packages warn of a missing reference system, which has a message of our own.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*(no geotransform|'crs' was not provided)")
            return _raster(file, layer, max_cells) if is_raster else _features(file, layer)
    except ImportError:
        return None
    except (ValueError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, _UnreadableError) and not is_named:
            return None
        raise ValueError(f"GDAL cannot read it: {error}") from error


def _raster(file: Path, layer: str | None, max_cells: int) -> Converted:
    import rasterio
    import rasterio.shutil

    try:
        with rasterio.open(file) as whole:
            parts = {it.rsplit(":", 1)[-1].lstrip("/"): it for it in whole.subdatasets}
            is_whole = layer is None and whole.count > 0
            # A NetCDF file with one variable is that variable.
            is_whole |= not parts and layer == whole.tags(whole.count).get("NETCDF_VARNAME")
    except rasterio.RasterioIOError as error:
        raise _UnreadableError(error) from error
    source = file if is_whole else parts[choose_layer(file.name, list(parts), layer)]
    with (
        rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True),
        rasterio.open(source) as raster,
        rasterio.MemoryFile() as memory,
    ):
        if raster.height * raster.width > max_cells:
            raise ValueError(
                f"it has {raster.height} × {raster.width} cells, over the limit of {max_cells}; "
                "if that is right, raise max_cells"
            )
        rasterio.shutil.copy(raster, memory.name, "GTiff", interleave="band", bigtiff="if_safer")
        # GDAL gives no system to the plain longitudes and latitudes of a NetCDF file.
        if raster.crs is None and {"degrees_east", "degrees_north"} <= {*raster.tags().values()}:
            with rasterio.open(memory.name, "r+") as copy:
                copy.crs = "EPSG:4326"
        return bytes(memory.getbuffer()), sources([file, *map(Path, raster.files)])


def _features(file: Path, layer: str | None) -> Converted:
    import pyogrio.errors
    import pyogrio.raw

    try:
        layers = [str(name) for name, kind in pyogrio.list_layers(file) if kind is not None]
    except pyogrio.errors.DataSourceError as error:
        raise _UnreadableError(error) from error
    if not layers:
        raise _UnreadableError("it has no layer of features")
    about, _, shapes, columns = pyogrio.raw.read(
        file, layer=choose_layer(file.name, layers, layer), force_2d=True, datetime_as_string=True
    )
    # A GeoPackage keeps its key and its geometry in columns, whose names must be free.
    own = {"FID": "wayfield_key", "GEOMETRY_NAME": "wayfield_geometry", "SPATIAL_INDEX": "NO"}
    memory = io.BytesIO()
    pyogrio.raw.write(
        memory, shapes, columns, about["fields"], layer="features", driver="GPKG",
        geometry_type="Unknown", crs=about["crs"], layer_options=own,
    )  # fmt: skip
    return memory.getvalue(), sources([file])
