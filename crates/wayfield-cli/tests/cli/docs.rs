//! Runs every `console` block of the README and the docs, in a copy of the checkout's examples.
//!
//! A line that starts with `$ ` is a command, and the lines up to the next are all that it prints.
//! A line of `...` stands for any lines, and ` ... ` within a line for any text. The blocks of one
//! page share a folder. Commands that build or install the project are for its checkout, and CI.
//! The Python tests run the example programs.

use std::fs;
use std::path::Path;

use crate::support::{PROGRAM, checkout, finish, folder};

const NOT_RUN: [&str; 9] =
    ["cargo ", "pip ", "python ", "uv ", "git ", "maturin ", "scripts/", ".ci/", "cd "];

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn every_console_example_prints_what_it_shows() {
    run_manual(&checkout());
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn every_released_console_example_prints_what_it_showed() {
    run_manual(&checkout().join("tests/released/manual"));
}

/// Runs the manual in `root`, which holds `README.md`, `docs` and `examples`.
fn run_manual(root: &Path) {
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let faults: Vec<_> =
        pages.chain([root.join("README.md")]).flat_map(|page| run_page(root, &page)).collect();
    assert!(!faults.is_empty(), "no example ran");
    let faults: String = faults.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{faults}");
}

/// Runs each example of a page, and returns what is wrong with it, if anything.
fn run_page(root: &Path, page: &Path) -> Vec<Option<String>> {
    let folder = folder(&[]);
    fs::create_dir_all(folder.path("docs/images")).unwrap();
    copy_folder(&root.join("examples"), &folder.path("examples"));
    let path = format!(
        "{}:{}",
        Path::new(PROGRAM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let examples = examples(&fs::read_to_string(page).unwrap());
    let fault = |(command, shown): &(String, Vec<String>)| {
        let ran = finish(
            folder.command("sh").env("PATH", &path).args(["-c", &format!("exec 2>&1; {command}")]),
            b"",
        );
        let printed: Vec<&str> = ran.out.lines().map(str::trim_end).collect();

        let shows_failure =
            shown.iter().any(|line| line.starts_with("error:") || line.starts_with("no route:"));
        let is_right = lines_match(shown, &printed) && (ran.status != 0) == shows_failure;
        let (page, status) = (page.display(), ran.status);
        (!is_right).then(|| {
            format!("{page}: `{command}` ended with {status}, and printed:\n{}\n", ran.out)
        })
    };
    examples.iter().map(fault).collect()
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Each command, with the lines shown under it.
fn examples(page: &str) -> Vec<(String, Vec<String>)> {
    let mut examples: Vec<(String, Vec<String>)> = Vec::new();
    for block in page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        assert!(block.starts_with("$ "), "a console block starts with a command:\n{block}");
        for line in block.replace("\\\n", "").lines() {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command.into(), Vec::new())),
                None => examples.last_mut().unwrap().1.push(line.trim_end().into()),
            }
        }
    }
    examples.retain(|(command, _)| !NOT_RUN.iter().any(|start| command.starts_with(start)));
    examples
}

fn lines_match(shown: &[String], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([any, rest @ ..], _) if any == "..." => {
            (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..]))
        }
        ([line, rest @ ..], [first, others @ ..]) => {
            line_matches(line, first) && lines_match(rest, others)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

/// Only a `...` that stands between spaces is a gap, since maps are drawn in dots.
fn line_matches(shown: &str, printed: &str) -> bool {
    shown == printed
        || shown
            .split_once(" ... ")
            .is_some_and(|(start, end)| printed.starts_with(start) && printed.ends_with(end))
}
