use crate::support::{folder, saved_forms};

const MAZE: &str = include_str!("../../../../examples/maze.txt");
const SOLVED: &str = "##1#######\n7#0123#.#8\n6####4###7\n543455#876\n##2#######\n";
const HILL: &str = include_str!("../../../../examples/hill.txt");

#[test]
fn the_maze_is_solved_however_it_is_saved() {
    let folder = folder(&[]);
    let headers = [MAZE.to_owned(), MAZE.replace("10 5", " 10 \t 5"), MAZE.replace("10 5\n", "")];
    for (form, bytes) in headers.iter().flat_map(|maze| saved_forms(maze)) {
        assert_eq!(folder.pipe("maze", &bytes).ok(), SOLVED, "{form}");
    }
}

#[test]
fn the_hill_is_climbed_however_it_is_saved() {
    let folder = folder(&[]);
    for (form, bytes) in saved_forms(HILL) {
        folder.write("input.txt", bytes);
        assert_eq!(folder.run("climb").ok(), "flag{30:28}\n", "{form}");
    }
}

#[test]
fn every_s_starts_the_maze() {
    assert_eq!(folder(&[]).pipe("maze", b"S...S#\n").ok(), "01210#\n");
}

#[test]
fn a_maze_is_in_letters_up_to_35_steps_and_in_numbers_beyond() {
    let corridor =
        |steps: usize| folder(&[]).pipe("maze", format!("#S{}#.\n", ".".repeat(steps)).as_bytes());
    assert!(corridor(35).ok().ends_with("XYZ#.\n"));
    let out = corridor(36).ends(0, &["36 steps"]).out;
    assert!(out.starts_with(" #  0  1") && out.ends_with("35 36  #  .\n"), "{out}");
}

#[test]
fn a_faulty_maze_is_refused_at_its_line_and_column() {
    for (maze, parts) in [
        ("\nS..\n...\n..\n", &["row 2 has 2 cells", "m.txt:4:3"][..]),
        ("S.\n...\n...\n", &["row 0 has 2 cells", "m.txt:1:3"]),
        ("S..\r\n  .x.\r\n", &["'x'", "m.txt:2:4"]),
        ("S.é\n", &["'é'", "m.txt:1:3"]),
        ("S\x1b.\n", &["control character", "m.txt:1:2"]),
        ("2 3\nS..\n...\n", &["m.txt:1:1", "the width comes first"]),
        ("99999999999 99999999999\nS\n", &["the header says"]),
        ("3 1\n", &["no rows"]),
        ("...\n", &["no start", "m.txt"]),
        ("", &["m.txt is empty"]),
        (" \n\n", &["m.txt is empty"]),
    ] {
        folder(&[("m.txt", maze)]).run("maze m.txt").refused(parts);
    }
}

#[test]
fn a_faulty_hill_is_refused() {
    folder(&[]).run("climb").refused(&["cannot read input.txt"]);
    for (hill, parts) in [
        ("SaE\naAa\n", &["'A'", "input.txt:2:2"][..]),
        ("SaE\naaS\n", &["second 'S'", "input.txt:2:3"]),
        ("Sab\n", &["no 'E'"]),
        ("abE\n", &["no 'S'"]),
    ] {
        folder(&[("input.txt", hill)]).run("climb").refused(parts);
    }
}

#[test]
fn the_start_counts_among_the_lowest_cells() {
    assert_eq!(folder(&[]).pipe("climb -", b"SbcdefghijklmnopqrstuvwxyE").ok(), "flag{25:25}\n");
}

#[test]
fn a_hill_with_no_route_tells_what_it_found() {
    let ran = folder(&[]).pipe("climb -", b"SzabcdefghijklmnopqrstuvwxyE");
    assert_eq!(ran.ends(1, &["(0, 2), is 25 steps"]).out, "");
}
