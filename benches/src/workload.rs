//! The benchmark grids, by name.

use fastrand::Rng;
use wayfield::{Cell, Charge, Grid, GridBuilder, Layer, Moves, Rules, Shape, Walk};

use crate::noise::{fractal, quantile};
use crate::walls;

/// The everyday grids.
pub const COMMON: [&str; 9] =
    ["open", "caves", "rooms", "scatter", "maze16", "maze1", "terrain", "digits", "friction"];
/// Grids for the rules that cost most to work out.
pub const RULES: [&str; 3] = ["knights", "tobler", "langmuir"];
/// Grids for any-angle moves: everyday ones, a walk, and hostile ones.
#[rustfmt::skip]
pub const ANY_ANGLE: [&str; 15] = [
    "open", "caves", "rooms", "scatter", "maze16", "digits", "friction", "tobler", "langmuir", "maze1",
    "contrast", "snake", "spiral", "cheap-maze", "sources",
];
/// Grids built to defeat sweeps.
#[rustfmt::skip]
pub const HOSTILE: [&str; 12] = [
    "contrast", "contrast8", "snake", "spiral", "spiral8", "cheap-maze", "cheap-maze8", "zeros",
    "sources", "row", "column", "ribbon",
];

/// A layer, and the rules that go with it.
pub enum Ground {
    /// Open cells; 4 moves.
    Walls(Vec<bool>),
    /// Heights; 4 moves that climb at most 1.
    Climb(Vec<f32>),
    /// Small whole costs; 4 moves that pay on entry.
    Digits(Vec<u8>),
    /// Costs; 4 moves that pay on entry, or 8 or 16 that pay the mean.
    Costs(Vec<f32>, Moves),
    /// Heights in cell widths; 8 moves on foot.
    Hike(Vec<f32>, Walk),
}

/// A grid with its sources.
#[allow(missing_docs, reason = "the names say it")]
pub struct Workload {
    pub shape: Shape,
    pub ground: Ground,
    pub sources: Vec<Cell>,
}

impl Workload {
    /// The grid called `name`, with `side`² cells.
    pub fn new(name: &str, side: usize, seed: u64) -> Self {
        let (rng, cells) = (&mut Rng::with_seed(seed), side * side);
        let friction = |rng: &mut Rng| -> Vec<f32> {
            fractal(side, 1.2, rng).into_iter().map(|level| 100_f32.powf(level)).collect()
        };
        let roads =
            |lanes: Vec<bool>| lanes.iter().map(|&lane| if lane { 1.0 } else { 1e6 }).collect();
        let moves = if name.ends_with('8') { Moves::Eight } else { Moves::Four };
        let ground = match name.trim_end_matches('8') {
            "open" => Ground::Walls(vec![true; cells]),
            "caves" => Ground::Walls(walls::caves(side, rng)),
            "rooms" => Ground::Walls(walls::rooms(side, rng)),
            "scatter" => Ground::Walls((0..cells).map(|_| rng.f32() >= 0.25).collect()),
            "maze16" => Ground::Walls(walls::maze(side, 16, rng)),
            "maze1" => Ground::Walls(walls::maze(side, 1, rng)),
            "terrain" => Ground::Climb(terrain(side, 1.0, rng)),
            "digits" => Ground::Digits((0..cells).map(|_| rng.u8(1..=9)).collect()),
            "friction" | "sources" | "row" | "column" | "ribbon" => {
                Ground::Costs(friction(rng), Moves::Eight)
            }
            "knights" => Ground::Costs(friction(rng), Moves::Sixteen),
            "tobler" => Ground::Hike(terrain(side, 0.3, rng), Walk::Tobler),
            "langmuir" => Ground::Hike(terrain(side, 0.3, rng), Walk::Langmuir),
            "contrast" => Ground::Costs(roads((0..cells).map(|_| rng.bool()).collect()), moves),
            "snake" => Ground::Costs(roads(walls::snake(side)), moves),
            "spiral" => Ground::Costs(roads(walls::spiral(side)), moves),
            "cheap-maze" => Ground::Costs(roads(walls::maze(side, 1, rng)), moves),
            "zeros" => Ground::Costs(vec![0.0; cells], Moves::Eight),
            _ => panic!("no grid is called {name}"),
        };
        let shape = match name {
            "row" => Shape::new(1, cells),
            "column" => Shape::new(cells, 1),
            "ribbon" => Shape::new(4, cells / 4),
            _ => Shape::new(side, side),
        };
        let sources = match (name, &ground) {
            ("sources", _) => (0..cells / 4).map(|_| shape.cell(rng.usize(..cells))).collect(),
            ("snake" | "spiral" | "spiral8", _) => vec![Cell::new(0, 0)],
            (_, Ground::Walls(open)) => vec![shape.cell(walls::central_source(open, side))],
            _ => vec![Cell::new(shape.rows / 2, shape.cols / 2)],
        };
        Self { shape, ground, sources }
    }

    /// The grid, which borrows the layer.
    pub fn grid(&self) -> Grid<'_> {
        self.builder().build().expect("the benchmark grids are valid")
    }

    /// The same layer under other rules.
    pub fn with_rules(&self, rules: Rules) -> Grid<'_> {
        self.builder().rules(rules).build().expect("the rules suit the layer")
    }

    fn builder(&self) -> GridBuilder<'_> {
        let (Shape { rows, cols }, grid, rules) = (self.shape, Grid::builder(), Rules::new());
        match &self.ground {
            Ground::Walls(open) => grid.passable(Layer::new(rows, cols, open)),
            Ground::Climb(heights) => {
                grid.height(Layer::new(rows, cols, heights)).rules(rules.max_climb(1.0))
            }
            Ground::Digits(costs) => grid.cost(Layer::new(rows, cols, costs)),
            Ground::Costs(costs, moves) => {
                let charge = if *moves == Moves::Four { Charge::Enter } else { Charge::Mean };
                grid.cost(Layer::new(rows, cols, costs)).rules(rules.moves(*moves).charge(charge))
            }
            Ground::Hike(heights, walk) => grid
                .height(Layer::new(rows, cols, heights))
                .rules(rules.moves(Moves::Eight).walk(*walk)),
        }
    }

    /// Whether distances are asked for as `u32`.
    pub fn is_whole(&self) -> bool {
        matches!(self.ground, Ground::Walls(_) | Ground::Climb(_) | Ground::Digits(_))
    }
}

/// Heights at which one step in ten rises by more than `rise`.
fn terrain(side: usize, rise: f32, rng: &mut Rng) -> Vec<f32> {
    let mut heights = fractal(side, 1.8, rng);
    let steep = quantile(heights.windows(2).map(|pair| pair[1] - pair[0]), 0.9);
    heights.iter_mut().for_each(|height| *height *= rise / steep);
    heights
}
