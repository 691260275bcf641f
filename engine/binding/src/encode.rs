//! Rust values as JavaScript values.

use pelscope::RestoreError;
use pelscope::catalogue::Catalogue;
use pelscope::limits::Limit;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::DomException;

const SERIALIZER: Serializer =
    Serializer::new().serialize_missing_as_null(true).serialize_large_number_types_as_bigints(true);

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&SERIALIZER).unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()))
}

/// The web's usual error for a limit, so that callers can tell it from their own mistakes.
pub fn refusal(limit: Limit, catalogue: &Catalogue) -> JsValue {
    DomException::new_with_message_and_name(&limit.describe(catalogue), "QuotaExceededError")
        .map_or_else(|error| error, JsValue::from)
}

pub fn unreadable(error: RestoreError, catalogue: &Catalogue) -> JsValue {
    js_sys::Error::new(&error.describe(catalogue)).into()
}
