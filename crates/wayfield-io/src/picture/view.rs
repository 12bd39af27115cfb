//! Maps a grid's cells to a picture's pixels, and shades its hills.

use wayfield::{Cell, Shape};

use super::canvas::{Colour, Point, WHITE, mix};
use super::extent::Extent;
use super::hexagons::Hexagons;
use crate::{Map, Result, parallel};

/// A small map is scaled up by a whole factor, to about this many pixels on its longer side.
const USUAL_SIDE: f64 = 1000.0;
/// A large map is scaled down to this many.
const LARGEST_SIDE: f64 = 1600.0;
const LARGEST_CELL: f64 = 32.0;
/// The most cells along each side of a pixel that are averaged for it.
const SAMPLES: usize = 3;

pub(super) struct View<'a> {
    map: &'a Map<'a>,
    /// The first cell that is shown, and how many rows and columns are.
    first: Cell,
    shape: Shape,
    pub hexagons: Option<Hexagons>,
    /// The width of the map, in cells or in steps between hexagons.
    across: f64,
    pub width: usize,
    pub height: usize,
    /// Whether the first row is the southernmost, so that it must be drawn at the bottom.
    south_up: bool,
    /// What slopes are multiplied by, so that gentle hills and high mountains both show.
    exaggeration: f64,
}

impl<'a> View<'a> {
    pub fn new(map: &'a Map<'a>) -> Self {
        let Extent { first, shape } = Extent::of(map);
        let [a, b, _, d, e, _] =
            map.coordinates().map_or([1.0, 0.0, 0.0, 0.0, -1.0, 0.0], |c| c.transform());
        // Cells in degrees are drawn in the shape that those of the middle row have on the ground.
        let spacing = &map.grid().rules().spacing;
        let (down, across) = match spacing.uniform() {
            None if map.coordinates().is_some() => spacing.at(first.row + shape.rows / 2),
            _ => (b.hypot(e), a.hypot(d)),
        };
        let aspect = Some(down / across)
            .filter(|aspect| (aspect - 1.0).abs() > 0.01)
            .unwrap_or(1.0)
            .clamp(0.25, 4.0);
        let (across, down) =
            (shape.cols as f64 * aspect.recip().max(1.0), shape.rows as f64 * aspect.max(1.0));
        let hexagons = map.grid().rules().hex.map(|hex| Hexagons::new(hex, shape));
        let (down, across) = hexagons.map_or((down, across), Hexagons::extent);
        let zoom = match across.max(down) {
            side if side > LARGEST_SIDE => LARGEST_SIDE / side,
            side => (USUAL_SIDE / side).round().clamp(1.0, LARGEST_CELL),
        };
        let pixels = |cells: f64| ((cells * zoom).round() as usize).max(8);
        let south_up = e > 0.0 && a > 0.0 && hexagons.is_none();
        let (width, height) = (pixels(across), pixels(down));
        let across = if hexagons.is_some() { across } else { shape.cols as f64 };
        let mut view = Self {
            map,
            first,
            shape,
            hexagons,
            across,
            width,
            height,
            south_up,
            exaggeration: 1.0,
        };
        let probes = (0..64 * 64).map(|i| {
            view.slope(Cell::new(
                first.row + i / 64 * shape.rows / 64,
                first.col + i % 64 * shape.cols / 64,
            ))
        });
        let slopes: Vec<f64> =
            probes.map(|(east, south)| east.hypot(south)).filter(|&slope| slope > 0.0).collect();
        view.exaggeration =
            0.45 * slopes.len() as f64 / slopes.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        view
    }

    /// Returns how many threads may draw the picture, or an error if there is no memory for it.
    pub fn threads(&self) -> Result<usize> {
        let threads = parallel::threads(self.map.options.threads, self.width * self.height);
        parallel::affordable(threads, 12 * self.width * self.height + (4 << 20))
    }

    /// Returns the cells that are shown.
    pub fn extent(&self) -> Extent {
        Extent { first: self.first, shape: self.shape }
    }

    /// Returns how far a step leads to the right and down, in pixels. On hexagons, the step is that
    /// of the compass point as which it is drawn.
    pub fn step(&self, (rows, cols): (isize, isize)) -> Point {
        let (down, right) = match self.hexagons {
            Some(hexagons) => hexagons.toward((rows, cols)),
            None => {
                let aspect = self.height as f64 / self.shape.rows as f64 / f64::from(self.zoom());
                (rows as f64 * if self.south_up { -aspect } else { aspect }, cols as f64)
            }
        };
        (right as f32 * self.zoom(), down as f32 * self.zoom())
    }

    /// Returns the number of pixels across one cell.
    pub fn zoom(&self) -> f32 {
        self.width as f32 / self.across as f32
    }

    /// Returns where a point is drawn, given as a row and a column from the first cell's corner.
    pub fn position(&self, (row, col): (f64, f64)) -> Point {
        if let Some(hexagons) = self.hexagons {
            let last = Cell::new(self.shape.rows - 1, self.shape.cols - 1);
            let cell = Cell::new((row as usize).min(last.row), (col as usize).min(last.col));
            let (down, right) = hexagons.centre(cell);
            let pixels = |centre: f64, at: f64, index: usize| {
                (centre + at - index as f64 - 0.5) as f32 * self.zoom()
            };
            return (pixels(right, col, cell.col), pixels(down, row, cell.row));
        }
        let (row, col) = (row - self.first.row as f64, col - self.first.col as f64);
        let row = if self.south_up { self.shape.rows as f64 - row } else { row };
        (col as f32 * self.zoom(), (row * self.height as f64 / self.shape.rows as f64) as f32)
    }

    /// Returns the cells under a pixel. Where cells are under two pixels wide, those under the
    /// next pixels are included, which thickens a line of cells to two pixels.
    pub fn cells_near(&self, x: usize, y: usize) -> impl Iterator<Item = Cell> {
        let reach = if self.zoom() < 2.0 { 2 } else { 1 };
        let span = move |pixel: usize, cells: usize, pixels: usize| {
            let first = pixel * cells / pixels;
            first..((pixel + reach) * cells / pixels).clamp(first + 1, cells)
        };
        let (rows, cols) = match self.hexagon(x, y) {
            Some((Cell { row, col }, _)) => {
                let side = (reach as f32 / self.zoom()).ceil() as usize;
                (row..(row + side).min(self.shape.rows), col..(col + side).min(self.shape.cols))
            }
            None => (span(y, self.shape.rows, self.height), span(x, self.shape.cols, self.width)),
        };
        rows.flat_map(move |row| cols.clone().map(move |col| self.shown(row, col)))
    }

    /// Returns the hexagon nearest to a pixel, and how many pixels inside its edge that lies.
    fn hexagon(&self, x: usize, y: usize) -> Option<(Cell, f32)> {
        let steps = |pixel: usize| (pixel as f64 + 0.5) / f64::from(self.zoom());
        let (cell, depth) = self.hexagons?.at((steps(y), steps(x)));
        Some((cell, depth as f32 * self.zoom()))
    }

    /// Returns the first cell under a pixel.
    pub fn cell(&self, x: usize, y: usize) -> Cell {
        if let Some((cell, _)) = self.hexagon(x, y) {
            return cell;
        }
        let row = (y * self.shape.rows / self.height).min(self.shape.rows - 1);
        self.shown(row, (x * self.shape.cols / self.width).min(self.shape.cols - 1))
    }

    /// Interpolates a value at a pixel's centre from the four cells around it. Returns NaN if cells
    /// are no larger than pixels, and so need no smoothing.
    pub fn between(&self, x: usize, y: usize, value: impl Fn(Cell) -> f64) -> f64 {
        if self.width <= self.shape.cols || self.hexagons.is_some() {
            return f64::NAN;
        }
        let around = |pixel: usize, cells: usize, pixels: usize| {
            let at = ((pixel as f64 + 0.5) * cells as f64 / pixels as f64 - 0.5).max(0.0);
            let first = (at as usize).min(cells - 1);
            [(first, 1.0 - (at - first as f64)), ((first + 1).min(cells - 1), at - first as f64)]
        };
        let along = |(row, weight): (usize, f64)| {
            let part = |(col, share): (usize, f64)| share * value(self.shown(row, col));
            weight * around(x, self.shape.cols, self.width).map(part).iter().sum::<f64>()
        };
        around(y, self.shape.rows, self.height).into_iter().map(along).sum()
    }

    /// Returns the mean colour of the cells under a pixel.
    pub fn sample(&self, x: usize, y: usize, colour: impl Fn(Cell) -> Colour) -> Colour {
        if let Some((cell, depth)) = self.hexagon(x, y) {
            // Hexagons that are large enough get edges, and the picture is white around them.
            let edge = if self.zoom() >= 8.0 { (1.0 - depth.abs()).max(0.0) } else { 0.0 };
            return mix(mix(colour(cell), WHITE, (-depth).clamp(0.0, 1.0)), [150.0; 3], edge);
        }
        let span = |pixel: usize, cells: usize, pixels: usize| {
            let first = pixel * cells / pixels;
            let end = ((pixel + 1) * cells / pixels).max(first + 1);
            // An odd stride, so that a maze's alternating walls and corridors both count.
            (first..end).step_by((end - first).div_ceil(SAMPLES) | 1)
        };
        let (mut sum, mut count) = ([0.0; 3], 0.0);
        for row in span(y, self.shape.rows, self.height) {
            for col in span(x, self.shape.cols, self.width) {
                let own = colour(self.shown(row, col));
                (sum, count) = (std::array::from_fn(|i| sum[i] + own[i]), count + 1.0);
            }
        }
        sum.map(|channel| channel / count)
    }

    /// Shades a colour by the cell's slope, with the sun in the north-west.
    pub fn lit(&self, cell: Cell, colour: Colour) -> Colour {
        let (east, south) = self.slope(cell);
        let (east, south) = (east * self.exaggeration, south * self.exaggeration);
        let light = (1.0 + (east + south) * 0.7) / (1.0 + east * east + south * south).sqrt();
        colour.map(|channel| channel * (0.55 + 0.45 * light.max(0.0)) as f32)
    }

    /// Returns the rise per cell to the right and down the picture.
    fn slope(&self, Cell { row, col }: Cell) -> (f64, f64) {
        let Some(height) = self.map.grid().height() else { return (0.0, 0.0) };
        let Shape { rows, cols } = height.shape();
        let at =
            |row: usize, col: usize| height.value(Cell::new(row.min(rows - 1), col.min(cols - 1)));
        let rise =
            |from: f64, to: f64| if (to - from).is_finite() { (to - from) / 2.0 } else { 0.0 };
        let across = rise(at(row, col.saturating_sub(1)), at(row, col + 1));
        let down = rise(at(row.saturating_sub(1), col), at(row + 1, col));
        (across, if self.south_up { -down } else { down })
    }

    /// Returns the cell that is drawn so many cells down and to the right of the top left one.
    fn shown(&self, down: usize, right: usize) -> Cell {
        let row = if self.south_up { self.shape.rows - 1 - down } else { down };
        Cell::new(self.first.row + row, self.first.col + right)
    }
}
