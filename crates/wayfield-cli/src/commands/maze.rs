//! The wrap-around maze puzzle: the steps from the nearest `S` to every cell.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use wayfield::{Buffer, Cell, Grid, Rules, Wrap};
use wayfield_io::{Format, Map, Product, Result, TextGrid, Values};

use crate::Outcome;
use crate::terminal::Terminal;

const DIGITS: &[u8; 36] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub fn run(file: &Path, terminal: Terminal) -> Result<Outcome> {
    if file == Path::new("-") && io::stdin().is_terminal() {
        terminal.note("reading the maze from the keyboard; end it with Ctrl-D, or give a file");
    }
    let maze = TextGrid::read(file)?;
    if let Some(cell) = maze.position(|c| !"#.S".contains(c)) {
        let error =
            maze.error_at(cell, format!("{:?} does not belong in a maze", maze.character(cell)));
        return Err(error.help("a maze has '#' for walls, '.' for open cells and 'S' for starts"));
    }
    let starts: Vec<Cell> = maze.find('S').collect();
    if starts.is_empty() {
        return Err(maze.error("the maze has no start").help("mark one with 'S'"));
    }
    let open = maze.layer(|c| (c != '#').into())?;
    let grid = Grid::builder().passable(open).rules(Rules::new().wrap(Wrap::Xy)).build()?;
    let field = grid.field_from(starts).solve_into(Buffer::<u32>::zeroed(grid.shape().cells())?)?;
    let distances = field.distances();

    // Adding 1 turns "unreached" into 0.
    let farthest = distances.iter().map(|distance| distance.wrapping_add(1)).max().unwrap_or(1) - 1;
    if farthest as usize >= DIGITS.len() {
        terminal.note(&format!("the farthest cell is {farthest} steps away, beyond Z (35), so distances are printed as numbers"));
        let product = Product::Field(Values::WholeDistance(distances), &[]);
        Map::new(grid.clone(), None).write(Format::Txt, product, io::stdout().lock())?;
        return Ok(Outcome::Success);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    for (row, distances) in distances.chunks(grid.shape().cols).enumerate() {
        let shown =
            |(&distance, &drawn): (&u32, &u8)| *DIGITS.get(distance as usize).unwrap_or(&drawn);
        let line: Vec<u8> =
            distances.iter().zip(maze.row_bytes(row)).map(shown).chain([b'\n']).collect();
        out.write_all(&line)?;
    }
    out.flush()?;
    Ok(Outcome::Success)
}
