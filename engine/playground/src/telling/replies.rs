//! A step's reply as text and as a tree.

use pelscope_redis::{Protocol, Release, Reply, Token, cli};
use serde::Serialize;

use super::assist;
use crate::base::catalogue::Catalogue;
use crate::history::script::Action;
use crate::history::{Playground, Step, is_help};

impl Step<'_> {
    /// What `redis-cli --no-raw` prints, without the last newline.
    pub fn text(&self) -> String {
        match &self.outcome.reply {
            Some(reply) => reply.text(self.outcome.protocol),
            None => text_without_reply(&self.action, self.server().release(), self.catalogue),
        }
    }
}

impl Playground {
    /// Like [`Step::text`], and quicker for a past step.
    pub fn text_of(&mut self, branch: usize, index: usize) -> String {
        if let Some((reply, protocol)) = self.reply_of(branch, index) {
            return reply.text(protocol);
        }
        let text =
            |(action, _)| text_without_reply(&action, self.server().release(), self.catalogue());
        self.action_of(branch, index).map(text).unwrap_or_default()
    }
}

/// What redis-cli says by itself.
fn text_without_reply(action: &Action<'_>, release: Release, catalogue: &Catalogue) -> String {
    match action {
        Action::Command { words, .. } if is_help(words.clone()) => {
            assist::help(&words.clone().collect::<Vec<_>>()[1..], release, catalogue)
        }
        Action::Unsent { line, .. } if cli::split(line).is_err() => "Invalid argument(s)".into(),
        _ => String::new(),
    }
}

/// A reply as a typed tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Reply"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ReplyTree {
    /// A simple string, such as `OK`.
    Status {
        /// The line.
        value: String,
    },
    /// An error.
    Error {
        /// The line, with its code in front.
        value: String,
    },
    /// An integer.
    Integer {
        /// The number.
        value: i64,
    },
    /// A bulk string.
    Bulk {
        /// The bytes, read as UTF-8.
        value: String,
        /// The bytes.
        #[serde(with = "serde_bytes")]
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
        bytes: Vec<u8>,
    },
    /// Nil.
    Nil,
    /// An array.
    Array {
        /// The items.
        value: Vec<ReplyTree>,
    },
    /// A map.
    Map {
        /// Each item is a key and its value.
        value: Vec<Vec<ReplyTree>>,
    },
}

impl ReplyTree {
    /// The reply as a client with this protocol receives it.
    pub fn of(reply: &Reply, protocol: Protocol) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        reply.fold(protocol, &|token, items| match token {
            Token::Status(line) => Self::Status { value: text(line) },
            Token::Error(line) => Self::Error { value: text(line) },
            Token::Integer(value) => Self::Integer { value },
            Token::Bulk(bytes) | Token::Verbatim(bytes) => {
                Self::Bulk { value: text(bytes), bytes: bytes.to_vec() }
            }
            Token::Nil { .. } => Self::Nil,
            Token::Array(_) => Self::Array { value: items },
            Token::Map(pairs) => {
                let mut items = items.into_iter();
                Self::Map { value: (0..pairs).map(|_| items.by_ref().take(2).collect()).collect() }
            }
        })
    }
}
