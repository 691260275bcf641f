//! Turns a paste into statements, line by line.

use pelscope_redis::{Bytes, Words};

use super::classify::{self, Kind};
use super::lexer::{Lexer, Unreadable};
use super::markup::{self, Prompt, Stripped};
use super::notices::{Notices, Remark, Weight};
use super::shell::{Shell, ShellLine};
use super::shown;
use super::statement::{Request, Seen, Statement};
use super::text::{Lines, first_word, listed, trim_start};
use crate::base::catalogue::Catalogue;
use crate::base::limits::{LINE_BYTES, Limit};
use crate::history::script::{self, Line, ScriptError};

/// The lines from one code fence to the next, or else the whole paste.
struct Block<'a> {
    start: Lines<'a>,
    place: Place,
    /// Whether it holds nothing but commands and replies. Few pastes need to know.
    is_script: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// No fence has come yet.
    Top,
    InFence,
    InProgram,
    BetweenFences,
}

impl Block<'_> {
    fn is_script(&mut self) -> bool {
        let survey = || {
            let kind = |line| (markup::is_prompted(line), classify::kind(line));
            for line in self.start.clone().map(trim_start) {
                match line {
                    [] | [b':', ..] => {}
                    _ if markup::is_fence(line) => return self.place == Place::InFence,
                    _ if markup::is_comment(line) => {}
                    _ => match kind(line) {
                        (true, _) | (_, Kind::Code) => return false,
                        (_, Kind::Prose)
                            if self.place == Place::Top
                                && classify::rough_words(line).len() > 3 =>
                        {
                            return false;
                        }
                        _ => {}
                    },
                }
            }
            true
        };
        let is_script = match self.place {
            Place::Top | Place::InFence => self.is_script.unwrap_or_else(survey),
            Place::InProgram | Place::BetweenFences => false,
        };
        *self.is_script.insert(is_script)
    }
}

pub struct Parser<'a> {
    catalogue: &'a Catalogue,
    lexer: Lexer<'a>,
    shell: Shell<'a>,
    block: Block<'a>,
    /// The client that `:client` has named.
    client: Option<Bytes>,
    /// The time on MONITOR's latest line.
    monitor_time: Option<u64>,
    /// The lines of the last command's reply, which that command has taken.
    reply_lines: std::ops::Range<u32>,
    /// Lines read so far, blank ones aside.
    lines_read: u32,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, catalogue: &'a Catalogue) -> Self {
        let has_nul = memchr::memchr(0, text.as_bytes()).is_some();
        let mut lexer = Lexer::new(if has_nul { "" } else { text });
        if has_nul {
            lexer.notices.line = 1;
            lexer.notices.about(Weight::Failed, "paste.nul", b"");
        }
        Self {
            catalogue,
            block: Block { start: lexer.lines.clone(), place: Place::Top, is_script: None },
            lexer,
            shell: Shell::default(),
            client: None,
            monitor_time: None,
            reply_lines: 0..0,
            lines_read: 0,
        }
    }

    pub fn notices(&mut self) -> &mut Notices {
        &mut self.lexer.notices
    }

    pub fn client(&self) -> Option<&Bytes> {
        self.client.as_ref()
    }

    pub fn finish(self) -> Notices {
        self.lexer.notices
    }

    /// The paste is this one line, as when it is typed.
    pub fn is_lone(&self) -> bool {
        self.lines_read == 1 && self.lexer.lines.is_done()
    }

    /// Reads the next statement into `statement`, and says whether there was one.
    pub fn read(&mut self, statement: &mut Statement) -> Result<bool, Limit> {
        while let Some(line) = self.lexer.lines.next() {
            if line.len() > LINE_BYTES {
                return Err(Limit::Line);
            }
            let (text, number) = (trim_start(line), self.lexer.lines.number);
            if text.is_empty() {
                continue;
            }
            self.lines_read += 1;
            self.lexer.notices.line = number;
            statement.clear();
            (statement.line, statement.shown_lines) = (number, number + 1..number + 1);
            statement.client.clone_from(&self.client);
            statement.may_wait = self.client.is_some();
            if self.read_plain(text, &mut statement.words) {
                return Ok(true);
            }
            statement.words.clear();
            self.lexer.indent = line.len() - text.len();
            if self.read_line(text, statement) {
                let is_too_long = statement.words.packed().len() > 4 * LINE_BYTES;
                return if is_too_long { Err(Limit::Line) } else { Ok(true) };
            }
        }
        Ok(false)
    }

    /// Takes a stream command that no rule for pastes could change, and that another follows.
    /// Nearly every line of a long script is one, so they pay for none of those rules.
    fn read_plain(&self, line: &[u8], words: &mut Words) -> bool {
        matches!(line, [b'X', b'A'..=b'Z', ..])
            && self.lexer.lines.upcoming().starts_with(b"X")
            && !self.shell.is_in_loop()
            && classify::split_plain(line, words)
    }

    /// Says whether the line gave a statement.
    fn read_line(&mut self, line: &'a [u8], statement: &mut Statement) -> bool {
        if self.reply_lines.contains(&statement.line) {
            return self.skip(Remark::Skipped);
        }
        if markup::is_fence(line) {
            self.enter_block(line);
            return self.skip(Remark::Markdown);
        }
        if markup::is_shortcode(line) {
            return self.skip(Remark::Markdown);
        }
        let stripped = markup::strip(line);
        let Stripped { text, prompt, .. } = stripped;
        let is_program = self.block.place == Place::InProgram;
        if markup::is_comment(text) {
            // A block that has lost its line breaks may start with a comment.
            if super::text::contains(text, b"redis-cli X") {
                self.offer_commands_inside(text);
            }
            // `#` is the script's own comment, and needs no mention.
            return !text.starts_with(b"#") && self.skip(Remark::Skipped);
        }
        if matches!(text, [b':', b'a'..=b'z', ..]) && !is_program {
            return self.read_directive(text, statement);
        }
        if prompt.is_some() && (listed("exit quit clear", text) || text.is_empty()) {
            return self.skip(if text.is_empty() { Remark::Prompt } else { Remark::Skipped });
        }
        let at_shell = prompt == Some(Prompt::Shell);
        let is_shell = self.shell.claims(text, at_shell, is_program, &self.lexer.lines);
        let (repeat, command) = split_repeat(text);
        if !is_shell && !self.is_to_be_sent(command, &stripped) {
            return false;
        }
        if stripped.had_markdown {
            self.notices().remark(Remark::Markdown);
        }
        if prompt.is_some() {
            self.notices().remark(Remark::Prompt);
        }
        statement.is_transcript = is_shell || prompt.is_some();
        if is_shell {
            return self.read_shell(text, statement);
        }
        if let Some(Prompt::Monitor(at, address)) = prompt {
            let elapsed = self.monitor_time.map(|before| at.saturating_sub(before));
            self.monitor_time = self.monitor_time.max(Some(at));
            statement.seen = Some(Seen { at, elapsed });
            (statement.client, statement.may_wait) = (Some(address.into()), true);
        }
        (statement.call.repeat, statement.call.is_resp3) = (repeat, self.shell.is_in_resp3());
        match self.lexer.read(command) {
            Ok(()) => {
                statement.shell_word = self.lexer.shell_word.map(Bytes::from);
                self.finish_command(statement)
            }
            Err(why) => {
                self.refuse(why);
                statement.request = Request::Unsent(text.into());
                matches!(why, Unreadable::Quoting(_)) && self.is_lone()
            }
        }
    }

    fn enter_block(&mut self, fence: &[u8]) {
        let place = match self.block.place {
            Place::InFence | Place::InProgram => Place::BetweenFences,
            _ if markup::opens_program(fence) => Place::InProgram,
            _ => Place::InFence,
        };
        self.block = Block { start: self.lexer.lines.clone(), place, is_script: None };
        self.shell = Shell::default();
    }

    /// Decides from the line's kind and its surroundings, and tells of a line that is not sent.
    fn is_to_be_sent(&mut self, text: &[u8], line: &Stripped<'_>) -> bool {
        let is_program = self.block.place == Place::InProgram;
        let is_typed = self.is_lone() && !line.had_markdown;
        let remark = match (classify::kind(text), line.prompt) {
            (_, Some(Prompt::Monitor(..))) => return true,
            (Kind::Synopsis, _) => Remark::Synopsis,
            (_, Some(Prompt::Redis)) => return true,
            (Kind::Command, _) if !is_program || text[0].is_ascii_uppercase() => return true,
            _ if is_program && !classify::is_stream_command(text) => Remark::Code,
            (Kind::Code, _) => Remark::Code,
            (Kind::Command, _) | (Kind::Doubtful, Some(_)) => return true,
            (Kind::Doubtful | Kind::Reply, _) if is_typed => return true,
            (Kind::Doubtful, _) if !line.had_markdown && self.block.is_script() => return true,
            (Kind::Prose, _)
                if is_typed && classify::rough_words(text).len() < 3 && text.is_ascii() =>
            {
                return true;
            }
            _ => {
                self.offer_commands_inside(text);
                Remark::Skipped
            }
        };
        self.skip(remark)
    }

    fn skip(&mut self, remark: Remark) -> bool {
        self.notices().remark(remark);
        false
    }

    fn offer_commands_inside(&mut self, text: &[u8]) {
        for command in classify::commands_inside(text) {
            self.notices().offer_command(command);
        }
    }

    /// Takes the lexer's words, and looks ahead for their reply.
    fn finish_command(&mut self, statement: &mut Statement) -> bool {
        std::mem::swap(&mut statement.words, &mut self.lexer.words);
        let lines = &self.lexer.lines;
        let next = lines.clone().map(trim_start).find(|line| !matches!(line, [] | [b'#', ..]));
        let changes_client = listed(":client :disconnect", first_word(next.unwrap_or_default()).0);
        statement.may_wait |= changes_client || self.is_lone();
        statement.commented_id =
            shown::commented_id(self.lexer.comment).or_else(|| shown::commented_id(lines.peek()));
        let (reply, reply_lines) = shown::find(lines.clone(), statement.is_transcript);
        (statement.shown_lines, self.reply_lines) = (reply_lines.clone(), reply_lines);
        statement.is_transcript |= reply.is_some();
        statement.shown =
            reply.filter(|_| statement.call.repeat.is_none() && statement.seen.is_none());
        !statement.words.is_empty()
    }

    fn read_shell(&mut self, text: &'a [u8], statement: &mut Statement) -> bool {
        match self.shell.read(text, &mut self.lexer) {
            Ok(ShellLine::Command(call)) => {
                self.notices().remark(Remark::Launcher);
                statement.call = call;
                return self.finish_command(statement);
            }
            Ok(ShellLine::Session) => return self.skip(Remark::Launcher),
            Ok(ShellLine::Sleep(ms)) => {
                self.notices().moved_clock("paste.sleep", ms);
                statement.request = Request::Advance(ms);
                return true;
            }
            Ok(ShellLine::Other { part, loses_command }) => {
                let weight = if loses_command { Weight::Failed } else { Weight::Warned };
                self.notices().about(weight, "paste.shell", &part);
                if !self.shell.is_in_loop() && !text.contains(&b'$') {
                    self.offer_commands_inside(text);
                }
            }
            Err(why) => self.refuse(why),
        }
        let variable = super::shell::assigned_variable(text);
        variable.map(|name| statement.request = Request::Forget(name.into())).is_some()
    }

    fn read_directive(&mut self, text: &[u8], statement: &mut Statement) -> bool {
        let (name, rest) = first_word(text);
        let spaced = [name, b" ", rest.strip_suffix("\u{a0}".as_bytes()).unwrap_or(rest)].concat();
        statement.request = match script::read_line(&spaced, &mut self.lexer.words) {
            Ok(Line::Advance(ms)) => Request::Advance(ms),
            Ok(Line::Disconnect(client)) => Request::Disconnect(client),
            Ok(Line::Unsent(line)) => Request::Unsent(line),
            Ok(Line::Client(client)) => {
                self.client = Some(client);
                return false;
            }
            other => {
                self.refuse_line(&other.err().unwrap_or(ScriptError::Header));
                return false;
            }
        };
        true
    }

    fn refuse(&mut self, why: Unreadable) {
        match why {
            Unreadable::Quoting(quoting) => self.refuse_line(&ScriptError::Quoting(quoting)),
            Unreadable::CutShort => self.notices().about(Weight::Failed, "paste.cut", b"\\"),
        }
    }

    fn refuse_line(&mut self, error: &ScriptError) {
        self.lexer.notices.failure("paste.unreadable", &error.describe(self.catalogue));
    }
}

/// redis-cli sends `3 PING` three times.
fn split_repeat(text: &[u8]) -> (Option<u64>, &[u8]) {
    let (count, command) = first_word(text);
    match script::read_number(count) {
        Some(count @ 1..) if classify::is_command(command) => (Some(count), command),
        _ => (None, text),
    }
}
