//! The options of queries, by name.

use std::ffi::c_char;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wayfield::support::{collect, report};
use wayfield::{Monitor, PlanQuery, Source};
use wayfield_request::{OptionKind, Query, Request};

use crate::places::{converted, wayfield_cell};
use crate::pointers::{free, handle, new_handle, optional_handle, text};
use crate::shared::Shared;
use crate::status::{Result, guard, invalid, wayfield_status};
use crate::values::Value;

/// From here on, a `double` may stand for several whole numbers.
const MOST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Options for queries, which any number of them may use. A query refuses one that it does not take.
#[derive(Default)]
pub struct wayfield_options {
    values: Shared<Options>,
    /// The names that have been set. Its lock is taken before that of `values`.
    names: Shared<Vec<String>>,
    is_cancelled: Arc<Cancellation>,
}

impl Drop for wayfield_options {
    /// Its fields share the flag, which nothing could lower after this.
    fn drop(&mut self) {
        self.is_cancelled.0.store(false, Relaxed);
    }
}

#[derive(Default)]
struct Cancellation(AtomicBool);

impl Monitor for Cancellation {
    fn progress(&self, _: f64) -> ControlFlow<()> {
        if self.0.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A request with no places yet, and the options that a request lacks.
pub(crate) struct Options {
    pub request: Request,
    pub start: Option<Vec<f64>>,
    pub improve: f64,
    pub timeout: f64,
    pub seed: u64,
    pub memory: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        let (request, timeout) = (Request::new(Vec::new(), None), PlanQuery::DEFAULT_TIMEOUT);
        Self { request, start: None, improve: 0.0, timeout, seed: 0, memory: None }
    }
}

/// What options are given to.
#[derive(Clone, Copy)]
pub(crate) enum Call {
    Grid(Query),
    Plan,
    Prepare,
    VolumeField,
    VolumeRoute,
}

impl Call {
    fn check(self, option: &str) -> Result {
        let (what, takes) = match self {
            Self::Grid(it @ Query::Field { .. }) => {
                ("a field", it.takes(option) || option == "start")
            }
            Self::Grid(it @ Query::Matrix) => ("a matrix", it.takes(option)),
            Self::Grid(it) => ("a route", it.takes(option)),
            Self::Plan => ("a plan", matches!(option, "improve" | "timeout" | "seed")),
            Self::Prepare => ("preparing a grid", option == "memory"),
            Self::VolumeField => ("a volume's field", matches!(option, "limit" | "start")),
            Self::VolumeRoute => ("a volume's route or matrix", option == "limit"),
        };
        let refusal = || invalid(format!("{what} does not take the option {option}"));
        (takes || option == "threads").then_some(()).ok_or_else(refusal)
    }
}

impl Options {
    /// A copy of the caller's options, or the defaults for null.
    pub unsafe fn of(options: *const wayfield_options, call: Call) -> Result<Self> {
        let Some(options) = optional_handle(options, "options")? else {
            return Ok(Self::default());
        };
        let (names, values) = (options.names.read()?, options.values.read()?);
        names.iter().try_for_each(|name| call.check(name))?;
        // A short search never asks its monitor.
        report(Some(&*options.is_cancelled), 0.0)?;
        let mut request = values.request.try_clone()?;
        request.monitor = Some(options.is_cancelled.clone());
        let start = values.start.as_ref().map(|it| collect(it.iter().copied())).transpose()?;
        Ok(Self { request, start, ..*values })
    }

    /// `sources`, each with its value of the option `start`.
    pub fn started<S>(&self, sources: Vec<S>, start: fn(S, f64) -> S) -> Result<Vec<S>> {
        let Some(starts) = &self.start else { return Ok(sources) };
        match (starts.len(), sources.len()) {
            (given, count) if given == 1 || given == count => {
                let starts = starts.iter().cycle();
                Ok(collect(sources.into_iter().zip(starts).map(|(it, &value)| start(it, value)))?)
            }
            (given, count) => {
                Err(invalid(format!("start has {given} values, but there are {count} sources")))
            }
        }
    }

    fn set(&mut self, name: &str, value: Value) -> Result {
        let number = |value: Value| match value {
            Value::Number(number) => Ok(number),
            _ => {
                let shown = value.for_grid(OptionKind::Plain)?;
                Err(invalid(format!("{name} must be a number, not {shown}")))
            }
        };
        let whole = |value| match number(value)? {
            number if (0.0..MOST_EXACT).contains(&number) && number.fract() == 0.0 => Ok(number),
            number => Err(invalid(format!(
                "{name} must be a whole number from 0, below 2^53, not {number}"
            ))),
        };
        match (name, value) {
            ("start", Value::Numbers(numbers)) => self.start = Some(numbers),
            ("start", value) => self.start = Some(vec![number(value)?]),
            ("threads", value) => self.request.threads = whole(value)? as usize,
            ("improve", value) => self.improve = number(value)?,
            ("timeout", value) => self.timeout = number(value)?,
            ("seed", value) => self.seed = whole(value)? as u64,
            ("memory", value) => self.memory = Some(whole(value)? as usize),
            ("via" | "avoid" | "stop_at", _) => return Err(invalid(format!("{name} takes cells"))),
            (_, value) => self.request.set(name, value.for_grid(Request::kind(name))?)?,
        }
        Ok(())
    }
}

/// Options that are all at their defaults. Free them with wayfield_options_free.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_options_new() -> *mut wayfield_options {
    new_handle()
}

/// Frees options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_options_free(options: *mut wayfield_options) {
    free(options);
}

unsafe fn change(
    options: *mut wayfield_options,
    name: *const c_char,
    change: impl FnOnce(&mut Options, &str) -> Result,
) -> wayfield_status {
    guard(|| {
        let (options, name) = (handle(options, "options")?, text(name, "name")?);
        let mut names = options.names.write()?;
        change(&mut *options.values.write()?, name)?;
        if !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
        Ok(())
    })
}

/// Sets an option of the manual, such as "ties" to "fewest_turns", "closest" to "true", or "limit"
/// to "40". Its range is checked by the query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_options_set(
    options: *mut wayfield_options,
    name: *const c_char,
    value: *const c_char,
) -> wayfield_status {
    change(options, name, |options, name| options.set(name, Value::of_text(value)?))
}

/// Sets an option to a number. One that is true or false takes 1 or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_options_set_number(
    options: *mut wayfield_options,
    name: *const c_char,
    value: f64,
) -> wayfield_status {
    change(options, name, |options, name| options.set(name, Value::Number(value)))
}

/// Sets an option to several numbers: one for each source for "start", or each angle and then its
/// cost for "turn_cost".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_options_set_numbers(
    options: *mut wayfield_options,
    name: *const c_char,
    values: *const f64,
    count: usize,
) -> wayfield_status {
    change(options, name, |options, name| options.set(name, Value::of_numbers(values, count)?))
}

/// Sets "via", "avoid" or "stop_at", in place of any cells that it had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_options_set_cells(
    options: *mut wayfield_options,
    name: *const c_char,
    cells: *const wayfield_cell,
    count: usize,
) -> wayfield_status {
    change(options, name, |Options { request, .. }, name| {
        let cells = converted((cells, count), "cells", wayfield_cell::on_any_grid)?;
        match name {
            "via" => request.via = collect(cells.into_iter().map(Source::from))?,
            "avoid" => request.avoid = cells,
            "stop_at" => request.stop_at = cells,
            _ => return Err(invalid(format!("there is no option named {name} that takes cells"))),
        }
        Ok(())
    })
}

/// Puts every option back to its default. Options that are cancelled stay so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_options_clear(options: *mut wayfield_options) -> wayfield_status {
    guard(|| {
        let options = handle(options, "options")?;
        let mut names = options.names.write()?;
        *options.values.write()? = Options::default();
        names.clear();
        Ok(())
    })
}

/// While this is true, queries with these options end with WAYFIELD_CANCELLED, and so may long work
/// on the fields that they gave, until the options are freed. Set it from another thread to stop a
/// search within milliseconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_options_set_cancelled(
    options: *mut wayfield_options,
    cancelled: bool,
) -> wayfield_status {
    guard(|| handle(options, "options").map(|it| it.is_cancelled.0.store(cancelled, Relaxed)))
}
