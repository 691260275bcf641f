//! Saving a piece of work whole, and moving it to another server.

use wasm_bindgen::prelude::*;

use crate::{Engine, read_release};

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = saveChanges)]
    pub fn save_changes(&mut self, most_bytes: usize) -> String {
        self.playground.save_changes(most_bytes)
    }

    #[wasm_bindgen(js_name = assumeSaved)]
    pub fn assume_saved(&mut self) {
        self.playground.assume_saved();
    }

    #[wasm_bindgen(js_name = changeServer)]
    pub fn change_server(&mut self, server: &str) -> Result<Option<usize>, JsValue> {
        let release = read_release(server, self.playground.catalogue())?;
        self.within_limits(|playground| playground.change_server(release))
    }
}
