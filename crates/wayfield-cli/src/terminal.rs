//! All that goes to standard error: errors, notes and progress.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use wayfield::Monitor;
use wayfield_io::printable;

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const BAR_STEPS: u64 = 1000;

#[derive(Clone, Copy)]
pub struct Terminal {
    quiet: bool,
}

impl Terminal {
    pub fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    pub fn error(self, error: &wayfield_io::Error) {
        say(AnsiColor::Red.on_default().bold(), "error", error);
    }

    /// Why there is no route, and what might give one. Like an error, it is never quiet.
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

    /// Runs `work`, with a bar if it takes long and someone is watching.
    pub fn with_progress<T>(
        self,
        what: &'static str,
        work: impl FnOnce(Arc<dyn Monitor>) -> T,
    ) -> T {
        let watched = !self.quiet && io::stderr().is_terminal();
        let style = ProgressStyle::with_template("{msg} [{bar:40}] {percent}% {elapsed}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let target =
            if watched { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let bar = ProgressBar::with_draw_target(Some(BAR_STEPS), target);
        let bar = bar.with_style(style).with_message(what);
        let (started, shown) = (Instant::now(), bar.clone());
        let result = work(Arc::new(move |done: f64| {
            // A field keeps its monitor, and may call it after the bar is gone.
            if watched && started.elapsed() > PATIENCE && !shown.is_finished() {
                shown.set_position((done * BAR_STEPS as f64) as u64);
            }
            ControlFlow::Continue(())
        }));
        bar.finish_and_clear();
        result
    }
}

/// The rows and columns of standard output, if it is a terminal.
pub fn size() -> Option<(usize, usize)> {
    let (rows, cols) = io::stdout().is_terminal().then(|| console::Term::stdout().size())?;
    Some((rows.into(), cols.into()))
}

/// `anstream` drops the colour off a terminal, and under `NO_COLOR`.
fn say(style: Style, label: &str, text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(format!("{style}{label}:{style:#} {text}\n").as_bytes());
}
