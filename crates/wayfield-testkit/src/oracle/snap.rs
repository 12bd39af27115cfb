//! Where `snap` moves a place, found by trying every cell.

use wayfield::{Cell, Point, Rules};

use super::rules::with_slack;
use super::{Oracle, Way};
use crate::World;

impl Oracle<'_> {
    /// The cell that a place at `point` is moved to.
    pub fn snap(&self, point: Point, within: f64) -> Option<Cell> {
        let own = Cell::new(point.row.round() as usize, point.col.round() as usize);
        if self.is_open(own) {
            return Some(own);
        }
        let World { shape, rules, .. } = self.world;
        let bare = self.world.with_only_walls();
        let walls = Oracle::new(&bare);
        let squared_length = |cell: &Cell| {
            if rules.hex.is_some() {
                return self.straight_line(own, *cell).powi(2);
            }
            let gap = |at: f64, to: usize, len: usize, wraps: bool| {
                let direct = (at - to as f64).abs();
                if wraps { direct.min(len as f64 - direct) } else { direct }
            };
            let (row_step, col_step) = rules.spacing.at(own.row);
            (gap(point.row, cell.row, shape.rows, rules.wrap.y()) * row_step).powi(2)
                + (gap(point.col, cell.col, shape.cols, rules.wrap.x()) * col_step).powi(2)
        };
        let mut cells: Vec<Cell> = self.world.cells().filter(|&it| walls.is_open(it)).collect();
        cells.retain(|cell| squared_length(cell) <= with_slack(within).powi(2));
        cells.sort_by(|a, b| squared_length(a).total_cmp(&squared_length(b)));
        let least = squared_length(cells.first()?);
        let mut exits = cells.clone();
        exits.retain(
            |&it| if walls.is_open(own) { it == own } else { squared_length(&it) == least },
        );
        if rules.hex.is_some() {
            let views: Vec<_> = exits.iter().map(|&exit| walls.hexagons_in_sight(exit)).collect();
            let is_in_sight = |cell| views.iter().any(|view| view[shape.index(cell)]);
            return cells.into_iter().find(|&cell| self.is_open(cell) && is_in_sight(cell));
        }
        let is_in_sight = |cell| exits.iter().any(|&exit| walls.sees(exit, cell));
        cells.into_iter().find(|&cell| self.is_open(cell) && is_in_sight(cell))
    }

    /// For each hexagon, whether it takes as few steps from `eye` as it would with no walls.
    fn hexagons_in_sight(&self, eye: Cell) -> Vec<bool> {
        let World { shape, rules, .. } = self.world;
        let rules = Rules::new().hex(rules.hex.unwrap()).wrap(rules.wrap);
        let [among_walls, in_the_open] = [false, true].map(|is_bare| {
            let passable = self.world.cells().map(|cell| is_bare || self.is_open(cell)).collect();
            let world = World { passable: Some(passable), ..World::bare(*shape, rules.clone()) };
            Oracle::new(&world).field(&[(eye, 0.0)], Way::From, f64::INFINITY)
        });
        among_walls.iter().zip(in_the_open).map(|(&steps, least)| steps == least).collect()
    }

    /// Whether a shortest line between two centres passes through no blocked cell, nor between two.
    fn sees(&self, from: Cell, to: Cell) -> bool {
        let World { shape, rules, .. } = self.world;
        let spans = |from: usize, to: usize, len: usize, wraps: bool| {
            let (direct, len) = (to as isize - from as isize, len as isize);
            let all = [direct - len, direct, direct + len].into_iter();
            all.filter(move |&span| if wraps { span.abs() <= len / 2 } else { span == direct })
        };
        let is_open = |down: isize, across: isize| {
            let row = (from.row as isize + down).rem_euclid(shape.rows as isize);
            let col = (from.col as isize + across).rem_euclid(shape.cols as isize);
            self.is_open(Cell::new(row as usize, col as usize))
        };
        let is_free = |rows: isize, cols: isize| {
            let (tall, wide) = (rows.abs(), cols.abs());
            let is_open = |down, across| is_open(down * rows.signum(), across * cols.signum());
            (0..=tall).flat_map(|i| (0..=wide).map(move |j| (i, j))).all(|(i, j)| {
                let is_crossed = 2 * (i * wide - j * tall).abs() < tall + wide;
                let meets_corner = i < tall && j < wide && (2 * i + 1) * wide == (2 * j + 1) * tall;
                (!is_crossed || is_open(i, j))
                    && (!meets_corner || is_open(i + 1, j) || is_open(i, j + 1))
            })
        };
        spans(from.row, to.row, shape.rows, rules.wrap.y()).any(|rows| {
            spans(from.col, to.col, shape.cols, rules.wrap.x()).any(|cols| is_free(rows, cols))
        })
    }
}
