//! Floors in one layer, one below the other, with blocked rows between them.

use crate::base::{Cell, Error, Result, Shape, collect, filled, with_capacity};
use crate::graph::{Hex, Layer};

/// The floors that [`stack`] has put in one layer.
#[derive(Clone, Debug)]
pub struct Stack {
    /// The first row of each floor.
    tops: Vec<usize>,
    shapes: Vec<Shape>,
    layer: Layer<'static>,
}

/// Stacks the same layer of several floors, which [links](crate::Link) can then join. No step leads
/// from one to another. Give `hex` if the cells are hexagons, so that each floor keeps its layout.
///
/// ```
/// use wayfield::{Grid, Layer};
///
/// let floors = wayfield::stack(&[Layer::new(1, 3, [1, 1, 1]), Layer::new(1, 2, [1, 5])], None)?;
/// let (foot, head) = (floors.cell(0, (0, 2))?, floors.cell(1, (0, 0))?);
/// let grid = Grid::builder().cost(floors.layer()).links([(foot, head, 3.0)]).build()?;
/// let route = grid.route(floors.cell(0, (0, 0))?, floors.cell(1, (0, 1))?).find()?;
/// assert_eq!(route.cost(), 10.0);
/// assert_eq!(floors.locate(route.cells()[3]), Some((1, (0, 0).into())));
/// # Ok::<(), wayfield::Error>(())
/// ```
pub fn stack(floors: &[Layer], hex: Option<Hex>) -> Result<Stack> {
    let shapes = collect(floors.iter().map(Layer::shape))?;
    let tops = floor_tops(&shapes, hex)?;
    if let Some(floor) = floors.iter().find(|floor| floor.len() != floor.shape().cells()) {
        let (shape, len) = (floor.shape(), floor.len());
        return Err(Error::WrongLength { layer: "a floor", shape, len });
    }
    let cols = shapes.iter().map(|shape| shape.cols).max().unwrap_or(0);
    let rows = tops[tops.len() - 1] + shapes[tops.len() - 1].rows;
    let mut values = filled(f64::NAN, rows.saturating_mul(cols))?;
    for (floor, &top) in floors.iter().zip(&tops) {
        let (shape, reader) = (floor.shape(), floor.reader());
        for index in 0..shape.cells() {
            let Cell { row, col } = shape.cell(index);
            values[(top + row) * cols + col] = reader.value(index);
        }
    }
    Ok(Stack { tops, shapes, layer: Layer::new(rows, cols, values).nodata(f64::NAN) })
}

/// The first row of each floor in a stack of floors with these `shapes`.
pub fn floor_tops(shapes: &[Shape], hex: Option<Hex>) -> Result<Vec<usize>> {
    if shapes.is_empty() || shapes.iter().any(|shape| shape.rows == 0 || shape.cols == 0) {
        return Err(Error::bad_rule("floors", "must be one or more, each with some cells"));
    }
    // Where every other row is shifted, a floor keeps its layout only if it begins on an even row.
    let period = if matches!(hex, Some(Hex::OddR | Hex::EvenR)) { 2 } else { 1 };
    let (mut tops, mut top) = (with_capacity(shapes.len())?, 0_usize);
    for &shape in shapes {
        tops.push(top);
        let next = top.saturating_add(shape.rows).saturating_add(1);
        top = next.checked_next_multiple_of(period).ok_or(Error::BadShape { shape })?;
    }
    Ok(tops)
}

impl Stack {
    /// The layer of all floors. What lies between and beside them is nodata, which blocks it.
    pub fn layer(&self) -> Layer<'static> {
        self.layer.clone()
    }

    /// Where a `cell` of a `floor` lies in the layer. Floors count from 0.
    pub fn cell(&self, floor: usize, cell: impl Into<Cell>) -> Result<Cell> {
        let (cell, last) = (cell.into(), self.tops.len() - 1);
        match self.shapes.get(floor) {
            None => Err(Error::bad_rule("floor", format!("must be 0 to {last}, not {floor}"))),
            Some(&shape) if !shape.contains(cell) => Err(Error::Outside { cell, shape }),
            Some(_) => Ok(Cell::new(self.tops[floor] + cell.row, cell.col)),
        }
    }

    /// The floor that a `cell` of the layer lies on, if any, and its cell there.
    pub fn locate(&self, cell: impl Into<Cell>) -> Option<(usize, Cell)> {
        let cell = cell.into();
        let floor = self.tops.partition_point(|&top| top <= cell.row) - 1;
        let own = Cell::new(cell.row - self.tops[floor], cell.col);
        self.shapes[floor].contains(own).then_some((floor, own))
    }
}
