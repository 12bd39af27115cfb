//! The tables of fields, in Markdown. Times are in nanoseconds for each cell.

use std::hint::black_box;

use wayfield::{Buffer, Cell, Field, Grid, Layer, Moves, STEPS};
use wayfield_benches::timing::{heading, seconds};
use wayfield_benches::workload::{ANY_ANGLE, COMMON, HOSTILE, RULES, Workload};

use crate::contest::{Output, against_textbook, per_cell};
use crate::{Options, pathfinding_crate};

fn workloads<'g>(
    options: &Options,
    grids: &[&'g str],
    side: usize,
) -> impl Iterator<Item = (&'g str, Workload)> {
    options
        .grids(grids)
        .into_iter()
        .map(move |name| (name, Workload::new(name, side, options.seed)))
}

pub fn common(options: &Options) {
    let side = options.size.unwrap_or(2048);
    let columns =
        ["grid", "wayfield", "textbook", "`pathfinding`", "lead on the textbook", "floor"];
    heading(&format!("Common grids, {side}², one thread"), &columns);
    for (name, work) in workloads(options, &COMMON, side) {
        let (ours, textbook, mut field) = against_textbook(&work, 3);
        let peer = pathfinding_crate::time(&work, &field);
        let (lead, floor) = (textbook / ours, per_cell(&work, 3, || field.fill()));
        println!("| {name} | {ours:.2} | {textbook:.1} | {peer:.0} | {lead:.1}× | {floor:.2} |");
    }
}

pub fn rules(options: &Options) {
    beside_textbook(options, "Dear rules", &RULES);
}

pub fn hostile(options: &Options) {
    beside_textbook(options, "Hostile grids", &HOSTILE);
}

fn beside_textbook(options: &Options, title: &str, grids: &[&str]) {
    let side = options.size.unwrap_or(2048);
    heading(
        &format!("{title}, {side}² cells, one thread"),
        &["grid", "wayfield", "textbook", "lead"],
    );
    for (name, work) in workloads(options, grids, side) {
        let (ours, textbook, _) = against_textbook(&work, 2);
        println!("| {name} | {ours:.1} | {textbook:.1} | {:.2}× |", textbook / ours);
    }
}

pub fn extras(options: &Options) {
    let side = options.size.unwrap_or(2048);
    let columns = ["sources", "distance", "with direction", "with nearest too", "ratio"];
    heading(&format!("Directions and nearest sources, {side}² friction, one thread"), &columns);
    let work = Workload::new("friction", side, options.seed);
    let (grid, mut buffer) = (work.grid(), Buffer::<f64>::zeroed(side * side).unwrap());
    let mut rng = fastrand::Rng::with_seed(options.seed);
    for count in [1, 10, 100, 10_000] {
        let sources: Vec<Cell> =
            (0..count).map(|_| work.shape.cell(rng.usize(..side * side))).collect();
        let query = grid.field_from(sources.iter().copied()).threads(1);
        let [plain, direction, nearest] = [0, 1, 2].map(|extras| {
            per_cell(&work, 5, || {
                let field = query.clone().solve_into(&mut *buffer).unwrap();
                black_box((extras >= 1).then(|| field.direction().unwrap()));
                black_box((extras >= 2).then(|| field.nearest().unwrap()));
            })
        });
        check_nearest(&query.solve_into(&mut *buffer).unwrap(), &sources);
        let ratio = nearest / plain;
        println!("| {count} | {plain:.2} | {direction:.2} | {nearest:.2} | {ratio:.2}× |");
    }
}

/// Each cell must point at a nearer cell with the same label, or be the source that it names.
fn check_nearest(field: &Field<f64, &mut [f64]>, sources: &[Cell]) {
    let (distances, shape, nearest) = (field.distances(), field.shape(), field.nearest().unwrap());
    for (at, &code) in field.direction().unwrap().iter().enumerate() {
        let Some(&(rows, cols)) = STEPS.get(usize::from(code)) else {
            assert_eq!(sources[nearest[at] as usize], shape.cell(at));
            continue;
        };
        let next = at.wrapping_add_signed(rows * shape.cols as isize + cols);
        assert!(distances[next] < distances[at] && nearest[next] == nearest[at]);
    }
}

/// Any-angle fields, each checked to be no higher than the field of 8 moves.
pub fn any_angle(options: &Options) {
    let side = options.size.unwrap_or(2048);
    let columns = ["grid", "any angle", "with direction", "8 moves"];
    heading(&format!("Any angle, {side}² cells, one thread"), &columns);
    for (name, work) in workloads(options, &ANY_ANGLE, side) {
        let any = work.with_rules(work.grid().rules().clone().moves(Moves::Any));
        let eight = work.with_rules(any.rules().clone().moves(Moves::Eight));
        let mut fields = [(); 2].map(|()| Buffer::<f64>::zeroed(work.shape.cells()).unwrap());
        let mut time = |grid: &Grid, field: usize, runs, has_direction: bool| {
            let query = grid.field_from(&work.sources).threads(1);
            per_cell(&work, runs, || {
                let field = query.clone().solve_into(&mut *fields[field]).unwrap();
                black_box(has_direction.then(|| field.direction().unwrap()));
            })
        };
        let times = [time(&any, 0, 3, false), time(&any, 0, 1, true), time(&eight, 1, 3, false)];
        assert!(fields[0].iter().zip(&*fields[1]).all(|(&any, &eight)| any <= eight));
        println!("| {name} | {:.1} | {:.1} | {:.1} |", times[0], times[1], times[2]);
    }
}

pub fn threads(options: &Options) {
    let side = options.size.unwrap_or(4096);
    heading(&format!("Threads, {side}² cells"), &["grid", "one", "two", "gain"]);
    for (name, work) in workloads(options, &[&COMMON[..], &RULES, &HOSTILE].concat(), side) {
        let (grid, mut alone, mut shared) = (work.grid(), Output::new(&work), Output::new(&work));
        let (mut one, mut two) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..3 {
            one = one.min(per_cell(&work, 1, || alone.by_wayfield(&work, &grid, 1)));
            two = two.min(per_cell(&work, 1, || shared.by_wayfield(&work, &grid, 2)));
        }
        shared.check(&work, 0.0, |at| alone.get(at));
        println!("| {name} | {one:.2} | {two:.2} | {:.2}× |", one / two);
    }
}

/// Needs Linux, which tells and resets a process's peak memory.
pub fn memory(options: &Options) {
    if !cfg!(target_os = "linux") {
        return println!("The table of memory needs Linux.");
    }
    let side = options.size.unwrap_or(8192);
    heading(
        &format!("Memory beyond the layer and the result, {side}²"),
        &["grid", "bytes per cell"],
    );
    let peak = || -> f64 {
        let status = std::fs::read_to_string("/proc/self/status").expect("this is Linux");
        let kibibytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        1024.0 * kibibytes.unwrap().parse::<f64>().unwrap()
    };
    for (name, work) in workloads(options, &COMMON, side) {
        let mut field = Output::new(&work);
        std::fs::write("/proc/self/clear_refs", "5").expect("this is Linux");
        let before = peak();
        field.by_wayfield(&work, &work.grid(), 0);
        println!("| {name} | {:.2} |", (peak() - before) / (side * side) as f64);
    }
}

/// The textbook search checks each field, up to 8192²; above that, two threads check one.
pub fn growth(options: &Options) {
    let sides = [256, 512, 1024, 2048, 4096, 8192, 16384];
    let sides: Vec<usize> =
        sides.into_iter().filter(|&side| side <= options.size.unwrap_or(side)).collect();
    let titles: Vec<String> = sides.iter().map(|side| format!("{side}²")).collect();
    let columns: Vec<&str> =
        std::iter::once("grid").chain(titles.iter().map(String::as_str)).collect();
    heading("Growth, one thread", &columns);
    for name in options.grids(&COMMON) {
        let times = sides.iter().map(|&side| {
            let work = Workload::new(name, side, options.seed);
            let (grid, mut ours, mut right) = (work.grid(), Output::new(&work), Output::new(&work));
            let time = per_cell(&work, 2, || ours.by_wayfield(&work, &grid, 1));
            if side <= 8192 {
                right.by_textbook(&work)
            } else {
                right.by_wayfield(&work, &grid, 2)
            }
            ours.check(&work, 1e-12, |at| right.get(at));
            format!("{time:.2}")
        });
        println!("| {name} | {} |", times.collect::<Vec<_>>().join(" | "));
    }
}

/// More cells than an `i32` holds. It takes 11 GB.
pub fn huge(options: &Options) {
    let side = options.size.unwrap_or(46341);
    let mut open = Buffer::<u8>::zeroed(side * side).unwrap();
    open.fill(1);
    let grid = Grid::builder().passable(Layer::new(side, side, open)).build().unwrap();
    let mut field = Buffer::<u32>::zeroed(side * side).unwrap();
    let time = seconds(|| drop(grid.field_from([(0, 0)]).solve_into(&mut *field).unwrap()));
    for (row, distances) in field.chunks(side).enumerate() {
        assert!(distances.iter().enumerate().all(|(col, &found)| found as usize == row + col));
    }
    println!(
        "\nOpen {side}², all cores: {time:.1} s; the far corner is {}",
        field[side * side - 1]
    );
}

/// wayfield alone and unchecked, for a profiler to watch.
pub fn profile(options: &Options) {
    for (name, work) in
        workloads(options, &[&COMMON[..], &RULES, &HOSTILE].concat(), options.size.unwrap_or(2048))
    {
        let (grid, mut field) = (work.grid(), Output::new(&work));
        print!("{name} {:.2}  ", per_cell(&work, 6, || field.by_wayfield(&work, &grid, 1)));
    }
    println!();
}
