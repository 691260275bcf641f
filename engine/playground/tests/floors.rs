//! Each floor of the crate imports only from the floors below it.

use std::fs;
use std::path::{Path, PathBuf};

const FLOORS: [&str; 5] = ["base", "history", "input", "telling", "tools"];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_go_only_downwards() {
    for (height, floor) in FLOORS.iter().enumerate() {
        for file in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(floor)) {
            // A name from the crate's root would hide its floor.
            for path in fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                let is_allowed = FLOORS[..=height].iter().any(|lower| path.starts_with(lower));
                assert!(
                    is_allowed,
                    "{} uses crate::{}",
                    file.display(),
                    path.lines().next().unwrap()
                );
            }
        }
    }
}
