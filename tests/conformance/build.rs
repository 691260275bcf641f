//! Lists the transcripts, so that each is a test by being there, and builds the frozen clock.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    list_transcripts(&out);
    #[cfg(feature = "live")]
    build_clock(&out);
}

fn list_transcripts(out: &Path) {
    println!("cargo::rerun-if-changed=../transcripts");
    let mut calls = String::new();
    for file in fs::read_dir("../transcripts").unwrap() {
        let path = file.unwrap().path().canonicalize().unwrap();
        if path.extension().is_some_and(|ending| ending == "redis") {
            let name = path.file_stem().unwrap().to_string_lossy();
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            calls += &format!("$test!(r#{name}, {path:?});\n");
        }
    }
    let source = format!(
        "/// Calls `test!(name, path)` for every file in `tests/transcripts`.\n\
         #[macro_export] macro_rules! each_transcript {{ ($test:ident) => {{ {calls} }} }}"
    );
    fs::write(out.join("transcripts.rs"), source).unwrap();
}

#[cfg(feature = "live")]
fn build_clock(out: &Path) {
    println!("cargo::rerun-if-changed=src/live/clock.c");
    let status = (cc::Build::new().get_compiler().to_command())
        .args(["-shared", "src/live/clock.c", "-o"])
        .arg(out.join("clock.so"))
        .arg("-ldl")
        .status()
        .expect("a C compiler runs");
    assert!(status.success(), "clock.c did not compile");
}
