"""The styles of results that QGIS loads. Each takes a layer and the unit of its costs."""

from __future__ import annotations

from typing import Callable

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsColorRampLegendNodeSettings,
    QgsColorRampShader,
    QgsFillSymbol,
    QgsGradientColorRamp,
    QgsGradientStop,
    QgsLineSymbol,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsRasterLayer,
    QgsRasterRange,
    QgsRasterShader,
    QgsRendererCategory,
    QgsSimpleLineSymbolLayer,
    QgsSingleBandPseudoColorRenderer,
    QgsSingleSymbolRenderer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

Style = Callable[[QgsMapLayer, str], None]

# From the least value to the greatest, as in the command's pictures.
VIRIDIS = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#471365")
INFERNO = ("#f57d15", "#bc3754", "#6a176e", "#160b39")
RED, INK = "#dc2626", "#191c22"
# The ground under a result shows through it.
OPACITY = 0.75
# If a few far cells would take most of the colours, the ramp spans only this share of the cells.
USUAL_SHARE = 0.98
SAMPLED_CELLS = 250_000


def costs(layer: QgsRasterLayer, unit: str) -> None:
    provider = layer.dataProvider()
    statistics = provider.bandStatistics(1)
    least, most = statistics.minimumValue, statistics.maximumValue
    _, usual = provider.cumulativeCut(1, 0, USUAL_SHARE, layer.extent(), SAMPLED_CELLS)
    has_far_cells = least < usual < (least + most) / 2
    end, beyond = (usual, " or more") if has_far_cells else (most, "")
    _shade(
        layer, VIRIDIS, (least, end), (f"{_short(least)} {unit}", f"{_short(end)} {unit}{beyond}")
    )


def density(layer: QgsRasterLayer, unit: str) -> None:
    provider = layer.dataProvider()
    most = max(2, provider.bandStatistics(1).maximumValue)
    _shade(layer, INFERNO, (1, most), ("1 route", f"{most:.0f} routes"))
    provider.setUserNoDataValue(1, [QgsRasterRange(0, 0)])


def bands(layer: QgsVectorLayer, unit: str) -> None:
    ranges = sorted((band["from"], band["to"]) for band in layer.getFeatures())
    ramp, categories = _ramp(VIRIDIS[:4]), []
    for index, (start, end) in enumerate(ranges):
        colour = ramp.color(index / max(2, len(ranges) - 1)).name()
        symbol = QgsFillSymbol.createSimple({"color": colour, "outline_style": "no"})
        categories.append(QgsRendererCategory(end, symbol, f"{start:g} to {end:g} {unit}"))
    layer.setRenderer(QgsCategorizedSymbolRenderer("to", categories))
    layer.setOpacity(OPACITY)


def outlines(layer: QgsVectorLayer, unit: str) -> None:
    """Polygons that leave the bands or the costs under them in view."""
    properties = {"style": "no", "outline_color": INK, "outline_width": "0.35"}
    layer.setRenderer(QgsSingleSymbolRenderer(QgsFillSymbol.createSimple(properties)))


def routes(layer: QgsVectorLayer, unit: str) -> None:
    symbol = QgsLineSymbol.createSimple({"color": "white", "width": "1.1"})
    line = QgsSimpleLineSymbolLayer(QColor(RED), 0.6)
    # All the white edges are drawn first, so that routes which meet do not cut each other.
    line.setRenderingPass(1)
    symbol.appendSymbolLayer(line)
    renderer = QgsSingleSymbolRenderer(symbol)
    renderer.setUsingSymbolLevels(True)
    layer.setRenderer(renderer)


def apply_on_loading(result: str, style: Style, unit: str, context: QgsProcessingContext) -> None:
    if context.willLoadLayerOnCompletion(result):
        context.layerToLoadOnCompletionDetails(result).setPostProcessor(_Styler(style, unit))


class _Styler(QgsProcessingLayerPostProcessorInterface):
    def __init__(self, style: Style, unit: str) -> None:
        super().__init__()
        self.style, self.unit = style, unit
        _waiting.append(self)

    def postProcessLayer(self, layer: QgsMapLayer, context: object, feedback: object) -> None:
        self.style(layer, self.unit)
        layer.emitStyleChanged()
        layer.triggerRepaint()
        _waiting.remove(self)


# QGIS keeps only the C++ half of a post-processor, so its Python half is kept alive here.
_waiting: list[_Styler] = []


def _ramp(colours: tuple[str, ...]) -> QgsGradientColorRamp:
    first, *inner, last = map(QColor, colours)
    stops = [QgsGradientStop(at / (len(colours) - 1), it) for at, it in enumerate(inner, 1)]
    return QgsGradientColorRamp(first, last, False, stops)


def _shade(
    layer: QgsRasterLayer,
    colours: tuple[str, ...],
    ends: tuple[float, float],
    labels: tuple[str, str],
) -> None:
    least, most = ends
    function = QgsColorRampShader(least, most, _ramp(colours))
    function.classifyColorRamp(len(colours))
    legend = QgsColorRampLegendNodeSettings()
    legend.setMinimumLabel(labels[0])
    legend.setMaximumLabel(labels[1])
    function.setLegendSettings(legend)
    shader = QgsRasterShader(least, most)
    shader.setRasterShaderFunction(function)
    renderer = QgsSingleBandPseudoColorRenderer(layer.dataProvider(), 1, shader)
    renderer.setClassificationMin(least)
    renderer.setClassificationMax(most)
    renderer.setOpacity(OPACITY)
    layer.setRenderer(renderer)


def _short(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
