//! Which options each query reads, for a front end that has no signatures to say so.

use crate::corners::Query;
use crate::request::Request;

impl Query {
    /// Whether it reads the option, or the list of cells, called `name`.
    pub fn takes(self, name: &str) -> bool {
        let is_of_routes = name == "via" || Request::OPTIONS.contains(&name);
        matches!(name, "avoid" | "stop_at" | "snap" | "threads")
            || match self {
                Self::Field { .. } => name == "limit",
                #[cfg(feature = "networks")]
                Self::Network => name == "limit",
                Self::Route => is_of_routes && name != "each",
                Self::Routes => is_of_routes,
                Self::Matrix => matches!(name, "turn_cost" | "limit"),
            }
    }
}
