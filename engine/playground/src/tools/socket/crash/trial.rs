//! One run of the worker: when to kill it, when to jump the clock, and when nothing more will happen.
//!
//! The worker is *idle* when it is blocked, or has polled and got nothing. A *round* is one jump of
//! the clock for an idle worker. *Progress* is a change to a stream, a delivery, or a `done` line.

use pelscope_redis::{Bytes, Id, Server, Words};

use super::points::{Point, Side};
use super::watch::{Quiet, Watch};
use super::{CrashFindingKind, Habits};
use crate::history::Playground;
use crate::tools::socket::{Options, Output, SocketServer};

const MINUTE: u64 = 60_000;
/// The jumps of the first rounds after progress. They start small, so that keys with a long life
/// do not expire before they would in practice. Every later round jumps an hour.
const JUMPS: [u64; 4] = [MINUTE, 10 * MINUTE, 60 * MINUTE, 24 * 60 * MINUTE];
/// The real time between those later rounds.
const ROUND_MS: u64 = 15;
/// How long an idle worker with one connection may keep an entry, before its pace is known.
const FIRST_HOLD_MS: u64 = 300;
/// How long an idle worker is watched when Redis has nothing more to give it.
const SHORT_PATIENCE_MS: u64 = 100;
/// After this long without a command or a `done` line, a worker that is not idle has hung.
const SILENCE_MS: u64 = 10_000;
/// With this many deliveries for each entry of the set-up, the worker retries for ever.
const ENDLESS_DELIVERIES: usize = 30;

/// What the caller must do with the worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Let it run.
    Wait,
    /// Kill it. When its output has been read, call [`Trial::restart`] and start it again.
    Crash,
    /// Kill it. When its output has been read, the trial is over.
    Finish,
}

/// A server for one run of the worker, with at most one crash.
///
/// Times are real milliseconds from any origin. Call [`Self::poll`] after each other call, and every
/// few milliseconds. Then write out [`Self::take_outputs`].
pub struct Trial {
    pub(super) playground: Playground,
    sockets: SocketServer,
    pub(super) watch: Watch,
    /// The steps up to here show all that happened.
    pub(super) telling_steps: usize,
    pub(super) is_endless: bool,
    patience_ms: u64,
    /// How many connections the running worker has made.
    connections: usize,
    /// The worker's pace is known: from the first trial, or since it was left alone with an entry.
    knows_pace: bool,
}

impl Trial {
    pub(super) fn new(
        setup: &Playground,
        point: Option<Point>,
        habits: Habits,
        patience_ms: u64,
    ) -> Self {
        let playground = setup.fork();
        Self {
            sockets: SocketServer::new(&playground, Options::default()),
            knows_pace: point.is_some(),
            watch: Watch::new(playground.server(), point, habits),
            telling_steps: playground.len(),
            playground,
            is_endless: false,
            patience_ms,
            connections: 0,
        }
    }

    /// Numbers a new connection.
    pub fn open(&mut self) -> u32 {
        self.connections += 1;
        self.sockets.open()
    }

    /// Like [`SocketServer::receive`].
    pub fn receive(&mut self, id: u32, bytes: &[u8], unsent: usize, now: u64) {
        let mut gate = |server: &Server, client: &Bytes, request: &Words| {
            self.watch.admit(server, client, request, now)
        };
        self.sockets.receive_through(&mut self.playground, id, bytes, unsent, &mut gate);
    }

    /// Like [`SocketServer::close`].
    pub fn close(&mut self, id: u32) {
        self.sockets.close(&mut self.playground, id);
    }

    /// Takes a line of the worker's standard output.
    pub fn printed(&mut self, line: &str, now: u64) {
        let mut words = line.split_ascii_whitespace();
        if words.next() == Some("done")
            && let Some(id) = words.next().and_then(Id::from_printed)
        {
            *self.watch.tally.done.entry(id).or_default() += 1;
            self.watch.heard_at = Some(now);
            self.watch.note_progress(now);
        }
    }

    /// The killed worker is gone, and a new one is about to start.
    pub fn restart(&mut self) {
        self.sockets.close_all(&mut self.playground);
        self.watch.tally.restart();
        self.watch.has_looked = false;
        self.telling_steps = self.playground.len();
        (self.watch.is_dying, self.connections) = (false, 0);
        (self.watch.quiet, self.watch.heard_at) = (Quiet::default(), None);
    }

    /// Jumps the clock if it is time to, and says what to do with the worker.
    pub fn poll(&mut self, now: u64) -> Order {
        if self.watch.is_dying {
            return Order::Crash;
        }
        if self.connections == 0 {
            return Order::Wait;
        }
        if self.watch.tally.deliveries > ENDLESS_DELIVERIES * self.watch.tally.owed().max(1) {
            self.is_endless = true;
            return self.give_up();
        }
        if self.watch.quiet.has_polled || self.sockets.blocked(&self.playground).next().is_some() {
            return self.poll_idle(now);
        }
        let silence = now.saturating_sub(*self.watch.heard_at.get_or_insert(now));
        let quiet = now.saturating_sub(*self.watch.quiet.since.get_or_insert(now));
        let most = SILENCE_MS.max(self.patience_ms);
        // A worker that has hung may still send heartbeats.
        if silence > most || quiet > 3 * most { self.give_up() } else { Order::Wait }
    }

    fn give_up(&mut self) -> Order {
        self.telling_steps = self.playground.len();
        Order::Finish
    }

    /// The replies to write. A worker that is being killed gets none.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        let outputs = self.sockets.take_outputs();
        if self.watch.is_dying { Vec::new() } else { outputs }
    }

    /// Like [`SocketServer::take_notices`].
    pub fn take_notices(&mut self) -> Vec<String> {
        self.sockets.take_notices()
    }

    /// Like [`SocketServer::last_actions`].
    pub fn last_actions(&self) -> Vec<String> {
        self.sockets.last_actions(&self.playground)
    }

    /// Why the first trial can tell nothing about crashes, if that is so.
    pub fn problem(&self) -> Option<&'static str> {
        if self.watch.tally.sources.is_empty() {
            Some("The worker never read a stream, and so never printed `done ID` for an entry.")
        } else if self.watch.tally.owed() == 0 {
            Some(
                "The worker had nothing to do, and so never printed `done ID` for an entry. The \
                 set-up must add entries to the stream that the worker reads.",
            )
        } else if self.watch.tally.done.is_empty() {
            Some(
                "The worker never printed `done ID`. It must print that line to standard output, \
                 and flush it, when the work for an entry has taken effect.",
            )
        } else {
            None
        }
    }

    /// When the worker was killed, as the end of a sentence.
    pub fn crash_point(&self) -> Option<String> {
        let command = self.watch.crashed_at.as_ref()?;
        Some(match self.watch.point.as_ref()?.side {
            Side::Before => format!("just before `{command}` takes effect"),
            Side::After => format!("after `{command}` takes effect, but before the reply"),
        })
    }

    /// What the first trial found out. A worker that retries for ever has no end of points.
    pub(super) fn lessons(&self) -> (Habits, Vec<Point>) {
        let habits =
            Habits { sources: self.watch.tally.sources.clone(), work_ms: self.watch.work_ms };
        (habits, if self.is_endless { Vec::new() } else { self.watch.found_points.clone() })
    }

    pub(super) fn server(&self) -> &Server {
        self.sockets.server(&self.playground)
    }

    fn poll_idle(&mut self, now: u64) -> Order {
        let waited = now.saturating_sub(*self.watch.quiet.since.get_or_insert(now));
        let flaws = self.watch.tally.flaws(self.server());
        let is_holding = flaws.iter().any(|flaw| self.watch.tally.is_held(flaw));
        let has = |kind| flaws.iter().any(|flaw| flaw.kind == kind);
        let is_first = self.watch.point.is_none();
        let (rounds, patience) = if is_holding || has(CrashFindingKind::Stuck) {
            // A worker that has looked once may look again on a timer, which no jump can hurry.
            let may_look = self.watch.has_looked && !self.watch.quiet.has_looked_again;
            let least = if may_look { SILENCE_MS } else { 2 * self.watch.work_ms };
            (JUMPS.len(), self.patience_ms.max(least))
        } else if has(CrashFindingKind::Lost) {
            (2, SHORT_PATIENCE_MS)
        } else {
            // One round shows whether the worker exits when it has nothing to do.
            (usize::from(is_first), 0)
        };
        if self.watch.quiet.rounds <= 1 {
            self.telling_steps = self.playground.len();
        }
        if self.watch.quiet.rounds >= rounds && waited >= patience {
            return Order::Finish;
        }
        // A worker may wait for more on one connection while it works. A jump would then make it
        // claim its own entry.
        let hold = (2 * self.watch.work_ms + ROUND_MS).max(match self.connections {
            _ if self.knows_pace => 0,
            1 => FIRST_HOLD_MS,
            _ => self.patience_ms,
        });
        let is_too_soon = match self.watch.quiet.rounds {
            0 => is_holding && waited < hold,
            rounds if rounds < JUMPS.len() => false,
            _ => now < self.watch.quiet.jumped_at + ROUND_MS,
        };
        if !is_too_soon {
            self.knows_pace |= is_holding;
            self.jump(now);
        }
        if self.watch.is_dying { Order::Crash } else { Order::Wait }
    }

    fn jump(&mut self, now: u64) {
        let ms = JUMPS.get(self.watch.quiet.rounds).copied().unwrap_or(60 * MINUTE);
        self.watch.quiet.rounds += 1;
        (self.watch.quiet.jumped_at, self.watch.quiet.has_polled) = (now, false);
        self.watch.quiet.repeats.clear();
        self.watch.heard_at = Some(now);
        let mut before = self.server().clone();
        let waits = before.clients().clone();
        let outcome = before.advance(ms);
        if self.sockets.advance(&mut self.playground, ms).is_err()
            || !self.watch.tally.note_events(&outcome.events, false)
        {
            return;
        }
        // A blocked XREADGROUP with CLAIM takes effect only now.
        self.watch.note_progress(now);
        let wait = outcome.woken.iter().find_map(|woken| waits.get(&woken.client)?.waiting());
        if let Some(wait) = wait {
            let place = self.watch.places.effect("XREADGROUP");
            self.watch.reach(place, &[Side::After], &wait.words().collect());
        }
    }
}
