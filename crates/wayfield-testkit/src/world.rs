//! A grid as plain data, which both the oracle and the engine can be given.

use wayfield::{Cell, Grid, GridBuilder, Layer, Rules, Shape};

/// Layers and rules, unchecked.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "named as in the builder")]
pub struct World {
    pub shape: Shape,
    pub passable: Option<Vec<bool>>,
    pub cost: Option<Vec<f64>>,
    pub height: Option<Vec<f64>>,
    pub rules: Rules,
}

impl World {
    /// A copy of what `grid` was built from.
    pub fn of(grid: &Grid) -> Self {
        let shape = grid.shape();
        let values = |layer: &Layer| -> Vec<f64> {
            (0..shape.cells()).map(|at| layer.value(shape.cell(at))).collect()
        };
        Self {
            shape,
            passable: grid
                .passable()
                .map(|layer| values(layer).iter().map(|&v| v == 1.0).collect()),
            cost: grid.cost().map(values),
            height: grid.height().map(values),
            rules: grid.rules().clone(),
        }
    }

    /// A world drawn as rows of text, in which `#` is blocked.
    pub fn drawn(rows: &[&str], rules: Rules) -> Self {
        let passable = Some(rows.concat().bytes().map(|cell| cell != b'#').collect());
        let shape = Shape::new(rows.len(), rows[0].len());
        Self { shape, passable, cost: None, height: None, rules }
    }

    /// A world of costs, given row by row.
    pub fn costing(rows: &[&[f64]], rules: Rules) -> Self {
        let shape = Shape::new(rows.len(), rows[0].len());
        Self { shape, passable: None, cost: Some(rows.concat()), height: None, rules }
    }

    /// A builder that holds this world, each layer in the narrowest type that keeps its values.
    pub fn builder(&self) -> GridBuilder<'static> {
        let Shape { rows, cols } = self.shape;
        let mut builder = Grid::builder().rules(self.rules.clone());
        if let Some(passable) = &self.passable {
            builder = builder.passable(Layer::new(rows, cols, passable.clone()));
        }
        if let Some(cost) = &self.cost {
            builder = builder.cost(self.narrowest(cost));
        }
        if let Some(height) = &self.height {
            builder = builder.height(self.narrowest(height));
        }
        builder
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

    fn narrowest(&self, values: &[f64]) -> Layer<'static> {
        let Shape { rows, cols } = self.shape;
        macro_rules! try_integers {
            ($($type:ty),*) => {$(
                let nodata = <$type>::MAX;
                if values.iter().all(|&v| v.is_nan() || (v as $type != nodata && v as $type as f64 == v)) {
                    let samples = values.iter().map(|&v| if v.is_nan() { nodata } else { v as $type });
                    return Layer::new(rows, cols, samples.collect::<Vec<_>>()).nodata(nodata as f64);
                }
            )*};
        }
        try_integers!(u8, i8, u16, i16, u32, i32, u64, i64);
        if values.iter().all(|&v| v.is_nan() || f64::from(v as f32) == v) {
            return Layer::new(rows, cols, values.iter().map(|&v| v as f32).collect::<Vec<_>>());
        }
        Layer::new(rows, cols, values.to_vec())
    }
}
