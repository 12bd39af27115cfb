//! A crowd: units that move one tick at a time, while goals, units and the map change.

use std::sync::Arc;

use super::checks::End;
use super::crowd_guide::{Course, CrowdGuide, KnownExits};
use super::goal::{Goal, SharedGoal, has_bit};
use super::guide::{NONE, Node, Unit};
use super::pibt::Pibt;
use super::random::Random;
use crate::base::{
    Cell, Error, Monitor, Result, Shape, Version, brief_debug, collect, filled, push, reserve,
    with_capacity,
};
use crate::grid::Grid;

/// Units that step toward their goals, and are never in one cell, swap cells or cross on diagonals.
///
/// Units that have arrived make way for others, and go back. One whose goal is full queues beside it,
/// and one whose goal is out of reach waits. A crowd looks only one tick ahead, so in a tight maze
/// units may block each other for good where a [plan](Grid::plan) would find a way.
pub struct Crowd<'a> {
    shape: Shape,
    /// The state of the map that `exits` belong to.
    version: Version,
    /// The index of each unit's cell.
    nodes: Vec<Node>,
    /// Where each unit's goal stands in `goals`.
    goal_of: Vec<u32>,
    arrived: Vec<bool>,
    /// The units by falling priority, which grows for as long as one is under way.
    order: Vec<Unit>,
    goals: Vec<SharedGoal<'a>>,
    may_have_unused_goals: bool,
    exits: KnownExits,
    pibt: Pibt,
    monitor: Option<Arc<dyn Monitor>>,
}

impl<'a> Grid<'a> {
    /// Puts a unit on each of `cells`, with one of `goals` for each, or one for all.
    ///
    /// In a tick each unit takes one step or link, or waits. Costs steer the units, but every move
    /// takes one tick. 16 moves, any-angle moves and footprints are refused.
    ///
    /// ```
    /// use wayfield::{Cell, Grid, Layer};
    ///
    /// let grid = Grid::builder().passable(Layer::new(1, 4, [true; 4])).build()?;
    /// let mut crowd = grid.crowd([(0, 0), (0, 2)], [(0, 3)])?;
    /// crowd.step(&grid)?;
    /// assert!(crowd.cells().eq([Cell::new(0, 1), Cell::new(0, 3)]));
    /// assert_eq!(crowd.arrived(), [false, true]);
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn crowd(
        &self,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
        goals: impl IntoIterator<Item = impl Into<Goal>>,
    ) -> Result<Crowd<'a>> {
        let mut crowd = Crowd::new(self)?;
        crowd.add(self, cells, goals).map(|()| crowd)
    }
}

impl<'a> Crowd<'a> {
    /// A crowd on `grid` that has no units yet.
    pub fn new(grid: &Grid<'a>) -> Result<Self> {
        grid.0.graph.check_for_units()?;
        Ok(Self {
            shape: grid.shape(),
            version: grid.0.history.version,
            nodes: Vec::new(),
            goal_of: Vec::new(),
            arrived: Vec::new(),
            order: Vec::new(),
            goals: Vec::new(),
            may_have_unused_goals: false,
            exits: KnownExits::default(),
            pibt: Pibt::new(Random(0)),
            monitor: None,
        })
    }

    /// Frees the fields, and all else that the next step can work out again. The moves stay the same.
    pub fn shrink(&mut self) {
        (self.exits, self.pibt) = (KnownExits::default(), Pibt::new(self.pibt.random.clone()));
        self.goals.iter_mut().for_each(|goal| (goal.field, goal.vacancy_field) = (None, None));
    }

    /// Chooses how ties fall from now on. The same calls with the same seed give the same moves.
    pub fn set_seed(&mut self, seed: u64) {
        self.pibt.random = Random(seed);
    }

    /// Sets what may cancel a step that has fields to solve.
    pub fn set_monitor(&mut self, monitor: Option<Arc<dyn Monitor>>) {
        self.monitor = monitor;
    }

    /// Where each unit is.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        let shape = self.shape;
        self.nodes.iter().map(move |&node| shape.cell(node as usize))
    }

    /// Whether each unit has been on its goal since that was set.
    pub fn arrived(&self) -> &[bool] {
        &self.arrived
    }

    /// Moves all units one tick on `grid`, which is the crowd's own as it is now. After an error, none
    /// has moved.
    ///
    /// It first solves the fields of new goals, and repairs the others if the grid has been
    /// [changed](Grid::set). A unit whose cell has been blocked steps out of it, toward its goal if it can.
    pub fn step(&mut self, grid: &Grid<'a>) -> Result<()> {
        self.follow(grid)?;
        self.drop_unused_goals()?;
        self.goals.iter_mut().try_for_each(|goal| goal.update(grid, &self.monitor))?;
        if self.goals.iter().any(|goal| goal.is_crowded) {
            self.update_vacancies(grid)?;
        }
        self.exits.make_room(self.shape.cells())?;
        self.pibt.make_room(self.shape.cells(), self.nodes.len())?;
        let mut courses = with_capacity(self.nodes.len())?;
        let units = self.goal_of.iter().zip(&self.nodes);
        courses.extend(units.map(|(&goal, &node)| Course::new(&self.goals[goal as usize], node)));

        // The units that are under way keep their order, and the others go to the end.
        let (mut resting, mut under_way) = (with_capacity(self.order.len())?, 0);
        for at in 0..self.order.len() {
            let unit = self.order[at];
            if courses[unit as usize].is_under_way(self.nodes[unit as usize]) {
                self.order[under_way] = unit;
                under_way += 1;
            } else {
                resting.push(unit);
            }
        }
        self.order[under_way..].copy_from_slice(&resting);

        let mut guide = CrowdGuide {
            stepper: grid.stepper(),
            has_crossings: grid.0.graph.has_crossing_moves(),
            known: &mut self.exits,
            courses: &courses,
            turned_away: Vec::new(),
            failure: None,
        };
        let outcome = self.pibt.tick(&mut guide, &self.nodes, &self.order, &[]);
        debug_assert!(outcome.is_ok(), "every unit can stay where it is");
        let CrowdGuide { turned_away, failure, .. } = guide;
        failure.map_or(Ok(()), Err)?;
        for unit in turned_away {
            self.goals[self.goal_of[unit as usize] as usize].is_crowded = true;
        }
        for (unit, &next) in self.pibt.next.iter().enumerate() {
            let goal = &self.goals[self.goal_of[unit] as usize];
            self.arrived[unit] |= goal.ends_at(self.nodes[unit]) | goal.ends_at(next);
            self.nodes[unit] = next;
        }
        Ok(())
    }

    /// Adds units on `cells` of `grid`, which is the crowd's own as it is now. They take the next
    /// numbers, and one of `goals` each, or all the same one. After an error, none is added.
    pub fn add(
        &mut self,
        grid: &Grid<'a>,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
        goals: impl IntoIterator<Item = impl Into<Goal>>,
    ) -> Result<()> {
        let cells = collect(cells.into_iter().map(Into::into))?;
        self.add_listed(grid, &cells, &collect(goals.into_iter().map(Into::into))?)
    }

    fn add_listed(&mut self, grid: &Grid<'a>, cells: &[Cell], goals: &[Goal]) -> Result<()> {
        self.follow(grid)?;
        if goals.len() != 1 && goals.len() != cells.len() {
            let (units, given) = (cells.len(), goals.len());
            let problem =
                format!("must be one for all units, or one for each of the {units}, not {given}");
            return Err(Error::bad_rule("goals", problem));
        }
        let mut nodes = collect(self.nodes.iter().copied())?;
        End::Start.add_cells(grid, cells, &mut nodes)?;
        let goals = self.numbers_of(grid, goals)?;
        reserve(&mut self.goal_of, cells.len())?;
        reserve(&mut self.arrived, cells.len())?;
        reserve(&mut self.order, cells.len())?;
        for (unit, &goal) in (self.nodes.len()..nodes.len()).zip(goals.iter().cycle()) {
            self.goal_of.push(goal);
            self.arrived.push(self.goals[goal as usize].ends_at(nodes[unit]));
            self.order.push(unit as Unit);
        }
        self.nodes = nodes;
        Ok(())
    }

    /// Gives `units` a new `goal` on `grid`, which is the crowd's own as it is now. After an error,
    /// none has changed.
    pub fn set_goal(
        &mut self,
        grid: &Grid<'a>,
        units: impl IntoIterator<Item = usize>,
        goal: impl Into<Goal>,
    ) -> Result<()> {
        self.follow(grid)?;
        let units = self.checked(collect(units)?)?;
        let goal = self.numbers_of(grid, &[goal.into()])?[0];
        for unit in units {
            self.goal_of[unit] = goal;
            self.arrived[unit] = self.goals[goal as usize].ends_at(self.nodes[unit]);
        }
        Ok(())
    }

    /// Takes `units` off the map. The others keep their order, and are numbered anew from 0.
    pub fn remove(&mut self, units: impl IntoIterator<Item = usize>) -> Result<()> {
        let (units, mut numbers) = (self.checked(collect(units)?)?, filled(0, self.nodes.len())?);
        units.into_iter().for_each(|unit| numbers[unit] = NONE);
        let mut kept = 0;
        for (unit, number) in numbers.iter_mut().enumerate().filter(|it| *it.1 != NONE) {
            self.nodes[kept] = self.nodes[unit];
            self.goal_of[kept] = self.goal_of[unit];
            self.arrived[kept] = self.arrived[unit];
            (*number, kept) = (kept as Unit, kept + 1);
        }
        self.nodes.truncate(kept);
        self.goal_of.truncate(kept);
        self.arrived.truncate(kept);
        self.order.retain_mut(|unit| {
            *unit = numbers[*unit as usize];
            *unit != NONE
        });
        self.may_have_unused_goals = true;
        Ok(())
    }

    /// Forgets what it knows of the map, if that has changed.
    fn follow(&mut self, grid: &Grid<'a>) -> Result<()> {
        if grid.0.history.version == self.version {
            return Ok(());
        }
        let (first_shape, second_shape) = (self.shape, grid.shape());
        if first_shape != second_shape {
            let (first, second) = ("the crowd's grid", "this one");
            return Err(Error::ShapeMismatch { first, first_shape, second, second_shape });
        }
        grid.0.graph.check_for_units()?;
        self.exits.clear();
        self.version = grid.0.history.version;
        Ok(())
    }

    fn checked(&self, units: Vec<usize>) -> Result<Vec<usize>> {
        let count = self.nodes.len();
        let problem = || format!("is not in the crowd, which has {count}, numbered from 0");
        match units.iter().find(|&&unit| unit >= count) {
            Some(&unit) => Err(Error::BadUnit { unit, problem: problem() }),
            None => Ok(units),
        }
    }

    /// Where each of `goals` stands in the list. New ones are added.
    fn numbers_of(&mut self, grid: &Grid, goals: &[Goal]) -> Result<Vec<u32>> {
        self.may_have_unused_goals = true;
        let mut numbers = with_capacity(goals.len())?;
        for goal in goals {
            let known = self.goals.iter().position(|it| it.goal.is_same(goal));
            numbers.push(known.unwrap_or(self.goals.len()) as u32);
            if known.is_none() {
                push(&mut self.goals, SharedGoal::new(grid, goal)?)?;
            }
        }
        Ok(numbers)
    }

    fn drop_unused_goals(&mut self) -> Result<()> {
        if !self.may_have_unused_goals {
            return Ok(());
        }
        let (mut numbers, mut kept) = (filled(NONE, self.goals.len())?, 0);
        self.goal_of.iter().for_each(|&goal| numbers[goal as usize] = 0);
        for (goal, number) in numbers.iter_mut().enumerate().filter(|it| *it.1 != NONE) {
            self.goals.swap(kept, goal);
            (*number, kept) = (kept as u32, kept + 1);
        }
        self.goals.truncate(kept);
        self.goal_of.iter_mut().for_each(|goal| *goal = numbers[*goal as usize]);
        self.may_have_unused_goals = false;
        Ok(())
    }

    /// Tells the crowded goals which cells are taken by units that are on their own goals.
    fn update_vacancies(&mut self, grid: &Grid<'a>) -> Result<()> {
        let mut taken = filled(0_u64, self.shape.cells().div_ceil(64))?;
        for (&node, &goal) in self.nodes.iter().zip(&self.goal_of) {
            let rests = self.goals[goal as usize].ends_at(node);
            taken[node as usize / 64] |= u64::from(rests) << (node % 64);
        }
        let mut crowded = self.goals.iter_mut().filter(|goal| goal.is_crowded);
        let is_taken = |node| has_bit(&taken, node);
        crowded.try_for_each(|goal| goal.update_vacancies(grid, &is_taken, &self.monitor))
    }
}

brief_debug!(Crowd<'_>, |it| shape: it.shape, units: it.nodes.len());
