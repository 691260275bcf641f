//! Binds `pelscope::socket`. Replies and notices go to a [`Sink`] before each call returns.

use pelscope::socket::{self, Next, Options, Output, crash};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::Engine;

#[wasm_bindgen(typescript_custom_section)]
const SINK: &str = r#"
export interface Sink {
  send(connection: number, bytes: Uint8Array, resume: boolean, close: boolean): void;
  notice(text: string): void;
}"#;

#[wasm_bindgen]
extern "C" {
    /// The sockets. Neither method may call back.
    #[wasm_bindgen(typescript_type = "Sink")]
    pub type Sink;

    /// `bytes` is a view of the wasm's memory, which is valid only during the call.
    #[wasm_bindgen(method)]
    fn send(this: &Sink, connection: u32, bytes: &[u8], resume: bool, close: bool);

    #[wasm_bindgen(method)]
    fn notice(this: &Sink, text: &str);
}

impl Sink {
    fn write(&self, outputs: Vec<Output>, notices: Vec<String>) {
        notices.iter().for_each(|notice| self.notice(notice));
        for Output { connection, bytes, next } in outputs {
            self.send(connection, &bytes, next == Next::Resume, next == Next::Close);
        }
    }
}

#[wasm_bindgen]
pub struct SocketServer {
    server: socket::SocketServer,
    sink: Sink,
}

#[wasm_bindgen]
impl SocketServer {
    #[wasm_bindgen(constructor)]
    pub fn new(engine: &Engine, sink: Sink) -> Self {
        let options = Options { heap_in_use: pelscope_heap::in_use, ..Options::default() };
        Self { server: socket::SocketServer::new(&engine.playground, options), sink }
    }

    pub fn open(&mut self) -> u32 {
        self.server.open()
    }

    pub fn receive(&mut self, engine: &mut Engine, id: u32, bytes: &[u8], unsent: usize) {
        self.server.receive(&mut engine.playground, id, bytes, unsent);
        self.flush();
    }

    pub fn end(&mut self, engine: &mut Engine, id: u32, unsent: usize) {
        self.server.end(&mut engine.playground, id, unsent);
        self.flush();
    }

    pub fn close(&mut self, engine: &mut Engine, id: u32) {
        self.server.close(&mut engine.playground, id);
        self.flush();
    }

    pub fn advance(&mut self, engine: &mut Engine, ms: f64) -> Result<(), JsValue> {
        let result = engine.within_limits(|playground| self.server.advance(playground, ms as u64));
        self.flush();
        result
    }

    #[wasm_bindgen(js_name = catchUp)]
    pub fn catch_up(&mut self, engine: &mut Engine) {
        self.server.catch_up(&mut engine.playground);
        self.flush();
    }

    /// How long until a waiting client may be answered with no further command.
    #[wasm_bindgen(js_name = msToDeadline)]
    pub fn ms_to_deadline(&self, engine: &Engine) -> Option<f64> {
        let server = self.server.server(&engine.playground);
        Some((server.next_deadline()? - server.now()) as f64)
    }

    #[wasm_bindgen(js_name = takeRewritten)]
    pub fn take_rewritten(&mut self) -> Option<usize> {
        self.server.take_rewritten()
    }

    #[wasm_bindgen(getter, js_name = isRecording)]
    pub fn is_recording(&self) -> bool {
        self.server.is_recording()
    }

    pub fn blocked(&self, engine: &Engine) -> Vec<String> {
        self.server.blocked(&engine.playground).map(|client| client.label()).collect()
    }

    #[wasm_bindgen(js_name = lastActions)]
    pub fn last_actions(&self, engine: &Engine) -> String {
        self.server.last_actions(&engine.playground).join("\n")
    }

    fn flush(&mut self) {
        self.sink.write(self.server.take_outputs(), self.server.take_notices());
    }
}

#[wasm_bindgen]
pub struct CrashTest(crash::CrashTest);

#[wasm_bindgen]
impl CrashTest {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &Engine, patience_ms: f64) -> Self {
        Self(crash::CrashTest::new(&setup.playground, patience_ms as u64))
    }

    #[wasm_bindgen(getter)]
    pub fn points(&self) -> usize {
        self.0.points()
    }

    pub fn trial(&self, point: Option<usize>, sink: Sink) -> Trial {
        Trial { trial: self.0.trial(point), sink }
    }

    pub fn finish(&mut self, trial: &Trial) {
        self.0.finish(&trial.trial);
    }

    #[wasm_bindgen(unchecked_return_type = "Types.CrashReport")]
    pub fn report(&self) -> JsValue {
        self.0.report().serialize(&Serializer::json_compatible()).unwrap_throw()
    }
}

#[wasm_bindgen]
pub struct Trial {
    trial: crash::Trial,
    sink: Sink,
}

#[wasm_bindgen]
impl Trial {
    pub fn open(&mut self) -> u32 {
        self.trial.open()
    }

    pub fn receive(&mut self, id: u32, bytes: &[u8], unsent: usize, now: f64) {
        self.trial.receive(id, bytes, unsent, now as u64);
    }

    pub fn close(&mut self, id: u32) {
        self.trial.close(id);
    }

    pub fn printed(&mut self, line: &str, now: f64) {
        self.trial.printed(line, now as u64);
    }

    pub fn restart(&mut self) {
        self.trial.restart();
    }

    #[wasm_bindgen(unchecked_return_type = r#""wait" | "crash" | "finish""#)]
    pub fn poll(&mut self, now: f64) -> String {
        let order = self.trial.poll(now as u64);
        self.sink.write(self.trial.take_outputs(), self.trial.take_notices());
        match order {
            crash::Order::Wait => "wait".into(),
            crash::Order::Crash => "crash".into(),
            crash::Order::Finish => "finish".into(),
        }
    }

    pub fn problem(&self) -> Option<String> {
        self.trial.problem().map(String::from)
    }

    #[wasm_bindgen(js_name = crashPoint)]
    pub fn crash_point(&self) -> Option<String> {
        self.trial.crash_point()
    }

    #[wasm_bindgen(js_name = lastActions)]
    pub fn last_actions(&self) -> String {
        self.trial.last_actions().join("\n")
    }
}
