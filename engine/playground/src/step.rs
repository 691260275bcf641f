//! One step of a history, for reading.

use pelscope_redis::{Frame, Outcome, Server, cli};
use serde::Serialize;

use crate::catalogue::Catalogue;
use crate::history::{World, is_help};
use crate::note::Note;
use crate::script::Action;
use crate::{assist, explain};

pub struct Step<'a> {
    pub(crate) action: Action<'a>,
    pub(crate) outcome: &'a Outcome,
    pub(crate) world: &'a World,
    pub(crate) catalogue: &'a Catalogue,
}

impl<'a> Step<'a> {
    pub fn action(&self) -> &Action<'a> {
        &self.action
    }

    pub fn outcome(&self) -> &'a Outcome {
        self.outcome
    }

    /// The state after the step.
    pub fn server(&self) -> &'a Server {
        &self.world.server
    }

    /// Whether the reply is an error.
    pub fn failed(&self) -> bool {
        self.outcome.reply.as_ref().is_some_and(|reply| reply.is_error())
    }

    /// What `redis-cli --no-raw` prints, without the last newline.
    pub fn text(&self) -> String {
        match (&self.outcome.reply, &self.action) {
            (Some(reply), _) => reply.text(self.outcome.protocol),
            (_, Action::Command { words, .. }) if is_help(words.clone()) => {
                assist::help(&words.clone().collect::<Vec<_>>()[1..], self.catalogue)
            }
            (_, Action::Unsent { line, .. }) if cli::split(line).is_err() => {
                "Invalid argument(s)".into()
            }
            _ => String::new(),
        }
    }

    /// The reply's wire bytes, in its client's protocol.
    pub fn resp(&self) -> Vec<u8> {
        self.outcome
            .reply
            .as_ref()
            .map(|reply| reply.encode(self.outcome.protocol))
            .unwrap_or_default()
    }

    /// One or two notes on what happened and why.
    pub fn notes(&self) -> Vec<Note> {
        explain::notes(self)
    }
}

/// A reply as a typed tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Reply"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ReplyTree {
    Status {
        value: String,
    },
    Error {
        value: String,
    },
    Integer {
        value: i64,
    },
    /// `value` is the bytes read as UTF-8.
    Bulk {
        value: String,
        #[serde(with = "serde_bytes")]
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
        bytes: Vec<u8>,
    },
    Nil,
    Array {
        value: Vec<ReplyTree>,
    },
    /// Each item is a key and its value.
    Map {
        value: Vec<Vec<ReplyTree>>,
    },
}

impl From<&Frame<'_>> for ReplyTree {
    fn from(frame: &Frame<'_>) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match frame {
            Frame::Status(bytes) => Self::Status { value: text(bytes) },
            Frame::Error(bytes) => Self::Error { value: text(bytes) },
            Frame::Integer(value) => Self::Integer { value: *value },
            Frame::Bulk(bytes) => Self::Bulk { value: text(bytes), bytes: bytes.to_vec() },
            Frame::Nil => Self::Nil,
            Frame::Array(items) => Self::Array { value: items.iter().map(Self::from).collect() },
            Frame::Map(pairs) => {
                Self::Map { value: pairs.iter().map(|(k, v)| vec![k.into(), v.into()]).collect() }
            }
        }
    }
}
