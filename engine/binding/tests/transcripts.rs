//! Compiled to WebAssembly and run in a browser, the engine still gives what every transcript records.

#![cfg(target_arch = "wasm32")]

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

macro_rules! replay {
    ($name:ident, $path:literal) => {
        #[wasm_bindgen_test::wasm_bindgen_test]
        fn $name() {
            pelscope_conformance::transcript::check($path, include_str!($path));
        }
    };
}

pelscope_conformance::each_transcript!(replay);
