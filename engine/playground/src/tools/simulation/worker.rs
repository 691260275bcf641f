//! One consumer's code, as an application would have it. It knows its policy, the replies that it
//! gets and whether its own attempts fail, and nothing else.

use std::collections::VecDeque;

use pelscope_redis::{Bytes, Id};

use super::accounts::Parting;
use super::chance::Stop;
use super::policy::{AckPolicy, ClaimWith, HandBack, Policy};
use super::server::{Delivery, RecordedServer, STREAM};
use super::settings::Workload;

/// How long an attempt takes to fail while the downstream service is out.
const REFUSED_MS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// It has nothing to do, and will read next.
    Ready,
    /// In XREADGROUP.
    Blocked,
    /// On the first message of its batch. A crash from `effect_at` on comes between the work and
    /// its acknowledgement.
    Working {
        effect_at: u32,
        until: u32,
    },
    /// On the first message of its batch, and the downstream service will refuse it.
    Refused {
        until: u32,
    },
    /// It waits out the retry delay before it hands `failed` back.
    Delaying {
        failed: Id,
        until: u32,
    },
    Away {
        until: u32,
    },
}

/// Where a worker that sweeps with XAUTOCLAIM has got to.
#[derive(Clone, Copy)]
struct Sweep {
    min_idle_ms: u32,
    cursor: Id,
    due: u32,
}

pub(super) struct Worker {
    /// Both its client's name and its consumer's.
    pub name: Bytes,
    pub group: usize,
    pub batch: VecDeque<Delivery>,
    group_name: Bytes,
    policy: Policy,
    batch_size: String,
    read_options: Vec<Bytes>,
    sweep: Option<Sweep>,
    state: State,
}

impl Worker {
    /// The `number`th worker of a group, counted from 1. If the policy sweeps, the first does that.
    pub fn new(workload: &Workload, policy: Policy, group: usize, number: u32) -> Self {
        let settings = &workload.groups[group];
        let claims_with = |how| policy.claim_after_ms.filter(|_| policy.claim_with == how);
        let claim =
            claims_with(ClaimWith::Read).map(|ms| format!("CLAIM {ms}")).unwrap_or_default();
        let no_ack = if policy.ack == AckPolicy::NoAck { "NOACK" } else { "" };
        let sweep = claims_with(ClaimWith::Sweep).filter(|_| number == 1 && no_ack.is_empty());
        Self {
            name: format!("{}-{number}", settings.name).as_str().into(),
            group,
            batch: VecDeque::new(),
            group_name: settings.name.as_str().into(),
            policy,
            batch_size: settings.batch.to_string(),
            read_options: format!("{claim} {no_ack}").split_whitespace().map(Bytes::from).collect(),
            sweep: sweep.map(|min_idle_ms| Sweep { min_idle_ms, cursor: Id::MIN, due: 0 }),
            state: State::Away { until: 0 },
        }
    }

    /// When it next acts unprompted.
    pub fn due(&self) -> Option<u32> {
        match self.state {
            State::Ready | State::Blocked => None,
            State::Working { until, .. }
            | State::Refused { until }
            | State::Delaying { until, .. }
            | State::Away { until } => Some(until),
        }
    }

    pub fn is_ready(&self) -> bool {
        self.state == State::Ready
    }

    pub fn is_blocked(&self) -> bool {
        self.state == State::Blocked
    }

    pub fn sweeps(&self) -> bool {
        self.sweep.is_some()
    }

    /// Does what was due now.
    pub fn resume(&mut self, server: &mut RecordedServer, workload: &Workload) {
        let failed = match self.state {
            State::Working { .. } | State::Refused { .. } => self.end_attempt(server, workload),
            State::Delaying { failed, .. } => Some(failed),
            _ => None,
        };
        match (failed, self.policy.retry_delay_ms) {
            (Some(failed), delay @ 1..) if !matches!(self.state, State::Delaying { .. }) => {
                self.state = State::Delaying { failed, until: server.now() + delay };
            }
            _ => {
                self.hand_back(self.policy.on_failure, failed.as_slice(), server);
                self.start_next(server.now(), workload);
            }
        }
    }

    /// Sweeps if that is due, and otherwise reads.
    pub fn fetch(&mut self, server: &mut RecordedServer, workload: &Workload) {
        let deliveries = match self.sweep {
            Some(sweep) if sweep.due <= server.now() => Some(self.sweep(sweep, server)),
            _ => self.read(server),
        };
        match deliveries {
            Some(deliveries) => self.receive(deliveries, server, workload),
            None => self.state = State::Blocked,
        }
    }

    /// Takes the answer to a read or a sweep.
    pub fn receive(
        &mut self,
        deliveries: Vec<Delivery>,
        server: &mut RecordedServer,
        workload: &Workload,
    ) {
        for delivery in deliveries {
            if self.policy.max_deliveries.is_some_and(|cap| delivery.earlier >= cap.into()) {
                self.dead_letter(delivery, server);
            } else {
                server.accounts[self.group].taken(delivery.message);
                self.batch.push_back(delivery);
            }
        }
        self.start_next(server.now(), workload);
    }

    pub fn stop(&mut self, stop: Stop, server: &mut RecordedServer, workload: &Workload) {
        let now = server.now();
        let failed = match (self.state, stop) {
            (State::Working { effect_at, .. }, _) if now < effect_at => None,
            (State::Working { .. }, Stop::Crash) => self.conclude(server, workload).and(None),
            (State::Working { .. }, Stop::Restart) => self.end_attempt(server, workload),
            (State::Delaying { failed, .. }, _) => Some(failed),
            _ => None,
        };
        let mut held = Vec::new();
        for delivery in self.batch.drain(..) {
            server.accounts[self.group].let_go(delivery.message, Parting::Interrupted, now);
            held.push(delivery.id);
        }
        if stop == Stop::Restart {
            self.hand_back(self.policy.on_failure, failed.as_slice(), server);
            self.hand_back(self.policy.on_shutdown, &held, server);
        }
        if !matches!(self.state, State::Away { .. }) {
            server.disconnect(&self.name);
        }
        self.state = State::Away { until: now + workload.downtime_ms };
    }

    fn start_next(&mut self, now: u32, workload: &Workload) {
        let ms = self.batch.front().map(|next| workload.processing_ms(self.group, next.message));
        self.state = match ms {
            None => State::Ready,
            Some(ms) if workload.is_in_outage(now) => {
                State::Refused { until: now + ms.min(REFUSED_MS) }
            }
            Some(ms) => State::Working { effect_at: now + ms - ms / 10, until: now + ms },
        };
    }

    fn read(&self, server: &mut RecordedServer) -> Option<Vec<Delivery>> {
        let mut digits = itoa::Buffer::new();
        let block = digits.format(self.sweep.map_or(0, |sweep| sweep.due - server.now()));
        let mut words = Vec::with_capacity(14);
        words.extend([b"XREADGROUP", &b"GROUP"[..], &self.group_name, &self.name]);
        words.extend([b"COUNT", self.batch_size.as_bytes(), b"BLOCK", block.as_bytes()]);
        words.extend(self.read_options.iter().map(|word| &**word));
        words.extend([b"STREAMS", STREAM, b">"]);
        server.read(&self.name, &words)
    }

    /// One call of a sweep. XAUTOCLAIM gives no delivery counts, so a cap needs XPENDING too.
    fn sweep(&mut self, sweep: Sweep, server: &mut RecordedServer) -> Vec<Delivery> {
        let (idle, from) = (sweep.min_idle_ms.to_string(), sweep.cursor.to_string());
        let (group, count) = (&*self.group_name, self.batch_size.as_bytes());
        let words: [&[u8]; 8] = [
            b"XAUTOCLAIM",
            STREAM,
            group,
            &self.name,
            idle.as_bytes(),
            from.as_bytes(),
            b"COUNT",
            count,
        ];
        let (cursor, mut deliveries) = server.auto_claim(&self.name, &words);
        let pause = if cursor == Id::MIN { self.policy.sweep_every_ms } else { 0 };
        self.sweep = Some(Sweep { cursor, due: server.now() + pause, ..sweep });
        for delivery in deliveries.iter_mut().filter(|_| self.policy.max_deliveries.is_some()) {
            delivery.earlier = server.deliveries_of(&self.name, group, delivery.id) - 1;
        }
        deliveries
    }

    /// Settles whether the attempt in hand worked, without a word to Redis.
    fn conclude(
        &mut self,
        server: &mut RecordedServer,
        workload: &Workload,
    ) -> Option<(Id, Parting)> {
        let Delivery { id, message, .. } = self.batch.pop_front()?;
        let now = server.now();
        let accounts = &mut server.accounts[self.group];
        let parting = match self.state {
            State::Refused { .. } => Parting::Refused,
            _ if workload.fails(self.group, message, accounts.account(message).failures) => {
                Parting::Failed
            }
            _ => Parting::Processed,
        };
        accounts.let_go(message, parting, now);
        Some((id, parting))
    }

    /// Acknowledges the message in hand or, if the attempt failed, returns its ID.
    fn end_attempt(&mut self, server: &mut RecordedServer, workload: &Workload) -> Option<Id> {
        let (id, parting) = self.conclude(server, workload)?;
        if parting != Parting::Processed {
            return Some(id);
        }
        self.acknowledge(id, server);
        None
    }

    fn acknowledge(&self, id: Id, server: &mut RecordedServer) {
        let id = id.to_string();
        let (group, id) = (&*self.group_name, id.as_bytes());
        let option: &[u8] = match self.policy.ack {
            AckPolicy::NoAck => return,
            AckPolicy::Xack => return server.send(&self.name, &[b"XACK", STREAM, group, id]),
            AckPolicy::KeepRef => b"KEEPREF",
            AckPolicy::DelRef => b"DELREF",
            AckPolicy::Acked => b"ACKED",
        };
        server.send(&self.name, &[b"XACKDEL", STREAM, group, option, b"IDS", b"1", id]);
    }

    fn hand_back(&self, how: HandBack, ids: &[Id], server: &mut RecordedServer) {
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
        server.send(&self.name, &words);
    }

    fn dead_letter(&self, delivery: Delivery, server: &mut RecordedServer) {
        let key = [b"dead:", &*self.group_name].concat();
        let (order, id) = ((delivery.message + 1).to_string(), delivery.id.to_string());
        let words: [&[u8]; 7] =
            [b"XADD", &key, b"*", b"order", order.as_bytes(), b"source", id.as_bytes()];
        server.send(&self.name, &words);
        server.accounts[self.group].dead_lettered(delivery.message);
        self.acknowledge(delivery.id, server);
    }
}
