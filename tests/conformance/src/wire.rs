//! RESP as it is on the wire. It shares no code with the engine, whose bytes it judges.

use std::fmt::{self, Display, Formatter};

/// One reply, with nothing lost: equal trees mean equal bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wire {
    /// A whole line with its type byte: a status, an error, an integer or any kind of null.
    Line(Vec<u8>),
    /// A string and its type byte, `$` or `=`.
    Blob(u8, Vec<u8>),
    /// An aggregate and its type byte. A map's keys and values alternate.
    Nest(u8, Vec<Wire>),
}

/// The first line of `bytes`, the length or count that it declares, and what follows it.
fn header(bytes: &[u8]) -> Option<(&[u8], Option<usize>, &[u8])> {
    let end = bytes.windows(2).position(|pair| pair == b"\r\n")?;
    let (line, rest) = (&bytes[..end], &bytes[end + 2..]);
    let (kind, digits) = line.split_first()?;
    let size = || str::from_utf8(digits).ok()?.parse::<usize>().ok();
    let size = match kind {
        b'$' | b'=' | b'*' | b'~' => size(),
        b'%' => size().map(|pairs| pairs * 2),
        _ => None,
    };
    Some((line, size, rest))
}

/// The length of the first reply in `bytes`, once all of it is there.
pub fn reply_length(bytes: &[u8]) -> Option<usize> {
    let (mut rest, mut missing) = (bytes, 1);
    while missing > 0 {
        let (line, size, after) = header(rest)?;
        (rest, missing) = match (line[0], size) {
            (b'$' | b'=', Some(length)) => (after.get(length + 2..)?, missing - 1),
            (_, count) => (after, missing - 1 + count.unwrap_or(0)),
        };
    }
    Some(bytes.len() - rest.len())
}

impl Wire {
    /// Panics unless `bytes` is exactly one reply.
    pub fn parse(bytes: &[u8]) -> Self {
        match Self::read(bytes) {
            Some((wire, [])) => wire,
            _ => panic!("not one RESP reply: {}", bytes.escape_ascii()),
        }
    }

    fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (line, size, mut rest) = header(bytes)?;
        let wire = match (line[0], size) {
            (_, None) => Self::Line(line.to_vec()),
            (kind @ (b'$' | b'='), Some(length)) => {
                let (text, after) = rest.split_at_checked(length)?;
                rest = after.strip_prefix(b"\r\n")?;
                Self::Blob(kind, text.to_vec())
            }
            (kind, Some(count)) => {
                let mut items = Vec::new();
                for _ in 0..count {
                    let (item, after) = Self::read(rest)?;
                    items.push(item);
                    rest = after;
                }
                Self::Nest(kind, items)
            }
        };
        Some((wire, rest))
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Line(line) => out.extend([line, &b"\r\n"[..]].concat()),
            Self::Blob(kind, text) => put_blob(*kind, text, out),
            Self::Nest(kind, items) => {
                put_header(*kind, items.len() / if *kind == b'%' { 2 } else { 1 }, out);
                items.iter().for_each(|item| item.encode(out));
            }
        }
    }

    /// An aggregate's items; nothing for any other reply.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Nest(_, items) => items,
            _ => &[],
        }
    }

    /// A string's bytes, or a line's without its type byte.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Line(line) => &line[1..],
            Self::Blob(_, text) => text,
            Self::Nest(..) => &[],
        }
    }

    /// The value after `name` in a map or a flat record.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let mut pairs = self.items().chunks_exact(2);
        pairs.find_map(|pair| (pair[0].bytes() == name.as_bytes()).then_some(&pair[1]))
    }

    pub fn is_error(&self) -> bool {
        matches!(self, Self::Line(line) if line[0] == b'-')
    }
}

fn put_header(kind: u8, size: usize, out: &mut Vec<u8>) {
    use std::io::Write;
    write!(out, "{}{size}\r\n", kind as char).expect("a Vec takes any write");
}

fn put_blob(kind: u8, text: &[u8], out: &mut Vec<u8>) {
    put_header(kind, text.len(), out);
    out.extend_from_slice(text);
    out.extend_from_slice(b"\r\n");
}

/// Appends a command as a client sends it.
pub fn put_command(words: &[impl AsRef<[u8]>], out: &mut Vec<u8>) {
    put_header(b'*', words.len(), out);
    for word in words {
        put_blob(b'$', word.as_ref(), out);
    }
}

/// One line: `"string"`, `[array]`, `{map}`, and lines as they are (`+OK`, `:1`, `$-1`, `_`).
impl Display for Wire {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let escaped = |text: &[u8]| text.escape_ascii().to_string().replace("\\'", "'");
        match self {
            Self::Line(line) => out.write_str(&escaped(line)),
            Self::Blob(b'$', text) => write!(out, "\"{}\"", escaped(text)),
            Self::Blob(kind, text) => write!(out, "{}\"{}\"", *kind as char, escaped(text)),
            Self::Nest(kind, items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                match kind {
                    b'*' => write!(out, "[{}]", items.join(", ")),
                    b'%' => write!(out, "{{{}}}", items.join(", ")),
                    _ => write!(out, "{}[{}]", *kind as char, items.join(", ")),
                }
            }
        }
    }
}
