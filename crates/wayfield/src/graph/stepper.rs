//! The cost of one step at a time, for the searches that go cell by cell.

use super::cell_set::CellSet;
use super::cycling;
use super::formula;
use super::formula::{cell_cost, or_forbidden};
use super::grid_graph::Graph;
use super::layer::{Layer, Reader, with_type};
use super::links::Links;
use super::optional_layers::OptionalLayers;
use super::overlay::Overlay;
use super::pace::{Pace, Stretch, mean_current};
use super::rules::Corners;
use super::step::{Orientation, Step};
use crate::base::{Cell, Result};
use crate::kernel::Precision;

/// What the layers say of one cell.
#[derive(Clone, Copy)]
pub(super) struct CellValues {
    cell: Cell,
    /// Infinite where the cell is blocked.
    pub cost: f64,
    pub height: f64,
}

impl CellValues {
    #[inline(always)]
    fn is_open(&self) -> bool {
        self.cost < f64::INFINITY
    }
}

/// Works out the costs of single steps. They equal those in the tiles' planes bit for bit.
#[derive(Clone)]
pub(crate) struct Stepper<'g> {
    pub graph: &'g Graph<'g>,
    /// In single precision, the costs of [plain](Graph::is_plain) steps are those of `f32`.
    pub precision: Precision,
    pub(super) walls: Option<Reader<'g>>,
    pub(super) cost: Option<Reader<'g>>,
    pub(super) height: Option<Reader<'g>>,
    pub(super) optional_layers: Option<Box<OptionalLayers<'g>>>,
    /// The cells that the query's overlay blocks.
    pub(super) avoided: Option<&'g CellSet>,
    /// The query's overlay, if it has stops.
    pub(super) stops: Option<&'g Overlay>,
}

impl<'g> Stepper<'g> {
    #[inline]
    pub fn new(graph: &'g Graph<'g>) -> Self {
        let (layers, derived) = (&graph.layers, &graph.derived);
        let walls = layers.passable.as_ref().filter(|_| graph.properties.has_walls);
        Self {
            graph,
            precision: Precision::Double,
            walls: derived.open.as_ref().or(derived.passable.as_ref()).or(walls).map(Layer::reader),
            cost: derived.cost.as_ref().or(layers.cost.as_ref()).map(Layer::reader),
            height: layers.height.as_ref().map(Layer::reader),
            optional_layers: OptionalLayers::of(layers),
            avoided: layers.overlay.as_deref().and_then(Overlay::blocked),
            stops: layers.overlay.as_deref().filter(|overlay| overlay.has_stops()),
        }
    }

    /// The same, for a search in this `precision`.
    #[inline]
    pub fn in_precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// The same grid with only its walls blocked: without clearance, footprint, and unknown or
    /// avoided cells.
    pub fn without_clearance(&self) -> Self {
        let passable = self.graph.derived.passable.as_ref().or(self.graph.layers.passable.as_ref());
        Self { walls: passable.map(Layer::reader), avoided: None, ..self.clone() }
    }

    #[inline(always)]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.values(cell).is_open()
    }

    /// Sets `open[i]` to 1 or 0, as the cell at index `first + i` is open or blocked.
    pub fn mark_open(&self, first: usize, open: &mut [u8]) {
        open.fill(1);
        if let Some(walls) = self.walls {
            with_type!(walls.view, typed => {
                for (open, &sample) in open.iter_mut().zip(&typed.values[first..]) {
                    *open = typed.is_true(sample).into();
                }
            });
        }
        if let Some(avoided) = self.avoided {
            avoided.within(first..first + open.len()).iter().for_each(|at| open[at - first] = 0);
        }
        let properties = &self.graph.properties;
        let cost = self.cost.filter(|_| properties.costs.has_blocked);
        for layer in
            [cost, self.height.filter(|_| properties.has_height_gaps)].into_iter().flatten()
        {
            with_type!(layer.view, typed => {
                for (open, &sample) in open.iter_mut().zip(&typed.values[first..]) {
                    *open &= u8::from(layer.scale.apply(typed.raw(sample)).is_finite());
                }
            });
        }
    }

    /// Whether `cell` has a cost above the least, and one that does not block it.
    pub fn is_dear(&self, cell: Cell) -> bool {
        let mut dear = [0];
        self.mark_dear(self.graph.shape.index(cell), &mut dear);
        dear == [1]
    }

    /// Sets `dear[i]` to 1 or 0, as the cell at index `first + i` [is dear](Self::is_dear) or not.
    pub fn mark_dear(&self, first: usize, dear: &mut [u8]) {
        let Some(layer) = self.cost else { return dear.fill(0) };
        let least = self.graph.properties.costs.least;
        with_type!(layer.view, typed => {
            for (dear, &sample) in dear.iter_mut().zip(&typed.values[first..]) {
                let cost = layer.scale.apply(typed.raw(sample));
                *dear = u8::from((cost > least) & (cost < f64::INFINITY));
            }
        });
    }

    /// The cost of travelling by `step` out of `from`, which is infinite if that is forbidden.
    pub fn cost(&self, from: Cell, step: Step) -> f64 {
        let Some(to) = self.graph.neighbour(from, step) else { return f64::INFINITY };
        self.between(&self.values(from), step, &self.values(to))
    }

    /// The cost of a search's `step` from the open `cell` to its neighbour `next`.
    #[inline(always)]
    pub fn search_cost(&self, cell: Cell, step: Step, next: Cell, orientation: Orientation) -> f64 {
        let (here, there) = (self.values(cell), self.values(next));
        let (from, step, to) = match orientation {
            _ if !there.is_open() => return f64::INFINITY,
            Orientation::Forward => (here, step, there),
            Orientation::Backward => (there, step.reversed(), here),
        };
        self.between(&from, step, &to)
    }

    /// The cost of a search's step into `cell` from the neighbour that `back` leads to.
    pub fn cost_into(&self, cell: Cell, back: Step, orientation: Orientation) -> f64 {
        match (orientation, self.graph.neighbour(cell, back)) {
            (Orientation::Forward, Some(from)) => self.cost(from, back.reversed()),
            _ => self.cost(cell, back),
        }
    }

    /// Whether `step` touches the corner of a wall although the rules say to avoid corners. Only
    /// any-angle moves allow that.
    pub fn touches_corner(&self, from: Cell, step: Step) -> bool {
        let is_blocked =
            |rows, cols| self.graph.offset(from, rows, cols).is_some_and(|it| !self.is_open(it));
        step.is_diagonal()
            && self.graph.rules.corners == Corners::Avoid
            && (is_blocked(step.rows.into(), 0) || is_blocked(0, step.cols.into()))
    }

    /// The same, as if its two cells were open. A blocked one costs 1, and one with no height is
    /// level with the other.
    pub fn cost_with_open_ends(&self, from: Cell, step: Step) -> f64 {
        let Some(to) = self.graph.neighbour(from, step) else { return f64::INFINITY };
        let ends = [from, to].map(|cell| self.values(cell));
        let level = ends.iter().map(|end| end.height).find(|it| !it.is_nan()).unwrap_or(0.0);
        let [from, to] = ends.map(|end| CellValues {
            cost: if end.is_open() { end.cost } else { 1.0 },
            height: if end.height.is_nan() { level } else { end.height },
            ..end
        });
        self.between(&from, step, &to)
    }

    /// Whether walls, corners and the limits on heights allow a straight or diagonal step.
    pub fn permits(&self, from: Cell, step: Step) -> bool {
        let Some(to) = self.graph.neighbour(from, step) else { return false };
        let (from, to) = (self.values(from), self.values(to));
        from.is_open() && to.is_open() && self.allows(&from, step, &to)
    }

    /// Calls `visit(state, step, neighbour, cost)` for each neighbour that a search may go on to
    /// from `cell`, by rising code. A search *to* its sources pays for travel from the neighbour.
    /// Neighbours that are not `wanted` are passed over before their cost is worked out.
    #[inline(always)]
    pub fn expand<S: ?Sized>(
        &self,
        cell: Cell,
        orientation: Orientation,
        state: &mut S,
        wanted: impl Fn(&S, Cell) -> bool,
        mut visit: impl FnMut(&mut S, Step, Cell, f64),
    ) {
        let here = self.values(cell);
        for &step in &self.graph.fitting_steps {
            let Some(next) = self.graph.neighbour(cell, step) else { continue };
            if !wanted(state, next) {
                continue;
            }
            let there = self.values(next);
            if !there.is_open() {
                continue;
            }
            let (from, placed, to) = match orientation {
                Orientation::Forward => (here, step, there),
                Orientation::Backward => (there, step.reversed(), here),
            };
            let cost = self.between(&from, placed, &to);
            if cost < f64::INFINITY {
                visit(state, step, next, cost);
            }
        }
    }

    /// Does what [`Self::expand`] does, and then the same for each link, as [`Step::LINK`].
    #[inline(always)]
    pub fn expand_with_links<S: ?Sized>(
        &self,
        cell: Cell,
        orientation: Orientation,
        state: &mut S,
        wanted: impl Fn(&S, Cell) -> bool,
        mut visit: impl FnMut(&mut S, Step, Cell, f64),
    ) {
        self.expand(cell, orientation, state, &wanted, &mut visit);
        for link in self.graph.links.at(cell, orientation) {
            if wanted(state, link.to) {
                visit(state, Step::LINK, link.to, link.cost);
            }
        }
    }

    /// Calls `visit(step, neighbour, cost)` for every step and link that a search may go on by.
    pub fn for_each_move(
        &self,
        cell: Cell,
        way: Orientation,
        visit: &mut dyn FnMut(Step, Cell, f64),
    ) {
        self.expand_with_links(
            cell,
            way,
            visit,
            |_, _| true,
            |visit, step, next, cost| visit(step, next, cost),
        );
    }

    pub(super) fn usable_links(&self) -> Result<Links> {
        Links::new(&self.graph.layers.links, self.graph.shape, |cell| self.is_open(cell))
    }

    // Each inlined copy holds a branch for every type of sample, which WebAssembly cannot afford.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(super) fn values(&self, cell: Cell) -> CellValues {
        let index = self.graph.shape.index(cell);
        let mut values = CellValues { cell, cost: 1.0, height: 0.0 };
        if let Some(cost) = &self.cost {
            values.cost = cell_cost(cost.value(index));
        }
        if let Some(height) = &self.height {
            values.height = height.value(index);
            values.cost = if values.height.is_nan() { f64::INFINITY } else { values.cost };
        }
        if let Some(walls) = &self.walls {
            values.cost = if walls.is_true(index) { values.cost } else { f64::INFINITY };
        }
        if self.avoided.is_some_and(|cells| cells.contains(index)) {
            values.cost = f64::INFINITY;
        }
        values
    }

    /// The values of the cell at an offset from `from`. It is a cell that a step crosses, so it
    /// lies on the grid.
    fn values_beside(&self, from: &CellValues, rows: i8, cols: i8) -> CellValues {
        self.values(self.graph.offset(from.cell, rows.into(), cols.into()).unwrap_or(from.cell))
    }

    /// The cost of travelling by `step` from one cell to another, or infinity. As with the others
    /// that are marked so, its many copies would not fit the WebAssembly module.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn between(&self, from: &CellValues, step: Step, to: &CellValues) -> f64 {
        if !self.allows(from, step, to) {
            return f64::INFINITY;
        }
        match &self.graph.step_times {
            Some(times) if !step.is_knight() && self.optional_layers.is_none() => {
                let time = times[usize::from(step.code % 16)];
                let charge = self.graph.properties.charge;
                match self.precision {
                    Precision::Double => formula::charged(charge, from.cost, to.cost, time),
                    Precision::Single => {
                        formula::charged(charge, from.cost as f32, to.cost as f32, time).into()
                    }
                }
            }
            _ => self.under_any_rules(from, step, to),
        }
    }

    /// The cost of a step that is allowed. It is kept out of line, so that the loops over the
    /// common steps stay small.
    #[inline(never)]
    fn under_any_rules(&self, from: &CellValues, step: Step, to: &CellValues) -> f64 {
        let cost = match step.is_knight() {
            true => self.knight(from, step, to),
            false => self.priced(from, step, to, None),
        };
        if self.optional_layers.is_some() {
            or_forbidden(cost * self.factor(from, step))
        } else {
            cost
        }
    }

    /// The factor on `step` out of a cell that has that step.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn factor(&self, from: &CellValues, step: Step) -> f64 {
        let (graph, index) = (self.graph, self.graph.shape.index(from.cell));
        let name = graph.name_of(step, graph.line_of(from.cell));
        self.optional_layers
            .as_ref()
            .zip(name)
            .map_or(1.0, |(optional_layers, name)| optional_layers.factor(name, index))
    }

    /// The cost of a step before its factor. A knight's step comes with the cells that it crosses.
    #[inline(always)]
    fn priced(
        &self,
        from: &CellValues,
        step: Step,
        to: &CellValues,
        crossed: Option<&[CellValues; 2]>,
    ) -> f64 {
        let (graph, charge) = (self.graph, self.graph.properties.charge);

        let charged_by = |cost: [f64; 4], time| match crossed {
            Some(_) => formula::charged_knight(charge, cost[0], cost[1], cost[2] + cost[3], time),
            None => formula::charged(charge, cost[0], cost[1], time),
        };
        let cells = crossed.map_or([from, to, from, to], |[a, b]| [from, to, a, b]);
        let charged = |time| charged_by(cells.map(|it| it.cost), time);
        if let Some(times) = &graph.step_times {
            return charged(times[usize::from(step.code % 16)]);
        }
        let whole = self.stretch(from, step, to);
        let timed = |charge| match crossed
            .filter(|_| graph.is_halved(step) && graph.pace.is_by_slope())
        {
            Some([a, b]) => {
                let (length, middle) = (0.5 * whole.length, formula::middle(a.height, b.height));
                let half = |rise| graph.pace.cost(charge, Stretch { length, rise, ..whole });
                half(middle - from.height) + half(to.height - middle)
            }
            None => graph.pace.cost(charge, whole),
        };
        if !matches!(graph.pace, Pace::OnFoot(_)) {
            return timed(charged(1.0));
        }
        let part = |on_foot: bool| {
            charged_by(
                cells.map(|it| if self.is_on_foot(it.cell) == on_foot { it.cost } else { 0.0 }),
                1.0,
            )
        };
        let total = timed(part(true)) + or_forbidden(part(false) * whole.length);
        match graph.layers.by_bicycle {
            Some(_) => self.with_cycling(total, (step, whole.length), cells),
            None => total,
        }
    }

    /// The `total` of a step, with what its slope changes at those of its `cells` that are crossed by
    /// bicycle. They are its two ends, and any two that it crosses.
    #[inline(never)]
    fn with_cycling(
        &self,
        mut total: f64,
        (step, length): (Step, f64),
        cells: [&CellValues; 4],
    ) -> f64 {
        let [from, to, ahead, aside] = cells.map(|it| it.height);
        let (heights, length) = match self.graph.is_halved(step) {
            true => (&[from, formula::middle(ahead, aside), to][..], 0.5 * length),
            false => (&[from, to][..], length),
        };
        let shares = cycling::shares(self.graph.properties.charge, step.is_knight());
        for ends in heights.windows(2) {
            for (share, values) in shares.into_iter().zip(cells) {
                if share > 0.0 && self.is_by_bicycle(values.cell) {
                    total =
                        cycling::with_slope(total, (share, values.cost), length, ends[1] - ends[0]);
                }
            }
        }
        total
    }

    pub(super) fn is_by_bicycle(&self, cell: Cell) -> bool {
        let index = self.graph.shape.index(cell);
        self.optional_layers.as_ref().is_some_and(|it| it.is_by_bicycle(index))
    }

    pub(super) fn is_on_foot(&self, cell: Cell) -> bool {
        self.optional_layers.as_ref().is_some_and(|it| it.is_on_foot(self.graph.shape.index(cell)))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn stretch(&self, from: &CellValues, step: Step, to: &CellValues) -> Stretch {
        let (graph, rise) = (self.graph, to.height - from.height);
        let mut stretch =
            Stretch { length: graph.step_length(step, from.cell.row), rise, ..Stretch::default() };
        if let Some(layers) = self.optional_layers.as_ref().filter(|it| it.current.is_some()) {
            let [here, there] = [from, to].map(|it| layers.current(graph.shape.index(it.cell)));
            (stretch.course, stretch.current) =
                (graph.course(step, graph.line_of(from.cell)), mean_current(here, there));
        }
        stretch
    }

    /// The cost of a knight's step before its factor, or infinity.
    fn knight(&self, from: &CellValues, step: Step, to: &CellValues) -> f64 {
        let (graph, (straight, diagonal)) = (self.graph, step.legs());
        let ahead = self.values_beside(from, straight.rows, straight.cols);
        let aside = self.values_beside(from, diagonal.rows, diagonal.cols);
        let leads_through = |first, cell, second| {
            self.allows_leg(from, first, cell) && self.allows_leg(cell, second, to)
        };
        if !(leads_through(straight, &ahead, diagonal) || leads_through(diagonal, &aside, straight))
        {
            return f64::INFINITY;
        }
        if graph.limits.limits_slope() && graph.is_halved(step) {
            let half = 0.5 * graph.lengths.of(step, from.cell.row as isize);
            let middle = formula::middle(ahead.height, aside.height);
            let rises = [middle - from.height, to.height - middle];
            if !rises.into_iter().all(|rise| graph.limits.allows_slope(rise, half)) {
                return f64::INFINITY;
            }
        }
        self.priced(from, step, to, Some(&[ahead, aside]))
    }

    /// Whether no rule forbids one of the two steps that a knight's step stands for.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn allows_leg(&self, from: &CellValues, step: Step, to: &CellValues) -> bool {
        let takes_time = || self.graph.pace.cost(1.0, self.stretch(from, step, to));
        self.allows(from, step, to)
            && (!self.graph.pace.may_forbid() || takes_time() < f64::INFINITY)
            && (self.optional_layers.is_none() || self.factor(from, step) < f64::INFINITY)
    }

    /// Whether the cell has this step, and stops, corners and heights allow it.
    #[inline(always)]
    fn allows(&self, from: &CellValues, step: Step, to: &CellValues) -> bool {
        let graph = self.graph;
        if self.stops.is_some_and(|it| it.stops_between(graph.shape, from.cell, to.cell)) {
            return false;
        }
        if self.height.is_some() {
            let rise = to.height - from.height;
            let length = graph.lengths.of(step, from.cell.row as isize);
            let too_steep = graph.limits.limits_slope() && !graph.limits.allows_slope(rise, length);
            if too_steep || !graph.limits.allows_rise(rise) {
                return false;
            }
        }
        if step.is_diagonal()
            && let Some(hex) = graph.rules.hex
        {
            return hex.has(step, graph.line_of(from.cell));
        }
        let corners = graph.corners;
        if step.is_diagonal() && graph.properties.has_blocked && corners != Corners::Squeeze {
            let one = self.is_open(Cell::new(from.cell.row, to.cell.col));
            let other = self.is_open(Cell::new(to.cell.row, from.cell.col));
            if one != other && graph.properties.checks_way_round {
                return self.has_way_round(from, step, to, one);
            }
            return formula::passes(corners, one, other);
        }
        true
    }

    /// Whether the two straight steps round a wall's corner are allowed, in place of a diagonal `step`.
    #[inline(never)]
    fn has_way_round(
        &self,
        from: &CellValues,
        step: Step,
        to: &CellValues,
        is_row_open: bool,
    ) -> bool {
        let (along_row, along_col) = (Step::by(0, step.cols), Step::by(step.rows, 0));
        let (first, second) =
            if is_row_open { (along_row, along_col) } else { (along_col, along_row) };
        let between = self.values_beside(from, first.rows, first.cols);
        self.allows_leg(from, first, &between) && self.allows_leg(&between, second, to)
    }
}
