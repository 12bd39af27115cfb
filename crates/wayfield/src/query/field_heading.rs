//! Reading headings from a [`Field`].

use super::field::Field;
use crate::base::{Cell, Point, Result};
use crate::graph::{Step, Stepper};
use crate::kernel::Distance;
use crate::trace::{Course, Surroundings};

impl<D: Distance, B: AsRef<[D]>> Field<'_, D, B> {
    /// The unit vector, in rows and columns, that leads towards the source from `point`. It is zero
    /// in a source's cell, at a link to take, and where the field is not reached. Following it in
    /// strides of up to half a cell arrives, and never enters a blocked cell.
    pub fn heading(&self, point: impl Into<Point>) -> Result<Point> {
        let (field, stepper) = (self.solved(), self.inputs.stepper());
        let point = stepper.graph.check_point(point.into())?;
        // A point on an edge belongs to the cell that is nearest to the source.
        let sides = |at: f64| [(at + 0.5).floor() as isize, (at - 0.5).ceil() as isize];
        let touched =
            sides(point.row).into_iter().flat_map(|row| sides(point.col).map(|col| (row, col)));
        let cells = touched.filter_map(|at| Some((at, stepper.graph.wrapped(at)?)));
        let nearest = cells.min_by(|a, b| field.at(a.1).total_cmp(&field.at(b.1)));
        let Some((at, cell)) = nearest.filter(|it| field.at(it.1).is_finite()) else {
            return Ok(Point::default());
        };
        let Some((step, _)) = self.onward(&stepper, cell)?.filter(|it| it.0 != Step::LINK) else {
            return Ok(Point::default());
        };
        let around = self.surroundings(&stepper, cell);
        let course =
            self.second_leg(&stepper, cell)?.map_or_else(|| around.course(step), Course::Into);
        Ok(course.heading(point - Point::centre(at)))
    }

    fn surroundings<'s>(&self, stepper: &'s Stepper, cell: Cell) -> Surroundings<'s> {
        let field = self.solved();
        Surroundings::new(stepper, self.inputs.orientation, cell, |cell| field.at(cell))
    }

    /// The step that finishes a knight's step, if one must pass through `cell` although that is no
    /// nearer. The cell's own direction might lead back to where the knight's step began.
    fn second_leg(&self, stepper: &Stepper, cell: Cell) -> Result<Option<Step>> {
        let (graph, field) = (stepper.graph, self.solved());
        let mut best = None::<(f64, Step)>;
        for first in (0..8).map(Step::of).filter(|_| graph.steps.reach() > 1) {
            let from =
                graph.neighbour(cell, first.reversed()).filter(|&it| field.at(it).is_finite());
            let Some(from) = from else { continue };
            if let Some((knight, _)) = self.onward(stepper, from)?
                && (8..16).contains(&knight.code)
                && let around = self.surroundings(stepper, from)
                && around.first_leg(knight) == first
                && !around.gets_nearer(first)
            {
                let distance =
                    graph.neighbour(from, knight).map_or(f64::INFINITY, |it| field.at(it));
                if distance < field.at(from).min(field.at(cell))
                    && best.is_none_or(|best| distance < best.0)
                {
                    best = Some((
                        distance,
                        Step::by(knight.rows - first.rows, knight.cols - first.cols),
                    ));
                }
            }
        }
        Ok(best.map(|best| best.1))
    }
}
