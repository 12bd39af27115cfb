//! Fields of grids, in the caller's memory.

use std::ffi::c_void;

use wayfield::{Cell, Field, Source};
use wayfield_request::{Query, Request, cell_test, why_out_of_date};

use crate::grid::wayfield_grid;
use crate::options::{Call, Options, wayfield_options};
use crate::places::{cells_on, wayfield_cell, wayfield_point};
use crate::pointers::{Lent, copy_all, free, handle, new_handle, optional_handle};
use crate::pointers::{output, output_array, write_all, write_if_wanted};
use crate::samples::wayfield_type;
use crate::shared::Shared;
use crate::status::wayfield_status::WAYFIELD_OUT_OF_DATE;
use crate::status::{Failure, Result, guard, invalid, wayfield_status};

/// The direction of a cell whose way begins with a link.
pub const WAYFIELD_BY_LINK: u8 = 253;
/// The direction at a source.
pub const WAYFIELD_AT_SOURCE: u8 = 254;
/// The direction of a cell that is not reached.
pub const WAYFIELD_UNREACHED: u8 = 255;

const _: () = assert!(
    WAYFIELD_BY_LINK == wayfield::BY_LINK
        && WAYFIELD_AT_SOURCE == wayfield::AT_SOURCE
        && WAYFIELD_UNREACHED == wayfield::UNREACHED
);

/// Holds a solved field, to follow or to update. It borrows the array of distances: until the field
/// is freed or filled again, you may read that array, but must neither change nor free it.
#[derive(Default)]
pub struct wayfield_field(Shared<Option<(Solved, wayfield_grid)>>);

pub(crate) enum Solved {
    Whole(Field<'static, u32, Lent<u32>>),
    Single(Field<'static, f32, Lent<f32>>),
    Double(Field<'static, f64, Lent<f64>>),
}

/// Evaluates `$body` with `$field` bound to the engine's field inside a [`Solved`].
macro_rules! with_field {
    ($solved:expr, $field:ident => $body:expr) => {
        match $solved {
            $crate::field::Solved::Whole($field) => $body,
            $crate::field::Solved::Single($field) => $body,
            $crate::field::Solved::Double($field) => $body,
        }
    };
}
pub(crate) use with_field;

pub(crate) fn unsolved() -> Failure {
    invalid("the field has not been solved")
}

/// Every call that reads a field comes through here, so none can follow an old map.
pub(crate) unsafe fn read<T>(
    field: *const wayfield_field,
    read: impl FnOnce(&Solved) -> Result<T>,
) -> Result<T> {
    let held = handle(field, "field")?.0.read()?;
    let (solved, grid) = held.as_ref().ok_or_else(unsolved)?;
    match grid.look(|grid| with_field!(solved, field => why_out_of_date(field, grid)))? {
        Some(why) => Err(Failure::new(WAYFIELD_OUT_OF_DATE, why)),
        None => read(solved),
    }
}

/// An empty field, for queries to fill. Free it with wayfield_field_free.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_field_new() -> *mut wayfield_field {
    new_handle()
}

/// Frees a field, but not your array of its distances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_field_free(field: *mut wayfield_field) {
    free(field);
}

unsafe fn solve(
    grid: *const wayfield_grid,
    to: bool,
    sources: (*const wayfield_cell, usize),
    options: *const wayfield_options,
    (out, value_type, count): (*mut c_void, i32, usize),
    field: *mut wayfield_field,
) -> wayfield_status {
    use wayfield_type::*;
    let solve = || {
        let options = Options::of(options, Call::Grid(Query::Field { to }))?;
        let map = handle(grid, "grid")?.snapshot()?;
        let starts = options.started(cells_on(sources, "sources", map.shape())?, Source::start)?;
        let query = Request { starts, ..options.request }.field(&map, to);
        Ok(match wayfield_type::of(value_type)? {
            WAYFIELD_U32 => {
                Solved::Whole(query.solve_into(Lent::new(out.cast(), count, "out")?)?)
            }
            WAYFIELD_F32 => {
                Solved::Single(query.solve_into(Lent::new(out.cast(), count, "out")?)?)
            }
            WAYFIELD_F64 => {
                Solved::Double(query.solve_into(Lent::new(out.cast(), count, "out")?)?)
            }
            other => {
                let wanted = "WAYFIELD_F64, WAYFIELD_F32 or WAYFIELD_U32";
                return Err(invalid(format!("distances must be {wanted}, not {other:?}")));
            }
        })
    };
    guard(|| match optional_handle(field, "field")? {
        Some(field) => field.0.refill(|| Ok((solve()?, handle(grid, "grid")?.clone()))),
        None => solve().map(drop),
    })
}

/// Writes to `out` the cost of travelling from the nearest source to each cell, row after row.
///
/// `value_type` is WAYFIELD_F64, WAYFIELD_F32, or WAYFIELD_U32 if all steps are whole numbers. A cell
/// that is not reached gets INFINITY, or UINT32_MAX. `field` is NULL if you want only the distances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_field_from(
    grid: *const wayfield_grid,
    sources: *const wayfield_cell,
    source_count: usize,
    options: *const wayfield_options,
    out: *mut c_void,
    value_type: i32,
    count: usize,
    field: *mut wayfield_field,
) -> wayfield_status {
    solve(grid, false, (sources, source_count), options, (out, value_type, count), field)
}

/// The same, for the cost of travelling from each cell to the nearest source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_grid_field_to(
    grid: *const wayfield_grid,
    sources: *const wayfield_cell,
    source_count: usize,
    options: *const wayfield_options,
    out: *mut c_void,
    value_type: i32,
    count: usize,
    field: *mut wayfield_field,
) -> wayfield_status {
    solve(grid, true, (sources, source_count), options, (out, value_type, count), field)
}

/// Brings the distances up to date with the grid's edits, in place. `changed` gets the number that
/// changed, and may be NULL. With no edit, it does nothing.
///
/// From an edit until this succeeds, the distances stay as they were, and each call that reads the
/// field gives WAYFIELD_OUT_OF_DATE. It fails if a source is now blocked, unless "snap" moves that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_field_update(
    field: *mut wayfield_field,
    changed: *mut usize,
) -> wayfield_status {
    guard(|| {
        let mut held = handle(field, "field")?.0.write()?;
        let (solved, grid) = held.as_mut().ok_or_else(unsolved)?;
        let count = with_field!(solved, field => field.update(&grid.snapshot()?))?;
        write_if_wanted(changed, count, "changed")
    })
}

/// For each cell, the step toward its source: 0 is east, and 1 to 7 go clockwise, with row 0 to the
/// north. The manual's rules list the other codes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_field_direction(
    field: *const wayfield_field,
    out: *mut u8,
    count: usize,
) -> wayfield_status {
    guard(|| read(field, |it| copy_all(with_field!(it, field => field.direction())?, out, count)))
}

/// For each cell, the index of its nearest source, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_field_nearest(
    field: *const wayfield_field,
    out: *mut i32,
    count: usize,
) -> wayfield_status {
    guard(|| read(field, |it| copy_all(with_field!(it, field => field.nearest())?, out, count)))
}

/// Moves each of `cells` one step toward its source, but onto none of `avoid`. One that has no step
/// stays. They do not make way for each other, as a crowd does. The two arrays may be the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_field_step(
    field: *const wayfield_field,
    cells: *mut wayfield_cell,
    count: usize,
    avoid: *const wayfield_cell,
    avoid_count: usize,
) -> wayfield_status {
    let step = |solved: &Solved| {
        let shape = with_field!(solved, field => field.shape());
        let mut moved: Vec<Cell> = cells_on((cells, count), "cells", shape)?;
        let is_avoided = cell_test(cells_on((avoid, avoid_count), "avoid", shape)?, count);
        with_field!(solved, field => field.step_all(&mut moved, is_avoided))?;
        write_all(output_array(cells, count, "cells")?, moved.into_iter().map(Into::into));
        Ok(())
    };
    guard(|| read(field, step))
}

/// The unit vector, in rows and columns, that leads from `point` toward the source. It is zero in a
/// source's cell, at a link to take, and where the field is not reached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_field_heading(
    field: *const wayfield_field,
    point: wayfield_point,
    out: *mut wayfield_point,
) -> wayfield_status {
    guard(|| {
        let heading = read(field, |it| Ok(with_field!(it, field => field.heading(point))?))?;
        output(out, "out")?.write(heading.into());
        Ok(())
    })
}
