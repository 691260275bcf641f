//! Writes a stored history. `script.rs` reads its lines.

use pelscope_redis::Bytes;

use super::script::{Action, DEFAULT_CLIENT, FORMAT, advance_line, push_words};
use super::{Origin, Setup, Start};

/// A stored history, or part of one, as it is written.
#[derive(Clone, Debug)]
pub struct Writer {
    text: String,
    client: Bytes,
}

impl Writer {
    /// Begins with the lines that come before the first step.
    pub fn new(start: Start, setup: &Setup) -> Self {
        let mut writer = Self::continuing(DEFAULT_CLIENT.into());
        writer.number(":pelscope", FORMAT);
        writer.header(start, setup);
        writer
    }

    /// Goes on from earlier lines, after which `client` is current.
    pub fn continuing(client: Bytes) -> Self {
        Self { text: String::new(), client }
    }

    /// The bytes written so far.
    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    /// Adds a command from the current client.
    pub fn command<'a>(&mut self, words: impl IntoIterator<Item = &'a [u8]>) {
        push_words(&mut self.text, &mut words.into_iter());
        self.text.push('\n');
    }

    /// Adds a step.
    pub fn action(&mut self, action: Action<'_>) {
        if let Action::Command { client, .. } | Action::Unsent { client, .. } = action
            && *client != self.client
        {
            self.client = client.clone();
            self.directive(":client", &[client]);
        }
        match action {
            Action::Command { words, .. } => self.command(words),
            Action::Unsent { line, .. } => self.directive(":unsent", &[line]),
            Action::Advance(ms) => self.directive(&advance_line(ms), &[]),
            Action::Disconnect(client) => self.directive(":disconnect", &[client]),
        }
    }

    /// The text.
    pub fn finish(self) -> String {
        self.text
    }

    /// Adds a step with what its paste said about it.
    pub(super) fn step(&mut self, action: Action<'_>, origin: &Origin) {
        self.action(action);
        let Some(pasted) = &origin.pasted else { return };
        if let Some(shown) = &pasted.shown {
            self.directive(":shown", &[shown]);
        }
        for alias in &pasted.aliases {
            let (theirs, ours) = (alias.theirs.to_string(), alias.ours.to_string());
            self.directive(":alias", &[&alias.key, theirs.as_bytes(), ours.as_bytes()]);
        }
        match &pasted.variable {
            Some((name, Some(value))) => self.directive(":variable", &[name, value]),
            Some((name, None)) => self.directive(":variable", &[name]),
            None => {}
        }
    }

    pub(super) fn header(&mut self, start: Start, setup: &Setup) {
        self.number(":start", start.now);
        self.directive(":server", &[start.release.name().as_bytes()]);
        if setup.steps > 0 {
            self.number(":setup", setup.steps as u64);
        }
        if setup.loaded.is_some() {
            self.directive(":loaded", &[]);
        }
        for gap in setup.gaps() {
            let count = gap.count.to_string();
            let mut values =
                vec![gap.kind.name().as_bytes(), &gap.key, &gap.group, count.as_bytes()];
            values.extend(gap.consumer.as_deref());
            self.directive(":unknown", &values);
        }
    }

    /// For a line that moves to another history, which has a current client of its own.
    pub(super) fn assume_client(&mut self, client: Bytes) {
        self.client = client;
    }

    pub(super) fn number(&mut self, name: &str, number: u64) {
        self.directive(name, &[itoa::Buffer::new().format(number).as_bytes()]);
    }

    pub(super) fn directive(&mut self, name: &str, values: &[&[u8]]) {
        self.text.push_str(name);
        self.text.push_str(if values.is_empty() { "" } else { " " });
        self.command(values.iter().copied());
    }
}
