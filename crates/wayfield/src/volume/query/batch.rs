//! Many routes, and matrices of costs, on all cores.

use super::options::{Options, setters};
use super::route::VolumeRoute;
use super::router::{Router, open_cells};
use super::volume::Volume;
use crate::base::{
    Result, brief_debug, collect, filled, for_each_parallel, thread_count, try_collect,
};
use crate::volume::graph::VolumeSource;

/// Routes that are yet to be found.
#[derive(Clone)]
#[must_use]
pub struct VolumeBatchQuery<'v> {
    volume: &'v Volume<'v>,
    pairs: Result<Vec<[VolumeSource; 2]>>,
    options: Options,
}

/// A matrix that is yet to be solved.
#[derive(Clone)]
#[must_use]
pub struct VolumeMatrixQuery<'v> {
    volume: &'v Volume<'v>,
    sources: Result<Vec<VolumeSource>>,
    targets: Result<Vec<VolumeSource>>,
    options: Options,
}

impl Volume<'_> {
    /// A cheapest route for each pair of a start and a goal.
    pub fn routes(
        &self,
        pairs: impl IntoIterator<Item = (impl Into<VolumeSource>, impl Into<VolumeSource>)>,
    ) -> VolumeBatchQuery<'_> {
        let pairs = collect(pairs.into_iter().map(|(start, goal)| [start.into(), goal.into()]));
        VolumeBatchQuery { volume: self, pairs, options: Options::default() }
    }

    /// The cost from each source to each target.
    pub fn matrix(
        &self,
        sources: impl IntoIterator<Item = impl Into<VolumeSource>>,
        targets: impl IntoIterator<Item = impl Into<VolumeSource>>,
    ) -> VolumeMatrixQuery<'_> {
        let sources = collect(sources.into_iter().map(Into::into));
        let targets = collect(targets.into_iter().map(Into::into));
        VolumeMatrixQuery { volume: self, sources, targets, options: Options::default() }
    }
}

impl VolumeBatchQuery<'_> {
    setters!();

    /// What [`Volume::route`] gives for each pair.
    pub fn solve(self) -> Result<Vec<Option<VolumeRoute>>> {
        let (graph, pairs) = (&self.volume.graph, self.pairs?);
        let mut routes = filled(None, pairs.len())?;
        for_each_with_router(
            self.volume,
            &self.options,
            pairs.iter().zip(&mut routes),
            |router, ([start, goal], route)| {
                *route = router.route(&open_cells(graph, start)?, open_cells(graph, goal)?)?;
                Ok(())
            },
        )?;
        Ok(routes)
    }
}

impl VolumeMatrixQuery<'_> {
    setters!();

    /// The costs, with a row for each source. They are infinite where there is no route.
    pub fn solve(self) -> Result<Vec<f64>> {
        let open = |places: Vec<VolumeSource>| {
            try_collect(places.iter().map(|it| open_cells(&self.volume.graph, it)))
        };
        let (sources, targets) = (open(self.sources?)?, open(self.targets?)?);
        let mut costs = filled(f64::INFINITY, sources.len().saturating_mul(targets.len()))?;
        let rows = sources.iter().zip(costs.chunks_mut(targets.len().max(1)));
        for_each_with_router(self.volume, &self.options, rows, |router, (starts, costs)| {
            router.costs(starts, &targets, costs)
        })?;
        Ok(costs)
    }
}

brief_debug!(VolumeBatchQuery<'_>, |it| volume: it.volume);
brief_debug!(VolumeMatrixQuery<'_>, |it| volume: it.volume);

/// Each thread's search may turn into a field. Together, those take no more than this, or else one field.
const MOST_FIELD_BYTES: u64 = 4 << 30;

/// Shares `items` between threads. Those that are left over go to the items' own searches.
fn for_each_with_router<I: ExactSizeIterator + Send>(
    volume: &Volume,
    options: &Options,
    items: I,
    each: impl Fn(&mut Router, I::Item) -> Result<()> + Sync,
) -> Result<()> {
    let threads = thread_count(options.threads);
    let field_bytes = size_of::<f64>() as u64 * volume.graph.lattice.cells() as u64;
    let routers = threads.min(items.len()).min((MOST_FIELD_BYTES / field_bytes) as usize).max(1);
    let threads_each = threads / routers;
    for_each_parallel(items, routers, (options.monitor.as_deref(), 1.0), |items, monitor| {
        let mut router = Router::new(volume, options, threads_each, Some(monitor))?;
        for item in items {
            each(&mut router, item)?;
        }
        Ok(())
    })
}
