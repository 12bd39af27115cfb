//! Arrays whose type the caller names.

use std::ffi::c_void;

use bytemuck::Pod;
use wayfield::{Buffer, Layer, Sample, Shape};

use crate::pointers::Lent;
use crate::status::{Result, invalid};

/// The type of the values in an array. Functions take it as the int32_t `value_type`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum wayfield_type {
    WAYFIELD_BOOL = 1,
    WAYFIELD_U8 = 2,
    WAYFIELD_I8 = 3,
    WAYFIELD_U16 = 4,
    WAYFIELD_I16 = 5,
    WAYFIELD_U32 = 6,
    WAYFIELD_I32 = 7,
    WAYFIELD_U64 = 8,
    WAYFIELD_I64 = 9,
    WAYFIELD_F32 = 10,
    WAYFIELD_F64 = 11,
}
use wayfield_type::*;

impl wayfield_type {
    /// C may pass any number as an enum, and Rust must never hold such a one.
    pub(crate) fn of(value_type: i32) -> Result<Self> {
        #[rustfmt::skip]
        let all = [
            WAYFIELD_BOOL, WAYFIELD_U8, WAYFIELD_I8, WAYFIELD_U16, WAYFIELD_I16, WAYFIELD_U32,
            WAYFIELD_I32, WAYFIELD_U64, WAYFIELD_I64, WAYFIELD_F32, WAYFIELD_F64,
        ];
        let found = all.into_iter().find(|&it| it as i32 == value_type);
        found.ok_or_else(|| invalid(format!("{value_type} is not a wayfield_type")))
    }
}

/// Whether a layer has its own copy of the caller's array.
#[derive(Clone, Copy)]
pub(crate) enum Ownership {
    Copied,
    Borrowed,
}

/// The layer of an array that has a value for each cell of `shape`.
pub(crate) unsafe fn layer(
    values: *const c_void,
    value_type: wayfield_type,
    shape: Shape,
    ownership: Ownership,
) -> Result<Layer<'static>> {
    let typed = match value_type {
        // A byte that C calls a bool may hold anything.
        WAYFIELD_BOOL | WAYFIELD_U8 => typed_layer::<u8>,
        WAYFIELD_I8 => typed_layer::<i8>,
        WAYFIELD_U16 => typed_layer::<u16>,
        WAYFIELD_I16 => typed_layer::<i16>,
        WAYFIELD_U32 => typed_layer::<u32>,
        WAYFIELD_I32 => typed_layer::<i32>,
        WAYFIELD_U64 => typed_layer::<u64>,
        WAYFIELD_I64 => typed_layer::<i64>,
        WAYFIELD_F32 => typed_layer::<f32>,
        WAYFIELD_F64 => typed_layer::<f64>,
    };
    typed(values, shape, ownership)
}

unsafe fn typed_layer<T: Sample + Pod + Send + Sync>(
    values: *const c_void,
    shape: Shape,
    ownership: Ownership,
) -> Result<Layer<'static>> {
    let lent = Lent::new(values.cast::<T>(), shape.cells(), "values")?;
    Ok(match ownership {
        Ownership::Borrowed => Layer::new(shape.rows, shape.cols, lent),
        Ownership::Copied => {
            let mut copy = Buffer::<T>::zeroed(shape.cells())?;
            copy.copy_from_slice(lent.as_ref());
            Layer::new(shape.rows, shape.cols, copy)
        }
    })
}
