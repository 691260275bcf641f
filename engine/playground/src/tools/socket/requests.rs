//! Splits the bytes that a client sends into requests.

use pelscope_redis::{Words, cli};

/// The most bytes in one request.
pub const REQUEST_BYTES: usize = crate::base::limits::LINE_BYTES;
/// The longest inline request, and the longest line that gives a length. Redis has the same limit.
const LINE_BYTES: usize = 64 << 10;
/// The bytes of the shortest word, `$0\r\n\r\n`.
const EMPTY_WORD_BYTES: usize = 6;

/// Why a connection's bytes cannot be read. The server then closes the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadRequest {
    /// The number after `*` is not a count of words.
    Count,
    /// The number after `$` is not a length.
    Length,
    /// A word starts with this byte, and not with `$`.
    NotAWord(u8),
    /// An inline request has a quote that does not close.
    Quoting,
    /// A line is longer than 64 KiB.
    LongLine,
    /// The request is larger than [`REQUEST_BYTES`].
    TooLarge,
    /// It is HTTP, TLS or another protocol in which a web page could hide commands.
    OtherProtocol,
}

impl BadRequest {
    /// The error to send, in Redis's words where Redis has them.
    pub fn error(self) -> Vec<u8> {
        let cause: &[u8] = match self {
            Self::Count => b"invalid multibulk length",
            Self::Length => b"invalid bulk length",
            Self::NotAWord(byte) => {
                let shown = if matches!(byte, b'\r' | b'\n') { b' ' } else { byte };
                &[b"expected '$', got '", &[shown][..], b"'"].concat()
            }
            Self::Quoting => b"unbalanced quotes in request",
            Self::LongLine => b"too big inline request",
            Self::TooLarge => b"pelscope takes at most 16 MiB in one request",
            Self::OtherProtocol => b"this port speaks the Redis protocol, and no HTTP or TLS",
        };
        [b"ERR Protocol error: ", cause].concat()
    }
}

/// The requests of one connection. How the bytes are cut into pieces makes no difference.
#[derive(Debug, Default)]
pub struct Requests {
    bytes: Vec<u8>,
    /// How many of `bytes` have been read.
    read: usize,
    /// The words so far of the request that is being read.
    words: Words,
    words_left: usize,
    /// The bytes so far of that request.
    size: usize,
}

impl Requests {
    /// Adds bytes that have arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        // Moving the rest costs no more than reading what it replaces did.
        if self.read >= self.unread() {
            self.bytes.drain(..std::mem::take(&mut self.read));
            self.bytes.shrink_to((2 * self.bytes.len()).max(2 * LINE_BYTES));
        }
        self.bytes.extend_from_slice(bytes);
    }

    /// How many bytes wait to be read.
    pub fn unread(&self) -> usize {
        self.bytes.len() - self.read
    }

    /// Puts the next request in `request`, and says whether a whole one has arrived.
    pub fn next_into(&mut self, request: &mut Words) -> Result<bool, BadRequest> {
        while self.words_left > 0 || self.words.is_empty() {
            let rest = &self.bytes[self.read..];
            let Some(line) = first_line(rest)? else { return Ok(false) };
            if self.words_left > 0 {
                let length = word_length(line)?;
                let whole = line.len() + length + b"\r\n".len();
                if self.size + whole > REQUEST_BYTES {
                    return Err(BadRequest::TooLarge);
                }
                let Some(word) = rest.get(line.len()..whole) else { return Ok(false) };
                self.words.push(&word[..length]);
                self.words_left -= 1;
                self.size += whole;
                self.read += whole;
                continue;
            }
            match line {
                [b'*', count @ ..] => self.words_left = word_count(count)?,
                _ => self.words = inline(line)?,
            }
            self.size = line.len();
            self.read += line.len();
        }
        std::mem::swap(request, &mut self.words);
        if self.words.packed().len() > LINE_BYTES {
            self.words = Words::default();
        }
        self.words.clear();
        Ok(true)
    }
}

/// The first line with its ending, if it has arrived.
fn first_line(bytes: &[u8]) -> Result<Option<&[u8]>, BadRequest> {
    const TLS_HANDSHAKE: u8 = 0x16;
    if bytes.first() == Some(&TLS_HANDSHAKE) {
        return Err(BadRequest::OtherProtocol);
    }
    match memchr::memchr(b'\n', &bytes[..bytes.len().min(LINE_BYTES)]) {
        Some(end) => Ok(Some(&bytes[..=end])),
        None if bytes.len() >= LINE_BYTES => Err(BadRequest::LongLine),
        None => Ok(None),
    }
}

/// A number and then CRLF. Redis takes no `+` and no zero in front.
fn number(line: &[u8]) -> Option<i64> {
    match line.strip_suffix(b"\r\n")? {
        [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..] => None,
        digits => std::str::from_utf8(digits).ok()?.parse().ok(),
    }
}

/// Redis passes over a request whose count is zero or less.
fn word_count(line: &[u8]) -> Result<usize, BadRequest> {
    let count = number(line).filter(|count| *count <= i32::MAX.into()).ok_or(BadRequest::Count)?;
    let count = count.max(0) as usize;
    if count > REQUEST_BYTES / EMPTY_WORD_BYTES { Err(BadRequest::TooLarge) } else { Ok(count) }
}

fn word_length(line: &[u8]) -> Result<usize, BadRequest> {
    const REDIS_LONGEST: i64 = 512 << 20;
    let [b'$', digits @ ..] = line else { return Err(BadRequest::NotAWord(line[0])) };
    let length = number(digits).filter(|length| (0..=REDIS_LONGEST).contains(length));
    Ok(length.ok_or(BadRequest::Length)? as usize)
}

/// A command as someone types it into telnet.
fn inline(line: &[u8]) -> Result<Words, BadRequest> {
    // All that a browser can send starts with a binary header, or with `METHOD path HTTP/1.1`.
    let is_binary = line.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let last_word = line.trim_ascii_end().rsplit(|byte| *byte == b' ').next().unwrap_or_default();
    if is_binary || last_word.starts_with(b"HTTP/") {
        return Err(BadRequest::OtherProtocol);
    }
    cli::split(line).map_err(|_| BadRequest::Quoting)
}
