//! The fields of a step, which JavaScript asks for one at a time.

use pelscope::redis::Bytes;
use pelscope::{ReplyTree, Step};
use serde::Serialize;
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

use crate::Engine;
use crate::encode::to_js;

#[derive(Serialize)]
struct Woken<'a> {
    client: &'a Bytes,
    text: String,
    resp: ByteBuf,
}

#[wasm_bindgen]
impl Engine {
    pub fn line(&self, branch: usize, index: usize) -> String {
        self.playground
            .action_of(branch, index)
            .map(|(action, _)| action.line())
            .unwrap_or_default()
    }

    pub fn sender(&self, branch: usize, index: usize) -> JsValue {
        to_js(&self.playground.action_of(branch, index).and_then(|(action, _)| action.client()))
    }

    #[wasm_bindgen(js_name = sourceLine)]
    pub fn source_line(&self, branch: usize, index: usize) -> JsValue {
        to_js(
            &self
                .playground
                .action_of(branch, index)
                .map(|(_, origin)| origin.line)
                .filter(|line| *line > 0),
        )
    }

    pub fn failed(&mut self, branch: usize, index: usize) -> bool {
        self.playground.reply_of(branch, index).is_some_and(|(reply, _)| reply.is_error())
    }

    /// The texts of the steps from `first` on, joined. `ends` gets where each ends, in UTF-16 units.
    /// It stops early once the result is long, and then marks the next end with -1.
    pub fn texts(&mut self, branch: usize, first: usize, ends: &mut [i32]) -> String {
        const ENOUGH_BYTES: usize = 1 << 16;
        let (mut all, mut units) = (String::new(), 0);
        for (index, end) in (first..).zip(ends) {
            if all.len() >= ENOUGH_BYTES {
                *end = -1;
                break;
            }
            let text = self.playground.text_of(branch, index);
            units += if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
            all.push_str(&text);
            *end = units as i32;
        }
        all
    }

    pub fn resp(&mut self, branch: usize, index: usize) -> Vec<u8> {
        self.playground
            .reply_of(branch, index)
            .map(|(reply, protocol)| reply.encode(protocol))
            .unwrap_or_default()
    }

    pub fn reply(&mut self, branch: usize, index: usize) -> JsValue {
        to_js(
            &self
                .playground
                .reply_of(branch, index)
                .map(|(reply, protocol)| ReplyTree::of(reply, protocol)),
        )
    }

    pub fn events(&mut self, branch: usize, index: usize) -> JsValue {
        to_js(&self.step(branch, index).outcome().events)
    }

    pub fn explanation(&mut self, branch: usize, index: usize) -> JsValue {
        let notes = self.step(branch, index).notes();
        to_js(&notes.into_iter().map(|note| note.text).collect::<Vec<_>>())
    }

    pub fn shown(&mut self, branch: usize, index: usize) -> JsValue {
        to_js(&self.playground.shown_of(branch, index))
    }

    pub fn blocked(&mut self, branch: usize, index: usize) -> bool {
        self.step(branch, index).outcome().blocked
    }

    pub fn woken(&mut self, branch: usize, index: usize) -> JsValue {
        let woken = self.step(branch, index).outcome().woken.iter().map(|woken| Woken {
            client: &woken.client,
            text: woken.reply.text(woken.protocol),
            resp: woken.reply.encode(woken.protocol).into(),
        });
        to_js(&woken.collect::<Vec<_>>())
    }
}

impl Engine {
    fn step(&mut self, branch: usize, index: usize) -> Step<'_> {
        self.playground.step_of(branch, index).expect("steps are never removed")
    }
}
