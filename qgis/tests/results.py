"""Reads results with GDAL, in forms that can be compared."""

from osgeo import gdal, ogr


def raster(path):
    """Where a raster lies, and its values."""
    dataset = gdal.Open(str(path))
    system = dataset.GetSpatialRef()
    return system and system.GetAuthorityCode(None), dataset.GetGeoTransform(), dataset.ReadRaster()


def features(path):
    """The attributes and the geometry of each feature."""
    dataset = ogr.Open(str(path))
    return [{**it.items(), "wkt": it.geometry().ExportToWkt()} for it in dataset.GetLayer()]


def column(path, name):
    return [feature[name] for feature in features(path)]
