//! Timing one workload. Outputs are reused, and grids are built outside the timed part.

use wayfield::{Buffer, Distance, Grid};
use wayfield_benches::textbook;
use wayfield_benches::timing::best_of;
use wayfield_benches::workload::Workload;

/// A field in the type that its workload asks for.
pub enum Output {
    Whole(Buffer<u32>),
    Real(Buffer<f64>),
}

impl Output {
    pub fn new(work: &Workload) -> Self {
        let cells = work.shape.cells();
        let mut output = match work.is_whole() {
            true => Self::Whole(Buffer::zeroed(cells).unwrap()),
            false => Self::Real(Buffer::zeroed(cells).unwrap()),
        };
        output.fill();
        output
    }

    /// The least that any search must do.
    pub fn fill(&mut self) {
        match std::hint::black_box(self) {
            Self::Whole(field) => field.fill(u32::UNREACHED),
            Self::Real(field) => field.fill(f64::UNREACHED),
        }
    }

    pub fn by_wayfield(&mut self, work: &Workload, grid: &Grid, threads: usize) {
        let query = grid.field_from(work.sources.iter().copied()).threads(threads);
        match self {
            Self::Whole(field) => drop(query.solve_into(&mut **field).unwrap()),
            Self::Real(field) => drop(query.solve_into(&mut **field).unwrap()),
        }
    }

    pub fn by_textbook(&mut self, work: &Workload) {
        match self {
            Self::Whole(field) => textbook::whole_field(work, field),
            Self::Real(field) => textbook::real_field(work, field),
        }
    }

    pub fn get(&self, at: usize) -> f64 {
        match self {
            Self::Whole(field) if field[at] == u32::UNREACHED => f64::INFINITY,
            Self::Whole(field) => field[at].into(),
            Self::Real(field) => field[at],
        }
    }

    /// Panics unless every cell is within `tolerance`, relative, of `right`.
    pub fn check(&self, work: &Workload, tolerance: f64, right: impl Fn(usize) -> f64) {
        for at in 0..work.shape.cells() {
            let (found, right) = (self.get(at), right(at));
            let is_close = found == right || (found - right).abs() <= tolerance * found.min(right);
            assert!(is_close, "{found} at {}, not {right}", work.shape.cell(at));
        }
    }
}

/// Nanoseconds for each cell, at the best of some runs.
pub fn per_cell(work: &Workload, runs: usize, run: impl FnMut()) -> f64 {
    best_of(runs, run) * 1e9 / work.shape.cells() as f64
}

/// The times of wayfield on one thread and of the textbook search, and the field that they agree on.
pub fn against_textbook(work: &Workload, runs: usize) -> (f64, f64, Output) {
    let (grid, mut ours, mut theirs) = (work.grid(), Output::new(work), Output::new(work));
    let our_time = per_cell(work, runs + 1, || ours.by_wayfield(work, &grid, 1));
    let their_time = per_cell(work, runs, || theirs.by_textbook(work));
    ours.check(work, 1e-12, |at| theirs.get(at));
    (our_time, their_time, ours)
}
