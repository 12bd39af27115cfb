//! The flags for the rules of movement. Each one sets the rule of its name in `Options`.

use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use wayfield_io::RuleValue;

/// What a flag takes: one of some words, or text or numbers under a placeholder's name.
enum Takes {
    Word(&'static [&'static str]),
    Text(&'static str),
    Number(&'static str),
    NumberOrPair(&'static str),
    /// A number, which may have a unit.
    Length,
}
use Takes::{Length, Number, NumberOrPair, Text, Word};

/// Each rule's flag, what it takes, and its help.
#[rustfmt::skip]
const FLAGS: &[(&str, Takes, &str)] = &[
    ("moves", Word(&["4", "8", "16", "any", "6", "18", "26"]),
     "The steps out of a cell, or travel at any angle; 6, 18 and 26 are for volumes [default: 8 on Moving AI, ROS, GeoTIFF and .asc maps, or else 4; 26 on a .3dmap, or else 6]"),
    ("corners", Word(&["avoid", "cut", "squeeze"]),
     "Whether a diagonal step needs both, one or neither cell beside it open [default: avoid]"),
    ("spacing", NumberOrPair("SIZE|ROW,COL|I,J,K"),
     "The cell size, or the step along each axis [default: the file's, or else 1]"),
    ("diagonal", Number("F"), "A diagonal's length in straight steps, from 1 to 2 [default: √2]"),
    ("wrap", Word(&["none", "x", "y", "xy", "0", "1", "2", "0,1", "0,2", "1,2", "0,1,2"]),
     "Join the left and right edges (x), the top and bottom (y), or both; or these axes of a volume, such as 0,2"),
    ("charge", Word(&["enter", "mean"]),
     "Pay for the cell entered, or the mean of both [default: mean on ROS, GeoTIFF and .asc maps]"),
    ("max-climb", Number("HEIGHT"), "The most that one step may rise"),
    ("max-drop", Number("HEIGHT"), "The most that one step may fall"),
    ("max-slope", Number("DEGREES"), "The steepest step, up or down"),
    ("walk", Text("tobler|langmuir|FILE"),
     "Count seconds on foot over the heights: by a formula, or a table of slope,speed_kmh"),
    ("clearance", Length, "Also block the cells nearer than this to a blocked cell, such as 0.3 or 30cm"),
    ("inflate", NumberOrPair("RADIUS,WEIGHT"),
     "Make cells cost up to 1 + WEIGHT times as much, within RADIUS of a blocked cell"),
    ("footprint", NumberOrPair("ROWS,COLS"),
     "Move a block of this size, by its top left cell; all of it must be open"),
    ("hex", Word(&["odd-r", "even-r", "odd-q", "even-q", "axial"]),
     "Make the cells hexagons, with these rows (r) or columns (q) shifted by half a cell"),
    ("knight", Word(&["halves", "ends"]),
     "Whether a knight's step feels the heights that it crosses, or only its ends [default: halves]"),
    ("speed", Text("SPEED"),
     "Count seconds at this speed, in place of length: per second, or as 12kn, 30km/h or 20mph"),
];

/// Each flag with the name of its rule, in the order of the help.
pub fn rule_flags() -> impl Iterator<Item = (&'static str, String)> {
    FLAGS.iter().map(|flag| (flag.0, flag.0.replace('-', "_")))
}

/// The rules that were given, by name.
pub struct RuleArgs(pub Vec<(String, RuleValue)>);

impl Args for RuleArgs {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("Rules of movement").args(FLAGS.iter().map(
            |(flag, takes, help)| {
                let arg = Arg::new(flag).long(flag).help(help);
                match *takes {
                    Word(words) => {
                        let is_axes =
                            |word: &str| *flag == "wrap" && word.starts_with(['0', '1', '2']);
                        let words =
                            words.iter().map(|&word| PossibleValue::new(word).hide(is_axes(word)));
                        let parser = PossibleValuesParser::new(words).map(RuleValue::Word);
                        arg.value_name(flag.to_uppercase()).ignore_case(true).value_parser(parser)
                    }
                    Text(name) => arg
                        .value_name(name)
                        .value_parser(StringValueParser::new().map(RuleValue::Word)),
                    Number(name) => {
                        let parser = |text: &str| text.parse().map(RuleValue::Number);
                        arg.value_name(name).allow_negative_numbers(true).value_parser(parser)
                    }
                    Length => {
                        let value = |text: String| {
                            text.parse().map_or(RuleValue::Word(text), RuleValue::Number)
                        };
                        let parser = StringValueParser::new().map(value);
                        arg.value_name("LENGTH").allow_negative_numbers(true).value_parser(parser)
                    }
                    NumberOrPair(name) => {
                        arg.value_name(name).allow_hyphen_values(true).value_parser(sizes)
                    }
                }
            },
        ))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for RuleArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(flag, name)| Some((name, matches.get_one::<RuleValue>(flag)?.clone()));
        Ok(Self(rule_flags().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}

fn sizes(text: &str) -> Result<RuleValue, &'static str> {
    let wanted = "give one number, or two with a comma between";
    let size = |text: &str| text.trim().parse().map_err(|_| wanted);
    match text.split_once(',') {
        // Only a volume's spacing takes more.
        Some((_, rest)) if rest.contains(',') => Ok(RuleValue::Word(text.into())),
        Some((row_step, col_step)) => Ok(RuleValue::Pair(size(row_step)?, size(col_step)?)),
        None => size(text).map(RuleValue::Number),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_rule_has_a_flag() {
        let flags: BTreeSet<_> = super::rule_flags().map(|(_, name)| name).collect();
        assert_eq!(flags, wayfield_io::GivenRules::NAMES.iter().map(|&name| name.into()).collect());
    }
}
