//! The field of a volume.

use std::marker::PhantomData;
use std::sync::OnceLock;

use super::options::{Options, setters};
use super::route::VolumeRoute;
use super::volume::Volume;
use crate::base::{
    Buffer, Error, Monitor, REPORT_EVERY, Result, VolumeError, brief_debug, collect,
    get_or_try_init, report, reserve, thread_count,
};
use crate::graph::Orientation;
use crate::kernel::{Distance, Precision};
use crate::volume::graph::{Graph, Stepper, VolumeSource, Voxel};
use crate::volume::search::{Descent, FieldSearch, Seed};

/// A field that is yet to be solved.
#[derive(Clone)]
#[must_use]
pub struct VolumeFieldQuery<'a> {
    volume: Volume<'a>,
    orientation: Orientation,
    sources: Result<Vec<VolumeSource>>,
    options: Options,
}

impl<'a> Volume<'a> {
    /// The distance of every cell from the nearest source.
    pub fn field_from(
        &self,
        sources: impl IntoIterator<Item = impl Into<VolumeSource>>,
    ) -> VolumeFieldQuery<'a> {
        let sources = collect(sources.into_iter().map(Into::into));
        let (volume, options) = (self.clone(), Options::default());
        VolumeFieldQuery { volume, orientation: Orientation::Forward, sources, options }
    }

    /// The distance from every cell to the nearest source.
    pub fn field_to(
        &self,
        sources: impl IntoIterator<Item = impl Into<VolumeSource>>,
    ) -> VolumeFieldQuery<'a> {
        VolumeFieldQuery { orientation: Orientation::Backward, ..self.field_from(sources) }
    }
}

impl<'a> VolumeFieldQuery<'a> {
    setters!();

    /// Solves it in 64-bit floats.
    pub fn solve(self) -> Result<VolumeField<'a>> {
        let buffer = Buffer::zeroed(self.volume.graph.lattice.cells())?;
        self.solve_into(buffer)
    }

    /// Solves it into a buffer of `f64` or `f32`, with a value for each cell. The costs of steps and
    /// their sums are worked out in that type.
    pub fn solve_into<D: Distance, B: AsRef<[D]> + AsMut<[D]>>(
        self,
        mut buffer: B,
    ) -> Result<VolumeField<'a, D, B>> {
        let Self { volume, orientation, sources, options } = self;
        let (graph, len) = (&*volume.graph, buffer.as_mut().len());
        if len != graph.lattice.cells() {
            return Err(
                VolumeError::WrongLength { layer: "out", shape: volume.shape(), len }.into()
            );
        }
        let seeds = seeds(graph, &sources?, D::PRECISION, options.monitor.as_deref())?;
        let search = FieldSearch {
            graph,
            orientation,
            seeds: &seeds,
            limit: D::PRECISION.round(options.limit()?),
            goals: &[],
            threads: thread_count(options.threads),
            monitor: options.monitor.as_deref(),
        };
        search.solve(D::either_mut(buffer.as_mut()))?;
        let (nearest, distance_type) = Default::default();
        Ok(VolumeField { volume, orientation, seeds, options, buffer, nearest, distance_type })
    }
}

brief_debug!(VolumeFieldQuery<'_>, |it| volume: it.volume);

/// The open cells of the sources, in the order that a [`Descent`] needs.
fn seeds(
    graph: &Graph,
    sources: &[VolumeSource],
    precision: Precision,
    monitor: Option<&dyn Monitor>,
) -> Result<Vec<Seed>> {
    if i32::try_from(sources.len()).is_err() {
        return Err(Error::bad_rule("sources", format!("can number {} at most", i32::MAX)));
    }
    let mut seeds = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        if (index + 1) % REPORT_EVERY == 0 {
            report(monitor, 0.0)?;
        }
        if !source.start.is_finite() {
            return Err(Error::bad_rule(
                "start",
                format!("must be a finite number, not {}", source.start),
            ));
        }
        let cells = source.open_cells(graph)?;
        if let (Some(cell), []) = (source.cell(), &cells[..]) {
            return Err(VolumeError::BlockedSource { cell, index }.into());
        }
        // Adding 0 turns -0 into 0, so that equal distances have equal bits.
        let (start, source) = (precision.round(source.start) + 0.0, index as u32);
        reserve(&mut seeds, cells.len())?;
        seeds.extend(cells.into_iter().map(|position| Seed { position, start, source }));
    }
    seeds.sort_unstable_by(|a, b| {
        a.position.cmp(&b.position).then(a.start.total_cmp(&b.start)).then(a.source.cmp(&b.source))
    });
    Ok(seeds)
}

/// The distance of every cell of a [`Volume`] from, or to, the nearest source.
pub struct VolumeField<'a, D = f64, B = Buffer<D>> {
    volume: Volume<'a>,
    orientation: Orientation,
    seeds: Vec<Seed>,
    options: Options,
    buffer: B,
    nearest: OnceLock<Buffer<i32>>,
    distance_type: PhantomData<D>,
}

impl<'a, D: Distance, B: AsRef<[D]>> VolumeField<'a, D, B> {
    /// The volume that it was solved on.
    pub fn volume(&self) -> &Volume<'a> {
        &self.volume
    }

    /// All distances, in the volume's [`Order`](crate::Order). They are infinite where unreached.
    pub fn distances(&self) -> &[D] {
        self.buffer.as_ref()
    }

    /// The distance of `cell`, unless it is unreached or outside.
    pub fn distance(&self, cell: Voxel) -> Option<D> {
        let lattice = &self.volume.graph.lattice;
        Some(self.distances()[lattice.index(lattice.locate(cell).ok()?)])
            .filter(|&it| it != D::UNREACHED)
    }

    /// The reached cell with the greatest distance, and that distance. Of several, it is the one
    /// whose indexes sort first.
    pub fn farthest(&self) -> Option<(Voxel, D)> {
        let (lattice, mut farthest) = (&self.volume.graph.lattice, None);
        let mut most = f64::NEG_INFINITY;
        for (index, &distance) in self.distances().iter().enumerate() {
            if (distance.to_f64() >= most) & (distance != D::UNREACHED) {
                let cell = lattice.voxel(lattice.at_index(index));
                if farthest.is_none_or(|(first, so_far)| distance > so_far || cell < first) {
                    (farthest, most) = (Some((cell, distance)), distance.to_f64());
                }
            }
        }
        farthest
    }

    /// For each cell, the number of the source that its [route](Self::route) has at one end, or -1
    /// where it is unreached. It is worked out on first use.
    pub fn nearest(&self) -> Result<&[i32]> {
        get_or_try_init(&self.nearest, || self.descent().nearest()).map(|nearest| &**nearest)
    }

    /// The route between `cell` and its source, in the order of travel, unless it is unreached.
    pub fn route(&self, cell: Voxel) -> Result<Option<VolumeRoute>> {
        let graph = &self.volume.graph;
        let position = graph.lattice.locate(cell)?;
        if self.distance(cell).is_none() {
            return Ok(None);
        }
        let mut path = self.descent().path(position)?;
        if self.orientation == Orientation::Forward {
            path = path.reversed(&graph.lattice);
        }
        VolumeRoute::new(graph, path).map(Some)
    }

    /// Gives back the buffer of distances.
    pub fn into_buffer(self) -> B {
        self.buffer
    }

    fn descent(&self) -> Descent<'_> {
        let stepper = Stepper::new(&self.volume.graph, self.orientation, D::PRECISION);
        Descent::new(
            stepper,
            D::either(self.distances()),
            &self.seeds,
            self.options.monitor.as_deref(),
        )
    }
}

brief_debug!([D, B] VolumeField<'_, D, B>, |it| volume: it.volume);
