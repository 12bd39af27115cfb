//! The `wayfield` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    wayfield_cli::run(std::env::args_os()).into()
}
