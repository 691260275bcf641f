//! Every error reply, and the one place that prints them.

use crate::args::before_nul;
use crate::event::Fault;
use crate::{Bytes, Capability, Event, Id, Release, Reply, Words};

pub type Result<T = Reply> = std::result::Result<T, Error>;

/// How much of a word that it does not know Redis quotes in an error.
const QUOTED_BYTES: usize = 128;

/// Why a command is refused. [`Error::print`] has each one's text.
pub enum Error {
    // Any command
    UnknownCommand(Words),
    UnknownSubcommand { command: &'static str, name: Bytes },
    SubcommandSyntax { command: &'static str, name: Bytes },
    Arity(&'static str),
    Syntax,
    NotAnInteger,
    InvalidId(Bytes),
    InvalidStartId(Bytes),
    InvalidEndId(Bytes),
    WrongType(Bytes),
    NoKey(Bytes),
    NoKeyOrGroup { key: Bytes, group: Bytes, in_read: bool },
    NoGroup { key: Bytes, group: Bytes },

    // XADD and XTRIM
    ZeroId,
    IdTooSmall { key: Bytes, last: Id },
    IdsExhausted { key: Bytes },
    TwoThresholds,
    NegativeArgument(&'static str),
    LimitWithoutThreshold,
    LimitWithoutApproximation,
    NoThreshold,
    RepeatedProducer,
    EmptyProducer(&'static str),
    EmptyMessageName,
    IdempotenceWithGivenId,

    // XSETID, XCFGSET and XIDMPRECORD
    LastIdBelowGivenDeletedId,
    LastIdBelowDeletedId,
    LastIdBelowTopEntry,
    NegativeEntriesAdded,
    EntriesAddedBelowLength,
    NoParameter,
    RepeatedParameter(&'static str),
    IdmpDurationRange,
    IdmpSizeRange,
    EmptyIdmpPart(&'static str),
    NoSuchMessage,
    MessageHasAnotherId,

    // XREAD and XREADGROUP
    UnbalancedStreams { for_group: bool },
    MissingGroupOption,
    OnlyForGroups(&'static str),
    UndeliveredWithoutGroup,
    MeaninglessInGroup(Bytes),
    ClaimIdleNotAnInteger,
    ClaimIdleNegative,
    TimeoutNotAnInteger,
    TimeoutNegative,
    TimeoutRange,
    GoneWhileBlocked { key: Bytes, group: Bytes, is_key: bool },

    // XNACK, XDELEX and XACKDEL
    NackMode,
    NackIdCountNotPositive,
    NackIdCountMismatch,
    NackRetryCountNegative,
    NackUnknownOption { word: Bytes, is_surplus_id: bool },
    NackWithoutIds,
    IdCountNotPositive,
    IdCountMismatch,
    SurplusId,
    IdsRequired,

    // XCLAIM and XAUTOCLAIM
    InvalidMinIdle(&'static str),
    InvalidClaimOption(&'static str),
    UnknownClaimOption(Bytes),
    CountNotPositive,

    // XGROUP
    KeyRequired(Bytes),
    GroupExists { key: Bytes, group: Bytes },
    EntriesReadRange,

    // Keys and strings
    InvalidExpiry(&'static str),
    UnsupportedOption(Bytes),
    NxWithOtherCondition,
    GtWithLt,
    IncrementOverflow,
    DecrementOverflow,
    InvalidCursor,
    UnknownType(Bytes),

    // Connections and transactions
    ProtocolNotAnInteger,
    UnsupportedProtocol,
    HelloOption(Bytes),
    WrongPassword,
    InvalidClientName,
    InvalidClientInfo(Bytes),
    UnknownClientInfo(Bytes),
    DatabaseRange,
    NotA32BitInteger,
    NestedMulti,
    NotInTransaction(&'static str),
    WithoutMulti(&'static str),
    ExecAfterErrors,
    ExecRefused(Box<Error>),

    // CONFIG SET
    UnknownSetting(Bytes),
    SettingRefused { name: Bytes, cause: SettingFault },
}

/// Why CONFIG SET refuses one setting.
pub enum SettingFault {
    Repeated,
    NotASize,
    NotAnInteger,
    Range { least: u64, most: u64 },
}

impl Error {
    /// Reports the error as an event, and returns it as `release` words it.
    pub fn report(self, release: Release, events: &mut Vec<Event>) -> Reply {
        let mut line = self.print(release);
        // A reply is one line, whatever the names in it hold.
        line.truncate(line.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |at| at + 1));
        line.iter_mut().filter(|byte| b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
        events.push(Event::Rejected { reason: self.into_fault() });
        Reply::Error(line)
    }

    #[rustfmt::skip]
    fn print(&self, release: Release) -> Vec<u8> {
        use Error::*;
        let fixed = match self {
            UnknownCommand(words) => return unknown_command(words, release),
            UnknownSubcommand { command, name } => return join(&[b"ERR unknown subcommand '", clipped(name, QUOTED_BYTES), b"'. Try ", command.as_bytes(), b" HELP."]),
            SubcommandSyntax { command, name } => return join(&[b"ERR unknown subcommand or wrong number of arguments for '", name, b"'. Try ", command.as_bytes(), b" HELP."]),
            Arity(command) => return join(&[b"ERR wrong number of arguments for '", &internal_name(command), b"' command"]),
            Syntax | SurplusId => "syntax error",
            NotAnInteger => "value is not an integer or out of range",
            InvalidId(_) => "Invalid stream ID specified as stream command argument",
            InvalidStartId(_) => "invalid start ID for the interval",
            InvalidEndId(_) => "invalid end ID for the interval",
            WrongType(_) => return join(&[b"WRONGTYPE Operation against a key holding the wrong kind of value"]),
            NoKey(_) => "no such key",
            NoKeyOrGroup { key, group, in_read } => return join(&[b"NOGROUP No such key '", key, b"' or consumer group '", group, if *in_read { b"' in XREADGROUP with GROUP option" } else { b"'" }]),
            NoGroup { key, group } => return join(&[b"NOGROUP No such consumer group '", group, b"' for key name '", key, b"'"]),

            ZeroId => "The ID specified in XADD must be greater than 0-0",
            IdTooSmall { .. } => "The ID specified in XADD is equal or smaller than the target stream top item",
            IdsExhausted { .. } => "The stream has exhausted the last possible ID, unable to add more items",
            TwoThresholds => "syntax error, MAXLEN and MINID options at the same time are not compatible",
            NegativeArgument(option) => return join(&[b"ERR The ", option.as_bytes(), b" argument must be >= 0."]),
            LimitWithoutThreshold => "syntax error, LIMIT cannot be used without specifying a trimming strategy",
            LimitWithoutApproximation => "syntax error, LIMIT cannot be used without the special ~ option",
            NoThreshold => "syntax error, XTRIM must be called with a trimming strategy",
            RepeatedProducer => "syntax error, IDMP/IDMPAUTO specified multiple times",
            EmptyProducer(option) => return join(&[b"ERR syntax error, ", option.as_bytes(), b" requires a non-empty producer ID"]),
            EmptyMessageName => "syntax error, IDMP requires a non-empty idempotent ID",
            IdempotenceWithGivenId => "syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs",

            LastIdBelowGivenDeletedId => "The ID specified in XSETID is smaller than the provided max_deleted_entry_id",
            LastIdBelowDeletedId => "The ID specified in XSETID is smaller than current max_deleted_entry_id",
            LastIdBelowTopEntry => "The ID specified in XSETID is smaller than the target stream top item",
            NegativeEntriesAdded => "entries_added must be positive",
            EntriesAddedBelowLength => "The entries_added specified in XSETID is smaller than the target stream length",
            NoParameter => "At least one parameter must be specified",
            RepeatedParameter(name) => return join(&[b"ERR ", name.as_bytes(), b" specified multiple times"]),
            IdmpDurationRange => "IDMP-DURATION must be between 1 and 86400 seconds",
            IdmpSizeRange => "IDMP-MAXSIZE must be between 1 and 10000 entries",
            EmptyIdmpPart(part) => return join(&[b"ERR ", part.as_bytes(), b" ID must be non-empty"]),
            NoSuchMessage => "No such message in stream",
            MessageHasAnotherId => "IID already exists for this producer with a different stream ID",

            UnbalancedStreams { for_group } => return unbalanced_streams(*for_group, release),
            MissingGroupOption => "Missing GROUP option for XREADGROUP",
            OnlyForGroups(option) => return join(&[b"ERR The ", option.as_bytes(), b" option is only supported by XREADGROUP. You called XREAD instead."]),
            UndeliveredWithoutGroup => "The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.",
            MeaninglessInGroup(symbol) => return join(&[b"ERR The ", symbol, b" ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by specifying a proper ID, or use the > ID to get new messages. The ", symbol, b" ID would just return an empty result set."]),
            ClaimIdleNotAnInteger => "min-idle-time is not an integer or out of range",
            ClaimIdleNegative => "min-idle-time must be a positive integer",
            TimeoutNotAnInteger => "timeout is not an integer or out of range",
            TimeoutNegative => "timeout is negative",
            TimeoutRange => "timeout is out of range",
            GoneWhileBlocked { is_key: true, .. } => return join(&[b"UNBLOCKED the stream key no longer exists"]),
            GoneWhileBlocked { .. } => return join(&[b"NOGROUP the consumer group this client was blocked on no longer exists"]),

            NackMode => "mode must be SILENT, FAIL, or FATAL",
            NackIdCountNotPositive => "numids must be a positive integer",
            NackIdCountMismatch => "number of IDs doesn't match numids",
            NackRetryCountNegative => "Invalid RETRYCOUNT value, must be >= 0",
            NackUnknownOption { word, .. } => return join(&[b"ERR Unrecognized XNACK option '", word, b"'"]),
            NackWithoutIds => "syntax error, expected IDS keyword",
            IdCountNotPositive => "Number of IDs must be a positive integer",
            IdCountMismatch => "The `numids` parameter must match the number of arguments",
            IdsRequired => "IDS option is required",

            InvalidMinIdle(command) => return join(&[b"ERR Invalid min-idle-time argument for ", command.as_bytes()]),
            InvalidClaimOption(option) => return join(&[b"ERR Invalid ", option.as_bytes(), b" option argument for XCLAIM"]),
            UnknownClaimOption(word) => return join(&[b"ERR Unrecognized XCLAIM option '", word, b"'"]),
            CountNotPositive => "COUNT must be > 0",

            KeyRequired(_) => "The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.",
            GroupExists { .. } => return join(&[b"BUSYGROUP Consumer Group name already exists"]),
            EntriesReadRange => "value for ENTRIESREAD must be positive or -1",

            InvalidExpiry(command) => return join(&[b"ERR invalid expire time in '", &internal_name(command), b"' command"]),
            UnsupportedOption(word) => return join(&[b"ERR Unsupported option ", word]),
            NxWithOtherCondition => "NX and XX, GT or LT options at the same time are not compatible",
            GtWithLt => "GT and LT options at the same time are not compatible",
            IncrementOverflow => "increment or decrement would overflow",
            DecrementOverflow => "decrement would overflow",
            InvalidCursor => "invalid cursor",
            UnknownType(name) => return join(&[b"ERR unknown type name '", name, b"'"]),

            ProtocolNotAnInteger => "Protocol version is not an integer or out of range",
            UnsupportedProtocol => return join(&[b"NOPROTO unsupported protocol version"]),
            HelloOption(word) => return join(&[b"ERR Syntax error in HELLO option '", word, b"'"]),
            WrongPassword => return join(&[b"WRONGPASS invalid username-password pair or user is disabled."]),
            InvalidClientName => "Client names cannot contain spaces, newlines or special characters.",
            InvalidClientInfo(attribute) => return join(&[b"ERR ", attribute, b" cannot contain spaces, newlines or special characters."]),
            UnknownClientInfo(attribute) => return join(&[b"ERR Unrecognized option '", attribute, b"'"]),
            DatabaseRange => "DB index is out of range",
            NotA32BitInteger => "value is out of range, value must between -2147483648 and 2147483647",
            NestedMulti => "MULTI calls can not be nested",
            NotInTransaction(command) => return join(&[b"ERR Command '", &internal_name(command), b"' not allowed inside a transaction"]),
            WithoutMulti(command) => return join(&[b"ERR ", command.as_bytes(), b" without MULTI"]),
            ExecAfterErrors => return join(&[b"EXECABORT Transaction discarded because of previous errors."]),
            ExecRefused(cause) => return join(&[b"EXECABORT Transaction discarded because of: ", &cause.print(release)[b"ERR ".len()..]]),

            UnknownSetting(name) => return join(&[b"ERR Unknown option or number of arguments for CONFIG SET - '", name, b"'"]),
            SettingRefused { name, cause } => return join(&[b"ERR CONFIG SET failed (possibly related to argument '", name, b"') - ", cause.print().as_bytes()]),
        };
        join(&[b"ERR ", fixed.as_bytes()])
    }

    /// The kind of mistake, which explanations go by.
    fn into_fault(self) -> Fault {
        use Error::*;
        match self {
            UnknownCommand(words) => {
                let name = clipped(words.iter().next().unwrap_or_default(), QUOTED_BYTES);
                Fault::UnknownCommand { name: name.into() }
            }
            InvalidId(word) | InvalidStartId(word) | InvalidEndId(word) => {
                Fault::InvalidId { word }
            }
            ZeroId => Fault::InvalidId { word: "0-0".into() },
            UndeliveredWithoutGroup => Fault::MisplacedId { word: ">".into() },
            MeaninglessInGroup(word) => Fault::MisplacedId { word },
            IdTooSmall { key, last } => Fault::IdTooSmall { key, last },
            IdsExhausted { key } => Fault::IdTooSmall { key, last: Id::MAX },
            WrongType(key) => Fault::WrongType { key },
            NoKey(key) | KeyRequired(key) => Fault::NoKey { key },
            NoKeyOrGroup { key, group, .. }
            | NoGroup { key, group }
            | GoneWhileBlocked { key, group, .. } => Fault::NoGroup { key, group },
            GroupExists { key, group } => Fault::GroupExists { key, group },
            ExecAfterErrors => Fault::TransactionAborted,

            NackIdCountNotPositive
            | NackIdCountMismatch
            | IdCountNotPositive
            | IdCountMismatch
            | SurplusId
            | NackUnknownOption { is_surplus_id: true, .. } => Fault::IdCount,

            NotAnInteger
            | NegativeArgument(_)
            | NegativeEntriesAdded
            | IdmpDurationRange
            | IdmpSizeRange
            | ClaimIdleNotAnInteger
            | ClaimIdleNegative
            | TimeoutNotAnInteger
            | TimeoutNegative
            | TimeoutRange
            | NackRetryCountNegative
            | InvalidMinIdle(_)
            | InvalidClaimOption(_)
            | CountNotPositive
            | EntriesReadRange
            | InvalidExpiry(_)
            | ProtocolNotAnInteger
            | NotA32BitInteger
            | InvalidCursor => Fault::Number,

            UnknownSubcommand { .. }
            | SubcommandSyntax { .. }
            | Arity(_)
            | Syntax
            | TwoThresholds
            | LimitWithoutThreshold
            | LimitWithoutApproximation
            | NoThreshold
            | RepeatedProducer
            | EmptyProducer(_)
            | EmptyMessageName
            | IdempotenceWithGivenId
            | NoParameter
            | RepeatedParameter(_)
            | UnbalancedStreams { .. }
            | MissingGroupOption
            | OnlyForGroups(_)
            | NackMode
            | NackUnknownOption { .. }
            | NackWithoutIds
            | IdsRequired
            | UnknownClaimOption(_)
            | UnsupportedOption(_)
            | NxWithOtherCondition
            | GtWithLt
            | HelloOption(_)
            | UnknownClientInfo(_)
            | ExecRefused(_) => Fault::Syntax,

            DatabaseRange => Fault::OtherDatabase,
            _ => Fault::Other,
        }
    }
}

impl SettingFault {
    fn print(&self) -> String {
        match self {
            Self::Repeated => "duplicate parameter".into(),
            Self::NotASize => "argument must be a memory value".into(),
            Self::NotAnInteger => "argument couldn't be parsed into an integer".into(),
            Self::Range { least, most } => {
                format!("argument must be between {least} and {most} inclusive")
            }
        }
    }
}

/// Redis quotes each word only as far as a NUL.
fn join(parts: &[&[u8]]) -> Vec<u8> {
    let mut line = Vec::new();
    parts.iter().for_each(|part| line.extend_from_slice(before_nul(part)));
    line
}

fn clipped(word: &[u8], most: usize) -> &[u8] {
    before_nul(&word[..word.len().min(most)])
}

/// `XGROUP CREATE` as Redis names it: `xgroup|create`.
pub(crate) fn internal_name(command: &str) -> Vec<u8> {
    let spell = |byte: u8| if byte == b' ' { b'|' } else { byte.to_ascii_lowercase() };
    command.bytes().map(spell).collect()
}

fn unknown_command(words: &Words, release: Release) -> Vec<u8> {
    let mut words = words.iter();
    let name = clipped(words.next().unwrap_or_default(), QUOTED_BYTES);
    let mut quoted = Vec::new();
    while let Some(word) = words.next().filter(|_| quoted.len() < QUOTED_BYTES) {
        quoted.extend(join(&[b"'", clipped(word, QUOTED_BYTES - quoted.len()), b"' "]));
    }
    let is_short = quoted.is_empty() && release.has(Capability::ShortUnknownCommand);
    let lead: &[u8] = if is_short { b"'" } else { b"', with args beginning with: " };
    join(&[b"ERR unknown command '", name, lead, &quoted])
}

fn unbalanced_streams(for_group: bool, release: Release) -> Vec<u8> {
    let [command, symbols]: [&[u8]; 2] = if !release.has(Capability::UnbalancedNamesCommand) {
        [b"XREAD", b" or '$'"]
    } else if for_group {
        [b"'xreadgroup'", b" or '>'"]
    } else if release.has(Capability::UnbalancedMentionsNewest) {
        [b"'xread'", b", '+', or '$'"]
    } else {
        [b"'xread'", b" or '$'"]
    };
    let middle = b" list of streams: for each stream key an ID";
    join(&[b"ERR Unbalanced ", command, middle, symbols, b" must be specified."])
}
