//! Takes a step apart. A transaction or a woken client runs several commands in one step, so the
//! watcher runs them again one at a time, on a copy of the server, and looks after each.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use pelscope_conformance::engine::{answers, apply};
use pelscope_conformance::{Input, Wire, Word, is};
use pelscope_redis::event::ClientReason;
use pelscope_redis::{Event, Outcome, Server};

use crate::state::State;

/// One command, or a clock move if it has no words.
pub struct Change {
    pub before: Rc<State>,
    pub after: Rc<State>,
    pub words: Vec<Word>,
    pub reply: Option<Wire>,
}

#[derive(Default)]
struct Connection {
    unanswered: VecDeque<Vec<Word>>,
    is_blocked: bool,
    queued: Vec<Vec<Word>>,
}

#[derive(Default)]
pub struct Watcher {
    pub state: Rc<State>,
    connections: BTreeMap<Word, Connection>,
    /// It has no clients, so that a command there wakes nobody.
    copy: Server,
    changes: Vec<Change>,
}

impl Watcher {
    /// The changes that `input` made on its way from `before` to `after`. There is at least one.
    pub fn watch(
        &mut self,
        input: &Input,
        before: &Server,
        outcome: &Outcome,
        after: &Server,
    ) -> Vec<Change> {
        self.copy = before.clone();
        before.clients().iter().for_each(|(name, _)| drop(self.copy.disconnect(name)));
        Rc::make_mut(&mut self.state).now = before.now();
        match input {
            Input::Command { client, words } => {
                self.connection(client).unanswered.push_back(words.clone())
            }
            Input::Disconnect(client) => drop(self.connections.remove(client)),
            Input::Advance(_) => {}
        }
        let mut wakings = wakings(before.now(), &outcome.events);
        for answer in answers(input, outcome) {
            if self.copy.now() < after.now()
                && wakings.front().is_some_and(|(client, _)| *client == answer.client)
                && let Some((_, time)) = wakings.pop_front()
            {
                self.advance_to(time);
            }
            self.answer(&answer.client, &Wire::parse(&answer.wire));
        }
        self.advance_to(after.now());
        // A read that blocks has no answer yet, but may have created its consumer.
        for client in self.connections.keys().cloned().collect::<Vec<_>>() {
            let connection = self.connection(&client);
            if let Some(words) = connection.unanswered.front().cloned()
                && !std::mem::replace(&mut connection.is_blocked, true)
            {
                self.run(words);
            }
        }
        // A waiting read that tries again in vain can bring back its consumer.
        let has_waiters = before.clients().iter().any(|(_, client)| client.waiting().is_some());
        if self.changes.is_empty() || has_waiters && self.state.then(&[], after) != *self.state {
            self.copy = after.clone();
            self.look(Vec::new(), None);
        }
        std::mem::take(&mut self.changes)
    }

    fn connection(&mut self, client: &Word) -> &mut Connection {
        self.connections.entry(client.clone()).or_default()
    }

    fn answer(&mut self, client: &Word, reply: &Wire) {
        let connection = self.connection(client);
        let words = connection.unanswered.pop_front().expect("an answer has its command");
        connection.is_blocked = false;
        if *reply == Wire::Line(b"+QUEUED".into()) {
            return connection.queued.push(words);
        }
        if is(&words, 0, "MULTI") && !reply.is_error() {
            connection.queued.clear();
        }
        // XREAD changes nothing, and its `$` would mean another ID by now.
        if reply.is_error() || is(&words, 0, "XREAD") {
            self.look(words, Some(reply.clone()));
        } else if is(&words, 0, "EXEC") {
            std::mem::take(&mut connection.queued).into_iter().for_each(|words| self.run(words));
        } else {
            self.run(words);
        }
    }

    fn run(&mut self, words: Vec<Word>) {
        let input = Input::Command { client: "watcher".into(), words: words.clone() };
        let reply = answers(&input, &apply(&mut self.copy, &input)).pop();
        self.copy.disconnect(&"watcher".into());
        self.look(words, reply.map(|answer| Wire::parse(&answer.wire)));
    }

    fn advance_to(&mut self, time: u64) {
        if time > self.copy.now() {
            self.copy.advance(time - self.copy.now());
            self.look(Vec::new(), None);
        }
    }

    fn look(&mut self, words: Vec<Word>, reply: Option<Wire>) {
        let is_refused = reply.as_ref().is_some_and(Wire::is_error);
        let after = Rc::new(self.state.then(if is_refused { &[] } else { &words }, &self.copy));
        let before = std::mem::replace(&mut self.state, after.clone());
        self.changes.push(Change { before, after, words, reply });
    }
}

/// Each client whose wait ended, with the time.
fn wakings(mut now: u64, events: &[Event]) -> VecDeque<(Word, u64)> {
    let mut all = VecDeque::new();
    for event in events {
        match event {
            Event::Clock { after, .. } => now = *after,
            Event::Client { client, reason: ClientReason::Woken | ClientReason::TimedOut } => {
                all.push_back((client.to_vec(), now));
            }
            _ => {}
        }
    }
    all
}
