//! Fields of volumes, in the caller's memory.

use std::ffi::c_void;

use wayfield::{VolumeField, VolumeSource};

use crate::field::unsolved;
use crate::options::{Call, Options, wayfield_options};
use crate::places::wayfield_voxel;
use crate::pointers::{Lent, copy_all, free, handle, new_handle, optional_handle};
use crate::samples::wayfield_type;
use crate::shared::Shared;
use crate::status::{Result, guard, invalid, no_route, wayfield_status};
use crate::volume::{places, wayfield_volume, wayfield_volume_route, with_options};

/// Holds a solved field of a volume. It borrows the array of distances, as a wayfield_field does.
#[derive(Default)]
pub struct wayfield_volume_field(Shared<Option<SolvedVolume>>);

enum SolvedVolume {
    Single(VolumeField<'static, f32, Lent<f32>>),
    Double(VolumeField<'static, f64, Lent<f64>>),
}
use SolvedVolume::{Double, Single};

/// An empty field, for queries to fill. Free it with wayfield_volume_field_free.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_volume_field_new() -> *mut wayfield_volume_field {
    new_handle()
}

/// Frees a field, but not your array of its distances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_field_free(field: *mut wayfield_volume_field) {
    free(field);
}

unsafe fn solve(
    volume: *const wayfield_volume,
    to: bool,
    sources: (*const wayfield_voxel, usize),
    options: *const wayfield_options,
    (out, value_type, count): (*mut c_void, i32, usize),
    field: *mut wayfield_volume_field,
) -> wayfield_status {
    use wayfield_type::*;
    let solve = || {
        let (volume, options) =
            (handle(volume, "volume")?, Options::of(options, Call::VolumeField)?);
        let sources = options.started(places(sources, "sources")?, VolumeSource::start)?;
        let query = if to { volume.0.field_to(sources) } else { volume.0.field_from(sources) };
        let query = with_options!(query, options.request);
        match wayfield_type::of(value_type)? {
            WAYFIELD_F32 => Ok(Single(query.solve_into(Lent::new(out.cast(), count, "out")?)?)),
            WAYFIELD_F64 => Ok(Double(query.solve_into(Lent::new(out.cast(), count, "out")?)?)),
            other => {
                let wanted = "WAYFIELD_F64 or WAYFIELD_F32";
                Err(invalid(format!("a volume's distances must be {wanted}, not {other:?}")))
            }
        }
    };
    guard(|| match optional_handle(field, "field")? {
        Some(field) => field.0.refill(solve),
        None => solve().map(drop),
    })
}

/// As wayfield_grid_field_from, in WAYFIELD_F64 or WAYFIELD_F32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_field_from(
    volume: *const wayfield_volume,
    sources: *const wayfield_voxel,
    source_count: usize,
    options: *const wayfield_options,
    out: *mut c_void,
    value_type: i32,
    count: usize,
    field: *mut wayfield_volume_field,
) -> wayfield_status {
    solve(volume, false, (sources, source_count), options, (out, value_type, count), field)
}

/// As wayfield_grid_field_to, in WAYFIELD_F64 or WAYFIELD_F32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_field_to(
    volume: *const wayfield_volume,
    sources: *const wayfield_voxel,
    source_count: usize,
    options: *const wayfield_options,
    out: *mut c_void,
    value_type: i32,
    count: usize,
    field: *mut wayfield_volume_field,
) -> wayfield_status {
    solve(volume, true, (sources, source_count), options, (out, value_type, count), field)
}

unsafe fn read<T>(
    field: *const wayfield_volume_field,
    read: impl FnOnce(&SolvedVolume) -> Result<T>,
) -> Result<T> {
    read(handle(field, "field")?.0.read()?.as_ref().ok_or_else(unsolved)?)
}

/// As wayfield_field_nearest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_field_nearest(
    field: *const wayfield_volume_field,
    out: *mut i32,
    count: usize,
) -> wayfield_status {
    let copy = |solved: &_| match solved {
        Single(field) => copy_all(field.nearest()?, out, count),
        Double(field) => copy_all(field.nearest()?, out, count),
    };
    guard(|| read(field, copy))
}

/// As wayfield_field_route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_volume_field_route(
    field: *const wayfield_volume_field,
    cell: wayfield_voxel,
    route: *mut wayfield_volume_route,
) -> wayfield_status {
    let find = |solved: &_| {
        let found = match solved {
            Single(field) => field.route(cell.checked()?)?,
            Double(field) => field.route(cell.checked()?)?,
        };
        let wayfield_voxel { i, j, k } = cell;
        found.ok_or_else(|| no_route(move || format!("the field does not reach ({i}, {j}, {k})")))
    };
    guard(|| handle(route, "route")?.0.refill(|| read(field, find)))
}
