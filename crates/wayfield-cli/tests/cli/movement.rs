use crate::support::{folder, npy};

#[test]
fn a_step_takes_a_number_a_word_or_a_file() {
    let folder = folder(&[("m.txt", "...\n"), ("digits.txt", "3#1\n")]);
    folder.write("mask.npy", npy("|b1", "1, 3", &[1, 0, 1]));
    let field = |factor: &str| folder.field(&format!("field m.txt --from 0,0 --step E={factor}"));
    assert_eq!(field("2"), "0 2 4");
    assert_eq!(field("False"), field("inf"));
    assert_eq!(field("digits.txt"), field("mask.npy").replace('1', "3"));
}

#[test]
fn a_file_that_looks_like_a_mask_forbids_the_step_where_it_has_0() {
    let masks = [("a.csv", "1,0,1\n"), ("b.csv", "1.0,0.0,nan\n"), ("c.txt", "101\n")];
    let folder = folder(&masks);
    folder.write("m.txt", "...\n");
    folder.write("d.npy", npy("|u1", "1, 3", &[255, 0, 255]));
    folder.write("factors.csv", "1,0,2\n");
    let field = |factor: &str| folder.field(&format!("field m.txt --from 0,0 --step E={factor}"));
    folder.write("booleans.npy", npy("|b1", "1, 3", &[1, 0, 1]));
    for mask in ["a.csv", "b.csv", "c.txt", "d.npy"] {
        assert_eq!(field(mask), field("booleans.npy"), "{mask}");
    }
    assert_eq!(field("factors.csv"), "0 1 1");
}

#[test]
fn no_step_enters_or_leaves_an_arrow_against_it() {
    let folder = folder(&[("m.txt", "...\n.>.\n...\n")]);
    let cost = |flags: &str| {
        let out = folder.run(&format!("route m.txt --arrows {flags}")).ok();
        out.split(',').next().unwrap().to_owned()
    };
    assert_eq!(cost("--from 1,0 --to 1,2"), "cost 2");
    assert_eq!(cost("--from 1,2 --to 1,1"), "cost 3");
    assert_eq!(cost("--from 1,1 --to 1,0"), "cost 3");
    assert_eq!(cost("--from 1,1 --to 0,0 --moves 8 --diagonal 1"), "cost 2");
    assert_eq!(cost("--from 1,1 --to 1,0 --step W=5"), "cost 7");
    // From an odd row of these hexagons, the step up the array is drawn to the north-west.
    assert_eq!(cost("--from 1,1 --to 0,1 --hex odd-r"), "cost 2");
}

#[test]
fn a_craft_takes_its_speed_and_current_in_any_unit() {
    let folder = folder(&[("m.txt", "...\n"), ("east.csv", "1,1,1\n")]);
    let field = |flags: &str| folder.field(&format!("field --from 0,1 --spacing 12 {flags}"));
    assert_eq!(field("m.txt --speed 3m/s --current -1,0"), "3 0 6");
    assert_eq!(field("--speed 3 --current east.csv,0kn"), "6 0 3");
}

#[test]
fn bad_movement_is_refused_by_name() {
    let folder = folder(&[
        ("m.txt", "...\n"),
        ("c.csv", "1,2,3\n"),
        ("bad.csv", "1,-2,3\n"),
        ("short.csv", "1,2\n"),
    ]);
    for (flags, parts) in [
        ("m.txt --step UP=2", &["steps has no step \"UP\""][..]),
        ("m.txt --step E", &["as in E=2"]),
        ("m.txt --step E=2 --step e=3", &["the step E is given twice"]),
        ("m.txt --step E=bad.csv", &["step E is -2.0 at (0, 1)"]),
        ("m.txt --step E=short.csv", &["short.csv has 1 rows and 2 columns"]),
        ("m.txt --speed 12furlongs", &["'furlongs' is not known", "kn"]),
        ("m.txt --current 1,0", &["current needs the speed"]),
        ("m.txt --hex odd-r --moves 8", &["hex has six steps"]),
        ("m.txt --unknown avoid", &["--unknown avoid needs a ROS map"]),
        ("--cost c.csv --arrows", &["--arrows needs a map that is drawn in text"]),
    ] {
        folder.run(&format!("field --from 0,0 {flags}")).refused(parts);
    }
}
