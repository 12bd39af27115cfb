//! Uses every released item of the `wayfield` crate, with its types. Compiling is the test.
#![expect(dead_code, reason = "these functions only have to compile")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{ControlFlow, DerefMut};
use std::str::FromStr;
use std::sync::Arc;

use wayfield::{
    AT_SOURCE, BatchQuery, Buffer, Cell, Charge, Corners, Corridor, CorridorQuery, Distance, Error,
    Field, FieldQuery, Grid, GridBuilder, Layer, Matrix, MatrixQuery, Monitor, Moves, NoRoute,
    Result, Role, Route, RouteQuery, Routed, Rules, STEPS, Sample, Searcher, Shape, Snapped,
    Source, Spacing, UNREACHED, Walk, Wrap,
};

use super::implements;

fn traits() {
    implements!(Cell => Copy + Default + Ord + Hash + Debug + Display + From<(usize, usize)>);
    implements!(Shape, Role => Copy + Eq + Hash + Debug + Display);
    implements!(Moves, Corners, Wrap, Charge, Walk => Copy + Eq + Hash + Debug + Display);
    implements!(Moves, Corners, Wrap, Charge, Walk => FromStr<Err = Error>);
    implements!(Moves, Corners, Wrap, Charge, Rules, Spacing, Searcher, GridBuilder => Default);
    implements!(Rules, Spacing, Source, Route, Matrix, Error => Clone + PartialEq + Debug);
    implements!(Rules, Spacing, Source, Route, Matrix, Error => Send + Sync);
    implements!(Snapped, NoRoute => Copy + Eq + Debug);
    implements!(Error, NoRoute => std::error::Error + Send + Sync);
    implements!(Source => From<Cell> + From<(usize, usize)>);
    implements!(Grid, GridBuilder, Layer, FieldQuery => Clone + Debug + Send + Sync);
    implements!(RouteQuery, BatchQuery, MatrixQuery, CorridorQuery => Clone + Debug + Send + Sync);
    implements!(Field, Field<u32>, Field<f64, Vec<f64>>, Corridor => Debug + Send + Sync);
    implements!(Searcher => Debug + Send);
    implements!(Buffer<u8> => DerefMut<Target = [u8]> + AsRef<[u8]> + AsMut<[u8]> + Debug + Send);
    implements!(bool, u8, i8, u16, i16, u32, i32, u64, i64, f32, f64 => Sample);
    implements!(f64, u32 => Distance);
}

fn constants() {
    const CELL: Cell = Cell::new(0, 0);
    const SHAPE: Shape = Shape::new(1, 1);
    const _: (usize, bool, usize, Cell) =
        (SHAPE.cells(), SHAPE.contains(CELL), SHAPE.index(CELL), SHAPE.cell(0));
    let (Cell { row, col }, Shape { rows, cols }) = (CELL, SHAPE);
    let _: [usize; 4] = [row, col, rows, cols];
    let _: ([u8; 2], [(isize, isize); 16]) = ([AT_SOURCE, UNREACHED], STEPS);
    let _: (f64, u32) = (Distance::UNREACHED, Distance::UNREACHED);
}

fn rules(sizes: Vec<(f64, f64)>) {
    let _ = [Moves::Four, Moves::Eight, Moves::Sixteen];
    let _ = [Corners::Avoid, Corners::Cut, Corners::Squeeze];
    let _ = [Wrap::None, Wrap::X, Wrap::Y, Wrap::Xy];
    let _ = ([Charge::Enter, Charge::Mean], [Walk::Tobler, Walk::Langmuir]);
    let _: [bool; 2] = [Wrap::X.x(), Wrap::X.y()];
    let [spacing, ..] = [Spacing::square(1.0), Spacing::new(1.0, 2.0), Spacing::by_row(sizes)];
    let _: (Option<(f64, f64)>, (f64, f64)) = (spacing.uniform(), spacing.at(0_usize));
    let rules: Rules = Rules::new()
        .moves(Moves::Eight)
        .corners(Corners::Cut)
        .spacing(spacing)
        .diagonal(1.5)
        .wrap(Wrap::X)
        .charge(Charge::Mean)
        .max_climb(1.0)
        .max_drop(1.0)
        .max_slope(1.0)
        .walk(Walk::Tobler)
        .clearance(1.0);
    let _: (Moves, Corners, Wrap, Charge) = (rules.moves, rules.corners, rules.wrap, rules.charge);
    let _: [Option<f64>; 4] = [rules.diagonal, rules.max_climb, rules.max_drop, rules.max_slope];
    let _: (Spacing, Option<Walk>, f64) = (rules.spacing, rules.walk, rules.clearance);
}

fn grids<'a>(borrowed: &'a [f32], cell: Cell) -> Result<Grid<'a>> {
    let layer: Layer<'a> = Layer::new(1, 1, borrowed).nodata(-1.0).scaled(2.0, 0.5);
    let _: (Shape, f64) = (layer.shape(), layer.value(cell));
    let builder: GridBuilder<'a> = Grid::builder().passable(Layer::new(1, 1, vec![true]));
    let grid: Grid<'a> = builder.cost(layer.clone()).height(layer).rules(Rules::new()).build()?;
    let _: (Shape, &Rules) = (grid.shape(), grid.rules());
    let _: [Option<&Layer<'a>>; 3] = [grid.passable(), grid.cost(), grid.height()];
    let _: [bool; 2] = [grid.is_open(cell), grid.is_open((0, 0))];
    let _: [Option<Cell>; 2] = [grid.snap(cell, 1.0)?, grid.snap((0, 0), 1.0)?];
    Ok(grid)
}

struct OwnMonitor;

impl Monitor for OwnMonitor {
    fn progress(&self, _done: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The grid is taken by value, because a field may outlive the handle that it was asked from.
fn fields<'a>(grid: Grid<'a>, cell: Cell, memory: &mut [u32]) -> Result<Field<'a>> {
    let sources: [Source; 2] = [Source::area([cell]), Source::area([(0, 0)]).start(1.0)];
    let query: FieldQuery<'a> = grid.field_from(sources).limit(9.0).snap(1.0).threads(2_usize);
    let field: Field<'a, f64, Buffer<f64>> = query.monitor(Arc::new(OwnMonitor)).solve()?;
    let _: (&Grid<'a>, Shape, &[f64]) = (field.grid(), field.shape(), field.distances());
    let _: [Option<f64>; 2] = [field.distance(cell), field.distance((0, 0))];
    let _: (&[u8], &[i32], &[Snapped]) = (field.direction()?, field.nearest()?, field.snapped());
    let _: [Option<Route>; 2] = [field.route(cell)?, field.route((0, 0))?];
    let Snapped { index, from, to, .. } = field.snapped()[0];
    let _: (usize, Cell, Cell) = (index, from, to);
    let whole: Field<'a, u32, &mut [u32]> = grid.field_to([cell]).solve_into(memory)?;
    let _: (Option<u32>, &mut [u32]) = (whole.distance(cell), whole.into_buffer());
    let _: Buffer<u32> = Buffer::zeroed(1_usize)?;
    Ok(field)
}

fn routes(grid: &Grid, cell: Cell, monitor: Arc<dyn Monitor>) -> Result<()> {
    macro_rules! with_options {
        ($query:expr) => {
            $query.snap(1.0).threads(2_usize).monitor(monitor.clone())
        };
    }
    let query: RouteQuery = with_options!(grid.route(cell, (0, 0))).via([cell]).closest(true);
    let _: Routed = query.solve_with(&mut Searcher::new())?;
    let route: std::result::Result<Route, NoRoute> = grid.best_route([cell], [(0, 0)]).solve()?;
    match route {
        Ok(route) => {
            let _: (&[Cell], Vec<Cell>, &[f64]) = (route.cells(), route.turns(), route.costs());
            let _: (f64, f64, bool) = (route.cost(), route.length(), route.arrived());
            let _: [usize; 2] = [route.start_index(), route.goal_index()];
            let _: &[(Role, Snapped)] = route.snapped();
        }
        Err(NoRoute::Blocked { role, index, cell, .. }) => {
            let _: (Role, usize, Cell) = (role, index, cell);
        }
        Err(NoRoute::Empty { role: Role::Start | Role::Via | Role::Goal, .. }) => {}
        Err(NoRoute::NotConnected { leg: 0_usize, .. }) => {}
        Err(_) => {}
    }

    let batch: BatchQuery = with_options!(grid.routes([(cell, (0, 0))])).via([cell]).closest(true);
    let _: [Vec<Routed>; 2] = [batch.solve()?, grid.route_each([cell], [(0, 0)]).solve()?];

    let query: MatrixQuery = with_options!(grid.matrix([cell], [(0, 0)]));
    let matrix: Matrix = query.solve()?;
    let _: (Shape, &[f64], Option<f64>) = (matrix.shape(), matrix.costs(), matrix.cost(0, 0));
    let _: &[(Role, Snapped)] = matrix.snapped();
    let _: &[(Role, usize)] = matrix.blocked();
    let _: Vec<f64> = matrix.into_costs();

    let query: CorridorQuery = with_options!(grid.corridor([cell], [(0, 0)]));
    let corridor: Result<Corridor, NoRoute> = query.solve()?;
    let corridor = corridor.unwrap();
    let _: (Shape, &[f64], f64) = (corridor.shape(), corridor.costs(), corridor.least());
    let _: &[(Role, Snapped)] = corridor.snapped();
    let _: Buffer<f64> = corridor.into_buffer();
    Ok(())
}

fn errors(error: Error) {
    fn is<T>(_: T) {}
    type Name = &'static str;
    match error {
        Error::NoLayer | Error::UnusedHeight | Error::Cancelled => {}
        Error::BadShape { shape, .. } => is::<Shape>(shape),
        Error::WrongLength { layer, shape, len, .. } => {
            is::<(Name, Shape, usize)>((layer, shape, len));
        }
        Error::ShapeMismatch { first, first_shape, second, second_shape, .. } => {
            is::<[(Name, Shape); 2]>([(first, first_shape), (second, second_shape)]);
        }
        Error::NotBoolean { cell, value, .. }
        | Error::NegativeCost { cell, value, .. }
        | Error::BadStart { cell, start: value, .. } => is::<(Cell, f64)>((cell, value)),
        Error::InfiniteHeight { cell, .. } | Error::LayersChanged { cell, .. } => is::<Cell>(cell),
        Error::BadRule { rule, problem, .. } => is::<(Name, String)>((rule, problem)),
        Error::NeedsHeight { rule: name, .. } | Error::NotWhole { reason: name, .. } => {
            is::<Name>(name);
        }
        Error::Outside { cell, shape, .. } => is::<(Cell, Shape)>((cell, shape)),
        Error::BlockedSource { cell, index, .. } => is::<(Cell, usize)>((cell, index)),
        Error::Overflow { cell, output, advice, .. } => {
            is::<(Cell, Name, Name)>((cell, output, advice));
        }
        Error::OutOfMemory { bytes, .. } => is::<usize>(bytes),
        _ => {}
    }
}
