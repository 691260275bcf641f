//! Lines of shell. A call of redis-cli runs, `id=$(redis-cli XADD …)` keeps its reply for a later
//! `"$id"`, and `sleep` moves the clock. Anything else is named and left alone.

use pelscope_redis::cli;

use super::classify::{self, Kind};
use super::lexer::{Lexer, Unreadable};
use super::statement::CliCall;
use super::text::{Lines, before, contains, first_word, listed, read_seconds, span, trim_start};
use crate::history::script::read_number;

const LAUNCHERS: &str = "docker docker-compose podman kubectl oc sudo wsl";
const PROGRAMS: &str = "echo printf export local cat cd ls sleep watch seq curl bash sh source \
    brew apt apt-get npm node pip python python3 go redis-server";
/// The options that take a value, from `redis-cli --help`.
const OPTIONS_WITH_VALUE: &str = "-h -p -t -s -a --user --pass -u -r -i -n --name -d -D --sni \
    --cacert --cacertdir --cert --key --tls-ciphers --tls-ciphersuites --show-pushes --cursor --top \
    --pattern --count --quoted-pattern --pipe-timeout";
/// Its other options that leave the command as it is. The rest make it do another job.
const HARMLESS_OPTIONS: &str = "-2 -3 -4 -6 -c -e --askpass --tls --insecure --raw --no-raw --csv \
    --json --quoted-json --verbose --no-auth-warning";

/// What a line of shell comes to.
pub enum ShellLine {
    /// The lexer holds a command.
    Command(CliCall),
    /// It only starts redis-cli, or ends the text that is fed to it.
    Session,
    /// It waits for this many milliseconds.
    Sleep(u64),
    /// It is not run, on account of `part`.
    Other { part: Vec<u8>, loses_command: bool },
}

/// What earlier lines of shell have left open.
#[derive(Default)]
pub struct Shell<'a> {
    /// The first word of each open loop, condition and function.
    openers: Vec<&'a [u8]>,
    /// The word that ends the here-document being fed to redis-cli.
    terminator: &'a [u8],
    /// redis-cli was started with `-3`.
    is_in_resp3: bool,
}

/// What the shell would do in one line besides splitting it.
#[derive(Default)]
struct Syntax<'a> {
    /// The line from its first operator on.
    operator: Option<&'a [u8]>,
    /// The last value that only a shell would know, with the index of its word.
    unknown: Option<(usize, Vec<u8>)>,
    /// The indexes of the words that name a variable.
    expanded: Vec<usize>,
    words: usize,
}

pub fn is_cli(word: &[u8]) -> bool {
    let program = word.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or(word);
    listed("redis-cli valkey-cli", program.strip_suffix(b".exe").unwrap_or(program))
}

pub fn is_launcher(word: &[u8]) -> bool {
    is_cli(word) || listed(LAUNCHERS, word)
}

fn variable_name(text: &[u8]) -> (&[u8], &[u8]) {
    match text {
        [b'0'..=b'9', ..] => (&[], text),
        _ => span(text, |byte| byte.is_ascii_alphanumeric() || *byte == b'_'),
    }
}

/// `$id` or `${id}` at the start of `text`: the name, and the text after it.
pub fn variable_use(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (name, rest) = match text.strip_prefix(b"$")? {
        [b'{', inner @ ..] => {
            let (name, rest) = variable_name(inner);
            (name, rest.strip_prefix(b"}")?)
        }
        rest => variable_name(rest),
    };
    name.first().map(|_| (name, rest))
}

/// `id=` or `export id=` at the start of a line: the name, and the text after it.
fn assignment(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (first, rest) = first_word(line);
    match variable_name(if listed("export local", first) { rest } else { line }) {
        (name @ [_, ..], [b'=', value @ ..]) => Some((name, value)),
        _ => None,
    }
}

pub fn assigned_variable(line: &[u8]) -> Option<&[u8]> {
    Some(assignment(line)?.0)
}

/// `id=$(` or ``id=` `` at the start of a line: the closing mark and the command.
fn capture(line: &[u8]) -> Option<(u8, &[u8])> {
    let value = assignment(line)?.1;
    match value.strip_prefix(b"\"").unwrap_or(value) {
        [b'$', b'(', command @ ..] => Some((b')', command)),
        [b'`', command @ ..] => Some((b'`', command)),
        _ => None,
    }
}

/// The line starts a loop, a condition or a function. A sentence or Python has no `do` or `then`.
fn opens(line: &[u8], next: &Lines<'_>) -> bool {
    let (first, rest) = first_word(line);
    let next = first_word(trim_start(next.peek()));
    let has_body = contains(line, b"; do")
        || contains(line, b"; then")
        || (listed("do then", next.0) && classify::kind(next.1) != Kind::Prose
            || matches!(next, (b"do" | b"then", [])));
    let is_function = (first.ends_with(b"()") || first == b"function") && rest.ends_with(b"{");
    is_function || (has_body && (listed("for while until if", first) || line.ends_with(b"; do")))
}

impl<'a> Shell<'a> {
    /// The line is shell. In a program, only a call of redis-cli is.
    pub fn claims(&self, line: &[u8], at_prompt: bool, in_program: bool, next: &Lines<'_>) -> bool {
        let (word, rest) = first_word(line);
        let is_program = listed(PROGRAMS, word) || (word == b"set" && rest.starts_with(b"-"));
        // "redis-cli is a tool" and "echo that back" are sentences.
        let is_sentence = classify::is_prose_word(first_word(rest).0) && word != b"docker";
        let is_redis_echo =
            word == b"echo" && classify::rough_words(line).len() == 2 && !rest.starts_with(b"\"");
        self.is_in_loop()
            || word == self.terminator
            || (is_launcher(word) && !is_sentence && rest.first().is_none_or(u8::is_ascii))
            || (at_prompt && !classify::is_command(line))
            || !in_program
                && (assignment(line).is_some_and(|(_, value)| !value.ends_with(b","))
                    || word.starts_with(b"./")
                    || opens(line, next)
                    || (is_program
                        && !is_sentence
                        && !is_redis_echo
                        && !classify::ends_as_sentence(line)))
    }

    pub fn is_in_loop(&self) -> bool {
        !self.openers.is_empty()
    }

    pub fn is_in_resp3(&self) -> bool {
        self.is_in_resp3
    }

    pub fn read(&mut self, line: &'a [u8], lexer: &mut Lexer<'a>) -> Result<ShellLine, Unreadable> {
        let (first, rest) = first_word(line);
        if first == self.terminator {
            *self = Self::default();
            return Ok(ShellLine::Session);
        }
        let opener = self.follow_nesting(line, &lexer.lines);
        let captured = capture(line);
        lexer.begin(captured.map_or(line, |capture| capture.1));
        let mut syntax = Syntax::default();
        let split = syntax.split(lexer, captured.map(|capture| capture.0));
        let loses_command = contains(line, b"-cli") || classify::is_stream_command(line);
        let other = |part: &[u8]| Ok(ShellLine::Other { part: part.to_vec(), loses_command });
        let mut words = lexer.words.iter();
        let program = words.clone().find(|word| assignment(word).is_none()).unwrap_or_default();
        if let Some(opener) = opener {
            return other(opener);
        }
        let seconds = first_word(rest).0;
        if let (b"sleep", None, Some(ms)) =
            (first, syntax.operator, read_seconds(seconds.strip_suffix(b"s").unwrap_or(seconds)))
        {
            return Ok(ShellLine::Sleep(ms));
        }
        if !is_launcher(program) {
            // An assignment is named without its value, which may be a password.
            return other(first.split_inclusive(|byte| *byte == b'=').next().unwrap_or(first));
        }
        split?;
        if !words.any(is_cli) {
            return other(program);
        }
        let mut call = CliCall::default();
        while let Some(option @ [b'-', ..]) = words.clone().next() {
            let takes_value = listed(OPTIONS_WITH_VALUE, option);
            let value = words.nth(usize::from(takes_value)).unwrap_or_default();
            match option {
                b"-r" if read_number(value).is_none() => return other(option),
                b"-r" => call.repeat = read_number(value),
                b"-i" => call.interval = read_seconds(value).unwrap_or(0),
                b"-3" => call.is_resp3 = true,
                _ if takes_value || listed(HARMLESS_OPTIONS, option) => {}
                _ => return other(option),
            }
        }
        let dropped = lexer.words.iter().count() - words.clone().count();
        lexer.words = words.collect();
        match (syntax.operator, syntax.unknown) {
            (Some([b'<', b'<', rest @ ..]), _)
                if lexer.words.is_empty() && !rest.starts_with(b"<") =>
            {
                self.terminator = variable_name(span(rest, |b| b"- '\"\\".contains(b)).1).0;
            }
            (Some(operator), _) => return other(first_word(operator).0),
            (_, Some((index, value))) if index >= dropped => return other(&value),
            _ if lexer.words.is_empty() => {}
            _ => {
                call.variable = captured.and(assigned_variable(line)).map(Into::into);
                call.expanded =
                    syntax.expanded.iter().filter_map(|at| at.checked_sub(dropped)).collect();
                return Ok(ShellLine::Command(call));
            }
        }
        self.is_in_resp3 = call.is_resp3;
        Ok(ShellLine::Session)
    }

    /// Returns the first word of the outermost loop that the line belongs to.
    fn follow_nesting(&mut self, line: &'a [u8], next: &Lines<'_>) -> Option<&'a [u8]> {
        if opens(line, next) {
            self.openers.push(first_word(line).0);
        }
        let outermost = self.openers.first().copied();
        let closes = |part: &&[u8]| listed("done fi }", first_word(trim_start(part)).0);
        let closed = line.split(|byte| *byte == b';').filter(closes).count();
        self.openers.truncate(self.openers.len().saturating_sub(closed));
        outermost
    }
}

impl<'a> Syntax<'a> {
    /// Splits by the shell's rules, up to `closing` if the line is a capture.
    fn split(&mut self, lexer: &mut Lexer<'a>, closing: Option<u8>) -> Result<(), Unreadable> {
        while lexer.find_word()? {
            let (word, rest) = first_word(lexer.rest);
            let redirects = match word {
                [b'#', ..] => {
                    lexer.drop_comment();
                    continue;
                }
                // A bare `>` is an ID that its author forgot to quote, unless a file follows.
                b">" => matches!(rest, [b'/' | b'.' | b'~' | b'a'..=b'z' | b'A'..=b'Z', ..]),
                [b'>', next] => Some(*next) != closing,
                [b'<', .., b'>'] => false,
                _ => matches!(word, [b'<' | b'>', ..] | [b'1' | b'2', b'>', ..]),
            };
            if redirects {
                self.operator.get_or_insert(lexer.rest);
            }
            if lexer.take_disguised() {
                self.words += 1;
            } else {
                self.take_word(lexer, closing)?;
            }
        }
        Ok(())
    }

    fn take_word(&mut self, lexer: &mut Lexer<'a>, closing: Option<u8>) -> Result<(), Unreadable> {
        lexer.word.clear();
        let mut is_word = false;
        loop {
            let from = lexer.rest;
            let Some(byte) = lexer.next_in_word() else { break };
            let start = lexer.word.len();
            match (byte, lexer.rest) {
                (_, [b'"', rest @ ..] | rest) if Some(byte) == closing => {
                    lexer.rest = rest;
                    continue;
                }
                (b';', rest) if trim_start(rest).is_empty() => continue,
                (b';' | b'|' | b'&' | b'`', _) => _ = self.operator.get_or_insert(from),
                (b'\\', [next, rest @ ..]) => {
                    lexer.word.push(*next);
                    lexer.rest = rest;
                }
                (b'\'', _) => lexer.copy_quoted(byte, |_, _| false)?,
                (b'$', [b'\'', rest @ ..]) => {
                    lexer.rest = rest;
                    lexer.copy_quoted(b'\'', |_, _| true)?;
                    let escaped = lexer.word.split_off(start);
                    lexer.word.extend(cli::unlabel(&String::from_utf8_lossy(&escaped)));
                }
                (b'"', _) => {
                    lexer.copy_quoted(byte, |_, _| true)?;
                    let quoted = lexer.word.split_off(start);
                    self.expand_quoted(&quoted, lexer);
                }
                (b'$', _) if from.starts_with(b"$") => lexer.rest = self.expand(from, lexer),
                _ => lexer.word.push(byte),
            }
            is_word = true;
        }
        if is_word && self.operator.is_none_or(|operator| !operator.starts_with(b"<<")) {
            lexer.words.push(&lexer.word);
            self.words += 1;
        }
        Ok(())
    }

    fn expand_quoted(&mut self, mut text: &[u8], lexer: &mut Lexer<'a>) {
        loop {
            text = match text {
                [] => return,
                [b'\\', b'\n', rest @ ..] => rest,
                [b'$' | b'`', ..] => self.expand(text, lexer),
                [b'\\', byte @ (b'$' | b'`' | b'"' | b'\\'), rest @ ..] | [byte, rest @ ..] => {
                    lexer.word.push(*byte);
                    rest
                }
            };
        }
    }

    /// Copies and notes the `$…` that `text` starts with, and returns the text after it.
    fn expand<'t>(&mut self, text: &'t [u8], lexer: &mut Lexer<'a>) -> &'t [u8] {
        let past = |(_, rest): (_, &'t [u8])| rest.get(1..).unwrap_or_default();
        let rest = match text {
            [b'`', rest @ ..] => past(span(rest, |byte| *byte != b'`')),
            [_, b'(', ..] => past(span(text, |byte| *byte != b')')),
            [_, b'{', ..] => past(span(text, |byte| *byte != b'}')),
            [_, b'0'..=b'9' | b'$' | b'@' | b'?', rest @ ..] => rest,
            _ => variable_name(&text[1..]).1,
        };
        match before(text, rest) {
            b"$" => {}
            name if variable_use(name).is_some() => self.expanded.push(self.words),
            other => self.unknown = Some((self.words, other.to_vec())),
        }
        lexer.word.extend_from_slice(before(text, rest));
        rest
    }
}
