//! Messages that mention options, kept as data so that each front end can word them.
//!
//! One option is `--z-scale 0.3` to the command and `z_scale=0.3` to Python. A [`Message`] keeps
//! the option's name and value apart from its text, and a [`Wording`] writes them out.

/// An option that a message suggests.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The option's name in snake case, such as `z_scale`.
    pub option: &'static str,
    /// A value for it: a number, a word, text in quotes, or a placeholder such as `FILE`.
    pub value: Option<String>,
}

/// How a front end writes an option. The default writes the command's flags.
#[derive(Clone, Copy, Debug)]
pub struct Wording(pub fn(&Hint) -> String);

impl Default for Wording {
    fn default() -> Self {
        Self(|Hint { option, value }| {
            let value = value.as_ref().map(|value| format!(" {value}")).unwrap_or_default();
            format!("--{}{value}", option.replace('_', "-"))
        })
    }
}

/// Text that may mention options. Any string converts into one that mentions none.
#[derive(Clone, Debug, Default)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Hint(Hint),
}

impl Message {
    /// Appends text.
    #[must_use]
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.0.push(Part::Text(text.into()));
        self
    }

    /// Appends the mention of an option.
    #[must_use]
    pub fn hint(mut self, option: &'static str, value: Option<String>) -> Self {
        self.0.push(Part::Hint(Hint { option, value }));
        self
    }

    /// Appends another message.
    pub(crate) fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The message as a front end shows it.
    pub fn worded(&self, wording: Wording) -> String {
        let word = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Hint(hint) => wording.0(hint),
        };
        self.0.iter().map(word).collect()
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self::default().text(text)
    }
}

/// Builds a [`Message`] from format strings and, in brackets, options with or without a value:
/// `message!("read band 1 of {bands}; ", [band = 2], " picks the next")`.
#[macro_export]
macro_rules! message {
    (@add $to:ident [$name:ident]) => { $to.hint(stringify!($name), None) };
    (@add $to:ident [$name:ident = $value:expr]) => {
        $to.hint(stringify!($name), Some($value.to_string()))
    };
    (@add $to:ident $text:literal) => { $to.text(std::fmt::format(format_args!($text))) };
    ($($part:tt),+ $(,)?) => {{
        let message = $crate::Message::default();
        $(let message = $crate::message!(@add message $part);)+
        message
    }};
}

/// Lists the first few of `count` items for a message, and says how many more there are.
pub fn first_few(count: usize, items: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 3;
    let shown = items.into_iter().take(SHOWN).collect::<Vec<_>>().join(", ");
    if count > SHOWN { format!("{shown} and {} more", count - SHOWN) } else { shown }
}

/// The note on those of so many places or units that were left out. It names them all, so that
/// they can be mended, unless they are too many to read.
pub fn skipped_note(names: &[String], total: usize, what: &str) -> String {
    const SHOWN: usize = 200;
    let (count, shown) = (names.len(), names[..names.len().min(SHOWN)].join(", "));
    let more = if count > SHOWN { format!(" and {} more", count - SHOWN) } else { String::new() };
    format!("left out {count} of {total} {what} as blocked: {shown}{more}")
}
