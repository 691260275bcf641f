//! What a line looks like: its prompt, its Markdown, and whether it is a command at all.

use pelscope_redis::commands;

use super::text::{Lines, at_boundary, before, first_word, listed, span, trim_start, unquoted};

/// A line without what was put around its command.
pub struct Undressed<'a> {
    pub text: &'a [u8],
    pub markdown: bool,
    pub prompt: Option<Prompt>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    /// `>`, which also opens a quotation in Markdown.
    Bare,
    /// Such as `redis>` or `127.0.0.1:6379[7]>`, or the time and address that MONITOR prints.
    Named,
}

pub fn undress(line: &[u8]) -> Undressed<'_> {
    // Nothing that is put around a command starts with a word in capitals.
    if let ([_, ..], [b' ', ..]) = span(line, u8::is_ascii_uppercase) {
        return Undressed { text: line, markdown: false, prompt: None };
    }
    let item = strip_bullet(line).map_or(line, trim_start);
    let code = code_span(item).map_or(item, trim_start);
    let markdown = code.len() < line.len();
    match strip_prompt(code) {
        Some((prompt, text)) => {
            Undressed { text: trim_start(text), markdown, prompt: Some(prompt) }
        }
        None => Undressed { text: code, markdown, prompt: None },
    }
}

fn strip_bullet(line: &[u8]) -> Option<&[u8]> {
    let rest = match span(line, u8::is_ascii_digit) {
        ([], [b'-' | b'*' | b'+', rest @ ..] | [0xe2, 0x80, 0xa2, rest @ ..])
        | ([_, ..], [b'.', rest @ ..]) => rest,
        _ => return None,
    };
    at_boundary(rest).then_some(rest)
}

/// The code between backticks, unless it is a single word that opens a sentence.
fn code_span(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"`")?;
    let (code, rest) = span(span(line, |byte| *byte == b'`').1, |byte| *byte != b'`');
    let after = trim_start(span(rest, |byte| *byte == b'`').1);
    (!rest.is_empty() && (after.is_empty() || code.contains(&b' '))).then_some(code)
}

fn strip_prompt(line: &[u8]) -> Option<(Prompt, &[u8])> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b".:-_[]()$/@".contains(byte);
    match span(line, in_name) {
        ([], [b'>', ..]) => Some((Prompt::Bare, span(line, |byte| *byte == b'>').1)),
        ([], [b'&', b'g', b't', b';', rest @ ..]) => Some((Prompt::Bare, rest)),
        ([b'-', ..], _) => None,
        (_, [b'>', rest @ ..] | [b'&', b'g', b't', b';', rest @ ..]) => {
            (at_boundary(rest) || is_command(trim_start(rest))).then_some((Prompt::Named, rest))
        }
        (b"redis" | b"valkey" | b"not", [b' ', rest @ ..]) => {
            let (address, rest) = first_word(rest);
            address.ends_with(b">").then_some((Prompt::Named, rest))
        }
        ([b'0'..=b'9', ..], [b' ', b'[', ..]) | ([], [b'+', b'0'..=b'9', ..]) => {
            let (prefix, rest) = span(line, |byte| *byte != b'"');
            (prefix.ends_with(b"] ") && !rest.is_empty()).then_some((Prompt::Named, rest))
        }
        _ => None,
    }
}

pub fn is_fence(line: &[u8]) -> bool {
    match line {
        [b'`', b'`', b'`', ..] => code_span(line).is_none(),
        _ => line.starts_with(b"~~~"),
    }
}

/// The line is a command typed at a prompt, so the lines around it are not.
pub fn is_prompted(line: &[u8]) -> bool {
    let Undressed { text, prompt, .. } = undress(line);
    match prompt {
        Some(Prompt::Bare) => is_command(text),
        Some(Prompt::Named) => !text.is_empty(),
        None => false,
    }
}

/// How the lines up to the next code fence are to be read.
pub struct Block {
    pub has_prompts: bool,
    pub ends_in_fence: bool,
}

impl Block {
    pub fn survey(lines: Lines<'_>) -> Self {
        let mut block = Self { has_prompts: false, ends_in_fence: false };
        for line in lines.map(trim_start) {
            if is_fence(line) {
                block.ends_in_fence = true;
                break;
            }
            block.has_prompts = block.has_prompts || is_prompted(line);
        }
        block
    }
}

/// `text` starts with a command that the engine knows.
pub fn is_command(text: &[u8]) -> bool {
    commands::find(unquoted(first_word(text).0)).is_some()
}

/// No field name or English word is mistaken for one of these, as `type` or `time` could be.
pub fn is_stream_command(text: &[u8]) -> bool {
    matches!(text, [b'x' | b'X', ..] | [b'"', b'x' | b'X', ..]) && is_command(text)
}

/// The line is no part of the command before it, whatever that left open.
pub fn starts_anew(line: &[u8]) -> bool {
    let line = trim_start(line);
    let is_json = line.starts_with(b"\"");
    is_fence(line)
        || is_prompted(line)
        || super::shell::is_cli(first_word(line).0)
        || (!is_json && is_stream_command(line))
}

pub fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#', ..] | [b'/', b'/', ..] | [b':', b':', ..] | [b'-', b'-', b' ', ..])
}

pub fn is_reply(line: &[u8]) -> bool {
    let (word, rest) = first_word(line);
    match word {
        [b'(', ..] => true,
        [b'0'..=b'9', .., b')' | b'#'] => true,
        [b'0'..=b'9' | b'"', ..] => rest.is_empty() || is_comment(rest) || rest.starts_with(b"<"),
        _ => listed("OK QUEUED PONG ERR NOGROUP BUSYGROUP WRONGTYPE", word),
    }
}

pub fn ends_as_sentence(line: &[u8]) -> bool {
    match line.trim_ascii_end() {
        [.., b'.', b'.'] => false,
        [.., b'.' | b':' | b',' | b'?' | b'!'] => true,
        line => line.ends_with("。".as_bytes()) || line.ends_with("：".as_bytes()),
    }
}

/// It has more words than any command that lacks an ID or a number, and ends as a sentence.
pub fn is_sentence(line: &[u8]) -> bool {
    let mut words = line.split(|byte| *byte == b' ');
    ends_as_sentence(line)
        && words.clone().nth(5).is_some()
        && words.all(|word| word.first().is_some_and(u8::is_ascii_alphabetic))
}

/// `Set` or `Then`: how a sentence starts, and a command hardly ever does.
pub fn is_capitalised(word: &[u8]) -> bool {
    matches!(word, [b'A'..=b'W' | b'Y' | b'Z'] | [b'A'..=b'W' | b'Y' | b'Z', b'a'..=b'z', ..])
}

/// The line reads as a command, though perhaps a mistyped one or one of another data type.
pub fn could_be_command(line: &[u8]) -> bool {
    let name = unquoted(first_word(line).0);
    let (letters, rest) = span(name, u8::is_ascii_alphabetic);
    !letters.is_empty()
        && span(rest, |byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte)).1.is_empty()
        && !is_capitalised(name)
        && !is_reply(line)
        && !ends_as_sentence(line)
}

/// The line after `command` carries on with it, though no backslash says so. `indent` is that of
/// the command's own line, and `lacks_fields` means that it ends in `*` so far.
pub fn wraps(command: &[u8], indent: usize, lacks_fields: bool, lines: &Lines<'_>) -> bool {
    if matches!(lines.upcoming(), [] | [b'X', ..]) || !is_stream_command(command) {
        return false;
    }
    let line = lines.peek();
    let text = trim_start(line);
    let word = first_word(text).0;
    if listed("GROUP COUNT BLOCK NOACK CLAIM STREAMS IDS MKSTREAM JUSTID RETRYCOUNT", word) {
        return true;
    }
    // `type` and `time` are likelier to be fields than commands, under a command in capitals.
    let is_field = command.starts_with(b"XADD") && word.iter().all(u8::is_ascii_lowercase);
    (before(line, text).len() > indent || lacks_fields)
        && !matches!(text, [] | [b':' | b'.' | b'`', ..])
        && !is_comment(text)
        && !is_reply(text)
        && !starts_anew(text)
        && !(is_capitalised(word) && ends_as_sentence(text))
        && (is_field || !is_command(undress(text).text))
}
