//! Binds the sorting and filtering of a PEL. Names arrive as labels.

use pelscope::redis::cli::unlabel;
use pelscope::view::Window;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use crate::Engine;
use crate::encode::to_js;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = searchPending, unchecked_return_type = "Types.PendingMatches")]
    pub fn search_pending(
        &self,
        key: &str,
        group: &str,
        #[wasm_bindgen(unchecked_param_type = "Types.PendingQuery")] query: JsValue,
        offset: usize,
        limit: usize,
    ) -> Result<JsValue, JsError> {
        let (key, group, window) = (unlabel(key), unlabel(group), Window { offset, limit });
        let matches = self.playground.search_pending(&key, &group, &from_value(query)?, window);
        Ok(to_js(&matches.unwrap_or_default()))
    }

    #[wasm_bindgen(js_name = actOnMatches)]
    pub fn act_on_matches(
        &self,
        key: &str,
        group: &str,
        #[wasm_bindgen(unchecked_param_type = "Types.PendingQuery")] query: JsValue,
        action: &str,
    ) -> Result<Option<String>, JsError> {
        let (key, group) = (unlabel(key), unlabel(group));
        Ok(self.playground.act_on_matches(&key, &group, &from_value(query)?, action))
    }
}
