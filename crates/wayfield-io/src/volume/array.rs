//! The values of one file of three dimensions, and reading them as raw samples.

use std::io::{ErrorKind, Read};

use half::f16;
use nifti::NiftiHeader;
use wayfield::support::report;
use wayfield::{Buffer, Order, Shape};

use super::affine::lie_alike;
use crate::read::{Number, Numbers, check_claim, with_number_type};
use crate::{Error, Options, Result};

/// How many samples are read between two reports of progress.
const CHUNK: usize = 1 << 20;

pub(super) struct Array {
    /// The name that messages use.
    pub name: String,
    pub format: ArrayFormat,
    pub shape: [usize; 3],
    pub order: Order,
    /// One row of all the cells, in that order.
    pub numbers: Numbers,
    pub header: Option<NiftiHeader>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub(super) enum ArrayFormat {
    #[strum(serialize = "npy")]
    Npy,
    #[strum(serialize = "3dmap")]
    MovingAi,
    #[strum(serialize = "nifti")]
    Nifti,
}

/// A shape in words.
pub(super) fn sides([i, j, k]: [usize; 3]) -> String {
    format!("{i} × {j} × {k}")
}

/// All the cells that a header claims, as one row, if there are some and not too many.
pub(super) fn claimed_cells(shape: [usize; 3], options: &Options) -> Result<Shape> {
    let cells = shape.iter().fold(1_u128, |cells, &side| cells.saturating_mul(side as u128));
    if cells == 0 {
        return Err(Error::invalid(format!("the volume has no cells: it is {}", sides(shape))));
    }
    check_claim(cells, &sides(shape), options)?;
    Ok(Shape::new(1, cells as usize))
}

fn report_reading(options: &Options, done: f64) -> Result<()> {
    Ok(report(Some(&|done| options.progress.tell("reading", done)), done)?)
}

/// The samples that make up the rest of a file.
pub(super) struct Samples<'s> {
    pub reader: &'s mut dyn Read,
    pub shape: [usize; 3],
    /// NumPy's letter for their kind, and their size in bytes.
    pub sample_type: (char, usize),
    pub is_swapped: bool,
    /// The file cannot hold more bytes of them than this.
    pub most_bytes: u64,
}

impl Samples<'_> {
    /// Reads them all. It gives `None` if they are not real numbers.
    pub fn read(mut self, options: &Options) -> Result<Option<Numbers>> {
        let (cells, (kind, size)) = (claimed_cells(self.shape, options)?, self.sample_type);
        if cells.cols as u128 * size as u128 > u128::from(self.most_bytes) {
            return Err(self.cut_short());
        }
        let numbers = match (kind, size) {
            ('b', 1) => {
                let mut numbers = Numbers::build(cells, None, options, |samples: &mut [u8]| {
                    self.fill(samples, options)?;
                    samples.iter_mut().for_each(|sample| *sample = u8::from(*sample != 0));
                    Ok(())
                })?;
                numbers.is_boolean = true;
                Some(Ok(numbers))
            }
            ('f', 2) => {
                let mut halves = Buffer::<u16>::zeroed(cells.cols)?;
                self.fill(&mut halves, options)?;
                let values = halves.iter().map(|&bits| f16::from_bits(bits).to_f32());
                Some(Numbers::collect(cells, None, options, values))
            }
            _ => with_number_type!(kind, size, numbers(&mut self, cells, options)),
        };
        numbers.transpose()
    }

    fn fill<T: Number>(&mut self, samples: &mut [T], options: &Options) -> Result<()> {
        let parts = samples.len().div_ceil(CHUNK) as f64;
        for (at, part) in samples.chunks_mut(CHUNK).enumerate() {
            report_reading(options, at as f64 / parts)?;
            let bytes = bytemuck::cast_slice_mut(part);
            self.reader.read_exact(bytes).map_err(|cause| self.failure(&cause))?;
            if self.is_swapped {
                bytes.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
            }
        }
        // This also checks the sum that ends a gzip stream. One that goes on is read no further.
        match self.reader.read(&mut [0]).map_err(|cause| self.failure(&cause))? {
            0 => Ok(()),
            _ => Err(Error::invalid(format!(
                "more bytes follow the header's {} cells",
                sides(self.shape)
            ))),
        }
    }

    fn failure(&self, cause: &std::io::Error) -> Error {
        match cause.kind() {
            ErrorKind::UnexpectedEof => self.cut_short(),
            ErrorKind::InvalidData | ErrorKind::InvalidInput => {
                Error::invalid(format!("the file is damaged: {cause}"))
            }
            _ => Error::os("read", "the samples", cause),
        }
    }

    fn cut_short(&self) -> Error {
        Error::invalid(format!(
            "the file is cut short: it does not hold {} cells",
            sides(self.shape)
        ))
    }
}

fn numbers<T: Number>(samples: &mut Samples, cells: Shape, options: &Options) -> Result<Numbers> {
    Numbers::build(cells, None, options, |out: &mut [T]| samples.fill(out, options))
}

/// For each cell in the order `to`, its index in the order `from`.
pub(super) fn indexes(shape: [usize; 3], from: Order, to: Order) -> impl Iterator<Item = usize> {
    let mut axes = [0, 1, 2].map(|axis| (shape[axis], strides(shape, from)[axis]));
    if to == Order::Fortran {
        axes.reverse();
    }
    let along =
        |start: usize, (side, stride): (usize, usize)| (0..side).map(move |at| start + at * stride);
    along(0, axes[0]).flat_map(move |at| along(at, axes[1])).flat_map(move |at| along(at, axes[2]))
}

/// How far apart in memory the cells lie along each axis.
pub(crate) fn strides([i, j, k]: [usize; 3], order: Order) -> [usize; 3] {
    if order == Order::C { [j * k, k, 1] } else { [1, i, i * j] }
}

/// The cell at an index of memory.
pub(super) fn cell_at(shape: [usize; 3], order: Order, index: usize) -> [usize; 3] {
    let strides = strides(shape, order);
    [0, 1, 2].map(|axis| index / strides[axis] % shape[axis])
}

impl Array {
    /// Every value in its order, NaN where there is none. Between them it fails if it is cancelled.
    pub fn for_each(
        &self,
        options: &Options,
        mut each: impl FnMut(usize, f64) -> Result<()>,
    ) -> Result<()> {
        let cells = self.numbers.shape().cols as f64;
        self.numbers.values().enumerate().try_for_each(|(index, value)| {
            if index % CHUNK == 0 {
                report_reading(options, index as f64 / cells)?;
            }
            each(index, value)
        })
    }

    /// The same values in another order. If they must move, they become 64-bit floats.
    pub fn in_order(self, order: Order, options: &Options) -> Result<Self> {
        if order == self.order {
            return Ok(self);
        }
        let mut targets = indexes(self.shape, order, self.order);
        let mut numbers = Numbers::build(
            self.numbers.shape(),
            None,
            &Options::default(),
            |moved: &mut [f64]| {
                self.for_each(options, |_, value| {
                    targets.next().into_iter().for_each(|target| moved[target] = value);
                    Ok(())
                })
            },
        )?;
        (numbers.dtype, numbers.is_boolean) = (self.numbers.dtype, self.numbers.is_boolean);
        Ok(Self { order, numbers, ..self })
    }

    /// Refuses this array unless it covers the cells of `other`, which has that shape and header.
    pub fn check_covers(
        &self,
        other: &str,
        shape: [usize; 3],
        header: Option<&NiftiHeader>,
    ) -> Result<()> {
        if self.shape != shape {
            let (name, own, theirs) = (&self.name, sides(self.shape), sides(shape));
            return Err(Error::invalid(format!("{name} is {own}, but {other} is {theirs}")));
        }
        match self.header.as_ref().zip(header) {
            Some((own, theirs)) if !lie_alike(own, theirs) => {
                let why = format!("{} and {other} have different affines", self.name);
                Err(Error::invalid(why).help("resample one onto the cells of the other"))
            }
            _ => Ok(()),
        }
    }
}
