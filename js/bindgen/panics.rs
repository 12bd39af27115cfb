//! Turns panics into plain traps. The module has nowhere to print a panic's message, so JavaScript
//! sees the same `RuntimeError` either way.

use std::collections::HashSet;

use walrus::ir::{Call, Instr, InstrSeq, Value, VisitorMut};
use walrus::{ConstExpr, Data, DataKind, FunctionId, Module};

/// Drops each call that panics, with the instructions that work out its message and place.
pub struct TrapOnPanic(HashSet<FunctionId>);

impl TrapOnPanic {
    pub fn new(module: &Module) -> Self {
        // Some functions of wasm-bindgen have such names too, but they throw an error of their own.
        let panics = |name: &str| {
            (name.contains("panic") || name.contains("_fail")) && !name.contains("wasm_bindgen")
        };
        let named = module.funcs.iter().filter(|it| it.name.as_deref().is_some_and(panics));
        Self(named.map(|function| function.id()).collect())
    }
}

impl VisitorMut for TrapOnPanic {
    fn start_instr_seq_mut(&mut self, InstrSeq { instrs, .. }: &mut InstrSeq) {
        if let [before @ .., (Instr::Call(Call { func }), _), (Instr::Unreachable(_), _)] =
            &instrs[..]
            && self.0.contains(func)
        {
            let kept = before.iter().rposition(|(instr, _)| !only_computes(instr));
            instrs.drain(kept.map_or(0, |last| last + 1)..=before.len());
        }
    }
}

/// Blanks the records of where each panic is: a file name's address and length, a line and a column.
pub fn blank_locations(module: &mut Module) {
    for id in Vec::from_iter(module.data.iter().map(|data| data.id())) {
        let Data { kind, value, .. } = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = *kind else {
            continue;
        };
        for at in (0..value.len().saturating_sub(15)).step_by(4) {
            let word = |at: usize| u32::from_le_bytes(*value[at..].first_chunk().unwrap()) as usize;
            let name = word(at).checked_sub(start as usize).and_then(|at| value.get(at..));
            if name.and_then(|it| it.get(..=word(at + 4))).is_some_and(is_source_file) {
                value[at..at + 16].fill(0);
            }
        }
    }
}

fn is_source_file(name: &[u8]) -> bool {
    name.strip_suffix(b".rs\0").is_some_and(|stem| !stem.contains(&0))
}

/// Whether it neither branches nor calls.
fn only_computes(instr: &Instr) -> bool {
    use Instr::{Binop, Const, Load, LocalGet, LocalSet, LocalTee, Select, Store, Unop};
    matches!(
        instr,
        Binop(_)
            | Const(_)
            | Load(_)
            | LocalGet(_)
            | LocalSet(_)
            | LocalTee(_)
            | Select(_)
            | Store(_)
            | Unop(_)
    )
}
