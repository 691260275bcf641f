//! An author's example, which a reader steps through.

use pelscope::walkthrough::Walkthrough;
use wasm_bindgen::prelude::*;

use crate::Engine;
use crate::encode::to_js;

#[wasm_bindgen]
pub struct Walk(Walkthrough);

#[wasm_bindgen]
impl Engine {
    pub fn walk(&mut self, script: &str) -> Result<Walk, JsValue> {
        self.within_limits(|playground| Walkthrough::new(script, playground)).map(Walk)
    }
}

#[cfg(feature = "tools")]
#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = exampleScript)]
    pub fn example_script(&self) -> String {
        self.playground.example_script()
    }
}

#[wasm_bindgen]
impl Walk {
    #[wasm_bindgen(unchecked_return_type = "Types.Notice[]")]
    pub fn notices(&self) -> JsValue {
        to_js(&self.0.notices())
    }

    pub fn lines(&self) -> Vec<u32> {
        self.0.lines().flatten().collect()
    }

    pub fn commands(&self) -> String {
        self.0.commands()
    }

    pub fn done(&self, engine: &Engine) -> usize {
        self.0.done(&engine.playground)
    }

    pub fn marks(&self, engine: &mut Engine, from: usize, most: usize) -> Vec<u8> {
        self.0
            .marks(&mut engine.playground, from, most)
            .into_iter()
            .map(|mark| mark as u8)
            .collect()
    }

    #[wasm_bindgen(js_name = goTo, unchecked_return_type = "Types.PasteReport")]
    pub fn go_to(&self, engine: &mut Engine, count: usize) -> Result<JsValue, JsValue> {
        Ok(to_js(&engine.within_limits(|playground| self.0.go_to(playground, count))?))
    }

    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&mut self, engine: &mut Engine, old: &Engine) -> Result<(), JsValue> {
        engine.within_limits(|playground| self.0.move_to(playground, &old.playground))
    }
}
