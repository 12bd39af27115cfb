//! Routes on a map of walls, beside the same with one dear cell, or with an area for a goal.

use wayfield::{Cell, Corners, Searcher, Source};
use wayfield_benches::timing::heading;

use crate::Options;
use crate::contest::{by_wayfield, time};
use crate::tables::each_scenario;

pub fn cliffs(options: &Options) {
    let columns = ["map", "plain", "one dear cell ÷ plain", "a goal of 10 × 10 ÷ plain"];
    heading("Small changes to a scenario, one thread", &columns);
    for scenario in each_scenario(options) {
        let (grid, pairs) = (scenario.grid(Corners::Avoid), &scenario.pairs);
        let plain = by_wayfield(&grid, pairs, 4);

        // The dear cell is halfway along the last route, where other routes are likely to pass.
        let &(start, goal) = pairs.last().unwrap();
        let route = grid.route(start, goal).find().unwrap();
        let mut changed = grid.clone();
        changed.set([route.cells()[route.cells().len() / 2]]).cost(2.0).apply().unwrap();
        let dear = by_wayfield(&changed, pairs, 4);

        let mut searcher = Searcher::new();
        let to_area = time(pairs, 4, |start, goal| {
            let span = |at: usize, size: usize| (at.min(size - 10)..).take(10);
            let rows = span(goal.row, scenario.shape.rows);
            let cols = span(goal.col, scenario.shape.cols);
            let cells = rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
            let query = grid.route(start, Source::area(cells)).threads(1);
            query.solve_with(&mut searcher).unwrap().map_or(f64::INFINITY, |it| it.cost())
        });
        for ((plain, dear), to_area) in plain.answers.iter().zip(dear.answers).zip(to_area.answers)
        {
            assert!((plain - 1e-6..=plain + 1.5).contains(&dear) && to_area <= plain + 1e-6);
        }
        let [dear, to_area] = [dear.micros, to_area.micros].map(|it| it / plain.micros);
        println!("| {} | {:.1} | {dear:.2} | {to_area:.2} |", scenario.name, plain.micros);
    }
}
