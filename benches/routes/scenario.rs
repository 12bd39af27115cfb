//! Maps of walls, with pairs of cells to join: Moving AI's, or generated ones.

use std::path::Path;

use fastrand::Rng;
use wayfield::{Cell, Corners, Grid, Layer, Moves, Rules, Shape};
use wayfield_benches::workload::{Ground, Workload};

/// The files round their lengths by up to this.
const ROUNDING: f64 = 0.0051;

pub type Pair = (Cell, Cell);

pub struct Scenario {
    pub name: String,
    pub shape: Shape,
    pub open: Vec<bool>,
    pub pairs: Vec<Pair>,
    /// The pairs' lengths as the file lists them, if there is a file.
    listed: Vec<f64>,
}

impl Scenario {
    /// The files in `$WAYFIELD_DATA/movingai`, or else generated maps, with `rows` pairs for 512².
    pub fn all(rows: usize, seed: u64) -> Vec<Self> {
        let Some(data) = std::env::var_os("WAYFIELD_DATA") else {
            let names = ["caves", "rooms", "scatter", "maze16", "maze1"];
            return names.map(|name| Self::generated(name, rows, seed)).into();
        };
        let folder = Path::new(&data).join("movingai");
        let entries = folder.read_dir().unwrap_or_else(|why| panic!("{}: {why}", folder.display()));
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "scen"));
        paths.sort();
        paths.iter().map(|path| Self::read(path, rows)).collect()
    }

    /// The grid, with 8 moves.
    pub fn grid(&self, corners: Corners) -> Grid<'_> {
        let layer = Layer::new(self.shape.rows, self.shape.cols, &self.open);
        let rules = Rules::new().moves(Moves::Eight).corners(corners);
        Grid::builder().passable(layer).rules(rules).build().unwrap()
    }

    /// Panics unless the pairs' lengths are those that the file lists.
    pub fn check(&self, lengths: &[f64]) {
        for (found, listed) in lengths.iter().zip(&self.listed) {
            assert!((found - listed).abs() <= ROUNDING, "{}: {found}, not {listed}", self.name);
        }
    }

    /// Files are sorted by length, so the rows are taken at even intervals.
    fn read(path: &Path, most: usize) -> Self {
        let text = std::fs::read_to_string(path).unwrap();
        let rows = text.lines().skip(1).map(|line| line.split_whitespace().collect());
        let rows: Vec<Vec<&str>> = rows.filter(|words: &Vec<_>| !words.is_empty()).collect();
        let cell = |words: &[&str]| Cell::new(words[1].parse().unwrap(), words[0].parse().unwrap());

        let (file, size) = (rows[0][1].rsplit('/').next().unwrap(), cell(&rows[0][2..]));
        // Small maps get more rows, or the CPU would learn all their branches by heart.
        let count = (most * (512 * 512 / (size.row * size.col)).max(1)).min(rows.len());
        let sample = (0..count).map(|at| &rows[(2 * at + 1) * rows.len() / (2 * count)]);
        let map = std::fs::read_to_string(path.with_file_name(file)).unwrap();
        Self {
            name: file.trim_end_matches(".map").into(),
            shape: Shape::new(size.row, size.col),
            open: map.lines().skip(4).flat_map(str::chars).map(|it| ".GS".contains(it)).collect(),
            pairs: sample.clone().map(|words| (cell(&words[4..]), cell(&words[6..]))).collect(),
            listed: sample.map(|words| words[8].parse().unwrap()).collect(),
        }
    }

    /// Random pairs within a large region of a 512² map.
    fn generated(name: &str, rows: usize, seed: u64) -> Self {
        let work = Workload::new(name, 512, seed);
        let (shape, grid, mut rng) = (work.shape, work.grid(), Rng::with_seed(seed));
        let Ground::Walls(open) = &work.ground else { panic!("{name} is no map of walls") };
        let field = grid.field_from(work.sources.iter().copied()).solve().unwrap();
        let cells = std::iter::repeat_with(|| shape.cell(rng.usize(..shape.cells())));
        let cells: Vec<Cell> =
            cells.filter(|&cell| field.distance(cell).is_some()).take(2 * rows).collect();
        let pairs = cells.chunks(2).map(|pair| (pair[0], pair[1])).collect();
        Self { name: name.into(), shape, open: open.clone(), pairs, listed: Vec::new() }
    }
}
