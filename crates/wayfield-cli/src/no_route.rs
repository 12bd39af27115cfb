//! Why there is no route, in the user's own names for the places, and which flag might give one.

use wayfield::{NoRoute, Role};
use wayfield_io::Place;

use crate::job::Job;

/// The places that a search was asked to join.
pub struct Request<'a> {
    pub from: &'a [Place],
    pub via: &'a [Place],
    pub to: &'a [Place],
    /// Whether `--closest` could be added.
    pub offers_closest: bool,
    /// The hint about corners, if another corner rule would give a route.
    pub corner_hint: Option<&'a str>,
}

impl Request<'_> {
    pub fn explain(&self, job: &Job, cause: &NoRoute) {
        let (why, help) = match *cause {
            NoRoute::Blocked { role, index, .. } => self.blocked(job, role, index),
            NoRoute::NotConnected { leg, .. } => self.not_connected(job, leg),
            NoRoute::BeyondLimit => {
                let (from, to) = (name(job, self.from, "starts"), name(job, self.to, "goals"));
                (format!("{from} and {to} are not within --limit of each other"), None)
            }
            _ => (cause.to_string(), None),
        };
        job.terminal.no_route(&why, help.as_deref());
    }

    fn blocked(&self, job: &Job, role: Role, index: usize) -> (String, Option<String>) {
        let (what, places) = match role {
            Role::Start => ("start", self.from),
            Role::Via => ("stop", &self.via[index..=index]),
            _ => ("goal", self.to),
        };
        let why = match places {
            [only] => format!("the {what} {}", job.why_blocked(only)),
            _ => format!("all {} {what}s are blocked", places.len()),
        };
        let closest = if self.offers_closest && role == Role::Goal {
            "; --closest goes as near to it as it can"
        } else {
            ""
        };
        (why, Some(job.blocked_help(places) + closest))
    }

    fn not_connected(&self, job: &Job, leg: usize) -> (String, Option<String>) {
        let stop = |index: usize| self.via.get(index..=index);
        let from = name(job, leg.checked_sub(1).and_then(stop).unwrap_or(self.from), "starts");
        let to = name(job, stop(leg).unwrap_or(self.to), "goals");
        let offers_closest = self.offers_closest && leg == self.via.len();
        let closest = offers_closest.then_some("--closest goes as near to the goal as it can");
        (format!("{from} and {to} are not connected"), self.corner_hint.or(closest).map(Into::into))
    }
}

/// One place in words, or else how many there are of `what`.
fn name(job: &Job, places: &[Place], what: &str) -> String {
    match places {
        [only] => job.describe(only),
        _ => format!("the {} {what}", places.len()),
    }
}
