//! The arguments of XREAD and XREADGROUP.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::Fault;
use crate::{Id, Server};

#[derive(Default)]
pub struct Request<'a> {
    /// The group and the consumer.
    pub member: Option<(&'a [u8], &'a [u8])>,
    /// For each stream.
    pub count: usize,
    /// BLOCK, with its deadline if it has one.
    pub block: Option<Option<u64>>,
    pub claim: Option<u64>,
    pub no_ack: bool,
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
    pub fn read(server: &Server, mut args: Args<'a>, for_group: bool) -> Result<Self> {
        let mut request = Self { count: usize::MAX, ..Self::default() };
        while !args.keyword("STREAMS", 1) {
            request.take_option(&mut args, server.now, for_group)?;
        }
        let (keys, ids) = args.0.split_at(args.0.len() / 2);
        if keys.len() != ids.len() {
            let template =
                "Unbalanced '%' list of streams: for each stream key an ID% must be specified.";
            let values: [&[u8]; 2] =
                if for_group { [b"xreadgroup", b" or '>'"] } else { [b"xread", b", '+', or '$'"] };
            return Err(Error::with(Fault::Syntax, template, &values));
        }
        if for_group && request.member.is_none() {
            return Err(Error::new(Fault::Syntax, "Missing GROUP option for XREADGROUP"));
        }
        for (&key, word) in keys.iter().zip(ids) {
            let stream = server.keys.stream(key)?;
            if let Some((group, _)) = request.member
                && stream.is_none_or(|stream| stream.groups().get(group).is_none())
            {
                return Err(Error::no_key_or_group(key, group, " in XREADGROUP with GROUP option"));
            }
            let last = stream.map_or(Id::MIN, |stream| stream.last_id());
            request.sources.push((key, Start::read(word, last, for_group)?));
        }
        Ok(request)
    }

    fn take_option(&mut self, args: &mut Args<'a>, now: u64, for_group: bool) -> Result<()> {
        let mut group_option = |keyword: &str, following| match args.keyword(keyword, following) {
            true if !for_group => {
                let template =
                    "The % option is only supported by XREADGROUP. You called XREAD instead.";
                Err(Error::with(Fault::Syntax, template, &[keyword.as_bytes()]))
            }
            found => Ok(found),
        };
        if group_option("GROUP", 2)? {
            self.member = Some((args.word(), args.word()));
        } else if group_option("NOACK", 0)? {
            self.no_ack = true;
        } else if group_option("CLAIM", 1)? {
            let idle =
                args::integer_or(args.word(), "min-idle-time is not an integer or out of range")?;
            self.claim = Some(
                idle.try_into()
                    .map_err(|_| Error::number("min-idle-time must be a positive integer"))?,
            );
        } else if let Some(count) = args.option("COUNT") {
            self.count = Some(args::saturated(args::integer(count)?))
                .filter(|&count| count > 0)
                .unwrap_or(usize::MAX);
        } else {
            let timeout = args.option("BLOCK").ok_or_else(Error::syntax)?;
            self.block = Some(
                match args::integer_or(timeout, "timeout is not an integer or out of range")? {
                    ..0 => return Err(Error::number("timeout is negative")),
                    0 => None,
                    ms => Some(
                        ms.checked_add_unsigned(now)
                            .ok_or_else(|| Error::number("timeout is out of range"))?
                            as u64,
                    ),
                },
            );
        }
        Ok(())
    }
}

impl Start {
    fn read(word: &[u8], last: Id, for_group: bool) -> Result<Self> {
        let misplaced = |template| {
            Err(Error::with(Fault::MisplacedId { word: word.into() }, template, &[word, word]))
        };
        match (args::before_nul(word), for_group) {
            (b">", true) => Ok(Self::Undelivered),
            (b"$", false) => Ok(Self::Now(last)),
            (b"+", false) => Ok(Self::Newest),
            (b">", false) => misplaced(
                "The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.",
            ),
            (b"$" | b"+", true) => misplaced(
                "The % ID is meaningless in the context of XREADGROUP: you want to read the history of this \
                 consumer by specifying a proper ID, or use the > ID to get new messages. The % ID would just \
                 return an empty result set.",
            ),
            _ => Ok(match args::id(word)? {
                Id::MAX if for_group => Self::Undelivered,
                id => Self::After(id),
            }),
        }
    }
}
