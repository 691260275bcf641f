//! Replies, and their bytes on the wire.

use crate::{Bytes, Fields, Frame, Id};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Resp2 = 2,
    Resp3 = 3,
}

/// It shares its data with the server, and is spelt out only when someone asks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Status(&'static str),
    Error(Vec<u8>),
    Integer(i64),
    Bulk(Bytes),
    /// A bulk string.
    Text(&'static str),
    /// A bulk string.
    Id(Id),
    /// An array of bulk strings.
    Fields(Fields),
    /// An array of the ID and the fields, which are nil for a dangling entry.
    Entry(Id, Option<Fields>),
    Nil,
    NilArray,
    Array(Vec<Reply>),
    /// Names and values in turn: a flat array in RESP2.
    Map(Vec<Reply>),
    /// Keys and entries in turn: an array of pairs in RESP2, and a map in RESP3.
    Streams(Vec<Reply>),
    /// Part of a transaction's reply that was written before HELLO changed the protocol.
    Written(Protocol, Box<Reply>),
}

impl Reply {
    pub(crate) const OK: Self = Self::Status("OK");

    pub(crate) fn count(count: usize) -> Self {
        Self::Integer(count as i64)
    }

    pub(crate) fn unsigned(number: u64) -> Self {
        Self::Integer(number as i64)
    }

    /// A number as a bulk string.
    pub(crate) fn digits(number: u64) -> Self {
        Self::Bulk(itoa::Buffer::new().format(number).into())
    }

    pub(crate) fn entry((id, fields): &(Id, Fields)) -> Self {
        Self::Entry(*id, Some(fields.clone()))
    }

    /// A map from the space-separated `names` to `values`.
    pub(crate) fn record(names: &'static str, values: Vec<Self>) -> Self {
        let mut items = Vec::with_capacity(values.len() * 2);
        for (name, value) in names.split(' ').zip(values) {
            items.push(Self::Text(name));
            items.push(value);
        }
        Self::Map(items)
    }

    pub fn is_error(&self) -> bool {
        matches!(self, Self::Error(_))
    }

    /// Roughly its bytes on the wire.
    pub(crate) fn size(&self) -> u64 {
        const ITEM: u64 = 8;
        const ID: u64 = 16;
        let of_fields = |fields: &Fields| fields.iter().map(|word| ITEM + word.len() as u64).sum();
        ITEM + match self {
            Self::Array(items) | Self::Map(items) | Self::Streams(items) => {
                items.iter().map(Self::size).sum()
            }
            Self::Written(_, reply) => reply.size(),
            Self::Error(line) => line.len() as u64,
            Self::Bulk(bytes) => bytes.len() as u64,
            Self::Fields(fields) => of_fields(fields),
            Self::Entry(_, fields) => ID + fields.as_ref().map_or(0, of_fields),
            Self::Id(_) => ID,
            _ => 0,
        }
    }

    /// What `redis-cli --no-raw` prints, without the last newline.
    pub fn text(&self, protocol: Protocol) -> String {
        Frame::parse(&self.encode(protocol)).map(|frame| frame.text()).unwrap_or_default()
    }

    pub fn encode(&self, protocol: Protocol) -> Vec<u8> {
        let mut wire = Wire(Vec::with_capacity(96));
        wire.reply(self, protocol);
        wire.0
    }
}

struct Wire(Vec<u8>);

impl Wire {
    fn reply(&mut self, reply: &Reply, protocol: Protocol) {
        let resp3 = protocol == Protocol::Resp3;
        match reply {
            Reply::Status(line) => self.line(b'+', line.as_bytes()),
            Reply::Error(line) => self.line(b'-', line),
            Reply::Integer(number) => self.number(b':', *number),
            Reply::Bulk(bytes) => self.bulk(&[bytes]),
            Reply::Text(text) => self.bulk(&[text.as_bytes()]),
            Reply::Id(id) => {
                let (mut ms, mut seq) = (itoa::Buffer::new(), itoa::Buffer::new());
                self.bulk(&[ms.format(id.ms).as_bytes(), b"-", seq.format(id.seq).as_bytes()]);
            }
            Reply::Fields(fields) => {
                self.number(b'*', fields.iter().count() as i64);
                fields.iter().for_each(|word| self.bulk(&[word]));
            }
            Reply::Entry(id, fields) => {
                let fields = fields.clone().map_or(Reply::NilArray, Reply::Fields);
                self.nest(b'*', 2, &[Reply::Id(*id), fields], protocol);
            }
            Reply::Nil | Reply::NilArray if resp3 => self.line(b'_', b""),
            Reply::Nil => self.number(b'$', -1),
            Reply::NilArray => self.number(b'*', -1),
            Reply::Map(items) | Reply::Streams(items) if resp3 => {
                self.nest(b'%', items.len() / 2, items, protocol);
            }
            Reply::Array(items) | Reply::Map(items) => {
                self.nest(b'*', items.len(), items, protocol)
            }
            Reply::Streams(items) => {
                self.number(b'*', items.len() as i64 / 2);
                items.chunks(2).for_each(|pair| self.nest(b'*', 2, pair, protocol));
            }
            Reply::Written(protocol, reply) => self.reply(reply, *protocol),
        }
    }

    fn nest(&mut self, kind: u8, count: usize, items: &[Reply], protocol: Protocol) {
        self.number(kind, count as i64);
        items.iter().for_each(|item| self.reply(item, protocol));
    }

    fn bulk(&mut self, parts: &[&[u8]]) {
        self.number(b'$', parts.iter().map(|part| part.len() as i64).sum());
        parts.iter().for_each(|part| self.0.extend_from_slice(part));
        self.0.extend_from_slice(b"\r\n");
    }

    fn number(&mut self, kind: u8, number: i64) {
        self.line(kind, itoa::Buffer::new().format(number).as_bytes());
    }

    fn line(&mut self, kind: u8, line: &[u8]) {
        self.0.push(kind);
        self.0.extend_from_slice(line);
        self.0.extend_from_slice(b"\r\n");
    }
}
