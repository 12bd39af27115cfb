//! Volumes, with their routes and matrices.

use wayfield::{Volume, VolumeRoute, VolumeSource, Voxel};
use wayfield_request::why_no_volume_route;

use crate::builder::wayfield_builder;
use crate::grid::matrix_len;
use crate::options::{Call, Options, wayfield_options};
use crate::places::{converted, wayfield_voxel};
use crate::pointers::{exact_output, free, handle, new_handle, output};
use crate::pointers::{write_all, write_handle, write_list};
use crate::route::wayfield_route_summary;
use crate::shared::Answer;
use crate::status::{Failure, Result, guard, no_route, wayfield_status, worded};

/// A map in three dimensions, with its rules of movement. It never changes.
pub struct wayfield_volume(pub(crate) Volume<'static>);

/// Holds one route through a volume. Reading an empty one gives WAYFIELD_NO_ROUTE.
#[derive(Default)]
pub struct wayfield_volume_route(pub(crate) Answer<VolumeRoute>);

/// Gives a volume's query the options of a request.
macro_rules! with_options {
    ($query:expr, $request:expr) => {{
        let query = $query.limit($request.limit).threads($request.threads);
        $request.monitor.into_iter().fold(query, |query, monitor| query.monitor(monitor))
    }};
}
pub(crate) use with_options;

pub(crate) unsafe fn places(
    cells: (*const wayfield_voxel, usize),
    name: &str,
) -> Result<Vec<VolumeSource>> {
    converted(cells, name, |cell| cell.checked().map(Into::into))
}

/// Checks the layers and rules, and builds a volume. The builder may be used again.
/// Free `*out` with wayfield_volume_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_new(
    builder: *const wayfield_builder,
    out: *mut *mut wayfield_volume,
) -> wayfield_status {
    guard(|| write_handle(out, || handle(builder, "builder")?.volume().map(wayfield_volume)))
}

/// Frees a volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_free(volume: *mut wayfield_volume) {
    free(volume);
}

/// How many cells lie along each axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_shape(
    volume: *const wayfield_volume,
    out: *mut wayfield_voxel,
) -> wayfield_status {
    guard(|| {
        output(out, "out")?.write(handle(volume, "volume")?.0.shape().into());
        Ok(())
    })
}

/// As wayfield_grid_matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_matrix(
    volume: *const wayfield_volume,
    starts: *const wayfield_voxel,
    start_count: usize,
    goals: *const wayfield_voxel,
    goal_count: usize,
    options: *const wayfield_options,
    out: *mut f64,
    count: usize,
) -> wayfield_status {
    guard(|| {
        let out = exact_output(out, count, matrix_len(start_count, goal_count)?)?;
        let request = Options::of(options, Call::VolumeRoute)?.request;
        let starts = places((starts, start_count), "starts")?;
        let query =
            handle(volume, "volume")?.0.matrix(starts, places((goals, goal_count), "goals")?);
        write_all(out, with_options!(query, request).solve()?.into_iter());
        Ok(())
    })
}

/// An empty route, for queries to fill. Free it with wayfield_volume_route_free.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_volume_route_new() -> *mut wayfield_volume_route {
    new_handle()
}

/// Frees a route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_route_free(route: *mut wayfield_volume_route) {
    free(route);
}

/// As wayfield_grid_route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_find_route(
    volume: *const wayfield_volume,
    start: wayfield_voxel,
    goal: wayfield_voxel,
    options: *const wayfield_options,
    route: *mut wayfield_volume_route,
) -> wayfield_status {
    let find = || {
        let request = Options::of(options, Call::VolumeRoute)?.request;
        let (volume, start, goal) =
            (&handle(volume, "volume")?.0, start.checked()?, goal.checked()?);
        let (query, limit) = (volume.route(start, goal), request.limit);
        let found = with_options!(query, request).solve()?;
        found.ok_or_else(|| explained(volume, [start, goal], limit))
    };
    guard(|| handle(route, "route")?.0.refill(find))
}

fn explained(volume: &Volume, ends: [Voxel; 2], limit: f64) -> Failure {
    let (is_blocked, clearance) = (ends.map(|end| !volume.is_open(end)), volume.rules().clearance);
    no_route(move || {
        let [start, goal] = ends.map(|[i, j, k]| format!("({i}, {j}, {k})"));
        let ends = [(&*start, is_blocked[0]), (&*goal, is_blocked[1])];
        let (why, hint) = why_no_volume_route(ends, limit, clearance);
        hint.iter().fold(worded(&why), |why, hint| format!("{why}; {}", worded(hint)))
    })
}

unsafe fn read(
    route: *const wayfield_volume_route,
    read: impl FnOnce(&VolumeRoute) -> Result,
) -> wayfield_status {
    guard(|| handle(route, "route")?.0.read("route", read))
}

/// The route's figures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_route_summarise(
    route: *const wayfield_volume_route,
    out: *mut wayfield_route_summary,
) -> wayfield_status {
    read(route, |route| {
        output(out, "out")?.write(wayfield_route_summary {
            cost: route.cost(),
            length: route.length(),
            cell_count: route.cells().len(),
            start_index: 0,
            goal_index: 0,
            arrived: 1,
        });
        Ok(())
    })
}

/// Lists its cells in the order of travel, with both ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_route_cells(
    route: *const wayfield_volume_route,
    out: *mut wayfield_voxel,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |route| write_list(route.cells().iter().map(|&it| it.into()), out, capacity, count))
}

/// Lists the cost so far at each of its cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_route_costs(
    route: *const wayfield_volume_route,
    out: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> wayfield_status {
    read(route, |route| write_list(route.costs().iter().copied(), out, capacity, count))
}
