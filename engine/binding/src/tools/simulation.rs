//! Binds `pelscope::simulation`. Settings come as JSON, in which a misspelt name can be noticed.

use pelscope::redis::Release;
use pelscope::simulation::{self, Refusal, from_json};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// What a server can run, or `undefined` if there is no such server.
#[wasm_bindgen(js_name = policyChoices)]
pub fn policy_choices(server: &str) -> JsValue {
    let choices = Release::from_name(server.as_bytes()).map(simulation::Choices::of);
    choices.map_or(JsValue::UNDEFINED, |choices| encode(&choices))
}

#[wasm_bindgen]
pub struct Simulation(simulation::Simulation);

#[wasm_bindgen]
impl Simulation {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str) -> Result<Self, JsValue> {
        from_json(settings).and_then(simulation::Simulation::new).map(Self).map_err(refuse)
    }

    /// The report, or `null` while there is more to do.
    pub fn work(&mut self, steps: u32) -> JsValue {
        encode(&self.0.work(steps))
    }

    pub fn progress(&self) -> f64 {
        self.0.progress()
    }
}

#[wasm_bindgen]
pub struct SimulationReplay(simulation::Replay);

#[wasm_bindgen]
impl SimulationReplay {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, moment: &str) -> Result<Self, JsValue> {
        let replay = || simulation::Replay::new(from_json(settings)?, from_json(moment)?);
        replay().map(Self).map_err(refuse)
    }

    /// The history, or `undefined` while there is more to do.
    pub fn work(&mut self, steps: u32) -> Result<Option<String>, JsValue> {
        self.0.work(steps).map_err(refuse)
    }

    pub fn progress(&self) -> f64 {
        self.0.progress()
    }
}

fn encode(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).unwrap_throw()
}

/// A `RangeError` whose `cause` is the refusal as data.
fn refuse(refusal: Refusal) -> JsValue {
    let error = js_sys::RangeError::new(&refusal.to_string());
    error.set_cause(&encode(&refusal));
    error.into()
}
