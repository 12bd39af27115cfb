"""Moves features between QGIS and the command's files.

Inputs are always copied from QGIS. A layer's own file would lack its selection, filter, unsaved
edits, joins, encoding and assigned reference system.
"""

from __future__ import annotations

import csv
from collections.abc import Iterator
from pathlib import Path

from qgis.core import (
    NULL,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsVectorFileWriter,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QVariant

from .command import stop_if_cancelled

# What a copy calls its key and its geometry, so that these take no attribute's name.
KEY, GEOMETRY = "wayfield_key", "wayfield_geometry"
# The types of attribute that the command reads. Others, such as lists, are left behind.
PLAIN_TYPES = (
    *(QVariant.Bool, QVariant.Int, QVariant.LongLong, QVariant.Double, QVariant.String),
    *(QVariant.Date, QVariant.Time, QVariant.DateTime),
)
# The columns of the command's tables that hold amounts. A name such as "007" stays text.
AMOUNTS = ("area", "population")


def attributes_of_places(source: QgsProcessingFeatureSource, name_field: str) -> dict[str, str]:
    """The columns for a copy of places: `name_field` as `name`, and the others as they are."""
    columns = {"name": name_field} if name_field else {}
    for field in source.fields():
        # A GeoPackage's `fid` is its key, which the command does not carry over either.
        if field.type() in PLAIN_TYPES and field.name() not in (name_field, "fid"):
            column = field.name()
            while column.lower() in map(str.lower, columns):
                column += "_"
            columns[column] = field.name()
    return columns


def write_features(
    source: QgsProcessingFeatureSource,
    columns: dict[str, str],
    path: Path,
    feedback: QgsProcessingFeedback,
) -> None:
    """Writes a GeoPackage. `columns` gives the source's field for each of its columns."""
    fields, indices = QgsFields(), [source.fields().lookupField(it) for it in columns.values()]
    for (column, field), index in zip(columns.items(), indices):
        if index < 0:
            raise QgsProcessingException(f"The layer {source.sourceName()} has no field {field}.")
        fields.append(QgsField(column, source.fields().at(index).type()))
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.fileEncoding = "GPKG", "UTF-8"
    options.layerOptions = [f"FID={KEY}", f"GEOMETRY_NAME={GEOMETRY}", "SPATIAL_INDEX=NO"]
    # A layer may mix single and multiple parts, so the copy takes any type of geometry.
    writer = QgsVectorFileWriter.create(
        str(path),
        fields,
        QgsWkbTypes.Type.Unknown,
        source.sourceCrs(),
        QgsCoordinateTransformContext(),
        options,
    )
    for feature in _features(source, feedback):
        copy, geometry = QgsFeature(fields), feature.geometry()
        geometry.convertToStraightSegment()
        copy.setGeometry(geometry)
        copy.setAttributes([feature[index] for index in indices])
        if writer.hasError() or not writer.addFeature(copy):
            why = f"Cannot copy the layer {source.sourceName()}. {writer.errorMessage()}"
            raise QgsProcessingException(why)
    # QGIS closes the file when `writer` goes out of scope.


def write_table(
    source: QgsProcessingFeatureSource, path: Path, feedback: QgsProcessingFeedback
) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(source.fields().names())
        for feature in _features(source, feedback):
            writer.writerow("" if value == NULL else value for value in feature.attributes())


def read_table(path: Path) -> tuple[QgsFields, list[list[object]]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    fields = QgsFields()
    for name in header:
        fields.append(QgsField(name, QVariant.Double if name in AMOUNTS else QVariant.String))

    def value(name: str, text: str) -> object:
        return None if not text else float(text) if name in AMOUNTS else text

    return fields, [list(map(value, header, row)) for row in rows]


def _features(
    source: QgsProcessingFeatureSource, feedback: QgsProcessingFeedback
) -> Iterator[QgsFeature]:
    # The command needs no valid polygons, so Processing need not refuse others.
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    for feature in source.getFeatures(QgsFeatureRequest(), unchecked):
        stop_if_cancelled(feedback)
        yield feature
