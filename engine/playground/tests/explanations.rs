//! Each case in `explanations.txt` is a script, then `= ` and each note of its last step.
//! A `> ` line is a suggestion. Run with RECORD=1 to write them anew, and read the difference.

use pelscope::Playground;
use pelscope::catalogue::{CHINESE, Catalogue};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/explanations.txt");

/// Both groups have read 1-0 and 2-0, and neither has read 3-0.
const SET_UP: &str = "
    XADD orders 1-0 item mug
    XADD orders 2-0 item lamp
    XGROUP CREATE orders billing 0
    XGROUP CREATE orders audit 0
    XREADGROUP GROUP billing alice STREAMS orders >
    XREADGROUP GROUP audit bob STREAMS orders >
    XADD orders 3-0 item desk";

fn explained(case: &str) -> String {
    let script: Vec<_> = case.lines().filter(|line| !line.starts_with(['=', '>'])).collect();
    let mut text = script.join("\n");
    let mut playground = Playground::default();
    playground.run_script(&format!("{SET_UP}\n{text}"), &"main".into()).unwrap();
    let notes = playground.last_step().unwrap().notes();
    assert!((1..=2).contains(&notes.len()), "{case}");
    for note in &notes {
        text += &format!("\n= {}", note.text);
        for suggestion in &note.suggestions {
            text += &format!("\n> {}: {}", suggestion.label, suggestion.script);
            let mut trial = playground.fork();
            trial.run_script(&suggestion.script, &"other".into()).unwrap();
            assert!(
                !trial.last_step().unwrap().failed(),
                "{} fails after {case}",
                suggestion.script
            );
        }
    }
    playground.set_catalogue(Catalogue::new(CHINESE));
    let chinese = playground.last_step().unwrap().notes();
    assert!(
        chinese.len() == notes.len() && chinese.iter().all(|note| !note.text.is_ascii()),
        "{case}"
    );
    text
}

#[test]
fn steps_are_explained_as_recorded() {
    let recorded = std::fs::read_to_string(FILE).unwrap();
    let cases: Vec<_> = recorded.trim_end().split("\n\n").collect();
    let now: Vec<_> = cases.iter().map(|case| explained(case)).collect();
    if std::env::var_os("RECORD").is_some() {
        return std::fs::write(FILE, now.join("\n\n") + "\n").unwrap();
    }
    cases.iter().zip(&now).for_each(|(recorded, now)| assert_eq!(now, recorded));
}
