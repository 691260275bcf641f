//! Binds `pelscope::rebuild`.

use pelscope::rebuild::{self, LoadOptions, Snapshot};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{Engine, read_release};

/// Text that has been read, so that it can be loaded again with other options.
#[wasm_bindgen]
pub struct StreamSnapshot(Snapshot);

#[wasm_bindgen]
impl StreamSnapshot {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, lang: &str) -> Result<StreamSnapshot, JsError> {
        let refusal = |error: rebuild::LoadError| error.describe(&rebuild::catalogue(lang));
        Snapshot::read(text).map(Self).map_err(|error| JsError::new(&refusal(error)))
    }

    #[wasm_bindgen(unchecked_return_type = "Types.LoadedStream")]
    pub fn load(
        &self,
        key: Option<String>,
        now: Option<f64>,
        server: Option<String>,
        lang: &str,
    ) -> Result<JsValue, JsValue> {
        let catalogue = rebuild::catalogue(lang);
        // Anything but a whole number is refused with the times that are out of range.
        let now = now.map(|ms| if ms >= 0.0 && ms.fract() == 0.0 { ms as u64 } else { u64::MAX });
        let release = server.map(|name| read_release(&name, &catalogue)).transpose()?;
        let loaded = self.0.load(&LoadOptions { key, now, release }, &catalogue);
        with_plain_numbers(&loaded.map_err(|error| JsError::new(&error.describe(&catalogue)))?)
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = exportShell)]
    pub fn export_shell(&self) -> Result<String, JsError> {
        Ok(rebuild::shell_script(self.playground.server())?)
    }
}

/// For values whose numbers are times and counts, which a JavaScript number holds exactly.
pub fn with_plain_numbers(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
