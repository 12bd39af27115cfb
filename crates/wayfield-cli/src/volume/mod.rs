//! The commands, when their files hold volumes.

mod commands;
mod job;
mod scen;

use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory};
use wayfield_io::{Error, Result, is_volume};

use crate::Outcome;
use crate::args::{Cli, Command, CorridorArgs, NetworkArgs, PlanArgs};
use crate::terminal::Terminal;

/// The arguments that volumes take, by their ids. All others are refused.
const TAKEN: &[&str] = &[
    "file",
    "map",
    "cost",
    "image",
    "walls",
    "nodata",
    "max_cells",
    "moves",
    "corners",
    "spacing",
    "diagonal",
    "wrap",
    "charge",
    "clearance",
    "contrast",
    "from",
    "to",
    "limit",
    "nearest",
    "output",
    "format",
    "dtype",
    "threads",
    "quiet",
    "progress",
];

/// Runs the command if it is about a volume, and otherwise gives `None`.
pub fn run(command: &Command, matches: &ArgMatches, terminal: Terminal) -> Option<Result<Outcome>> {
    let (name, matches) = matches.subcommand()?;
    let is_scenario =
        |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("3dscen"));
    let run: &dyn Fn() -> Result<Outcome> = match command {
        Command::Field(args) if args.job.grid.is_volume() => &|| commands::field(args, terminal),
        Command::Route(args) if args.job.grid.is_volume() => &|| commands::route(args, terminal),
        Command::Matrix(args) if args.job.grid.is_volume() => &|| commands::matrix(args, terminal),
        Command::Corridor(CorridorArgs { job, .. })
        | Command::Network(NetworkArgs { job, .. })
        | Command::Plan(PlanArgs { job, .. })
            if job.grid.is_volume() =>
        {
            &|| Err(Error::invalid(format!("{name} is not for volumes")))
        }
        Command::Info(args) if is_volume(&args.file) => &|| commands::info(args),
        Command::Scen(args)
            if is_scenario(&args.file) || args.map.as_deref().is_some_and(is_volume) =>
        {
            &|| scen::run(args, terminal)
        }
        _ => return None,
    };
    Some(refuse_others(name, matches).and_then(|()| run()))
}

fn refuse_others(name: &str, matches: &ArgMatches) -> Result<()> {
    let cli = Cli::command();
    let mut flags = cli.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments);
    let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
    match flags
        .find(|flag| !TAKEN.contains(&flag.get_id().as_str()) && is_given(flag.get_id().as_str()))
    {
        Some(flag) => Err(Error::invalid(format!(
            "--{} is not for volumes",
            flag.get_long().unwrap_or_default()
        ))),
        None => Ok(()),
    }
}
