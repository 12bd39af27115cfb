//! The rules of movement, as `docs/rules.md` states them: which steps are allowed, and what each
//! costs. Each rule is one short function, or one line of one.

use wayfield::{Cell, Charge, Compass, Corners, Knight, Moves, Rules, Walk};

use super::cells::SLACK;
use super::hex::HexLine;
use super::times;
use crate::World;

/// A step's change of row and of column.
type Offset = (isize, isize);

/// The offset of each direction code.
#[rustfmt::skip]
const OFFSETS: [Offset; 16] = [
    (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1),
    (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2),
];

/// The direction code of every link.
pub(super) const BY_LINK: u8 = 253;

/// The name of each direction code on square cells.
const NAMES: &str = "E SE S SW W NW N NE ESE SSE SSW WSW WNW NNW NNE ENE";

pub(super) fn with_slack(threshold: f64) -> f64 {
    if threshold.is_finite() { threshold + threshold.abs() * SLACK } else { threshold }
}

/// The direction code that points back along the step with this code.
pub(super) fn opposite(code: u8) -> u8 {
    let Some(&(rows, cols)) = OFFSETS.get(usize::from(code)) else { return BY_LINK };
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
    pub open: Vec<bool>,
    costs: Vec<f64>,
    /// A query's stops.
    pub never_left: Vec<Cell>,
    pub never_entered: Vec<Cell>,
    /// Whether steps are worked out and added up in 32-bit floats.
    pub is_single: bool,
}

impl<'w> Movement<'w> {
    pub fn new(world: &'w World) -> Self {
        assert_rules_are_known(&world.rules);
        let (open, costs) = (world.open_cells(), world.cell_costs());
        let (never_left, never_entered) = (vec![], vec![]);
        Self {
            world,
            rules: &world.rules,
            open,
            costs,
            never_left,
            never_entered,
            is_single: false,
        }
    }

    /// The nearest number in the arithmetic of the search.
    pub fn round(&self, value: f64) -> f64 {
        if self.is_single { f64::from(value as f32) } else { value }
    }

    /// The distance after a step.
    pub fn sum(&self, distance: f64, cost: f64) -> f64 {
        if self.is_single { f64::from(distance as f32 + cost as f32) } else { distance + cost }
    }

    /// Whether travel may leave one cell, and enter another.
    fn may_join(&self, from: Cell, to: Cell) -> bool {
        self.is_open(from)
            && self.is_open(to)
            && !self.never_left.contains(&from)
            && !self.never_entered.contains(&to)
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.open[self.world.shape.index(cell)]
    }

    /// Every allowed step out of `from`, and then every link that can be used.
    pub fn steps(&self, from: Cell) -> impl Iterator<Item = Step> {
        let links = self.world.links.iter().filter(move |link| {
            link.from == from && link.to != from && self.may_join(from, link.to)
        });
        let links = links.map(|it| Step { code: BY_LINK, to: it.to, cost: it.cost, length: 0.0 });
        self.plain_steps(from).chain(links)
    }

    /// The direction that the step `code` out of `from` is drawn in. A link has none.
    pub fn heading(&self, from: Cell, code: u8) -> Option<u8> {
        let offset = *OFFSETS.get(usize::from(code))?;
        Some(self.hex_line(from, offset).map_or(code, |line| line.name() as u8))
    }

    fn plain_steps(&self, from: Cell) -> impl Iterator<Item = Step> {
        self.moves().filter_map(move |(code, offset)| {
            let to = self.destination(from, offset)?;
            let length = self.length(offset, from.row, to.row);
            let cost = self
                .single_cost(from, offset, to)
                .unwrap_or_else(|| self.cost(from, offset, to) * self.factor(from, offset));
            cost.is_finite().then_some(Step { code, to, cost, length })
        })
    }

    /// How far the engine's cost of a step may be from ours, as a share of it. The engine has its
    /// own `exp`, its own root for bicycles, and its own sums for distances to walls where cells are not square. All else is
    /// the same arithmetic.
    pub fn step_error(&self) -> f64 {
        let (row_step, col_step) = self.rules.spacing.at(0);
        let has_exp = self.rules.walk == Some(Walk::Tobler) || self.world.has_modes();
        let has_sums = self.rules.inflate.is_some() && row_step != col_step;
        let has_root = self.world.by_bicycle.is_some();
        4e-15 * f64::from(u8::from(has_exp) + u8::from(has_root) + u8::from(has_sums))
    }

    /// Whether no step can cost a fraction, however the world's costs were arranged.
    pub fn has_whole_steps(&self) -> bool {
        let Rules { walk, walk_table, speed, moves, .. } = self.rules;
        let is_timed = walk.is_some() || walk_table.is_some() || speed.is_some();
        let mut factors = self.world.steps.iter().flat_map(|step| &step.1);
        if is_timed
            || self.world.links.iter().any(|link| link.cost.fract() > 0.0)
            || self.world.has_modes()
            || *moves == Moves::Sixteen
            || factors.any(|factor| factor.fract() > 0.0)
        {
            return false;
        }
        let costs: Vec<f64> = self.costs.iter().copied().filter(|cost| cost.is_finite()).collect();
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

    /// The code and the offset of each move.
    fn moves(&self) -> impl Iterator<Item = (u8, Offset)> {
        (0..).zip(OFFSETS).filter(|&(_, (rows, cols))| match self.rules.moves {
            _ if self.rules.hex.is_some() => rows.abs().max(cols.abs()) == 1,
            Moves::Four => rows.abs() + cols.abs() == 1,
            Moves::Eight => rows.abs().max(cols.abs()) == 1,
            Moves::Sixteen => true,
            other => unimplemented!("moves {other}"),
        })
    }

    /// Where a step leads, if it is allowed.
    fn destination(&self, from: Cell, offset: Offset) -> Option<Cell> {
        self.moved(from, offset).filter(|&to| {
            self.may_join(from, to)
                && match self.hex_line(from, offset) {
                    Some(line) => line.squared_length == 1.0,
                    None => self.corners_allow(from, offset),
                }
                && self.heights_allow(from, offset, to)
                && self.crossed_cells_allow(from, offset)
                && self.factor(from, offset).is_finite()
                && self.times_allow(from, offset, to)
        })
    }

    fn hex_line(&self, from: Cell, offset: Offset) -> Option<HexLine> {
        self.rules.hex.map(|hex| HexLine::new(hex, from, offset))
    }

    /// Whether a table of speeds or a current allows the step.
    fn times_allow(&self, from: Cell, offset: Offset, to: Cell) -> bool {
        (self.rules.walk_table.is_none() && self.world.current.is_none())
            || self.cost(from, offset, to).is_finite()
    }

    fn factor(&self, from: Cell, offset: Offset) -> f64 {
        if self.world.steps.is_empty() {
            return 1.0;
        }
        let name: Compass =
            self.hex_line(from, offset).map(|line| line.name()).unwrap_or_else(|| {
                let mut names = NAMES.split(' ').zip(OFFSETS);
                names.find(|name| name.1 == offset).unwrap().0.parse().unwrap()
            });
        let factors = self.world.steps.iter().find(|step| step.0 == name);
        factors.map_or(1.0, |step| step.1[self.world.shape.index(from)])
    }

    /// The length and the rise of the step, or of each half if it is taken in halves.
    fn stretches(&self, from: Cell, offset: Offset, to: Cell) -> Vec<(f64, f64)> {
        let length = self.length(offset, from.row, to.row);
        let Some(parts) = crossings(offset).filter(|_| self.rules.knight == Knight::Halves) else {
            return vec![(length, self.rise(from, to))];
        };
        let [a, b] =
            parts.map(|part| self.height(self.moved(from, part).expect("it lies between")));
        let middle = (a + b) / 2.0;
        vec![(length / 2.0, middle - self.height(from)), (length / 2.0, self.height(to) - middle)]
    }

    fn heights_allow(&self, from: Cell, offset: Offset, to: Cell) -> bool {
        let within = |value: f64, most: Option<f64>| most.is_none_or(|it| value <= with_slack(it));
        let slope = self.rules.max_slope.filter(|&degrees| degrees < 90.0);
        let is_gentle = |degrees: f64| {
            self.stretches(from, offset, to)
                .into_iter()
                .all(|(length, rise)| rise.abs() <= with_slack(length * degrees.to_radians().tan()))
        };
        let rise = self.rise(from, to);
        within(rise, self.rules.max_climb)
            && within(-rise, self.rules.max_drop)
            && slope.is_none_or(is_gentle)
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

    /// The cost of a step that is worked out in 32-bit floats, and not just rounded to them.
    fn single_cost(&self, from: Cell, offset: Offset, to: Cell) -> Option<f64> {
        let World { current, steps, shape, .. } = self.world;
        let Rules { walk, walk_table, spacing, speed, charge, .. } = self.rules;
        let has_one_pace =
            walk.is_none() && walk_table.is_none() && !self.world.has_modes() && current.is_none();
        let is_plain = has_one_pace
            && steps.is_empty()
            && spacing.uniform().is_some()
            && crossings(offset).is_none();
        let time = (self.length(offset, from.row, to.row) / speed.unwrap_or(1.0)) as f32;
        let [from, to] = [from, to].map(|cell| self.costs[shape.index(cell)] as f32);
        let charge = if *charge == Charge::Mean { (from + to) / 2.0 } else { to };
        (self.is_single && is_plain).then(|| f64::from(charge * time))
    }

    /// The cost of a step before its factor.
    fn cost(&self, from: Cell, offset: Offset, to: Cell) -> f64 {
        let (world, length) = (self.world, self.length(offset, from.row, to.row));
        let charge = self.charge(from, offset, to, |at| self.costs[at]);
        let on_slopes = |charge: f64, seconds: &dyn Fn(f64, f64) -> f64| -> f64 {
            let stretches = self.stretches(from, offset, to).into_iter();
            stretches.map(|(length, rise)| seconds(length, rise) * charge).sum()
        };
        if let Some(walk) = self.rules.walk {
            on_slopes(charge, &|length, rise| times::walking(walk, length, rise))
        } else if let Some(table) = &self.rules.walk_table {
            on_slopes(charge, &|length, rise| times::by_table(table, length, rise))
        } else if world.has_modes() {
            on_slopes(1.0, &|length, rise| {
                let seconds = |at| times::by_mode(world, (at, self.costs[at]), length, rise);
                self.charge(from, offset, to, seconds)
            })
        } else if let (Some(speed), Some(parts)) = (self.rules.speed, &world.current) {
            let [a, b] = [from, to].map(|cell| world.shape.index(cell));
            let current = parts.each_ref().map(|part| (part[a] + part[b]) / 2.0);
            times::afloat(speed, length, self.course(from, offset, to), current) * charge
        } else {
            length / self.rules.speed.unwrap_or(1.0) * charge
        }
    }

    /// The step's unit vector on the map, toward the east and the north.
    fn course(&self, from: Cell, (rows, cols): Offset, to: Cell) -> [f64; 2] {
        if let Some(line) = self.hex_line(from, (rows, cols)) {
            return [line.east, line.north];
        }
        let (here, there) = (self.rules.spacing.at(from.row), self.rules.spacing.at(to.row));
        let east = cols as f64 * ((here.1 + there.1) / 2.0);
        let north = -rows as f64 * ((here.0 + there.0) / 2.0);
        match (north * north + east * east).sqrt() {
            _ if rows == 0 || cols == 0 => [cols as f64, -rows as f64],
            length => [east / length, north / length],
        }
    }

    /// The step's charge, if `cost` gave the cost of each cell by its index.
    fn charge(&self, from: Cell, offset: Offset, to: Cell, cost: impl Fn(usize) -> f64) -> f64 {
        let cost = |cell| cost(self.world.shape.index(cell));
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
            (Some((side, _)), _) if self.rules.hex.is_some() => side,
            (Some((side, _)), Some(diagonal)) if rows == 1.0 && cols == 1.0 => side * diagonal,
            (Some((y, x)), _) if y == x => x * hypot(rows, cols),
            _ => {
                let (here, there) = (spacing.at(from_row), spacing.at(to_row));
                hypot(rows * ((here.0 + there.0) / 2.0), cols * ((here.1 + there.1) / 2.0))
            }
        }
    }

    fn rise(&self, from: Cell, to: Cell) -> f64 {
        self.height(to) - self.height(from)
    }

    fn height(&self, cell: Cell) -> f64 {
        self.world.height.as_ref().map_or(0.0, |heights| heights[self.world.shape.index(cell)])
    }

    fn moved(&self, cell: Cell, offset: Offset) -> Option<Cell> {
        self.world.moved(cell, offset)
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
    copy!(knight, walk_table, speed, hex, inflate, footprint);
    assert_eq!(&known, rules, "the oracle does not know one of these rules");
}
