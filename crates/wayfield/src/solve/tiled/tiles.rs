//! How the kernel is set up for a graph.

use super::isotropic::Isotropic;
use super::sampled::Sampled;
use crate::base::{Result, Shape};
use crate::graph::{Graph, Link, Orientation, Planes, Scheme};
use crate::index::GoalHeuristic;
use crate::kernel::{
    Dirty, Estimate, Relaxed, Sidestepping, Steps, Tile, TileQueue, Tiling, relax,
};
use crate::tile::{Lane, TileBuffer};

/// Tiles of `side` × `side`.
pub(crate) fn tiling(graph: &Graph, side: usize) -> Tiling {
    // Two cells that depend on each other would otherwise take many visits to both of two tiles.
    let has_cycles = graph.properties.any_angle == Some(Scheme::Sampled);
    let shared = if has_cycles { 2 } else { graph.steps.reach() };
    Tiling::new(graph.shape, [graph.wrap.y(), graph.wrap.x()], side, shared)
}

/// An empty queue for so many `threads`, which leads towards the goals of `heuristic`.
pub(crate) fn tile_queue(
    tiling: Tiling,
    threads: usize,
    heuristic: Option<GoalHeuristic>,
) -> Result<TileQueue> {
    let estimate = heuristic.map(|heuristic| -> Estimate {
        Box::new(move |tile| {
            let (middle, reach) = tiling.middle(tile);
            heuristic.around(middle, reach)
        })
    });
    TileQueue::new(tiling.shape(), threads, estimate)
}

/// Runs the kernel with the update that suits the graph. `fallen` has the rows and the columns that
/// hold all the cells that have fallen.
pub(crate) fn relax_tile<T: Lane, const N: usize>(
    tiles: [&mut TileBuffer<T, N>; 2],
    planes: &mut Planes<T, N>,
    (dirty, fallen): (Dirty, [u64; 2]),
) -> Relaxed {
    let graph = planes.graph();
    macro_rules! run {
        ($update:expr) => {
            relax(graph.tuning.level, tiles, planes, $update, dirty)
        };
    }
    if !T::WHOLE
        && graph.steps.has_diagonals()
        && let Some(mut formed) = planes.formed()
    {
        return relax(graph.tuning.level, tiles, &mut formed, Steps::<3>, dirty);
    }
    match (graph.steps.has_diagonals(), graph.steps.reach(), graph.properties.any_angle) {
        (false, ..) if planes.changes_often() => run!(Sidestepping),
        (false, ..) => run!(Steps::<1>),
        (_, 1, None) => run!(Steps::<3>),
        _ if T::WHOLE => unreachable!("only straight and diagonal steps can be whole numbers long"),
        (.., None) => run!(Steps::<5>),
        _ if !T::DOUBLE => unreachable!("any-angle moves are refused in 32-bit floats"),
        (.., Some(Scheme::Isotropic)) => run!(Isotropic),
        (.., Some(Scheme::Sampled)) => run!(Sampled::new(fallen)),
    }
}

/// The links that a search may go on by from the cells of `tile`.
pub(crate) fn links_in<'g>(
    graph: &'g Graph,
    tiling: &Tiling,
    tile: Tile,
    orientation: Orientation,
) -> impl Iterator<Item = &'g Link> + use<'g> {
    let (Shape { rows, cols }, links) = (graph.shape, &graph.links);
    let across = tiling.across.span(tile.col);
    tiling.down.span(tile.row).flat_map(move |row| {
        let row = if row < rows { row } else { row - rows };
        let past_seam = links.in_row(row, 0..across.end.saturating_sub(cols), orientation);
        links.in_row(row, across.clone(), orientation).iter().chain(past_seam)
    })
}
