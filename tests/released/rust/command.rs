//! The command keeps its released subcommands, flags and exit statuses. It may add others.

use crate::support::folder;

/// Every list of arguments that a line of `command.txt` stands for.
fn alternatives(line: &str) -> Vec<String> {
    line.split(' ').fold(vec![String::new()], |starts, word| {
        let extend = |start| word.split('|').map(move |choice| format!("{start}{choice} "));
        starts.into_iter().flat_map(extend).collect()
    })
}

/// Arguments are parsed in order, so `--help` succeeds only if all before it were accepted.
#[test]
fn every_released_flag_and_value_is_accepted() {
    let folder = folder(&[]);
    for arguments in include_str!("../command.txt").lines().skip(1).flat_map(alternatives) {
        let ran = folder.run(&format!("{arguments}--help"));
        assert_eq!(ran.status, 0, "wayfield {arguments}\n{}", ran.err);
    }
    folder.run("help route").ok();
    folder.run("route --no-such-flag --help").refused(&["--no-such-flag"]);
    folder.run("route --moves 5 --help").refused(&["--moves"]);
}

#[test]
fn the_exit_statuses_are_as_released() {
    let folder = folder(&[("map.txt", "SA#E\n")]);
    assert_eq!(folder.run("route map.txt --from S --to A").status, 0);
    assert_eq!(folder.run("route map.txt --from S --to E").status, 1);
    assert_eq!(folder.run("route absent.txt --from S --to E").status, 2);
}

#[expect(dead_code, reason = "it only has to compile")]
fn the_command_is_a_function() -> [u8; 2] {
    [wayfield_cli::run(["wayfield", "--version"]), wayfield_cli::run(std::env::args_os())]
}
