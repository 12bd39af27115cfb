//! A grid as plain data, which both the oracle and the engine can be given.

use fastrand::Rng;
use wayfield::{
    Cell, Charge, Compass, Corners, Grid, GridBuilder, Layer, Link, Moves, PerCell, Rules, Shape,
};

use crate::Storage;

/// Layers and rules, unchecked.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "named as in the builder")]
pub struct World {
    pub shape: Shape,
    pub passable: Option<Vec<bool>>,
    pub cost: Option<Vec<f64>>,
    pub height: Option<Vec<f64>>,
    pub on_foot: Option<Vec<bool>>,
    pub by_bicycle: Option<Vec<bool>>,
    pub unknown: Option<Vec<bool>>,
    pub current: Option<[Vec<f64>; 2]>,
    pub steps: Vec<(Compass, Vec<f64>)>,
    pub links: Vec<Link>,
    pub rules: Rules,
    /// Chooses each layer's [`Storage`] at random. Without it, layers take their narrowest type.
    pub storage_seed: Option<u64>,
}

impl World {
    /// A world with no layers yet, to fill in with `World { cost, ..World::bare(shape, rules) }`.
    pub fn bare(shape: Shape, rules: Rules) -> Self {
        Self {
            shape,
            passable: None,
            cost: None,
            height: None,
            on_foot: None,
            by_bicycle: None,
            unknown: None,
            current: None,
            steps: Vec::new(),
            links: Vec::new(),
            rules,
            storage_seed: None,
        }
    }

    /// A copy of what `grid` was built from.
    pub fn of(grid: &Grid) -> Self {
        let shape = grid.shape();
        let values = |layer: &Layer| -> Vec<f64> {
            (0..shape.cells()).map(|at| layer.value(shape.cell(at))).collect()
        };
        let mask = |layer: &Layer| values(layer).iter().map(|&value| value == 1.0).collect();
        let spread = |quantity: &PerCell| match quantity {
            PerCell::Uniform(value) => vec![*value; shape.cells()],
            PerCell::Layer(layer) => values(layer),
        };
        Self {
            passable: grid.passable().map(mask),
            on_foot: grid.on_foot().map(mask),
            by_bicycle: grid.by_bicycle().map(mask),
            unknown: grid.unknown().map(mask),
            current: grid.current().map(|parts| parts.each_ref().map(spread)),
            steps: grid.steps().iter().map(|(name, factor)| (*name, spread(factor))).collect(),
            links: grid.links().to_vec(),
            cost: grid.cost().map(values),
            height: grid.height().map(values),
            ..Self::bare(shape, grid.rules().clone())
        }
    }

    /// A world drawn as rows of text, in which `#` is blocked.
    pub fn drawn(rows: &[&str], rules: Rules) -> Self {
        let passable = Some(rows.concat().bytes().map(|cell| cell != b'#').collect());
        let shape = Shape::new(rows.len(), rows[0].len());
        Self { passable, ..Self::bare(shape, rules) }
    }

    /// A world of costs, given row by row.
    pub fn costing(rows: &[&[f64]], rules: Rules) -> Self {
        let shape = Shape::new(rows.len(), rows[0].len());
        Self { cost: Some(rows.concat()), ..Self::bare(shape, rules) }
    }

    /// This world with any-angle moves, and without the rules that those refuse.
    pub fn at_any_angle(mut self) -> Self {
        let (has_modes, rules) = (self.has_modes(), &mut self.rules);
        (rules.moves, rules.diagonal, rules.max_climb, rules.max_drop) =
            (Moves::Any, None, None, None);
        (rules.hex, self.steps) = (None, Vec::new());
        let is_walked = rules.walk.is_some() || rules.walk_table.is_some() || has_modes;
        self.height = self.height.filter(|_| is_walked || rules.max_slope.is_some());
        self.passable.get_or_insert(vec![true; self.shape.cells()]);
        self
    }

    /// Whether it says which cells are crossed on foot, or by bicycle.
    pub fn has_modes(&self) -> bool {
        self.on_foot.is_some() || self.by_bicycle.is_some()
    }

    /// Whether straight lines have a cost here, because no rule is about whole steps.
    pub fn has_lines(&self) -> bool {
        let rules = &self.rules;
        rules.max_climb.or(rules.max_drop).is_none() && rules.hex.is_none() && self.steps.is_empty()
    }

    /// The same world with 8 or 16 `moves`, charged as lines are.
    pub fn with_moves(&self, moves: Moves) -> Self {
        Self { rules: self.rules.clone().moves(moves).charge(Charge::Mean), ..self.clone() }
    }

    /// The world that has all the steps of this one's any-angle moves. Those may touch a corner.
    pub fn with_any_angle_steps(&self) -> Self {
        let mut world = self.with_moves(Moves::Eight);
        if world.rules.corners == Corners::Avoid && world.rules.clearance == 0.0 {
            world.rules.corners = Corners::Cut;
        }
        world
    }

    /// A builder that holds this world.
    pub fn builder(&self) -> GridBuilder<'static> {
        let Self {
            shape,
            passable,
            cost,
            height,
            on_foot,
            by_bicycle,
            unknown,
            current,
            steps,
            links,
            rules,
            storage_seed,
        } = self;
        let mut rng = storage_seed.map(Rng::with_seed);
        let mut layer = |values: &[f64], may_scale| match &mut rng {
            Some(rng) => Storage::random(*shape, values, may_scale, rng).1,
            None => Storage::narrowest(*shape, values),
        };
        let mut builder = Grid::builder().rules(rules.clone()).links(links.iter().copied());
        if let Some(passable) = passable {
            builder = builder.passable(if storage_seed.is_some_and(|seed| seed % 2 == 1) {
                layer(&passable.iter().map(|&open| open.into()).collect::<Vec<_>>(), false)
            } else {
                Layer::new(shape.rows, shape.cols, passable.clone())
            });
        }
        if let Some(cost) = cost {
            builder = builder.cost(layer(cost, true));
        }
        if let Some(height) = height {
            builder = builder.height(layer(height, true));
        }
        let mask = |values: &Vec<bool>| Layer::new(shape.rows, shape.cols, values.clone());
        if let Some(on_foot) = on_foot {
            builder = builder.on_foot(mask(on_foot));
        }
        if let Some(by_bicycle) = by_bicycle {
            builder = builder.by_bicycle(mask(by_bicycle));
        }
        if let Some(unknown) = unknown {
            builder = builder.unknown(mask(unknown));
        }
        let mut quantity = |values: &[f64]| match values.iter().all(|&value| value == values[0]) {
            true => PerCell::Uniform(values[0]),
            false => layer(values, true).into(),
        };
        if let Some([east, north]) = current {
            builder = builder.current(quantity(east), quantity(north));
        }
        steps
            .iter()
            .fold(builder, |builder, (name, factors)| builder.step(*name, quantity(factors)))
    }

    /// The same world with only the cells blocked that its layers block.
    pub fn with_only_walls(&self) -> Self {
        let mut rules = self.rules.clone();
        (rules.clearance, rules.footprint, rules.inflate) = (0.0, None, None);
        Self { rules, unknown: None, ..self.clone() }
    }

    /// The grid of a world that is known to be valid.
    pub fn grid(&self) -> Grid<'static> {
        self.builder().build().expect("the world is valid")
    }

    /// Every cell, row after row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let shape = self.shape;
        (0..shape.cells()).map(move |at| shape.cell(at))
    }
}
