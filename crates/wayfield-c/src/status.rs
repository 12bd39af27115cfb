//! Turns errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use wayfield_request::{Hint, Message, Wording};

/// How a call ended. After any status but WAYFIELD_OK, wayfield_last_error says why.
/// Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum wayfield_status {
    /// It did what was asked.
    WAYFIELD_OK = 0,
    /// There is no route, or no plan. That is an answer, and no fault.
    WAYFIELD_NO_ROUTE = 1,
    /// A pointer, a size, a place, a layer, a rule or an option is wrong.
    WAYFIELD_INVALID = 2,
    /// The list does not fit the capacity. Its length was written, and nothing else.
    WAYFIELD_TOO_SMALL = 3,
    /// There is not enough memory.
    WAYFIELD_OUT_OF_MEMORY = 4,
    /// The timeout brought neither a plan nor a proof that there is none.
    WAYFIELD_TIMED_OUT = 5,
    /// See wayfield_options_set_cancelled.
    WAYFIELD_CANCELLED = 6,
    /// A bug in wayfield. A handle that the call was changing can only be freed.
    WAYFIELD_INTERNAL = 7,
    /// The grid has been edited since. Update the field, or find the route again.
    WAYFIELD_OUT_OF_DATE = 8,
}
use wayfield_status::*;

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// A status other than OK, with its message.
#[derive(Clone)]
pub(crate) struct Failure(wayfield_status, Text);

#[derive(Clone)]
enum Text {
    Written(CString),
    /// It is written only if it is asked for.
    Deferred(Arc<dyn Fn() -> String + Send + Sync>),
}

impl Failure {
    pub fn new(status: wayfield_status, message: impl Into<String>) -> Self {
        Self(status, Text::Written(CString::new(message.into()).unwrap_or_default()))
    }

    pub fn is_no_route(&self) -> bool {
        self.0 == WAYFIELD_NO_ROUTE
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Failure {
    Failure::new(WAYFIELD_INVALID, message)
}

/// A missing route is common, and can take less time to find than to put in words.
pub(crate) fn no_route(message: impl Fn() -> String + Send + Sync + 'static) -> Failure {
    Failure(WAYFIELD_NO_ROUTE, Text::Deferred(Arc::new(message)))
}

/// Writes the options that `message` mentions as their setters take them.
pub(crate) fn worded(message: &Message) -> String {
    message.worded(Wording(|Hint { option, value, .. }| match value {
        Some(value) => format!("\"{option}\" = \"{value}\""),
        None => format!("\"{option}\""),
    }))
}

impl From<wayfield::Error> for Failure {
    fn from(error: wayfield::Error) -> Self {
        let status = match error {
            wayfield::Error::OutOfMemory { .. } => WAYFIELD_OUT_OF_MEMORY,
            wayfield::Error::TimedOut { .. } => WAYFIELD_TIMED_OUT,
            wayfield::Error::Cancelled => WAYFIELD_CANCELLED,
            wayfield::Error::GridChanged => WAYFIELD_OUT_OF_DATE,
            _ => WAYFIELD_INVALID,
        };
        Self::new(status, error.to_string())
    }
}

impl From<wayfield_request::Error> for Failure {
    fn from(error: wayfield_request::Error) -> Self {
        use wayfield_request::Error::*;
        match error {
            Invalid(cause, None) => invalid(worded(&cause)),
            Invalid(cause, Some(advice)) => invalid(format!("{}; {advice}", worded(&cause))),
            Outside(message) => invalid(message),
            Engine(error) => error.into(),
        }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<Text> = RefCell::new(Text::Written(CString::default()));
}

/// Runs the body of an exported function, so that no panic leaves it.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> wayfield_status {
    // What a panic leaves half changed is behind a lock, which it poisons.
    let Failure(status, message) = match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return WAYFIELD_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
            Failure::new(WAYFIELD_INTERNAL, format!("this is a bug in wayfield: {text}"))
        }
    };
    // A thread that is ending may have dropped its message already.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    status
}

/// The message, in UTF-8, of this thread's last call that did not give WAYFIELD_OK, or "".
/// Do not free it. It lasts until the thread's next such call.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_last_error() -> *const c_char {
    let written = |last: &mut Text| loop {
        match last {
            Text::Written(text) => break text.as_ptr(),
            Text::Deferred(write) => {
                *last = Text::Written(CString::new(write()).unwrap_or_default())
            }
        }
    };
    let text = panic::catch_unwind(|| LAST_ERROR.try_with(|last| written(&mut last.borrow_mut())));
    text.ok().and_then(|text| text.ok()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shared::Shared;

    #[test]
    fn a_panic_becomes_a_status_and_spoils_the_handle_that_it_was_changing() {
        let message =
            || unsafe { crate::pointers::text(wayfield_last_error(), "it").ok().unwrap() };
        let handle = Shared::new(7);
        assert_eq!(guard(|| panic!("lost {}", *handle.write()?)), WAYFIELD_INTERNAL);
        assert_eq!(message(), "this is a bug in wayfield: lost 7");
        assert_eq!(guard(|| handle.read().map(drop)), WAYFIELD_INTERNAL);
        assert!(message().contains("free it"));
    }
}
