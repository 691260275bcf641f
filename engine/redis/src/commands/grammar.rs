//! The types that describe a command's arguments. `spec.rs` has the descriptions themselves.

use crate::Capability;

/// One piece of a command's syntax.
#[derive(Debug)]
pub enum Part {
    /// One word.
    Value(Value),
    /// These values in turn, once or more.
    Repeat(&'static [Value]),
    /// Parts that may be left out at the end of a command.
    Optional(&'static [Part]),
    /// Keywords, which Redis takes in any order.
    Options(&'static [Choice]),
    /// Some keys, and then this value for each of them.
    Streams(Value),
    /// The name of a subcommand, which has a description of its own.
    Subcommand,
}

/// An argument that the caller fills in.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// What hints and help call it.
    pub name: &'static str,
    /// What it means to the command.
    pub role: Role,
    /// Words with a special meaning in this place, such as `*` or `>`.
    pub symbols: &'static [&'static str],
}

/// What a value means to its command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A key.
    Key,
    /// A consumer group that should exist.
    Group,
    /// A consumer of the group.
    Consumer,
    /// The ID of one entry.
    Entry,
    /// The ID at which a range starts.
    Start,
    /// The ID at which a range ends.
    End,
    /// An ID after which reading starts.
    After,
    /// The ID that XADD is to use.
    NewId,
    /// The least idle time, in milliseconds.
    MinIdle,
    /// Any other number.
    Number,
    /// The name of a CONFIG setting.
    Setting,
    /// Data, or a new name: any bytes will do.
    Text,
}

impl Role {
    /// Whether the value refers to an entry or a place in a stream.
    pub fn is_id(self) -> bool {
        matches!(self, Self::Entry | Self::Start | Self::End | Self::After)
    }
}

/// One option, or several of which a command takes one.
#[derive(Debug)]
pub struct Choice {
    /// The alternatives.
    pub keywords: &'static [Keyword],
    /// The command is incomplete without one of them.
    pub required: bool,
    /// Whether they are the command's modes.
    pub modes: Modes,
}

/// Whether a choice is worth comparing side by side. One with a single keyword has two modes:
/// with it and without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modes {
    /// It is an ordinary option.
    No,
    /// Its keywords are the command's modes.
    Yes,
    /// They are, if the command has MAXLEN or MINID.
    WhenTrimming,
}

/// A keyword, with the arguments that follow it.
#[derive(Debug)]
pub struct Keyword {
    /// In capitals.
    pub name: &'static str,
    /// What follows it.
    pub arguments: &'static [Part],
    /// What a release must have to accept it.
    pub needs: Option<Capability>,
}

pub(super) const fn value(name: &'static str, role: Role) -> Value {
    Value { name, role, symbols: &[] }
}

impl Value {
    /// Adds the symbols that may stand in its place.
    pub(super) const fn or(self, symbols: &'static [&'static str]) -> Self {
        Self { symbols, ..self }
    }
}

pub(super) const fn flag(name: &'static str) -> Keyword {
    keyword(name, &[])
}

pub(super) const fn keyword(name: &'static str, arguments: &'static [Part]) -> Keyword {
    Keyword { name, arguments, needs: None }
}

impl Keyword {
    pub(super) const fn needs(self, capability: Capability) -> Self {
        Self { needs: Some(capability), ..self }
    }
}

pub(super) const fn optional(keywords: &'static [Keyword]) -> Choice {
    Choice { keywords, required: false, modes: Modes::No }
}

pub(super) const fn required(keywords: &'static [Keyword]) -> Choice {
    Choice { required: true, ..optional(keywords) }
}

impl Choice {
    pub(super) const fn modes(self, modes: Modes) -> Self {
        Self { modes, ..self }
    }
}
