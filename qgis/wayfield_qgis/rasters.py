"""Hands a band of a raster layer to the command, with what the project has set for it."""

from __future__ import annotations

from pathlib import Path

from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsRasterBlockFeedback,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterPipe,
    QgsRasterRange,
)

from .command import stop_if_cancelled

# A GeoTIFF with one of these compressions is not copied. The command reads them all.
COMPRESSIONS = {None, "DEFLATE", "LZW", "PACKBITS", "ZSTD"}
# The least float32. QGIS 3.22 gives it to a virtual raster's missing cells, without declaring it.
CALCULATOR_NODATA = -3.4028234663852886e38
# About how many cells are masked at a time.
BATCH_CELLS = 1 << 22


def hand_over(
    layer: QgsRasterLayer, band: int, copy: Path, feedback: QgsProcessingFeedback
) -> Path:
    """Returns the layer's own file if the command would read the same in it, or else `copy`."""
    provider = layer.dataProvider()
    if not 1 <= band <= layer.bandCount():
        raise QgsProcessingException(f"The layer {layer.name()} has no band {band}.")
    is_gdal = layer.providerType() == "gdal"
    source = layer.source() if is_gdal else _save(layer, copy.with_suffix(".all.tif"), feedback)
    dataset = gdal.Open(source)
    if dataset is None:
        raise _cannot_read(layer)

    changes: dict[str, str] = {}
    if layer.crs().isValid() and layer.crs() != provider.crs():
        changes["outputSRS"] = layer.crs().toWkt(QgsCoordinateReferenceSystem.WKT_PREFERRED_GDAL)
    if provider.sourceHasNoDataValue(band) and not provider.useSourceNoDataValue(band):
        changes["noData"] = "none"
    extra_nodata = provider.userNoDataValues(band)
    if not changes and not extra_nodata and _is_plain_geotiff(source, dataset):
        return Path(source).absolute()

    feedback.setProgressText(f"Copying {layer.name()}")
    has_mask = dataset.GetRasterBand(band).GetMaskFlags() & gdal.GMF_PER_DATASET
    written = gdal.Translate(
        str(copy),
        dataset,
        format="GTiff",
        bandList=[band],
        maskBand=f"mask,{band}" if has_mask else None,
        creationOptions=["TILED=YES", "BIGTIFF=IF_SAFER"],
        callback=lambda *_: not feedback.isCanceled(),
        **changes,
    )
    stop_if_cancelled(feedback)
    if written is None:
        raise _cannot_read(layer)
    if extra_nodata:
        _mask(written.GetRasterBand(1), extra_nodata, feedback)
    # GDAL closes the file when `written` goes out of scope.
    return copy


def _is_plain_geotiff(source: str, dataset: gdal.Dataset) -> bool:
    return (
        dataset.GetDriver().ShortName == "GTiff"
        and dataset.RasterCount == 1
        and dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") in COMPRESSIONS
        and dataset.GetRasterBand(1).GetMetadataItem("NBITS", "IMAGE_STRUCTURE") is None
        and dataset.GetFileList()[:1] == [source]
        and Path(source).is_file()
    )


def _save(layer: QgsRasterLayer, path: Path, feedback: QgsProcessingFeedback) -> str:
    """Writes a layer that QGIS reads without GDAL, such as a virtual raster."""
    provider = layer.dataProvider()
    if provider.xSize() <= 0:
        raise QgsProcessingException(
            f"The layer {layer.name()} has no cells of its own. Export it at the cell size that "
            "you need, and use that file."
        )
    pipe, progress = QgsRasterPipe(), QgsRasterBlockFeedback()
    pipe.set(provider.clone())
    feedback.canceled.connect(progress.cancel)
    size = provider.xSize(), provider.ySize()
    failure = QgsRasterFileWriter(str(path)).writeRaster(
        pipe, *size, provider.extent(), provider.crs(), layer.transformContext(), progress
    )
    stop_if_cancelled(feedback)
    if failure:
        raise _cannot_read(layer)
    if layer.providerType() == "virtualraster":
        saved = gdal.Open(str(path), gdal.GA_Update)
        if saved.GetRasterBand(1).GetNoDataValue() is None:
            saved.GetRasterBand(1).SetNoDataValue(CALCULATOR_NODATA)
    return str(path)


def _mask(band: gdal.Band, ranges: list[QgsRasterRange], feedback: QgsProcessingFeedback) -> None:
    """Masks the values that the user has declared as nodata, besides any that are already."""
    if not band.GetMaskFlags() & gdal.GMF_PER_DATASET:
        band.GetDataset().CreateMaskBand(gdal.GMF_PER_DATASET)
        band.GetMaskBand().Fill(255)
    rows = max(1, BATCH_CELLS // band.XSize)
    for top in range(0, band.YSize, rows):
        stop_if_cancelled(feedback)
        window = 0, top, band.XSize, min(rows, band.YSize - top)
        stored, mask = band.ReadAsArray(*window), band.GetMaskBand().ReadAsArray(*window)
        # As in QGIS, the ranges are of scaled values, and one with no end has NaN there.
        values = stored * (band.GetScale() or 1.0) + (band.GetOffset() or 0.0)
        for nodata in ranges:
            mask[~((values < nodata.min()) | (values > nodata.max()))] = 0
        band.GetMaskBand().WriteArray(mask, 0, top)


def _cannot_read(layer: QgsRasterLayer) -> QgsProcessingException:
    return QgsProcessingException(f"Cannot copy the layer {layer.name()}. {gdal.GetLastErrorMsg()}")
