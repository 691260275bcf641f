//! Binds `pelscope::rebuild`.

use pelscope::Playground;
use pelscope::rebuild::{self, LoadOptions};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = loadStream)]
pub fn load_stream(
    text: &str,
    key: Option<String>,
    now: Option<f64>,
    lang: &str,
) -> Result<JsValue, JsError> {
    let catalogue = rebuild::catalogue(lang);
    // Anything but a whole number is refused with the times that are out of range.
    let now = now.map(|ms| if ms >= 0.0 && ms.fract() == 0.0 { ms as u64 } else { u64::MAX });
    let loaded = rebuild::load(text, &LoadOptions { key, now }, &catalogue)
        .map_err(|error| JsError::new(&error.describe(&catalogue)))?;
    Ok(serde_wasm_bindgen::to_value(&loaded)?)
}

#[wasm_bindgen(js_name = exportShell)]
pub fn export_shell(history: &str) -> Result<String, JsError> {
    Ok(rebuild::shell_script(Playground::restore(history)?.server())?)
}
