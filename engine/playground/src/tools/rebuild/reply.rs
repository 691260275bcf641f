//! A reply, whichever form it came in.

use pelscope_redis::{Bytes, Id, Protocol, Server, Token};
use serde_json::Value;

use super::{LoadError, REPLY_DEPTH};

#[derive(Clone, Debug)]
pub enum ReplyValue {
    Nil,
    Integer(i64),
    Text(Bytes),
    /// A map's keys and values alternate, as they do in RESP2.
    List(Vec<ReplyValue>),
}

impl ReplyValue {
    /// `text` turns each JSON string into the bytes that it stands for.
    pub fn from_json(
        value: Value,
        text: fn(&str) -> Bytes,
        depth: usize,
    ) -> Result<Self, LoadError> {
        let list = |items: Vec<Value>| {
            let items = items.into_iter().map(|item| Self::from_json(item, text, depth + 1));
            items.collect::<Result<_, _>>().map(Self::List)
        };
        match value {
            _ if depth > REPLY_DEPTH => Err(LoadError::TooDeep),
            Value::Null | Value::Bool(_) => Ok(Self::Nil),
            Value::Number(number) => number.as_i64().map(Self::Integer).ok_or(LoadError::Rounded),
            Value::String(string) if !string.is_ascii() && string.contains('\u{fffd}') => {
                Err(LoadError::CorruptedJson)
            }
            Value::String(string) => Ok(Self::Text(text(&string))),
            Value::Array(items) => list(items),
            Value::Object(map) => list(map.into_iter().flat_map(|(k, v)| [k.into(), v]).collect()),
        }
    }

    /// Runs a command on a copy of the server.
    pub fn ask(server: &Server, words: &[&[u8]]) -> Self {
        // No name that can be typed belongs to this client, so it is never waiting.
        let outcome = server.clone().execute(&b"\0\xffrebuild"[..].into(), words);
        outcome.reply.map_or(Self::Nil, |reply| reply.fold(Protocol::Resp2, &Self::from_token))
    }

    fn from_token(token: Token<'_>, items: Vec<Self>) -> Self {
        match token {
            Token::Integer(number) => Self::Integer(number),
            Token::Status(text) | Token::Bulk(text) | Token::Verbatim(text) => {
                Self::Text(text.into())
            }
            Token::Array(_) | Token::Map(_) => Self::List(items),
            Token::Error(_) | Token::Nil { .. } => Self::Nil,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.list()?.chunks_exact(2).find_map(|pair| match &pair[0] {
            Self::Text(key) if **key == *name.as_bytes() => Some(&pair[1]),
            _ => None,
        })
    }

    /// The field `name`, which must be there and be what `read` expects.
    pub fn field<'a, T>(
        &'a self,
        name: &'static str,
        read: impl FnOnce(&'a Self) -> Option<T>,
    ) -> Result<T, LoadError> {
        self.get(name).and_then(read).ok_or(LoadError::Field(name))
    }

    pub fn list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn each<T>(&self, read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        self.list()?.iter().map(read).collect()
    }

    pub fn text(&self) -> Option<Bytes> {
        if let Self::Text(text) = self { Some(text.clone()) } else { None }
    }

    /// Some clients print every number as text.
    pub fn integer(&self) -> Option<i64> {
        match self {
            Self::Integer(number) => Some(*number),
            _ => self.parse(|text| text.parse().ok()),
        }
    }

    /// Nothing for nil and -1, which both mean "unknown".
    pub fn number(&self) -> Option<u64> {
        u64::try_from(self.integer()?).ok()
    }

    pub fn id(&self) -> Option<Id> {
        self.parse(Id::from_printed)
    }

    fn parse<T>(&self, parse: fn(&str) -> Option<T>) -> Option<T> {
        let Self::Text(text) = self else { return None };
        parse(str::from_utf8(text).ok()?)
    }
}
