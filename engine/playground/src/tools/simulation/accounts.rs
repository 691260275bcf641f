//! Where each message stands in one group. It hears from the engine's events and from the workers,
//! and no worker ever reads it.

use super::report::{Recovery, Totals};
use super::settings::Workload;

/// What Redis can still do with a message for the group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Availability {
    #[default]
    Unread,
    /// In the PEL and in the stream, so it can be claimed.
    Claimable,
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Finished,
    DeadLettered,
    Lost,
    InProgress,
    Unread,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Account {
    /// Those of the outage are left out, so that it changes no message's luck.
    pub failures: u32,
    set_back_at: Option<u32>,
    availability: Availability,
    /// The workers that have it in a batch. A claim does not take it from the earlier one.
    holders: u16,
    effects: u8,
    dead_lettered: bool,
}

impl Account {
    pub fn fate(&self) -> Fate {
        match self.availability {
            _ if self.effects > 0 => Fate::Finished,
            _ if self.dead_lettered => Fate::DeadLettered,
            Availability::Unread => Fate::Unread,
            Availability::Gone if self.holders == 0 => Fate::Lost,
            Availability::Gone | Availability::Claimable => Fate::InProgress,
        }
    }
}

/// How a worker came to let go of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parting {
    Processed,
    Failed,
    /// It failed in the outage.
    Refused,
    Interrupted,
}

#[derive(Debug, Default)]
pub(super) struct GroupAccounts {
    pub processed_twice: u32,
    pub failed_attempts: u32,
    pub acknowledged: u32,
    pub dropped: u32,
    pub dead_letters: u32,
    messages: Vec<Account>,
    by_fate: [u32; 5],
    claimable: u32,
    recovered: u32,
    recovery_total_ms: u64,
    recovery_longest_ms: u32,
}

impl GroupAccounts {
    pub fn account(&self, message: u32) -> &Account {
        &self.messages[message as usize]
    }

    pub fn count(&self, fate: Fate) -> u32 {
        self.by_fate[fate as usize]
    }

    pub fn has_claimable(&self) -> bool {
        self.claimable > 0
    }

    pub fn added(&mut self) {
        self.messages.push(Account::default());
        self.by_fate[Fate::Unread as usize] += 1;
    }

    pub fn moved(&mut self, message: u32, availability: Availability) {
        self.claimable -= u32::from(self.account(message).availability == Availability::Claimable);
        self.claimable += u32::from(availability == Availability::Claimable);
        self.change(message, |account| account.availability = availability);
    }

    pub fn dead_lettered(&mut self, message: u32) {
        self.dead_letters += 1;
        self.change(message, |account| account.dead_lettered = true);
    }

    pub fn taken(&mut self, message: u32) {
        self.change(message, |account| account.holders += 1);
    }

    pub fn let_go(&mut self, message: u32, parting: Parting, now: u32) {
        let before = *self.account(message);
        self.processed_twice += u32::from(parting == Parting::Processed && before.effects == 1);
        self.failed_attempts += u32::from(matches!(parting, Parting::Failed | Parting::Refused));
        if let (Parting::Processed, 0, Some(since)) = (parting, before.effects, before.set_back_at)
        {
            self.recovered += 1;
            self.recovery_total_ms += u64::from(now - since);
            self.recovery_longest_ms = self.recovery_longest_ms.max(now - since);
        }
        self.change(message, |account| {
            account.holders -= 1;
            account.failures += u32::from(parting == Parting::Failed);
            if parting == Parting::Processed {
                account.effects = account.effects.saturating_add(1);
            } else if account.effects == 0 {
                account.set_back_at.get_or_insert(now);
            }
        });
    }

    pub fn totals(&self, workload: &Workload) -> Totals {
        let count = |holds: &dyn Fn(u32, &Account) -> bool| {
            (0..).zip(&self.messages).filter(|&(message, account)| holds(message, account)).count()
                as u32
        };
        Totals {
            finished: self.count(Fate::Finished),
            dead_lettered: self.count(Fate::DeadLettered),
            lost: self.count(Fate::Lost),
            in_progress: self.count(Fate::InProgress),
            unread: self.count(Fate::Unread),
            acknowledged: self.acknowledged,
            dropped: self.dropped,
            dead_letters: self.dead_letters,
            processed_twice: self.processed_twice,
            dead_lettered_healthy: count(&|message, account| {
                account.fate() == Fate::DeadLettered && !workload.is_poison(message)
            }),
            failed_attempts: self.failed_attempts,
            set_back: count(&|_, account| account.set_back_at.is_some()),
            recovery: self.recovery_total_ms.checked_div(self.recovered.into()).map(|mean| {
                Recovery {
                    messages: self.recovered,
                    mean_ms: mean as u32,
                    longest_ms: self.recovery_longest_ms,
                }
            }),
        }
    }

    fn change(&mut self, message: u32, edit: impl FnOnce(&mut Account)) {
        let account = &mut self.messages[message as usize];
        self.by_fate[account.fate() as usize] -= 1;
        edit(account);
        self.by_fate[account.fate() as usize] += 1;
    }
}
