//! One consumer's code, as an application would have it. It knows its policy, the replies that it
//! gets and whether its own attempts fail, and nothing else.

use std::collections::VecDeque;

use pelscope_redis::{Bytes, Id};

use super::chance::Outage;
use super::ledger::Parting;
use super::settings::{AckPolicy, HandBack, Policy, Workload};
use super::wire::{Delivery, STREAM, Wire};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// Blocked in XREADGROUP.
    Waiting,
    /// On the first message of its batch. A crash from `effect_at` on comes between the work and
    /// its acknowledgement.
    Working {
        effect_at: u32,
        until: u32,
    },
    Away {
        until: u32,
    },
}

pub(super) struct Worker {
    /// Both its client's name and its consumer's.
    pub name: Bytes,
    pub group: usize,
    pub batch: VecDeque<Delivery>,
    group_name: Bytes,
    policy: Policy,
    read_options: Vec<Bytes>,
    state: State,
}

impl Worker {
    pub fn new(workload: &Workload, policy: Policy, group: usize, number: u32) -> Self {
        let settings = &workload.groups[group];
        let claim = policy.claim_after_ms.map(|ms| format!("CLAIM {ms}")).unwrap_or_default();
        let no_ack = if policy.ack == AckPolicy::NoAck { "NOACK" } else { "" };
        let options = format!("COUNT {} BLOCK 0 {claim} {no_ack}", settings.batch);
        Self {
            name: format!("{}-{number}", settings.name).as_str().into(),
            group,
            batch: VecDeque::new(),
            group_name: settings.name.as_str().into(),
            policy,
            read_options: options.split_ascii_whitespace().map(Bytes::from).collect(),
            state: State::Away { until: 0 },
        }
    }

    /// When it next acts unprompted.
    pub fn due(&self) -> Option<u32> {
        match self.state {
            State::Waiting => None,
            State::Working { until, .. } | State::Away { until } => Some(until),
        }
    }

    /// Does what was due now.
    pub fn resume(&mut self, wire: &mut Wire, workload: &Workload) {
        if let State::Working { .. } = self.state {
            self.end_attempt(wire, workload);
        }
        self.carry_on(wire, workload);
    }

    /// Takes the answer to a read that had blocked.
    pub fn wake(&mut self, deliveries: Vec<Delivery>, wire: &mut Wire, workload: &Workload) {
        self.receive(deliveries, wire);
        self.carry_on(wire, workload);
    }

    pub fn stop(&mut self, outage: Outage, wire: &mut Wire, workload: &Workload) {
        let now = wire.now();
        let connected = !matches!(self.state, State::Away { .. });
        if matches!(self.state, State::Working { effect_at, .. } if effect_at <= now) {
            match outage {
                Outage::Crash => drop(self.conclude(wire, workload)),
                Outage::Restart => self.end_attempt(wire, workload),
            }
        }
        let mut held = Vec::new();
        for delivery in self.batch.drain(..) {
            wire.ledgers[self.group].let_go(delivery.message, Parting::Interrupted, now);
            held.push(delivery.id);
        }
        if outage == Outage::Restart {
            self.hand_back(self.policy.on_shutdown, &held, wire);
        }
        if connected {
            wire.disconnect(&self.name);
        }
        self.state = State::Away { until: now + workload.downtime_ms };
    }

    /// Starts on the next message, reading until there is one or the read blocks.
    fn carry_on(&mut self, wire: &mut Wire, workload: &Workload) {
        while self.batch.is_empty() {
            let Some(deliveries) = self.read(wire) else {
                self.state = State::Waiting;
                return;
            };
            self.receive(deliveries, wire);
        }
        let ms = workload.processing_ms(self.group, self.batch[0].message);
        let until = wire.now() + ms;
        self.state = State::Working { effect_at: until - ms / 10, until };
    }

    fn read(&self, wire: &mut Wire) -> Option<Vec<Delivery>> {
        let mut words = Vec::with_capacity(14);
        words.extend([b"XREADGROUP", &b"GROUP"[..], &self.group_name, &self.name]);
        words.extend(self.read_options.iter().map(|word| &**word));
        words.extend([b"STREAMS", STREAM, b">"]);
        wire.read(&self.name, &words)
    }

    fn receive(&mut self, deliveries: Vec<Delivery>, wire: &mut Wire) {
        for delivery in deliveries {
            if self.policy.max_deliveries.is_some_and(|cap| delivery.earlier >= cap.into()) {
                self.dead_letter(delivery, wire);
            } else {
                wire.ledgers[self.group].taken(delivery.message);
                self.batch.push_back(delivery);
            }
        }
    }

    /// Settles whether the attempt in hand worked, without a word to Redis.
    fn conclude(&mut self, wire: &mut Wire, workload: &Workload) -> Option<(Id, Parting)> {
        let Delivery { id, message, .. } = self.batch.pop_front()?;
        let now = wire.now();
        let ledger = &mut wire.ledgers[self.group];
        let failed = workload.fails(self.group, message, ledger.account(message).failures);
        let parting = if failed { Parting::Failed } else { Parting::Processed };
        ledger.let_go(message, parting, now);
        Some((id, parting))
    }

    fn end_attempt(&mut self, wire: &mut Wire, workload: &Workload) {
        match self.conclude(wire, workload) {
            Some((id, Parting::Processed)) => self.acknowledge(id, wire),
            Some((id, _)) => self.hand_back(self.policy.on_failure, &[id], wire),
            None => {}
        }
    }

    fn acknowledge(&self, id: Id, wire: &mut Wire) {
        let id = id.to_string();
        let (group, id) = (&*self.group_name, id.as_bytes());
        let option: &[u8] = match self.policy.ack {
            AckPolicy::NoAck => return,
            AckPolicy::Xack => return wire.send(&self.name, &[b"XACK", STREAM, group, id]),
            AckPolicy::KeepRef => b"KEEPREF",
            AckPolicy::DelRef => b"DELREF",
            AckPolicy::Acked => b"ACKED",
        };
        wire.send(&self.name, &[b"XACKDEL", STREAM, group, option, b"IDS", b"1", id]);
    }

    fn hand_back(&self, how: HandBack, ids: &[Id], wire: &mut Wire) {
        let mode: &[u8] = match how {
            _ if ids.is_empty() || self.policy.ack == AckPolicy::NoAck => return,
            HandBack::Nothing => return,
            HandBack::Silent => b"SILENT",
            HandBack::Fail => b"FAIL",
            HandBack::Fatal => b"FATAL",
        };
        let count = ids.len().to_string();
        let ids: Vec<String> = ids.iter().map(Id::to_string).collect();
        let mut words = vec![b"XNACK", STREAM, &self.group_name, mode, b"IDS", count.as_bytes()];
        words.extend(ids.iter().map(String::as_bytes));
        wire.send(&self.name, &words);
    }

    fn dead_letter(&self, delivery: Delivery, wire: &mut Wire) {
        let key = [b"dead:", &*self.group_name].concat();
        let (order, id) = ((delivery.message + 1).to_string(), delivery.id.to_string());
        let words: [&[u8]; 7] =
            [b"XADD", &key, b"*", b"order", order.as_bytes(), b"source", id.as_bytes()];
        wire.send(&self.name, &words);
        wire.ledgers[self.group].dead_lettered(delivery.message);
        self.acknowledge(delivery.id, wire);
    }
}
