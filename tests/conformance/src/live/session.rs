//! Plays one script on the real server, with a connection for each named client.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::time::Instant;

use pelscope_redis::{Server, Setting};

use super::connection::{Connection, PATIENCE};
use super::process::Process;
use crate::{Answer, Input, Word, is};

struct Client<'a> {
    connection: Connection,
    id: String,
    /// The first one is blocked, and the server holds the others.
    unanswered: VecDeque<&'a [Word]>,
    wait: Option<Wait>,
}

#[derive(Clone, Copy)]
struct Wait {
    order: u64,
    deadline: Option<u64>,
}

pub(super) struct Session<'a> {
    process: &'a mut Process,
    control: &'a mut Connection,
    clients: BTreeMap<&'a Word, Client<'a>>,
    now: u64,
    waits_begun: u64,
    /// A CLAIM reader's timer outlives its wait, and makes the key's other readers read again.
    has_claim_timer: bool,
    /// The answers to each input played so far.
    pub steps: Vec<Vec<Answer>>,
}

impl<'a> Session<'a> {
    pub fn new(process: &'a mut Process, control: &'a mut Connection, now: u64) -> Self {
        Self {
            process,
            control,
            clients: BTreeMap::new(),
            now,
            waits_begun: 0,
            has_claim_timer: false,
            steps: Vec::new(),
        }
    }

    /// `stops[n]` holds the times, within input `n`, at which a waiting client is expected to wake.
    pub fn play(&mut self, script: &'a [Input], stops: &[Vec<u64>]) -> io::Result<()> {
        // A timer left by an earlier script would wake this one's clients: let them all fire.
        self.process.tick_at(i64::MAX as u64 / 2000)?;
        let mut reset = vec!["FLUSHALL".to_string()];
        reset.extend(Setting::available(self.process.release).map(|setting| {
            format!("CONFIG SET {} {}", setting.name(), Server::default().setting(setting))
        }));
        self.control.call(&reset)?;
        self.process.tick_at(self.now)?;
        self.settle(&mut Vec::new())?;

        while let Some(input) = script.get(self.steps.len()) {
            let mut answers = Vec::new();
            match input {
                Input::Command { client, words }
                    if self.anyone_waits() || needs_own_turn(words) =>
                {
                    let client = self.client(client)?;
                    client.connection.send(&[words])?;
                    client.unanswered.push_back(words);
                    self.settle(&mut answers)?;
                }
                Input::Command { client, .. } => {
                    self.pipeline(client, &script[self.steps.len()..])?;
                    continue;
                }
                Input::Advance(ms) => {
                    let stops = stops.get(self.steps.len()).map_or(&[][..], Vec::as_slice);
                    self.advance(*ms, stops, &mut answers)?;
                }
                Input::Disconnect(client) => {
                    self.clients.remove(client);
                    self.settle(&mut answers)?;
                }
            }
            self.steps.push(answers);
        }
        Ok(())
    }

    fn anyone_waits(&self) -> bool {
        self.clients.values().any(|client| client.wait.is_some())
    }

    fn client(&mut self, name: &'a Word) -> io::Result<&mut Client<'a>> {
        if !self.clients.contains_key(name) {
            let mut connection = Connection::open(&self.process.socket())?;
            let id = connection.call(&["CLIENT ID"])?.bytes().escape_ascii().to_string();
            let client = Client { connection, id, unanswered: VecDeque::new(), wait: None };
            self.clients.insert(name, client);
        }
        Ok(self.clients.get_mut(name).expect("just connected"))
    }

    /// Sends at once the run of `name`'s commands that can neither wait nor wake anyone.
    fn pipeline(&mut self, name: &'a Word, script: &[Input]) -> io::Result<()> {
        let run = script.iter().map_while(|input| match input {
            Input::Command { client, words } if client == name && !needs_own_turn(words) => {
                Some(words.as_slice())
            }
            _ => None,
        });
        let run: Vec<_> = run.collect();
        self.client(name)?.connection.send(&run)?;
        for _ in run {
            let wire = self.client(name)?.connection.reply()?;
            self.steps.push(vec![Answer { client: name.clone(), wire }]);
        }
        Ok(())
    }

    /// Collects replies until every client that lacks one is, by the server's own count, blocked.
    fn settle(&mut self, answers: &mut Vec<Answer>) -> io::Result<()> {
        let started = Instant::now();
        loop {
            // Whatever was sent before this PING is handled in the same turn of the event loop, or
            // an earlier one, and that turn's replies are written before INFO is read.
            self.control.call(&["PING"])?;
            let report = self.control.call(&["INFO clients"])?;
            let mut closed = Vec::new();
            for (name, client) in &mut self.clients {
                while !client.unanswered.is_empty()
                    && let Some(wire) = client.connection.arrived()?
                {
                    let command = client.unanswered.pop_front().unwrap_or_default();
                    client.wait = None;
                    let has_quit = is(command, 0, "QUIT") && wire == b"+OK\r\n";
                    answers.push(Answer { client: (*name).clone(), wire });
                    if has_quit {
                        closed.push(*name);
                        break;
                    }
                }
            }
            self.clients.retain(|name, _| !closed.contains(name));
            let waiting = self.clients.values().filter(|client| !client.unanswered.is_empty());
            let expected = format!("\nblocked_clients:{}\r", waiting.count());
            // A flush counts as blocked while another thread frees the memory.
            let mut fronts = self.clients.values().filter_map(|client| client.unanswered.front());
            let only_reads = fronts.all(|words| !is_flush(words));
            if only_reads && String::from_utf8_lossy(report.bytes()).contains(&expected) {
                break;
            }
            if started.elapsed() > PATIENCE {
                return Err(io::Error::other("a client is neither answered nor blocked"));
            }
        }
        for client in self.clients.values_mut().filter(|client| client.wait.is_none()) {
            if let Some(words) = client.unanswered.front() {
                self.waits_begun += 1;
                let timeout = option(words, "BLOCK").filter(|&ms| ms > 0);
                client.wait = Some(Wait {
                    order: self.waits_begun,
                    deadline: timeout.map(|ms| self.now.saturating_add(ms)),
                });
                self.has_claim_timer |= option(words, "CLAIM").is_some();
            }
        }
        Ok(())
    }

    /// Moves the clock, stopping just before each expected wake (when nothing should happen) and on it.
    fn advance(&mut self, ms: u64, stops: &[u64], answers: &mut Vec<Answer>) -> io::Result<()> {
        let target = self.now + ms;
        loop {
            let timeouts = self.clients.values().filter_map(|client| client.wait?.deadline);
            let expected = stops.iter().flat_map(|&stop| [stop.saturating_sub(1), stop]);
            let ahead = timeouts.chain(expected).filter(|&time| time > self.now);
            self.now = ahead.fold(target, u64::min);
            self.fire_timers(answers)?;
            if self.now == target {
                return Ok(());
            }
        }
    }

    /// Left alone, Redis fires a waiting client's timers only once their deadline has passed.
    /// This fires them on it.
    fn fire_timers(&mut self, answers: &mut Vec<Answer>) -> io::Result<()> {
        // One sweep for expired keys may start part of the way through them; two see them all.
        for _sweep in 0..2 {
            self.process.tick_at(self.now)?;
            self.settle(answers)?;
        }

        if self.has_claim_timer {
            // CLAIM's timer goes by the time at which the turn began; the read it wakes does not.
            self.process.glimpse_after(self.now)?;
            self.control.call(&["DEBUG SLEEP 0"])?;
            self.settle(answers)?;
        }

        let waits = self.clients.values().filter_map(|client| Some((client.wait?, &client.id)));
        let mut due: Vec<_> = waits.filter(|(wait, _)| wait.deadline == Some(self.now)).collect();
        due.sort_by_key(|(wait, _)| wait.order);
        let unblock: Vec<_> = due.iter().map(|(_, id)| format!("CLIENT UNBLOCK {id}")).collect();
        if !unblock.is_empty() {
            self.control.call(&unblock)?;
            self.settle(answers)?;
        }
        Ok(())
    }
}

fn is_flush(words: &[Word]) -> bool {
    is(words, 0, "FLUSHALL") || is(words, 0, "FLUSHDB")
}

/// Whether the command may block or end its connection, so that no other can be sent with it.
fn needs_own_turn(words: &[Word]) -> bool {
    is(words, 0, "QUIT") || (1..words.len()).any(|at| is(words, at, "BLOCK"))
}

/// A numeric option of a read that the server has accepted. The last one given counts.
fn option(words: &[Word], name: &str) -> Option<u64> {
    let (mut at, mut found) = (1, None);
    while at < words.len() && !is(words, at, "STREAMS") {
        if is(words, at, name) {
            found = str::from_utf8(words.get(at + 1)?).ok()?.parse().ok();
        }
        at += match (is(words, at, "GROUP"), is(words, at, "NOACK")) {
            (true, _) => 3,
            (_, true) => 1,
            _ => 2,
        };
    }
    found
}
