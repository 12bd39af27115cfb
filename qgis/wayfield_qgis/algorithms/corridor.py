"""`wayfield corridor`: the ground through which routes are nearly the best."""

from .. import grid, styles
from ..job import Job
from ..parameters import POLYGONS, RASTER, Form
from .base import Algorithm


class Corridor(Algorithm):
    NAME, TITLE, SUBCOMMAND = "corridor", "Corridor", "corridor"
    TAGS = "connectivity, least cost corridor, linkage, habitat"
    HELP = (
        "Gives each cell the cost of the best route from a start to a goal that passes through it. "
        "With a margin, it keeps only the cells where that is close to the best of all."
    )

    def declare(self, form: Form) -> None:
        form.ends()
        grid.declare(form)
        form.text("WITHIN", "--within", "Margin (as in 5% or 10min)", default="5%")
        form.output("OUTPUT", "--output", "Corridor", RASTER)
        form.output("OUTLINE", "--output", "Outline", POLYGONS)

    def add_flags(self, job: Job) -> None:
        job.need_places("FROM")
        job.need_places("TO")
        job.add_texts("WITHIN")
        job.add_raster_output("OUTPUT", styles.costs)
        if job.text("WITHIN"):
            job.add_feature_output("OUTLINE", styles.outlines)
        elif job.has("OUTLINE"):
            job.feedback.pushWarning(f"There is no outline without a {job.label('WITHIN')}.")
