//! Sentences in one language.
//!
//! A catalogue is text with one `key = sentence` a line. In a sentence, `{name}` is a value and
//! `{name|one|many}` picks a wording by whether that value is 1.

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;

/// The values for a sentence's placeholders, by name.
pub type Values<'a> = [(&'a str, &'a dyn Display)];

/// The built-in sentences.
pub const ENGLISH: &str = concat!(
    include_str!("../../catalogue/en/explain.txt"),
    include_str!("../../catalogue/en/paste.txt"),
    include_str!("../../catalogue/en/assist.txt"),
    include_str!("../../catalogue/en/compare.txt"),
);

/// Left out of any build that does not name it, so that an English embed stays small.
pub const CHINESE: &str = concat!(
    include_str!("../../catalogue/zh-CN/explain.txt"),
    include_str!("../../catalogue/zh-CN/paste.txt"),
    include_str!("../../catalogue/zh-CN/assist.txt"),
    include_str!("../../catalogue/zh-CN/compare.txt"),
);

/// The sentences of one language. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Catalogue(Rc<Cow<'static, str>>);

impl Catalogue {
    /// A catalogue from its text, such as [`CHINESE`].
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self(Rc::new(text.into()))
    }

    /// The catalogue of [`ENGLISH`].
    pub fn english() -> Self {
        Self::new(ENGLISH)
    }

    /// Each key with its sentence, placeholders and all.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().filter_map(|line| {
            let (key, rest) = line.split_once(' ')?;
            Some((key, rest.strip_prefix("= ")?))
        })
    }

    /// The sentence for `key` with `values` filled in.
    pub fn say(&self, key: &str, values: &Values<'_>) -> String {
        let found = self.entries().find(|entry| entry.0 == key);
        debug_assert!(found.is_some(), "no sentence for {key}");
        let mut rest = found.map_or(key, |entry| entry.1);
        let mut sentence = String::new();
        while let Some((literal, tail)) = rest.split_once('{')
            && let Some((placeholder, tail)) = tail.split_once('}')
        {
            sentence.push_str(literal);
            sentence.push_str(&fill(placeholder, values));
            rest = tail;
        }
        sentence + rest
    }
}

fn fill(placeholder: &str, values: &Values<'_>) -> String {
    let (name, wordings) = placeholder.split_once('|').unwrap_or((placeholder, ""));
    let value = values.iter().find(|value| value.0 == name);
    debug_assert!(value.is_some(), "no value for {name}");
    let value = value.map(|value| value.1.to_string()).unwrap_or_default();
    match wordings.split_once('|') {
        Some((one, many)) => String::from(if value == "1" { one } else { many }),
        None => value,
    }
}
