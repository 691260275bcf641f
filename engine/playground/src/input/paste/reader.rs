//! Decides, line by line, what a paste means.

use pelscope_redis::Bytes;

use super::forms::{self, Block, Prompt, Undressed};
use super::ids::{self, IdMap};
use super::lexer::{Lexer, Unreadable};
use super::notices::{Remark, Weight};
use super::shell::{self, Call, Shell};
use super::text::{first_word, listed, span, trim_start};
use crate::Playground;
use crate::base::limits::{LINE_BYTES, Limit};
use crate::base::note::Suggestion;
use crate::history::script::{self, Action, Line, Origin, ScriptError};

/// The kind of line that came last, which tells how to take a doubtful one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Last {
    Nothing,
    Command,
    /// A command with its name in quotes.
    Quoted,
    Reply,
    /// A call of redis-cli, or what it printed.
    Shell,
}

pub struct Reader<'a> {
    pub playground: &'a mut Playground,
    pub lexer: Lexer<'a>,
    pub shell: Shell<'a>,
    pub ids: IdMap,
    pub client: Bytes,
    /// The script has chosen its client, so it knows that a client can wait.
    pub named_client: bool,
    pub side_clients: u32,
    /// How many of the last step's new IDs the paste has shown; absent if it cannot be showing any.
    pub ids_shown: Option<usize>,
    last: Last,
    block: Block,
    fences: u32,
    /// Lines read so far, blank ones aside.
    seen: u32,
}

impl<'a> Reader<'a> {
    pub fn new(playground: &'a mut Playground, text: &'a str, client: &Bytes) -> Self {
        let lexer = Lexer::new(text);
        Self {
            playground,
            block: Block::survey(lexer.lines.clone()),
            lexer,
            shell: Shell::default(),
            ids: IdMap::default(),
            client: client.clone(),
            named_client: false,
            side_clients: 0,
            ids_shown: None,
            last: Last::Nothing,
            fences: 0,
            seen: 0,
        }
    }

    pub fn read(&mut self) -> Result<(), Limit> {
        while let Some(line) = self.lexer.lines.next() {
            if line.len() > LINE_BYTES {
                return Err(Limit::Line);
            }
            let text = trim_start(line);
            if !text.is_empty() {
                self.seen += 1;
                self.lexer.indent = line.len() - text.len();
                self.lexer.notices.line = self.lexer.lines.number;
                self.read_line(text)?;
            }
        }
        Ok(())
    }

    /// The paste is this one command, as when it is typed.
    pub fn is_lone(&self) -> bool {
        self.seen == 1 && self.lexer.lines.is_done()
    }

    fn read_line(&mut self, line: &'a [u8]) -> Result<(), Limit> {
        if forms::is_fence(line) {
            self.fences += 1;
            self.block = Block::survey(self.lexer.lines.clone());
            self.last = Last::Nothing;
            self.shell.close();
            self.lexer.notices.remark(Remark::Markdown);
            return Ok(());
        }
        let Undressed { mut text, markdown, prompt } = forms::undress(line);
        let mut at_shell = false;
        let is_stream_command = forms::is_stream_command(text);
        let is_shell = if is_stream_command {
            self.shell.is_in_loop()
        } else if forms::is_comment(text) {
            self.learn_id(text);
            // `#` is the script's own comment, and needs no mention.
            if !text.starts_with(b"#") {
                self.lexer.notices.remark(Remark::Skipped);
            }
            return Ok(());
        } else if text.starts_with(b":") && (!self.block.has_prompts || is_directive(text)) {
            return self.directive(text);
        } else {
            if let Some(rest) = shell::strip_prompt(text) {
                (text, at_shell) = (rest, true);
            }
            let is_output = self.block.has_prompts && prompt.is_none() && !at_shell;
            let calls_cli = shell::calls_cli(text);
            !text.is_empty()
                && (calls_cli || !is_output)
                && (self.shell.claims(text) || (at_shell && !forms::is_command(text)))
        };
        let prompted = at_shell || prompt.is_some();
        let is_meant = match prompt {
            Some(Prompt::Bare) => text.is_empty() || self.is_meant(text, is_stream_command, false),
            Some(Prompt::Named) => true,
            None if at_shell => true,
            None if self.block.has_prompts => self.lost_its_prompt(text),
            None => self.is_meant(text, is_stream_command, markdown),
        };
        let is_leaving = prompt.is_some() && listed("exit quit clear", text);
        if is_leaving || !(is_shell || is_meant) {
            self.skip(text);
            return Ok(());
        }
        if markdown {
            self.lexer.notices.remark(Remark::Markdown);
        }
        if prompted {
            self.lexer.notices.remark(Remark::Prompt);
        }
        match text {
            [] => Ok(()),
            _ if is_shell => self.shell_line(text, at_shell),
            _ => self.command_line(text),
        }
    }

    /// With no prompt to go by: the line is a command, and not a reply or a sentence.
    fn is_meant(&self, text: &[u8], is_stream_command: bool, in_markdown: bool) -> bool {
        let outside_fences =
            self.fences.is_multiple_of(2) && (self.fences > 0 || self.block.ends_in_fence);
        if forms::is_sentence(text) {
            return self.is_lone();
        }
        if is_stream_command {
            return !(outside_fences && forms::ends_as_sentence(text));
        }
        let (name, rest) = first_word(text);
        let is_doubtful = match self.last {
            Last::Shell => !name.first().is_some_and(u8::is_ascii_uppercase) || rest.is_empty(),
            Last::Reply if !forms::is_command(text) => rest.is_empty(),
            Last::Command | Last::Reply => forms::is_reply(text),
            Last::Nothing | Last::Quoted => false,
        };
        if self.is_lone() || is_doubtful {
            return !is_doubtful;
        }
        if !forms::is_command(text) {
            return !in_markdown && !outside_fences && forms::could_be_command(text);
        }
        let is_capitalised = forms::is_capitalised(name);
        let is_sentence = forms::ends_as_sentence(text);
        !((is_capitalised && is_sentence) || (outside_fences && (is_capitalised || is_sentence)))
    }

    /// A command in a transcript that has no prompt: a selection often starts just after the
    /// first one, and no reply is several words in quotes.
    fn lost_its_prompt(&self, text: &[u8]) -> bool {
        let (name, rest) = first_word(text);
        let is_quoted = name.starts_with(b"\"") && rest.starts_with(b"\"");
        let is_first = self.seen == 1 && forms::is_reply(trim_start(self.lexer.lines.peek()));
        (is_quoted || is_first) && forms::is_command(text)
    }

    fn skip(&mut self, text: &[u8]) {
        if self.block.has_prompts && forms::is_stream_command(text) && !forms::is_reply(text) {
            self.lexer.notices.about(Weight::Warned, "paste.unprompted", text);
        } else {
            self.lexer.notices.remark(Remark::Skipped);
        }
        self.learn_id(text);
        if self.last != Last::Shell {
            self.last = Last::Reply;
        }
    }

    /// Takes an ID in `text` as the author's name for the next one that the last step made.
    fn learn_id(&mut self, text: &[u8]) {
        if let Some(rank) = self.ids_shown
            && let Some(theirs) = ids::shown(text)
            && let Some((key, ours)) = self.added(rank)
        {
            self.ids.learn(&key, theirs, ours);
            self.ids_shown = Some(rank + 1);
        }
    }

    fn command_line(&mut self, text: &'a [u8]) -> Result<(), Limit> {
        self.last = if text.starts_with(b"\"") { Last::Quoted } else { Last::Command };
        match self.lexer.read(text) {
            Ok(()) => self.run_words(),
            Err(why) => {
                self.refuse(why);
                let is_typed = matches!(why, Unreadable::Quoting(_)) && self.is_lone();
                if is_typed { self.unsent(text) } else { Ok(()) }
            }
        }
    }

    fn run_words(&mut self) -> Result<(), Limit> {
        if !self.lexer.words.is_empty() {
            self.send()?;
            self.ids_shown = Some(0);
        }
        if !self.lexer.comment.is_empty() {
            self.learn_id(self.lexer.comment);
        }
        Ok(())
    }

    fn shell_line(&mut self, text: &'a [u8], prompted: bool) -> Result<(), Limit> {
        (self.last, self.ids_shown) = (Last::Shell, None);
        match self.shell.read(text, &mut self.lexer) {
            Ok(Call::Command { variable }) => {
                self.block.has_prompts |= prompted;
                self.lexer.notices.remark(Remark::Launcher);
                self.run_words()?;
                if let Some(name) = variable {
                    let id = self.added(0).map(|added| added.1);
                    self.shell.assign(name, id.map(|id| id.to_string().into_bytes()));
                }
            }
            Ok(Call::Nothing) => {
                self.last = Last::Nothing;
                self.lexer.notices.remark(Remark::Launcher);
            }
            Ok(Call::Machinery(part)) => {
                self.lexer.notices.about(Weight::Failed, "paste.shell", &part);
                if let (b"sleep", rest) = first_word(text)
                    && let (seconds @ [_, ..], [] | b"s") = span(rest, u8::is_ascii_digit)
                {
                    let script = format!(":advance {}s", String::from_utf8_lossy(seconds));
                    self.lexer.notices.suggest(vec![Suggestion {
                        id: "advance".into(),
                        label: script.clone(),
                        script,
                    }]);
                }
            }
            Err(why) => self.refuse(why),
        }
        Ok(())
    }

    fn directive(&mut self, text: &[u8]) -> Result<(), Limit> {
        self.ids_shown = None;
        let (name, rest) = first_word(text);
        let spaced = [name, b" ", rest.strip_suffix("\u{a0}".as_bytes()).unwrap_or(rest)].concat();
        match script::read_line(&spaced, &mut self.lexer.words) {
            Ok(Line::Advance(ms)) => return self.take(&Action::Advance(ms)),
            Ok(Line::Disconnect(client)) => return self.take(&Action::Disconnect(&client)),
            Ok(Line::Unsent(line)) => return self.unsent(&line),
            Ok(Line::Client(client)) => (self.client, self.named_client) = (client, true),
            Ok(_) => self.refuse_line(ScriptError::Header),
            Err(error) => self.refuse_line(error),
        }
        Ok(())
    }

    fn unsent(&mut self, line: &[u8]) -> Result<(), Limit> {
        self.take(&Action::Unsent { client: &self.client.clone(), line })
    }

    fn take(&mut self, action: &Action<'_>) -> Result<(), Limit> {
        self.playground.take(action, self.origin())
    }

    pub fn origin(&self) -> Origin {
        Origin { line: self.lexer.notices.line, ..Origin::default() }
    }

    fn refuse(&mut self, why: Unreadable) {
        self.ids_shown = None;
        match why {
            Unreadable::Quoting(quoting) => self.refuse_line(ScriptError::Quoting(quoting)),
            Unreadable::CutShort => self.lexer.notices.about(Weight::Failed, "paste.cut", b"\\"),
        }
    }

    fn refuse_line(&mut self, error: ScriptError) {
        self.lexer
            .notices
            .failure("paste.unreadable", &error.describe(self.playground.catalogue()));
    }
}

fn is_directive(text: &[u8]) -> bool {
    listed(":advance :client :disconnect", first_word(text).0)
}
