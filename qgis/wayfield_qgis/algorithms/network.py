"""`wayfield network`: the links between places, and one map of their corridors."""

from qgis.core import QgsProcessingParameterNumber

from .. import grid, styles
from ..job import Job
from ..parameters import LINES, RASTER, Form
from .base import Algorithm

JOINS = {
    "Neighbours, whose catchments touch": "neighbours",
    "The cheapest links that join all places": "tree",
    "All pairs": "all",
}


class Network(Algorithm):
    NAME, TITLE, SUBCOMMAND = "network", "Network", "network"
    TAGS = "connectivity, core area, habitat, linkage, minimum spanning tree, mosaic"
    HELP = (
        "Links points or areas, edge to edge, by their least-cost routes. Links in one "
        "<b>group</b> are connected.\n"
        "The <b>mosaic</b> is one map of all their corridors. It is 0 on a link, and elsewhere has "
        "the least extra cost of a detour through the cell, up to any margin."
    )

    def declare(self, form: Form) -> None:
        form.places("PLACES", "--places", "Places")
        form.choice("JOIN", "--join", "Pairs to link", JOINS)
        grid.declare(form)
        form.text("LIMIT", "--limit", "Limit (dearer links are left out)")
        label = "Links to keep (the cheapest of each place)"
        form.add(QgsProcessingParameterNumber("KEEP", label, optional=True, minValue=1), "--keep")
        form.text("WITHIN", "--within", "Margin of the mosaic (a cost, or as in 10min)")
        form.output("OUTPUT", "--output", "Links", LINES)
        form.output("MOSAIC", "--mosaic", "Mosaic", RASTER)

    def add_flags(self, job: Job) -> None:
        job.add_places("PLACES")
        job.add_choice("JOIN")
        job.add_texts("LIMIT")
        if job.has("KEEP"):
            job.add("KEEP", job.value("Int", "KEEP"))
        job.add_feature_output("OUTPUT", styles.routes)
        if job.has("MOSAIC"):
            job.add_texts("WITHIN")
            job.add_raster_output("MOSAIC", styles.costs)
