//! What is put around a command: prompts, Markdown and MONITOR's prefix.

use super::classify::{is_command, is_stream_command};
use super::text::{at_boundary, first_word, listed, read_seconds, span, trim_start};

/// The languages of fences that hold programs or data. People label commands with all the others.
const PROGRAM_LANGUAGES: &str = "python py go golang java js javascript ts typescript jsx tsx \
    csharp cs c cpp rust ruby php kotlin scala swift elixir lua json yaml yml xml html toml ini \
    dockerfile mermaid";

/// A line without what was put around its command.
pub struct Stripped<'a> {
    pub text: &'a [u8],
    pub had_markdown: bool,
    pub prompt: Option<Prompt<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompt<'a> {
    /// `>`, which also opens a quotation in Markdown.
    Bare,
    /// Such as `redis>` or `127.0.0.1:6379[7]>`.
    Redis,
    /// Such as `$` or `[ann@web ~]#`.
    Shell,
    /// What MONITOR prints: the time in milliseconds, and the client's address.
    Monitor(u64, &'a [u8]),
}

pub fn strip(line: &[u8]) -> Stripped<'_> {
    if is_stream_command(line) {
        return Stripped { text: line, had_markdown: false, prompt: None };
    }
    let item = strip_bullet(line).map_or(line, trim_start);
    let item = strip_label(item).unwrap_or(item);
    let code = code_span(item).map_or_else(|| strip_lone_backtick(item), trim_start);
    let shell = || strip_shell_prompt(code).map(|text| (Prompt::Shell, text));
    let (prompt, text) = strip_prompt(code).or_else(shell).unzip();
    Stripped { text: text.map_or(code, trim_start), had_markdown: code.len() < line.len(), prompt }
}

pub fn strip_bullet(line: &[u8]) -> Option<&[u8]> {
    let rest = match span(line, u8::is_ascii_digit) {
        ([], [b'-' | b'*' | b'+', rest @ ..] | [0xe2, 0x80, 0xa2, rest @ ..])
        | ([_, ..], [b'.', rest @ ..]) => rest,
        _ => return None,
    };
    at_boundary(rest).then_some(rest)
}

/// The command after a word such as `Example:`.
fn strip_label(line: &[u8]) -> Option<&[u8]> {
    let (label, rest) = first_word(line);
    let is_label = label.first().is_some_and(|first| !first.is_ascii_punctuation())
        && (label.ends_with(b":") || label.ends_with("：".as_bytes()));
    (is_label && is_stream_command(rest)).then_some(rest)
}

/// The code between backticks, unless it is a single word that opens a sentence.
fn code_span(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"`")?;
    let (code, rest) = span(span(line, |byte| *byte == b'`').1, |byte| *byte != b'`');
    let after = trim_start(span(rest, |byte| *byte == b'`').1);
    (!rest.is_empty() && (after.is_empty() || code.contains(&b' '))).then_some(code)
}

/// A pair of backticks may enclose several lines.
pub fn strip_lone_backtick(line: &[u8]) -> &[u8] {
    match line {
        [b'`', rest @ ..] | [rest @ .., b'`'] if !rest.contains(&b'`') => rest,
        _ => line,
    }
}

fn strip_prompt(line: &[u8]) -> Option<(Prompt<'_>, &[u8])> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b".:-_[]()$/@".contains(byte);
    match span(line, in_name) {
        ([], [b'>', ..]) => Some((Prompt::Bare, span(line, |byte| *byte == b'>').1)),
        ([], [b'&', b'g', b't', b';', rest @ ..]) => Some((Prompt::Bare, rest)),
        ([b'-', ..], _) => None,
        (_, [b'>', rest @ ..] | [b'&', b'g', b't', b';', rest @ ..]) => {
            (at_boundary(rest) || is_command(trim_start(rest))).then_some((Prompt::Redis, rest))
        }
        (b"redis" | b"valkey" | b"not", [b' ', rest @ ..]) => {
            let (address, rest) = first_word(rest);
            address.ends_with(b">").then_some((Prompt::Redis, rest))
        }
        _ => strip_monitor(line.strip_prefix(b"+").unwrap_or(line)),
    }
}

/// `1700000000.123456 [0 127.0.0.1:51234] `
fn strip_monitor(line: &[u8]) -> Option<(Prompt<'_>, &[u8])> {
    let (time, rest) = first_word(line);
    let (address, command) = first_word(first_word(rest.strip_prefix(b"[")?).1);
    let prompt = Prompt::Monitor(read_seconds(time)?, address.strip_suffix(b"]")?);
    command.starts_with(b"\"").then_some((prompt, command))
}

fn strip_shell_prompt(line: &[u8]) -> Option<&[u8]> {
    let (mut word, mut rest) = first_word(line);
    let is_sign = |word: &[u8]| matches!(word, [.., b'$' | b'#' | b'%' | b'>']);
    if listed("$ % ❯", word) || (word.contains(&b'@') && is_sign(word)) {
        return Some(rest);
    }
    if is_comment(line) {
        return None;
    }
    // Windows puts no space after its prompt.
    let path = if word == b"PS" { rest } else { line };
    if let ([_, b':', b'\\', ..], [_, command @ ..]) = span(path, |byte| *byte != b'>') {
        return Some(command);
    }
    for _ in 0..5 {
        let (next, tail) = first_word(rest);
        if super::shell::is_launcher(next) && (is_sign(word) || line.starts_with("➜".as_bytes()))
        {
            return Some(rest);
        }
        (word, rest) = (next, tail);
    }
    None
}

pub fn is_fence(line: &[u8]) -> bool {
    match line {
        [b'`', b'`', b'`', ..] => code_span(line).is_none(),
        _ => line.starts_with(b"~~~"),
    }
}

/// The fence names a programming language.
pub fn opens_program(fence: &[u8]) -> bool {
    let info = span(fence, |byte| b"`~ {.".contains(byte)).1;
    listed(PROGRAM_LANGUAGES, &span(info, u8::is_ascii_alphanumeric).0.to_ascii_lowercase())
}

/// A site generator's tag, such as `{{% tab %}}` or `:::note`.
pub fn is_shortcode(line: &[u8]) -> bool {
    matches!(line, [b'{', b'{' | b'%', ..] | [b':', b':', b':', ..])
}

pub fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#', ..] | [b'/', b'/', ..] | [b':', b':', ..] | [b'-', b'-', b' ', ..])
}

/// The line is a command typed at a prompt.
pub fn is_prompted(line: &[u8]) -> bool {
    let Stripped { text, prompt, .. } = strip(line);
    match prompt {
        Some(Prompt::Bare) => is_command(text),
        Some(_) => !text.is_empty(),
        None => false,
    }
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
