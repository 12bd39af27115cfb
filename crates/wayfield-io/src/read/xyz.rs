//! Reads GDAL's XYZ format: a line for each cell, with the x and y of its centre and its value.

use std::path::Path;

use wayfield::support::sort_by;

use super::numbers::Numbers;
use super::raster::{Content, InputFormat, Raster, claimed_shape};
use super::sidecars::Metadata;
use super::table::bare_name;
use crate::error::{Error, Result};
use crate::input::extension;
use crate::number::exact;
use crate::{Options, memory};

/// So many points in the order of a raster's cells are no chance. Nor are their square in any order.
const TELLING: usize = 8;
/// How far a point may be from a cell's centre, in cells, since files round their coordinates.
const TOLERANCE: f64 = 0.05;
/// Points that fill fewer than one cell in so many are scattered, and are no raster.
const SPARSEST: usize = 1000;

const HELP: &str = "an XYZ file has x, y and a value for the centre of each cell of a regular grid";

/// Finds the columns of x, y and the value among `count`, if a file's header or name says it is XYZ.
pub(super) fn columns(
    header: &[&str],
    count: usize,
    path: Option<&Path>,
) -> Result<Option<[usize; 3]>> {
    // Unicode's table of cases would add 8 kB to the WebAssembly module.
    let names = Vec::from_iter(header.iter().map(|name| bare_name(name).to_ascii_lowercase()));
    let find = |letter: &str, starts: &[&str]| {
        let is_own = |name: &String| name == letter || starts.iter().any(|it| name.starts_with(it));
        names.iter().take(count).position(is_own)
    };
    let axes = find("x", &["lon", "easting"]).zip(find("y", &["lat", "northing"]));
    // A wide grid may have the whole alphabet for a header.
    match (axes.filter(|_| (3..26).contains(&names.len())), find("z", &[]), count) {
        (Some((x, y)), Some(z), _) => Ok(Some([x, y, z])),
        (Some((x, y)), None, 3) => Ok(Some([x, y, 3 - x - y])),
        (None, ..) if path.is_none_or(|path| extension(path) != "xyz") => Ok(None),
        (.., 3) => Ok(Some([0, 1, 2])),
        _ => Err(Error::invalid(format!("this is a list of points, with {count} columns"))
            .help("as a grid it needs just three, or a header that names x, y and z")),
    }
}

/// Tells whether rows of three numbers, with no header to say so, are the cells of a raster.
pub(super) fn recognises(points: &[[f64; 3]]) -> Result<bool> {
    if points.len() < TELLING || !points.iter().all(is_placed) {
        return Ok(false);
    }
    let (xs, ys) = (distinct(points, 0)?, distinct(points, 1)?);
    let is_ordered = |(major, minor): (usize, usize)| {
        let step = |pair: &[[f64; 3]], axis: usize| pair[1][axis].total_cmp(&pair[0][axis]);
        let across = points.windows(2).map(|pair| step(pair, major)).filter(|it| it.is_ne());
        let along = points.windows(2).filter(|pair| step(pair, major).is_eq());
        is_one_way(across) && is_one_way(along.map(|pair| step(pair, minor)))
    };
    let mut places = memory::collect(points.iter().map(|it| (it[0].to_bits(), it[1].to_bits())))?;
    sort_by(&mut places, Ord::cmp);
    places.dedup();
    Ok(2 * xs.len().max(ys.len()) <= points.len()
        && places.len() == points.len()
        && (points.len() >= TELLING * TELLING || [(0, 1), (1, 0)].into_iter().any(is_ordered)))
}

/// Makes the raster of some points, each `[x, y, value]`. A cell with no point is nodata.
pub(super) fn read(points: &[[f64; 3]], path: Option<&Path>, options: &Options) -> Result<Raster> {
    if let Some(row) = points.iter().position(|point| !is_placed(point)) {
        return Err(Error::invalid(format!("row {row} has no x or no y")).help(HELP));
    }
    let (x, mut y) = (Axis::new(points, 0)?, Axis::new(points, 1)?);
    // As in GDAL, the first row is the northern one, unless the file has whole rows from the south.
    if points[0][1] != points[1][1] || points[0][1] > points[points.len() - 1][1] {
        y = Axis { first: y.first + y.step * (y.count - 1) as f64, step: -y.step, ..y };
    }
    if x.count.saturating_mul(y.count) / SPARSEST > points.len() {
        return Err(Error::invalid("the points are scattered, and not on a grid").help(HELP));
    }
    let shape = claimed_shape(y.count, x.count, options)?;
    let mut metadata = Metadata::new(path, 0, options);
    let (west, top) = (x.first - x.step / 2.0, y.first - y.step / 2.0);
    metadata.transform = Some([x.step, 0.0, west, 0.0, y.step, top]);
    metadata.read_sidecars()?;
    let numbers = Numbers::encoded(shape, &metadata.encoding, options, |out: &mut [f64]| {
        out.fill(f64::NAN);
        for &[at_x, at_y, value] in points {
            let cell = &mut out[y.index(at_y) * shape.cols + x.index(at_x)];
            if !std::mem::replace(cell, value).is_nan() {
                let why = format!("the point ({}, {}) comes twice", exact(at_x), exact(at_y));
                return Err(Error::invalid(why).help(HELP));
            }
        }
        Ok(())
    })?;
    if let count @ 1.. = shape.cells().saturating_sub(points.len()) {
        metadata.notes.push(format!("{count} of its cells have no line, and are nodata"));
    }
    let numbers = metadata.apply_mask_file(numbers)?;
    metadata.into_raster(InputFormat::Xyz, Content::Numbers(numbers))
}

/// The evenly spaced centres of the columns, or of the rows.
struct Axis {
    first: f64,
    step: f64,
    count: usize,
}

impl Axis {
    fn new(points: &[[f64; 3]], axis: usize) -> Result<Self> {
        let (all, name) = (distinct(points, axis)?, ["x", "y"][axis]);
        let (first, length) = (all[0], all[all.len() - 1] - all[0]);
        // Smaller gaps are only the rounding of one centre in two ways.
        let gaps = all.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > length * 1e-7);
        let Some(least) = gaps.clone().reduce(f64::min) else {
            let why = format!("all points have one {name}, so the size of a cell is not known");
            return Err(Error::invalid(why).help(HELP));
        };
        let steps: f64 = gaps.map(|gap| (gap / least).round()).sum();
        let own = Self { first, step: length / steps, count: steps as usize + 1 };
        let offset = |at: f64| ((at - first) / own.step - own.index(at) as f64).abs();
        let Some(&stray) = all.iter().find(|&&at| offset(at) > TOLERANCE) else { return Ok(own) };
        let why = format!("the points are not evenly spaced, as at {name} = {}", exact(stray));
        Err(Error::invalid(why).help(HELP))
    }

    fn index(&self, at: f64) -> usize {
        (((at - self.first) / self.step).round() as usize).min(self.count - 1)
    }
}

fn is_placed(point: &[f64; 3]) -> bool {
    point[0].is_finite() && point[1].is_finite()
}

/// The different values along an axis, from the least.
fn distinct(points: &[[f64; 3]], axis: usize) -> Result<Vec<f64>> {
    let mut all = memory::collect(points.iter().map(|point| point[axis]))?;
    sort_by(&mut all, f64::total_cmp);
    all.dedup();
    Ok(all)
}

fn is_one_way(mut steps: impl Iterator<Item = std::cmp::Ordering>) -> bool {
    steps.next().is_none_or(|first| steps.all(|step| step == first))
}
