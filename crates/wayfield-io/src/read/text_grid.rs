//! Reads a grid that is drawn in text, with one character for each cell.

use std::path::Path;
use std::sync::Arc;

use wayfield::{Buffer, Cell, Layer, Shape};

use crate::text::{Text, end_of, offset};
use crate::{Error, Files, Result, memory};

/// A rectangle of characters, which remembers where each stood in its file.
///
/// Its file may start with a `WIDTH HEIGHT` line, which must then be right. Blank lines, and spaces
/// around a row, are ignored.
#[derive(Clone)]
pub struct TextGrid(Arc<Characters>);

struct Characters {
    name: String,
    shape: Shape,
    /// One byte to a cell: an ASCII character, or 128 plus an index into `wide`.
    codes: Buffer<u8>,
    wide: Vec<char>,
    /// Each row's line number and indent.
    origins: Vec<(usize, usize)>,
    /// What the file has between every two cells, if anything.
    separator: Option<&'static str>,
}

/// What people put between cells, the longer ones first.
const GAPS: [&str; 6] = [", ", "; ", ",", ";", " ", "\t"];

/// A line of the file, and the part of it that holds cells.
#[derive(Clone, Copy)]
pub(super) struct GridLine<'a> {
    number: usize,
    line: &'a str,
    pub cells: &'a str,
}

impl TextGrid {
    /// Reads a file; `-` is standard input.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let input = Files::default().open(path.as_ref())?;
        let text = Text::decode_grid(input.name.clone(), input.into_bytes()?)?;
        Self::parse(&text.only_visible()?.unwrap_or(text), false)
    }

    /// Parses a grid. If it `is_map` and has no `.`, its spaces are cells.
    pub(crate) fn parse(text: &Text, is_map: bool) -> Result<Self> {
        let header = text.lines().next().and_then(|line| Some((line, size_header(line)?)));
        let mut rows = memory::collect(rows(text))?;
        if let Some((line, _)) = header {
            rows.retain(|row| row.line.as_ptr() > line.as_ptr());
        }
        if is_map && !text.as_str().contains('.') && text.as_str().contains(' ') {
            keep_spaces(text, &mut rows)?;
        } else {
            rows.retain(|row| !row.cells.is_empty());
        }
        let grid = Self::new(text, &rows, None)?;
        let Shape { rows, cols } = grid.shape();
        let Some((line, (width, height))) = header.filter(|(_, size)| *size != (cols, rows)) else {
            return Ok(grid);
        };
        let claim = format!("the header says {width} wide and {height} high");
        let why = format!("{claim}, but the map is {cols} wide and {rows} high");
        Err(text.error_at(line.trim_start(), why).help(match (height, width) == (cols, rows) {
            true => "the width comes first",
            false => "correct the header, or leave it out",
        }))
    }

    /// Makes a grid of these rows, which have any `separator` between their cells.
    pub(super) fn new(
        text: &Text,
        rows: &[GridLine],
        separator: Option<&'static str>,
    ) -> Result<Self> {
        let stride = stride(separator);
        let cols = common_width(text, rows, stride)?;
        let mut codes = Buffer::<u8>::zeroed(rows.len() * cols)?;
        let mut wide = Vec::new();
        for (row, out) in rows.iter().zip(codes.chunks_mut(cols)) {
            let is_plain = |plain, byte| plain & (b' '..127).contains(&byte);
            if stride == 1 && row.cells.bytes().fold(true, is_plain) {
                out.copy_from_slice(row.cells.as_bytes());
                continue;
            }
            for ((at, character), out) in row.cells.char_indices().step_by(stride).zip(out) {
                *out = encode(character, &mut wide)
                    .map_err(|why| text.error_at(&row.cells[at..], why))?;
            }
        }
        let indent = |row: &GridLine| row.line[..offset(row.line, row.cells)].chars().count();
        let origins = memory::collect(rows.iter().map(|row| (row.number, indent(row))))?;
        let shape = Shape { rows: rows.len(), cols };
        let name = text.name.clone();
        Ok(Self(Arc::new(Characters { name, shape, codes, wide, origins, separator })))
    }

    /// Returns the rows as text, each between bars so that its spaces are kept.
    #[cfg(feature = "bindings")]
    pub(crate) fn to_plain(&self) -> String {
        let text = |row| String::from_iter(self.row_bytes(row).iter().map(|&it| self.decode(it)));
        (0..self.0.shape.rows).map(|row| format!("|{}|\n", text(row))).collect()
    }

    /// Reads what [`Self::to_plain`] wrote.
    #[cfg(feature = "bindings")]
    pub(crate) fn from_plain(plain: &str) -> Result<Self> {
        memory::check(plain.len())?;
        let text = Text::new("the map".into(), plain.into())?;
        let between_bars = rows(&text).filter_map(|row| {
            Some(GridLine { cells: row.cells.strip_prefix('|')?.strip_suffix('|')?, ..row })
        });
        Self::new(&text, &memory::collect(between_bars)?, None)
    }

    /// Returns the number of rows and columns.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    /// Returns the character in a cell. Panics if the cell is outside the grid.
    pub fn character(&self, cell: Cell) -> char {
        self.decode(self.row_bytes(cell.row)[cell.col])
    }

    /// Returns a row's characters, one byte each. Those beyond ASCII have codes from 128.
    pub fn row_bytes(&self, row: usize) -> &[u8] {
        &self.0.codes[row * self.0.shape.cols..][..self.0.shape.cols]
    }

    /// Finds every cell that holds `character`, in row-major order.
    pub fn find(&self, character: char) -> impl Iterator<Item = Cell> {
        let code = (0..=u8::MAX).find(|&code| self.decode(code) == character);
        let found = code.into_iter().flat_map(|code| memchr::memchr_iter(code, &self.0.codes));
        found.map(|index| self.0.shape.cell(index))
    }

    /// Finds the first cell whose character is `wanted`.
    pub fn position(&self, wanted: impl Fn(char) -> bool) -> Option<Cell> {
        let wanted = self.table(wanted);
        let has_one =
            |row: &[u8]| row.iter().fold(false, |any, &code| any | wanted[usize::from(code)]);
        let row = (0..self.0.shape.rows).find(|&row| has_one(self.row_bytes(row)))?;
        let col = self.row_bytes(row).iter().position(|&code| wanted[usize::from(code)])?;
        Some(Cell::new(row, col))
    }

    /// Makes a layer with one byte for each character.
    pub fn layer(&self, value: impl Fn(char) -> u8) -> Result<Layer<'static>> {
        let Shape { rows, cols } = self.0.shape;
        let mut samples = Buffer::<u8>::zeroed(rows * cols)?;
        samples.iter_mut().zip(self.values(value)).for_each(|(out, value)| *out = value);
        Ok(Layer::new(rows, cols, samples))
    }

    /// Makes an error that points at a cell's line and column in the file.
    pub fn error_at(&self, cell: Cell, message: impl Into<String>) -> Error {
        let (line, indent) = self.0.origins[cell.row];
        let mut shown = " ".repeat(indent);
        for &code in self.row_bytes(cell.row) {
            shown.extend(
                [self.decode(code)].into_iter().chain(self.0.separator.unwrap_or_default().chars()),
            );
        }
        self.error(message).at(line, indent + cell.col * stride(self.0.separator) + 1, &shown)
    }

    /// Makes an error that names the file.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).in_file(&self.0.name)
    }

    /// Returns a value for each cell in row-major order. `value` is called once for each character.
    pub(crate) fn values<T: Copy>(&self, value: impl Fn(char) -> T) -> impl Iterator<Item = T> {
        let table = self.table(value);
        self.0.codes.iter().map(move |&code| table[usize::from(code)])
    }

    fn table<T>(&self, value: impl Fn(char) -> T) -> [T; 256] {
        std::array::from_fn(|code| value(self.decode(code as u8)))
    }

    fn decode(&self, code: u8) -> char {
        let wide = |index: u8| self.0.wide.get(usize::from(index)).copied().unwrap_or('\0');
        code.checked_sub(128).map_or(char::from(code), wide)
    }
}

/// Returns the lines that are not blank.
pub(super) fn drawn_rows(text: &Text) -> Result<Vec<GridLine<'_>>> {
    memory::collect(rows(text).filter(|row| !row.cells.is_empty()))
}

/// Returns every line, blank ones too, with the spaces around it left out of its cells.
fn rows(text: &Text) -> impl Iterator<Item = GridLine<'_>> {
    text.numbered_lines().map(|(number, line)| GridLine { number, line, cells: line.trim() })
}

/// Finds the gap that lies between every two cells of every row: `S . #`, or `S, 0, 1`.
///
/// Read as cells, those would be holes in every wall. Text with digits is left to the CSV reader,
/// unless it has a start or an end, and all else in it is a mark of a map.
pub(super) fn separator(text: &Text, is_map: bool) -> Option<&'static str> {
    let first = text.lines().next()?.trim();
    let after_first_cell = &first[first.chars().next()?.len_utf8()..];
    let split = |gap: &'static str| text.lines().flat_map(move |line| line.trim().split(gap));
    let parts_all_cells = |gap: &&'static str| {
        after_first_cell.starts_with(gap) && split(gap).all(|cell| cell.chars().count() == 1)
    };
    let gap = GAPS.into_iter().find(parts_all_cells).filter(|_| text.lines().nth(1).is_some())?;
    let cells = || split(gap);
    let is_digit = |cell: &str| cell.starts_with(char::is_numeric);
    let is_drawn = match cells().any(is_digit) {
        true => {
            text.as_str().contains(['S', 'E'])
                && cells().all(|it| is_digit(it) || "SE#.".contains(it))
        }
        // In a map with no dots, spaces are the open cells.
        false => gap != " " || !is_map || text.as_str().contains('.'),
    };
    is_drawn.then_some(gap)
}

/// Returns the number of characters from one cell to the next.
fn stride(separator: Option<&'static str>) -> usize {
    1 + separator.map_or(0, str::len)
}

/// Parses a `WIDTH HEIGHT` line.
pub(super) fn size_header(line: &str) -> Option<(usize, usize)> {
    let mut words = line.split_whitespace();
    let size = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    words.next().is_none().then_some(size)
}

/// Widens the rows so that their spaces are cells, as far right as every row reaches. A blank line
/// of that width becomes a row.
fn keep_spaces(text: &Text, rows: &mut Vec<GridLine>) -> Result<()> {
    let drawn = || rows.iter().filter(|row| !row.cells.is_empty());
    let needed = drawn().map(|row| row.line.trim_end().chars().count()).max().unwrap_or(0);
    let width = drawn().map(|row| row.line.chars().count()).min().unwrap_or(0).max(needed);
    let has_spaces = drawn().any(|row| row.line.chars().take(width).any(|c| c == ' '));
    let (first, last) = (drawn().next(), drawn().next_back());
    let inner = first.map_or(0, |row| row.number)..last.map_or(0, |row| row.number);
    let is_inner = |row: &GridLine| has_spaces && inner.contains(&row.number);
    let is_trimmed =
        |row: &&GridLine| is_inner(row) && row.cells.is_empty() && row.line.len() < width;
    if let Some(row) = rows.iter().find(is_trimmed) {
        let why = "this blank line may be a row of open cells, since a space is a cell here";
        let help = format!("fill it with {width} spaces, or delete it");
        return Err(text.error_at(row.line, why).help(help));
    }
    rows.retain(|row| !row.cells.is_empty() || row.line.len() == width || is_inner(row));
    for row in rows {
        row.cells =
            row.line.char_indices().nth(width).map_or(row.line, |(end, _)| &row.line[..end]);
    }
    Ok(())
}

/// Returns the rows' width. If they differ, the error is at the first row that is unlike most.
fn common_width(text: &Text, rows: &[GridLine], stride: usize) -> Result<usize> {
    let count = |cells: &str| if cells.is_ascii() { cells.len() } else { cells.chars().count() };
    let widths = memory::collect(rows.iter().map(|row| count(row.cells).div_ceil(stride)))?;
    let width = match widths[..] {
        [] | [0, ..] => return Err(text.error("the map has no rows")),
        [first, second, third, ..] if first != second && second == third => second,
        [first, ..] => first,
    };
    let Some(index) = widths.iter().position(|&own| own != width) else { return Ok(width) };
    let (cells, others) = (rows[index].cells, if index == 0 { "below" } else { "above" });
    let place =
        cells.char_indices().nth(width * stride).map_or(end_of(cells), |(at, _)| &cells[at..]);
    let message =
        format!("row {index} has {} cells, but the rows {others} have {width}", widths[index]);
    let help = if stride == 1 && rows.iter().any(|row| row.cells.contains(' ')) {
        "make every row the same length; a space counts as a cell here"
    } else {
        "make every row the same length"
    };
    Err(text.error_at(place, message).help(help))
}

/// Returns the byte that stands for a character, and adds it to `wide` if it is beyond ASCII.
fn encode(character: char, wide: &mut Vec<char>) -> Result<u8, String> {
    if character.is_control() {
        return Err(format!("the control character {character:?} is not a cell"));
    }
    if character.is_ascii() {
        return Ok(character as u8);
    }
    let index = wide.iter().position(|&known| known == character).unwrap_or_else(|| {
        wide.push(character);
        wide.len() - 1
    });
    u8::try_from(128 + index)
        .map_err(|_| "a map may have at most 128 different characters beyond ASCII".into())
}
