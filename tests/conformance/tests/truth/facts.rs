//! What each kind of fact claims about the state before and after the command that it is about.

use pelscope::explain::{Detail, Fact, Kind};
use pelscope_conformance::{Wire, Word, is};
use pelscope_redis::commands::Role;
use pelscope_redis::event::MAX_DELIVERIES;
use pelscope_redis::{Bytes, Client, Id, Server};

use crate::state::{Ending, Group, Record, State, has_word, ids_in, number, values};
use crate::watcher::Change;
use crate::{Taken, Verdict, require};

/// A list of this many names is printed with "and others".
pub const CUT_SHORT: usize = 4;

/// A fact must hold for each of its groups with each of its entries, at some command of the step.
pub fn check(taken: &Taken, fact: &Fact) -> Verdict {
    let groups: Vec<&[u8]> = fact.groups.iter().map(|name| &**name).collect();
    let ids: Vec<Id> = fact.ids.iter().collect();
    for group in if groups.is_empty() { vec![&[][..]] } else { groups } {
        for &id in if ids.is_empty() { &[Id::MIN][..] } else { &ids } {
            let claim = |change| Claim { taken, fact, change, group, id }.holds() == Some(true);
            require(taken.changes.iter().any(claim), fact.kind.key(), || {
                let notes = taken.playground.last_step().unwrap().notes();
                let text: Vec<_> = notes.iter().map(|note| &note.text).collect();
                format!("not for {id} in {}: {text:?}", group.escape_ascii())
            })?;
        }
    }
    Ok(())
}

/// A fact, for one group and one entry, at one command.
struct Claim<'a> {
    taken: &'a Taken<'a>,
    fact: &'a Fact,
    change: &'a Change,
    group: &'a [u8],
    id: Id,
}

fn names(list: &[Bytes], name: &Word) -> bool {
    list.len() == CUT_SHORT || list.iter().any(|listed| **listed == **name)
}

impl<'a> Claim<'a> {
    fn is(&self, command: &str) -> bool {
        is(&self.change.words, 0, command)
    }

    fn has(&self, keyword: &str) -> bool {
        has_word(&self.change.words, keyword)
    }

    fn both<T>(&self, look: impl Fn(&'a State) -> T) -> (T, T) {
        (look(&self.change.before), look(&self.change.after))
    }

    fn records(&self) -> (Option<&'a Record>, Option<&'a Record>) {
        self.both(|state| state.record(&self.fact.key, self.group, self.id))
    }

    fn groups(&self) -> (Option<&'a Group>, Option<&'a Group>) {
        self.both(|state| state.group(&self.fact.key, self.group))
    }

    fn stored(&self) -> (bool, bool) {
        self.both(|state| state.stores(&self.fact.key, self.id))
    }

    fn number(&self) -> Option<u64> {
        match self.fact.detail {
            Detail::Number(number)
            | Detail::Duration(number)
            | Detail::Cursor { passed: number, .. } => Some(number),
            _ => None,
        }
    }

    fn replied_id(&self) -> bool {
        self.change.reply.as_ref().is_some_and(|reply| ids_in(reply).contains(&self.id))
    }

    /// The reply is an error that has these words in it.
    fn refused(&self, words: &str) -> bool {
        let error = self.change.reply.as_ref().filter(|reply| reply.is_error());
        error.is_some_and(|error| error.to_string().contains(words))
    }

    /// The command meets the entry or the key more than once, so that the state shows only the sum.
    fn repeats(&self) -> bool {
        let named = values(&self.change.words, Role::Entry);
        let keys = values(&self.change.words, Role::Key);
        named.iter().filter(|word| Id::from_argument(word) == Some(self.id)).count() > 1
            || keys.iter().filter(|key| ***key == *self.fact.key).count() > 1
            // A CLAIM read can claim an entry that lies ahead, and then deliver it as new.
            || self.has("CLAIM") && self.groups().0.is_some_and(|group| group.cursor < self.id)
    }

    fn holds(&self) -> Option<bool> {
        let key = self.fact.kind.key();
        match key.split('.').next()? {
            "entry" | "lost" | "ack" => self.holds_of_entry(),
            "read" | "claim" | "nack" => self.holds_of_record(),
            "group" | "consumer" | "key" | "idmp" | "clock" => self.holds_of_keyspace(),
            "client" => self.holds_of_client(),
            "look" => self.holds_of_reply(),
            "fault" => self.holds_of_error(),
            _ => self.holds_of_refusal(),
        }
    }

    fn holds_of_entry(&self) -> Option<bool> {
        use Kind::*;
        let (Fact { key, owners, actors, .. }, id) = (self.fact, self.id);
        let ((was, now), (was_stored, is_stored)) = (self.records(), self.stored());
        let is_added = self.is("XADD")
            && !was_stored
            && self.change.after.streams.get(&**key)?.last_id == id
            && self.replied_id();
        let is_removed = (was_stored || is_added) && !is_stored;
        let is_gone = was.is_some() && now.is_none();
        let ending = self.groups().1.and_then(|group| group.endings.get(&id).copied());
        Some(match self.fact.kind {
            Added => is_added,
            AddedForGroups => {
                let at_end = self.taken.state();
                is_added && at_end.stores(key, id) && at_end.group(key, self.group)?.cursor < id
            }
            AddedBehindCursor => is_added && self.groups().1?.cursor >= id,
            Deleted => is_removed && !self.is("XTRIM") && !self.is("XADD"),
            Trimmed => is_removed && (self.is("XTRIM") || self.is("XADD")),
            Restored => is_added && was.is_some(),
            Acknowledged => is_gone && ending? == Ending::Acknowledged && is_stored,
            AcknowledgedAndDeleted => is_gone && ending? == Ending::Acknowledged && is_removed,
            AcknowledgedDangling => is_gone && ending? == Ending::Acknowledged && !was_stored,
            AcknowledgedAfterClaim | AcknowledgedLate => {
                let takeovers = &self.groups().1?.takeovers;
                ending? == Ending::Acknowledged
                    && takeovers
                        .iter()
                        .any(|(it, from, to)| *it == id && names(owners, from) && names(actors, to))
            }
            LeftDangling => is_removed && now.is_some(),
            DroppedByDelref => is_gone && ending? == Ending::Dropped && self.has("DELREF"),
            RemovedUnread => is_removed && ending? == Ending::Missed,
            DroppedWithConsumer => {
                is_gone && self.has("DELCONSUMER") && names(owners, was?.owner.as_ref()?)
            }
            DroppedByClaim => {
                is_gone && !was_stored && (self.is("XCLAIM") || self.is("XAUTOCLAIM"))
            }
            kind => unreachable!("{kind:?}"),
        })
    }

    fn holds_of_record(&self) -> Option<bool> {
        use Kind::*;
        let (Fact { kind, owners, actors, .. }, id) = (self.fact, self.id);
        let ((was, now), (group_before, group)) = (self.records(), self.groups());
        let is_passed = self.is("XREADGROUP") && group_before?.cursor < id && id <= group?.cursor;
        let consumer = values(&self.change.words, Role::Consumer).pop();
        let is_given =
            self.replied_id() && consumer.as_ref().is_some_and(|name| names(actors, name));
        match kind {
            ReadPastRemoved => {
                // An entry that went before the group was created has no ending there.
                let was_never_read = group?.endings.get(&id).is_none_or(|it| *it == Ending::Missed);
                return Some(is_passed && was_never_read && !self.stored().0 && now.is_none());
            }
            ReadWithNoAck => return Some(is_passed && is_given && now.is_none()),
            ReadWithNoAckWhilePending => {
                return Some(is_passed && is_given && self.has("NOACK") && now.is_some());
            }
            _ => {}
        }
        let now = now?;
        let is_taken = is_given && now.owner == consumer;
        let is_released = self.is("XNACK") && now.owner.is_none();
        if self.repeats() {
            return Some(is_taken || is_released);
        }
        let (from, to) = (was.map(|record| record.deliveries), now.deliveries);
        let within = |span: Option<(u64, u64)>, count| {
            span.is_some_and(|(least, most)| (least..=most).contains(&count))
        };
        // One entry that several commands move in the same way goes from its first count to its last.
        let has_counts = self.taken.changes.len() > 1
            || within(self.fact.after, to)
                && from.is_none_or(|from| within(self.fact.before, from));
        let was_owned =
            was.and_then(|record| record.owner.as_ref()).is_some_and(|owner| names(owners, owner));
        let is_claim =
            is_taken && (self.is("XCLAIM") || self.is("XAUTOCLAIM") || self.has("CLAIM"));
        let holds = match kind {
            Delivered => is_passed && is_taken && was.is_none(),
            DeliveredAsNew => is_passed && is_taken && was.is_some() && to == 1,
            Reread => {
                is_taken && was?.owner == now.owner && now.delivered_at == self.change.after.now
            }
            ClaimedFromOwner => is_claim && was_owned && was?.owner != now.owner,
            ClaimedAgain => is_claim && was?.owner == now.owner,
            ClaimedReleased => is_claim && was?.owner.is_none(),
            ClaimedFatal => is_claim && from? == MAX_DELIVERIES && to == MAX_DELIVERIES,
            ClaimedJustId => is_claim && self.has("JUSTID") && from? == to,
            ClaimedByForce => is_claim && self.has("FORCE") && was.is_none(),
            ReleasedSilent => is_released && was_owned && self.has("SILENT") && to + 1 == from?,
            ReleasedSilentAtZero => is_released && self.has("SILENT") && (from?, to) == (0, 0),
            ReleasedFail => is_released && was_owned && self.has("FAIL") && from? == to,
            ReleasedFatal => is_released && to == MAX_DELIVERIES && self.stored().1,
            ReleasedFatalDangling => is_released && to == MAX_DELIVERIES && !self.stored().1,
            ReleasedWithRetryCount => is_released && self.has("RETRYCOUNT"),
            ReleasedAgain => is_released && was?.owner.is_none(),
            ReleasedByForce => is_released && was.is_none() && self.stored().1,
            kind => unreachable!("{kind:?}"),
        };
        Some(holds && has_counts)
    }

    fn holds_of_keyspace(&self) -> Option<bool> {
        use Kind::*;
        let (Fact { key, actors, detail, .. }, change) = (self.fact, self.change);
        let (was, now) = self.groups();
        let (stream_before, stream) = self.both(|state| state.streams.get(&**key));
        let (ttl_before, ttl) = self.both(|state| state.keys.get(&**key).copied());
        let is_removed = ttl_before.is_some()
            && (ttl.is_none()
                || self.is("SET")
                || self.is("SETEX")
                || self.is("PSETEX")
                || self.is("RENAME"));
        let is_at_cursor = matches!(detail, Detail::Cursor { id, .. } if now.is_some_and(|group| group.cursor == *id));
        let has_consumer = |group: Option<&Group>| {
            group.is_some_and(|group| group.consumers.contains(&*actors[0]))
        };
        let remembered =
            |stream: Option<&crate::state::Stream>| stream.map_or(0, |it| it.remembered_messages);
        Some(match self.fact.kind {
            GroupCreated | GroupCreatedSkipping => {
                was.is_none()
                    && is_at_cursor
                    && self.number()? == stream?.between(Id::MIN, now?.cursor)
            }
            GroupDestroyed | GroupDestroyedWithPending => {
                now.is_none()
                    && stream.is_some()
                    && was?.pending.len() as u64 == self.number().unwrap_or(0)
            }
            CursorMoved => is_at_cursor && (was?.pending == now?.pending || self.is("XCLAIM")),
            CursorMovedBack => {
                is_at_cursor && self.number()? == stream?.between(now?.cursor, was?.cursor)
            }
            CursorMovedOn => {
                is_at_cursor && self.number()? == stream?.between(was?.cursor, now?.cursor)
            }
            ConsumerCreated => !has_consumer(was) && has_consumer(now),
            ConsumerDeleted => has_consumer(was) && !has_consumer(now),
            StreamCreated => ttl_before.is_none() && stream.is_some(),
            // A SET can give a time that has passed.
            StringSet => (ttl.is_some() || self.is("SET")) && stream.is_none(),
            KeyExpired if self.is("SET") => ttl.is_none(),
            KeyRemoved | KeyExpired => {
                is_removed && stream_before.is_none_or(|it| it.groups.is_empty())
            }
            KeyRemovedWithGroups | KeyExpiredWithGroups => {
                let (held, groups) = (stream_before?, stream_before?.groups.len() as u64);
                let pending = held.groups.values().map(|group| group.pending.len() as u64).sum();
                is_removed
                    && *detail
                        == Detail::Contents { entries: held.entries.len() as u64, groups, pending }
            }
            KeyRenamed => {
                let Detail::Name(name) = detail else { return None };
                ttl.is_none() && change.after.streams.get(&**name) == stream_before
            }
            KeyPersists => ttl_before?.is_some() && ttl?.is_none(),
            KeyExpires => ttl? == self.number(),
            LastIdSet => *detail == Detail::Id(stream?.last_id),
            SettingSet => self.is("CONFIG") && !self.refused(""),
            MessageRemembered => remembered(stream) > 0,
            IdempotenceConfigured => self.is("XCFGSET") && remembered(stream) == 0,
            MessagesForgotten => remembered(stream) < remembered(stream_before),
            ClockMoved | ClockMovedWhilePending => {
                self.number()? == self.taken.state().now - self.taken.state_before().now
            }
            kind => unreachable!("{kind:?}"),
        })
    }

    fn holds_of_client(&self) -> Option<bool> {
        use Kind::*;
        let (taken, name) = (self.taken, self.fact.actors.first()?);
        let client = |server: &'a Server| server.clients().get(name);
        let (was, now) = (client(taken.before), client(taken.playground.server()));
        let woken = &taken.playground.outcome()?.woken;
        let is_woken = |name: &Bytes| woken.iter().any(|woken| woken.client == *name);
        if !matches!(self.fact.kind, Woken | TimedOut) && is_woken(name) {
            // Its held commands ran, and no query shows a connection between those.
            return Some(true);
        }
        let queued =
            |client: Option<&Client>| client.and_then(Client::queued).map(|count| count as u64);
        Some(match self.fact.kind {
            Blocked => now?.waiting()?.until().is_none(),
            BlockedUntil => now?.waiting()?.until()? == taken.state().now + self.number()?,
            Woken | TimedOut => self.fact.actors.iter().all(is_woken),
            Held => was?.waiting().is_some() && taken.state() == taken.state_before(),
            TransactionOpened => queued(now)? == 0,
            Queued => queued(now)? == queued(was)? + 1 && taken.state() == taken.state_before(),
            TransactionRun | TransactionDiscarded => {
                queued(now).is_none() && queued(was) == self.number()
            }
            ProtocolSet => {
                (now?.protocol() == pelscope_redis::Protocol::Resp3) == (self.number()? == 3)
            }
            ClientNamed => self.is("CLIENT") || self.is("HELLO"),
            Disconnected => now.is_none() && taken.state() == taken.state_before(),
            kind => unreachable!("{kind:?}"),
        })
    }

    fn holds_of_reply(&self) -> Option<bool> {
        use Kind::*;
        let (reply, group) = (self.change.reply.as_ref()?, self.groups().1);
        let stream = self.change.after.streams.get(&*self.fact.key)?;
        let count = match self.fact.kind {
            Length => stream.entries.len(),
            EntriesReturned if self.is("XREAD") => {
                return Some(self.entries_read().contains(&self.number()?));
            }
            EntriesReturned | PendingList => reply.items().len(),
            PendingSummary => group?.pending.len(),
            PendingDangling => {
                group?.pending.keys().filter(|id| !stream.entries.contains(id)).count()
            }
            GroupList => stream.groups.len(),
            ConsumerList | ConsumerListWithoutActiveTime => group?.consumers.len(),
            kind => unreachable!("{kind:?}"),
        };
        Some(self.number()? == count as u64 && self.change.before == self.change.after)
    }

    /// How many entries XREAD's reply has for the key, each time that it names it.
    fn entries_read(&self) -> Vec<u64> {
        let parts: Vec<_> = match &self.change.reply {
            Some(Wire::Nest(b'%', items)) => items.chunks(2).collect(),
            reply => reply.iter().flat_map(Wire::items).map(Wire::items).collect(),
        };
        let own = parts.iter().filter(|part| part[0].bytes() == &*self.fact.key);
        own.map(|part| part[1].items().len() as u64).collect()
    }

    /// The sentence lists the groups that the stream has.
    fn lists_groups(&self) -> Option<bool> {
        let Detail::Groups(listed) = &self.fact.detail else { return None };
        let groups = self.change.after.streams.get(&*self.fact.key)?.groups.keys();
        Some(groups.take(CUT_SHORT).map(|name| &name[..]).eq(listed.iter().map(|name| &**name)))
    }

    fn holds_of_refusal(&self) -> Option<bool> {
        use Kind::*;
        let (Fact { key, actors, detail, .. }, change, id) = (self.fact, self.change, self.id);
        let (group, (was, now)) = (self.groups().1, self.records());
        let (stream_before, stream) = self.both(|state| state.streams.get(&**key));
        let (is_stored, is_still) = (self.stored().1, change.before == change.after);
        let is_absent = now.is_none() && (was.is_none() || self.repeats());
        let ending = group.and_then(|group| group.endings.get(&id).copied());
        let has_nothing_new = || Some(stream?.between(group?.cursor, Id::MAX) == 0);

        let is_history_read = self.is("XREADGROUP")
            && values(&change.words, Role::After).iter().any(|word| !word.starts_with(b">"));
        let is_trim = self.has("MAXLEN") || self.has("MINID");
        Some(match self.fact.kind {
            NothingNew if self.is("XREAD") => self.entries_read().is_empty() || self.repeats(),
            NothingNew => has_nothing_new()?,
            NeverResent => {
                has_nothing_new()?
                    && (self.number()? == group?.pending.len() as u64 || self.repeats())
            }
            NothingToTrim => {
                is_trim
                    && stream_before?.entries.is_subset(&stream?.entries)
                    && self.is_within_threshold()?
            }
            KeyTakenAsEmpty => {
                (!change.before.keys.contains_key(&**key) || self.repeats()) && !self.refused("")
            }
            GroupTakenAsEmpty => group.is_none() && !self.refused("") && self.lists_groups()?,
            NoConsumer => !self.groups().0?.consumers.contains(&*actors[0]),
            ConsumerExists => is_still && group?.consumers.contains(&*actors[0]),
            KeyExists => is_still && change.before.keys.contains_key(&**key),
            NotCreated => is_still && !change.after.keys.contains_key(&**key),
            Duplicate => self.replied_id() && stream_before?.entries == stream?.entries,
            EntryGone => !is_stored && stream?.ever.contains(&id),
            NoEntry => !stream?.ever.contains(&id),
            NotInStream => !is_stored,
            NotPending => is_absent || self.has("FORCE"),
            NotPendingUnread => is_absent && group?.cursor < id,
            NotPendingAcknowledged => is_absent && ending? == Ending::Acknowledged,
            NotPendingNoAck => is_absent && ending? == Ending::NoAck,
            NotPendingDropped => is_absent && ending? == Ending::Dropped,
            NotPendingSkipped => is_absent && group?.cursor >= id,
            NotIdle => {
                let Detail::Idle { idle, needed } = *detail else { return None };
                let is_right = |record: &Record| {
                    let real = change.after.now.saturating_sub(record.delivered_at);
                    real < needed && (id != self.fact.ids.first() || real == idle)
                };
                (was == now || self.repeats()) && was.into_iter().chain(now).any(is_right)
            }
            NothingToClaim => {
                let start = values(&change.words, Role::Start).pop()?;
                let start = Id::from_argument(&start).unwrap_or(Id::MAX);
                self.is("XAUTOCLAIM")
                    && group?.pending.keys().all(|id| *id < start || start == Id::MAX)
            }
            ScanUnfinished => crate::state::id(change.reply.as_ref()?.items().first()?)? == id,
            KeptForPending => self.has("ACKED") && is_stored && now.is_some(),
            KeptForUnread => self.has("ACKED") && is_stored && group?.cursor < id,
            KeptThoughAbsent => {
                let answers_two =
                    change.reply.as_ref()?.items().iter().any(|it| number(it) == Some(2));
                answers_two && !is_stored && (now.is_some() || group?.cursor < id)
            }
            ReleasedPassedOver => {
                let has_data = |(id, record): &(&Id, &Record)| {
                    record.owner.is_none() && change.after.stores(key, **id)
                };
                let with_data = group?.pending.iter().filter(has_data).count() as u64;
                self.number()? == with_data || self.repeats()
            }
            NoHistory => {
                let Detail::Id(bound) = *detail else { return None };
                let mut later = group?.pending.iter().filter(|(id, _)| **id > bound);
                later.all(|(_, record)| record.owner.as_deref() != Some(&actors[0]))
                    || self.repeats()
            }
            BoundLeftOut => {
                let Detail::Id(bound) = *detail else { return None };
                let is_replied = ids_in(change.reply.as_ref()?).contains(&bound);
                let is_one_key = values(&change.words, Role::Key).len() == 1;
                is_history_read
                    && group?.pending.contains_key(&bound)
                    && !(is_replied && is_one_key)
            }
            DanglingReread => is_history_read && self.replied_id() && !is_stored && now.is_some(),
            DanglingSkipped => self.has("CLAIM") && !is_stored && now.is_some(),
            NoAckIgnoredOnHistory => is_history_read && self.has("NOACK"),
            NoAckIgnoredOnClaim => {
                self.has("CLAIM") && self.has("NOACK") && !group?.pending.is_empty()
            }
            BlockIgnoredOnHistory => is_history_read && self.has("BLOCK") && change.reply.is_some(),
            BlockIgnoredInTransaction => self.has("BLOCK"),
            ClaimIgnoredOnHistory => is_history_read && self.has("CLAIM"),
            BacklogSkipped => self.has("$") && self.number()? == stream?.entries.len() as u64,
            StartAfterEnd => is_still && change.reply.as_ref()?.items().is_empty(),
            WholeNodesOnly => self.has("~") && !self.is_within_threshold()?,
            TrimLimit => self.has("~"),
            TrimStoppedAtNode => self.has("ACKED") && !self.is_within_threshold()?,
            LagAfterDeletion => {
                group?.lag.is_none() && stream?.max_deleted == id && group?.cursor <= id
            }
            LagUncounted => group?.lag.is_none(),
            kind => unreachable!("{kind:?}"),
        })
    }

    /// Whether the stream is within the command's MAXLEN or MINID afterwards.
    fn is_within_threshold(&self) -> Option<bool> {
        let (words, entries) =
            (&self.change.words, &self.change.after.streams.get(&*self.fact.key)?.entries);
        let at = (2..words.len()).find(|at| is(words, *at, "MAXLEN") || is(words, *at, "MINID"))?;
        let threshold =
            words[at + 1..].iter().find(|word| !matches!(word[..], [b'~' | b'=', ..]))?;
        let threshold = Id::from_argument(threshold)?;
        Some(match is(words, at, "MAXLEN") {
            true => entries.len() as u64 <= threshold.ms,
            false => entries.iter().all(|id| *id >= threshold),
        })
    }

    fn holds_of_error(&self) -> Option<bool> {
        use Kind::*;
        let (Fact { key, detail, .. }, state) = (self.fact, &self.change.after);
        let was_typed = |name: &Bytes| self.change.words.iter().any(|word| word.ends_with(name));
        let holds = match (self.fact.kind, detail) {
            (Typo, Detail::Typo { typed: name, .. }) | (UnknownCommand, Detail::Name(name)) => {
                was_typed(name) && self.refused("unknown command")
            }
            (NotOnThisServer, Detail::Lacking { name, capability }) => {
                self.has(name) && !self.taken.before.release().has(*capability)
            }
            (InvalidId | MisplacedId, Detail::Name(name)) => was_typed(name) && self.refused("ID"),
            (IdTooSmall, Detail::Id(last)) => {
                state.streams.get(&**key)?.last_id == *last && self.is("XADD")
            }
            (WrongType, _) => state.keys.contains_key(&**key) && self.refused("WRONGTYPE"),
            (NoKey, _) => !state.keys.contains_key(&**key),
            (NoGroup, _) => self.groups().1.is_none() && self.lists_groups()?,
            (NoKeyOrGroup, _) => return Some(self.groups().1.is_none()),
            (GroupExists, _) => self.groups().1.is_some() && self.refused("BUSYGROUP"),
            (TransactionAborted, _) => self.refused("EXECABORT"),
            (TransactionWillAbort, _) => {
                let client = self.taken.input.client()?[..].into();
                let exec = self.taken.playground.server().clone().execute(&client, &[b"EXEC"]);
                exec.reply?.is_error()
            }
            (ZeroId, _) => self.refused("greater than 0-0"),
            (BadIdCount, _) => self.has("IDS"),
            (OtherDatabase, _) => self.is("SELECT"),
            (BadSyntax | BadNumber | OtherError, _) => true,
            (kind, _) => unreachable!("{kind:?}"),
        };
        Some(holds && self.refused(""))
    }
}
