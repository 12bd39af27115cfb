//! Reads barriers and roads, and burns them into a map's layers.

use std::path::Path;

use wayfield::{Cell, Layer, Shape};
use wayfield_gis::{Barriers, BurntRoads, Roads, Work};

use super::layers::{GridLayers, Storage};
use super::legend::{Class, Legend, Mode};
use crate::coordinates::Coordinates;
use crate::error::{Error, Result, quoted};
use crate::memory;
use crate::message::listed;
use crate::message::message;
use crate::options::Options;
use crate::read::{cells, open_cells};
use crate::system;
use crate::vector::{self, Attribute, Features, Shapes};

/// Burns the barriers and roads that some options name, and gathers the notes on them.
pub(super) struct Burner<'a> {
    pub options: &'a Options,
    pub coordinates: Option<&'a Coordinates>,
    pub shape: Shape,
    pub legend: Option<&'a Legend>,
    pub notes: Vec<String>,
}

/// One file of roads, with the class of each of its features. One beyond the map needs none.
struct RoadFile {
    features: Features,
    classes: Vec<Option<Class>>,
}

impl Burner<'_> {
    pub fn burn(&mut self, layers: &mut GridLayers) -> Result<()> {
        let options = self.options;
        if options.closed.is_empty() && options.barriers.is_empty() && options.roads.is_empty() {
            return Ok(());
        }
        options.progress.step("burning", options.threads, |work| {
            // No road opens a cell that the map itself has closed.
            if !options.closed.is_empty() {
                let closed = self.barriers(&options.closed, work)?;
                self.block(layers, &|index| closed.blocks(index))?;
            }
            let barriers = self.barriers(&options.barriers, work)?;
            let files = options.roads.iter().map(|source| self.read_roads(source));
            let files = files.collect::<Result<Vec<_>>>()?;
            let classes = slowest_first(&files)?;
            let roads = self.burn_roads(files, &classes, &barriers, layers, work)?;
            if !options.roads.is_empty() {
                self.pave(&roads, &classes, layers)?;
            }
            if !options.barriers.is_empty() {
                self.block(layers, &|index| barriers.blocks(index) && roads.rank(index).is_none())?;
            }
            if !options.barriers.is_empty() && !options.roads.is_empty() {
                self.note_opened(&barriers, layers);
            }
            Ok(())
        })
    }

    fn barriers(&mut self, sources: &[String], work: Work) -> Result<Barriers> {
        let mut barriers = Barriers::new(self.shape)?;
        for source in sources {
            let features = vector::read(source, self.coordinates, self.options)?;
            self.add_barriers(&features, &mut barriers, work)?;
        }
        Ok(barriers)
    }

    /// Blocks the cells that `is_blocked` picks by their index.
    fn block(&self, layers: &mut GridLayers, is_blocked: &dyn Fn(usize) -> bool) -> Result<()> {
        let was_open = |cell| layers.passable.as_ref().is_none_or(|open| open.value(cell) == 1.0);
        let open =
            cells(self.shape).enumerate().map(|(index, cell)| !is_blocked(index) && was_open(cell));
        layers.passable = Some(open_cells(self.shape, open)?.layer(1.0));
        Ok(())
    }

    /// Counts the cells of polygons that roads have opened, since a reserve may have been meant to stay shut.
    fn note_opened(&mut self, barriers: &Barriers, layers: &GridLayers) {
        let has_cost = |cell| layers.cost.as_ref().is_none_or(|cost| cost.value(cell).is_finite());
        let in_polygons = cells(self.shape).enumerate().filter(|it| barriers.has_polygon(it.0));
        let mut opened = in_polygons.filter(|&(_, cell)| layers.has_ground(cell) && has_cost(cell));
        let Some((_, first)) = opened.next() else { return };
        let (count, first) = (1 + opened.count(), self.describe(first));
        let note = message! {
            "roads open {count} cells in the polygons of ", [barrier], ", the first at {first}; no road opens ", [closed]
        };
        self.notes.push(note.worded(self.options.wording));
    }

    /// Calls `visit` with each feature's shapes, and keeps the notes on the file.
    fn each(
        &mut self,
        features: &Features,
        work: Work,
        visit: impl FnMut(usize, Shapes) -> Result<bool>,
    ) -> Result<()> {
        let notes =
            vector::each_in_cells(features, self.coordinates, self.shape, Some(work), visit)?;
        self.notes.extend(features.notes.iter().cloned().chain(notes));
        Ok(())
    }

    fn add_barriers(
        &mut self,
        features: &Features,
        barriers: &mut Barriers,
        work: Work,
    ) -> Result<()> {
        self.each(features, work, |_, shapes| {
            let mut is_on_map = false;
            for &point in &shapes.points {
                is_on_map |= barriers.add_line(&[point, point])?;
            }
            for line in &shapes.lines {
                is_on_map |= barriers.add_line(line)?;
            }
            for rings in &shapes.polygons {
                is_on_map |= barriers.add_polygon(rings)?;
            }
            Ok(is_on_map)
        })
    }

    /// Reads `FILE[:LAYER]:COLUMN` or `FILE[:LAYER]=CLASS`.
    fn read_roads(&self, source: &str) -> Result<RoadFile> {
        let (files, is_whole) = (&self.options.files, self.options.files.exists(Path::new(source)));
        let names_a_file = |start: &str| files.exists(files.split(start.as_ref()).0);
        let split = |at: Option<usize>| {
            at.filter(|_| !is_whole).map(|at| (&source[..at], &source[at + 1..]))
        };
        let colon = system::colons(source).next();
        if let Some((file, class)) =
            split(source.rfind('=')).filter(|(file, _)| names_a_file(file) || colon.is_none())
        {
            let (features, class) = (
                vector::read(file, self.coordinates, self.options)?,
                self.class(&Attribute::Text(class.into()))?,
            );
            return Ok(RoadFile {
                classes: memory::collect(features.rows.iter().map(|_| Some(class)))?,
                features,
            });
        }
        let (file, column) =
            split(colon).map_or((source, None), |(file, column)| (file, Some(column)));
        let features = vector::read(file, self.coordinates, self.options)?;
        let Some(index) = column.and_then(|column| features.columns_named(column).first().copied())
        else {
            let why = column.map_or("the roads need a class".into(), |it| {
                format!("there is no column {}", quoted(it))
            });
            let columns = listed(&features.columns);
            let (by_column, for_all) = (format!("{file}:COLUMN"), format!("{file}=CLASS"));
            let help = message!(
                "name one with ",
                [road = by_column],
                ", or give all one class with ",
                [road = for_all]
            );
            return Err(Error::invalid(format!("{why}; the columns are {columns}"))
                .in_file(&features.name)
                .help(help));
        };
        let class = |row: usize| self.class(features.rows[row].value(index));
        let classes = memory::collect((0..features.rows.len()).map(|row| class(row).ok()))?;
        if classes.iter().any(Option::is_none) {
            let mut scratch = Barriers::new(self.shape)?;
            vector::each_in_cells(&features, self.coordinates, self.shape, None, |row, shapes| {
                for line in shapes.strokes().filter(|_| classes[row].is_none()) {
                    if scratch.add_line(line)? {
                        class(row)?;
                    }
                }
                Ok(true)
            })?;
        }
        Ok(RoadFile { features, classes })
    }

    /// The legend's class for a road's attribute. With no legend, the attribute is the cost.
    fn class(&self, value: &Attribute) -> Result<Class> {
        let shown = || quoted(&value.to_string());
        match (self.legend, value.number()) {
            _ if *value == Attribute::Null => {
                Err(Error::invalid("the road has no class")
                    .help("fill in its column, or remove it"))
            }
            (Some(legend), _) => legend.class(&value.to_string()).ok_or_else(|| {
                Error::invalid(format!("the legend leaves out the road's class {}", shown()))
                    .help(format!("add it; the legend has {}", legend.keys()))
            }),
            (None, Some(cost)) if cost >= 0.0 => Ok(Class { cost, mode: Mode::Walking }),
            (None, _) => {
                Err(Error::invalid(format!("the road's cost {} is not a number from 0", shown()))
                    .help(message!("give classes their costs with ", [legend])))
            }
        }
    }

    fn burn_roads(
        &mut self,
        files: Vec<RoadFile>,
        classes: &[Class],
        barriers: &Barriers,
        layers: &GridLayers,
        work: Work,
    ) -> Result<BurntRoads> {
        let has_room = |cell| {
            layers.has_ground(cell)
                && layers.cost.as_ref().is_none_or(|cost| cost.value(cell).is_finite())
        };
        let mut roads = Roads::new(barriers, &has_room)?;
        for file in files {
            self.each(&file.features, work, |row, shapes| {
                let Some(own) = &file.classes[row] else { return Ok(false) };
                if !shapes.points.is_empty() || !shapes.polygons.is_empty() {
                    return Err(Error::invalid("a road must be a line")
                        .help("convert polygons to their outlines or centre lines"));
                }
                let rank = classes.partition_point(|class| class.by_speed(own).is_lt());
                shapes.lines.iter().try_fold(false, |is_on_map, line| {
                    Ok(roads.add(line, rank as u32)? | is_on_map)
                })
            })?;
        }
        let roads = roads.finish(work)?;
        if let Some(&first) = roads.cuts.first() {
            let (count, first) = (roads.cuts.len(), self.describe(first));
            self.notes.push(format!("a road has no room beside a barrier, which cuts it, in {count} of its places; the first is {first}"));
        }
        Ok(roads)
    }

    /// Gives the cells of the roads their costs, and their modes of travel.
    fn pave(
        &mut self,
        roads: &BurntRoads,
        classes: &[Class],
        layers: &mut GridLayers,
    ) -> Result<()> {
        let shape = self.shape;
        let all = || {
            cells(shape)
                .enumerate()
                .map(|(index, cell)| (cell, roads.rank(index).map(|rank| classes[rank as usize])))
        };
        let mut groundless =
            all().filter(|&(cell, road)| road.is_some() && !layers.has_ground(cell));
        if let Some((first, _)) = groundless.next() {
            let (count, first) = (1 + groundless.count(), self.describe(first));
            self.notes.push(format!("{count} cells of roads stay blocked, as the map is closed or has no height there; the first is {first}"));
        }
        let old =
            |layer: &Option<Layer>, cell| layer.as_ref().map_or(1.0, |layer| layer.value(cell));
        let costs = all()
            .map(|(cell, road)| road.map_or_else(|| old(&layers.cost, cell), |road| road.cost));
        let storage = Storage::for_all(classes.iter().map(|class| class.cost).chain(costs.clone()));
        layers.cost = Some(storage.layer(shape, costs)?);
        for (mode, layer) in layers.modes().into_iter().filter(|it| it.1.is_some()) {
            let has_mode = all().map(|(cell, road)| {
                road.map_or_else(|| old(layer, cell) == 1.0, |road| road.mode == mode)
            });
            *layer = Some(open_cells(shape, has_mode)?.layer(1.0));
        }
        Ok(())
    }

    fn describe(&self, cell: Cell) -> String {
        super::describe(self.coordinates, cell)
    }
}

/// The different classes of some roads, so ordered that a class's index is its rank.
fn slowest_first(files: &[RoadFile]) -> Result<Vec<Class>> {
    let mut classes =
        memory::collect(files.iter().flat_map(|file| file.classes.iter().flatten().copied()))?;
    classes.sort_unstable_by(Class::by_speed);
    classes.dedup_by(|one, other| one.by_speed(other).is_eq());
    Ok(classes)
}
