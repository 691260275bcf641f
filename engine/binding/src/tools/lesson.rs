//! Binds `pelscope::lesson`.

use pelscope::lesson::{self, LessonFile};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Takes a lesson file's JSON and a stored history, and gives a `Verdict`.
#[wasm_bindgen(js_name = judgeLesson)]
pub fn judge_lesson(lesson: &str, history: &str) -> Result<JsValue, JsError> {
    let verdict = lesson::judge(&LessonFile::read(lesson)?, history)?;
    Ok(verdict.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
