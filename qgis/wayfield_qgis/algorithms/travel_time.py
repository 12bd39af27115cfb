"""`wayfield field`: travel times, with bands, catchments and coverage."""

from qgis.core import QgsProcessingException

from .. import grid, styles
from ..job import Job
from ..parameters import POLYGONS, RASTER, TABLE, Form
from .base import Algorithm

DIRECTIONS = {"To the places": "--to", "From the places": "--from"}


class TravelTime(Algorithm):
    NAME, TITLE, SUBCOMMAND = "traveltime", "Travel time", "field"
    TAGS = "accessibility, catchment, cost distance, coverage, isochrone, service area"
    HELP = (
        "Gives each cell its travel time or cost to the nearest of some places, which may be "
        "points, lines or polygons.\n"
        "<b>Bands</b> are polygons of the cells within each time, and <b>catchments</b> of those "
        "that each place serves. <b>Coverage</b> is a table of the area and the people by place, "
        "zone and band."
    )

    def declare(self, form: Form) -> None:
        form.places("PLACES", "", "Places")
        grid.declare(form)
        form.text("BAND_ENDS", "--bands", "Ends of the bands (as in 30,60,2h)", default="30,60,120")
        form.raster("POPULATION", "--population", "Population", "The people in each cell.")
        form.places("ZONES", "--zones", "Zones", POLYGONS, optional=True)
        form.advanced.choice("DIRECTION", "", "Direction of travel", DIRECTIONS)
        form.advanced.text("LIMIT", "--limit", "Limit (cells beyond it are unreached)")
        form.output("OUTPUT", "--output", "Travel time", RASTER)
        form.output("BANDS", "--output", "Bands", POLYGONS)
        form.output("CATCHMENTS", "--nearest", "Catchments", POLYGONS)
        form.output("COVERAGE", "--table", "Coverage", TABLE)

    def add_flags(self, job: Job) -> None:
        job.add_places("PLACES", job.choice("DIRECTION"))
        ends = [end.strip() for end in job.text("BAND_ENDS").split(",") if end.strip()]
        if ends:
            job.add("BAND_ENDS", ",".join(ends))
        job.add_texts("LIMIT")
        job.add_raster_output("OUTPUT", styles.costs)
        if ends or job.text("LIMIT"):
            job.add_feature_output("BANDS", styles.bands)
        elif job.has("BANDS"):
            job.feedback.pushWarning(f"There are no bands without {job.label('BAND_ENDS')}.")
        job.add_feature_output("CATCHMENTS", styles.outlines)
        if job.has("COVERAGE"):
            job.add_table_output("COVERAGE")
            job.add_raster("POPULATION")
            job.add_places("ZONES")
        elif job.has("POPULATION") or job.has("ZONES"):
            why = f"People and zones are counted in {job.label('COVERAGE')}, which is skipped."
            raise QgsProcessingException(why)
