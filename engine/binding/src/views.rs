//! Windows for drawing. Names arrive as labels.

use pelscope::assist;
use pelscope::redis::Id;
use pelscope::redis::cli::unlabel;
use pelscope::view::Window;
use wasm_bindgen::prelude::*;

use crate::Engine;
use crate::encode::to_js;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(unchecked_return_type = "Types.Overview")]
    pub fn overview(&self) -> JsValue {
        to_js(&self.playground.overview())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.KeyView[]")]
    pub fn keys(&self, offset: usize, limit: usize) -> JsValue {
        to_js(&self.playground.keys(Window { offset, limit }))
    }

    #[wasm_bindgen(unchecked_return_type = "Types.StreamView | null")]
    pub fn stream(&self, key: &str) -> JsValue {
        to_js(&self.playground.stream(&unlabel(key)))
    }

    #[wasm_bindgen(unchecked_return_type = "Types.EntryRow[]")]
    pub fn rows(&self, key: &str, offset: usize, limit: usize) -> JsValue {
        to_js(&self.playground.rows(&unlabel(key), Window { offset, limit }).unwrap_or_default())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.PendingRow[]")]
    pub fn pending(&self, key: &str, group: &str, offset: usize, limit: usize) -> JsValue {
        let rows =
            self.playground.pending(&unlabel(key), &unlabel(group), Window { offset, limit });
        to_js(&rows.unwrap_or_default())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.ConsumerRow[]")]
    pub fn consumers(&self, key: &str, group: &str, offset: usize, limit: usize) -> JsValue {
        let rows =
            self.playground.consumers(&unlabel(key), &unlabel(group), Window { offset, limit });
        to_js(&rows.unwrap_or_default())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.Suggestion[][]")]
    pub fn actions(&self, key: &str, group: &str, id: &str) -> JsValue {
        let of = |id| self.playground.actions(&unlabel(key), &unlabel(group), id);
        to_js(&Id::from_printed(id).map(of).unwrap_or_default())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.Scene | null")]
    pub fn scene(&self, key: &str, offset: usize, limit: usize) -> JsValue {
        to_js(&self.playground.scene(&unlabel(key), Window { offset, limit }))
    }

    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn fields(&self, key: &str, id: &str, most: usize) -> JsValue {
        let of = |id| self.playground.fields(&unlabel(key), id, most);
        to_js(&Id::from_printed(id).and_then(of).unwrap_or_default())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.Life[]")]
    pub fn life(&self, key: &str, id: &str) -> JsValue {
        let of = |id| self.playground.life(&unlabel(key), id);
        to_js(&Id::from_printed(id).and_then(of).unwrap_or_default())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.Transitions[]")]
    pub fn transitions(&self) -> JsValue {
        to_js(&self.playground.transitions())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.LogEntry[]")]
    pub fn log(&mut self, offset: usize, limit: usize) -> JsValue {
        to_js(&self.playground.log(Window { offset, limit }))
    }

    #[wasm_bindgen(unchecked_return_type = "Types.Suggestion[]")]
    pub fn variants(&self, line: &str) -> JsValue {
        to_js(&self.playground.variants(line))
    }

    #[wasm_bindgen(unchecked_return_type = "Types.Assistance")]
    pub fn assist(&self, line: &str) -> JsValue {
        to_js(&assist::assist(self.playground.server(), line))
    }
}
