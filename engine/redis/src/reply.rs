//! Replies, and their bytes on the wire.

use crate::cli::Printer;
use crate::{Bytes, Fields, Id};

/// The version of the Redis protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    /// What a new connection speaks.
    #[default]
    Resp2 = 2,
    /// What `HELLO 3` switches to. It has maps, and one kind of nil.
    Resp3 = 3,
}

/// A reply. It shares its data with the server, and is written out only when someone asks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A simple string, such as `OK`.
    Status(&'static str),
    /// An error's line, with its code in front.
    Error(Vec<u8>),
    /// An integer.
    Integer(i64),
    /// A bulk string.
    Bulk(Bytes),
    /// A bulk string that is fixed text.
    Text(&'static str),
    /// A bulk string that is an ID.
    Id(Id),
    /// Text that redis-cli prints as it is: a bulk string in RESP2, and a verbatim one in RESP3.
    Verbatim(String),
    /// An entry's fields, as an array of bulk strings.
    Fields(Fields),
    /// An array of the ID and the fields, which are nil for a dangling entry.
    Entry(Id, Option<Fields>),
    /// A nil bulk string.
    Nil,
    /// A nil array.
    NilArray,
    /// An array.
    Array(Vec<Reply>),
    /// Names with their values: a flat array in RESP2.
    Map(Vec<(Reply, Reply)>),
    /// Keys with their entries: an array of pairs in RESP2, and a map in RESP3.
    Streams(Vec<(Reply, Reply)>),
    /// Part of a transaction's reply that was written before HELLO changed the protocol.
    Written(Protocol, Box<Reply>),
}

/// A piece of a reply as a client receives it. An array or a map is followed by its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A simple string.
    Status(&'a [u8]),
    /// An error.
    Error(&'a [u8]),
    /// An integer.
    Integer(i64),
    /// A bulk string.
    Bulk(&'a [u8]),
    /// Text to show as it is.
    Verbatim(&'a [u8]),
    /// Nil, which RESP2 writes in two ways.
    Nil {
        /// It stands for an array.
        is_array: bool,
    },
    /// An array of this many items.
    Array(usize),
    /// A map of this many pairs.
    Map(usize),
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

    /// A map with fixed names.
    pub(crate) fn record(fields: impl Into<Vec<(&'static str, Self)>>) -> Self {
        Self::Map(
            fields.into().into_iter().map(|(name, value)| (Self::Text(name), value)).collect(),
        )
    }

    /// Whether it is an error. An EXEC in which a command failed is not.
    pub fn is_error(&self) -> bool {
        matches!(self, Self::Error(_))
    }

    /// Roughly its bytes on the wire.
    pub(crate) fn size(&self) -> u64 {
        const ITEM: u64 = 8;
        const ID: u64 = 16;
        ITEM + match self {
            Self::Array(items) => items.iter().map(Self::size).sum(),
            Self::Map(pairs) | Self::Streams(pairs) => {
                pairs.iter().map(|(name, value)| name.size() + value.size()).sum()
            }
            Self::Written(_, reply) => reply.size(),
            Self::Error(line) => line.len() as u64,
            Self::Bulk(bytes) => bytes.len() as u64,
            Self::Fields(fields) => fields.iter().map(|word| ITEM + word.len() as u64).sum(),
            Self::Entry(_, None) | Self::Id(_) => ID,
            Self::Entry(_, Some(fields)) => ID - ITEM + Self::Fields(fields.clone()).size(),
            _ => 0,
        }
    }

    /// Gives `take` the reply's tokens in order, until it returns `None`.
    pub fn walk(
        &self,
        protocol: Protocol,
        take: &mut dyn FnMut(Token<'_>) -> Option<()>,
    ) -> Option<()> {
        match self {
            Self::Status(line) => take(Token::Status(line.as_bytes())),
            Self::Error(line) => take(Token::Error(line)),
            Self::Integer(number) => take(Token::Integer(*number)),
            Self::Bulk(bytes) => take(Token::Bulk(bytes)),
            Self::Text(text) => take(Token::Bulk(text.as_bytes())),
            Self::Id(id) => take(Token::Bulk(id.print(&mut [0; Id::LONGEST]))),
            Self::Verbatim(text) => take(Token::Verbatim(text.as_bytes())),
            Self::Nil => take(Token::Nil { is_array: false }),
            Self::NilArray => take(Token::Nil { is_array: true }),
            Self::Fields(fields) => {
                take(Token::Array(fields.iter().count()))?;
                fields.iter().try_for_each(|word| take(Token::Bulk(word)))
            }
            Self::Entry(id, fields) => {
                take(Token::Array(2))?;
                Self::Id(*id).walk(protocol, take)?;
                fields.clone().map_or(Self::NilArray, Self::Fields).walk(protocol, take)
            }
            Self::Array(items) => {
                take(Token::Array(items.len()))?;
                items.iter().try_for_each(|item| item.walk(protocol, take))
            }
            Self::Map(pairs) | Self::Streams(pairs) => {
                let (is_resp2, is_streams) =
                    (protocol == Protocol::Resp2, matches!(self, Self::Streams(_)));
                take(match (is_resp2, is_streams) {
                    (false, _) => Token::Map(pairs.len()),
                    (true, true) => Token::Array(pairs.len()),
                    (true, false) => Token::Array(2 * pairs.len()),
                })?;
                pairs.iter().try_for_each(|(name, value)| {
                    if is_resp2 && is_streams {
                        take(Token::Array(2))?;
                    }
                    name.walk(protocol, take)?;
                    value.walk(protocol, take)
                })
            }
            Self::Written(protocol, reply) => reply.walk(*protocol, take),
        }
    }

    /// Builds a tree from the leaves up. `make` gets each token, with the items of an array or a map.
    pub fn fold<T>(&self, protocol: Protocol, make: &dyn Fn(Token<'_>, Vec<T>) -> T) -> T {
        let mut open: Vec<(Token<'static>, usize, Vec<T>)> = Vec::new();
        let mut whole = None;
        self.walk(protocol, &mut |token| {
            let mut item = match token {
                Token::Array(count @ 1..) => {
                    open.push((Token::Array(count), count, Vec::new()));
                    return Some(());
                }
                Token::Map(count @ 1..) => {
                    open.push((Token::Map(count), 2 * count, Vec::new()));
                    return Some(());
                }
                leaf => make(leaf, Vec::new()),
            };
            while let Some((token, count, mut items)) = open.pop() {
                items.push(item);
                if items.len() < count {
                    open.push((token, count, items));
                    return Some(());
                }
                item = make(token, items);
            }
            whole = Some(item);
            None
        });
        whole.expect("a reply has a last token")
    }

    /// What `redis-cli --no-raw` prints, without the last newline.
    pub fn text(&self, protocol: Protocol) -> String {
        let mut printer = Printer::default();
        self.walk(protocol, &mut |token| {
            printer.print(token);
            Some(())
        });
        printer.finish()
    }

    /// Its bytes on the wire.
    pub fn encode(&self, protocol: Protocol) -> Vec<u8> {
        let mut wire = Vec::with_capacity(96);
        self.encode_into(protocol, &mut wire);
        wire
    }

    /// Appends its bytes on the wire.
    pub fn encode_into(&self, protocol: Protocol, wire: &mut Vec<u8>) {
        match self {
            Self::Written(protocol, reply) => reply.encode_into(*protocol, wire),
            // An item of EXEC's reply may have a protocol of its own.
            Self::Array(items) => {
                Token::Array(items.len()).encode(protocol, wire);
                items.iter().for_each(|item| item.encode_into(protocol, wire));
            }
            _ => {
                self.walk(protocol, &mut |token| {
                    token.encode(protocol, wire);
                    Some(())
                });
            }
        }
    }
}

impl Token<'_> {
    fn encode(self, protocol: Protocol, wire: &mut Vec<u8>) {
        let is_resp3 = protocol == Protocol::Resp3;
        match self {
            Self::Status(line) => write_line(wire, b"+", line),
            Self::Error(line) => write_line(wire, b"-", line),
            Self::Integer(number) => write_number(wire, b":", number),
            Self::Verbatim(text) if is_resp3 => {
                write_number(wire, b"=", (b"txt:".len() + text.len()) as i64);
                write_line(wire, b"txt:", text);
            }
            Self::Bulk(bytes) | Self::Verbatim(bytes) => {
                write_number(wire, b"$", bytes.len() as i64);
                write_line(wire, b"", bytes);
            }
            Self::Nil { .. } if is_resp3 => write_line(wire, b"_", b""),
            Self::Nil { is_array } => write_number(wire, if is_array { b"*" } else { b"$" }, -1),
            Self::Array(count) => write_number(wire, b"*", count as i64),
            Self::Map(count) => write_number(wire, b"%", count as i64),
        }
    }
}

fn write_number(wire: &mut Vec<u8>, kind: &[u8], number: i64) {
    write_line(wire, kind, itoa::Buffer::new().format(number).as_bytes());
}

fn write_line(wire: &mut Vec<u8>, kind: &[u8], line: &[u8]) {
    wire.extend_from_slice(kind);
    wire.extend_from_slice(line);
    wire.extend_from_slice(b"\r\n");
}
