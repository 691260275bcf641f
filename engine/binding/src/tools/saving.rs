//! Saving a piece of work whole, and what the page says about it.

use pelscope::redis::Release;
use wasm_bindgen::prelude::*;

use crate::encode::to_js;

use crate::Engine;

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

    /// The history that begins with the steps that `other` has taken, if there is one.
    pub fn find(&mut self, other: &Engine) -> Option<usize> {
        self.playground.find(&other.playground)
    }

    #[wasm_bindgen(js_name = setAside)]
    pub fn set_aside(&mut self, other: &Engine) {
        self.playground.set_aside(&other.playground);
    }

    #[wasm_bindgen(js_name = lastCommand)]
    pub fn last_command(&self) -> String {
        self.playground.last_command()
    }

    /// The name and the title of each server.
    #[wasm_bindgen(unchecked_return_type = "[Types.ServerName, string][]")]
    pub fn servers(&self) -> JsValue {
        to_js(&Release::ALL.map(|release| (release, release.title())))
    }

    /// The first `most` keys that any step of the history names, whether or not they still exist.
    #[wasm_bindgen(js_name = keysNamed, unchecked_return_type = "string[]")]
    pub fn keys_named(&self, most: usize) -> JsValue {
        to_js(&self.playground.keys_named(most))
    }
}
