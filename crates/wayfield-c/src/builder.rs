//! Gathering the layers and rules of a grid or a volume.

use std::ffi::{c_char, c_void};

use wayfield::{Grid, Link, PerCell, Rules, Shape, Volume, VolumeBuilder, VolumeRules};
use wayfield_request::{GivenRules, OptionKind, layers, set_volume_rule};

use crate::places::{converted, wayfield_link};
use crate::pointers::{free, handle, text, write_handle};
use crate::samples::{self, Ownership, wayfield_type};
use crate::shared::Shared;
use crate::status::{Result, guard, invalid, wayfield_status};
use crate::values::Value;

/// The layers and rules of a grid or a volume that is yet to be built.
pub struct wayfield_builder(Shared<Builder>);

struct Builder {
    /// The shape of each layer. That of a volume is one row.
    shape: Shape,
    /// The name of each, its values, and the nodata that those have.
    layers: Vec<(String, PerCell<'static>, Option<f64>)>,
    kind: Kind,
}

enum Kind {
    Grid(Box<GivenRules>, Vec<Link>),
    Volume([usize; 3], VolumeRules),
}

impl wayfield_builder {
    pub(crate) fn grid(&self) -> Result<Grid<'static>> {
        let Builder { layers, kind: Kind::Grid(rules, links), .. } = &*self.0.read()? else {
            return Err(invalid("this builder is for a volume, not a grid"));
        };
        let [east, north] = layers::CURRENT;
        let has = |name| layers.iter().any(|layer| layer.0 == name);
        if has(east) != has(north) {
            return Err(invalid(format!("a current needs both layers, {east} and {north}")));
        }
        let builder = Grid::builder().rules(rules.applied_to(Rules::new()));
        let named = layers.iter().map(|(name, values, _)| (name, values.clone()));
        Ok(layers::add(builder, named)?.links(links.iter().copied()).build()?)
    }

    pub(crate) fn volume(&self) -> Result<Volume<'static>> {
        let Builder { layers, kind: Kind::Volume(shape, rules), .. } = &*self.0.read()? else {
            return Err(invalid("this builder is for a grid, not a volume"));
        };
        let builder = Volume::builder(*shape).rules(rules.clone());
        let add =
            |builder, (name, values, _): &(String, _, _)| add_to_volume(builder, name, values);
        Ok(layers.iter().try_fold(builder, add)?.build()?)
    }
}

fn add_to_volume(
    builder: VolumeBuilder<'static>,
    name: &str,
    values: &PerCell<'static>,
) -> Result<VolumeBuilder<'static>> {
    match (name, values.layer().cloned()) {
        ("passable", Some(layer)) => Ok(builder.passable(layer)),
        ("cost", Some(layer)) => Ok(builder.cost(layer)),
        ("image", Some(layer)) => Ok(builder.image(layer)),
        (_, None) => Err(invalid("each layer of a volume needs a value for each cell")),
        _ => Err(invalid(format!("a volume has no layer named {name}"))),
    }
}

impl Builder {
    fn set_layer(&mut self, name: &str, values: PerCell<'static>, nodata: Option<f64>) -> Result {
        // A trial refuses a wrong name now, and not when the map is built.
        match self.kind {
            Kind::Grid(..) => drop(layers::add(Grid::builder(), [(name, values.clone())])?),
            Kind::Volume(shape, _) => drop(add_to_volume(Volume::builder(shape), name, &values)?),
        }
        self.layers.retain(|layer| layer.0 != name);
        self.layers.push((name.into(), values, nodata));
        Ok(())
    }
}

/// The number of cells of a map with these `sides`.
fn cell_count(sides: &[usize]) -> Result<usize> {
    let shown = || Vec::from_iter(sides.iter().map(usize::to_string)).join(" × ");
    if sides.iter().any(|&side| side == 0 || i32::try_from(side).is_err()) {
        let (most, shown) = (i32::MAX, shown());
        return Err(invalid(format!("each side needs from 1 to {most} cells, not {shown}")));
    }
    let cells = sides.iter().try_fold(1_isize, |cells, &side| cells.checked_mul(side as isize));
    let too_many = || invalid(format!("no array can hold {} cells", shown()));
    cells.map(isize::unsigned_abs).ok_or_else(too_many)
}

/// Starts a grid. Free `*out` with wayfield_builder_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_for_grid(
    rows: usize,
    cols: usize,
    out: *mut *mut wayfield_builder,
) -> wayfield_status {
    let make = || {
        cell_count(&[rows, cols])?;
        let (shape, kind) = (Shape::new(rows, cols), Kind::Grid(Box::default(), Vec::new()));
        Ok(wayfield_builder(Shared::new(Builder { shape, layers: Vec::new(), kind })))
    };
    guard(|| write_handle(out, make))
}

/// Starts a volume whose arrays are like array[size_i][size_j][size_k].
/// Free `*out` with wayfield_builder_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_for_volume(
    size_i: usize,
    size_j: usize,
    size_k: usize,
    out: *mut *mut wayfield_builder,
) -> wayfield_status {
    let make = || {
        let sides = [size_i, size_j, size_k];
        let shape = Shape::new(1, cell_count(&sides)?);
        let kind = Kind::Volume(sides, VolumeRules::new());
        Ok(wayfield_builder(Shared::new(Builder { shape, layers: Vec::new(), kind })))
    };
    guard(|| write_handle(out, make))
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_free(builder: *mut wayfield_builder) {
    free(builder);
}

unsafe fn change(
    builder: *mut wayfield_builder,
    name: *const c_char,
    change: impl FnOnce(&mut Builder, &str) -> Result,
) -> wayfield_status {
    guard(|| change(&mut *handle(builder, "builder")?.0.write()?, text(name, "name")?))
}

unsafe fn set_array(
    builder: &mut Builder,
    name: &str,
    (values, value_type, count): (*const c_void, i32, usize),
    ownership: Ownership,
) -> Result {
    use wayfield_type::*;
    let (value_type, shape) = (wayfield_type::of(value_type)?, builder.shape);
    if count != shape.cells() {
        let cells = shape.cells();
        return Err(invalid(format!("{name} has {count} values, but there are {cells} cells")));
    }
    let layer = samples::layer(values, value_type, shape, ownership)?;
    let mut each = (0..count).map(|index| layer.value(shape.cell(index)));
    let is_mask = layers::PLAIN.iter().any(|it| it.is_mask && it.name == name);
    match value_type {
        // In a mask any byte but 0 is true. Elsewhere it would be taken for a number.
        WAYFIELD_BOOL if !is_mask && each.any(|value| value > 1.0) => {
            return Err(invalid(format!("{name} is WAYFIELD_BOOL, but has a byte above 1")));
        }
        // False forbids a step, where the number 0 would make it free.
        WAYFIELD_BOOL if name.starts_with(layers::STEP) => {
            return builder.set_layer(name, layer.nodata(0.0).into(), Some(0.0));
        }
        WAYFIELD_BOOL | WAYFIELD_F32 | WAYFIELD_F64 => {}
        _ => layers::check_integer_layer(name, each, "WAYFIELD_BOOL")?,
    }
    builder.set_layer(name, layer.into(), None)
}

/// Sets a layer to a copy of `values`, which has one for each cell, row after row.
///
/// A grid's layers are "passable", "cost", "height", "on_foot", "by_bicycle", "unknown",
/// "current east", "current north", and one for each step, such as "step E". A volume's are
/// "passable", "cost" and "image".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_layer(
    builder: *mut wayfield_builder,
    name: *const c_char,
    values: *const c_void,
    value_type: i32,
    count: usize,
) -> wayfield_status {
    let array = (values, value_type, count);
    change(builder, name, |builder, name| set_array(builder, name, array, Ownership::Copied))
}

/// The same with no copy. You must keep `values`, unchanged, until you have freed the builder, what
/// it built, and their fields and crowds. The library never writes to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_borrow_layer(
    builder: *mut wayfield_builder,
    name: *const c_char,
    values: *const c_void,
    value_type: i32,
    count: usize,
) -> wayfield_status {
    let array = (values, value_type, count);
    change(builder, name, |builder, name| set_array(builder, name, array, Ownership::Borrowed))
}

/// Sets the layer of a step or of a current to one value for all cells. INFINITY forbids a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_uniform_layer(
    builder: *mut wayfield_builder,
    name: *const c_char,
    value: f64,
) -> wayfield_status {
    change(builder, name, |builder, name| {
        if layers::PLAIN.iter().any(|it| it.name == name) {
            return Err(invalid(format!("{name} needs a value for each cell")));
        }
        builder.set_layer(name, value.into(), None)
    })
}

/// Blocks the cells that hold `value` in a layer that has been set. A layer has only one such value,
/// and loses it if it is set again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_nodata(
    builder: *mut wayfield_builder,
    name: *const c_char,
    value: f64,
) -> wayfield_status {
    change(builder, name, |builder, name| {
        let found = builder.layers.iter().find(|layer| layer.0 == name);
        let Some((layer, earlier)) = found.and_then(|it| Some((it.1.layer()?, it.2))) else {
            return Err(invalid(format!("no array has been given as {name}")));
        };
        // Another value would open the cells that the first one blocks.
        if let Some(earlier) = earlier.filter(|&earlier| earlier != value && !earlier.is_nan()) {
            let cause = format!("{name} has the nodata {earlier} already, and can have only one");
            return Err(invalid(format!("{cause}; give that value to all of its blocked cells")));
        }
        builder.set_layer(name, layer.clone().nodata(value).into(), Some(value))
    })
}

/// Sets a grid's links, in place of any that it had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_links(
    builder: *mut wayfield_builder,
    links: *const wayfield_link,
    count: usize,
) -> wayfield_status {
    guard(|| {
        let mut builder = handle(builder, "builder")?.0.write()?;
        let Builder { shape, kind: Kind::Grid(_, own), .. } = &mut *builder else {
            return Err(invalid("a volume has no links"));
        };
        let link =
            |it: wayfield_link| Ok(Link::new(it.from.on(*shape)?, it.to.on(*shape)?, it.cost));
        converted((links, count), "links", link).map(|links| *own = links)
    })
}

fn set_rule(builder: &mut Builder, name: &str, value: Value) -> Result {
    match &mut builder.kind {
        Kind::Grid(rules, _) => {
            // A value that clashes with another rule is stored before it is refused.
            let mut changed = rules.clone();
            changed.set(name, value.for_grid(OptionKind::Plain)?)?;
            *rules = changed;
        }
        Kind::Volume(_, rules) => set_volume_rule(rules, name, value.for_volume()?)?,
    }
    Ok(())
}

/// Sets a rule of the manual, such as "corners" to "squeeze", "moves" to "8", or "spacing" to
/// "2,0.5". Its range is checked when the map is built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_set(
    builder: *mut wayfield_builder,
    name: *const c_char,
    value: *const c_char,
) -> wayfield_status {
    change(builder, name, |builder, name| set_rule(builder, name, Value::of_text(value)?))
}

/// Sets a rule to a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_set_number(
    builder: *mut wayfield_builder,
    name: *const c_char,
    value: f64,
) -> wayfield_status {
    change(builder, name, |builder, name| set_rule(builder, name, Value::Number(value)))
}

/// Sets a rule to several numbers. A table is its pairs, one after the other: the two sizes of each
/// row for "spacing", or each slope and its km/h for "walk".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfield_builder_set_numbers(
    builder: *mut wayfield_builder,
    name: *const c_char,
    values: *const f64,
    count: usize,
) -> wayfield_status {
    change(builder, name, |builder, name| {
        set_rule(builder, name, Value::of_numbers(values, count)?)
    })
}
