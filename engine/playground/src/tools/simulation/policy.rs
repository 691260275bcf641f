//! How the workers and the producer behave, and which of that each server can run.

use pelscope_redis::{Capability, Release};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::refusal::{Refusal, check_range, whole, whole_or_null};
use super::settings::DAY_MS;
use crate::base::catalogue::Catalogue;

/// How the producer and the workers of every group behave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Policy {
    /// The server that it runs on, or `null` for that of the whole simulation.
    #[serde(deserialize_with = "server_or_null")]
    pub server: Option<Release>,
    /// What a worker does with a message whose attempt failed.
    pub on_failure: HandBack,
    /// How long it first waits, with that message in hand.
    #[serde(deserialize_with = "whole")]
    pub retry_delay_ms: u32,
    /// What it does with the messages that it holds when it is shut down.
    pub on_shutdown: HandBack,
    /// How long a message must be idle to be claimed, or `null` never to claim.
    #[serde(deserialize_with = "whole_or_null")]
    pub claim_after_ms: Option<u32>,
    /// The command that claims it.
    pub claim_with: ClaimWith,
    /// The pause between two sweeps.
    #[serde(deserialize_with = "whole")]
    pub sweep_every_ms: u32,
    /// A message that has had this many deliveries is dead-lettered at its next; `null` for no cap.
    #[serde(deserialize_with = "whole_or_null")]
    pub max_deliveries: Option<u32>,
    /// How a worker acknowledges.
    pub ack: AckPolicy,
    /// The MAXLEN of each XADD, or `null` never to trim.
    #[serde(deserialize_with = "whole_or_null")]
    pub max_len: Option<u32>,
    /// What that trim does with unfinished messages.
    pub trim: TrimPolicy,
}

/// What a worker does with a message that it will not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum HandBack {
    /// It leaves it pending.
    Nothing,
    /// XNACK SILENT.
    Silent,
    /// XNACK FAIL.
    Fail,
    /// XNACK FATAL.
    Fatal,
}

/// How idle messages are claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ClaimWith {
    /// The first worker of each group sweeps with XAUTOCLAIM.
    Sweep,
    /// Every worker reads with CLAIM.
    Read,
}

/// How a worker says that it has finished a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum AckPolicy {
    /// XACK.
    Xack,
    /// It does not: it reads with NOACK.
    NoAck,
    /// XACKDEL KEEPREF.
    KeepRef,
    /// XACKDEL DELREF.
    DelRef,
    /// XACKDEL ACKED.
    Acked,
}

/// What a trim does with messages that some group has not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum TrimPolicy {
    /// It removes them.
    Plain,
    /// It keeps them, with ACKED.
    Acked,
}

/// The choices that a server can run, for each setting of a [`Policy`]. Every server has the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    /// For `onFailure`.
    pub on_failure: Vec<HandBack>,
    /// For `onShutdown`.
    pub on_shutdown: Vec<HandBack>,
    /// For `claimWith`.
    pub claim_with: Vec<ClaimWith>,
    /// For `ack`.
    pub ack: Vec<AckPolicy>,
    /// For `trim`.
    pub trim: Vec<TrimPolicy>,
}

impl Choices {
    /// What `server` can run.
    pub fn of(server: Release) -> Self {
        fn with<T: Copy>(always: &[T], has_more: bool, more: &[T]) -> Vec<T> {
            [always, if has_more { more } else { &[] }].concat()
        }
        use AckPolicy::{Acked, DelRef, KeepRef, NoAck, Xack};
        use HandBack::{Fail, Fatal, Nothing, Silent};
        let hand_backs = with(&[Nothing], server.has(Capability::Nack), &[Silent, Fail, Fatal]);
        let (claims, deletes) =
            (server.has(Capability::ClaimRead), server.has(Capability::DeletionPolicies));
        Self {
            on_failure: hand_backs.clone(),
            on_shutdown: hand_backs,
            claim_with: with(&[ClaimWith::Sweep], claims, &[ClaimWith::Read]),
            ack: with(&[Xack, NoAck], deletes, &[KeepRef, DelRef, Acked]),
            trim: with(&[TrimPolicy::Plain], deletes, &[TrimPolicy::Acked]),
        }
    }
}

impl Policy {
    /// `path` names the policy in a refusal, and `server` is the one that it will run on.
    pub(super) fn check(&self, path: &str, server: Release) -> Result<(), Refusal> {
        for (name, value, min, max) in [
            ("retryDelayMs", Some(self.retry_delay_ms), 0, DAY_MS),
            ("claimAfterMs", self.claim_after_ms, 0, DAY_MS),
            ("sweepEveryMs", Some(self.sweep_every_ms), 1, DAY_MS),
            ("maxDeliveries", self.max_deliveries, 1, 1_000_000),
            ("maxLen", self.max_len, 1, 1_000_000),
        ] {
            check_range(&format!("{path}.{name}"), value.unwrap_or(min), min, max)?;
        }
        let choices = Choices::of(server);
        let settings = [
            ("onFailure", choices.on_failure.contains(&self.on_failure), Capability::Nack),
            ("onShutdown", choices.on_shutdown.contains(&self.on_shutdown), Capability::Nack),
            ("claimWith", choices.claim_with.contains(&self.claim_with), Capability::ClaimRead),
            ("ack", choices.ack.contains(&self.ack), Capability::DeletionPolicies),
            ("trim", choices.trim.contains(&self.trim), Capability::DeletionPolicies),
        ];
        match settings.into_iter().find(|(_, can_run, _)| !can_run) {
            None => Ok(()),
            Some((name, _, needs)) => Err(Refusal::Server {
                setting: format!("{path}.{name}"),
                server: server.title().into(),
                since: needs.since().unwrap_or_default().into(),
            }),
        }
    }
}

fn named<E: Error>(name: String) -> Result<Release, E> {
    let unknown = || Catalogue::english().unknown_server(name.as_bytes());
    Release::from_name(name.as_bytes()).ok_or_else(|| E::custom(unknown().trim_end_matches('.')))
}

pub(super) fn server<'de, D: Deserializer<'de>>(source: D) -> Result<Release, D::Error> {
    named(String::deserialize(source)?)
}

fn server_or_null<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Release>, D::Error> {
    Option::deserialize(source)?.map(named).transpose()
}
