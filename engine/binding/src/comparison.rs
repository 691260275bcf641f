//! Binds `pelscope::comparison`.

use pelscope::catalogue::Catalogue;
use pelscope::comparison::{Comparison, Input, Variant};
use pelscope::limits::{self, Limit};
use pelscope::redis::Bytes;
use wasm_bindgen::prelude::*;

use crate::encode::{refusal, to_js, unreadable};
use crate::{Engine, read_release};

#[wasm_bindgen]
pub struct Columns {
    comparison: Comparison,
    catalogue: Catalogue,
    /// Variants arrive one at a time, so that an embed needs no code to decode objects.
    offered: Vec<Variant>,
}

#[wasm_bindgen]
impl Engine {
    pub fn compare(&self, client: &str) -> Columns {
        let comparison = Comparison::new(&self.playground, Bytes::from_label(client));
        Columns { comparison, catalogue: self.playground.catalogue().clone(), offered: Vec::new() }
    }
}

#[wasm_bindgen]
impl Columns {
    /// Adds a variant for the next call of `setVariants` or `restoreColumn`.
    pub fn offer(
        &mut self,
        label: String,
        script: String,
        server: Option<String>,
    ) -> Result<(), JsValue> {
        let server = server.map(|name| read_release(&name, &self.catalogue)).transpose();
        let server = server.inspect_err(|_| self.offered.clear())?;
        self.offered.push(Variant { label, script, server });
        Ok(())
    }

    #[wasm_bindgen(js_name = setVariants)]
    pub fn set_variants(&mut self) -> Result<(), JsValue> {
        let result = self.comparison.set_variants(std::mem::take(&mut self.offered));
        self.within_limits(result)
    }

    #[wasm_bindgen(js_name = restoreColumn)]
    pub fn restore_column(&mut self, steps: &str, own: usize, client: &str) -> Result<(), JsValue> {
        let variant = self.offered.pop().unwrap_or_default();
        let result = self.comparison.restore_column(variant, steps, own, Bytes::from_label(client));
        result.map_err(|error| unreadable(error, &self.catalogue))
    }

    #[wasm_bindgen(js_name = restoreInput)]
    pub fn restore_input(&mut self, typed: Option<String>, played: u32) {
        self.comparison.restore_input(typed.map_or(Input::Played(played), Input::Typed));
    }

    #[wasm_bindgen(unchecked_return_type = "Types.Notice[]")]
    pub fn run(&mut self, text: &str) -> Result<JsValue, JsValue> {
        let result = self.comparison.run(text);
        Ok(to_js(&self.within_limits(result)?))
    }

    pub fn tick(&mut self, ms: u32) -> Result<(), JsValue> {
        let result = self.comparison.tick(ms);
        self.within_limits(result)
    }

    pub fn undo(&mut self) -> Result<(), JsValue> {
        let result = self.comparison.undo();
        self.within_limits(result)
    }

    #[wasm_bindgen(js_name = speakAs)]
    pub fn speak_as(&mut self, engine: &Engine) {
        self.catalogue = engine.playground.catalogue().clone();
        self.comparison.speak_as(&engine.playground);
    }

    #[wasm_bindgen(unchecked_return_type = "Types.ColumnView[]")]
    pub fn columns(&mut self) -> JsValue {
        to_js(&self.comparison.columns())
    }

    #[wasm_bindgen(unchecked_return_type = "Types.ComparisonInput[]")]
    pub fn later(&self) -> JsValue {
        to_js(&self.comparison.later())
    }

    pub fn most(&self) -> usize {
        limits::COLUMNS
    }

    /// Makes `engine` a fork of a column, for the components to draw.
    #[wasm_bindgen(js_name = copyColumn)]
    pub fn copy_column(&self, index: usize, engine: &mut Engine) {
        if let Some(column) = self.comparison.column(index) {
            engine.playground = column.fork();
        }
    }
}

impl Columns {
    fn within_limits<T>(&self, result: Result<T, Limit>) -> Result<T, JsValue> {
        result.map_err(|limit| refusal(limit, &self.catalogue))
    }
}
