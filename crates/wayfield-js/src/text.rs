//! Reads a grid from text.

use js_sys::{Array, JsString, Uint8Array};
use wasm_bindgen::prelude::*;
use wayfield::Cell;
use wayfield_io::bindings;

use crate::errors::Result;
use crate::grid::Grid;
use crate::{arrays, rules};

#[wasm_bindgen]
extern "C" {
    /// `TextRequest` of `js/src/text.ts`.
    #[wasm_bindgen(typescript_type = "object")]
    pub type TextRequest;

    /// The name of the text that is given as `layer`: `map`, `cost` or `height`.
    #[wasm_bindgen(method, js_name = nameOf)]
    fn name_of(this: &TextRequest, layer: &str) -> Option<String>;

    /// The text of that name, in UTF-8.
    #[wasm_bindgen(method)]
    fn content(this: &TextRequest, name: &str) -> Uint8Array;

    #[wasm_bindgen(method, getter)]
    fn walls(this: &TextRequest) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    fn legend(this: &TextRequest) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    fn nodata(this: &TextRequest) -> Option<f64>;

    #[wasm_bindgen(method, getter)]
    fn header(this: &TextRequest) -> Option<bool>;

    #[wasm_bindgen(method, getter)]
    fn arrows(this: &TextRequest) -> bool;
}

#[wasm_bindgen]
impl Grid {
    /// Appends the reader's notes to `notes`, and the rows of each drawn layer to `drawings`.
    #[wasm_bindgen(js_name = fromText)]
    pub fn from_text(
        request: &TextRequest,
        rules: &Array,
        notes: &Array,
        drawings: &Array,
    ) -> Result<Self> {
        let mut options = rules::options(rules)?;
        [options.map, options.cost, options.height] =
            ["map", "cost", "height"].map(|layer| request.name_of(layer).map(Into::into));
        (options.walls, options.legend) = (request.walls(), request.legend());
        options.header = request.header();
        (options.nodata, options.arrows) = (request.nodata(), request.arrows());
        let map = bindings::TextMap::read(&options, |name| {
            let content = request.content(&name.to_string_lossy());
            let no_room = |_| wayfield::Error::out_of_memory(content.length() as usize);
            Ok(String::from_utf8(arrays::bytes(&content).map_err(no_room)?).unwrap_or_default())
        })?;
        for note in map.notes {
            notes.push(&note.into());
        }
        for text in &map.texts {
            let shape = text.shape();
            arrays::check_room(shape.cols.saturating_mul(8))?;
            let line = |row| (0..shape.cols).map(move |col| text.character(Cell::new(row, col)));
            let rows = (0..shape.rows).map(|row| JsString::from(String::from_iter(line(row))));
            drawings.push(&rows.collect::<Array>());
        }
        Ok(Self(Self::of(map.grid)?.0, map.missing_costs))
    }
}
