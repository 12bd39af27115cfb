//! A field with 1,000 random links, beside the same field without them.

use fastrand::Rng;
use wayfield::{Grid, Link};
use wayfield_benches::timing::{best_of, heading};
use wayfield_benches::workload::Workload;

const SIDE: usize = 2048;

pub fn table() {
    let columns = ["a link costs up to", "without links", "with links", "ratio"];
    heading("1,000 links on 2048² friction, one thread, in ns for each cell", &columns);
    for most in [0.0, 100.0, 10_000.0] {
        let [plain, linked, ratio] = crate::medians(|seed| {
            let (work, rng) = (Workload::new("friction", SIDE, seed), &mut Rng::with_seed(seed));
            let mut link = |_| {
                let [from, to] = [0; 2].map(|_| work.shape.cell(rng.usize(..SIDE * SIDE)));
                Link::new(from, to, most * rng.f64())
            };
            let (links, plain) = ((0..1000).map(&mut link).collect::<Vec<_>>(), work.grid());
            let linked = plain.to_builder().links(links.iter().copied()).build().unwrap();
            let mut field = vec![0.0_f64; SIDE * SIDE];
            let mut time = |grid: &Grid| {
                let query = || grid.field_from(&work.sources).threads(1);
                best_of(2, || drop(query().solve_into(&mut field[..]).unwrap())) * 1e9
                    / (SIDE * SIDE) as f64
            };
            let times = [time(&plain), time(&linked)];
            // The field is right if it is the plain one from the source and from each link's end.
            let at = |cell| field[work.shape.index(cell)];
            let landings =
                links.iter().map(|it| wayfield::Source::from(it.to).start(at(it.from) + it.cost));
            let right = plain.field_from(landings.chain([work.sources[0].into()])).solve().unwrap();
            assert!(right.distances() == field, "the field with links is wrong");
            [times[0], times[1], times[1] / times[0]]
        });
        println!("| {most} | {plain:.1} | {linked:.1} | {ratio:.2} |");
    }
}
