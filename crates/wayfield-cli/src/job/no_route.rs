//! Prints why there is no route, and which flag might give one.

use wayfield::{NoRoute, Role};
use wayfield_io::{Place, Wording};
use wayfield_request::why_no_route;

use super::Job;

impl Job {
    /// `places` are the starts, the stops and the goals. `offers_closest` tells whether `--closest`
    /// would give a route, and `corner_hint` is there if another corner rule would give a route.
    pub fn explain(
        &self,
        cause: &NoRoute,
        places @ [from, via, to]: [&[Place]; 3],
        offers_closest: bool,
        corner_hint: Option<&str>,
    ) {
        let help = match *cause {
            NoRoute::Blocked { role, index, .. } => Some(match role {
                Role::Start => self.blocked_help(from),
                Role::Via => self.blocked_help(&via[index..=index]),
                Role::Goal if !offers_closest => self.blocked_help(to),
                Role::Goal => self.blocked_help(to) + "; --closest goes as near to it as it can",
            }),
            NoRoute::NotConnected { .. } => {
                let closest = "--closest goes as near to the goal as it can";
                corner_hint.or(offers_closest.then_some(closest)).map(Into::into)
            }
            _ => None,
        };
        let why = why_no_route(cause, places, &|place| self.describe(place));
        self.terminal.no_route(&why.worded(Wording::default()), help.as_deref());
    }
}
