//! Running scripts and pastes.

use pelscope::Playground;
use wasm_bindgen::prelude::*;

use crate::Engine;
use crate::encode::to_js;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = runScript, unchecked_return_type = "Types.PasteReport")]
    pub fn run_script(&mut self, text: &[u8], client: Option<String>) -> Result<JsValue, JsValue> {
        // As bytes, since the glue for a string copies it one character at a time.
        let text = str::from_utf8(text).expect("TextEncoder wrote it");
        let client = self.client(client);
        // An embed's reader pastes no tutorial, so its engine leaves out the offers for one.
        let run = if cfg!(feature = "tools") {
            Playground::run_script
        } else {
            Playground::run_script_once
        };
        Ok(to_js(&self.within_limits(|playground| run(playground, text, &client))?))
    }
}
