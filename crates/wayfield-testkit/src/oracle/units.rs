//! The rules of many units, and a search over their joint states.

use std::collections::HashSet;

use wayfield::{Cell, Plan};

use super::Oracle;

impl Oracle<'_> {
    /// The cells that a unit on `from` may be on a tick later.
    pub fn unit_moves(&self, from: Cell) -> Vec<Cell> {
        let mut cells: Vec<_> = self.steps(from).into_iter().map(|step| step.0).collect();
        cells.push(from);
        cells.sort_by_key(|cell| (cell.row, cell.col));
        cells.dedup();
        cells
    }

    /// The fewest ticks from `start` to each cell, for a unit that is alone.
    pub fn ticks_from(&self, start: Cell) -> Vec<Option<usize>> {
        let shape = self.world.shape;
        let (mut ticks, mut queue) = (vec![None; shape.cells()], vec![(start, 0)]);
        let mut head = 0;
        while let Some(&(cell, tick)) = queue.get(head) {
            if ticks[shape.index(cell)].is_none() {
                ticks[shape.index(cell)] = Some(tick);
                queue.extend(self.unit_moves(cell).into_iter().map(|next| (next, tick + 1)));
            }
            head += 1;
        }
        ticks
    }

    /// What is wrong with two units making these moves in one tick, if anything.
    fn clash(&self, [a, to_a]: [Cell; 2], [b, to_b]: [Cell; 2]) -> Option<&'static str> {
        let (shape, rules) = (self.world.shape, &self.world.rules);
        let are_next = |x: usize, y: usize, len: usize, wraps: bool| {
            x != y && (x.abs_diff(y) == 1 || wraps && x.abs_diff(y) == len - 1)
        };
        let (wraps_x, wraps_y) = match rules.wrap {
            wayfield::Wrap::X => (true, false),
            wayfield::Wrap::Y => (false, true),
            wayfield::Wrap::Xy => (true, true),
            _ => (false, false),
        };
        let is_diagonal = rules.moves == wayfield::Moves::Eight
            && rules.hex.is_none()
            && are_next(a.row, to_a.row, shape.rows, wraps_y)
            && are_next(a.col, to_a.col, shape.cols, wraps_x);
        let other = [Cell::new(a.row, to_a.col), Cell::new(to_a.row, a.col)];
        match () {
            () if to_a == to_b => Some("meet"),
            () if (a, b) == (to_b, to_a) => Some("swap"),
            () if is_diagonal && (other == [b, to_b] || other == [to_b, b]) => Some("cross"),
            () => None,
        }
    }

    /// Says what breaks the rules in a tick that takes the units from `before` to `after`. A unit on a
    /// blocked cell may step to any open one beside it.
    pub fn check_tick(&self, before: &[Cell], after: &[Cell]) -> Result<(), String> {
        assert_eq!(before.len(), after.len());
        for (unit, (&from, &to)) in before.iter().zip(after).enumerate() {
            let steps_out = !self.is_open(from) && self.is_open(to);
            if !steps_out && !self.unit_moves(from).contains(&to) {
                return Err(format!("unit {unit} has no move from {from} to {to}"));
            }
            for other in 0..unit {
                if let Some(clash) = self.clash([from, to], [before[other], after[other]]) {
                    return Err(format!("units {other} and {unit} {clash} at {to}"));
                }
            }
        }
        Ok(())
    }

    /// Says what is wrong with a plan for these units, or with its figures.
    pub fn check_plan(&self, plan: &Plan, starts: &[Cell], goals: &[Cell]) -> Result<(), String> {
        let at = |tick| (0..plan.units()).map(|unit| plan.cell(unit, tick)).collect::<Vec<_>>();
        if at(0) != starts || at(plan.ticks()) != goals {
            return Err("the plan does not join the starts to the goals".into());
        }
        for tick in 0..plan.ticks() {
            self.check_tick(&at(tick), &at(tick + 1)).map_err(|it| format!("tick {tick}: {it}"))?;
        }
        let arrival = |unit: usize| {
            let last_away = (0..=plan.ticks()).rfind(|&tick| plan.cell(unit, tick) != goals[unit]);
            last_away.map_or(0, |tick| tick + 1)
        };
        let arrivals: Vec<_> = (0..starts.len()).map(arrival).collect();
        let alone = |(&start, &goal)| self.ticks_from(start)[self.world.shape.index(goal)];
        let bound: Option<usize> = starts.iter().zip(goals).map(alone).sum();
        let (sum, last) = (arrivals.iter().sum::<usize>(), arrivals.iter().copied().max());
        let stated = (plan.cost() as usize, plan.ticks(), Some(plan.lower_bound() as usize));
        match plan.arrivals().eq(arrivals) && stated == (sum, last.unwrap_or(0), bound) {
            true => Ok(()),
            false => Err(format!("it states {stated:?}, but has {:?}", (sum, last, bound))),
        }
    }

    /// Whether there is a plan, by trying every joint move from every joint state.
    pub fn has_plan(&self, starts: &[Cell], goals: &[Cell]) -> bool {
        let shape = self.world.shape;
        let moves: Vec<_> = self.world.cells().map(|cell| self.unit_moves(cell)).collect();
        let (mut seen, mut open) = (HashSet::from([starts.to_vec()]), vec![starts.to_vec()]);
        while let Some(state) = open.pop() {
            if state == goals {
                return true;
            }
            let mut nexts = vec![Vec::new()];
            for &from in &state {
                let mut longer = Vec::new();
                for (next, &to) in nexts
                    .iter()
                    .flat_map(|it| moves[shape.index(from)].iter().map(move |to| (it, to)))
                {
                    if state
                        .iter()
                        .zip(next)
                        .all(|(&b, &to_b)| self.clash([from, to], [b, to_b]).is_none())
                    {
                        longer.push([&next[..], &[to]].concat());
                    }
                }
                nexts = longer;
            }
            open.extend(nexts.into_iter().filter(|next| seen.insert(next.clone())));
        }
        false
    }
}
