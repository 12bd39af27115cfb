//! Changing cells of a graph, in time that grows with the change and not with the grid.

use std::ops::Range;

use super::grid_graph::{EditIndex, Graph};
use super::layer::Layer;
use super::properties::GridProperties;
use super::rules::DerivedLayer::{self, Cost, Open, Passable};
use super::stepper::Stepper;
use super::survey::CellSurvey;
use super::survey_tree::SurveyTree;
use crate::base::{Cell, Error, Result, collect, push, reserve};

/// New values for some cells. Of two values for one cell, the later wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edit {
    pub cells: Vec<Cell>,
    pub passable: Option<Values>,
    pub cost: Option<Values>,
    pub height: Option<Values>,
}

/// What an edit writes to one layer.
#[derive(Clone, Debug)]
pub(crate) enum Values {
    Same(f64),
    Each(Vec<f64>),
}

impl Values {
    fn as_slice(&self) -> &[f64] {
        match self {
            Self::Same(value) => std::slice::from_ref(value),
            Self::Each(values) => values,
        }
    }

    /// A value for each cell. Adding 0 turns -0 into 0.
    fn iter(&self) -> impl Iterator<Item = f64> {
        self.as_slice().iter().map(|value| value + 0.0).cycle()
    }
}

/// What an edit did to the steps of a graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// The cells that changed in any layer, the derived ones too. They are sorted.
    pub cells: Vec<Cell>,
    /// Whether some step may have become cheaper or possible.
    pub may_shorten: bool,
    /// Whether some step may have become possible or impossible.
    pub may_reconnect: bool,
    /// Whether the least cost of any cell has changed.
    pub has_new_least_cost: bool,
}

/// A layer that edits write to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Passable,
    Unknown,
    Cost,
    Height,
    Derived(DerivedLayer),
}

/// One value that an edit replaced.
pub(super) struct Written {
    target: Target,
    index: usize,
    old: f64,
    new: f64,
}

impl<'a> Graph<'a> {
    /// Refuses an edit with a bad cell or a bad value.
    pub fn check_edit(&self, edit: &Edit) -> Result<()> {
        let Edit { cells, passable, cost, height } = edit;
        cells.iter().try_for_each(|&cell| self.check(cell).map(|_| ()))?;
        for (name, values) in [("passable", passable), ("cost", cost), ("height", height)] {
            if let Some(Values::Each(values)) = values
                && values.len() != cells.len()
            {
                let (given, wanted) = (values.len(), cells.len());
                let problem =
                    format!("needs one value, or one for each of {wanted} cells, not {given}");
                return Err(Error::bad_rule(name, problem));
            }
        }
        if height.is_some() && self.layers.height.is_none() {
            return Err(Error::bad_rule("height", "cannot be set on a grid that has no heights"));
        }
        let first = |values: &Option<Values>, is_bad: fn(f64) -> bool| {
            cells.iter().copied().zip(values.as_ref()?.iter()).find(|&(_, value)| is_bad(value))
        };
        if let Some((cell, value)) = first(passable, |value| value != 0.0 && value != 1.0) {
            return Err(Error::NotBoolean { cell, value });
        }
        if let Some((cell, value)) = first(cost, |value| value < 0.0) {
            return Err(Error::NegativeCost { cell, value });
        }
        first(height, f64::is_infinite)
            .map_or(Ok(()), |(cell, _)| Err(Error::InfiniteHeight { cell }))
    }

    /// Makes a [checked](Self::check_edit) edit. If it fails, every cell is left as it was.
    pub fn edit(&mut self, edit: &Edit) -> Result<Changes> {
        let mut index = self.edit_index.take().map_or_else(|| self.new_edit_index(), Ok)?;
        let (mut log, before) = (Vec::new(), (self.survey, self.properties));
        let outcome = self.write_edit(edit, &mut index, &mut log);
        if outcome.is_ok() {
            self.edit_index = Some(index);
            self.snap_index = Default::default();
            return outcome;
        }
        for Written { target, index, old, .. } in log.into_iter().rev() {
            self.layer_mut(target).iter_mut().for_each(|layer| layer.write(index, old));
        }
        (self.survey, self.properties) = before;
        outcome
    }

    fn new_edit_index(&self) -> Result<EditIndex> {
        let mut link_ends = collect(self.layers.links.iter().flat_map(|it| [it.from, it.to]))?;
        link_ends.sort_unstable();
        let surveys = SurveyTree::new(self.shape.cells(), |run| self.survey_run(run, true))?;
        Ok(EditIndex { surveys, link_ends })
    }

    /// Surveys the cells from one index to another, or to the grid's end. It reads their derived
    /// costs only if those are up to date, as `is_derived` tells.
    fn survey_run(&self, run: Range<usize>, is_derived: bool) -> Result<CellSurvey> {
        let run = run.start..run.end.min(self.shape.cells());
        let layers = &self.layers;
        let cost = self.derived.cost.as_ref().filter(|_| is_derived).or(layers.cost.as_ref());
        let [passable, cost, height] = [layers.passable.as_ref(), cost, layers.height.as_ref()]
            .map(|layer| layer.map(|it| it.part(run.clone())));
        CellSurvey::new([&passable, &cost, &height], self.tuning.level)
    }

    fn write_edit(
        &mut self,
        edit: &Edit,
        index: &mut EditIndex,
        log: &mut Vec<Written>,
    ) -> Result<Changes> {
        let (shape, least_cost) = (self.shape, self.properties.costs.least);
        // A cell that is said to be passable, or not to be, is no longer unknown.
        let is_learnt = edit.passable.is_some() && self.layers.unknown.is_some();
        let given = [
            (Target::Passable, &edit.passable),
            (Target::Unknown, &is_learnt.then_some(Values::Same(0.0))),
            (Target::Cost, &edit.cost),
            (Target::Height, &edit.height),
        ];
        for (target, values) in given {
            let Some(values) = values else { continue };
            if self.layer_mut(target).is_none() {
                *self.layer_mut(target) = Some(Layer::ones(shape)?);
            }
            let indexes = edit.cells.iter().map(|&cell| shape.index(cell));
            self.write(target, indexes.zip(values.iter()), values.as_slice(), log)?;
        }
        // The derived layers are worked out from the given ones, by what the survey says of those.
        self.resurvey(&mut index.surveys, log, false)?;
        self.rederive(&collect(log.iter().map(|it| shape.cell(it.index)))?, log)?;
        if self.derived.cost.is_some() {
            self.resurvey(&mut index.surveys, log, true)?;
        }

        let has_new_least_cost = self.properties.costs.least != least_cost;
        let mut changes = Changes { has_new_least_cost, ..Changes::default() };
        for &Written { target, index, old, new } in &*log {
            push(&mut changes.cells, shape.cell(index))?;
            let is_cost = matches!(target, Target::Cost | Target::Derived(Cost));
            changes.may_reconnect |= !(is_cost && old.is_finite() && new.is_finite());
            changes.may_shorten |= match target {
                Target::Passable | Target::Derived(Passable | Open) => new == 1.0,
                Target::Cost | Target::Derived(Cost) => new < old || old.is_nan(),
                Target::Height => true,
                Target::Unknown => false,
            };
        }
        changes.cells.sort_unstable();
        changes.cells.dedup();
        let is_link_end = |cell| index.link_ends.binary_search(cell).is_ok();
        if changes.may_reconnect && changes.cells.iter().any(is_link_end) {
            self.links = Stepper::new(self).usable_links()?;
        }
        Ok(changes)
    }

    /// Brings the survey and the properties up to date with the values that were `written`.
    fn resurvey(
        &mut self,
        surveys: &mut SurveyTree,
        written: &[Written],
        is_derived: bool,
    ) -> Result<()> {
        let indexes = written.iter().map(|it| it.index);
        self.survey.cells = surveys.update(indexes, |run| self.survey_run(run, is_derived))?;
        self.properties =
            GridProperties::new(&self.layers, &self.rules, &self.lengths, &self.survey)?;
        Ok(())
    }

    /// Writes values, all of which are `among` these, at their indexes. It logs those that change.
    pub(super) fn write(
        &mut self,
        target: Target,
        values: impl Iterator<Item = (usize, f64)>,
        among: &[f64],
        log: &mut Vec<Written>,
    ) -> Result<()> {
        let Some(layer) = self.layer_mut(target) else { return Ok(()) };
        layer.make_room_for(among.iter().copied())?;
        for (index, new) in values {
            let old = layer.reader().value(index);
            if old != new && !(old.is_nan() && new.is_nan()) {
                reserve(log, 1)?;
                layer.write(index, new);
                log.push(Written { target, index, old, new });
            }
        }
        Ok(())
    }

    pub(super) fn layer_mut(&mut self, target: Target) -> &mut Option<Layer<'a>> {
        match target {
            Target::Passable => &mut self.layers.passable,
            Target::Unknown => &mut self.layers.unknown,
            Target::Cost => &mut self.layers.cost,
            Target::Height => &mut self.layers.height,
            Target::Derived(Passable) => &mut self.derived.passable,
            Target::Derived(Open) => &mut self.derived.open,
            Target::Derived(Cost) => &mut self.derived.cost,
        }
    }
}
