"""`wayfield route`: least-cost routes between places."""

from .. import grid, styles
from ..job import Job
from ..parameters import LINES, RASTER, Form
from .base import Algorithm

PAIRS = {
    "Each start to its best goal": "--each",
    "Each start to each goal, or with no goals, to each other start": "--all-pairs",
    "Only the best pair": "",
}


class Routes(Algorithm):
    NAME, TITLE, SUBCOMMAND = "routes", "Routes", "route"
    TAGS = "least cost path, shortest path, hiking, pipeline"
    HELP = (
        "Finds the quickest or cheapest routes from starts to goals. Take each from a layer, or "
        "click it on the map.\n"
        "A route has the names and the attributes of its ends, its cost and its length. "
        "<b>Density</b> counts the routes through each cell."
    )

    def declare(self, form: Form) -> None:
        form.ends()
        form.choice("PAIRS", "", "Routes to find", PAIRS)
        grid.declare(form)
        form.output("OUTPUT", "--output", "Routes", LINES)
        form.output("DENSITY", "--density", "Density", RASTER, by_default=False)

    def add_flags(self, job: Job) -> None:
        pairs = job.choice("PAIRS")
        job.need_places("FROM")
        if pairs == "--all-pairs":
            job.add_places("TO")
        else:
            job.need_places("TO")
        job.arguments += [pairs] if pairs else []
        job.add_feature_output("OUTPUT", styles.routes)
        job.add_raster_output("DENSITY", styles.density)
