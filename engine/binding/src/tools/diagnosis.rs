//! Binds `pelscope::diagnosis`.

use pelscope::diagnosis::{self, DiagnosisOptions, Rehearsal};
use pelscope::rebuild::catalogue;
use wasm_bindgen::prelude::*;

use super::rebuild::with_plain_numbers;
use crate::Engine;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(unchecked_return_type = "Types.Diagnosis")]
    pub fn diagnose(
        &self,
        idle: Option<f64>,
        with_fixes: bool,
        lang: &str,
    ) -> Result<JsValue, JsValue> {
        let idle = idle.map_or(DiagnosisOptions::default().idle, |ms| ms as u64);
        let options = DiagnosisOptions { idle, with_fixes };
        with_plain_numbers(&diagnosis::diagnose(&self.playground, options, &catalogue(lang)))
    }

    #[wasm_bindgen(js_name = repairLog)]
    pub fn repair_log(&self) -> RepairLog {
        RepairLog(None)
    }

    /// Whether the history begins with a real stream.
    #[wasm_bindgen(getter, js_name = isLoaded)]
    pub fn is_loaded(&self) -> bool {
        self.playground.setup().loaded.is_some()
    }
}

/// Follows the steps of one engine.
#[wasm_bindgen]

pub struct RepairLog(Option<Rehearsal>);

#[wasm_bindgen]
impl RepairLog {
    #[wasm_bindgen(unchecked_return_type = "Types.RepairVerdict | null")]
    pub fn follow(&mut self, engine: &mut Engine, lang: &str) -> Result<JsValue, JsValue> {
        self.0 = Rehearsal::follow(self.0.take(), &mut engine.playground);
        with_plain_numbers(&self.0.as_ref().map(|rehearsal| rehearsal.verdict(&catalogue(lang))))
    }

    /// As of the last `follow`.
    pub fn lines(&self) -> Vec<String> {
        self.0.as_ref().map(|rehearsal| rehearsal.lines().to_vec()).unwrap_or_default()
    }
}
