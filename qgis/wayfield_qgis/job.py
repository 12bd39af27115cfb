"""One run of an algorithm: it turns parameters into flags, and the command's files into layers."""

from __future__ import annotations

import itertools
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureSink,
    QgsFields,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsVectorLayer,
    QgsWkbTypes,
)

from . import command, rasters, styles, vectors
from .messages import Messages
from .parameters import flag_of, short_label

# The command's exit status when some or all of the routes do not exist.
NO_ROUTE = 1


class Output(NamedTuple):
    """A file that the command writes."""

    path: Path
    style: styles.Style | None = None
    # What Processing calls the file, if it is the result itself and is not to be copied.
    destination: str = ""


class Job:
    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
        folder: Path,
    ) -> None:
        self.algorithm, self.parameters = algorithm, parameters
        self.context, self.feedback = context, feedback
        self.program = command.find()
        self.arguments: list[str] = []
        # The reference system of the cells, once the grid's layers have been added.
        self.crs = QgsCoordinateReferenceSystem()
        self._folder, self._numbers = folder, itertools.count()
        definitions = [it for it in algorithm.parameterDefinitions() if flag_of(it)]
        labels = {flag_of(it): short_label(it) for it in reversed(definitions)}
        self._messages = Messages(feedback, labels)
        self._sources: list[Path] = []
        self._outputs: dict[str, Output] = {}

    def value(self, kind: str, name: str, *more: object) -> Any:
        """A parameter's value, by the method of QGIS that is called `parameterAs` + `kind`."""
        read = getattr(self.algorithm, f"parameterAs{kind}")
        return read(self.parameters, name, self.context, *more)

    def has(self, name: str) -> bool:
        value = self.parameters.get(name)
        return bool(value) or (isinstance(value, (int, float)) and not isinstance(value, bool))

    def text(self, name: str) -> str:
        return str(self.value("String", name)).strip()

    def label(self, name: str) -> str:
        return short_label(self.algorithm.parameterDefinition(name))

    def add(self, name: str, value: object, flag: str = "") -> None:
        """Adds a parameter's flag, or another. Joined by `=`, a value may begin with a dash."""
        flag = flag or flag_of(self.algorithm.parameterDefinition(name))
        # MAP has no flag. Its path is absolute, so it begins with no dash.
        self.arguments.append(str(value) if flag == "MAP" else f"{flag}={value}")

    def add_texts(self, *names: str) -> None:
        for name in filter(self.text, names):
            self.add(name, self.text(name))

    def choice(self, name: str) -> str:
        """The command's word for the chosen option, which may be empty."""
        words = self.algorithm.parameterDefinition(name).metadata()["words"]
        return str(words[self.value("Enum", name)])

    def add_choice(self, name: str) -> None:
        if self.choice(name):
            self.add(name, self.choice(name))

    def add_raster(self, name: str) -> QgsCoordinateReferenceSystem | None:
        """Adds a raster if it was given, and returns its reference system."""
        if not self.has(name):
            return None
        layer = self.value("RasterLayer", name)
        if layer is None:
            raise QgsProcessingException(self.algorithm.invalidRasterError(self.parameters, name))
        band = self.value("Int", f"{name}_BAND") or 1
        path = rasters.hand_over(layer, band, self._new_file(".tif"), self.feedback)
        self._messages.layer_names[str(path)] = layer.name()
        self._sources.append(Path(layer.source()))
        self.add(name, path)
        return layer.crs()

    def source(self, name: str) -> QgsProcessingFeatureSource | None:
        source = self.value("Source", name) if self.has(name) else None
        if source is None and self.has(name):
            raise QgsProcessingException(self.algorithm.invalidSourceError(self.parameters, name))
        return source

    def copy(self, source: QgsProcessingFeatureSource, columns: dict[str, str]) -> Path:
        """Copies features for the command, as `vectors.write_features` does."""
        if self.crs.isValid() and not source.sourceCrs().isValid():
            raise QgsProcessingException(
                f"The layer {source.sourceName()} has no reference system. Assign one in its "
                "properties."
            )
        path = self._new_file(".gpkg")
        vectors.write_features(source, columns, path, self.feedback)
        self._messages.layer_names[str(path)] = source.sourceName()
        return path

    def add_table(self, name: str, source: QgsProcessingFeatureSource) -> None:
        path = self._new_file(".csv")
        vectors.write_table(source, path, self.feedback)
        self._messages.layer_names[str(path)] = source.sourceName()
        self.add(name, path)

    def add_places(self, name: str, flag: str = "") -> bool:
        """Adds a layer of places or zones, or a point on the map, and tells if there was any."""
        source, point = self.source(name), f"{name}_POINT"
        if source is not None:
            columns = vectors.attributes_of_places(source, self.text(f"{name}_NAME"))
            self.add(name, self.copy(source, columns), flag)
        if self.has(point):
            position = self.value("Point", point, self.crs)
            self.add(name, f"xy:{position.x()!r},{position.y()!r}", flag)
        return source is not None or self.has(point)

    def need_places(self, name: str) -> None:
        if not self.add_places(name):
            either = f"{self.label(name)} or {self.label(f'{name}_POINT')}"
            raise QgsProcessingException(f"Give {either}.")

    def add_raster_output(self, name: str, style: styles.Style) -> None:
        """The command writes a raster straight to its destination."""
        if self.has(name):
            destination = self.value("OutputLayer", name)
            self._add_output(name, Output(Path(destination).absolute(), style, destination))

    def add_feature_output(self, name: str, style: styles.Style) -> None:
        """Features go through a file of ours, so that they can end in any format or database."""
        if self.has(name):
            self._add_output(name, Output(self._new_file(".gpkg"), style))

    def add_table_output(self, name: str) -> None:
        self._add_output(name, Output(self._new_file(".csv")))

    def run(self, subcommand: str) -> dict[str, str]:
        """Runs the command, and returns the layer of each output."""
        for path, *_ in self._outputs.values():
            # The command cannot see this if it is given a copy of the input.
            if path.exists() and any(it.is_file() and it.samefile(path) for it in self._sources):
                raise QgsProcessingException(f"Writing {path} would overwrite an input.")
        line = [self.program, subcommand, "--progress", *self.arguments]
        self.feedback.pushCommandInfo(" ".join(map(shlex.quote, line)))
        status = command.run(line, self.feedback, self._messages.hear)
        problems = "\n".join(self._messages.problems)
        ours = [it.path for it in self._outputs.values() if not it.destination]
        has_some_routes = status == NO_ROUTE and any(path.exists() for path in ours)
        if status != 0 and not has_some_routes:
            raise QgsProcessingException(problems or f"wayfield ended with the status {status}.")
        if problems:
            self.feedback.pushWarning(problems)
        return {name: self._deliver(name, output) for name, output in self._outputs.items()}

    def _new_file(self, suffix: str) -> Path:
        return self._folder / f"layer{next(self._numbers)}{suffix}"

    def _add_output(self, name: str, output: Output) -> None:
        self._outputs[name] = output
        self.add(name, output.path)

    def _deliver(self, name: str, output: Output) -> str:
        path, style, result = output
        if path.suffix == ".csv":
            fields, rows = vectors.read_table(path)
            features = [QgsFeature(fields) for _ in rows]
            for feature, row in zip(features, rows):
                feature.setAttributes(row)
            result = self._fill(name, fields, QgsWkbTypes.Type.NoGeometry, features)
        elif path.suffix == ".gpkg":
            options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
            layer = QgsVectorLayer(str(path), name, "ogr", options)
            result = self._fill(name, layer.fields(), layer.wkbType(), layer.getFeatures())
        if style is not None:
            styles.apply_on_loading(result, style, self._messages.unit, self.context)
        return result

    def _fill(
        self, name: str, fields: QgsFields, shape: QgsWkbTypes.Type, features: Iterable[QgsFeature]
    ) -> str:
        sink, result = self.value("Sink", name, fields, shape, self.crs)
        if sink is None:
            raise QgsProcessingException(self.algorithm.invalidSinkError(self.parameters, name))
        for feature in features:
            if not sink.addFeature(feature, QgsFeatureSink.Flag.FastInsert):
                raise QgsProcessingException(f"Cannot write {self.label(name)}. {sink.lastError()}")
        return str(result)
