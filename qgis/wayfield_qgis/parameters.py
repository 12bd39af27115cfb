"""Declares the parameters of a dialog. Each knows the command's flag that it stands for."""

from __future__ import annotations

from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingParameterBand,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterPoint,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
)

SHAPES = QgsProcessing.SourceType.TypeVectorAnyGeometry
LINES = QgsProcessing.SourceType.TypeVectorLine
POLYGONS = QgsProcessing.SourceType.TypeVectorPolygon
RASTER = QgsProcessing.SourceType.TypeRaster
TABLE = QgsProcessing.SourceType.TypeVector


def flag_of(parameter: QgsProcessingParameterDefinition) -> str:
    return str(parameter.metadata().get("flag", ""))


def short_label(parameter: QgsProcessingParameterDefinition) -> str:
    """The parameter's label as messages quote it, without what it has in brackets."""
    return f"“{parameter.description().split(' (')[0]}”"


class Form:
    """Adds parameters to an algorithm, in its main part or among its advanced ones."""

    def __init__(self, algorithm: QgsProcessingAlgorithm, is_advanced: bool = False) -> None:
        self.algorithm, self.is_advanced = algorithm, is_advanced

    @property
    def advanced(self) -> Form:
        return Form(self.algorithm, is_advanced=True)

    def add(
        self, parameter: QgsProcessingParameterDefinition, flag: str = "", tip: str = ""
    ) -> None:
        parameter.setMetadata({**parameter.metadata(), "flag": flag})
        parameter.setHelp(tip)
        if self.is_advanced:
            advanced = QgsProcessingParameterDefinition.Flag.FlagAdvanced
            parameter.setFlags(parameter.flags() | advanced)
        self.algorithm.addParameter(parameter)

    def text(self, name: str, flag: str, label: str, tip: str = "", default: str = "") -> None:
        self.add(
            QgsProcessingParameterString(name, label, default or None, optional=True), flag, tip
        )

    def choice(
        self, name: str, flag: str, label: str, options: dict[str, str], tip: str = ""
    ) -> None:
        """`options` has the command's word for each label. The first is the default."""
        parameter = QgsProcessingParameterEnum(name, label, list(options), defaultValue=0)
        parameter.setMetadata({"words": list(options.values())})
        self.add(parameter, flag, tip)

    def raster(self, name: str, flag: str, label: str, tip: str = "") -> None:
        layer = QgsProcessingParameterRasterLayer(name, label, optional=True)
        band_label = f"Band of {short_label(layer)} (the first if not set)"
        self.add(layer, flag, tip)
        self.advanced.add(QgsProcessingParameterBand(f"{name}_BAND", band_label, None, name, True))

    def features(
        self, name: str, flag: str, label: str, kind: int, tip: str = "", optional: bool = True
    ) -> None:
        source = QgsProcessingParameterFeatureSource(name, label, [kind], optional=optional)
        self.add(source, flag, tip)

    def field(self, name: str, label: str, layer: str, tip: str = "") -> None:
        self.add(QgsProcessingParameterField(name, label, None, layer, optional=True), tip=tip)

    def places(
        self, name: str, flag: str, label: str, kind: int = SHAPES, optional: bool = False
    ) -> None:
        """A layer, with the field that names its features."""
        self.features(name, flag, label, kind, optional=optional)
        layer = short_label(self.algorithm.parameterDefinition(name))
        self.advanced.field(
            f"{name}_NAME", f"Names of {layer} (if not the field called name)", name
        )

    def ends(self) -> None:
        """Starts and goals, each from a layer or from a click on the map."""
        for name, flag, what in [("FROM", "--from", "Start"), ("TO", "--to", "Goal")]:
            self.places(name, flag, f"{what}s", optional=True)
            label = f"{what} on the map"
            self.add(QgsProcessingParameterPoint(f"{name}_POINT", label, optional=True))

    def output(self, name: str, flag: str, label: str, kind: int, by_default: bool = True) -> None:
        """A result. The one called OUTPUT is always made, and any other may be skipped."""
        optional = name != "OUTPUT"
        if kind == RASTER:
            parameter = QgsProcessingParameterRasterDestination(name, label, None, optional)
        else:
            parameter = QgsProcessingParameterFeatureSink(name, label, kind, None, optional)
        parameter.setCreateByDefault(by_default)
        self.add(parameter, flag)
