//! What all of wayfield's front ends share: rules, layers and queries by name, their defaults, and
//! the explanation of a missing route. It knows no files.
//!
//! A front end converts its language's values to [`RuleValue`]s, sets them on [`GivenRules`] or a
//! [`Request`], and writes each [`Message`] in its own [`Wording`]. It is no stable interface.

mod cell;
mod corners;
mod error;
mod explain;
pub mod layers;
mod message;
#[cfg(feature = "networks")]
mod network;
mod request;
mod rule_value;
mod rules;
mod taken;
mod volume_rules;

pub use cell::{cell_on, cell_test};
pub use corners::{Query, is_mostly_unreached};
pub use error::{Error, Result};
pub use explain::{why_no_route, why_no_volume_route, why_out_of_date};
pub use message::{Hint, Message, Wording, first_few, skipped_note};
#[cfg(feature = "networks")]
pub use network::{is_split, network_summary};
pub use request::{OptionKind, Request};
pub use rule_value::{KMH, RuleValue, Walking};
pub use rules::{GivenRules, Listing};
pub use volume_rules::set_volume_rule;
