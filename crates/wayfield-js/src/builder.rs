//! Builds a grid from typed arrays.

use js_sys::{Array, Float32Array, Float64Array};
use wasm_bindgen::prelude::*;
use wayfield::{Link, Rules, Shape};
use wayfield_request::layers;

use crate::errors::Result;
use crate::grid::Grid;
use crate::{arrays, places, rules};

#[wasm_bindgen]
extern "C" {
    /// `Layer` of `js/src/layers.ts`.
    #[wasm_bindgen(
        typescript_type = "{ name: string; values: unknown; rows: number; cols: number }"
    )]
    pub type NamedLayer;

    /// A name that [`layers::add`] takes.
    #[wasm_bindgen(method, getter)]
    fn name(this: &NamedLayer) -> String;

    /// A typed array, or one number for all cells.
    #[wasm_bindgen(method, getter)]
    fn values(this: &NamedLayer) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn rows(this: &NamedLayer) -> usize;

    #[wasm_bindgen(method, getter)]
    fn cols(this: &NamedLayer) -> usize;
}

#[wasm_bindgen]
impl Grid {
    /// `links` has the row and the column of both ends of each link, and then its cost.
    #[wasm_bindgen(constructor)]
    pub fn new(
        layers: Vec<NamedLayer>,
        rules: &Array,
        links: Option<Float64Array>,
    ) -> Result<Self> {
        let rules = rules::options(rules)?.applied_to(Rules::new());
        let (mut named, mut shape) = (Vec::new(), None);
        for layer in layers {
            let values = layer.values();
            let values = match values.as_f64() {
                Some(number) => number.into(),
                None => {
                    let own = Shape::new(layer.rows(), layer.cols());
                    shape.get_or_insert(own);
                    let copy = arrays::layer(&values, own)?;
                    if !values.is_instance_of::<Float64Array>()
                        && !values.is_instance_of::<Float32Array>()
                    {
                        let each = (0..own.cells()).map(|index| copy.value(own.cell(index)));
                        layers::check_integer_layer(&layer.name(), each, "{ mask }")?;
                    }
                    copy.into()
                }
            };
            named.push((layer.name(), values));
        }
        let mut builder = layers::add(wayfield::Grid::builder().rules(rules), named)?;
        if let Some((links, shape)) = links.zip(shape) {
            builder = builder.links(checked_links(&links, shape)?);
        }
        Self::of(builder.build()?)
    }
}

fn checked_links(numbers: &Float64Array, shape: Shape) -> Result<Vec<Link>> {
    let numbers = arrays::numbers(numbers)?;
    let mut links = arrays::with_capacity(numbers.len() / 5)?;
    for &[from_row, from_col, to_row, to_col, cost] in numbers.as_chunks().0 {
        let from = places::cell(from_row, from_col, shape)?;
        links.push(Link::new(from, places::cell(to_row, to_col, shape)?, cost));
    }
    // The builder copies them twice.
    arrays::check_room(size_of_val(&links[..]).saturating_mul(2))?;
    Ok(links)
}
