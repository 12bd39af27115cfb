"""Processing algorithms for QGIS that run the wayfield command."""

from .plugin import Plugin


def classFactory(iface: object) -> Plugin:
    """QGIS calls this to load the plugin."""
    return Plugin()
