//! Runs one statement: with this server's IDs, at the time that the paste shows, and on a client
//! that is free.

use std::rc::Rc;

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Bytes, Event, Id, Protocol, Reply, Server, Words};

use super::notices::{Notices, Weight};
use super::statement::{Request, Seen, Statement};
use super::{agreement, clock, ids, shell};
use crate::base::limits::{Limit, STEPS};
use crate::history::script::Action;
use crate::history::{Alias, Origin, Pasted, Playground};

/// The client for `redis-cli -3`, so that other calls keep their protocol.
const RESP3_CLIENT: &str = "resp3";

/// How far a statement fell short of what its author meant. A paste's trouble is the sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    None,
    /// It gave another reply than is shown, or missed an entry that it names.
    Difference,
    /// It gave an error that is not shown.
    Error,
}

pub struct Runner<'a> {
    pub playground: &'a mut Playground,
    pub notices: &'a mut Notices,
    /// The client for a statement that names none.
    pub client: &'a Bytes,
    /// The [`Origin::authored`] of the statement's last step.
    pub authored: u32,
}

impl Runner<'_> {
    pub fn run(&mut self, statement: &Statement) -> Result<Trouble, Limit> {
        self.notices.line = statement.line;
        let client = statement.client.as_ref().unwrap_or(self.client);
        match &statement.request {
            Request::Command => return self.command(statement, client),
            Request::Advance(ms) => self.take(&Action::Advance(*ms), true)?,
            Request::Disconnect(client) => self.take(&Action::Disconnect(client), true)?,
            Request::Unsent(line) => self.take(&Action::Unsent { client, line }, true)?,
            Request::Forget(name) if self.playground.world().variables.get(name).is_some() => {
                // Only a step can change what a history remembers.
                self.take(&Action::Advance(0), true)?;
                self.annotate(Pasted { variable: Some((name.clone(), None)), ..Pasted::default() });
            }
            Request::Forget(_) => {}
        }
        Ok(Trouble::None)
    }

    fn command(&mut self, statement: &Statement, client: &Bytes) -> Result<Trouble, Limit> {
        let world = self.playground.world();
        let has_nothing_to_map = world.aliases.is_empty() && world.variables.is_empty();
        let is_plain = !statement.is_transcript
            && statement.call.repeat.is_none()
            && !statement.call.is_resp3
            && statement.commented_id.is_none()
            && statement.shell_word.is_none();
        if is_plain && has_nothing_to_map && (statement.may_wait || !may_block(&statement.words)) {
            self.take(&Action::Command { client, words: statement.words.iter() }, true)?;
            return Ok(self.review(&statement.words));
        }
        let Some(mut words) = self.our_words(statement) else { return Ok(Trouble::None) };
        if let Some(seen) = statement.seen {
            self.follow_monitor(seen)?;
        }
        let mut client = self.choose_client(statement, client)?;
        if let Some(shown) = &statement.shown {
            let list: Vec<&[u8]> = words.iter().collect();
            if let Some(ms) = clock::time_shown(shown, &list, &client, self.playground.world()) {
                self.notices.moved_clock("paste.time-passed", ms);
                self.take(&Action::Advance(ms), false)?;
            }
        }
        if !statement.may_wait && may_block(&words) {
            self.avoid_stalling(statement, &mut words, &mut client);
        }
        let times = statement.call.repeat.unwrap_or(1);
        if times > (STEPS - self.playground.position()) as u64 {
            return Err(Limit::Steps);
        }
        for left in (0..times).rev() {
            self.take(&Action::Command { client: &client, words: words.iter() }, left == 0)?;
            if left > 0 && statement.call.interval > 0 {
                self.take(&Action::Advance(statement.call.interval), false)?;
            }
        }
        if times == 0 {
            return Ok(Trouble::None);
        }
        Ok(match (self.review(&words), self.learn(statement, &words)) {
            (_, Some(true)) => Trouble::None,
            (Trouble::None, Some(false)) => Trouble::Difference,
            (trouble, _) => trouble,
        })
    }

    /// The command with our IDs and the values of variables. Absent if a value is not known.
    fn our_words(&mut self, statement: &Statement) -> Option<Words> {
        let world = self.playground.world();
        let theirs: Vec<&[u8]> = statement.words.iter().collect();
        let reading = Reading::of(&theirs);
        let mut words = Words::default();
        for (index, &word) in theirs.iter().enumerate() {
            let is_id = reading.as_ref().and_then(|it| it.role(index)).is_some_and(Role::is_id);
            let is_expanded = statement.call.expanded.binary_search(&index).is_ok();
            let (mut ours, mut rest) = (Vec::new(), word);
            while let [first, tail @ ..] = rest {
                match shell::variable_use(rest).filter(|_| is_id || is_expanded) {
                    Some((name, after)) if world.variables.get(name).is_some() => {
                        ours.extend_from_slice(world.variables.get(name)?);
                        rest = after;
                    }
                    Some((_, after)) if is_expanded => {
                        self.notices.about(
                            Weight::Failed,
                            "paste.shell",
                            &rest[..rest.len() - after.len()],
                        );
                        return None;
                    }
                    _ => {
                        ours.push(*first);
                        rest = tail;
                    }
                }
            }
            if let Some(id) = reading.as_ref().and_then(|it| ids::translate(it, index, world)) {
                ours = id.into_bytes();
            }
            if ours != word && !is_expanded {
                self.notices.rewrote("paste.id", word, &ours);
            } else if statement.shell_word.as_deref() == Some(word) && !is_id {
                self.notices.about(Weight::Warned, "paste.shell-word", word);
            }
            words.push(&ours);
        }
        Some(words)
    }

    /// The clock never goes back, so with an old log only the gaps between its lines are kept.
    fn follow_monitor(&mut self, Seen { at, elapsed }: Seen) -> Result<(), Limit> {
        let ms = elapsed.unwrap_or(at.saturating_sub(self.playground.server().now()));
        self.notices.about(Weight::Told, "paste.monitor", b"");
        if ms > 0 { self.take(&Action::Advance(ms), false) } else { Ok(()) }
    }

    fn choose_client(&mut self, statement: &Statement, usual: &Bytes) -> Result<Bytes, Limit> {
        let server = self.playground.server();
        if statement.call.is_resp3 && statement.client.is_none() {
            let client = Bytes::from(RESP3_CLIENT);
            if server.clients().get(&client).is_none_or(|it| it.protocol() != Protocol::Resp3) {
                let words = Words::of(&[b"HELLO", b"3"]);
                self.take(&Action::Command { client: &client, words: words.iter() }, false)?;
            }
            return Ok(client);
        }
        // Nobody types at a terminal that waits, so this one came from another.
        if statement.is_transcript && statement.client.is_none() && is_waiting(server, usual) {
            let other = first_client("terminal", 2, &|client| !is_waiting(server, client));
            self.notices.about(Weight::Told, "paste.other-client", &other);
            return Ok(other);
        }
        Ok(usual.clone())
    }

    /// Changes a read that would hold up the rest of the paste.
    fn avoid_stalling(&mut self, statement: &Statement, words: &mut Words, client: &mut Bytes) {
        let list: Vec<&[u8]> = words.iter().collect();
        let Some(block) = Reading::of(&list).and_then(|it| it.keyword("BLOCK")) else { return };
        let mut trial = self.playground.server().clone();
        if is_waiting(&trial, client) || !trial.execute(client, &list).blocked {
            return;
        }
        // The author's wait ran out. A client that still waited would take their next entry.
        if statement.shown.as_ref().is_some_and(|shown| shown.starts_with(b"(nil)")) {
            *words = Words::of(&[&list[..block], &list[block + 2..]].concat());
            self.notices.about(Weight::Told, "paste.timed-out", b"");
        } else {
            let taken = trial.clients();
            *client = first_client("reader", taken.len().saturating_sub(8).max(1), &|it| {
                taken.get(it).is_none()
            });
            self.notices.about(Weight::Told, "paste.side-client", client);
        }
    }

    /// Judges the last step by its events, and points out a placeholder that made it fail.
    fn review(&mut self, words: &Words) -> Trouble {
        match self.playground.outcome().and_then(|outcome| outcome.events.last()) {
            Some(Event::Rejected { .. }) => {}
            Some(Event::Unchanged { id: Some(_), .. }) => return Trouble::Difference,
            _ => return Trouble::None,
        }
        let list: Vec<&[u8]> = words.iter().collect();
        if let Some(reading) = Reading::of(&list)
            && let Some(index) = ids::placeholder(&reading)
        {
            let offers = ids::fill_in(&reading, index, self.playground.server());
            let key = if offers.is_empty() { "paste.placeholder" } else { "paste.placeholder-id" };
            self.notices.about(Weight::Warned, key, list[index]);
            self.notices.suggest(offers);
        }
        Trouble::Error
    }

    /// Keeps what the paste says about the last step. It returns whether a shown reply agrees.
    fn learn(&mut self, statement: &Statement, words: &Words) -> Option<bool> {
        let (outcome, world) = (self.playground.outcome()?, self.playground.world());
        let list: Vec<&[u8]> = words.iter().collect();
        let compared = (statement.shown.as_ref().filter(|_| outcome.reply.is_some()))
            .map(|shown| agreement::compare(shown, &list, outcome, world));
        let agrees = compared.as_ref().map(Option::is_some);
        let mut aliases = compared.flatten().unwrap_or_default().aliases;
        let is_automatic = Reading::of(&list).and_then(|it| it.value(Role::NewId)) == Some(b"*");
        if let Some((key, ours)) = agreement::added(&outcome.events).pop().filter(|_| is_automatic)
        {
            let seen =
                statement.seen.map(|seen| Id { ms: seen.at, ..ours }).filter(|id| *id != ours);
            aliases.extend(statement.commented_id.or(seen).map(|theirs| Alias {
                key,
                theirs,
                ours,
            }));
        }
        let value = || match outcome.reply.as_ref()? {
            Reply::Id(id) => Some(id.to_string().as_str().into()),
            Reply::Integer(number) => Some(itoa::Buffer::new().format(*number).into()),
            Reply::Bulk(bytes) => Some(bytes.clone()),
            _ => None,
        };
        let variable = statement.call.variable.clone().map(|name| (name, value()));
        self.annotate(Pasted { shown: statement.shown.clone(), aliases, variable });
        agrees
    }

    fn annotate(&mut self, pasted: Pasted) {
        if pasted != Pasted::default() {
            let pasted = Some(Rc::new(pasted));
            self.playground.set_last_origin(Origin { pasted, ..self.origin(true) });
        }
    }

    fn take(&mut self, action: &Action<'_>, is_last: bool) -> Result<(), Limit> {
        self.playground.take(action, self.origin(is_last))
    }

    fn origin(&self, is_last: bool) -> Origin {
        let authored = if is_last || self.authored == 0 { self.authored } else { Origin::PRELUDE };
        Origin { line: self.notices.line, authored, pasted: None }
    }
}

/// A quick test, which spares most commands a reading.
fn may_block(words: &Words) -> bool {
    let mut words = words.iter();
    words.next().is_some_and(|name| name.len() > 4)
        && words.any(|word| word.eq_ignore_ascii_case(b"BLOCK"))
}

fn is_waiting(server: &Server, client: &Bytes) -> bool {
    server.clients().get(client).is_some_and(|client| client.waiting().is_some())
}

/// The first of `prefix-from` and the names after it that `is_free` accepts.
fn first_client(prefix: &str, from: usize, is_free: &dyn Fn(&Bytes) -> bool) -> Bytes {
    let mut names = (from..).map(|number| Bytes::from(format!("{prefix}-{number}").as_str()));
    names.find(is_free).unwrap_or_default()
}
