//! Turns vector features into places. Each feature is one place, however many cells it covers.

use std::sync::Arc;

use geo_types::Geometry;

use super::place::{Place, Places, left_out};
use super::shapes::Cover;
use crate::error::{Error, Result};
use crate::heading::Column;
use crate::map::Map;
use crate::memory::{self, Allowance};

use crate::vector::{Attribute, Feature, Features, Part, Projector, Shapes, first_position, parts};

impl Map<'_> {
    /// The places of a layer. Features with no geometry or beyond the map are left out, with a note.
    pub(crate) fn places_of(&self, layer: &Features) -> Result<Places> {
        let starts = self.starts_in_layer(layer)?;
        let start = |feature: &Feature| {
            let found = Column::of_feature(&starts.columns, feature)?;
            found.map(|(column, amount)| self.stated_distance(&column.name, amount)).transpose()
        };
        let columns: Vec<usize> = starts.columns.iter().map(|column| column.index).collect();
        let places = self.places_starting_at(layer, &columns, start)?;
        Ok(starts.reported(places))
    }

    /// The same, where `start` reads a feature's start from the columns `starts`.
    pub(super) fn places_starting_at(
        &self,
        layer: &Features,
        starts: &[usize],
        start: impl Fn(&Feature) -> Result<Option<f64>>,
    ) -> Result<Places> {
        let projector = Projector::new(self.coordinates(), self.grid().shape(), layer);
        let projector = projector.map_err(|error| error.in_file(&layer.name))?;
        let (names, choice) = layer.name_columns(&self.options);
        let columns: Vec<Arc<str>> =
            memory::collect(layer.columns.iter().map(|name| name.as_str().into()))?;
        let name = |feature: &Feature| {
            feature
                .first_of(&names)
                .map(Attribute::to_string)
                .filter(|name| !name.trim().is_empty())
        };
        let label = |index: usize| Feature::label(index, name(&layer.rows[index]).as_deref());
        let located =
            |error: Error, index| error.in_file(&format!("{}, {}", layer.name, label(index)));

        let mut found = memory::with_capacity(layer.rows.len())?;
        let (mut allowance, mut empty, mut beyond) = (Allowance::default(), Vec::new(), Vec::new());
        for (index, feature) in layer.rows.iter().enumerate() {
            let text =
                |value: &Attribute| if let Attribute::Text(text) = value { text.len() } else { 0 };
            allowance.spend(
                feature.values().iter().map(|(_, value)| 96 + 2 * text(value)).sum::<usize>() + 256,
            )?;
            let Some(geometry) =
                feature.geometry.as_ref().filter(|it| first_position(it).is_some())
            else {
                memory::push(&mut empty, index)?;
                continue;
            };
            let Some(mut place) =
                self.cover(&projector, geometry).map_err(|error| located(error, index))?
            else {
                memory::push(&mut beyond, index)?;
                continue;
            };
            place.start = start(feature).map_err(|error| located(error, index))?.unwrap_or(0.0);
            let others = feature
                .values()
                .iter()
                .filter(|it| !names.contains(&it.0) && !starts.contains(&it.0));
            place.attributes =
                others.map(|(column, value)| (columns[*column].clone(), value.clone())).collect();
            place.attributes.shrink_to_fit();
            place.name = name(feature);
            found.push(place);
        }
        if let Some(&index) = beyond.first().or(empty.first()).filter(|_| found.is_empty()) {
            let position = layer.rows[index].geometry.as_ref().and_then(first_position);
            let why = match position.map(|position| projector.locate(position)) {
                Some(Err(outside)) => outside,
                Some(Ok(_)) => Error::invalid("the geometry covers no cell"),
                None => Error::invalid("there is no geometry"),
            };
            return Err(located(why, index));
        }

        let mut notes = layer.notes.clone();
        if self.coordinates().is_none() {
            notes.push(format!(
                "{}: the map has no coordinates, so positions are [col, row]",
                layer.name
            ));
        }
        for (indices, why) in [(empty, "with no geometry"), (beyond, "beyond the map")] {
            let (labels, why) = (indices.into_iter().map(label), format!("features, {why}"));
            notes.extend(left_out(&layer.name, labels, layer.rows.len(), &why));
        }
        let name_field = choice.report(&mut notes);
        Ok(Places { found, notes, name_field, start_field: None })
    }

    /// The place that a geometry makes, or None if it covers no cell.
    fn cover(&self, projector: &Projector, geometry: &Geometry) -> Result<Option<Place>> {
        let (mut cover, mut point) = (Cover::new(self.grid().shape()), None);
        parts(geometry, &mut |part| {
            if let Part::Point(&position) = part {
                projector.check(part)?;
                let Ok(found) = projector.locate(position) else { return Ok(()) };
                point.get_or_insert(found);
                return cover.add(found.cell);
            }
            let mut shapes = Shapes::default();
            shapes.add(part, projector)?;
            cover.add_shapes(&shapes)
        })?;
        let is_points = matches!(geometry, Geometry::Point(_) | Geometry::MultiPoint(_));
        let cells = cover.into_cells()?;
        Ok(match cells.len() {
            0 => None,
            1 if is_points => point.map(Place::located),
            _ => Some(Place::area(cells)),
        })
    }
}
