//! Lines of shell. Calls of redis-cli run, and `id=$(redis-cli XADD …)` keeps its ID for a later
//! `"$id"`. Anything else is named and left alone.

use pelscope_redis::cli;

use super::lexer::{Lexer, Unreadable};
use super::text::{before, first_word, listed, span, trim_start};

const LAUNCHERS: &str = "docker docker-compose podman kubectl oc sudo wsl";
const OPENERS: &str = "for while until if case function";
const CLOSERS: &str = "done fi esac }";
const PROGRAMS: &str = "do then else echo printf export local cat cd ls sleep watch seq curl \
    bash sh source brew apt apt-get npm node pip python python3 go redis-server";
const FLAGS_WITH_VALUE: &str =
    "-h -p -a -u -n -s -t -d -D -i --user --pass --name --cacert --cacertdir --cert --key --sni";
/// These change what is sent, so dropping them would run something else.
const FLAGS_NOT_RUN: &str = "-r -x -X --eval --pipe --scan --cluster --rdb";

/// What a line of shell comes to.
pub enum Call<'a> {
    /// The lexer holds a command, whose reply goes into `variable` if there is one.
    Command { variable: Option<&'a [u8]> },
    /// It only starts redis-cli, or ends the text that is fed to it.
    Nothing,
    /// It is not run, on account of this part.
    Machinery(Vec<u8>),
}

#[derive(Default)]
pub struct Shell<'a> {
    /// How many loops, conditions and functions are open.
    depth: u32,
    /// The first word of the outermost one.
    opener: &'a [u8],
    variables: Vec<(&'a [u8], Vec<u8>)>,
    /// The word that ends the here-document being fed to redis-cli.
    terminator: &'a [u8],
    /// In the line being read: its first operator, and the last value that only a shell would
    /// know, with the place of its word among the packed words.
    operator: Option<&'a [u8]>,
    unknown: Option<(usize, Vec<u8>)>,
}

const MOST_VARIABLES: usize = 1000;

pub fn is_cli(word: &[u8]) -> bool {
    let program = word.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or(word);
    listed("redis-cli valkey-cli", program.strip_suffix(b".exe").unwrap_or(program))
}

fn is_launcher(word: &[u8]) -> bool {
    is_cli(word) || listed(LAUNCHERS, word)
}

/// The line starts as a call of redis-cli does, which no reply would.
pub fn calls_cli(line: &[u8]) -> bool {
    is_launcher(first_word(line).0) || capture(line).is_some()
}

fn variable_name(text: &[u8]) -> (&[u8], &[u8]) {
    match text {
        [b'0'..=b'9', ..] => (&[], text),
        _ => span(text, |byte| byte.is_ascii_alphanumeric() || *byte == b'_'),
    }
}

fn is_assignment(word: &[u8]) -> bool {
    matches!(variable_name(word), ([_, ..], [b'=', ..]))
}

/// The text after a shell's prompt, such as `$` or `[ann@web ~]#`.
pub fn strip_prompt(line: &[u8]) -> Option<&[u8]> {
    let (mut word, mut rest) = first_word(line);
    let is_sign = |word: &[u8]| matches!(word, [.., b'$' | b'#' | b'%' | b'>']);
    if listed("$ % ❯", word) || (word.contains(&b'@') && is_sign(word)) {
        return Some(rest);
    }
    // Windows puts no space after its prompt.
    if let ([_, b':', b'\\', ..], [_, command @ ..]) = span(line, |byte| *byte != b'>') {
        return Some(trim_start(command));
    }
    for _ in 0..5 {
        let (next, tail) = first_word(rest);
        if is_launcher(next) && (is_sign(word) || line.starts_with("➜".as_bytes())) {
            return Some(rest);
        }
        (word, rest) = (next, tail);
    }
    None
}

/// `id=$(` or ``id=` `` at the start of a line: the name, the closing mark and the command.
fn capture(line: &[u8]) -> Option<(&[u8], u8, &[u8])> {
    let (first, rest) = first_word(line);
    let (name, rest) = variable_name(if listed("export local", first) { rest } else { line });
    let rest = rest.strip_prefix(b"=")?;
    match rest.strip_prefix(b"\"").unwrap_or(rest) {
        [b'$', b'(', command @ ..] => Some((name, b')', command)),
        [b'`', command @ ..] => Some((name, b'`', command)),
        _ => None,
    }
}

impl<'a> Shell<'a> {
    /// The line is shell by its first word, or by being inside a loop.
    pub fn claims(&self, line: &[u8]) -> bool {
        let (word, rest) = first_word(line);
        self.depth > 0
            || word == self.terminator
            || is_launcher(word)
            || is_assignment(word)
            || word.starts_with(b"./")
            || word.ends_with(b"()")
            || [OPENERS, CLOSERS, PROGRAMS].iter().any(|list| listed(list, word))
            || (word == b"set" && rest.starts_with(b"-"))
    }

    pub fn is_in_loop(&self) -> bool {
        self.depth > 0
    }

    /// A code fence ends whatever was left open.
    pub fn close(&mut self) {
        self.depth = 0;
    }

    /// `None` forgets the variable, since what it now holds is not known.
    pub fn assign(&mut self, name: &'a [u8], value: Option<Vec<u8>>) {
        self.variables.retain(|variable| variable.0 != name);
        if let Some(value) = value.filter(|_| self.variables.len() < MOST_VARIABLES) {
            self.variables.push((name, value));
        }
    }

    /// What a whole word such as `$id` or `${id}` stands for.
    pub fn value(&self, word: &[u8]) -> Option<&[u8]> {
        let ([b'$', b'{', name @ .., b'}'] | [b'$', name @ ..]) = word else { return None };
        self.variables.iter().find(|variable| variable.0 == name).map(|variable| &variable.1[..])
    }

    pub fn has_variables(&self) -> bool {
        !self.variables.is_empty()
    }

    pub fn read(&mut self, line: &'a [u8], lexer: &mut Lexer<'a>) -> Result<Call<'a>, Unreadable> {
        let first = first_word(line).0;
        if first == self.terminator {
            self.terminator = &[];
            return Ok(Call::Nothing);
        }
        let captured = capture(line);
        let in_loop = self.is_in_loop();
        self.follow_nesting(line);
        lexer.begin(captured.map_or(line, |capture| capture.2));
        let split = self.split(lexer, captured.map(|capture| capture.1));
        if is_assignment(first) || captured.is_some() {
            self.assign(captured.map_or(variable_name(line).0, |capture| capture.0), None);
        }
        let mut words = lexer.words.iter();
        let program = words.clone().find(|word| !is_assignment(word)).unwrap_or_default();
        if in_loop || !is_launcher(program) {
            // An assignment is named without its value, which may be a password.
            let name = first.split_inclusive(|byte| *byte == b'=').next().unwrap_or(first);
            return Ok(Call::Machinery(if in_loop { self.opener } else { name }.to_vec()));
        }
        split?;
        if !words.any(is_cli) {
            return Ok(Call::Machinery(program.to_vec()));
        }
        while let Some(flag @ [b'-', ..]) = words.clone().next() {
            if listed(FLAGS_NOT_RUN, flag) {
                return Ok(Call::Machinery(flag.to_vec()));
            }
            words.nth(usize::from(listed(FLAGS_WITH_VALUE, flag)));
        }
        let command: pelscope_redis::Words = words.collect();
        let dropped = lexer.words.packed().len() - command.packed().len();
        lexer.words = command;
        Ok(match (self.operator, self.unknown.take()) {
            (Some([b'<', b'<', rest @ ..]), _) if lexer.words.is_empty() => {
                self.terminator = variable_name(span(rest, |b| b"- '\"\\".contains(b)).1).0;
                Call::Nothing
            }
            (Some(operator), _) => Call::Machinery(first_word(operator).0.to_vec()),
            (_, Some((place, value))) if place >= dropped => Call::Machinery(value),
            _ if lexer.words.is_empty() => Call::Nothing,
            _ => Call::Command { variable: captured.map(|capture| capture.0) },
        })
    }

    fn follow_nesting(&mut self, line: &'a [u8]) {
        let (first, rest) = first_word(line);
        // A sentence may start with "if" or "for" too.
        let has_syntax = line.iter().any(|byte| b";$[{(".contains(byte));
        let is_loop = has_syntax || first_word(rest).1.starts_with(b"in ") || rest == b"true";
        if (listed(OPENERS, first) && is_loop) || first.ends_with(b"()") || line.ends_with(b"; do")
        {
            if self.depth == 0 {
                self.opener = first;
            }
            self.depth += 1;
        }
        let closes = |part: &&[u8]| listed(CLOSERS, first_word(trim_start(part)).0);
        let closed = line.split(|byte| *byte == b';').filter(closes).count();
        self.depth = self.depth.saturating_sub(closed as u32);
    }

    /// Splits by the shell's rules, up to `closing` if the line is a capture.
    fn split(&mut self, lexer: &mut Lexer<'a>, closing: Option<u8>) -> Result<(), Unreadable> {
        (self.operator, self.unknown) = (None, None);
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
            if !lexer.take_disguised() {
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

    /// Adds the value of the `$…` that `text` starts with, and returns the text after it.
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
            b"$" => lexer.word.push(b'$'),
            name => match self.value(name) {
                Some(value) => lexer.word.extend_from_slice(value),
                None => self.unknown = Some((lexer.words.packed().len(), name.to_vec())),
            },
        }
        rest
    }
}
