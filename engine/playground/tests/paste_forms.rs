//! Each case in `pastes/*.txt` is `=== ` and a name, a paste, `---`, and what came of it: each step
//! with the start of its reply, then each notice with its line. Run with RECORD=1 to write those
//! anew, and read the difference.

use std::fs;

use pelscope::Playground;
use pelscope::catalogue::{CHINESE, Catalogue};
use pelscope::script::{Action, DEFAULT_CLIENT};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pastes");

/// How the cases spell characters that an editor would not show.
const UNSEEN: [(&str, &str); 5] = [
    ("⟨esc⟩", "\x1b"),
    ("⟨nbsp⟩", "\u{a0}"),
    ("⟨wide⟩", "\u{3000}"),
    ("⟨zero⟩", "\u{200b}"),
    ("⟨tab⟩", "\t"),
];

fn outcome(paste: &str, catalogue: Catalogue) -> String {
    let paste = UNSEEN.iter().fold(paste.to_owned(), |text, (name, it)| text.replace(name, it));
    let mut playground = Playground::default();
    playground.set_catalogue(catalogue);
    let report = playground.run_script(&paste, &DEFAULT_CLIENT.into()).unwrap();
    let mut text = String::new();
    for index in 0..playground.len() {
        let step = playground.step(index).unwrap();
        if let Action::Command { client, .. } = step.action()
            && client.label() != DEFAULT_CLIENT
        {
            text += &format!("[{}] ", client.label());
        }
        text += &step.action().line();
        if step.shown().is_some_and(|shown| !shown.agrees) {
            text += "  (differs)";
        }
        text += &step.text().lines().next().map_or("\n".into(), |reply| format!("  → {reply}\n"));
    }
    for notice in report.notices {
        let weight = if notice.failed {
            "failed"
        } else if notice.note.warning {
            "warned"
        } else {
            "told"
        };
        text += &format!("{weight} {}: {}\n", notice.line, notice.note.text);
        for suggestion in notice.note.suggestions {
            let mut lines: Vec<_> = suggestion.script.trim_end().lines().collect();
            if matches!(&*suggestion.id, "assume" | "fresh") {
                // The paste itself follows.
                lines.truncate(
                    lines.len()
                        - paste.trim_end().replace("\r\n", "\n").split(['\r', '\n']).count(),
                );
            }
            text += &format!("  try {}\n", lines.join(" ⏎ "));
        }
    }
    text
}

/// Each case's name, paste and recorded outcome.
fn cases(file: &str) -> Vec<(&str, &str, &str)> {
    let cases = file.strip_prefix("=== ").unwrap().split("\n=== ");
    cases
        .map(|case| {
            let (name, rest) = case.split_once('\n').unwrap();
            let (paste, recorded) = rest.split_once("\n---\n").unwrap();
            (name, paste, recorded)
        })
        .collect()
}

fn files() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    let paths = fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().path());
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn pastes_run_as_recorded() {
    for (path, file) in files() {
        let mut anew = Vec::new();
        for (name, paste, recorded) in cases(&file) {
            let now = outcome(paste, Catalogue::english());
            assert!(now == recorded || std::env::var_os("RECORD").is_some(), "{name}:\n{now}");
            anew.push(format!("=== {name}\n{paste}\n---\n{now}"));
        }
        if anew.join("\n") != file {
            fs::write(path, anew.join("\n")).unwrap();
        }
    }
}

#[test]
fn line_endings_a_byte_order_mark_and_trailing_space_change_nothing() {
    for (_, file) in files() {
        for (name, paste, _) in cases(&file) {
            let clean = outcome(paste, Catalogue::english());
            for variant in [
                format!("\u{feff}{}\r\n", paste.replace('\n', "\r\n")),
                format!("{}\r", paste.replace('\n', "\r")),
                format!("{paste}\n \n"),
            ] {
                assert_eq!(outcome(&variant, Catalogue::english()), clean, "{name}: {variant:?}");
            }
        }
    }
}

#[test]
fn every_notice_is_translated() {
    for (_, file) in files() {
        for (name, paste, _) in cases(&file) {
            let chinese = outcome(paste, Catalogue::new(CHINESE));
            let is_notice =
                |line: &&str| ["told ", "warned ", "failed "].iter().any(|it| line.starts_with(it));
            assert!(chinese.lines().filter(is_notice).all(|line| !line.is_ascii()), "{name}");
        }
    }
}
