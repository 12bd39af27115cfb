//! Why a rule, a layer or a request is refused.

use crate::message::Message;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal, which a front end words.
#[derive(Debug)]
pub enum Error {
    /// A value is wrong or ambiguous. It holds the cause, and any advice.
    Invalid(Message, Option<String>),
    /// A place lies off the grid.
    Outside(String),
    /// The engine refused.
    Engine(wayfield::Error),
}

impl Error {
    pub(crate) fn invalid(cause: impl Into<Message>) -> Self {
        Self::Invalid(cause.into(), None)
    }
}

impl From<wayfield::Error> for Error {
    fn from(cause: wayfield::Error) -> Self {
        Self::Engine(cause)
    }
}
