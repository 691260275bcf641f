//! Rust values as JavaScript values.

use pelscope::RestoreError;
use pelscope::catalogue::Catalogue;
use pelscope::limits::Limit;
use serde::Serialize;

use wasm_bindgen::prelude::*;
use web_sys::DomException;

use crate::values::Builder;

/// 64-bit integers become `bigint`, bytes a `Uint8Array`, and what is absent `null`.
pub fn to_js(value: &impl Serialize) -> JsValue {
    let mut builder = Builder::default();
    let Ok(()) = value.serialize(&mut builder);
    builder.finish()
}

/// The web's usual error for a limit, so that callers can tell it from their own mistakes.
pub fn refusal(limit: Limit, catalogue: &Catalogue) -> JsValue {
    DomException::new_with_message_and_name(&limit.describe(catalogue), "QuotaExceededError")
        .map_or_else(|error| error, JsValue::from)
}

pub fn unreadable(error: RestoreError, catalogue: &Catalogue) -> JsValue {
    js_sys::Error::new(&error.describe(catalogue)).into()
}
