//! The playground for JavaScript: each method decodes, makes one call, and encodes.
//! pkg/src checks the arguments and gives these their public names.

mod comparison;
mod encode;
mod input;
mod steps;
#[cfg(feature = "tools")]
mod tools;
mod values;
mod views;
mod walkthrough;

use encode::{refusal, to_js, unreadable};
use pelscope::catalogue::Catalogue;
use pelscope::limits::Limit;
use pelscope::redis::{Bytes, Release, Words};
use pelscope::script::{DEFAULT_CLIENT, DEFAULT_START};
use pelscope::{Playground, Start};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as Types from "../types.js";"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub struct Engine {
    playground: Playground,
    default_client: Bytes,
}

#[wasm_bindgen]
impl Engine {
    /// An empty `catalogue` means English, which is built in.
    #[wasm_bindgen(constructor)]
    pub fn new(
        now: Option<f64>,
        server: Option<String>,
        catalogue: String,
    ) -> Result<Engine, JsValue> {
        let catalogue = read_catalogue(catalogue);
        let now = now.map_or(DEFAULT_START, |now| now as u64);
        let release =
            server.map_or(Ok(Release::default()), |name| read_release(&name, &catalogue))?;
        let mut playground = Playground::starting(Start { now, release })
            .map_err(|limit| refusal(limit, &catalogue))?;
        playground.set_catalogue(catalogue);
        playground.set_heap_gauge(pelscope_heap::in_use);
        Ok(Self::around(playground))
    }

    pub fn restore(stored: &str, catalogue: String) -> Result<Engine, JsValue> {
        let empty = Self::new(None, None, catalogue)?.playground;
        let catalogue = empty.catalogue().clone();
        empty.replay(stored).map(Self::around).map_err(|error| unreadable(error, &catalogue))
    }

    #[wasm_bindgen(js_name = setCatalogue)]
    pub fn set_catalogue(&mut self, catalogue: String) {
        self.playground.set_catalogue(read_catalogue(catalogue));
    }

    /// Returns the step's text, which nearly every caller reads.
    pub fn run(&mut self, line: &str, client: Option<String>) -> Result<String, JsValue> {
        if line.trim_ascii_end().contains('\n') {
            return Err(
                js_sys::TypeError::new("run() takes one line; use runScript() for more.").into()
            );
        }
        let client = self.client(client);
        self.within_limits(|playground| playground.run(&client, line))?;
        Ok(self.last_text())
    }

    /// Like `run`, for the words that lie one after another in `bytes`.
    #[wasm_bindgen(js_name = runWords)]
    pub fn run_words(
        &mut self,
        mut bytes: &[u8],
        lengths: &[u32],
        client: Option<String>,
    ) -> Result<String, JsValue> {
        let words: Words =
            lengths.iter().filter_map(|&length| bytes.split_off(..length as usize)).collect();
        let client = self.client(client);
        self.within_limits(|playground| playground.command(&client, &words))?;
        Ok(self.last_text())
    }

    #[wasm_bindgen(js_name = changeServer)]
    pub fn change_server(&mut self, server: &str) -> Result<Option<usize>, JsValue> {
        let release = read_release(server, self.playground.catalogue())?;
        self.within_limits(|playground| playground.change_server(release))
    }

    #[wasm_bindgen(js_name = endSetup)]
    pub fn end_setup(&mut self) {
        self.playground.end_setup();
    }

    #[wasm_bindgen(getter, unchecked_return_type = "Types.ServerName")]
    pub fn server(&self) -> JsValue {
        to_js(&self.playground.start().release)
    }

    pub fn advance(&mut self, ms: f64) -> Result<(), JsValue> {
        self.within_limits(|playground| playground.advance(ms as u64))
    }

    pub fn tick(&mut self, ms: f64) -> Result<(), JsValue> {
        self.within_limits(|playground| playground.tick(ms as u64))
    }

    pub fn disconnect(&mut self, client: &str) -> Result<(), JsValue> {
        self.within_limits(|playground| playground.disconnect(&Bytes::from_label(client)))
    }

    #[wasm_bindgen(getter)]
    pub fn position(&self) -> usize {
        self.playground.position()
    }

    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.playground.len()
    }

    #[wasm_bindgen(getter)]
    pub fn branch(&self) -> usize {
        self.playground.branch()
    }

    #[wasm_bindgen(getter)]
    pub fn now(&self) -> f64 {
        self.playground.server().now() as f64
    }

    pub fn seek(&mut self, position: usize) {
        self.playground.seek(position);
    }

    pub fn undo(&mut self) -> bool {
        self.playground.undo()
    }

    pub fn redo(&mut self) -> bool {
        self.playground.redo()
    }

    pub fn reset(&mut self) {
        self.playground.reset();
    }

    #[wasm_bindgen(js_name = bringBack)]
    pub fn bring_back(&mut self, branch: usize) -> Result<(), JsValue> {
        self.playground.bring_back(branch).then_some(()).ok_or_else(no_such_branch)
    }

    pub fn fork(&self) -> Engine {
        Self::around(self.playground.fork())
    }

    #[wasm_bindgen(js_name = forkAt)]
    pub fn fork_at(&self, branch: usize, position: usize) -> Result<Engine, JsValue> {
        self.playground.fork_at(branch, position).map(Self::around).ok_or_else(no_such_branch)
    }

    pub fn adopt(&mut self, other: &Engine) {
        self.playground.adopt(&other.playground);
    }

    pub fn save(&self, branch: Option<usize>) -> Result<String, JsValue> {
        self.playground.save_branch(branch.unwrap_or(self.branch())).ok_or_else(no_such_branch)
    }

    #[wasm_bindgen(js_name = saveHeader)]
    pub fn save_header(&self) -> String {
        self.playground.save_header()
    }

    #[wasm_bindgen(js_name = saveSteps)]
    pub fn save_steps(&self, from: usize, to: usize) -> String {
        self.playground.save_steps(from..to)
    }

    #[wasm_bindgen(js_name = replaySteps)]
    pub fn replay_steps(&mut self, steps: &str) -> Result<(), JsValue> {
        let replayed = self.playground.replay_steps(steps);
        replayed.map_err(|error| unreadable(error, self.playground.catalogue()))
    }

    #[wasm_bindgen(js_name = sharedSteps)]
    pub fn shared_steps(&self, other: &Engine, branch: usize) -> Result<usize, JsValue> {
        self.playground.shared_steps(&other.playground, branch).ok_or_else(no_such_branch)
    }
}

impl Engine {
    fn around(playground: Playground) -> Self {
        Self { playground, default_client: DEFAULT_CLIENT.into() }
    }

    fn last_text(&self) -> String {
        self.playground.last_step().map(|step| step.text()).unwrap_or_default()
    }

    fn client(&self, name: Option<String>) -> Bytes {
        name.map_or_else(|| self.default_client.clone(), |name| Bytes::from_label(&name))
    }

    fn within_limits<T>(
        &mut self,
        call: impl FnOnce(&mut Playground) -> Result<T, Limit>,
    ) -> Result<T, JsValue> {
        call(&mut self.playground).map_err(|limit| refusal(limit, self.playground.catalogue()))
    }
}

fn read_catalogue(text: String) -> Catalogue {
    if text.is_empty() { Catalogue::english() } else { Catalogue::new(text) }
}

fn read_release(name: &str, catalogue: &Catalogue) -> Result<Release, JsValue> {
    let unknown = || js_sys::RangeError::new(&catalogue.unknown_server(name.as_bytes())).into();
    Release::from_name(name.as_bytes()).ok_or_else(unknown)
}

fn no_such_branch() -> JsValue {
    js_sys::RangeError::new("There is no such branch.").into()
}
