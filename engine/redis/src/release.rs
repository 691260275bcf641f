//! The servers that the engine can answer as, and the one table of how they differ.

use serde::{Serialize, Serializer};

/// A release of Redis or Valkey. Handlers never test for one: they ask [`Release::has`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ServerName"))]
pub enum Release {
    /// Redis 7.0.12.
    #[cfg_attr(feature = "typescript", ts(rename = "redis-7.0"))]
    Redis70,
    /// Redis 7.2.11.
    #[cfg_attr(feature = "typescript", ts(rename = "redis-7.2"))]
    Redis72,
    /// Redis 7.4.7.
    #[cfg_attr(feature = "typescript", ts(rename = "redis-7.4"))]
    Redis74,
    /// Redis 8.6.2.
    #[cfg_attr(feature = "typescript", ts(rename = "redis-8.6"))]
    Redis86,
    /// Redis 8.8.0.
    #[default]
    #[cfg_attr(feature = "typescript", ts(rename = "redis-8.8"))]
    Redis88,
    /// Valkey 9.1.0.
    #[cfg_attr(feature = "typescript", ts(rename = "valkey-9.1"))]
    Valkey91,
}

use Release::{Redis70, Redis72, Redis74, Redis86, Redis88, Valkey91};

impl Release {
    /// Redis's releases, oldest first, and then Valkey's.
    pub const ALL: [Self; 6] = [Redis70, Redis72, Redis74, Redis86, Redis88, Valkey91];

    /// The name that options and stored histories use, such as `redis-7.2`.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The name for people, such as `Redis 7.2`.
    pub fn title(self) -> &'static str {
        self.names()[1]
    }

    /// The exact version that the engine is compared with.
    pub fn version(self) -> &'static str {
        self.names()[2]
    }

    /// `redis` or `valkey`.
    pub fn product(self) -> &'static str {
        self.name().split_once('-').map_or("", |(product, _)| product)
    }

    /// The inverse of [`Release::name`].
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|release| release.name().as_bytes() == name)
    }

    /// Whether this release behaves as `capability` describes.
    pub fn has(self, capability: Capability) -> bool {
        capability.releases() & 1 << self as u8 != 0
    }

    /// Whether it has what a command or option needs, if that needs anything.
    pub fn meets(self, needs: Option<Capability>) -> bool {
        needs.is_none_or(|capability| self.has(capability))
    }

    fn names(self) -> [&'static str; 3] {
        match self {
            Redis70 => ["redis-7.0", "Redis 7.0", "7.0.12"],
            Redis72 => ["redis-7.2", "Redis 7.2", "7.2.11"],
            Redis74 => ["redis-7.4", "Redis 7.4", "7.4.7"],
            Redis86 => ["redis-8.6", "Redis 8.6", "8.6.2"],
            Redis88 => ["redis-8.8", "Redis 8.8", "8.8.0"],
            Valkey91 => ["valkey-9.1", "Valkey 9.1", "9.1.0"],
        }
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Each row is a description, a name, the Redis version that added it (for commands and options),
/// and the releases that have it.
macro_rules! capabilities {
    ($(#[doc = $about:literal] $name:ident $(since $since:literal)?: [$($release:ident),*],)*) => {
        /// Something that not every [`Release`] has or does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Capability {
            $(#[doc = $about] $name,)*
        }

        impl Capability {
            /// Every capability with its description, for the manual.
            pub const TABLE: &[(Self, &str)] = &[$((Self::$name, $about),)*];

            /// The Redis version that added it, if it is a command or an option.
            pub fn since(self) -> Option<&'static str> {
                match self {
                    $($(Self::$name => Some($since),)?)*
                    _ => None,
                }
            }

            fn releases(self) -> u8 {
                match self {
                    $(Self::$name => 0 $(| 1 << $release as u8)*,)*
                }
            }
        }
    };
}

capabilities! {
    /// `XNACK`, and `nacked-count` in `XINFO STREAM FULL`
    Nack since "8.8": [Redis88],
    /// `IDMP`, `IDMPAUTO`, `XCFGSET`, `XIDMPRECORD`, and their settings and counters
    Idempotence since "8.6": [Redis86, Redis88],
    /// `XREADGROUP CLAIM`
    ClaimRead since "8.4": [Redis86, Redis88],
    /// `XACKDEL`, `XDELEX`, and `KEEPREF`, `DELREF` and `ACKED` in a trim
    DeletionPolicies since "8.2": [Redis86, Redis88],
    /// `+` in `XREAD`, for the newest entry
    ReadNewest since "7.4": [Redis74, Redis86, Redis88, Valkey91],
    /// `CLIENT SETINFO`
    SetInfo since "7.2": [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// `MAXCOUNT` and `MAXSIZE` in a read
    ReadLimits since "8.10": [],
    /// `XINFO` shows when a consumer was last given an entry (`inactive` and `active-time`)
    ActiveTime: [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// A read or a claim that finds nothing still creates its consumer, and resets its idle time
    SeenOnAttempt: [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// A blocked read runs again when a key changes. Otherwise it gets only that key's entries, at most 1,000 without `COUNT`, and `UNBLOCKED` if its group's stream is deleted
    WakeRerunsRead: [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// `lag` leaves out entries that were trimmed before the group read them
    LagAfterTrim: [Redis72, Redis74, Redis86, Redis88],
    /// `entries-read` is worked out again, or becomes unknown, when a group passes deleted or trimmed entries
    RecountAfterRemoval: [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// `ENTRIESREAD` cannot be above `entries-added`
    EntriesReadCapped: [Redis86, Redis88],
    /// `XREAD +` returns the newest remaining entry if the last one was deleted
    NewestAfterDeletion: [Redis74, Redis86, Redis88],
    /// `XSETID` refuses an ID below `max-deleted-entry-id`
    SetIdChecksDeleted: [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// A delivery count stops at 9223372036854775807, and does not turn negative
    CountStopsAtMost: [Redis88],
    /// After `XCFGSET`, a producer whose only entry was refused stays tracked
    ConfigureEndsSweeps: [Redis88],
/// A key goes on the millisecond of its expiry, and not on the next
    ExpiryOnTime: [Redis86, Redis88],
    /// `SET` with an expiry time of now leaves no key
    SetExpiresAtOnce: [Redis88, Valkey91],
/// `BLOCK` refuses a timeout that would end beyond the last possible time
    TimeoutRangeChecked: [Redis72, Redis74, Redis86, Redis88, Valkey91],
/// `MULTI` inside a transaction makes the transaction fail
    NestedMultiAborts: [Valkey91],
    /// `SCAN` refuses an unknown `TYPE`
    ScanChecksType: [Valkey91],
    /// `HELLO` sets no name if a later option is wrong
    HelloChecksFirst: [Redis72, Redis74, Redis86, Redis88, Valkey91],
/// A client's name is checked only as far as a NUL byte
    NameEndsAtNul: [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// The error for unbalanced `STREAMS` names the command
    UnbalancedNamesCommand: [Redis72, Redis74, Redis86, Redis88, Valkey91],
    /// The error for unbalanced `STREAMS` mentions `+`
    UnbalancedMentionsNewest: [Redis86, Redis88],
    /// The error for an unknown command mentions arguments only if there are some
    ShortUnknownCommand: [Redis86, Redis88],
}
