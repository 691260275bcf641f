//! Says what kind of line a line is, from that line alone.
//!
//! A line that starts with a command's name is held against the command's specification. An ID in
//! the right place shows a command, and words such as "the" in other places show a sentence.

use pelscope_redis::commands::{self, Meaning, Reading, Role};
use pelscope_redis::{Release, Words};

use super::text::{before, contains, first_word, listed, span, trim_start, unquoted};
use crate::base::spelling::nearest_command;

/// No more of a line's words than this are looked at.
const MOST_WORDS: usize = 64;
/// Chinese has no spaces, so these are looked for inside words.
const CHINESE_PROSE: &str = "， 。 ： ； 、 ？ ！ 的 是 命令 用于 用来 可以 返回 表示 获取 将 会把";
const PROGRAM_KEYWORDS: &str = "import from package using const let var def func fn class public \
    private async await return try catch except elif require print";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A command, though perhaps a mistaken one.
    Command,
    /// A mistake if it stands among commands, and a heading or a remark if among prose.
    Doubtful,
    Reply,
    Prose,
    /// A line of a program.
    Code,
    /// A command's general form, such as `XDEL key id [id ...]`.
    Synopsis,
}

pub fn kind(line: &[u8]) -> Kind {
    if is_reply(line) {
        return Kind::Reply;
    }
    let words = rough_words(line);
    let Some(&name) = words.first() else { return Kind::Prose };
    if name.starts_with(b"\"") {
        let is_name = unquoted(name).iter().all(u8::is_ascii_alphabetic) && words.len() > 1;
        return if is_name { Kind::Command } else { Kind::Prose };
    }
    let is_emphatic = is_upper_case(name) || is_stream_command(line);
    match Reading::of(&words) {
        Some(reading) if is_emphatic || !is_code(line) => kind_of_known(&reading, is_emphatic),
        _ if is_code(line) => Kind::Code,
        _ => kind_of_unknown(&words),
    }
}

/// `is_emphatic`: the name is no ordinary word, as `set` or `Type` could be.
fn kind_of_known(reading: &Reading<'_>, is_emphatic: bool) -> Kind {
    let words = reading.words;
    let is_well_formed = is_well_formed(reading);
    let first_is_prose =
        words.get(reading.command.name_words()).is_some_and(|it| is_prose_word(it));
    let has_id = !first_is_prose
        && (0..words.len()).any(|at| reading.role(at).is_some_and(is_id) && is_valid(reading, at));
    if is_synopsis(reading, is_well_formed) {
        return Kind::Synopsis;
    }
    let holds_data = has_id || (is_well_formed && is_emphatic && !first_is_prose);
    let is_free = |at: &usize| match reading.meanings.get(*at) {
        Some(Meaning::Value(value)) => !(holds_data && value.role == Role::Text),
        Some(_) => false,
        None => true,
    };
    let prose: usize = (0..words.len()).filter(is_free).map(|at| prose_weight(words[at])).sum();
    let is_sentence = ends_as_sentence(words[words.len() - 1]);
    let has_enough = words.len() >= usize::from(reading.command.arity.unsigned_abs());
    match (has_id, is_well_formed) {
        (true, true) => Kind::Command,
        _ if prose > 1 => Kind::Prose,
        (true, false) => Kind::Command,
        (_, true) if is_emphatic => Kind::Command,
        _ if is_sentence || (prose > 0 && (first_is_prose || !is_emphatic)) => Kind::Prose,
        // A word such as `time` could as well be a field in a raw reply.
        _ if words.len() == 1 && !listed("multi exec", words[0]) => Kind::Doubtful,
        (_, true) if !words[0][0].is_ascii_uppercase() => Kind::Command,
        _ if is_emphatic && has_enough && prose == 0 && has_more_than_words(reading) => {
            Kind::Command
        }
        _ => Kind::Doubtful,
    }
}

/// It has a keyword, a number, a symbol or a placeholder, which a sentence in any language lacks.
fn has_more_than_words(reading: &Reading<'_>) -> bool {
    let is_mark = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic() && *byte != b',';
    reading.keywords().next().is_some()
        || super::ids::placeholder(reading).is_some()
        || reading.words[2.min(reading.words.len())..].iter().any(|word| word.iter().any(is_mark))
}

fn kind_of_unknown(words: &[&[u8]]) -> Kind {
    let name = words[0];
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    if !name[0].is_ascii_alphabetic() || !name.iter().all(in_name) {
        return Kind::Prose;
    }
    let meant = nearest_command(name, Release::default());
    if let Some(command) = meant.filter(|command| command.name.starts_with('X')) {
        let mut mended = words.to_vec();
        mended[0] = command.name.as_bytes();
        return Reading::of(&mended).map_or(Kind::Doubtful, |it| kind_of_known(&it, true));
    }
    let prose: usize = words.iter().map(|word| prose_weight(word)).sum();
    let is_heading =
        matches!(name[0], b'A'..=b'W' | b'Y' | b'Z') && !is_upper_case(name) && meant.is_none();
    let most_prose = usize::from(is_upper_case(name) && words.len() > 3);
    if prose > most_prose || is_heading || ends_as_sentence(words[words.len() - 1]) {
        Kind::Prose
    } else if is_upper_case(name) && name.len() > 3 && words.len() > 2 {
        Kind::Command
    } else {
        Kind::Doubtful
    }
}

/// Splits a line that is plainly a command into `words`, and says whether it is one: it has an ID
/// or a symbol, and no word that could be prose, notation, a comment, a variable or a quotation.
pub fn split_plain(line: &[u8], words: &mut Words) -> bool {
    let (mut start, mut has_id) = (0, false);
    for end in 0..=line.len() {
        match line.get(end) {
            Some(
                b'0'..=b':' | b'A'..=b'Z' | b'a'..=b'z' | b'*' | b'+' | b'-' | b'.' | b'_' | b'>',
            ) => {}
            None | Some(b' ') => {
                let word = &line[start..end];
                match word {
                    [] | [b'-', b'-' | b'>', ..] | b"key" => return false,
                    [b'a'..=b'z', ..] if is_prose_word(word) => return false,
                    [first, ..] => has_id |= *first <= b'>',
                }
                words.push(word);
                start = end + 1;
            }
            _ => return false,
        }
    }
    has_id
}

/// The words before any comment, with their quotes.
pub fn rough_words(mut line: &[u8]) -> Vec<&[u8]> {
    let mut words = Vec::new();
    while !line.is_empty() && words.len() < MOST_WORDS {
        let closing = match line {
            [quote @ (b'"' | b'\''), rest @ ..] => rest.iter().position(|byte| byte == quote),
            _ => None,
        };
        let (inside, outside) = line.split_at(closing.map_or(0, |at| at + 1));
        let (end, rest) = first_word(outside);
        let word = &line[..inside.len() + end.len()];
        if matches!(word, b"" | b"#" | b"//") {
            break;
        }
        words.push(word);
        line = rest;
    }
    words
}

/// The words are a whole command, with IDs and numbers where it takes them.
pub fn is_well_formed(reading: &Reading<'_>) -> bool {
    reading.fits() && (0..reading.words.len()).all(|index| is_valid(reading, index))
}

/// Like [`is_well_formed`], for words that may name no command.
pub fn is_complete(words: &[&[u8]]) -> bool {
    Reading::of(words).is_some_and(|reading| is_well_formed(&reading))
}

fn is_id(role: Role) -> bool {
    role.is_id() || role == Role::NewId
}

fn is_valid(reading: &Reading<'_>, index: usize) -> bool {
    let word = unquoted(reading.words[index]);
    let is_number = matches!(word, [b'0'..=b'9', ..] | [b'(' | b'-', b'0'..=b'9', ..]);
    match reading.role(index) {
        Some(Role::Number | Role::MinIdle) => is_number,
        Some(role) if is_id(role) => is_number || listed(r"* > $ - + \* \> \$ &gt;", word),
        _ => true,
    }
}

fn is_synopsis(reading: &Reading<'_>, is_well_formed: bool) -> bool {
    let is_notation = |at: usize| match reading.words[at] {
        [.., b'.', b'.', b'.', b']'] => true,
        // A value may be a JSON array, or a tag such as `[error]`.
        _ if is_well_formed && reading.role(at) == Some(Role::Text) => false,
        word => matches!(word, [b'[', b'A'..=b'Z' | b'a'..=b'z' | b'<' | b'=' | b'[', ..]),
    };
    let key = reading.value(Role::Key).unwrap_or_default();
    let names_its_values = |at: usize| match reading.meanings.get(at) {
        Some(Meaning::Value(value)) if !is_valid(reading, at) => {
            value.name.as_bytes().ends_with(&reading.words[at].to_ascii_lowercase())
        }
        _ => false,
    };
    let indexes = || 0..reading.words.len();
    let in_placeholder = |byte: &u8| !byte.is_ascii_punctuation() || b"-_:".contains(byte);
    indexes().any(is_notation)
        || matches!(key, [b'<', name @ .., b'>'] if name.iter().all(in_placeholder))
        || (key == b"key" && indexes().any(names_its_values))
}

/// How much a word suggests a sentence.
fn prose_weight(word: &[u8]) -> usize {
    let has_mark = |mark: &str| contains(word, mark.as_bytes());
    if word.is_ascii() || matches!(word, [b'"' | b'\'', ..]) {
        usize::from(is_prose_word(word))
    } else {
        2 * usize::from(CHINESE_PROSE.split(' ').any(has_mark))
    }
}

/// English words that sentences need, and that are seldom names.
const PROSE_WORDS: &str = "an as at be by do if in is it of on or so to up us we and are but can \
    for has how its not now our the was why you adds also does each from have here into lets like \
    only that them then they this uses what when will with your after again gives reads shows takes \
    tells their there these until using which would allows before blocks should appends because \
    creates deletes removes returns without provides ";

/// One bit for each of the [`PROSE_WORDS`], so that most other words need no search.
const PROSE_FILTER: [u64; 64] = {
    let (mut filter, text) = ([0; 64], PROSE_WORDS.as_bytes());
    let (mut start, mut end) = (0, 0);
    while end < text.len() {
        if text[end] == b' ' {
            let (row, bit) =
                filter_place([text[start], text[start + 1], text[end - 1], (end - start) as u8]);
            filter[row] |= bit;
            start = end + 1;
        }
        end += 1;
    }
    filter
};

/// `marks` are a word's first, second and last letters, and its length.
const fn filter_place(marks: [u8; 4]) -> (usize, u64) {
    let hash = u32::from_le_bytes(marks).wrapping_mul(0x9e37_79b1) >> 20;
    (hash as usize / 64, 1 << (hash % 64))
}

pub fn is_prose_word(word: &[u8]) -> bool {
    let [first, second, ..] = *word else { return false };
    let (row, bit) = filter_place([first, second, word[word.len() - 1], word.len() as u8]);
    PROSE_FILTER[row] & bit != 0 && listed(PROSE_WORDS, word)
}

pub fn ends_as_sentence(text: &[u8]) -> bool {
    match text {
        [.., b'.', b'.'] => false,
        [.., b'.' | b':' | b',' | b'?' | b'!'] => true,
        _ => text.ends_with("。".as_bytes()) || text.ends_with("：".as_bytes()),
    }
}

fn is_upper_case(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_uppercase) && !word.iter().any(u8::is_ascii_lowercase)
}

/// A call, an assignment, a brace or a keyword of a programming language.
fn is_code(line: &[u8]) -> bool {
    let in_path = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.:$->".contains(byte);
    let (word, rest) = first_word(line);
    let words = rough_words(line);
    let is_loop = word == b"for" && line.ends_with(b":") && line.contains(&b'(');
    let is_keyword = listed(PROGRAM_KEYWORDS, word)
        && !rest.is_empty()
        && words[1..].iter().filter(|word| is_prose_word(word)).count()
            <= usize::from(word == b"import");
    matches!(span(line, in_path), ([_, ..], [b'(', ..]))
        || matches!(line, [.., b'{' | b'('] | [b'}' | b')', ..] | [.., b')', b';' | b':'])
        || words.iter().take(4).any(|word| listed("= := +=", word))
        || is_loop
        || is_keyword
}

/// `text` starts with a command that the engine knows.
pub fn is_command(text: &[u8]) -> bool {
    commands::find(unquoted(first_word(text).0)).is_some()
}

/// No field name or English word is mistaken for one of these, as `type` or `time` could be.
pub fn is_stream_command(text: &[u8]) -> bool {
    matches!(text, [b'x' | b'X', ..] | [b'"', b'x' | b'X', ..]) && is_command(text)
}

/// The line looks like what redis-cli prints on a terminal.
pub fn is_reply(line: &[u8]) -> bool {
    let (word, rest) = first_word(line);
    let is_note = |rest: &[u8]| matches!(rest, [] | [b'#' | b'<' | b'/' | b'(', ..]);
    match span(word, u8::is_ascii_digit) {
        ([], [b'(', ..]) => {
            let is_duration = matches!(word, [_, b'0'..=b'9', .., b's', b')']);
            is_duration || listed("(integer) (nil) (error) (empty", word)
        }
        ([_, ..], b")" | b"#") => !is_stream_command(rest) || rest.contains(&b'<'),
        ([_, ..], [] | [b'-', b'0'..=b'9', ..]) | ([], [b'-', b'0'..=b'9', ..]) => is_note(rest),
        ([], [b'"', ..]) => rough_words(line).get(1).is_none_or(|second| is_note(second)),
        _ if listed("OK QUEUED PONG", word) => is_note(rest),
        _ => listed("ERR NOGROUP BUSYGROUP WRONGTYPE EXECABORT", word),
    }
}

/// The whole stream commands inside other text: after a backtick, a quote, a colon or redis-cli.
pub fn commands_inside(line: &[u8]) -> Vec<&[u8]> {
    let (mut found, mut rest, mut previous) = (Vec::new(), line, &[][..]);
    while !rest.is_empty() && found.len() < MOST_WORDS && before(line, rest).len() < 1 << 12 {
        let (word, after) = first_word(rest);
        let opening = word.iter().position(|byte| b"`\"'".contains(byte));
        let start = &rest[opening.map_or(0, |at| at + 1)..];
        let is_marked =
            opening.is_some() || previous.ends_with(b":") || super::shell::is_cli(previous);
        if is_marked && is_stream_command(start) {
            let closes =
                |byte: &u8| opening.map_or(b"#;|&`".contains(byte), |at| *byte == word[at]);
            let command = start.split(closes).next().unwrap_or_default().trim_ascii_end();
            if is_complete(&rough_words(command)) && kind(command) == Kind::Command {
                found.push(command);
            }
        }
        (previous, rest) = (word, trim_start(after));
    }
    found
}
