//! Saves and restores all of a map but its grid, for pickles.

use serde_json::{Value, json};
use wayfield::Grid;

use crate::coordinates::{Coordinates, Seam};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::map::opening::MissingCosts;
use crate::map::outside::Gaps;
use crate::memory;
use crate::output_options::OutputOptions;
use crate::read::TextGrid;

/// The memory that turning a text layer into JSON may take, which is copied a few times.
const TEXT_BYTES_PER_CELL: usize = 16;

/// All of a map but its grid, as JSON. Pickles hold this, so a key may be added but never changed.
pub fn metadata(map: &Map) -> Result<String> {
    memory::check(map.texts.len() * map.grid.shape().cells() * TEXT_BYTES_PER_CELL)?;
    let metadata = json!({
        "transform": map.coordinates().map(Coordinates::transform),
        "crs": map.coordinates().and_then(Coordinates::crs),
        "edges_upward": map.coordinates().is_some_and(Coordinates::has_edges_upward),
        "texts": map.texts.iter().map(TextGrid::to_plain).collect::<Vec<_>>(),
        "in_metres": map.in_metres,
        "costs_are_paces": map.costs_are_paces,
        "repeats_first_column": map.seam.is_repeated(),
        "has_own_spacing": map.options.spacing.is_some(),
        "gaps_in_costs": matches!(map.gaps, Gaps::InCosts),
        "walls_in_costs": map.missing_costs != MissingCosts::Given,
        "name_fields": map.options.name_fields,
        "start_fields": map.options.start_fields,
        "vector_crs": map.options.vector_crs,
        "unit": map.output().unit.map(|unit| unit.to_string()),
        "length_unit": map.output().length_unit.map(|unit| unit.to_string()),
        "float32": map.output().float32,
        "bands": map.presentation.bands,
        "within": map.output().within.map(|margin| margin.to_string()),
        "title": map.output().title,
        "waypoints": map.output().waypoints,
    });
    Ok(metadata.to_string())
}

/// Rebuilds a map from its grid and its [`metadata`].
pub fn with_metadata<'a>(grid: Grid<'a>, metadata: &str) -> Result<Map<'a>> {
    memory::check(metadata.len() * TEXT_BYTES_PER_CELL / 2)?;
    let broken = |_| Error::invalid("the saved map is damaged");
    let saved: Value = serde_json::from_str(metadata).map_err(broken)?;
    let transform: Option<[f64; 6]> =
        serde_json::from_value(saved["transform"].clone()).map_err(broken)?;
    let coordinates =
        transform.map(|it| Coordinates::new(it, saved["crs"].as_str())).transpose()?;
    let coordinates = coordinates.map(|it| it.with_edges_upward(saved["edges_upward"] == true));
    let mut map = Map::new(grid, coordinates);
    for text in saved["texts"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let text = TextGrid::from_plain(text)?;
        map.texts.extend((text.shape() == map.grid.shape()).then_some(text));
    }
    map.in_metres = saved["in_metres"] == true;
    map.costs_are_paces = saved["costs_are_paces"] == true;
    map.seam = Seam::new(map.grid.shape(), saved["repeats_first_column"] == true);
    map.options.spacing =
        (saved["has_own_spacing"] == true).then(|| map.grid.rules().spacing.clone());
    map.gaps = if saved["gaps_in_costs"] == true { Gaps::InCosts } else { Gaps::Unknown };
    map.missing_costs = match (saved["walls_in_costs"] == true, map.costs_are_paces) {
        (false, _) => MissingCosts::Given,
        (true, false) => MissingCosts::Walls,
        (true, true) => MissingCosts::WallsAmongSpeeds,
    };
    let list = |key: &str| saved[key].as_array().into_iter().flatten();
    let words = |key: &str| list(key).filter_map(Value::as_str).map(Into::into).collect();
    map.options.name_fields = words("name_fields");
    map.options.start_fields = words("start_fields");
    map.options.vector_crs = saved["vector_crs"].as_str().map(Into::into);
    map.with_output(OutputOptions {
        unit: saved["unit"].as_str().map(str::parse).transpose()?,
        length_unit: saved["length_unit"].as_str().map(str::parse).transpose()?,
        float32: saved["float32"] == true,
        bands: list("bands").filter_map(Value::as_f64).map(Into::into).collect(),
        within: saved["within"].as_str().map(str::parse).transpose()?,
        title: saved["title"].as_str().map(Into::into),
        overlays: Vec::new(),
        waypoints: saved["waypoints"] == true,
    })
}
