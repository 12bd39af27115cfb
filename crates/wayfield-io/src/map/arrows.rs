//! One-way cells of a text map: no step enters or leaves an arrow against it.

use wayfield::{Cell, Compass, Layer, PerCell, Rules, STEPS};

use crate::error::Result;
use crate::memory;
use crate::read::{TextGrid, cells};

/// Forbids, among the factors on `steps`, each step that runs against an arrow in `text`.
pub(super) fn forbid_steps(
    text: &TextGrid,
    rules: &Rules,
    steps: &mut Vec<(Compass, PerCell<'static>)>,
) -> Result<()> {
    let shape = text.shape();
    for name in rules.step_names() {
        let (down, right) = STEPS[name as usize];
        let opposes = |cell| match text.character(cell) {
            '>' => right < 0,
            '<' => right > 0,
            'v' => down < 0,
            '^' => down > 0,
            _ => false,
        };
        // A step over an edge that does not wrap is never taken, so all may be counted round.
        let next = |cell: Cell| {
            let (rows, cols) =
                rules.hex.and_then(|hex| hex.offset(cell, name)).unwrap_or((down, right));
            let round =
                |at: usize, by: isize, len: usize| (at as isize + by).rem_euclid(len as isize);
            Cell::new(
                round(cell.row, rows, shape.rows) as usize,
                round(cell.col, cols, shape.cols) as usize,
            )
        };
        let is_allowed = |cell| !opposes(cell) && !opposes(next(cell));
        match steps.iter_mut().find(|step| step.0 == name) {
            Some((_, given)) => {
                let factor = |cell| match &*given {
                    _ if !is_allowed(cell) => f64::NAN,
                    PerCell::Uniform(factor) => *factor,
                    PerCell::Layer(factors) => factors.value(cell),
                };
                let factors = memory::collect(cells(shape).map(factor))?;
                *given = Layer::new(shape.rows, shape.cols, factors).into();
            }
            None => {
                let allowed = memory::collect(cells(shape).map(is_allowed))?;
                steps.push((name, Layer::new(shape.rows, shape.cols, allowed).into()));
            }
        }
    }
    Ok(())
}
