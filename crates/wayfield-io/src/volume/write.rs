//! Writes the fields, routes and matrices of a volume.

use std::io::{BufWriter, Write};
use std::path::Path;

use bytemuck::Pod;
use flate2::Compression;
use flate2::write::GzEncoder;
use nifti::NiftiType;
use wayfield::{Cell, Order, VolumeRoute, Voxel};

use super::array::{indexes, strides};
use super::map::VolumeMap;
use super::nifti as scan;
use super::places::VolumePlace;
use crate::number::{exact, rounded};
use crate::picture::Slices;
use crate::write::{is_same_file, npy_header, write_matrix};
use crate::{Error, Format, Kind, Place, Result, Staged, memory};

/// How many values are written between two reports of progress.
const CHUNK: usize = 1 << 18;

/// A format that the results of a volume can be written in. It is displayed as its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum VolumeFormat {
    /// A NumPy array.
    Npy,
    /// NIfTI-1, with the affine of the scan that was read.
    Nii,
    /// The same, compressed.
    #[strum(serialize = "nii.gz")]
    NiiGz,
    /// A picture of three slices.
    Png,
    /// Comma-separated values.
    Csv,
    /// JSON.
    Json,
    /// A summary, or aligned numbers.
    Txt,
}

impl VolumeFormat {
    /// The format that a path's extension names, if it suits this kind of result. A bare extension
    /// needs its dot.
    pub fn of_path(kind: Kind, path: &Path) -> Result<Self> {
        use VolumeFormat::*;
        let (what, formats): (_, &[Self]) = match kind {
            Kind::Route => ("a route", &[Csv, Json, Txt, Png]),
            Kind::Matrix => ("a matrix", &[Csv, Json, Npy, Txt]),
            Kind::Nearest => ("the nearest sources", &[Npy, Nii, NiiGz]),
            _ => ("a field", &[Npy, Nii, NiiGz, Png]),
        };
        let name = path.to_string_lossy().to_ascii_lowercase();
        formats.iter().copied().find(|format| name.ends_with(&format!(".{format}"))).ok_or_else(
            || {
                let formats: String = formats.iter().map(|format| format!(" .{format}")).collect();
                Error::invalid(format!("cannot write {what} of a volume as {}", path.display()))
                    .help(format!("use one of{formats}"))
            },
        )
    }
}

/// A result to write. Values for cells lie in the volume's order.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum VolumeProduct<'p> {
    /// Distances, and the cell that a picture's slices pass through.
    Field(&'p [f64], Voxel),
    /// The same in 32 bits.
    SingleField(&'p [f32], Voxel),
    /// The number of each cell's nearest source.
    Nearest(&'p [i32]),
    /// A route.
    Route(&'p VolumeRoute),
    /// The costs from some places to others.
    Matrix(&'p [f64], &'p [VolumePlace], &'p [VolumePlace]),
}

impl VolumeProduct<'_> {
    fn kind(self) -> Kind {
        match self {
            Self::Field(..) | Self::SingleField(..) => Kind::Field,
            Self::Nearest(_) => Kind::Nearest,
            Self::Route(_) => Kind::Route,
            Self::Matrix(..) => Kind::Matrix,
        }
    }
}

impl VolumeMap {
    /// Refuses outputs that cannot be written, or that would replace each other or an input.
    pub fn check_outputs(&self, outputs: &[(Kind, &Path)]) -> Result<()> {
        for (at, &(kind, path)) in outputs.iter().enumerate() {
            if let VolumeFormat::Nii | VolumeFormat::NiiGz = VolumeFormat::of_path(kind, path)? {
                scan::check_shape(self.volume.shape())?;
            }
            Staged::check(path)?;
            let is_input =
                path.is_file() && self.options.files.log.any(|input, _| is_same_file(input, path));
            if is_input || outputs[..at].iter().any(|(_, other)| is_same_file(other, path)) {
                let what = if is_input { "an input" } else { "another output" };
                return Err(Error::invalid(format!(
                    "writing {} would overwrite {what}",
                    path.display()
                ))
                .help("choose another name"));
            }
        }
        Ok(())
    }

    /// Writes files, each in the format that its extension names. None is put in place unless all
    /// are written.
    pub fn save(&self, outputs: &[(&Path, VolumeProduct)]) -> Result<()> {
        self.check_outputs(&Vec::from_iter(
            outputs.iter().map(|&(path, product)| (product.kind(), path)),
        ))?;
        let mut staged = Staged::default();
        for &(path, product) in outputs {
            staged.add(path, |file| {
                self.write(VolumeFormat::of_path(product.kind(), path)?, product, file)
            })?;
        }
        staged.commit_with(&self.options.progress)
    }

    /// Writes to any stream, such as standard output.
    pub fn write(
        &self,
        format: VolumeFormat,
        product: VolumeProduct,
        out: impl Write,
    ) -> Result<()> {
        VolumeFormat::of_path(product.kind(), format!(".{format}").as_ref())?;
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        match product {
            VolumeProduct::Field(values, through) => {
                self.write_field(values, through, ("f8", NiftiType::Float64), format, out)
            }
            VolumeProduct::SingleField(values, through) => {
                self.write_field(values, through, ("f4", NiftiType::Float32), format, out)
            }
            VolumeProduct::Nearest(values) => {
                self.write_field(values, [0; 3], ("i4", NiftiType::Int32), format, out)
            }
            VolumeProduct::Route(route) => self.write_route(route, format, out),
            VolumeProduct::Matrix(costs, from, to) => {
                let named = |place: &VolumePlace| {
                    let mut named = Place::at(Cell::default());
                    named.name = Some(place.label());
                    named
                };
                let (from, to) = (
                    memory::collect(from.iter().map(named))?,
                    memory::collect(to.iter().map(named))?,
                );
                write_matrix(costs, 1.0, [&from, &to], format.to_string().parse::<Format>()?, out)
            }
        }?;
        Ok(out.flush()?)
    }

    fn write_field<T: Pod + Into<f64>>(
        &self,
        values: &[T],
        through: Voxel,
        (dtype, data_type): (&str, NiftiType),
        format: VolumeFormat,
        out: &mut dyn Write,
    ) -> Result<()> {
        let (shape, order) = (self.volume.shape(), self.volume.order());
        if values.len() != shape.iter().product::<usize>() {
            return Err(Error::invalid(format!("{} values do not fit the volume", values.len())));
        }
        let write_scan = |out: &mut dyn Write| {
            scan::check_shape(shape)?;
            let header = self
                .header
                .clone()
                .unwrap_or_else(|| scan::plain_header(self.volume.rules().spacing));
            out.write_all(&scan::header_bytes(&header, shape, data_type))?;
            self.write_samples(values, Order::Fortran, out)
        };
        match format {
            VolumeFormat::Png => {
                let strides = strides(shape, order);
                let value = |[i, j, k]: Voxel| {
                    values[i * strides[0] + j * strides[1] + k * strides[2]].into()
                };
                Slices::new(&self.volume, through).field(&value, self.distance_unit(), out)
            }
            VolumeFormat::Nii => write_scan(out),
            VolumeFormat::NiiGz => {
                let mut packed = GzEncoder::new(out, Compression::fast());
                write_scan(&mut packed)?;
                Ok(packed.try_finish()?)
            }
            _ => {
                npy_header(&shape, order == Order::Fortran, dtype, out)?;
                self.write_samples(values, order, out)
            }
        }
    }

    fn write_samples<T: Pod>(&self, values: &[T], order: Order, out: &mut dyn Write) -> Result<()> {
        let (mut indexes, mut moved) =
            (indexes(self.volume.shape(), self.volume.order(), order), Vec::new());
        for (at, mut part) in values.chunks(CHUNK).enumerate() {
            self.options.progress.written(at * CHUNK, values.len())?;
            if order != self.volume.order() {
                moved.clear();
                moved.extend(indexes.by_ref().take(CHUNK).map(|index| values[index]));
                part = &moved;
            }
            out.write_all(bytemuck::cast_slice(part))?;
        }
        Ok(())
    }

    fn write_route(
        &self,
        route: &VolumeRoute,
        format: VolumeFormat,
        out: &mut dyn Write,
    ) -> Result<()> {
        let (cells, steps) = (route.cells(), route.cells().len() - 1);
        let place = |[i, j, k]: Voxel| format!("({i}, {j}, {k})");
        let [cost, length] = [route.cost(), route.length()].map(rounded);
        let summary = format!(
            "{} to {}: cost {cost}, length {length}, steps {steps}",
            place(cells[0]),
            place(cells[steps])
        );
        match format {
            VolumeFormat::Png => {
                Slices::new(&self.volume, cells[steps / 2]).route(cells, &summary, out)
            }
            VolumeFormat::Csv => {
                writeln!(out, "i,j,k,cost")?;
                let mut rows = cells.iter().zip(route.costs());
                Ok(rows.try_for_each(|([i, j, k], &cost)| {
                    writeln!(out, "{i},{j},{k},{}", exact(cost))
                })?)
            }
            VolumeFormat::Json => {
                let [cost, length] = [route.cost(), route.length()].map(exact);
                Ok(writeln!(
                    out,
                    "{{\"cost\": {cost}, \"length\": {length}, \"cells\": {cells:?}}}"
                )?)
            }
            _ => Ok(writeln!(out, "{summary}")?),
        }
    }

    /// The unit of distances, if they are plain lengths and that is known.
    pub fn distance_unit(&self) -> Option<&'static str> {
        self.unit().filter(|_| self.volume.cost().is_none() && self.volume.image().is_none())
    }
}
