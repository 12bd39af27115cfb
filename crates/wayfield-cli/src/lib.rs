//! The `wayfield` command as a function, so that the Python package can install it too.

mod args;
mod commands;
mod job;
mod outputs;
mod signals;
mod terminal;
mod volume;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, FromArgMatches};
use wayfield_io::{ErrorKind, Result};

use args::{Cli, Command};
use terminal::Terminal;

/// How a command that did its work ended.
#[derive(Clone, Copy)]
enum Outcome {
    Success = 0,
    /// There is no route, or a scenario does not match.
    NotFound = 1,
}

/// The exit status for bad usage, bad input or failed output.
const FAILURE: u8 = 2;

/// Runs the command and returns its exit status. The first argument is the program's name.
pub fn run<T: Into<OsString> + Clone>(args: impl IntoIterator<Item = T>) -> u8 {
    signals::survive_file_size_limit();
    let matches = Cli::command().try_get_matches_from(args);
    let (cli, matches) = match matches.and_then(|it| Ok((Cli::from_arg_matches(&it)?, it))) {
        Ok(parsed) => parsed,
        Err(usage) => {
            let unprinted = usage.print().is_err_and(|e| e.kind() != io::ErrorKind::BrokenPipe);
            return if usage.use_stderr() || unprinted { FAILURE } else { 0 };
        }
    };
    let terminal = Terminal { quiet: cli.quiet, progress_lines: cli.progress };
    let on_volume = volume::run(&cli.command, &matches, terminal);
    let outcome = on_volume.unwrap_or_else(|| dispatch(&cli.command, terminal));
    match outcome.and_then(|outcome| Ok(io::stdout().flush().map(|()| outcome)?)) {
        Ok(outcome) => outcome as u8,
        Err(error) if error.kind() == ErrorKind::Os(io::ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            terminal.error(&error);
            FAILURE
        }
    }
}

fn dispatch(command: &Command, terminal: Terminal) -> Result<Outcome> {
    match command {
        Command::Maze { file } => commands::maze::run(file, terminal),
        Command::Climb { file, show } => commands::climb::run(file, *show, terminal),
        Command::Field(args) => commands::field::run(args, terminal),
        Command::Route(args) => commands::route::run(args, terminal),
        Command::Matrix(args) => commands::matrix::run(args, terminal),
        Command::Network(args) => commands::network::run(args, terminal),
        Command::Plan(args) => commands::plan::run(args, terminal),
        Command::Scen(args) => commands::scen::run(args, terminal),
        Command::Corridor(args) => commands::corridor::run(args, terminal),
        Command::Info(args) => commands::info::run(args, terminal),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "wayfield", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Outcome::Success)
        }
    }
}
