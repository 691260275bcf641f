//! Every sentence is there in every language.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::path::Path;

use pelscope::catalogue::{CHINESE, Catalogue};

/// The values that a sentence shows, leaving out those that only pick a wording.
fn shown(sentence: &str) -> BTreeSet<&str> {
    let placeholders = sentence.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
    placeholders.map(|split| split.0).filter(|name| !name.contains('|')).collect()
}

/// Whether a sentence has any English of its own.
fn has_words(sentence: &str) -> bool {
    let mut prose = sentence.split(['{', '}']).step_by(2);
    prose.any(|part| part.contains(|c: char| c.is_ascii_lowercase()))
}

/// Each file of a language, by name.
fn files(lang: &str) -> BTreeMap<OsString, Catalogue> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("catalogue").join(lang);
    let read = |file: DirEntry| {
        (file.file_name(), Catalogue::new(fs::read_to_string(file.path()).unwrap()))
    };
    fs::read_dir(folder).unwrap().map(|file| read(file.unwrap())).collect()
}

#[test]
fn chinese_has_every_sentence_with_the_same_values() {
    let (english, chinese) = (files("en"), files("zh-CN"));
    assert!(!english.is_empty() && english.keys().eq(chinese.keys()));
    for (english, chinese) in english.values().zip(chinese.values()) {
        let shapes = |catalogue| -> BTreeSet<_> {
            Catalogue::entries(catalogue).map(|(key, text)| (key, shown(text))).collect()
        };
        let (ours, theirs) = (shapes(english), shapes(chinese));
        assert_eq!(ours.symmetric_difference(&theirs).collect::<Vec<_>>(), [] as [&(&str, _); 0]);
        // A `try.` line is a command to type.
        for (key, text) in chinese.entries().filter(|(key, _)| !key.starts_with("try.")) {
            assert!(!text.is_ascii() || !has_words(text), "{key} is still in English");
        }
    }
}

#[test]
fn no_key_is_repeated_or_left_out_of_a_build() {
    let (english, chinese) = (Catalogue::english(), Catalogue::new(CHINESE));
    let keys =
        |catalogue| Catalogue::entries(catalogue).map(|(key, _)| key).collect::<BTreeSet<_>>();
    assert_eq!(keys(&english), keys(&chinese));
    assert_eq!(keys(&english).len(), english.entries().count());
}

#[test]
fn a_value_is_never_read_as_a_placeholder() {
    let catalogue = Catalogue::new("k = {name} has {n} {n|entry|entries}.");
    assert_eq!(catalogue.say("k", &[("name", &"{n}"), ("n", &1)]), "{n} has 1 entry.");
    assert_eq!(catalogue.say("k", &[("name", &"s"), ("n", &0)]), "s has 0 entries.");
}
