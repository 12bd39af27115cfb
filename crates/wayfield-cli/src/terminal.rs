//! Writes to standard error: errors, notes and progress.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use wayfield::Monitor;
use wayfield_io::{Progress, printable};

use crate::signals;

/// Work that ends sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
const FRAME: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;

/// The step that reading or writing last told of, and the share of it that was done.
static STEP: Mutex<Option<(&str, f64)>> = Mutex::new(None);

/// The hook by which the slow steps of reading and writing show beside their spinner, and learn of Ctrl-C.
pub fn steps() -> Progress {
    Progress::new(|step, done| {
        *STEP.lock().unwrap_or_else(PoisonError::into_inner) = Some((step, done));
        if signals::is_caught() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

#[derive(Clone, Copy)]
pub struct Terminal {
    pub quiet: bool,
    /// Whether progress is printed as lines, for a program that runs the command.
    pub progress_lines: bool,
}

impl Terminal {
    pub fn error(self, error: &wayfield_io::Error) {
        say(AnsiColor::Red.on_default().bold(), "error", error);
    }

    /// Prints why there is no route, and what might give one, even with `--quiet`.
    pub fn no_route(self, why: &str, help: Option<&str>) {
        let help = help.map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        say(AnsiColor::Yellow.on_default().bold(), "no route", printable(why) + &help);
    }

    pub fn note(self, note: &str) {
        self.remark("note", note);
    }

    pub fn remark(self, label: &str, text: &str) {
        if !self.quiet {
            say(AnsiColor::Cyan.on_default(), label, printable(text));
        }
    }

    /// Runs `work`, with a bar if it takes long and standard error is a terminal.
    pub fn with_progress<T>(
        self,
        what: &'static str,
        work: impl FnOnce(Arc<dyn Monitor>) -> T,
    ) -> T {
        let done = Arc::new(AtomicU64::new(0));
        let reported = Arc::clone(&done);
        let monitor = Arc::new(move |share: f64| {
            reported.store((share * BAR_STEPS as f64) as u64, Ordering::Relaxed);
            ControlFlow::Continue(())
        });
        self.showing(what, "{msg} [{bar:40}] {percent}% {elapsed}", &done, || work(monitor))
    }

    /// The same with a spinner, for work that cannot tell how far it has come.
    pub fn while_busy<T>(self, what: &'static str, work: impl FnOnce() -> T) -> T {
        self.showing(what, "{msg} {spinner} {elapsed}", &AtomicU64::new(0), work)
    }

    fn showing<T>(
        self,
        what: &'static str,
        template: &str,
        done: &AtomicU64,
        work: impl FnOnce() -> T,
    ) -> T {
        if !self.progress_lines && (self.quiet || !io::stderr().is_terminal()) {
            return work();
        }
        // Forgets the last step of earlier work.
        take_step();
        let (running, ended) = mpsc::channel::<()>();
        let draw = move || {
            let ends_within = |time| ended.recv_timeout(time) != Err(RecvTimeoutError::Timeout);
            match self.progress_lines {
                true => print_lines(what, done, ends_within),
                false => draw_bar(what, template, done, ends_within),
            }
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the work goes on without a bar.
            let _ = thread::Builder::new().spawn_scoped(scope, draw);
            let _running = running;
            work()
        })
    }
}

fn take_step() -> Option<(&'static str, f64)> {
    STEP.lock().unwrap_or_else(PoisonError::into_inner).take()
}

fn in_percent((step, done): (&str, f64)) -> String {
    format!("{step} {:.0}%", 100.0 * done)
}

fn draw_bar(
    what: &'static str,
    template: &str,
    done: &AtomicU64,
    ends_within: impl Fn(Duration) -> bool,
) {
    if ends_within(BAR_DELAY) {
        return;
    }
    let Ok(style) = ProgressStyle::with_template(template) else { return };
    let bar = ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("=> "));
    let bar = bar.with_message(what).with_elapsed(BAR_DELAY);
    while !ends_within(FRAME) {
        bar.set_message(take_step().map_or(what.into(), in_percent));
        bar.update(|state| state.set_pos(done.load(Ordering::Relaxed)));
    }
    bar.finish_and_clear();
}

/// Prints a line such as `progress: searching 40%` at the start, and whenever it would differ.
fn print_lines(what: &'static str, done: &AtomicU64, ends_within: impl Fn(Duration) -> bool) {
    let mut shown = in_percent((what, 0.0));
    say(Style::new(), "progress", &shown);
    while !ends_within(FRAME) {
        let share = done.load(Ordering::Relaxed) as f64 / BAR_STEPS as f64;
        let line = take_step().or((share > 0.0).then_some((what, share))).map(in_percent);
        if let Some(line) = line.filter(|line| *line != shown) {
            say(Style::new(), "progress", &line);
            shown = line;
        }
    }
}

/// The rows and columns of standard output, if it is a terminal.
pub fn size() -> Option<(usize, usize)> {
    let (rows, cols) = io::stdout().is_terminal().then(|| console::Term::stdout().size())?;
    Some((rows.into(), cols.into()))
}

/// Prints a labelled line. `anstream` drops the colour in a pipe or a file, and under `NO_COLOR`.
fn say(style: Style, label: &str, text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(format!("{style}{label}:{style:#} {text}\n").as_bytes());
}
