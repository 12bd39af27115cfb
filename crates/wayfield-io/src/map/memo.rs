//! All of a map but its grid, as JSON, so that Python can pickle it. This is no stable format.

use serde_json::{Value, json};
use wayfield::Grid;

use super::Map;
use crate::{Coordinates, Error, Result, TextGrid};

impl<'a> Map<'a> {
    #[doc(hidden)]
    pub fn to_memo(&self) -> String {
        let memo = json!({
            "transform": self.coordinates().map(Coordinates::transform),
            "crs": self.coordinates().and_then(Coordinates::crs),
            "texts": self.texts.iter().map(TextGrid::to_plain).collect::<Vec<_>>(),
            "in_metres": self.in_metres,
            "costs_are_paces": self.costs_are_paces,
            "repeats_first_column": self.repeats_first_column,
            "has_own_spacing": self.options.spacing.is_some(),
        });
        memo.to_string()
    }

    #[doc(hidden)]
    pub fn from_memo(grid: Grid<'a>, memo: &str) -> Result<Self> {
        let broken = |_| Error::invalid("the saved map is damaged");
        let memo: Value = serde_json::from_str(memo).map_err(broken)?;
        let transform: Option<[f64; 6]> =
            serde_json::from_value(memo["transform"].clone()).map_err(broken)?;
        let coordinates = transform
            .map(|transform| Coordinates::new(transform, memo["crs"].as_str()))
            .transpose()?;
        let mut map = Self::new(grid, coordinates);
        for text in memo["texts"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let text = TextGrid::from_plain(text)?;
            map.texts.extend((text.shape() == map.grid.shape()).then_some(text));
        }
        map.in_metres = memo["in_metres"] == true;
        map.costs_are_paces = memo["costs_are_paces"] == true;
        map.repeats_first_column = memo["repeats_first_column"] == true;
        map.options.spacing =
            (memo["has_own_spacing"] == true).then(|| map.grid.rules().spacing.clone());
        Ok(map)
    }
}
