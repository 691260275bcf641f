//! From a capture or pasted replies to a stored history that ends in the same state.

use std::ops::Range;
use std::rc::Rc;

use pelscope_redis::{Bytes, Release};
use serde::Serialize;

use super::plan::{self, Pace};
use super::snapshot::{ReplyTime, Snapshot};
use super::state::{GroupState, StreamState};
use super::{LoadError, assume};
use crate::base::catalogue::Catalogue;
use crate::base::limits::CLOCK_MS;
use crate::base::phrases::name;
use crate::history::script::{DEFAULT_START, Writer, advance_line};
use crate::history::{Gap, GapKind, Setup, Start};

const DEFAULT_KEY: &str = "stream";
/// The IDs that can pass for a time: from 2017, when streams came, to 2100.
pub const CLOCK_IDS: Range<u64> = 1_483_228_800_000..4_102_444_800_000;
/// The most sentences about what a load does not know.
const GAPS_SAID: usize = 8;

/// What the text may not say, or may say wrongly.
#[derive(Debug, Default)]
pub struct LoadOptions {
    /// Otherwise it comes from the capture or a pasted command line.
    pub key: Option<String>,
    /// The clock, in Unix milliseconds.
    pub now: Option<u64>,
    /// Otherwise it comes from INFO or the replies' fields.
    pub release: Option<Release>,
}

/// Where the clock of a loaded stream came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ClockSource {
    /// The options.
    Given,
    /// The server's reply to TIME.
    Time,
    /// The newest timestamp in the replies.
    Newest,
    /// The replies hold no time at all.
    Default,
}

/// A real stream, as a history that rebuilds it.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LoadedStream"))]
#[serde(rename_all = "camelCase")]
pub struct Loaded {
    /// A stored history, all of it set-up, that ends in the stream's state.
    pub history: String,
    /// The stream's key.
    pub key: String,
    /// The clock at the end of the history, in Unix milliseconds.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub now: u64,
    /// Where that came from.
    pub clock_source: ClockSource,
    /// The server that the history answers as.
    pub server: Release,
    /// What was loaded, which server it is, and then what the text did not say.
    pub notes: Vec<String>,
}

/// Reads and loads in one call.
pub fn load(text: &str, options: &LoadOptions, catalogue: &Catalogue) -> Result<Loaded, LoadError> {
    Snapshot::read(text)?.load(options, catalogue)
}

impl Snapshot {
    /// Writes the history. It does not run it: whoever opens it does that, once.
    pub fn load(&self, options: &LoadOptions, catalogue: &Catalogue) -> Result<Loaded, LoadError> {
        let named = options.key.as_deref().map(Bytes::from_label).or(self.key.clone());
        let key = named.clone().unwrap_or_else(|| DEFAULT_KEY.into());
        let (now, clock_source) = self.choose_clock(options.now)?;
        let (release, about_server) = match options.release {
            Some(release) => {
                (release, catalogue.say("loaded.server-given", &[("server", &release.title())]))
            }
            None => self.clues.choose(catalogue),
        };
        let (stream, gaps) = assume::state(self, &key, Start { now, release })?;

        let mut notes = vec![self.summary(&key, &stream, catalogue), about_server];
        notes.extend(describe_gaps(gaps.iter(), catalogue));
        let caveats = self.caveats(&stream, named.is_some(), clock_source);
        notes.extend(caveats.iter().filter(|it| it.1).map(|it| catalogue.say(it.0, &[])));

        let history = write(&key, &stream, Start { now, release }, gaps);
        Ok(Loaded { history, key: key.label(), now, clock_source, server: release, notes })
    }

    fn summary(&self, key: &Bytes, stream: &StreamState, catalogue: &Catalogue) -> String {
        let counts =
            self.groups.values().map(|it| it.pending_count.unwrap_or(it.pending.len() as u64));
        let entries = self.info.as_ref().map_or(stream.entries.len() as u64, |info| info.length);
        catalogue.say(
            if self.info.is_some() { "loaded.summary" } else { "loaded.summary-groups" },
            &[
                ("key", &key.label()),
                ("entries", &entries),
                ("groups", &self.group_count.unwrap_or(0).max(self.groups.len() as u64)),
                ("pending", &counts.fold(0, u64::saturating_add)),
            ],
        )
    }

    /// Each sentence's key, and whether it applies.
    fn caveats(
        &self,
        stream: &StreamState,
        is_named: bool,
        clock: ClockSource,
    ) -> [(&'static str, bool); 8] {
        let has_several_released = |group: &GroupState| {
            group.pending.iter().filter(|(_, record)| record.owner.is_none()).count() > 1
        };
        let info = self.info.as_ref();
        [
            ("loaded.no-key", !is_named),
            ("loaded.clock-newest", clock == ClockSource::Newest && self.time.is_none()),
            ("loaded.clock-stale", clock == ClockSource::Newest && self.time.is_some()),
            ("loaded.clock-default", clock == ClockSource::Default),
            ("loaded.release-order", stream.groups.values().any(has_several_released)),
            ("loaded.idmp", info.is_some_and(|info| info.remembers_messages)),
            ("loaded.nodes", info.is_some_and(|info| info.has_several_nodes)),
            ("loaded.inexact", !plan::is_exact(stream)),
        ]
    }

    fn choose_clock(&self, given: Option<u64>) -> Result<(u64, ClockSource), LoadError> {
        // The last time that the server is known to have seen, and the last that IDs suggest.
        let (mut newest, mut suggested) = (None, self.info.as_ref().map(|info| info.last_id.ms));
        for group in self.groups.values() {
            let contacts =
                group.consumers.values().flat_map(|it| it.seen.into_iter().chain(it.active));
            let owned = group.pending.iter().filter(|(_, record)| record.owner.is_some());
            let deliveries = owned.map(|(id, record)| (id.ms, record.delivered));
            for (added, time) in deliveries.chain(contacts.map(|time| (0, time))) {
                match time {
                    ReplyTime::At(time) => newest = newest.max(Some(time)),
                    ReplyTime::Ago(idle) => suggested = suggested.max(added.checked_add(idle)),
                }
            }
            suggested = suggested.max(group.last_delivered.map(|id| id.ms));
        }
        let chosen =
            match (given, self.time, newest.max(suggested.filter(|ms| CLOCK_IDS.contains(ms)))) {
                (Some(now), ..) => (now, ClockSource::Given),
                // A TIME from just before the reply can be older than the reply's own times.
                (_, Some(now), _) if Some(now) >= newest => (now, ClockSource::Time),
                (.., Some(now)) => (now, ClockSource::Newest),
                _ => (DEFAULT_START, ClockSource::Default),
            };
        match newest {
            _ if chosen.0 > CLOCK_MS => Err(LoadError::ClockOutOfRange),
            Some(newest) if chosen.0 < newest => Err(LoadError::ClockBehind { newest }),
            _ => Ok(chosen),
        }
    }
}

/// The first few things that a load does not know, as sentences.
pub fn describe_gaps<'a>(
    gaps: impl Iterator<Item = &'a Gap>,
    catalogue: &Catalogue,
) -> Vec<String> {
    let mut sentences = Vec::new();
    for sentence in gaps.filter_map(|gap| describe_gap(gap, catalogue)) {
        if sentences.len() == GAPS_SAID {
            break;
        } else if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    sentences
}

/// A consumer's missing records have no sentence, since its group's gap counts them.
fn describe_gap(gap: &Gap, catalogue: &Catalogue) -> Option<String> {
    let suffix = match (gap.kind, &gap.consumer, gap.count) {
        (GapKind::Pending, Some(_), _) => return None,
        (GapKind::Consumers, Some(_), _) => "-times",
        (GapKind::Payloads | GapKind::Counters, ..) | (_, _, 1..) => "",
        _ => "-uncounted",
    };
    let key = format!("unknown.{}{suffix}", gap.kind.name());
    Some(catalogue.say(&key, &[("group", &name(&gap.group)), ("n", &gap.count)]))
}

fn write(key: &[u8], stream: &StreamState, end: Start, gaps: Vec<Gap>) -> String {
    let commands = plan::commands(key, stream, end.now, Pace::Timed);
    let mut now = commands.first().map_or(end.now, |command| command.time);
    let waits = commands.windows(2).filter(|pair| pair[0].time < pair[1].time).count();
    let setup = Setup { steps: commands.len() + waits, loaded: Some(Rc::new(gaps)) };
    let mut history = Writer::new(Start { now, ..end }, &setup).finish();
    history.reserve(commands.iter().map(|command| command.line.len() + 1).sum());
    for command in commands {
        if command.time > now {
            history.extend([&advance_line(command.time - now), "\n"]);
            now = command.time;
        }
        history.extend([&command.line, "\n"]);
    }
    history
}
