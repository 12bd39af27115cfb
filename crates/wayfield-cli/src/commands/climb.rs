//! The hill-climbing puzzle. One field to `E` holds the steps from `S` and from every `a`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use wayfield::{Buffer, Cell, Grid, Rules};
use wayfield_io::{Result, TextGrid};

use crate::Outcome;
use crate::terminal::Terminal;

pub fn run(file: &Path, show: bool, terminal: Terminal) -> Result<Outcome> {
    let hill = TextGrid::read(file)?;
    if let Some(cell) = hill.position(|c| height(c).is_none()) {
        let error = hill.error_at(cell, format!("{:?} is not a height", hill.character(cell)));
        return Err(error.help("heights are 'a' to 'z', with one 'S' and one 'E'"));
    }
    let (start, end) = (the_only(&hill, 'S', "start")?, the_only(&hill, 'E', "end")?);
    let heights = hill.layer(|c| height(c).unwrap_or_default())?;
    let grid = Grid::builder().height(heights).rules(Rules::new().max_climb(1.0)).build()?;
    let field = grid.field_to([end]).solve_into(Buffer::<u32>::zeroed(grid.shape().cells())?)?;

    let steps = |cell: Cell| Some((field.distance(cell)?, cell));
    let best =
        [start].into_iter().chain(hill.find('a')).filter_map(steps).min_by_key(|&(steps, _)| steps);
    let (Some((first, _)), Some((second, lowest))) = (steps(start), best) else {
        let found = best.map_or("nor from any 'a'".into(), |(steps, cell)| {
            format!("but the best 'a', at {cell}, is {steps} steps from it")
        });
        terminal.no_route(&format!("E cannot be reached from S, {found}"), None);
        return Ok(Outcome::NotFound);
    };
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(out, "flag{{{first}:{second}}}")?;
    for (from, title) in [(start, "S"), (lowest, "the best 'a'")].into_iter().filter(|_| show) {
        if let Some(route) = field.route(from)? {
            writeln!(out, "\n{} steps from {title} at {from}:", route.cost())?;
            draw(&hill, route.cells(), &mut out)?;
        }
    }
    out.flush()?;
    Ok(Outcome::Success)
}

fn height(character: char) -> Option<u8> {
    match character {
        'S' => height('a'),
        'E' => height('z'),
        _ => character.is_ascii_lowercase().then(|| character as u8 - b'a'),
    }
}

fn the_only(hill: &TextGrid, mark: char, meaning: &str) -> Result<Cell> {
    let mut cells = hill.find(mark);
    match (cells.next(), cells.next()) {
        (Some(only), None) => Ok(only),
        (_, Some(second)) => {
            Err(hill.error_at(second, format!("this is a second '{mark}', but the hill takes one")))
        }
        (None, _) => Err(hill
            .error(format!("the hill has no '{mark}'"))
            .help(format!("mark the {meaning} with '{mark}'"))),
    }
}

/// The hill, with an arrow on each cell of the route for the step out of it.
fn draw(hill: &TextGrid, route: &[Cell], out: &mut impl Write) -> io::Result<()> {
    let arrows: HashMap<Cell, char> =
        route.windows(2).map(|step| (step[0], arrow(step[0], step[1]))).collect();
    let shown = |cell| arrows.get(&cell).copied().unwrap_or_else(|| hill.character(cell));
    for row in 0..hill.shape().rows {
        let line = (0..hill.shape().cols).map(|col| shown(Cell::new(row, col)));
        writeln!(out, "{}", String::from_iter(line))?;
    }
    Ok(())
}

/// The arrow for a step. These are not ASCII, since `v` is a height.
fn arrow(from: Cell, to: Cell) -> char {
    match (to.row as isize - from.row as isize, to.col > from.col) {
        (1, _) => '↓',
        (-1, _) => '↑',
        (_, true) => '→',
        (_, false) => '←',
    }
}
