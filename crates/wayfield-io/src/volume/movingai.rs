//! Moving AI's voxel benchmarks. A `.3dmap` has the line `voxel X Y Z`, and then the `x y z` of each
//! blocked cell. A `.3dscen` has a version, its map's name, and rows of routes with their lengths.

use std::path::{Path, PathBuf};

use wayfield::{Order, Voxel};

use super::array::{Array, ArrayFormat, claimed_cells, sides};
use crate::error::quoted;
use crate::read::Numbers;
use crate::text::{Text, end_of};
use crate::{Files, Options, Result, memory, number};

/// How far a listed length may be from the true one, besides its rounding.
const LEAST_TOLERANCE: f64 = 1e-6;

pub(super) fn recognises(head: &[u8]) -> bool {
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    matches!(head.split_at_checked(5), Some((b"voxel", rest)) if rest.trim_ascii_start().first().is_some_and(u8::is_ascii_digit))
}

/// The lines that are not blank, with their numbers.
fn lines(text: &Text) -> impl Iterator<Item = (usize, &str)> {
    text.numbered_lines()
        .map(|(number, line)| (number, line.trim()))
        .filter(|(_, line)| !line.is_empty())
}

/// The `N` words of a line, which should be as `form` says.
fn words<'t, const N: usize>(text: &Text, line: &'t str, form: &str) -> Result<[&'t str; N]> {
    let mut words = line.split_whitespace();
    let first = [(); N].map(|()| words.next().unwrap_or(end_of(line)));
    match words.next().or(first.into_iter().find(|word| word.is_empty())) {
        Some(place) => Err(text.error_at(place, format!("this line should be '{form}'"))),
        None => Ok(first),
    }
}

fn whole_numbers(text: &Text, words: [&str; 3]) -> Result<[usize; 3]> {
    let [i, j, k] = words.map(|word| {
        word.parse().map_err(|_| {
            text.error_at(word, format!("{} is not a whole number from 0 up", quoted(word)))
        })
    });
    Ok([i?, j?, k?])
}

pub(super) fn read(text: &Text, options: &Options) -> Result<Array> {
    const FIRST_LINE: &str = "voxel X Y Z";
    let mut lines = lines(text).map(|(_, line)| line);
    let [key, x, y, z] = words(text, lines.next().unwrap_or(text.as_str()), FIRST_LINE)?;
    if key != "voxel" {
        return Err(text.error_at(key, format!("this line should be '{FIRST_LINE}'")));
    }
    let shape = whole_numbers(text, [x, y, z])?;
    let mut numbers =
        Numbers::build(claimed_cells(shape, options)?, None, options, |open: &mut [u8]| {
            open.fill(1);
            lines.try_for_each(|line| {
                let [i, j, k] = whole_numbers(text, words(text, line, "x y z")?)?;
                if i >= shape[0] || j >= shape[1] || k >= shape[2] {
                    return Err(text.error_at(
                        line,
                        format!("this cell is outside the volume, which is {}", sides(shape)),
                    ));
                }
                open[(i * shape[1] + j) * shape[2] + k] = 0;
                Ok(())
            })
        })?;
    numbers.is_boolean = true;
    Ok(Array {
        name: text.name.clone(),
        format: ArrayFormat::MovingAi,
        shape,
        order: Order::C,
        numbers,
        header: None,
    })
}

/// A Moving AI `.3dscen` file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VolumeScenario {
    /// The map that it names, in its own folder.
    pub map: PathBuf,
    /// Its rows, of which there is at least one.
    pub queries: Vec<VolumeQuery>,
}

/// One row of a [`VolumeScenario`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VolumeQuery {
    /// Its line in the file, from 1.
    pub line: usize,
    /// Where the route starts.
    pub start: Voxel,
    /// Where it ends.
    pub goal: Voxel,
    /// The listed length, with 26 moves that avoid corners.
    pub length: f64,
    /// How far that may be from the true one, given the digits that it has.
    tolerance: f64,
}

impl VolumeScenario {
    /// Reads a file; `-` is standard input.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let text = &Files::default().open(path.as_ref())?.into_text()?;
        let mut lines = lines(text);
        let (version, name) = lines
            .next()
            .zip(lines.next())
            .ok_or_else(|| text.error("the scenario names no map"))?;
        if !version.1.starts_with("version") {
            return Err(text.error_at(version.1, "this line should be 'version 1'"));
        }
        let queries = memory::try_collect(lines.map(|(line, row)| {
            let [a, b, c, i, j, k, listed, ratio] = words(text, row, "x y z x y z length ratio")?;
            let [length, ratio] = [listed, ratio]
                .map(|word| number::finite(word).ok_or_else(|| text.not_a_number(word)));
            let decimals =
                listed.split_once('.').map_or(i32::MAX, |(_, decimals)| decimals.len() as i32);
            let (start, goal) = (whole_numbers(text, [a, b, c])?, whole_numbers(text, [i, j, k])?);
            let tolerance = LEAST_TOLERANCE + 0.5 * 0.1_f64.powi(decimals);
            ratio.and(length).map(|length| VolumeQuery { line, start, goal, length, tolerance })
        }))?;
        if queries.is_empty() {
            return Err(text.error("the scenario has no rows"));
        }
        let map = path.as_ref().with_file_name(name.1.rsplit(['/', '\\']).next().unwrap_or(name.1));
        Ok(Self { map, queries })
    }
}

impl VolumeQuery {
    /// Whether a route of this cost, or none, is what the row lists.
    pub fn matches(&self, cost: Option<f64>) -> bool {
        cost.is_some_and(|cost| (cost - self.length).abs() <= self.tolerance)
    }
}
