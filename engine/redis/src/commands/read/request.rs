//! The arguments of XREAD and XREADGROUP.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::{Capability, Id, Release, Server};

#[derive(Default)]
pub struct Request<'a> {
    /// The group and the consumer.
    pub member: Option<(&'a [u8], &'a [u8])>,
    /// The most entries from each stream.
    pub count: usize,
    /// BLOCK, with its deadline if it has one.
    pub block: Option<Option<u64>>,
    /// CLAIM's least idle time.
    pub claim: Option<u64>,
    pub no_ack: bool,
    /// Each key, and where to start reading it.
    pub sources: Vec<(&'a [u8], Start)>,
}

#[derive(Clone, Copy)]
pub enum Start {
    After(Id),
    /// `$`, with the ID that it stands for.
    Now(Id),
    /// `+`
    Newest,
    /// `>`
    Undelivered,
}

impl<'a> Request<'a> {
    /// The request without its sources, and the words of their keys and IDs.
    pub fn read_options(
        server: &Server,
        mut args: Args<'a>,
        for_group: bool,
    ) -> Result<(Self, Args<'a>, Args<'a>)> {
        let mut request = Self { count: usize::MAX, ..Self::default() };
        while !args.keyword("STREAMS", 1) {
            request.take_option(&mut args, server, for_group)?;
        }
        let (keys, ids) = args.0.split_at(args.0.len() / 2);
        if keys.len() != ids.len() {
            return Err(Error::UnbalancedStreams { for_group });
        }
        if for_group && request.member.is_none() {
            return Err(Error::MissingGroupOption);
        }
        Ok((request, Args(keys), Args(ids)))
    }

    pub fn read(server: &Server, args: Args<'a>, for_group: bool) -> Result<Self> {
        let (mut request, Args(keys), Args(ids)) = Self::read_options(server, args, for_group)?;
        for (&key, word) in keys.iter().zip(ids) {
            let stream = server.keys.stream(key)?;
            if let Some((group, _)) = request.member
                && stream.is_none_or(|stream| stream.groups().get(group).is_none())
            {
                return Err(Error::NoKeyOrGroup {
                    key: key.into(),
                    group: group.into(),
                    in_read: true,
                });
            }
            let last = stream.map_or(Id::MIN, |stream| stream.last_id());
            request.sources.push((key, Start::read(word, last, for_group, server.release)?));
        }
        Ok(request)
    }

    fn take_option(&mut self, args: &mut Args<'a>, server: &Server, for_group: bool) -> Result<()> {
        let mut group_option = |keyword, following| match args.keyword(keyword, following) {
            true if !for_group => Err(Error::OnlyForGroups(keyword)),
            found => Ok(found),
        };
        if group_option("GROUP", 2)? {
            self.member = Some((args.word(), args.word()));
        } else if group_option("NOACK", 0)? {
            self.no_ack = true;
        } else if server.release.has(Capability::ClaimRead) && group_option("CLAIM", 1)? {
            let idle = args::canonical_integer(args.word()).ok_or(Error::ClaimIdleNotAnInteger)?;
            self.claim = Some(idle.try_into().map_err(|_| Error::ClaimIdleNegative)?);
        } else if let Some(count) = args.option("COUNT") {
            self.count = Some(args::saturated(args::integer(count)?))
                .filter(|&count| count > 0)
                .unwrap_or(usize::MAX);
        } else {
            let timeout = args.option("BLOCK").ok_or(Error::Syntax)?;
            self.block = Some(match args::canonical_integer(timeout) {
                None => return Err(Error::TimeoutNotAnInteger),
                Some(..0) => return Err(Error::TimeoutNegative),
                Some(0) => None,
                Some(ms) => match ms.checked_add_unsigned(server.now) {
                    None if server.release.has(Capability::TimeoutRangeChecked) => {
                        return Err(Error::TimeoutRange);
                    }
                    until => until.map(|until| until as u64),
                },
            });
        }
        Ok(())
    }
}

impl Start {
    fn read(word: &[u8], last: Id, for_group: bool, release: Release) -> Result<Self> {
        match (args::before_nul(word), for_group) {
            (b"+", _) if !release.has(Capability::ReadNewest) => Err(Error::InvalidId(word.into())),
            (b">", true) => Ok(Self::Undelivered),
            (b"$", false) => Ok(Self::Now(last)),
            (b"+", false) => Ok(Self::Newest),
            (b">", false) => Err(Error::UndeliveredWithoutGroup),
            (b"$" | b"+", true) => Err(Error::MeaninglessInGroup(word.into())),
            _ => Ok(match args::id(word)? {
                Id::MAX if for_group => Self::Undelivered,
                id => Self::After(id),
            }),
        }
    }
}
