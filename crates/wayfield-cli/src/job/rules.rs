//! The line that shows the rules in force.

use wayfield::Moves;
use wayfield_io::{Map, RuleValue, rounded};
use wayfield_request::Listing;

use crate::args::rule_flags;

/// Lists the rules that make a difference on this map, by the names of their flags.
pub fn in_force(map: &Map) -> String {
    let (grid, rules) = (map.grid(), map.grid().rules());
    let values = Listing::All.of(rules, grid.shape().rows);
    let changed = Listing::Changed.of(rules, 0);
    let shown = |(flag, name): (&str, String)| {
        let rule = values.iter().find(|rule| rule.0 == name)?;
        let matters = match flag {
            "moves" => rules.hex.is_none(),
            "corners" => rules.moves != Moves::Four,
            "charge" => grid.cost().is_some(),
            _ => changed.iter().any(|rule| rule.0 == name),
        };
        matters.then(|| match &rule.1 {
            RuleValue::Number(number) => format!("{flag} {}", rounded(*number)),
            RuleValue::Pair(row, col) => format!("{flag} {},{}", rounded(*row), rounded(*col)),
            RuleValue::ByRow(_) if flag == "walk" => "walk by a table".into(),
            value => format!("{flag} {value}"),
        })
    };
    let steps = grid.steps().iter().map(|step| step.0.name()).collect::<Vec<_>>().join(" ");
    let layers = [
        (!steps.is_empty()).then(|| format!("steps {steps}")),
        grid.current().map(|_| "current".into()),
        grid.unknown().map(|_| "unknown avoid".into()),
    ];
    rule_flags()
        .filter_map(shown)
        .chain(layers.into_iter().flatten())
        .collect::<Vec<_>>()
        .join(", ")
}
