//! `wayfield-bindgen MODULE FOLDER` writes a WebAssembly module and its JavaScript glue to a folder.

mod panics;

use std::error::Error;

use panics::{TrapOnPanic, blank_locations};
use walrus::ir::{BinaryOp, Binop, VisitorMut, dfs_pre_order_mut};
use wasm_bindgen_cli_support::Bindgen;

/// Makes vector `min` and `max` the kind that is one instruction on x86, and not eight. They differ
/// only at NaN and in the sign of zero, which `fearless_simd` leaves open.
struct FastMinMax;

impl VisitorMut for FastMinMax {
    fn visit_binop_mut(&mut self, Binop { op }: &mut Binop) {
        match op {
            BinaryOp::F64x2Min => *op = BinaryOp::F64x2PMin,
            BinaryOp::F64x2Max => *op = BinaryOp::F64x2PMax,
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: wayfield-bindgen MODULE FOLDER".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("native")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate_output()?;
    let mut traps = TrapOnPanic::new(output.wasm());
    for (_, function) in output.wasm_mut().funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut FastMinMax, function, function.entry_block());
        dfs_pre_order_mut(&mut traps, function, function.entry_block());
    }
    blank_locations(output.wasm_mut());
    Ok(output.emit(folder)?)
}
