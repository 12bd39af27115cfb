//! Chooses the part of a file that `FILE:NAME` names: a layer, a sheet, or a file in an archive.

use crate::error::{Error, Result, quoted};
use crate::message::listed;

/// Finds the part that is `wanted`, or else the only one. Messages call a part a `noun`.
pub(crate) fn choose(
    file: &str,
    noun: &str,
    names: &[impl AsRef<str>],
    wanted: Option<&str>,
) -> Result<usize> {
    let names = || names.iter().map(AsRef::as_ref);
    let why = match (wanted, names().count()) {
        (None, 1) => return Ok(0),
        (None, count) => format!("it has {count} {noun}s to choose from: {}", listed(names())),
        (Some(wanted), _) => {
            let exact = names().position(|name| name == wanted);
            match exact.or_else(|| names().position(|name| is_called(name, wanted))) {
                Some(index) => return Ok(index),
                None => {
                    let (wanted, names) = (quoted(wanted), listed(names()));
                    format!("there is no {noun} {wanted}; the {noun}s are {names}")
                }
            }
        }
    };
    let help = names().next().map(|first| format!("choose one, as in {file}:{first}"));
    let error = help.into_iter().fold(Error::invalid(why), Error::help);
    Err(if wanted.is_none() {
        error.with_choices(names().map(Into::into).collect())
    } else {
        error
    })
}

/// Compares names as users type them: in any letter case, and without blanks around them.
pub(crate) fn is_called(name: &str, wanted: &str) -> bool {
    name.trim().to_lowercase() == wanted.trim().to_lowercase()
}

/// The error for `FILE:NAME`, where the file has no parts.
pub(crate) fn no_layers() -> Error {
    Error::invalid("this kind of file has no layers or sheets to choose from")
}
