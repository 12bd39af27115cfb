//! The places of a volume: a cell, or the areas of a mask.

use std::collections::BTreeMap;
use std::path::Path;

use wayfield::{VolumeSource, Voxel};

use super::array::{Array, cell_at, sides};
use super::map::VolumeMap;
use crate::error::quoted;
use crate::{Error, ErrorKind, Options, Result, memory, number};

/// A cell of a volume, or an area.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VolumePlace {
    /// Its cells, of which there is at least one.
    pub cells: Vec<Voxel>,
    /// For an area, its value in the mask.
    pub value: Option<i32>,
}

impl VolumePlace {
    /// The place, as the engine takes it.
    pub fn source(&self) -> VolumeSource {
        match self.value {
            Some(_) => VolumeSource::area(self.cells.iter().copied()),
            None => self.cells[0].into(),
        }
    }

    /// Its cell as `I,J,K`, or its value in the mask.
    pub fn label(&self) -> String {
        let [i, j, k] = self.cells[0];
        self.value.map_or(format!("{i},{j},{k}"), |value| value.to_string())
    }
}

impl VolumeMap {
    /// Finds the places that `text` names: the cell `I,J,K`, or a file with an area for each whole
    /// number from 1 that it holds.
    pub fn places(&self, text: &str) -> Result<Vec<VolumePlace>> {
        let (shape, indexes) = (self.volume.shape(), text.strip_prefix("cell:").unwrap_or(text));
        let numbers: Option<Vec<i128>> =
            indexes.split(',').map(|word| word.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[i, j, k])
                if [i, j, k].iter().zip(shape).all(|(at, side)| (0..side as i128).contains(at)) =>
            {
                Ok(vec![VolumePlace { cells: vec![[i, j, k].map(|at| at as usize)], value: None }])
            }
            Some([i, j, k]) => Err(Error::new(
                ErrorKind::Outside,
                format!("({i}, {j}, {k}) is outside the volume, which is {}", sides(shape)),
            )),
            _ if self.options.files.exists(text.as_ref()) => self.areas(text.as_ref()),
            _ => Err(Error::invalid(format!(
                "{} is neither a cell of a volume nor a file",
                quoted(text)
            ))
            .help("give three whole numbers, as in 10,50,60, or a mask of the same shape")),
        }
    }

    fn areas(&self, path: &Path) -> Result<Vec<VolumePlace>> {
        let options = Options { nodata: None, ..self.options.clone() };
        let mask = Array::read(path, &options)?;
        mask.check_covers("the volume", self.volume.shape(), self.header.as_ref())?;
        let (mut areas, mut allowance) =
            (BTreeMap::<i32, Vec<Voxel>>::new(), memory::Allowance::default());
        mask.for_each(&options, |index, value| {
            if value == 0.0 || value.is_nan() {
                return Ok(());
            }
            let cell @ [i, j, k] = cell_at(mask.shape, mask.order, index);
            let label = number::whole(value)
                .and_then(|whole| i32::try_from(whole).ok())
                .ok_or_else(|| {
                    Error::invalid(format!(
                        "a mask holds whole numbers from 0 up, but ({i}, {j}, {k}) is {value}"
                    ))
                    .in_file(&mask.name)
                })?;
            allowance.spend(if areas.contains_key(&label) { 0 } else { 256 })?;
            memory::push(areas.entry(label).or_default(), cell)
        })?;
        if areas.is_empty() {
            return Err(Error::invalid("the mask marks no cell").in_file(&mask.name));
        }
        memory::collect(
            areas.into_iter().map(|(value, cells)| VolumePlace { cells, value: Some(value) }),
        )
    }
}
