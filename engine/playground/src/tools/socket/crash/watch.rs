//! Follows the worker's commands, and stops it at its crash point.

use std::collections::BTreeMap;

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Bytes, Server, Words};

use super::Habits;
use super::points::{Place, Places, Point, Side, data_command};
use super::tally::Tally;
use crate::tools::socket::connections::short_line;

/// A stream command that has no effect this many times in a row is a poll.
const POLL_REPEATS: usize = 3;

pub struct Watch {
    /// It is absent in the first trial.
    pub point: Option<Point>,
    /// The command at which the worker was killed.
    pub crashed_at: Option<String>,
    /// The worker has come to its crash point, and has not been restarted yet.
    pub is_dying: bool,
    pub tally: Tally,
    pub places: Places,
    pub found_points: Vec<Point>,
    /// See [`Habits::work_ms`].
    pub work_ms: u64,
    pub quiet: Quiet,
    /// When the worker last sent a command or printed `done`.
    pub heard_at: Option<u64>,
    /// The running worker has looked for entries to claim.
    pub has_looked: bool,
}

/// What has happened since the last progress.
#[derive(Default)]
pub struct Quiet {
    pub since: Option<u64>,
    pub rounds: usize,
    pub jumped_at: u64,
    pub has_polled: bool,
    /// It has looked for entries to claim after the clock had jumped.
    pub has_looked_again: bool,
    pub repeats: BTreeMap<&'static str, usize>,
}

impl Watch {
    pub fn new(start: &Server, point: Option<Point>, habits: Habits) -> Self {
        Self {
            point,
            crashed_at: None,
            is_dying: false,
            tally: Tally::new(start, habits.sources),
            places: Places::default(),
            found_points: Vec::new(),
            work_ms: habits.work_ms,
            quiet: Quiet::default(),
            heard_at: None,
            has_looked: false,
        }
    }

    /// Looks at a command before it runs, and says whether it may.
    pub fn admit(&mut self, server: &Server, client: &Bytes, request: &Words, now: u64) -> bool {
        if self.is_dying {
            return false;
        }
        self.heard_at = Some(now);
        let words: Vec<_> = request.iter().collect();
        let (Some(name), Some(reading)) = (data_command(&words), Reading::of(&words)) else {
            return true;
        };
        self.tally.note_sources(&reading);
        if matches!(name, "XAUTOCLAIM" | "XPENDING") {
            self.has_looked = true;
            self.quiet.has_looked_again |= self.quiet.rounds > 0;
        }
        let is_queued = server.clients().get(client).is_some_and(|it| it.queued().is_some());
        if is_queued && name != "EXEC" {
            return true;
        }
        let events = server.clone().execute(client, &words).events;
        let place = if self.tally.note_events(&events, name == "XREAD") {
            self.note_progress(now);
            Some(self.places.effect(name))
        } else {
            self.note_no_effect(&reading);
            self.places.no_effect(name, request)
        };
        let side = place.and_then(|it| self.reach(it, &[Side::Before, Side::After], request));
        if side == Some(Side::After) && name == "EXEC" {
            self.tally.note_commit(&events);
        }
        side != Some(Side::Before)
    }

    /// The worker has come to a place. It returns the side on which the worker crashes, if it does.
    pub fn reach(&mut self, place: Place, sides: &[Side], request: &Words) -> Option<Side> {
        let Some(point) = &self.point else {
            self.found_points.extend(sides.iter().map(|&side| Point { place, side }));
            return None;
        };
        if self.crashed_at.is_some() || !point.is_at(place) {
            return None;
        }
        (self.is_dying, self.crashed_at) = (true, Some(short_line(request)));
        Some(point.side)
    }

    pub fn note_progress(&mut self, now: u64) {
        let quiet =
            std::mem::replace(&mut self.quiet, Quiet { since: Some(now), ..Quiet::default() });
        if let (None, Some(since), true) = (&self.point, quiet.since, self.tally.deliveries > 0)
            && quiet.rounds == 0
        {
            self.work_ms = self.work_ms.max(now.saturating_sub(since));
        }
    }

    fn note_no_effect(&mut self, reading: &Reading<'_>) {
        let name = reading.command.name;
        let repeats = self.quiet.repeats.entry(name).or_default();
        *repeats += 1;
        let reads_new = name == "XREAD" || reading.values(Role::After).any(|id| id == b">");
        self.quiet.has_polled |= reads_new || name.starts_with('X') && *repeats >= POLL_REPEATS;
    }
}
