//! Converts the places and the options of a query.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use wayfield_request::{Request, RuleValue};

use crate::errors::{Error, Result, camel_case};
use crate::places::Places;
use crate::rules::rule_value;

#[wasm_bindgen]
extern "C" {
    /// `Request` of `js/src/request.ts`.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Given;

    #[wasm_bindgen(method, getter)]
    fn starts(this: &Given) -> Places;

    #[wasm_bindgen(method, getter)]
    fn goals(this: &Given) -> Option<Places>;

    #[wasm_bindgen(method, getter)]
    fn via(this: &Given) -> Option<Places>;

    #[wasm_bindgen(method, getter)]
    fn avoid(this: &Given) -> Option<Places>;

    #[wasm_bindgen(method, getter, js_name = stopAt)]
    fn stop_at(this: &Given) -> Option<Places>;

    /// For each option that is given, its index in [`option_names`], and then its value.
    #[wasm_bindgen(method, getter)]
    fn options(this: &Given) -> Array;
}

/// The names of the options of queries.
#[wasm_bindgen(js_name = optionNames)]
pub fn option_names() -> Vec<String> {
    Request::OPTIONS.iter().map(|name| camel_case(name)).collect()
}

impl Given {
    pub(crate) fn request(&self, grid: &wayfield::Grid) -> Result<Request> {
        let sources = |it: Option<Places>| it.map(|it| it.sources(grid.shape())).transpose();
        let mut request =
            Request::new(self.starts().sources(grid.shape())?, sources(self.goals())?);
        request.via = sources(self.via())?.unwrap_or_default();
        let cells = |it: Option<Places>| it.map_or(Ok(Vec::new()), |it| it.cells(grid.shape()));
        (request.avoid, request.stop_at) = (cells(self.avoid())?, cells(self.stop_at())?);
        let options = self.options();
        for at in (0..options.length()).step_by(2) {
            let (index, value) = (options.get(at).unchecked_into_f64(), options.get(at + 1));
            let value =
                value.as_bool().map_or_else(|| rule_value(&value), |it| Ok(RuleValue::Flag(it)));
            request.set(Request::OPTIONS[index as usize], value?).map_err(Error::wrong_type)?;
        }
        Ok(request)
    }
}
