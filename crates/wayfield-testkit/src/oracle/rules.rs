//! The rules of movement, as `docs/rules.md` states them: which cells are open, which steps are
//! allowed, and what each costs. Each rule is one short function, or one line of one.

use wayfield::{Cell, Charge, Corners, Moves, Rules, Walk, Wrap};

use crate::World;

/// A step's change of row and of column.
type Offset = (isize, isize);

/// The offset of each direction code.
#[rustfmt::skip]
const OFFSETS: [Offset; 16] = [
    (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1),
    (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2),
];

/// The relative slack of every threshold.
pub(super) const SLACK: f64 = 1e-9;

pub(super) fn with_slack(threshold: f64) -> f64 {
    if threshold.is_finite() { threshold + threshold.abs() * SLACK } else { threshold }
}

/// The direction code that points back along the step with this code.
pub(super) fn opposite(code: u8) -> u8 {
    let (rows, cols) = OFFSETS[usize::from(code)];
    OFFSETS.iter().position(|&offset| offset == (-rows, -cols)).unwrap() as u8
}

/// An allowed step out of a cell.
pub(super) struct Step {
    pub code: u8,
    pub to: Cell,
    pub cost: f64,
    pub length: f64,
}

/// A world, with the cells that are open in it.
pub(super) struct Movement<'w> {
    world: &'w World,
    rules: &'w Rules,
    open: Vec<bool>,
}

impl<'w> Movement<'w> {
    pub fn new(world: &'w World) -> Self {
        assert_rules_are_known(&world.rules);
        let World { shape, passable, cost, height, rules, storage_seed: _ } = world;
        let is_wall = |at: usize| {
            passable.as_ref().is_some_and(|passable| !passable[at])
                || cost.as_ref().is_some_and(|cost| !cost[at].is_finite())
                || height.as_ref().is_some_and(|height| height[at].is_nan())
        };
        let open = (0..shape.cells()).map(|at| !is_wall(at)).collect();
        let mut movement = Self { world, rules, open };
        if rules.clearance > 0.0 {
            movement.open = movement.cells_clear_of_walls();
        }
        movement
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.open[self.world.shape.index(cell)]
    }

    /// Every allowed step out of `from`.
    pub fn steps(&self, from: Cell) -> impl Iterator<Item = Step> {
        self.moves().filter_map(move |(code, offset)| {
            let to = self.destination(from, offset)?;
            let length = self.length(offset, from.row, to.row);
            let cost = self.effort(length, self.rise(from, to)) * self.charge(from, offset, to);
            cost.is_finite().then_some(Step { code, to, cost, length })
        })
    }

    /// How far the engine's cost of a step may be from ours, as a share of it. The engine has its
    /// own `exp`, and all else is the same arithmetic.
    pub fn step_error(&self) -> f64 {
        if self.rules.walk == Some(Walk::Tobler) { 4e-15 } else { 0.0 }
    }

    /// Whether no step can cost a fraction, however the world's costs were arranged.
    pub fn has_whole_steps(&self) -> bool {
        if self.rules.walk.is_some() || self.rules.moves == Moves::Sixteen {
            return false;
        }
        let costs = self.world.cost.iter().flatten().copied().filter(|cost| cost.is_finite());
        let costs: Vec<f64> = costs.collect();
        let takes_halves =
            self.rules.charge == Charge::Mean && costs.iter().any(|&cost| cost != costs[0]);
        let unit = if takes_halves { 2.0 } else { 1.0 };
        let rows = self.world.shape.rows;
        let is_whole_length = |offset: Offset, row: usize| {
            let next_row = (row + offset.0.unsigned_abs()) % rows;
            self.length(offset, row, next_row) % unit == 0.0
        };
        costs.iter().all(|cost| cost.fract() == 0.0)
            && self.moves().all(|(_, offset)| (0..rows).all(|row| is_whole_length(offset, row)))
    }

    pub fn straight_line(&self, from: Cell, to: Cell) -> f64 {
        let gap = |a: usize, b: usize, len: usize, wraps: bool| {
            (if wraps { a.abs_diff(b).min(len - a.abs_diff(b)) } else { a.abs_diff(b) }) as f64
        };
        let (row_step, col_step) = self.rules.spacing.at(from.row);
        let (wraps_y, wraps_x) = self.wraps();
        let y = gap(from.row, to.row, self.world.shape.rows, wraps_y) * row_step;
        let x = gap(from.col, to.col, self.world.shape.cols, wraps_x) * col_step;
        (y * y + x * x).sqrt()
    }

    fn cells_clear_of_walls(&self) -> Vec<bool> {
        let walls: Vec<Cell> = self.world.cells().filter(|&cell| !self.is_open(cell)).collect();
        let least = self.rules.clearance - self.rules.clearance * SLACK;
        let is_clear = |cell| walls.iter().all(|&wall| self.straight_line(cell, wall) >= least);
        self.world.cells().map(is_clear).collect()
    }

    /// The code and the offset of each move.
    fn moves(&self) -> impl Iterator<Item = (u8, Offset)> {
        (0..).zip(OFFSETS).filter(|&(_, (rows, cols))| match self.rules.moves {
            Moves::Four => rows.abs() + cols.abs() == 1,
            Moves::Eight => rows.abs().max(cols.abs()) == 1,
            Moves::Sixteen => true,
            other => unimplemented!("moves {other}"),
        })
    }

    /// Where a step leads, if it is allowed.
    fn destination(&self, from: Cell, offset: Offset) -> Option<Cell> {
        self.moved(from, offset).filter(|&to| {
            self.is_open(from)
                && self.is_open(to)
                && self.heights_allow(from, offset, to)
                && self.corners_allow(from, offset)
                && self.crossed_cells_allow(from, offset)
        })
    }

    fn heights_allow(&self, from: Cell, offset: Offset, to: Cell) -> bool {
        let within = |value: f64, most: Option<f64>| most.is_none_or(|it| value <= with_slack(it));
        let slope = self.rules.max_slope.filter(|&degrees| degrees < 90.0);
        let steepest =
            slope.map(|degrees| self.length(offset, from.row, to.row) * degrees.to_radians().tan());
        let rise = self.rise(from, to);
        within(rise, self.rules.max_climb)
            && within(-rise, self.rules.max_drop)
            && within(rise.abs(), steepest)
    }

    /// Whether enough of the two cells beside a diagonal step are open.
    fn corners_allow(&self, from: Cell, (rows, cols): Offset) -> bool {
        if (rows * cols).abs() != 1 {
            return true;
        }
        let beside = [(rows, 0), (0, cols)].into_iter().filter_map(|side| self.moved(from, side));
        let open = beside.filter(|&cell| self.is_open(cell)).count();
        match self.rules.corners {
            Corners::Avoid => open == 2,
            Corners::Cut => open >= 1,
            Corners::Squeeze => true,
            other => unimplemented!("corners {other}"),
        }
    }

    /// Whether both cells that a knight's step crosses are open, and two steps lead through one.
    fn crossed_cells_allow(&self, from: Cell, offset: Offset) -> bool {
        let Some(crossings) = crossings(offset) else { return true };
        let is_open = |part| self.moved(from, part).is_some_and(|cell| self.is_open(cell));
        let leads_through = |first: Offset| {
            let second = (offset.0 - first.0, offset.1 - first.1);
            self.destination(from, first).and_then(|cell| self.destination(cell, second)).is_some()
        };
        crossings.into_iter().all(is_open) && crossings.into_iter().any(leads_through)
    }

    /// What the charge is multiplied by: the step's length, or its seconds on foot.
    fn effort(&self, length: f64, rise: f64) -> f64 {
        let slope = if rise == 0.0 { 0.0 } else { rise / length };
        match self.rules.walk {
            None => length,
            Some(Walk::Tobler) => 0.6 * length * (3.5 * (slope + 0.05).abs()).exp(),
            Some(Walk::Langmuir) if rise >= 0.0 => 0.72 * length + 6.0 * rise,
            Some(Walk::Langmuir) if slope >= -0.2125 => 0.72 * length + 1.9998 * rise,
            Some(Walk::Langmuir) => 0.72 * length - 1.9998 * rise,
            Some(other) => unimplemented!("walk {other}"),
        }
    }

    fn charge(&self, from: Cell, offset: Offset, to: Cell) -> f64 {
        let cost = |cell| self.value(&self.world.cost, cell).unwrap_or(1.0);
        let crossed = crossings(offset)
            .map(|parts| parts.map(|part| cost(self.moved(from, part).expect("it is allowed"))));
        match (self.rules.charge, crossed) {
            (Charge::Enter, None) => cost(to),
            (Charge::Enter, Some([a, b])) => (cost(to) + (a + b)) / 3.0,
            (Charge::Mean, None) => (cost(from) + cost(to)) / 2.0,
            (Charge::Mean, Some([a, b])) => ((cost(from) + cost(to)) + (a + b)) / 4.0,
            (other, _) => unimplemented!("charge {other}"),
        }
    }

    fn length(&self, (rows, cols): Offset, from_row: usize, to_row: usize) -> f64 {
        let spacing = &self.rules.spacing;
        let hypot =
            |y: f64, x: f64| if y == 0.0 || x == 0.0 { y + x } else { (y * y + x * x).sqrt() };
        let (rows, cols) = (rows.abs() as f64, cols.abs() as f64);
        match (spacing.uniform(), self.rules.diagonal) {
            (Some((side, _)), Some(diagonal)) if rows == 1.0 && cols == 1.0 => side * diagonal,
            (Some((y, x)), _) if y == x => x * hypot(rows, cols),
            _ => {
                let (here, there) = (spacing.at(from_row), spacing.at(to_row));
                hypot(rows * ((here.0 + there.0) / 2.0), cols * ((here.1 + there.1) / 2.0))
            }
        }
    }

    fn rise(&self, from: Cell, to: Cell) -> f64 {
        let height = |cell| self.value(&self.world.height, cell).unwrap_or(0.0);
        height(to) - height(from)
    }

    fn value(&self, layer: &Option<Vec<f64>>, cell: Cell) -> Option<f64> {
        layer.as_ref().map(|values| values[self.world.shape.index(cell)])
    }

    /// The cell at `offset` from `cell`, unless that is off the grid.
    fn moved(&self, cell: Cell, (rows, cols): Offset) -> Option<Cell> {
        let along = |position: isize, len: usize, wraps: bool| {
            let len = len as isize;
            (wraps || (0..len).contains(&position)).then(|| position.rem_euclid(len) as usize)
        };
        let (shape, (wraps_y, wraps_x)) = (self.world.shape, self.wraps());
        let row = along(cell.row as isize + rows, shape.rows, wraps_y)?;
        Some(Cell { row, col: along(cell.col as isize + cols, shape.cols, wraps_x)? })
    }

    /// Whether rows wrap, and whether columns do.
    fn wraps(&self) -> (bool, bool) {
        let wrap = self.rules.wrap;
        (wrap == Wrap::Y || wrap == Wrap::Xy, wrap == Wrap::X || wrap == Wrap::Xy)
    }
}

/// The offsets of the two cells that a step crosses, if it is a knight's.
fn crossings((rows, cols): Offset) -> Option<[Offset; 2]> {
    match (rows.abs(), cols.abs()) {
        (2, 1) => Some([(rows / 2, 0), (rows / 2, cols)]),
        (1, 2) => Some([(0, cols / 2), (rows, cols / 2)]),
        _ => None,
    }
}

/// Panics if a rule is set that this file does not read, so that no test passes by ignoring it.
fn assert_rules_are_known(rules: &Rules) {
    let mut known = Rules::new();
    macro_rules! copy {
        ($($rule:ident),*) => { $(known.$rule.clone_from(&rules.$rule);)* };
    }
    copy!(moves, corners, spacing, diagonal, wrap, charge);
    copy!(max_climb, max_drop, max_slope, walk, clearance);
    assert_eq!(&known, rules, "the oracle does not know one of these rules");
}
