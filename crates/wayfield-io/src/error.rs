//! The crate's error type. It holds a cause, the place in a file, and advice on what to do.

use std::{fmt, io};

use crate::message::{Message, Wording};
use crate::system;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file's content or an option is wrong or ambiguous.
    Invalid,
    /// A place lies off the map.
    Outside,
    /// The system could not read or write a file.
    Os(io::ErrorKind),
    /// The engine refused; [`Error::engine`] says why.
    Engine,
}

/// An error that displays its cause, then the file and place, then what to do about it.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: Message,
    file: Option<String>,
    excerpt: Option<Excerpt>,
    help: Option<Message>,
    engine: Option<wayfield::Error>,
    /// The layers or sheets of a file, if the cause is that none was chosen.
    choices: Vec<String>,
}

/// The part of a line around a fault.
#[derive(Debug)]
struct Excerpt {
    line: usize,
    column: usize,
    shown: String,
    caret: usize,
}

/// Characters shown on each side of a fault: a map's row may have many thousands.
const CONTEXT: usize = 40;

impl Error {
    /// An error about bad input.
    pub fn invalid(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<Message>) -> Self {
        let (message, file, excerpt, help, engine) = (message.into(), None, None, None, None);
        Self(Box::new(Details { kind, message, file, excerpt, help, engine, choices: Vec::new() }))
    }

    /// A failure to `verb` the file called `name`.
    pub(crate) fn os(verb: &str, name: &str, cause: &io::Error) -> Self {
        Self::new(
            ErrorKind::Os(system::error_kind(cause)),
            format!("cannot {verb} {name}: {cause}"),
        )
    }

    /// Adds advice on what to do about the error.
    #[must_use]
    pub fn help(mut self, help: impl Into<Message>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.0.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// Points at a character of `text`, which is that line of the file. Both count from 1.
    pub(crate) fn at(mut self, line: usize, column: usize, text: &str) -> Self {
        let skipped = (column - 1).saturating_sub(CONTEXT);
        let mut rest = text.chars().skip(skipped);
        let mut shown = String::from(if skipped > 0 { "..." } else { "" });
        let caret = shown.len() + column - 1 - skipped;
        shown.extend(rest.by_ref().take(2 * CONTEXT));
        if rest.next().is_some() {
            shown.push_str("...");
        }
        self.0.excerpt = Some(Excerpt { line, column, shown, caret });
        self
    }

    pub(crate) fn with_choices(mut self, choices: Vec<String>) -> Self {
        self.0.choices = choices;
        self
    }

    pub(crate) fn choices(&self) -> &[String] {
        &self.0.choices
    }

    /// Takes the file and place of `other`.
    pub(crate) fn placed_like(mut self, other: Self) -> Self {
        (self.0.file, self.0.excerpt) = (other.0.file, other.0.excerpt);
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The engine's own error, if it is the cause.
    pub fn engine(&self) -> Option<&wayfield::Error> {
        self.0.engine.as_ref()
    }

    /// The error as a front end shows it. `Display` gives the command's wording.
    pub fn worded(&self, wording: Wording) -> String {
        let Details { message, file, excerpt, help, .. } = &*self.0;
        let mut text = printable(&message.worded(wording));
        if let Some(file) = file {
            text += &format!("\n --> {}", printable(file));
        }
        if let Some(Excerpt { line, column, shown, caret }) = excerpt {
            let margin = " ".repeat(line.to_string().len());
            text += &format!(":{line}:{column}\n{margin} |\n{line} | {}", printable(shown));
            text += &format!("\n{margin} | {}^", " ".repeat(*caret));
        }
        if let Some(help) = help {
            text += &format!("\nhelp: {}", printable(&help.worded(wording)));
        }
        text
    }
}

impl From<wayfield::Error> for Error {
    fn from(cause: wayfield::Error) -> Self {
        let mut error = Self::new(ErrorKind::Engine, cause.to_string());
        error.0.engine = Some(cause);
        error
    }
}

impl From<wayfield_request::Error> for Error {
    fn from(cause: wayfield_request::Error) -> Self {
        use wayfield_request::Error::*;
        match cause {
            Invalid(cause, help) => help.into_iter().fold(Self::invalid(cause), Self::help),
            Outside(cause) => Self::new(ErrorKind::Outside, cause),
            Engine(cause) => cause.into(),
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(ErrorKind::Os(system::error_kind(&cause)), format!("cannot write: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Wording::default()))
    }
}

impl std::error::Error for Error {}

/// Makes a user's text safe for a terminal, by replacing each control character with one other.
pub fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// A user's text in quotes, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(CONTEXT) {
        Some((end, _)) => format!("'{}...'", &text[..end]),
        None => format!("'{text}'"),
    }
}
