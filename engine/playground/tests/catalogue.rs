//! Every sentence is there in every language.

use std::collections::BTreeSet;

use pelscope::catalogue::{CHINESE, Catalogue};

/// The values that a sentence shows, leaving out those that only pick a wording.
fn shown(sentence: &str) -> BTreeSet<&str> {
    let placeholders = sentence.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
    placeholders.map(|split| split.0).filter(|name| !name.contains('|')).collect()
}

#[test]
fn chinese_has_every_sentence_with_the_same_values() {
    let (english, chinese) = (Catalogue::english(), Catalogue::new(CHINESE));
    let shapes = |catalogue| {
        Catalogue::entries(catalogue).map(|(key, text)| (key, shown(text))).collect::<BTreeSet<_>>()
    };
    let (ours, theirs) = (shapes(&english), shapes(&chinese));
    assert_eq!(ours.symmetric_difference(&theirs).collect::<Vec<_>>(), [] as [&(&str, _); 0]);
    assert_eq!(ours.len(), english.entries().count(), "a key is repeated");
}

#[test]
fn a_value_is_never_read_as_a_placeholder() {
    let catalogue = Catalogue::new("k = {name} has {n} {n|entry|entries}.");
    assert_eq!(catalogue.say("k", &[("name", &"{n}"), ("n", &1)]), "{n} has 1 entry.");
    assert_eq!(catalogue.say("k", &[("name", &"s"), ("n", &0)]), "s has 0 entries.");
}
