//! Reads links: from a CSV file with the columns of their two ends, or from the lines of a vector file.

use std::path::Path;

use geo_types::{Coord, Geometry, LineString};
use wayfield::{Link, Point};

use super::ends::names_end;
use super::place::left_out;
use crate::error::{Error, Result, quoted};
use crate::heading::{Column, Heading};
use crate::map::Map;
use crate::memory;
use crate::message::{first_few, message};
use crate::other_formats::Holds;
use crate::read::is_json;
use crate::read::table::{Table, may_have_column};
use crate::text::Text;
use crate::unit::{Amount, DISTANCE};
use crate::vector::{self, Feature, Features, Projector, wkt_table};

const CSV_HELP: &str = "start the file with from_row,from_col,to_row,to_col,cost; x and y or lon \
                        and lat serve too, and so do two columns of places called from and to";
const BOTH_HELP: &str =
    "both is true, yes or 1 for a link that leads both ways, and false, no, 0 or empty otherwise";

/// A link as its file or its list gives it.
pub(crate) struct GivenLink {
    pub link: Link,
    /// Where exactly its ends lie in their cells. Snapping measures from there.
    pub ends: [Point; 2],
    pub is_both: bool,
}

impl Map<'_> {
    /// The length on the ground between two points of the grid, which may lie beyond it.
    pub fn length_between(&self, from: Point, to: Point) -> f64 {
        let (spacing, rows) = (&self.grid().rules().spacing, self.grid().shape().rows);
        #[cfg(feature = "gis")]
        if spacing.uniform().is_none()
            && self.options.spacing.is_none()
            && let Some(metres) = self.coordinates().and_then(|it| it.geodesic([from, to]))
        {
            return metres;
        }
        let (height, width) =
            spacing.at((from.row.midpoint(to.row).round() as usize).min(rows - 1));
        ((to.row - from.row) * height).hypot((to.col - from.col) * width)
    }

    /// The same map, with the links of all these files, if there are any.
    pub(crate) fn with_links_from(mut self, sources: &[String]) -> Result<Self> {
        let mut all = Vec::new();
        for source in sources {
            let (links, notes) = self.read_links(source)?;
            self.notes.extend(notes);
            all.push(links);
        }
        if sources.is_empty() { Ok(self) } else { self.with_links(all.into_iter().flatten()) }
    }

    /// Reads the links in `FILE` or `FILE:LAYER`, and returns them with the notes on them.
    fn read_links(&self, source: &str) -> Result<(Vec<Link>, Vec<String>)> {
        let (input, layer) = self.options.open(Path::new(source), Holds::Vector)?;
        let (name, mut given, mut notes) = (input.name.clone(), Vec::new(), Vec::new());
        // A table that has the columns of the ends may have geometries too.
        let is_end = |name: &str| name == "from" || name.starts_with("from_");
        let start = Text::decode(String::new(), input.head.clone());
        let has_ends = start.is_ok_and(|start| !is_json(&start) && may_have_column(&start, is_end));
        if input.is_zip() || input.is_old_workbook() {
            let has_cost = |names: &[String]| names.iter().any(|name| name.starts_with("cost"));
            let is_header =
                |it: &[String]| names_ends(it) || (wkt_table::is_header(it) && has_cost(it));
            let text = input.into_table(layer, &is_header)?;
            if may_have_column(&text, is_end) || Table::find(&text, wkt_table::is_header)?.is_none()
            {
                self.links_in_table(&text, &mut given)?;
            } else {
                notes = self.links_in_layer(&wkt_table::read(&text, &self.options)?, &mut given)?;
            }
        } else if layer.is_some()
            || vector::is_only_vector(&input)
            || (vector::is_vector(&input) && !has_ends)
        {
            let layer = vector::from_input(input, layer, self.coordinates(), &self.options)?;
            notes = self.links_in_layer(&layer, &mut given)?;
        } else {
            self.links_in_table(&input.into_text()?, &mut given)?;
        }
        Ok((self.placed_links(&name, given, &mut notes)?, notes))
    }

    /// The links from the source called `name`, snapped, and with one for each way. Adds the notes
    /// on their ends.
    pub(crate) fn placed_links(
        &self,
        name: &str,
        mut given: Vec<GivenLink>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Link>> {
        notes.extend(self.snap_ends(&mut given)?.map(|moved| format!("{name}: {moved}")));
        let ways = |it: &GivenLink| {
            [it.link, it.link.reversed()].into_iter().take(1 + usize::from(it.is_both))
        };
        let links = memory::collect(given.iter().flat_map(ways))?;
        let is_unused =
            |link: &&Link| !self.grid().is_open(link.from) || !self.grid().is_open(link.to);
        let unused = links.iter().filter(is_unused);
        if let count @ 1.. = unused.clone().count() {
            let ends =
                |it: &Link| format!("{} to {}", self.describe(it.from), self.describe(it.to));
            let (total, which) = (links.len(), first_few(count, unused.map(ends)));
            let fate = "have a blocked end, and are not used";
            let note = message! {
                "{name}: {count} of {total} links {fate}: {which}; ", [snap_links], " sets how far an end may move to an open cell"
            };
            notes.push(note.worded(self.options.wording));
        }
        Ok(links)
    }

    /// Moves each blocked end to an open cell, if `snap_links` finds one, and tells which it has moved.
    fn snap_ends(&self, links: &mut [GivenLink]) -> Result<Option<String>> {
        let Some(within) = self.options.snap_links else { return Ok(None) };
        let (within, mut moved) = (self.length("snap_links", within)?, Vec::new());
        for GivenLink { link, ends, .. } in links {
            for (cell, &point) in [&mut link.from, &mut link.to].into_iter().zip(&*ends) {
                if !self.grid().is_open(*cell)
                    && let Some(open) = self.grid().snap_point(point, within)?
                {
                    memory::push(&mut moved, [std::mem::replace(cell, open), open])?;
                }
            }
        }
        let shown =
            |&[from, to]: &[_; 2]| format!("{} to {}", self.describe(from), self.describe(to));
        let which = first_few(moved.len(), moved.iter().map(shown));
        Ok((!moved.is_empty()).then(|| format!("snapped the ends of links from {which}")))
    }

    fn links_in_table(&self, text: &Text, links: &mut Vec<GivenLink>) -> Result<()> {
        let no_header = || text.error("no header names the columns of the links").help(CSV_HELP);
        let table = Table::find(text, names_ends)?;
        let table = table.ok_or_else(no_header)?;
        let ends = [self.end_columns(&table, "from")?, self.end_columns(&table, "to")?];
        let [Some(from), Some(to)] = ends else { return Err(no_header()) };
        let no_cost = || text.error("the links have no column called cost").help(CSV_HELP);
        let cost = table.amounts("cost", DISTANCE)?.ok_or_else(no_cost)?;
        let both = table.column(&["both"])?;
        let decimal = table.decimal(&[from.numbers(), to.numbers(), vec![cost.index]].concat())?;
        let place = |row, end| self.end_in(&table, row, end, decimal);
        for row in &table.rows {
            let amount = table.amount(row, &cost, decimal, |amount| self.link_cost(amount))?;
            let is_both =
                both.map(|at| is_true(row.get(at)).map_err(|it| table.locate(row, at, it)));
            let places = [place(row, from)?, place(row, to)?];
            let ends = places.each_ref().map(|it| it.point().unwrap_or(it.cells[0].into()));
            let mut link = Link::new(places[0].cells[0], places[1].cells[0], amount);
            if from.has_coordinates(row) && to.has_coordinates(row) {
                link = link.with_length(self.length_between(ends[0], ends[1]));
            }
            let is_both = is_both.transpose()? == Some(true);
            memory::push(links, GivenLink { link, ends, is_both })?;
        }
        Ok(())
    }

    /// A link's cost in the grid's own unit.
    fn link_cost(&self, amount: Amount) -> Result<f64> {
        match self.stated_distance("cost", amount)? {
            cost if (0.0..f64::INFINITY).contains(&cost) => Ok(cost),
            _ => Err(Error::invalid(format!("a link's cost must be 0 or more, not {amount}"))),
        }
    }

    /// Adds a link from the first to the last position of each line, and returns the notes.
    fn links_in_layer(&self, layer: &Features, links: &mut Vec<GivenLink>) -> Result<Vec<String>> {
        let projector = Projector::new(self.coordinates(), self.grid().shape(), layer);
        let projector = projector.map_err(|error| error.in_file(&layer.name))?;
        let headings = Vec::from_iter(layer.columns.iter().map(String::as_str));
        let cost = headings.iter().map(|name| Heading::new(name)).enumerate();
        let cost =
            cost.filter(|it| it.1.name == "cost").map(|it| it.1.column(it.0, &headings, DISTANCE));
        let cost = cost.collect::<Result<Vec<_>>>().map_err(|it| it.in_file(&layer.name))?;
        let both = layer.columns_named("both");
        let (mut unplaced, label) = (Vec::new(), |index| Feature::label(index, None));
        for (index, feature) in layer.rows.iter().enumerate() {
            let mut read = || {
                let Some(geometry) = &feature.geometry else { return Ok(false) };
                let (parts, ends) = line_and_ends(geometry)?;
                let [from, to] = ends.map(|end| projector.locate(end));
                let (Ok(from), Ok(to)) = (from, to) else { return Ok(false) };
                let no_cost = || Error::invalid("a link needs a number in a column called cost");
                let (_, amount) = Column::of_feature(&cost, feature)?.ok_or_else(no_cost)?;
                let amount = self.link_cost(amount)?;
                let is_both =
                    feature.first_of(&both).map_or(Ok(false), |it| is_true(&it.to_string()))?;
                let link = Link::new(from.cell, to.cell, amount)
                    .with_length(self.line_length(parts, &projector)?);
                let ends = [from.point(), to.point()];
                memory::push(links, GivenLink { link, ends, is_both }).map(|()| true)
            };
            let located =
                |error: Error| error.in_file(&format!("{}, {}", layer.name, label(index)));
            if !read().map_err(located)? {
                memory::push(&mut unplaced, index)?;
            }
        }
        let mut notes = layer.notes.clone();
        notes.extend(layer.taken_as_lonlat(self.coordinates(), self.grid().shape()));
        let why = "features, with no geometry or an end beyond the map";
        notes.extend(left_out(&layer.name, unplaced.into_iter().map(label), layer.rows.len(), why));
        Ok(notes)
    }

    /// The length on the ground of a line, from position to position.
    fn line_length(&self, parts: &[LineString], projector: &Projector) -> Result<f64> {
        let (mut length, mut last) = (0.0, None);
        for &position in parts.iter().flatten() {
            let Some(point) = projector.point(position)? else { continue };
            length += last.replace(point).map_or(0.0, |last| self.length_between(last, point));
        }
        Ok(length)
    }
}

fn names_ends(names: &[String]) -> bool {
    names_end(names, "from") && names_end(names, "to")
}

/// The parts of a line, and its first and last position. The parts must meet, as they do at the antimeridian.
fn line_and_ends(geometry: &Geometry) -> Result<(&[LineString], [Coord; 2])> {
    let parts = match geometry {
        Geometry::LineString(line) => std::slice::from_ref(line),
        Geometry::MultiLineString(lines) => &lines.0[..],
        _ => &[],
    };
    let meet = |a: &Coord, b: &Coord| a.y == b.y && (a.x == b.x || (a.x - b.x).abs() == 360.0);
    let is_whole = parts
        .windows(2)
        .all(|it| it[0].0.last().zip(it[1].0.first()).is_some_and(|(a, b)| meet(a, b)));
    let ends =
        parts.first().and_then(|it| it.0.first()).zip(parts.last().and_then(|it| it.0.last()));
    let ends = ends.filter(|_| is_whole).map(|(&first, &last)| (parts, [first, last]));
    ends.ok_or_else(|| Error::invalid("a link must be one unbroken line"))
}

fn is_true(text: &str) -> Result<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" => Ok(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" | "" => Ok(false),
        _ => {
            Err(Error::invalid(format!("{} is neither true nor false", quoted(text)))
                .help(BOTH_HELP))
        }
    }
}
