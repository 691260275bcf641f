//! Binds `pelscope::lesson`.

use pelscope::lesson::{self, LessonFile};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Engine;

/// Takes a lesson file's JSON and the learner's playground, and gives a `Verdict`.
#[wasm_bindgen(js_name = judgeLesson)]
pub fn judge_lesson(lesson: &str, engine: &Engine) -> Result<JsValue, JsError> {
    let verdict = lesson::judge(&LessonFile::read(lesson)?, &engine.playground)?;
    Ok(verdict.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
